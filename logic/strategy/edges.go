package strategy

import (
	"hash/maphash"
	"slices"

	"sabot/logic"
	"sabot/logic/internal/lemmas"
)

type (
	lemma   = lemmas.Lemma
	pair    = lemmas.Pair
	literal = lemmas.Literal
)

// edges are a set of edges, as its difference from the model. They are immutable.
type edges struct{ changes []literal }

// with returns the edges after some wishes, each of which changes a different pair.
func (e *edges) with(wishes []literal) *edges {
	if len(wishes) == 0 {
		return e
	}
	changes := slices.Clone(e.changes)
	for _, wish := range wishes {
		if wish.Present == wish.Absent {
			changes = append(changes, wish)
		} else {
			changes = slices.DeleteFunc(changes, func(change literal) bool { return change.Pair == wish.Pair })
		}
	}
	return &edges{changes}
}

// hash is the same for equal sets.
func (e *edges) hash(seed maphash.Seed) (sum uint64) {
	for _, change := range e.changes {
		sum += maphash.Comparable(seed, change.Pair)
	}
	return sum
}

// at returns the proof, which now speaks of those edges.
func (s *Strategy) at(e *edges) *lemmas.Proof {
	if s.current != e {
		s.current = e
		s.proof.GoTo(e.changes)
	}
	return s.proof
}

func moveOf(wishes []literal) (m Move) {
	for _, wish := range wishes {
		if wish.Present {
			m.Add = append(m.Add, wish.Edge.Pair())
		} else {
			m.Cut = append(m.Cut, wish.Edge.Pair())
		}
	}
	return m
}

// maxSearch is how many pairs shortestPath looks at. Where an angel affords every pair, there are very many.
const maxSearch = 4_000_000

// shortestPath returns the pairs of a path of one step or more from s to a target, or nil. It reports whether it
// looked everywhere.
func shortestPath(b *lemmas.Proof, s logic.State, limit int, usable func(*pair) bool, target func(logic.State) bool) ([]*pair, bool) {
	via := map[logic.State]*pair{}
	for queue := []logic.State{s}; len(queue) > 0; queue = queue[1:] {
		if limit -= len(b.Row(queue[0])); limit < 0 {
			return nil, false
		}
		for e := range b.Out(queue[0]) {
			if !usable(e) || via[e.To] != nil {
				continue
			}
			if via[e.To], queue = e, append(queue, e.To); !target(e.To) {
				continue
			}
			path := []*pair{e}
			for ; e.From != s; path = append(path, e) {
				e = via[e.From]
			}
			slices.Reverse(path)
			return path, true
		}
	}
	return nil, true
}
