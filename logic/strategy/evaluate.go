package strategy

import (
	"iter"
	"slices"

	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/logic/cert"
)

// Formulas are evaluated as the engines evaluate them, but with the proof's lemmas in place of a search for the
// operators that change the model. Where no lemma fits, neither value of such an operator is proved.

// proves reports whether the proof shows that t has a value at s, in the present setting.
func (p *proof) proves(t term.Term, value bool, s logic.State) bool {
	return p.evaluator.Value(p.proved(t, value), s)
}

// proved returns a term that the evaluator knows, and that holds where t is proved to have a value.
func (p *proof) proved(t term.Term, value bool) term.Term {
	proved := p.estimator.Proved(t.NegatedIf(!value))
	p.evaluator.Adopt(p.table.Nodes())
	return proved
}

// provedNode is proved for a static operator. The result is an operator of the same kind, which has the value too.
func (p *proof) provedNode(op *operator, wins bool) *term.Node {
	return p.proved(term.Term{Node: op.node}, wins).Node
}

// split returns the two states by which a Connected is proved to fail, or nil if it is not.
func (p *proof) split(n *term.Node) *logic.Pair {
	return p.evaluator.Split(p.proved(term.Term{Node: n}, false).Node)
}

// valueOfStandIn answers the evaluator's question about an operator that changes the model.
func (p *proof) valueOfStandIn(standIn *term.Node, s logic.State) bool {
	claimed := p.estimator.Claim(standIn)
	if claimed.Negated {
		return !p.hasLemma(claimed.Node, false, s)
	}
	return p.hasLemma(claimed.Node, true, s)
}

// hasLemma reports whether some lemma shows that the team wins an operator at s, or loses it.
func (p *proof) hasLemma(n *term.Node, wins bool, s logic.State) bool {
	op := p.shapes[n.ID].operator
	return slices.ContainsFunc(op.lemmas[s], func(l *lemma) bool {
		return l.wins == wins && l.servesBound(s, boundOf(n)) && p.fits(l, s, op.totals)
	})
}

// fits reports whether a lemma speaks of the present setting, with so much left of the totals.
func (p *proof) fits(l *lemma, s logic.State, left Budgets) bool {
	if l.rule == cert.CuttingPlanes && l.wins { // a counter-move, which wins wherever it is legal
		return p.checkMove(l.operator, s, p.effective(l.move), l.operator.team) == nil
	}
	if !l.allows(left) {
		return false
	}
	return p.meets(l, p.isOff) || l.isSymmetric() && p.meetsAfterSwaps(l)
}

// meets reports whether a setting meets a lemma's cube and its counting condition.
func (p *proof) meets(l *lemma, isOff func(logic.Switch) bool) bool {
	for c := range p.literals(l.cube) {
		if isOff(c.Switch) == c.on {
			return false
		}
	}
	var missing logic.Cost
	for c := range p.literals(l.counted) {
		if isOff(c.Switch) {
			missing = missing.Plus(p.arena.CutCost(c.Switch))
		}
	}
	return missing <= l.slack
}

// literals visits what a cube of the proof says.
func (p *proof) literals(cube cert.Cube) iter.Seq[literal] {
	return func(yield func(literal) bool) {
		for i, on := range cube.All() {
			if !yield(literal{p.switches[i], on}) {
				return
			}
		}
	}
}

// literalSet returns what a cube of the proof says, for looking up.
func (p *proof) literalSet(cube cert.Cube) map[literal]bool {
	set := map[literal]bool{}
	for c := range p.literals(cube) {
		set[c] = true
	}
	return set
}

// decides reports whether the operands of U or R give it an outcome at s, so that no round need be played.
func (p *proof) decides(op *operator, wins bool, s logic.State) bool {
	if !p.proves(op.right, wins, s) {
		return false
	}
	return !op.lasts(wins) || p.proves(op.left, wins, s)
}
