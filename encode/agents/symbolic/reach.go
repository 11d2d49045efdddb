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
	needs             int64 // the least budget that is worth another try
}

const (
	freeSearch  = 1 << 17 // the steps that the search gets before any other work
	searchShare = 2       // and it gets one for so many of the other work
)

// explore goes on with the search for as many steps as budget, or until enough accepts the states reached.
func (e *Engine) explore(budget int64, enough func(reached bdd.Node) bool) {
	s, mark := &e.forward, e.Mark()
	if s.frontier == bdd.False || budget < s.needs {
		return
	}
	relation := e.relation()
	start, layer := e.Steps(), e.Steps()
	finished := e.Within(budget, func() {
		if s.product == nil {
			s.product = e.newProduct(relation, e.now, e.allActions())
		}
		for s.frontier != bdd.False && !enough(s.reached) {
			layer = e.Steps()
			frontier := e.And(e.Twin(e.apply(s.product, s.frontier)), s.reached.Not())
			s.reached, s.frontier = e.Or(s.reached, frontier), frontier
			e.Release(mark)
		}
	})
	e.Release(mark)
	if s.spent += e.Steps() - start; !finished {
		s.needs = 2 * (e.Steps() - layer)
	}
	if s.frontier == bdd.False {
		e.care = s.reached
	}
}

func never(bdd.Node) bool { return false }

// exploreOnTheSide gives the search what is left of its share.
func (e *Engine) exploreOnTheSide() {
	spent := e.forward.spent
	if budget := freeSearch + (e.Steps()-spent)/searchShare - spent; budget > 0 {
		e.explore(budget, never)
	}
}

func (e *Engine) reachable() bdd.Node {
	e.explore(math.MaxInt64/2, never)
	return e.forward.reached
}
