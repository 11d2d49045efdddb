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

// An entry is a reason why a fact is needed: it is, unless one of the blockers is true. Without a row it is in any
// case.
type entry struct {
	fact     ilp.Var
	blockers []ilp.Lit
	row      *ilp.Row
}

// An option is one thing that is enough to win: no path from the state of a fact, with some literals of switches
// besides.
type option struct {
	all     ilp.Lit // is true only if all that is
	fact    ilp.Var
	besides []ilp.Lit
}

// tryFlows gives the solver what flows can show.
func (p *problem) tryFlows() {
	for _, s := range p.splits() {
		s.sweep()
	}
	options := p.options()
	plan := p.solver.Forced()
	var packings [][]ilp.Multiple
	for _, r := range p.toBlock() {
		if len(r.used) == 0 || p.solver.Done() {
			continue
		}
		own := r.byState[p.state]
		switch {
		case r.isBounded():
			r.tryEachAlone(r.optionsAmong(options))
		case r.experience != nil && isVariable(own) && p.solver.Settled(own):
			r.tryWithExperience(own.Var())
		default:
			r.tryInTurn(r.optionsAmong(options))
		}
		r.refuteDoomed()
		if !p.solver.Done() {
			packing, cut := r.pack()
			plan = append(plan, cut...)
			packings = append(packings, packing)
		}
	}
	if len(packings) == 0 {
		return
	}
	p.solver.Offer(asSet(plan))
	for _, packing := range packings {
		p.refuteOrKeep(packing)
	}
	if len(options) == 0 {
		p.narrowCounts()
	}
}

// options returns the options to win at the present state. There are none where a count is to be maximised.
func (p *problem) options() (options []option) {
	if p.asked != nil {
		return nil
	}
	if !p.steps && !p.solver.Done() {
		for _, root := range p.demands[0] {
			options = p.appendOptions(options, root, unset, nil)
		}
	}
	if len(options) == 0 {
		return p.optionsAhead()
	}
	return options
}

// refuteOrKeep tries to show by a packing that there is no better plan. If it fails, the search starts from its rows.
func (p *problem) refuteOrKeep(packing []ilp.Multiple) {
	if len(packing) == 0 || p.solver.Done() || p.solver.Refute(ilp.True, packing, nil) {
		return
	}
	for _, m := range packing {
		p.solver.Cut(m.Row)
	}
}

// narrowCounts rules out the states that no better plan cuts off.
func (p *problem) narrowCounts() {
	for _, r := range p.toBlock() {
		r.probeStates()
	}
	for _, c := range p.counts {
		t := p.tallyOf(c.fact, c.row)
		if t != nil {
			t.tighten()
		}
	}
}

// toBlock returns the systems of the paths that the player must block.
func (p *problem) toBlock() []*reach { return p.reaches(true) }

// toKeep returns the systems of the paths that the player needs.
func (p *problem) toKeep() []*reach { return p.reaches(false) }

func (p *problem) reaches(blocked bool) (reaches []*reach) {
	for part := range p.allParts() {
		if part.goal.kind == paths && part.goal.blocked == blocked {
			reaches = append(reaches, part.system.(*reach))
		}
	}
	return reaches
}

// appendOptions appends the options to make a literal true. The conjunction that it is part of may be unset.
func (p *problem) appendOptions(options []option, l, conjunction ilp.Lit, besides []ilp.Lit) []option {
	if !p.isFact(l) {
		return options
	}
	f := p.fact(l.Var())
	if conjunction == unset {
		conjunction = l
	}
	switch {
	case f.goal.kind == paths && f.goal.blocked, f.goal.kind == strays:
		return append(options, option{conjunction, l.Var(), besides})
	case f.least == 1:
		for _, operand := range f.operands {
			options = p.appendOptions(options, operand, unset, besides)
		}
	case f.goal.kind == both:
		for i, operand := range f.operands {
			if !p.isFact(operand) {
				return p.appendOptions(options, f.operands[1-i], conjunction, append(slices.Clip(besides), operand))
			}
		}
	}
	return options
}

// optionsAhead returns the options to meet the operand at the end of a path that the player needs, as for "EF AG !x".
// They win only if the path stays too, which it often does.
func (p *problem) optionsAhead() (options []option) {
	for _, r := range p.toKeep() {
		if len(r.used) == 0 {
			continue
		}
		for _, u := range r.ends {
			options = p.appendOptions(options, r.nodes[u].miss.Not(), unset, nil)
		}
	}
	return options
}

// optionsAmong returns the options that are about this reach, the nearest to the ends first.
func (r *reach) optionsAmong(options []option) []option {
	isForeign := func(o option) bool { return r.fact(o.fact).goal != r.part.goal }
	options = slices.DeleteFunc(slices.Clone(options), isForeign)
	slices.SortFunc(options, func(a, b option) int { return cmp.Compare(r.nodeOfFact(a.fact), r.nodeOfFact(b.fact)) })
	return options
}

// tryEachAlone is tryInTurn for paths with a bound. A cut blocks them too, and those paths of a flow that are short
// enough may rule an option out. But no flow can end at another option's state, so flows that show nothing get only the
// work of some passes over the region.
func (r *reach) tryEachAlone(options []option) {
	limit := r.meter.Spent() + 100*int64(len(r.hops))
	for _, o := range options {
		if r.solver.Done() || r.meter.Spent() > limit {
			return
		}
		before := r.meter.Spent()
		n := r.probeNetwork()
		n.Drain()
		_, cut := n.Push(n.start(o), sink, r.solver.Spare()+1)
		if cut {
			r.solver.Offer(n.appendPlan(r.solver.Forced()))
		} else if r.solver.Refute(o.all, n.packing(n.start(o), sink, o.fact.Lit()), nil) {
			limit += r.meter.Spent() - before
		}
	}
}

// start returns where the flow for an option begins: past its state's own removal, if the option rules that out.
func (n *network) start(o option) int32 {
	u := n.reach.nodeOfFact(o.fact)
	if slices.Contains(o.besides, n.reach.nodes[u].gone.Not()) {
		return n.after(u)
	}
	return n.before(u)
}

// price is the capacity of a blocker: what it costs to make it true, as far as that is plain.
func (p *problem) price(l ilp.Lit) int64 {
	switch {
	case l.Negated() || p.isFact(l) || p.isPinned(l):
		return 0
	case p.isConstant(l) || p.isPinned(l.Not()):
		return infinite
	}
	return p.costs[l.Var()]
}

// priceNow is price, given what the solver has fixed.
func (p *problem) priceNow(l ilp.Lit) int64 {
	switch {
	case p.solver.Holds(l):
		return 0
	case p.solver.Holds(l.Not()):
		return infinite
	}
	return p.price(l)
}

// probeNetwork returns the network of prices. It does not depend on the state, so it is built once.
func (r *reach) probeNetwork() *network {
	if r.probes == nil {
		r.probes = r.newNetwork(r.price, false)
	}
	r.probes.Unmerge()
	return r.probes
}

// probeStates finds the states that no plan can cut off. They are as good as ends, and the relaxation cannot see that
// by itself: it would sooner cut off everything a little.
func (r *reach) probeStates() {
	isOpen := func(v ilp.Var) bool { return !r.solver.Settled(v.Lit()) && !r.solver.Settled(v.Lit().Not()) }
	if r.isBounded() || r.steps || r.solver.Done() || !slices.ContainsFunc(r.used, isOpen) {
		return
	}
	n := r.probeNetwork()
	open := slices.DeleteFunc(r.allNodes(), r.isRefuted)
	outflows := r.outflows(open, r.price)
	spare := r.solver.Spare()
	limit := r.meter.Spent() + 300*int64(len(r.hops)) // for the probes that show nothing
	for _, u := range open {
		if r.meter.Spent() > limit || r.solver.Done() {
			return
		}
		if outflows[u] <= spare {
			continue
		}
		n.Drain()
		sent, _ := n.Push(n.before(u), sink, spare+1)
		if sent <= spare {
			continue
		}
		fact := r.ground(r.part.goal, r.nodes[u].state)
		before := r.meter.Spent()
		if r.solver.Refute(fact, n.packing(n.before(u), sink, fact), nil) {
			n.Merge(n.before(u))
			limit += r.meter.Spent() - before
		}
	}
}

// packing takes the flow apart into the rows of its paths. They begin at the state of a fact, or if that is unset,
// where their first pipes say.
func (n *network) packing(from, to int32, fact ilp.Lit) (packing []ilp.Multiple) {
	r := n.reach
	for path, amount := range n.Paths(from, to) {
		var entryRow *ilp.Row
		start := fact
		hops := 0
		r.lits = r.lits[:0]
		for _, step := range path {
			p := n.pieces[step.Pipe]
			switch p.kind {
			case factPiece:
				start = ilp.Var(p.index).Lit()
			case entryPiece:
				start = r.entries[p.index].fact.Lit()
				entryRow = r.entries[p.index].row
			case hopPiece:
				r.lits = r.appendHop(r.lits, p.index)
				hops++
			case endPiece:
				r.lits = append(r.lits, r.nodes[p.index].miss)
			}
		}
		if hops > r.bound {
			continue
		}
		end := n.endOf(path)
		if end != to { // it ends at a state that has been ruled out
			r.lits = append(r.lits, r.byState[r.nodes[n.nodeAt(end)].state])
		}
		packing = append(packing, ilp.Multiple{Row: r.clause(start, r.lits), Factor: amount})
		if entryRow != nil {
			packing = append(packing, ilp.Multiple{Row: entryRow, Factor: amount})
		}
	}
	return packing
}

func (n *network) endOf(path []graph.Step) int32 {
	last := path[len(path)-1]
	from, to := n.Ends(last.Pipe)
	if last.Backwards {
		return from
	}
	return to
}

// appendPlan appends the switches of the cut that Push has just reported, and leaves each once.
func (n *network) appendPlan(plan []ilp.Var) []ilp.Var {
	for pipe := range n.Cut() {
		l, _ := n.cheapest(n.blockersOf(pipe))
		if l != ilp.False {
			plan = append(plan, l.Var())
		}
	}
	return asSet(plan)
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
	n := r.newNetwork(r.priceNow, count > len(r.ends))
	for i, e := range r.entries {
		if r.fact(e.fact).goal == r.part.goal {
			n.add(piece{entryPiece, int32(i)}, source, n.before(r.nodeOfFact(e.fact)), e.blockers...)
		}
	}
	from, to := n.terminals()
	_, cut := n.Push(from, to, r.solver.Spare()+1)
	if cut {
		plan = n.appendPlan(nil)
	}
	return n.packing(from, to, unset), plan
}

// terminals returns where a flow from all the entries begins, and where it ends.
func (n *network) terminals() (from, to int32) {
	if n.reversed {
		return sink, source
	}
	return source, sink
}
