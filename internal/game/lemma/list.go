package lemma

import (
	"slices"

	"sabot/internal/game/position"
)

// A list holds lemmas, and finds those that fit a position. Like a SAT solver's watch list, it keeps beside each lemma
// the literals that last ruled it out, which usually rule it out again without touching the lemma.
type list []entry

type entry struct {
	blocker position.Chunk
	*Lemma
}

// find returns the index of the first lemma from index i on whose cube fits, or -1.
func (entries list) find(holds position.Bits, i int) int {
entries:
	for ; i < len(entries); i++ {
		e := &entries[i]
		if e.blocker.Mask&^holds[e.blocker.Index] != 0 {
			continue
		}
		for _, chunk := range e.Cube {
			if chunk.Mask&^holds[chunk.Index] != 0 {
				e.blocker = chunk
				continue entries
			}
		}
		return i
	}
	return -1
}

// promote moves the i-th lemma halfway to the front, so that the useful ones are met first.
func (entries list) promote(i int) { entries[i], entries[i/2] = entries[i/2], entries[i] }

// insertBySize adds a lemma to a list that has the smallest cubes first.
func (entries list) insertBySize(l *Lemma) list {
	i, _ := slices.BinarySearchFunc(entries, l.Cube.Len(), func(e entry, size int) int { return e.Cube.Len() - size })
	return slices.Insert(entries, i, entry{Lemma: l})
}

func (entries list) without(drop func(*Lemma) bool) list {
	return slices.DeleteFunc(entries, func(e entry) bool { return drop(e.Lemma) })
}

// changed tells the list that a lemma's cube has lost literals.
func (entries list) changed(l *Lemma) {
	for i := range entries {
		if entries[i].Lemma == l {
			entries[i].blocker = position.Chunk{}
		}
	}
}
