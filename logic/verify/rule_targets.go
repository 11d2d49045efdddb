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
	angels := opposes(p.formula, p.model.AbsentCost())
	for _, claim := range p.claims {
		if angels.against(claim.holds) {
			return errors.New("it has targets, but an angel who affords the unlisted pairs plays against its claim")
		}
	}
	return nil
}

// An opposition says against which truth values of a formula some angel plays.
type opposition struct{ toTrue, toFalse bool }

func (o opposition) against(value bool) bool {
	if value {
		return o.toTrue
	}
	return o.toFalse
}

// opposes returns the opposition of the angels in f who afford a cost.
func opposes(f *formula, cost logic.Cost) opposition {
	if f == nil {
		return opposition{}
	}
	left := opposes(f.left, cost)
	right := opposes(f.right, cost)
	negatesLeft := f.Op == logic.Not || f.Op == logic.Implies || f.Op == logic.AtMost || f.Op == logic.Connected
	if negatesLeft {
		left = opposition{toTrue: left.toFalse, toFalse: left.toTrue}
	}
	all := opposition{toTrue: left.toTrue || right.toTrue, toFalse: left.toFalse || right.toFalse}
	if f.Op == logic.Iff { // each operand counts both ways
		either := all.toTrue || all.toFalse
		return opposition{toTrue: either, toFalse: either}
	}
	if f.game == nil || f.game.budget[angel] < cost {
		return all
	}
	playsForTrue := f.game.inTeam[angel] != f.Quantifier.Dual
	if playsForTrue {
		all.toFalse = true
	} else {
		all.toTrue = true
	}
	return all
}
