package plan

import (
	"cmp"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic"
	"sabot/logic/cert"
)

// A state that no better plan cuts off is as good as an end: whoever still has a path to it has one to the ends. So a
// state is ruled out by a flow to the states that have been ruled out before it. They are taken in the order of
// cert.Turn, which spreads the early ones over the graph. The i-th of n then has others within about n/i states, and
// all the paths together have about n log n arcs, even on a ring.
//
// In "removed | EF hub", all that is shown of a state is that it is not cut off unless it is removed. A path to it is
// then blocked by its removal, and by nothing after that.

// ruledOut is a network in which flows may end at the states whose options have been refuted.
type ruledOut struct {
	*network
	onlyIfRemoved map[ilp.Var]*ilp.Row // by fact: the clause that it is true only if its state is removed
}

// tryInTurn offers the minimum cut of each option, and rules the option out if it can do no better.
func (r *reach) tryInTurn(options []option) {
	if len(options) == 0 {
		return
	}
	isOneCut := len(options) == 1 && options[0].all == options[0].fact.Lit() && r.isCutOff(options[0].all)
	if isOneCut && r.experience != nil {
		r.tryWithExperience(options[0].fact)
		return
	}
	slices.SortStableFunc(options, func(a, b option) int { return byTurn(r.fact(a.fact).state, r.fact(b.fact).state) })
	n := ruledOut{r.probeNetwork(), map[ilp.Var]*ilp.Row{}}
	for _, o := range options {
		if r.solver.Done() {
			return
		}
		n.Drain()
		sent, cut := n.Push(n.start(o), sink, r.solver.Spare()+1)
		if cut {
			r.solver.Offer(n.appendPlan(r.solver.Forced()))
		}
		if sent > r.solver.Spare() && !r.solver.Done() {
			n.refute(o)
		}
	}
}

func byTurn(s, t logic.State) int { return cmp.Compare(cert.Turn(s), cert.Turn(t)) }

// refute rules out an option by the flow that has been sent for it.
func (n ruledOut) refute(o option) {
	r := n.reach
	packing := n.packing(n.start(o), sink, o.fact.Lit())
	for i, path := range packing {
		packing[i].Row = n.endAtRemoval(path.Row)
	}
	if !r.solver.Refute(o.all, packing, nil) {
		return
	}
	if o.all == o.fact.Lit() {
		n.Merge(n.start(o))
	} else if r.isCutOffAlive(o.all) {
		gone := r.gone(r.fact(o.fact).state)
		n.onlyIfRemoved[o.fact] = r.clause(o.all.Not(), []ilp.Lit{o.fact.Lit().Not(), gone})
		n.Merge(n.start(o))
	}
}

// endAtRemoval takes from the row of a path the fact of its last state, if only that state's removal makes it true.
func (n ruledOut) endAtRemoval(path *ilp.Row) *ilp.Row {
	solver := n.reach.solver
	for _, t := range path.Terms {
		why := n.onlyIfRemoved[t.Var]
		if why != nil && t.Coef > 0 && !solver.Done() {
			return cmp.Or(solver.Resolve(path, why, t.Var), path)
		}
	}
	return path
}

// isCutOff reports whether a literal says that its state has no path, of any length.
func (p *problem) isCutOff(l ilp.Lit) bool {
	return p.isFact(l) && p.fact(l.Var()).goal.blocksAllPaths()
}

// isCutOffAlive reports whether a literal says just that its state has no path, and is not removed.
func (p *problem) isCutOffAlive(l ilp.Lit) bool {
	if !p.isFact(l) {
		return false
	}
	f := p.fact(l.Var())
	stays := slices.Contains(f.operands, p.gone(f.state).Not())
	return f.goal.kind == both && stays && slices.ContainsFunc(f.operands, p.isCutOff)
}
