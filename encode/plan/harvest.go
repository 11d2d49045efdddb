package plan

import (
	"math"

	"sabot/internal/graph"
)

// An angel who wants a path for as many states as its budget allows faces a Steiner tree problem with prizes. The trees
// of trees.go serve here too. They pass over the starts that they cannot afford, and the best is the one whose starts
// are worth the most. They give plans only, and the bounds are left to branch and cut.

const (
	noLimit       = math.MaxInt64
	minHarvesting = 4 << 20 // the head start of local search, in steps
)

// harvest offers the first trees within the budget.
func (g *grove) harvest() {
	headStart := max(g.credit, minHarvesting)
	// A tree within the budget is drawn to the near starts, and would be slow to find that all of them just fit.
	for round := 0; round < 4 && g.cost-g.cost/8 <= g.limit && !g.solver.Done(); round++ {
		a := g.ascend(round%2 == 1)
		if a.bound > g.limit {
			break
		}
		g.credit = headStart / 2
		g.growAlong(a)
	}
	if g.solver.Done() {
		return
	}
	g.allowance = g.limit
	for _, s := range g.spans {
		g.own(s.switches, -1)
		s.switches = nil
		s.next = nil
	}
	for _, g.rate = range [...]float64{0, math.Inf(1)} { // first the starts that every plan must join
		for _, s := range g.spans {
			s.growAnew()
		}
	}
	g.offer()
	g.credit = headStart
	g.improve(func(*span, int32) float64 { return 1 })
}

// prize returns what a start is worth to the asked count, or 0 if there is none.
func (g *grove) prize(f *fact) int64 {
	if g.asked == nil {
		return 0
	}
	return g.asked.weight(f.state)
}

// chooseRate draws the rate for a local search. It is mostly near what the best tree pays for its prizes, which leaves
// room for far starts that are worth much.
func (s *span) chooseRate() {
	g := s.grove
	if g.allowance != noLimit {
		g.rate = float64(g.limit) / (s.worth.prizes + 1) / (g.random.Float64() + 0.01)
	}
}

// takes reports whether a tree should join the start that it has come to, and if so what that costs.
func (s *span) takes(u int32, left int64) (price int64, ok bool) {
	g := s.grove
	if g.allowance == noLimit {
		return 0, true
	}
	if s.prizes[u] > 0 && s.distance[u] > g.rate*float64(s.prizes[u])*(0.01+g.random.Float64()) {
		return 0, false
	}
	for ; s.via[u] != graph.None && price <= left; u = s.hops[s.via[u]].to {
		price += int64(s.priceOf(s.via[u]))
		s.meter.Count(2)
	}
	return price, price <= left
}

// A worth is what a tree has joined.
type worth struct {
	needed int // the starts without a prize, which every plan must join
	prizes float64
}

func (s *span) worthOf(next []int32) (w worth) {
	for _, from := range s.starts {
		if next[from.node] == graph.None {
			continue
		}
		w.prizes += float64(from.prize)
		if from.prize == 0 {
			w.needed++
		}
	}
	return w
}
