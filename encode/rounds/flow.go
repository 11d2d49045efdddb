package rounds

import (
	"slices"

	"sabot/encode/internal/term"
	"sabot/logic"
	"sabot/qbf/frames"
)

// Whether one round's cuts can keep the traveller from x for good, as in <demon b> X AG !x, is a question about a
// minimum cut. Refinement would try the ways to cut one path after another, and there are exponentially many.

// barrier returns an unbounded A(a R b) over plain operands that the operand of X needs, or nil.
func barrier(operand term.Term) *term.Node {
	switch {
	case operand.Negated:
	case isReachability(operand.Node):
		return operand.Node
	case operand.Kind == term.And:
		if i := slices.IndexFunc(operand.Args, func(a term.Term) bool { return !a.Negated && isReachability(a.Node) }); i >= 0 {
			return operand.Args[i].Node
		}
	}
	return nil
}

// outflows settles a block by a maximum flow from its state to the barrier's violations, with the costs as capacities.
// A flow above the budget refutes every move, since a cut costs at least the flow along the paths that it breaks: those
// paths become the core. Otherwise it returns a minimum cut, which wins if it is legal and the barrier is all there is to it.
func (w *worker) outflows(b *block, barrier *term.Node) (lost bool, cut []frames.Lit) {
	net := w.buildNetwork(b.state, func(t logic.State) status { return w.status(barrier, t) }, func(e arc, _ int32) logic.Cost {
		switch {
		case !w.has(e.pair):
			return 0
		case !b.op.team.open.Has(e.pair.absent()):
			return logic.Inf
		}
		return w.cost(e.pair)
	})
	if net.saturate(w, b.op.team.budget[demon]+1) {
		for u := range int32(len(net.states)) {
			for e := range net.crossing(u) {
				cut = append(cut, e.pair.absent())
			}
		}
		return false, cut
	}
	b.team.threats, b.team.stuck = b.team.threats[:0], b.team.stuck[:0]
	for path, flow := range net.paths(w) {
		why := w.newSupport()
		for _, e := range path[1:] {
			w.note(&why.cube, e.pair.present())
		}
		w.refute(b, premise{lemma: w.conclude(why, b.next.op, path[0].other, false, 0), step: path[0], share: flow})
		b.team.threats[len(b.team.threats)-1].core = true
	}
	return true, nil
}
