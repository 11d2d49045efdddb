package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/internal/graph"
)

// A tally is a count that must be high, as far as it counts facts of one reach. It is solved by branch and bound, with
// flows in the place of the simplex method: floods give the bounds and the plans, and probes rule out nodes.
type tally struct {
	*reach
	row       *ilp.Row
	count     *goal
	weights   []int64 // by node
	mostWorth int64   // of a rate
	shares    bool    // some switch blocks several hops
	isAll     bool    // floods see all that the operand asks, and so can close every branch

	open    []int32 // the nodes that a better plan may cut off, given what is supposed
	budget  *ilp.Row
	hopRows []*ilp.Row // see hopRow

	// Scratch space.
	loads  []int64 // by hop
	loaded []int32 // the hops with a load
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
	r := p.partOf(g).system.(*reach)
	t := &tally{reach: r, row: row, count: f.goal, weights: make([]int64, len(r.nodes)), mostWorth: maxUnits / weight}
	t.shares = slices.ContainsFunc(r.blockers, r.isShared)
	t.isAll = !p.steps && p.root(p.state) == v.Lit() && !r.sharesBlockers()
	for i, l := range f.operands {
		if !p.isFact(l) || p.fact(l.Var()).goal != g {
			return nil
		}
		t.weights[r.nodeOfFact(l.Var())] += f.weight(i)
	}
	return t
}

// factOf returns a node's fact, which it makes if there is none.
func (t *tally) factOf(u int32) ilp.Lit { return t.ground(t.part.goal, t.nodes[u].state) }

// isCutOff reports whether every better plan that fits what is supposed cuts a node off.
func (t *tally) isCutOff(u int32) bool {
	fact := t.factAt(u)
	return fact != unset && t.solver.Holds(fact)
}

// isRefuted reports whether it is known that no better plan that fits what is supposed cuts a node off.
func (r *reach) isRefuted(u int32) bool {
	fact := r.factAt(u)
	return r.nodes[u].miss == ilp.False || fact != unset && r.solver.Holds(fact.Not())
}

// needed returns the weight that a better plan must cut off among the open nodes.
func (t *tally) needed() int64 {
	needed := -t.solver.Slack(t.row)
	for _, u := range t.open {
		if !t.isRefuted(u) {
			needed += t.weights[u]
		}
	}
	return needed
}

// tighten solves the problem if the count is all of it, and else rules out what it can without branching.
func (t *tally) tighten() {
	if t.solver.IsOver() {
		return
	}
	t.hopRows = make([]*ilp.Row, len(t.hops))
	t.loads = make([]int64, len(t.hops))
	for _, node := range t.nodes {
		t.solver.Activate(node.gone.Var())
	}
	for _, l := range t.blockers {
		t.solver.Activate(l.Var())
	}
	t.budget = t.solver.Budget()
	t.solver.Propagate()
	t.open = t.allNodes()
	t.shrink()
	t.explore(t.guess())
}

// guess finds good plans early, which all the rest needs. States with dear arcs are seldom cut off, so it takes them
// for ends: first half of all, and then fewer for as long as that gives better plans. It returns the last best rate.
func (t *tally) guess() rate {
	outflows := t.outflows(t.open, t.price)
	var ranked []int64
	for _, u := range t.open {
		ranked = append(ranked, outflows[u])
		if t.weights[u] > 0 {
			t.solver.Prefer(t.factAt(u).Var(), float64(min(outflows[u], t.total)))
		}
	}
	slices.Sort(ranked)
	at := t.highestRate()
	last := int64(-1)
	for ends := len(ranked) / 2; ends > len(ranked)/64 && !t.solver.IsOver(); ends /= 2 {
		dear := min(ranked[len(ranked)-ends], t.solver.Spare()/2)
		if dear <= last {
			continue
		}
		before := t.solver.Result()
		b := t.balance(at, func(u int32) bool { return outflows[u] > dear || t.isRefuted(u) }, false)
		if last >= 0 && before.Solved && before.Value == t.solver.Result().Value {
			break
		}
		at = b.at
		last = dear
	}
	return at
}

// explore bounds, probes and branches, until no better plan fits what is supposed or it can do no more. The rate is a
// guess at the best one.
func (t *tally) explore(at rate) {
	for !t.solver.IsOver() {
		t.shrink()
		b := t.balance(at, t.isRefuted, true)
		at = t.raised(b.at, 2) // each new end raises the best rate
		branch := b.firstSwitch()
		open := len(t.open)
		t.enforce(b.flood)
		t.shrink()
		if t.solver.IsOver() || len(t.open) < open*4/5 {
			continue
		}
		if b.beyond != nil {
			o := t.outlook(b.at)
			if t.probeBeyond(b, o) {
				continue
			}
			branch = t.chooseBranch(b, o)
		}
		if !t.isAll || branch == unset || !t.decide(branch, b.at) {
			return
		}
	}
}

// decide explores the case that a literal is true, unless it is fixed by now. It reports whether it is fixed then.
func (t *tally) decide(l ilp.Lit, at rate) bool {
	if t.solver.IsOver() || t.solver.Holds(l) || t.solver.Holds(l.Not()) {
		return true
	}
	open := t.open
	refuted := t.solver.Suppose(l, func() {
		// What is supposed takes up some of the budget, so that the rest no longer pays for many nodes.
		t.shrink()
		t.probe(rate{worth: 0, unit: 1}, t.open, t.outlook(at))
		t.explore(at)
	})
	t.open = open
	return refuted
}

// chooseBranch returns the fact of a node that is cut off beyond the budget but not within it, or unset. It prefers
// one that takes up most of the budget, since that case closes soon, and that as an end helps the other case most.
func (t *tally) chooseBranch(b balance, o outlook) ilp.Lit {
	if b.within == nil {
		return unset
	}
	within := collect.NewBits[int32](len(t.nodes))
	for _, u := range b.within.side {
		within.Add(u)
	}
	best := int32(graph.None)
	bestScore := -1.0
	for _, u := range b.beyond.side {
		cost := float64(min(o.outflows[u], t.solver.Spare()))
		score := o.inflows[u] * cost * cost
		if score > bestScore && !within.Has(u) && !t.isCutOff(u) {
			best = u
			bestScore = score
		}
	}
	if best == graph.None {
		return unset
	}
	return t.factOf(best)
}

// shrink rules out each node with a hop that must stay, to one that is ruled out. It keeps the others for open.
func (t *tally) shrink() {
	mayHold := func(l ilp.Lit) bool { return !t.solver.Holds(l.Not()) }
	var queue []int32
	follow := func(i int32) {
		from := t.hops[i].from
		t.lits = t.appendHop(t.lits[:0], i)
		if !slices.ContainsFunc(t.lits, mayHold) && !t.isRefuted(from) && !t.solver.IsOver() {
			t.solver.Enforce(ilp.Multiple{Row: t.hopRow(i), Factor: 1})
			queue = append(queue, from)
		}
	}
	for _, u := range t.open {
		for _, i := range t.out.Of(u) {
			if t.isRefuted(t.hops[i].to) {
				follow(i)
			}
		}
	}
	for k := 0; k < len(queue); k++ {
		for i := t.hopsTo[queue[k]]; i < t.hopsTo[queue[k]+1]; i++ {
			follow(i)
		}
	}
	t.tick(8 * len(t.open))
	t.open = slices.DeleteFunc(slices.Clone(t.open), t.isRefuted)
}
