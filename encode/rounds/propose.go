package rounds

import (
	"slices"

	"sabot/internal/game/ctl"
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/internal/game/term"
	"sabot/logic"
)

// A proposer comes up with the team's moves in one round.
type proposer struct {
	*round
	hint     []position.Lit
	proposed bool       // some move has been
	barrier  *term.Node // until the minimum cut has been tried
	cutAt    int64      // the work at which it will be

	blockade []position.Lit // once it has been worked out
}

func (r *round) newProposer(hint []position.Lit) proposer {
	cutAt := r.board.Spent() + r.search.flowAfter*int64(r.board.NumArcs())
	return proposer{round: r, hint: hint, barrier: r.op.barrier, cutAt: cutAt}
}

// propose sets the round's move to one that meets all the team's clauses. If there is none, it leaves their core
// marked.
func (p *proposer) propose() bool {
	switch {
	case p.barrier != nil && p.board.Spent() >= p.cutAt:
		if !p.minimumCut() {
			return false
		}
	case !p.proposed && len(p.hint) > 0 && p.team.MetBy(p.hint):
		p.move = append(p.move[:0], p.hint...)
	case p.solveInOrder():
		p.move = append(p.move[:0], p.team.Picked...)
	default:
		return false
	}
	p.proposed = true
	p.fill()
	return true
}

// solveInOrder solves the team's clauses for a move that cuts interchangeable edges in their order. It adds the clauses
// of that order as moves break them.
func (p *proposer) solveInOrder() bool {
	for p.team.Solve() {
		if p.op.symmetry == nil || !p.breakSymmetry() {
			return true
		}
	}
	return false
}

// breakSymmetry adds a clause against each cut of the team's that comes out of order, and reports whether one did.
func (p *proposer) breakSymmetry() (added bool) {
	for _, cut := range p.team.Picked {
		x := p.board.Switch(cut.Bit())
		class := p.op.symmetry.Of(x)
		next := slices.Index(class, x) + 1
		if next == len(class) { // it is the last of its class, or in none
			continue
		}
		first := position.Bit(class[next]).Off()
		if !p.board.Holds.Has(first) && !slices.Contains(p.team.Picked, first) {
			p.team.Order(first, cut)
			added = true
		}
	}
	return added
}

// fill spends what is left of the team's budget, on picks that lead to positions of which something is known.
func (p *proposer) fill() {
	f := p.team.Fill(&p.op.Operator, p.move)
	f.Try(p.hint...)
	if !p.op.Foe.Idle {
		f.UndoOpponents()
	}
	if p.op.Lasting {
		f.Aim(p.state, p.goal.Bound.Previous())
	}
	if p.search.blockades && p.op.Lasting && f.CanCut() {
		f.Try(p.blockingCuts()...)
	}
	p.move = f.Move()
}

// blockingCuts returns the round's blockade, or nil if the file's labellings give nothing to block.
func (p *proposer) blockingCuts() []position.Lit {
	if p.blockade != nil {
		return p.blockade
	}
	status := p.op.shortcuts.FileStatus()
	if status != nil {
		p.blockade = p.search.solver.Blockade(&p.op.Operator, p.state, status)
	}
	return p.blockade
}

// barrier returns an unbounded A(a R b) over plain operands that the operand of X needs, if minimumCut applies.
func barrier(n *term.Node, a *logic.Arena) *term.Node {
	operand := n.Args[0]
	if n.Kind != term.Next || a.HasLinks() || a.HasShared() {
		return nil
	}
	conjuncts := []term.Term{operand}
	if operand.Kind == term.And && !operand.Negated {
		conjuncts = operand.Args
	}
	i := slices.IndexFunc(conjuncts, func(t term.Term) bool { return !t.Negated && ctl.IsReachability(t.Node) })
	if i < 0 {
		return nil
	}
	return conjuncts[i].Node
}

// minimumCut is the shortcut for one round's cuts that must keep the traveller from some states for good, as in
// <demon b> X AG !x. Refinement would try the ways to cut one path after another, and there are exponentially many.
//
// A flow above the budget refutes every move, since a cut costs at least the flow along the paths that it breaks: those
// paths become the core. Otherwise a minimum cut is the hint, which wins if it is legal and the barrier is all there
// is.
func (p *proposer) minimumCut() (affordable bool) {
	barrier := p.barrier
	status := func(s logic.State) lemma.Status { return p.search.operands.Status(barrier, s) }
	cuts, paths := p.search.solver.MinimumCut(p.state, status, p.op.Team, p.team.Budget[position.Demon])
	p.barrier = nil
	p.move = p.move[:0]
	p.hint = cuts
	if paths == nil {
		return true
	}
	p.team.Clear()
	for path, share := range paths {
		why := p.search.store.NewSupport()
		for _, arc := range path[1:] {
			p.board.NotePresent(&why.Cube, arc)
		}
		premise := p.op.operand.Conclude(why, path[0].End, false, 0)
		p.refute(outcome{lemma.Premise{Lemma: premise, Step: path[0], Share: share}, premise.Cube})
		p.team.Clauses[len(p.team.Clauses)-1].Core = true
	}
	return false
}
