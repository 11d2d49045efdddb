package regions

import (
	"sabot/internal/game/attractor"
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/logic"
	"sabot/logic/cert"
)

// A pursuit loses R if the team cannot add arcs. The traveller heads for a violation for as long as one can be reached,
// and with all of them cut off the operand fails, as in G (!x & EF y) when y lies behind x.
type pursuit struct {
	*operator
	holding attractor.Attractor // the states that reach one where the operand holds even so
	severed position.Builder    // the cuts of all arcs into violations
	trial   trial
}

// applies needs an operand that looks only at what the traveller can reach.
func (p *pursuit) applies() bool {
	operand := p.rightOperand()
	if !operand.Temporal || operand.Dynamic {
		return false
	}
	if p.Team.Budget[position.Angel] > 0 || p.board.Arena.HasShared() || p.board.Powers.DeadEnds {
		return false
	}
	for n := range operand.Nodes() {
		if n.IsCount() {
			return false
		}
	}
	return true
}

func (p *pursuit) covers(s logic.State, _ lemma.Level) bool {
	return p.holding.Rank(s) == attractor.Pending
}

// label finds the greatest closed set of states where the operand fails once the violations are cut off.
func (p *pursuit) label() bool {
	violations := p.board.StatesWhere(p.reached)
	if len(violations) == 0 {
		return false
	}
	p.severed.Reset()
	for _, t := range violations {
		for _, arc := range p.board.In(t) {
			p.severed.Add(arc.Own.Off())
		}
	}
	p.trial = p.try(&p.severed, p.undecided)
	holds := func(s logic.State) bool { return !p.trial.failing.Has(s) && !p.reached(s) }
	p.startAttractor(&p.holding, attractor.Rules{}, holds, nil)
	p.holding.Run()
	return true
}

// prove follows every arc but those into violations. No further cut may undo the operand's failure.
func (p *pursuit) prove(r *region) *lemma.Lemma {
	r.planAll(func(s logic.State) lemma.Plan {
		for _, arc := range p.board.Possible(s) {
			if p.reached(arc.End) {
				continue
			}
			if p.board.Has(arc) {
				r.visit(arc.End)
			} else {
				r.gaps = append(r.gaps, gap{arc.End, arc.Own.Off()})
			}
		}
		return lemma.Plan{}
	})
	for l := range r.operandCube(p.trial).Lits() {
		if l.Player() != position.Demon {
			return nil // the failure rests on an arc, which the team might cut
		}
		if !p.severed.Has(l) {
			r.why.Cube.Add(l)
		}
	}
	return r.conclude(cert.Pursuit, false, lemma.Eventually)
}
