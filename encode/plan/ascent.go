package plan

import (
	"math"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/internal/graph"
)

// Dual ascent (Wong, 1984) packs cuts into the costs of the hops. Take the nodes that a start reaches by hops that are
// paid off. Every plan has one of the hops that leave them. So the least that any of those still costs is added to the
// bound, and is taken off them all, which pays one off. Small cuts use up the least, and so they go first.

// maxAscent bounds the work of an ascent. Its bound holds wherever it stops.
const maxAscent = 1 << 27

// An ascent is a packing of cuts.
type ascent struct {
	*grove
	bound int64
	cuts  []ilp.Multiple
	// By variable. For a switch it is what no cut has taken of its cost. For a way it is what the opposite way has
	// taken beyond this one, since a link pays for both at once.
	unpaid  []int64
	paid    []int64   // by way: what the cuts have taken
	heights []float64 // by node and start: the cuts around it; nil unless they can serve a sharing

	cut []int32
}

// A climber is a start whose cuts are still being packed.
type climber struct {
	*span
	index  int    // among the starts
	isGoal []bool // by node: it is an end, or the start of another climber in the span
}

// ascend packs cuts until each start reaches an end. If it is guided, it prefers those that the best tree crosses
// once, since only such cuts can show that this tree is the best.
func (g *grove) ascend(guided bool) *ascent {
	a := &ascent{grove: g, unpaid: make([]int64, len(g.costs)), paid: make([]int64, len(g.costs))}
	var waiting collect.Queue[int, climber] // by the size of the cut when it was last seen
	for _, s := range g.spans {
		for i, v := range s.buys {
			a.unpaid[v] = s.cost(int32(i))
		}
		isGoal := make([]bool, len(s.nodes))
		for _, u := range s.ends {
			isGoal[u] = true
		}
		for i, from := range s.starts {
			isGoal[from.node] = true
			waiting.Push(0, climber{s, i, isGoal})
		}
		if len(g.spans) == 1 && s.hasLongPaths() {
			a.heights = make([]float64, len(s.nodes)*len(s.starts))
		}
	}
	limit := g.meter.Spent() + maxAscent
	for waiting.Len() > 0 && g.meter.Spent() < limit && g.tick(0) {
		seen, c := waiting.Pop()
		if !a.findCut(c) {
			c.isGoal[c.starts[c.index].node] = false
			continue
		}
		size := a.size(c.span, guided)
		if 4*size <= 5*seen && !a.raise(c) {
			break
		}
		waiting.Push(size, c)
	}
	return a
}

// left returns what a hop still costs.
func (a *ascent) left(s *span, i int32) int64 {
	if s.isFact(s.needs[i]) {
		return a.unpaid[s.buys[i]] + a.unpaid[s.needs[i].Var()]
	}
	return a.unpaid[s.buys[i]]
}

// findCut finds the hops that leave what a start reaches for nothing, unless that includes a goal.
func (a *ascent) findCut(c climber) bool {
	c.search.Start(len(c.nodes), c.starts[c.index].node)
	a.cut = a.cut[:0]
	for u := range c.search.All() {
		out := c.out.Of(u)
		a.meter.Count(2 * len(out))
		for _, i := range out {
			to := c.hops[i].to
			switch {
			case c.search.Reached(to):
			case c.closed[i] || a.left(c.span, i) > 0:
				a.cut = append(a.cut, i)
			case c.isGoal[to]:
				return false
			default:
				c.search.Visit(to, graph.None)
			}
		}
	}
	a.cut = slices.DeleteFunc(a.cut, func(i int32) bool { return c.search.Reached(c.hops[i].to) })
	return true
}

// size counts the open hops of the cut. With guidance, each further hop of the tree outweighs all others.
func (a *ascent) size(s *span, guided bool) (size int) {
	crossings := 0
	for _, i := range a.cut {
		if !s.closed[i] {
			size++
		}
		if guided && s.next != nil && s.next[s.hops[i].from] == i {
			crossings++
		}
	}
	return size + max(crossings-1, 0)*len(s.hops)
}

// raise packs the cut as often as it fits, and reports whether any plan can cross it.
func (a *ascent) raise(c climber) bool {
	times := int64(math.MaxInt64)
	c.lits = c.lits[:0]
	for _, i := range a.cut {
		c.lits = append(c.lits, c.needs[i])
		if !c.closed[i] {
			times = min(times, a.left(c.span, i))
		}
	}
	row := c.cutRow(c.starts[c.index], c.lits)
	a.tick(16 * len(c.lits))
	if times == math.MaxInt64 {
		a.solver.Require(row)
		a.solver.Propagate()
		return false
	}
	for _, i := range a.cut {
		if !c.closed[i] {
			a.pay(c.span, i, times)
		}
	}
	a.cuts = append(a.cuts, ilp.Multiple{Row: row, Factor: times})
	a.bound += times
	if a.heights != nil {
		for _, u := range c.search.Order() {
			a.heights[int(u)*len(c.starts)+c.index] += float64(times)
		}
	}
	return true
}

// pay takes so much off a hop.
func (a *ascent) pay(s *span, i int32, amount int64) {
	if !s.isFact(s.needs[i]) {
		a.unpaid[s.buys[i]] -= amount
		return
	}
	way := s.needs[i].Var()
	fromLink := max(amount-a.unpaid[way], 0)
	a.paid[way] += amount
	a.unpaid[way] += fromLink - amount
	a.unpaid[s.orientation.oppositeOf(way)] += fromLink
	a.unpaid[s.buys[i]] -= fromLink
}

// sum returns the cuts, and the rows that charge the ways to their links.
func (a *ascent) sum() []ilp.Multiple {
	sum := slices.Clone(a.cuts)
	for _, s := range a.spans {
		sum = s.orientation.appendCharges(sum, a.paid)
	}
	return sum
}

// keepRows makes the cuts the first rows of the relaxation.
func (a *ascent) keepRows() {
	for _, m := range a.cuts {
		a.solver.Cut(m.Row)
	}
}
