package plan

import (
	"cmp"
	"slices"

	"sabot/encode/plan/internal/ilp"
)

// To cut off many states within a budget, give each a worth in units of cost, and send that much flow from each. The
// minimum cut then has the best balance of worth and cost, and the flow, added to the count and the budget, bounds what
// any plan can cut off: this is the Lagrangian relaxation.
//
// That bound is poor while a large part of the graph can be cut off at a price far above the budget, since a fraction
// of that cut counts as a plan. But what the flow leaves of each price can carry a second flow, from one state, and so
// show that no better plan cuts that state off. It is then an end, the large cut is dearer, and the next round does
// better.

// A rate is what a state of weight 1 is worth, as a fraction of a unit of cost.
type rate struct{ worth, unit int64 }

// isWellAbove reports whether a rate is at least 2% more than another.
func (r rate) isWellAbove(other rate) bool {
	return float64(r.worth)/float64(r.unit) >= 1.02*float64(other.worth)/float64(other.unit)
}

// A tally is a count that must be high, as far as it counts facts of one reach.
type tally struct {
	*reach
	row   *ilp.Row
	facts []ilp.Var
	count *goal
	large []bool // by node: it is cut off by the last cut that was above the budget
}

// tallyOf returns nil unless every operand of a count is a fact of one reach that the player must block.
func (p *problem) tallyOf(v ilp.Var, row *ilp.Row) *tally {
	f := p.fact(v)
	if len(f.operands) < 2 || !p.isFact(f.operands[0]) || !p.solver.Settled(v.Lit()) {
		return nil
	}
	var weight int64
	for i := range f.operands {
		weight += f.weight(i)
	}
	if p.total > maxUnits/weight {
		return nil // the capacities are prices times the weight of some states
	}
	g := p.fact(f.operands[0].Var()).goal
	needsAll := f.goal != p.asked && f.least == weight // then one flow from all of them does as well
	if !g.blocksAllPaths() || needsAll {
		return nil
	}
	t := &tally{reach: p.partOf(g).system.(*reach), row: row, count: f.goal}
	for _, l := range f.operands {
		if !p.isFact(l) || p.fact(l.Var()).goal != g {
			return nil
		}
		t.facts = append(t.facts, l.Var())
	}
	return t
}

func (t *tally) weight(v ilp.Var) int64 { return t.count.weight(t.fact(v).state) }

// tighten alternates between bounding the count and ruling out states, for as long as the bound improves.
func (t *tally) tighten() {
	// States with dear arcs are seldom cut off. Taking them for ends gives good plans early, which all the rest needs.
	outflows := t.probeNetwork().outflows(t.isRefuted)
	t.large = make([]bool, len(t.nodes))
	for _, v := range t.facts {
		t.solver.Prefer(v, float64(min(outflows[t.nodeOfFact(v)], t.total)))
	}
	for _, share := range [...]int64{1, 2} {
		t.balance(func(u int32) bool { return outflows[u] > t.solver.Spare()/share })
	}
	var last rate
	for !t.solver.Done() {
		best := t.balance(t.isRefuted)
		if last.unit != 0 && !best.isWellAbove(last) {
			t.derive(best)
			return
		}
		last = best
		// At the best rate the large cut is full. A state must be worth less, for the second flow to get past it.
		row := t.derive(rate{3 * best.worth, 4 * best.unit})
		if row == nil || t.solver.Done() || t.probeWith(row) == 0 {
			t.derive(best)
			return
		}
	}
}

// isRefuted reports whether it is known that no better plan cuts a node off.
func (r *reach) isRefuted(u int32) bool {
	fact := r.factAt(u)
	return fact != unset && r.solver.Settled(fact.Not())
}

// flow sends the worth of each state to the ends, and to the nodes that count as such.
func (t *tally) flow(at rate, isEnd func(int32) bool) (n *network, sent int64, cut bool) {
	n = t.newNetwork(func(l ilp.Lit) int64 {
		price := t.priceNow(l)
		if price != infinite {
			return price * at.unit
		}
		return infinite
	}, false)
	for u := range int32(len(t.nodes)) {
		if isEnd(u) {
			n.Merge(n.before(u))
		}
	}
	for _, v := range t.facts {
		if !t.solver.Settled(v.Lit().Not()) {
			n.addPipe(piece{factPiece, int32(v)}, source, n.before(t.nodeOfFact(v)), at.worth*t.weight(v))
		}
	}
	sent, cut = n.Push(source, sink, infinite)
	return n, sent, cut
}

// balance finds the rate that gives the best bound, by Newton's method, and offers the cuts that it meets. It keeps a
// cut within the budget and one beyond, and next tries the rate at which those two are equally good.
func (t *tally) balance(isEnd func(int32) bool) rate {
	var within, beyond yield
	at := rate{worth: t.solver.Spare() + 1, unit: 1}
	for !t.solver.Done() {
		n, sent, cut := t.flow(at, isEnd)
		if !cut {
			break
		}
		y := t.yieldOf(n, at, sent)
		affordable := y.cost <= t.solver.Spare()
		t.solver.Offer(n.appendPlan(t.solver.Forced()))
		isFirst := beyond.cost == 0
		if isFirst && affordable {
			break
		}
		if !isFirst && !y.beats(within, at) {
			break
		}
		if affordable {
			within = y
		} else {
			beyond = y
			for u := range t.large {
				t.large[u] = n.SourceSide(n.before(int32(u)))
			}
		}
		if beyond.count <= within.count {
			break
		}
		at = rate{worth: beyond.cost - within.cost, unit: beyond.count - within.count}
	}
	return at
}

// A yield is the weight of the states that a cut cuts off, and what it costs.
type yield struct{ count, cost int64 }

// beats reports whether one cut has the better balance of worth and cost at a rate.
func (y yield) beats(other yield, at rate) bool {
	return (y.count-other.count)*at.worth > (y.cost-other.cost)*at.unit
}

// yieldOf takes apart a minimum cut's capacity: it is its cost, and the worth of the states that it does not cut off.
func (t *tally) yieldOf(n *network, at rate, capacity int64) (y yield) {
	for _, v := range t.facts {
		if t.solver.Settled(v.Lit().Not()) {
			continue
		}
		if n.SourceSide(n.before(t.nodeOfFact(v))) {
			y.count += t.weight(v)
		} else {
			capacity -= at.worth * t.weight(v)
		}
	}
	y.cost = capacity / at.unit
	return y
}

// derive adds up the count, the budget and the flow at a rate.
func (t *tally) derive(at rate) *ilp.Row {
	n, _, cut := t.flow(at, t.isRefuted)
	if !cut || t.solver.Done() {
		return nil
	}
	for _, l := range t.blockers {
		t.solver.Activate(l.Var())
	}
	for _, node := range t.nodes {
		t.solver.Activate(node.gone.Var())
	}
	sum := append(n.packing(source, sink, unset), ilp.Multiple{Row: t.row, Factor: at.worth})
	return t.solver.Derive(sum, at.unit)
}

// probeWith rules out states by the prices that are left in a derived row, and returns how many.
func (t *tally) probeWith(row *ilp.Row) int {
	left := make([]int64, len(t.costs))
	for _, term := range row.Terms {
		left[term.Var] = max(-term.Coef, 0)
	}
	n := t.newNetwork(func(l ilp.Lit) int64 {
		price := t.priceNow(l)
		if price == 0 || price == infinite {
			return price
		}
		return left[l.Var()]
	}, false)
	var candidates []int32
	ends := 0
	outflows := n.outflows(t.isRefuted)
	slack := t.solver.Slack(row)
	for u := range int32(len(t.nodes)) {
		if t.isRefuted(u) {
			n.Merge(n.before(u))
			ends++
		} else if t.large[u] && outflows[u] > slack {
			candidates = append(candidates, u)
		}
	}
	slices.SortStableFunc(candidates, func(u, v int32) int { return cmp.Compare(outflows[v], outflows[u]) })
	return n.probe(candidates, row, 20+ends)
}
