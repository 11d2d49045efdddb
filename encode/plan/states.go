package plan

import (
	"cmp"
	"fmt"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic"
)

// When many states are asked what it costs to cut them off, each learns from those before it. A state that costs at
// least so much to cut off is as good as an end to any flow of no more, so most flows stay near their sources. And a
// cut that took a long search to find is tried for later states too. No proof says so, since each would have to repeat
// all those that it rests on.

const (
	wideCut  = 64 // nodes
	keptCuts = 8
)

// experience is what a reach has learnt from the states so far.
type experience struct {
	network *network
	wide    [][]ilp.Var       // the latest wide cuts
	cutOff  map[string][]bool // by plan, if it is kept: the nodes without a path
}

// inOrder returns the indices of states in the order in which to solve them. Where they can learn from each other, it
// starts the experience, and puts first those that are nearest to the ends.
func (p *problem) inOrder(states []logic.State) []int {
	order := make([]int, len(states))
	for i := range order {
		order[i] = i
	}
	if len(states) <= 1 || p.proves {
		return order
	}
	for _, r := range p.toBlock() {
		if len(r.variable) > 0 || slices.ContainsFunc(r.blockers, p.isShared) {
			continue // then a flow does not tell what a cut costs
		}
		byNode := func(i, j int) int { return cmp.Compare(r.nodeOf[states[i]], r.nodeOf[states[j]]) }
		slices.SortStableFunc(order, byNode)
		r.experience = &experience{network: r.newNetwork(r.price, false), cutOff: map[string][]bool{}}
		r.keep(nil)
	}
	return order
}

// isShared reports whether a hop's blocker may block hops elsewhere too.
func (p *problem) isShared(l ilp.Lit) bool {
	if !p.isSwitch(l.Var()) {
		return false
	}
	kind := p.arena.Kind(p.switchOf(l.Var()))
	return kind == logic.NameSwitch || kind == logic.StateSwitch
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

// tryWithExperience is tryOptions for one fact that every plan needs.
func (r *reach) tryWithExperience(fact ilp.Var) {
	u := r.nodeOfFact(fact)
	r.offerQuickCuts(u)
	halted := r.solver.Done() && !r.solver.Result().Complete
	if halted || len(r.solver.Forced()) > 0 {
		return
	}
	n := r.experience.network
	n.Drain()
	sent, cut := n.Push(n.before(u), sink, r.solver.Spare()+1)
	if cut {
		plan := n.appendPlan(nil)
		if len(n.Side()) >= wideCut {
			r.keep(plan)
		}
		r.solver.Offer(plan)
	}
	n.MergeUpTo(n.before(u), sent)
	if sent > r.solver.Spare() && len(r.solver.Forced()) == 0 {
		r.solver.Require(ilp.Clause(fact.Lit().Not()))
		r.solver.Propagate()
	}
}

// offerQuickCuts offers the kept plans that cut a node off, and the cut of its own hops. The better the plan, the
// sooner the flow can stop.
func (r *reach) offerQuickCuts(u int32) {
	e := r.experience
	for _, plan := range e.wide {
		if e.cutOff[fmt.Sprint(plan)][u] {
			r.solver.Offer(plan)
		}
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

// solveAll returns the result at each state. It returns nil if a count is asked and the rest of the operand cannot be
// met, since each count would need its own proof of that.
func (p *problem) solveAll(states []logic.State, anyWill bool) map[logic.State]ilp.Result {
	results := make(map[logic.State]ilp.Result, len(states))
	byRoot := map[ilp.Lit]ilp.Result{} // under now, states whose goals are the same literal have the same result
	for _, i := range p.inOrder(states) {
		s := states[i]
		result, known := byRoot[p.roots[s]]
		if p.steps || !known {
			result = p.solve(s, anyWill)
			byRoot[p.roots[s]] = result
		}
		if p.asked != nil && result.Complete && !result.Solved {
			return nil
		}
		results[s] = result
	}
	return results
}
