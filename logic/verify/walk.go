package verify

import (
	"iter"
	"slices"

	"sabot/logic"
)

// A walk is a breadth-first search. It takes time and memory only for the states that it reaches.
type walk struct {
	reached map[logic.State]bool
	order   []logic.State
}

func newWalk(start logic.State) *walk {
	return &walk{reached: map[logic.State]bool{start: true}, order: []logic.State{start}}
}

func (w *walk) visit(s logic.State) {
	if !w.reached[s] {
		w.reached[s] = true
		w.order = append(w.order, s)
	}
}

// all yields each state that is reached, also while it runs.
func (w *walk) all() iter.Seq[logic.State] {
	return func(yield func(logic.State) bool) {
		for i := 0; i < len(w.order) && yield(w.order[i]); i++ {
		}
	}
}

// A direction says whether a walk follows the arcs, or goes against them.
type direction int

const (
	along direction = iota + 1
	against
)

// directions returns those that differ: in an undirected graph, each arc comes and goes with its opposite.
func (g *graph) directions() []direction {
	if g.model.Undirected() {
		return []direction{along}
	}
	return []direction{along, against}
}

// stepFrom visits the neighbours of s in a direction, by the arcs that may be there, or else by those that surely are.
// It leaves out the unnamed arcs.
func (d *domain) stepFrom(w *walk, s logic.State, dir direction, may bool) {
	if dir == against {
		for _, a := range d.in(s) {
			if d.counts(a, may) {
				w.visit(a.from)
			}
		}
		return
	}
	for _, a := range d.out(s).arcs {
		if d.counts(a, may) {
			w.visit(a.to)
		}
	}
}

// spread returns the states that a walk in a direction may reach from start, or else those that it surely does.
func (d *domain) spread(start logic.State, dir direction, may bool) map[logic.State]bool {
	var unreached []logic.State // the unnamed arcs are looked at only for these
	for t := logic.State(0); may && d.dense && !d.asInFile && int(t) < d.model.NumStates(); t++ {
		unreached = append(unreached, t)
	}
	w := newWalk(start)
	for s := range w.all() {
		d.stepFrom(w, s, dir, may)
		unreached = slices.DeleteFunc(unreached, func(t logic.State) bool {
			if dir == along && !d.isNamed(s, t) || dir == against && !d.isNamed(t, s) {
				w.visit(t)
			}
			return w.reached[t]
		})
	}
	return w.reached
}
