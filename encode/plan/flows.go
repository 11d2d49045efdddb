package plan

import (
	"cmp"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/graph"
)

// A flow along open paths, with prices for capacities, is a packing of their rows: to block them all costs at least the
// flow. Its minimum cut is a plan. Where no switch is shared the two meet, and no search is needed. Elsewhere the flow
// may overdraw a switch, or the cut may miss the rest of the goal; the solver checks both, and starts from the rows.

// An entry is a reason why a fact is needed: it is, unless one of the blockers is true. Without a row it is in any case.
type entry struct {
	fact     ilp.Var
	blockers []ilp.Lit
	row      *ilp.Row
}

// A way is enough to win: no path from the state of a fact, with some literals of switches besides.
type way struct {
	all     ilp.Lit // is true only if all that is
	fact    ilp.Var
	besides []ilp.Lit
}

// tryFlows gives the solver what flows can show.
func (p *problem) tryFlows() {
	var ways []way
	if !p.steps && p.asked == nil && !p.solver.Done() {
		ways = p.appendWays(nil, p.root(p.state), unset, nil)
	}
	plan := p.solver.Forced()
	var packings [][]ilp.Multiple
	for _, part := range p.parts {
		r := blockedReach(part)
		if r == nil || len(part.used) == 0 || p.solver.Done() {
			continue
		}
		r.tryWays(r.waysAmong(ways))
		if !p.solver.Done() {
			packing, cut := r.pack()
			plan, packings = append(plan, cut...), append(packings, packing)
		}
	}
	if len(packings) == 0 {
		return
	}
	slices.Sort(plan)
	p.solver.Offer(slices.Compact(plan))
	for _, packing := range packings {
		if len(packing) > 0 && !p.solver.Done() && !p.solver.Refute(ilp.True, packing) {
			for _, m := range packing {
				p.solver.Cut(m.Row)
			}
		}
	}
	for _, part := range p.parts {
		if r := blockedReach(part); r != nil && len(ways) == 0 && !p.solver.Done() {
			r.probeStates()
		}
	}
}

func blockedReach(part *part) *reach {
	if part == nil || part.goal.kind != paths || !part.goal.blocked {
		return nil
	}
	return part.system.(*reach)
}

// appendWays appends the ways to make a literal true. The conjunction that it is part of may be unset.
func (p *problem) appendWays(ways []way, l, conjunction ilp.Lit, besides []ilp.Lit) []way {
	if !p.isFact(l) {
		return ways
	}
	f := p.fact(l.Var())
	if conjunction == unset {
		conjunction = l
	}
	switch {
	case f.goal.kind == paths && f.goal.blocked && f.goal.bound == unbounded:
		return append(ways, way{conjunction, l.Var(), besides})
	case f.least == 1:
		for _, operand := range f.operands {
			ways = p.appendWays(ways, operand, unset, besides)
		}
	case f.goal.kind == both:
		for i, operand := range f.operands {
			if !p.isFact(operand) {
				return p.appendWays(ways, f.operands[1-i], conjunction, append(slices.Clip(besides), operand))
			}
		}
	}
	return ways
}

// waysAmong returns the ways that are about this reach, the nearest to the ends first.
func (r *reach) waysAmong(ways []way) []way {
	ways = slices.DeleteFunc(slices.Clone(ways), func(w way) bool { return r.fact(w.fact).goal != r.part.goal })
	slices.SortFunc(ways, func(a, b way) int { return cmp.Compare(r.nodeOfFact(a.fact), r.nodeOfFact(b.fact)) })
	return ways
}

// start returns where the flow for a way begins: past its state's own removal, if the way rules that out.
func (n *network) start(w way) int32 {
	u := n.reach.nodeOfFact(w.fact)
	if slices.Contains(w.besides, n.reach.nodes[u].gone.Not()) {
		return n.after(u)
	}
	return n.before(u)
}

// price is the capacity of a blocker: what it costs to make it true, as far as that is plain.
func (p *problem) price(l ilp.Lit) int64 {
	switch {
	case l.Negated() || p.isFact(l):
		return 0
	case p.isConstant(l):
		return infinite
	}
	return p.costs[l.Var()]
}

// probeNetwork returns the network of prices. It does not depend on the state, so it is built once.
func (r *reach) probeNetwork() *network {
	if r.probes == nil {
		r.probes = r.newNetwork(r.price, false)
	}
	r.probes.Unmerge()
	return r.probes
}

// tryWays offers the minimum cut of each way, and rules the way out if it can do no better.
func (r *reach) tryWays(ways []way) {
	if len(ways) == 0 {
		return
	}
	n := r.probeNetwork()
	for _, w := range ways {
		if r.solver.Done() {
			return
		}
		n.Drain()
		sent, cut := n.Push(n.start(w), sink, r.solver.Spare()+1)
		if cut {
			r.solver.Offer(n.appendPlan(r.solver.Forced()))
		}
		if sent > r.solver.Spare() && !r.solver.Done() {
			n.refute(w.all, w.fact.Lit(), n.start(w))
		}
	}
}

// probeStates finds the states that no plan can cut off. They are as good as ends, and the relaxation cannot see that
// by itself: it would sooner cut off everything a little.
func (r *reach) probeStates() {
	isOpen := func(v ilp.Var) bool { return !r.solver.Settled(v.Lit()) && !r.solver.Settled(v.Lit().Not()) }
	if r.part.goal.bound != unbounded || r.steps || !slices.ContainsFunc(r.used, isOpen) {
		return
	}
	n := r.probeNetwork()
	limit := r.done + 300*int64(len(r.links))
	for u := int32(0); int(u) < len(r.nodes) && r.done < limit && !r.solver.Done(); u++ {
		var around int64
		for _, i := range r.out.of(u) {
			_, room := n.cheapest(r.blockersOf(i))
			around += min(room, maxUnits)
			if around > r.solver.Spare() {
				break
			}
		}
		if around <= r.solver.Spare() {
			continue
		}
		n.Drain()
		if sent, _ := n.Push(n.before(u), sink, r.solver.Spare()+1); sent > r.solver.Spare() {
			fact := r.ground(r.part.goal, r.nodes[u].state)
			n.refute(fact, fact, n.before(u))
		}
	}
}

// refute rules out a literal that needs a fact, by the flow from the fact's state. If it is the fact itself, the state
// is an end from then on.
func (n *network) refute(l, fact ilp.Lit, start int32) {
	r := n.reach
	var packing []ilp.Multiple
	for path, amount := range n.Paths(start, sink) {
		r.lits = n.appendPath(r.lits[:0], path)
		r.lits = append(r.lits, r.nodes[r.nodeOfFact(fact.Var())].gone)
		last := path[len(path)-1]
		from, to := n.Ends(last.Pipe)
		if last.Backwards {
			to = from
		}
		if to != sink {
			end := r.nodes[to-n.before(0)]
			r.lits = append(r.lits, end.gone, r.byState[end.state])
		}
		packing = append(packing, ilp.Multiple{Row: r.clause(fact, r.lits), Factor: amount})
	}
	if r.solver.Refute(l, packing) && l == fact {
		n.Merge(start)
	}
}

func (n *network) appendPath(lits []ilp.Lit, path []graph.Step) []ilp.Lit {
	for _, step := range path {
		if n.pieces[step.Pipe].kind != entryPiece {
			lits = append(lits, n.blockersOf(step.Pipe)...)
		}
	}
	return lits
}

// appendPlan appends the switches of the cut that Push has just reported, and leaves each once.
func (n *network) appendPlan(plan []ilp.Var) []ilp.Var {
	for pipe := range n.Cut() {
		l, _ := n.cheapest(n.blockersOf(pipe))
		plan = append(plan, l.Var())
	}
	slices.Sort(plan)
	return slices.Compact(plan)
}

// pack sends one flow from all the facts that are needed. It returns its rows, and its minimum cut if it has one.
func (r *reach) pack() (packing []ilp.Multiple, plan []ilp.Var) {
	for _, v := range r.used {
		if r.solver.Settled(v.Lit()) {
			r.entries = append(r.entries, entry{fact: v})
		}
	}
	count := 0
	for _, e := range r.entries {
		if r.fact(e.fact).goal == r.part.goal {
			count++
		}
	}
	if count == 0 {
		return nil, nil
	}
	// Each phase of a flow explores until it meets the other side, which takes less from the side that is smaller.
	n := r.newNetwork(func(l ilp.Lit) int64 {
		switch {
		case r.solver.Settled(l):
			return 0
		case r.solver.Settled(l.Not()):
			return infinite
		}
		return r.price(l)
	}, count > len(r.ends))
	for i, e := range r.entries {
		if r.fact(e.fact).goal == r.part.goal {
			n.add(piece{entryPiece, int32(i)}, source, n.before(r.nodeOfFact(e.fact)), e.blockers...)
		}
	}
	from, to := int32(source), int32(sink)
	if n.reversed {
		from, to = to, from
	}
	if _, cut := n.Push(from, to, r.solver.Spare()+1); cut {
		plan = n.appendPlan(nil)
	}
	for path, amount := range n.Paths(from, to) {
		var e entry
		steps := 0
		for _, step := range path {
			switch p := n.pieces[step.Pipe]; p.kind {
			case linkPiece:
				steps++
			case entryPiece:
				e = r.entries[p.index]
			}
		}
		if steps > r.part.goal.bound {
			continue
		}
		r.lits = n.appendPath(r.lits[:0], path)
		packing = append(packing, ilp.Multiple{Row: r.clause(e.fact.Lit(), r.lits), Factor: amount})
		if e.row != nil {
			packing = append(packing, ilp.Multiple{Row: e.row, Factor: amount})
		}
	}
	return packing, plan
}
