package frames

import (
	"math"
	"slices"
)

// A Level counts rounds. One value of a fixpoint formula is reached in finitely many rounds: a lemma of that value
// holds for every bound from its level up. The other value lasts: such a lemma holds for every bound up to its level.
type Level int64

// Forever is the level of a lasting lemma that holds for good, and the bound of an unbounded operator.
const Forever Level = math.MaxInt64

// Next returns the level one round further.
func (l Level) Next() Level { return min(l, Forever-1) + 1 }

// Previous returns the level one round nearer. Forever stays as it is.
func (l Level) Previous() Level {
	if l == Forever {
		return l
	}
	return l - 1
}

// A Lemma says that something is so in every position that fits its cube.
type Lemma interface {
	comparable
	Condition() Cube
}

// A List holds lemmas, and finds those that fit a position. Like a SAT solver's watch list, it keeps beside each lemma
// the literals that last ruled it out, which usually rule it out again without touching the lemma.
type List[L Lemma] struct{ entries []entry[L] }

type entry[L Lemma] struct {
	blocker Chunk
	lemma   L
}

// Len counts the lemmas.
func (s *List[L]) Len() int { return len(s.entries) }

// At returns the i-th lemma.
func (s *List[L]) At(i int) L { return s.entries[i].lemma }

// Add appends a lemma.
func (s *List[L]) Add(l L) { s.entries = append(s.entries, entry[L]{lemma: l}) }

// Clone returns a list of the same lemmas.
func (s *List[L]) Clone() List[L] { return List[L]{slices.Clone(s.entries)} }

// Find returns the index of the first lemma from index i on that fits the position, or -1.
func (s *List[L]) Find(position Bits, i int) int {
entries:
	for ; i < len(s.entries); i++ {
		e := &s.entries[i]
		if e.blocker.Mask&^position[e.blocker.Index] != 0 {
			continue
		}
		for _, chunk := range e.lemma.Condition() {
			if chunk.Mask&^position[chunk.Index] != 0 {
				e.blocker = chunk
				continue entries
			}
		}
		return i
	}
	return -1
}

// Promote moves the i-th lemma halfway to the front, so that the useful ones are met first.
func (s *List[L]) Promote(i int) { s.entries[i], s.entries[i/2] = s.entries[i/2], s.entries[i] }

// Remove drops the lemmas that the function picks.
func (s *List[L]) Remove(drop func(L) bool) {
	s.entries = slices.DeleteFunc(s.entries, func(e entry[L]) bool { return drop(e.lemma) })
}

// Truncate keeps the first n lemmas.
func (s *List[L]) Truncate(n int) { s.entries = slices.Delete(s.entries, n, len(s.entries)) }

// Changed tells the list that a lemma's cube has lost literals.
func (s *List[L]) Changed(l L) {
	for i := range s.entries {
		if s.entries[i].lemma == l {
			s.entries[i].blocker = Chunk{}
		}
	}
}
