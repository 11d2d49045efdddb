package verify

import (
	"errors"

	"sabot/logic"
)

// checkTargets checks that the claims carry over from the game in which angels add only the unlisted pairs into the
// targets. They do if every angel who affords an unlisted pair is on their side: he can do without the other pairs.
func (p *proof) checkTargets() error {
	if p.targets == nil {
		return nil
	}
	againstTrue, againstFalse := opposes(p.formula, p.model.AbsentCost())
	for _, claim := range p.claims {
		if claim.holds && againstTrue || !claim.holds && againstFalse {
			return errors.New("it has targets, but an angel who affords the unlisted pairs plays against its claim")
		}
	}
	return nil
}

// opposes says against which truth values of f some angel plays who affords a cost.
func opposes(f *formula, cost logic.Cost) (againstTrue, againstFalse bool) {
	if f == nil {
		return false, false
	}
	leftTrue, leftFalse := opposes(f.left, cost)
	rightTrue, rightFalse := opposes(f.right, cost)
	if f.Op == logic.Not || f.Op == logic.Implies || f.Op == logic.AtMost {
		leftTrue, leftFalse = leftFalse, leftTrue
	}
	againstTrue, againstFalse = leftTrue || rightTrue, leftFalse || rightFalse
	switch {
	case f.Op == logic.Iff:
		return againstTrue || againstFalse, againstTrue || againstFalse
	case f.game == nil || f.game.budget[angel] < cost:
		return againstTrue, againstFalse
	case f.game.inTeam[angel] == f.Quantifier.Dual:
		return true, againstFalse
	}
	return againstTrue, true
}
