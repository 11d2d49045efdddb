package plan

import (
	"fmt"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic"
)

// When many states are asked what it costs to cut them off, each learns from those before it. A state that costs at
// least so much to cut off is as good as an end to any flow of no more, so most flows stay near their sources. And a
// cut that took a long search to find is tried for later states too.
//
// A proof for each state would have to repeat all those that it rests on. So where flows decide, the costs are found
// without proofs. Then one refutation for each cost shows that no cheaper plan wins at any of the states that have it.

const (
	wideCut  = 64 // nodes
	keptCuts = 8
)

// experience is what a reach has learnt from the states so far.
type experience struct {
	network  *network
	brancher *brancher         // nil if no switch is shared
	wide     [][]ilp.Var       // the latest wide cuts
	cutOff   map[string][]bool // by plan, if it is kept: the nodes without a path
}

// solveAll returns the result at each state. It returns nil if a count is asked and the rest of the operand cannot be
// met, since each count would need its own proof of that.
func (p *problem) solveAll(states []logic.State, anyWill bool) map[logic.State]ilp.Result {
	provesLater := p.proves && len(states) > 1 && p.flowsDecide(states)
	if provesLater {
		p.setProves(false)
	}
	results := make(map[logic.State]ilp.Result, len(states))
	byRoot := map[ilp.Lit]ilp.Result{} // under now, states whose goals are the same literal have the same result
	for _, s := range p.learningOrder(states) {
		result, known := byRoot[p.roots[s]]
		if p.steps || !known {
			result = p.solve(s, anyWill)
			byRoot[p.roots[s]] = result
			p.learnCost(s, result, anyWill)
		}
		if p.asked != nil && result.Complete && !result.Solved {
			return nil
		}
		results[s] = result
	}
	if provesLater {
		p.setProves(true)
		p.refuteTogether(states, results, anyWill)
	}
	return results
}

// learnCost makes a state an end for later flows, once it is known what it costs to cut off. With shared switches its
// own flows may have shown less.
func (p *problem) learnCost(s logic.State, result ilp.Result, anyWill bool) {
	if p.steps || !result.Complete || result.Solved && anyWill || !p.isCutOff(p.root(s)) {
		return
	}
	fact := p.root(s).Var()
	r := p.partOf(p.fact(fact).goal).system.(*reach)
	if r.experience != nil && r.experience.brancher != nil {
		n := r.experience.network
		n.MergeUpTo(n.before(r.nodeOfFact(fact)), -result.Ceiling)
	}
}

func (p *problem) setProves(proves bool) {
	p.proves = proves
	p.solver.Proves = proves
}

// flowsDecide reports whether all that is asked of each state is a minimum cut.
func (p *problem) flowsDecide(states []logic.State) bool {
	if p.steps || slices.ContainsFunc(p.toBlock(), (*reach).sharesBlockers) {
		return false
	}
	return !slices.ContainsFunc(states, func(s logic.State) bool { return p.asksMoreThanACut(p.root(s)) })
}

// asksMoreThanACut reports whether a literal is other than a choice among switches and states to cut off.
func (p *problem) asksMoreThanACut(l ilp.Lit) bool {
	if !p.isFact(l) || p.isCutOff(l) || p.isCutOffAlive(l) {
		return false
	}
	f := p.fact(l.Var())
	return f.goal.kind != either || slices.ContainsFunc(f.operands, p.asksMoreThanACut)
}

// sharesBlockers reports whether a flow may fail to tell what a cut costs.
func (r *reach) sharesBlockers() bool {
	return len(r.variable) > 0 || slices.ContainsFunc(r.blockers, r.isShared)
}

// refuteTogether gives the complete results their steps. All states that are equally dear share one refutation.
func (p *problem) refuteTogether(states []logic.State, results map[logic.State]ilp.Result, anyWill bool) {
	for _, r := range p.toBlock() {
		r.experience = nil
	}
	needsNone := func(s logic.State) bool {
		r := results[s]
		return !r.Complete || r.Solved && (anyWill || r.Value == 0)
	}
	refuted := slices.DeleteFunc(slices.Clone(states), needsNone)
	limit := p.limit
	for _, group := range groupStates(refuted, func(s logic.State) int64 { return results[s].Ceiling }) {
		leastCost := -results[group[0]].Ceiling
		p.limit = leastCost - 1
		var shared ilp.Result
		p.together(group, func() { shared = p.solve(group[0], true) })
		for _, s := range group {
			result := results[s]
			result.Steps = shared.Steps
			result.Complete = shared.Complete && !shared.Solved
			if !result.Complete {
				result.Ceiling = 0 // there was no time to prove more
			}
			results[s] = result
		}
	}
	p.limit = limit
}

// together runs a function while the round counts as won if it is won at any of some states.
func (p *problem) together(states []logic.State, run func()) {
	p.peers = states[1:]
	run()
	p.peers = nil
}

// groupStates returns the states that have the same key, in the order in which the keys first occur.
func groupStates[K comparable](states []logic.State, keyOf func(logic.State) K) (groups [][]logic.State) {
	places := map[K]int{}
	for _, s := range states {
		key := keyOf(s)
		i, known := places[key]
		if !known {
			i = len(groups)
			places[key] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], s)
	}
	return groups
}

// learningOrder returns the order in which to solve some states. Where they can learn from each other, it starts the
// experience, and orders them as tryInTurn does.
func (p *problem) learningOrder(states []logic.State) []logic.State {
	if len(states) <= 1 || p.proves {
		return states
	}
	for _, r := range p.toBlock() {
		if len(r.variable) > 0 {
			continue
		}
		states = slices.SortedFunc(slices.Values(states), byTurn)
		r.experience = &experience{network: r.newNetwork(r.price, false), cutOff: map[string][]bool{}}
		if r.sharesBlockers() {
			r.experience.brancher = newBrancher(r.experience.network)
		}
		r.keep(nil)
	}
	return states
}

// isShared reports whether a hop's blocker may block hops elsewhere too.
func (p *problem) isShared(l ilp.Lit) bool {
	if !p.isSwitch(l.Var()) {
		return false
	}
	kind := p.arena.Kind(p.switchOf(l.Var()))
	return kind == logic.NameSwitch || kind == logic.StateSwitch
}

func (p *problem) keepInAllReaches(plan []ilp.Var) {
	for _, r := range p.toBlock() {
		if r.experience != nil {
			r.keep(plan)
		}
	}
}

// keep notes whom a plan cuts off, so that evaluate need not search.
func (r *reach) keep(plan []ilp.Var) {
	e := r.experience
	key := fmt.Sprint(plan)
	if e.cutOff[key] != nil {
		return
	}
	point := make(ilp.Point, len(r.on))
	for _, v := range plan {
		point[v] = 1
	}
	r.searchBack(point)
	cutOff := make([]bool, len(r.nodes))
	for u := range cutOff {
		cutOff[u] = !r.search.Reached(int32(u))
	}
	e.cutOff[key] = cutOff
	e.wide = append(e.wide, plan)
	if len(e.wide) > 1+keptCuts { // the first is the empty plan
		delete(e.cutOff, fmt.Sprint(e.wide[1]))
		e.wide = slices.Delete(e.wide, 1, 2)
	}
}

// recall evaluates facts if the plan under evaluation is kept, and reports whether it is.
func (r *reach) recall(point ilp.Point, facts []ilp.Var) bool {
	if r.experience == nil {
		return false
	}
	cutOff, isKept := r.experience.cutOff[fmt.Sprint(r.flipped)]
	for _, v := range facts {
		set(point, v, isKept && cutOff[r.nodeOfFact(v)])
	}
	return isKept
}

// tryWithExperience is tryInTurn for one fact, which every plan needs or which is enough by itself.
func (r *reach) tryWithExperience(fact ilp.Var) {
	u := r.nodeOfFact(fact)
	r.offerQuickCuts(u)
	halted := r.solver.Done() && !r.solver.Result().Complete
	if halted || len(r.solver.Forced()) > 0 {
		return
	}
	n := r.experience.network
	start := n.before(u)
	if r.solver.Settled(r.nodes[u].gone.Not()) {
		start = n.after(u)
	}
	var least int64
	if r.experience.brancher != nil {
		least = r.experience.brancher.leastCost(start)
	} else {
		least = r.offerMinimumCut(start, nil)
	}
	n.MergeUpTo(start, least)
	if least > r.solver.Spare() && len(r.solver.Forced()) == 0 {
		r.solver.Require(ilp.Clause(fact.Lit().Not()))
		r.solver.Propagate()
	}
}

// offerMinimumCut sends a flow through the network of the experience, and offers its cut with some other switches.
func (r *reach) offerMinimumCut(start int32, besides []ilp.Var) (sent int64) {
	n := r.experience.network
	n.Drain()
	sent, cut := n.Push(start, sink, r.solver.Spare()+1)
	if cut {
		plan := n.appendPlan(slices.Clone(besides))
		if len(n.Side()) >= wideCut {
			r.keepInAllReaches(plan)
		}
		r.solver.Offer(plan)
	}
	return sent
}

// offerQuickCuts offers the kept plans that cut a node off, its removal, and the cut of its own hops. The better the
// plan, the sooner the flow can stop.
func (r *reach) offerQuickCuts(u int32) {
	e := r.experience
	for _, plan := range e.wide {
		if e.cutOff[fmt.Sprint(plan)][u] {
			r.solver.Offer(plan)
		}
	}
	removal, price := e.network.cheapest([]ilp.Lit{r.nodes[u].gone})
	if 0 < price && price < infinite {
		r.solver.Offer([]ilp.Var{removal.Var()})
	}
	var around []ilp.Var
	for _, i := range r.out.Of(u) {
		l, room := e.network.cheapest(r.blockersOf(i))
		if room > 0 {
			around = append(around, l.Var())
		}
	}
	if !slices.ContainsFunc(around, func(v ilp.Var) bool { return r.costs[v] == ilp.Never }) {
		r.solver.Offer(asSet(around))
	}
}
