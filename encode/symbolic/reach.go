package symbolic

import (
	"math"

	"sabot/qbf/bdd"
)

// A search finds the reachable states, breadth first. Only knowledge needs them. They also speed up most fixpoints, but
// can cost far more than these do, so otherwise the search runs on the side, on a share of the work.
type search struct {
	product           product
	reached, frontier bdd.Node
	spent             int64 // steps
	narrowed          bool
	needs             int64 // the least budget that is worth another try
}

const (
	freeSearch  = 1 << 17 // the steps that the search gets before any other work
	searchShare = 2       // and for each step of the other work
)

// explore goes on with the search for as many steps as budget, or until enough accepts the states reached.
func (e *Engine) explore(budget int64, enough func(reached bdd.Node) bool) {
	s, mark := &e.forward, e.Mark()
	if s.frontier == bdd.False || budget < s.needs {
		return
	}
	e.relation() // outside the budget
	step := e.g.SomePath()
	start, layer := e.Steps(), e.Steps()
	finished := e.Within(budget, func() {
		for s.frontier != bdd.False && !enough(s.reached) {
			layer = e.Steps()
			frontier := e.And(e.After(step, s.frontier), s.reached.Not())
			s.reached, s.frontier = e.Or(s.reached, frontier), frontier
			e.Release(mark)
		}
	})
	e.Release(mark)
	s.spent += e.Steps() - start
	if !finished {
		s.needs = 2 * (e.Steps() - layer)
	}
	if s.frontier == bdd.False {
		e.care = s.reached
	}
}

func never(bdd.Node) bool { return false }

// besideSearch takes turns between the search and work, which may be left in the middle and begun again.
func (e *Engine) besideSearch(work func()) {
	for s := &e.forward; ; {
		if budget := freeSearch + (e.Steps()-s.spent)*searchShare - s.spent; budget > 0 {
			e.explore(budget, never)
		}
		if s.frontier == bdd.False {
			e.narrow()
			work()
			return
		}
		if e.Within(max(freeSearch, e.Steps()-s.spent), work) {
			return
		}
	}
}

// narrow tries, once, to replace the relation by its reachable part. A game's players can combine in far more ways than
// they ever do, and a step backwards would visit them all.
func (e *Engine) narrow() {
	const (
		growth    = 16      // the factor by which it may be larger than its parts
		mostSteps = 1 << 22 // each may take a node, and the attempt must not be what exhausts memory
	)
	if e.forward.narrowed {
		return
	}
	mark, whole, relation := e.Mark(), e.care, e.relation()
	size := e.Size(whole)
	for _, conjunct := range relation {
		size += e.Size(conjunct)
	}
	finished := e.Within(min(e.Steps(), mostSteps), func() {
		for _, conjunct := range relation {
			whole = e.And(whole, conjunct)
		}
	})
	e.forward.narrowed = true
	if finished && e.Size(whole) <= growth*size {
		e.clusters = []bdd.Node{e.Pin(whole)}
		clear(e.steps)
	}
	e.Release(mark)
}

// Reachable returns the reachable states.
func (e *Engine) Reachable() bdd.Node {
	e.explore(math.MaxInt64/2, never)
	return e.forward.reached
}

// Reached returns some of states that are reachable, or False if none is. It searches no further than it must.
func (e *Engine) Reached(states bdd.Node) bdd.Node {
	meets := func(reached bdd.Node) bool { return e.And(reached, states) != bdd.False }
	if meets(e.care) {
		e.explore(math.MaxInt64/2, meets)
	}
	return e.And(e.forward.reached, states)
}
