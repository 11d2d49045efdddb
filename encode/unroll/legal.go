package unroll

import (
	"slices"

	"sabot/internal/game/round"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/qbf"
)

// A move is legal if the picks are within the budgets and the totals, and leave no state without an arc. The variables
// are not kept to legal values. Instead the gates of this file make the first player who breaks a rule lose.

// serial returns whether the demon's picks leave every state an arc, or under obstruct the traveller's.
// It reads the setting before the move, so it may make picks in earlier rounds, but none in this one.
func (u *unroller) serial(m *move) qbf.Lit {
	m.sortCuts()
	if m.op.Kind == term.Now { // a dead end gets a loop
		return qbf.True
	}
	var all []qbf.Lit
	if m.op.Rules.Obstruct {
		for _, at := range m.from.locations {
			all = append(all, u.Implies(at.there, u.keepsArc(m, at.state)))
		}
		return u.And(all...)
	}
	slices.Sort(m.endangered)
	for _, s := range slices.Compact(m.endangered) {
		all = append(all, u.keepsArc(m, s))
	}
	return u.And(all...)
}

func (u *unroller) keepsArc(m *move, s logic.State) qbf.Lit {
	if u.Lasts(s) {
		return qbf.True
	}
	cuts := make([]qbf.Lit, len(u.Row(s)))
	for i, arc := range u.Row(s) {
		cuts[i] = u.allOf(arc, m.spares).Not()
	}
	return round.Serial(u.gates, u.present(m.from.setting, s), cuts)
}

// guard returns the value of the round for the team, given that of what follows: whoever first moves illegally loses.
// It comes after everything that reads the move's setting, later guards too, since only then are all picks known.
func (u *unroller) guard(m *move, follows qbf.Lit) qbf.Lit {
	demon := u.And(u.serial(m), u.AtMost(slices.Clone(m.demon.picks), int64(m.demon.Budget)))
	angel := u.AtMost(slices.Clone(m.angel.picks), int64(m.angel.Budget))
	return u.unlessIllegal(m.op, demon, angel, u.Implies(m.stepped, follows))
}

// guardTotals does the same for all the moves of a path, after their own guards. One sum for the whole play is enough:
// a player who is winning, or whose opponent has overspent, need spend no more.
func (u *unroller) guardTotals(op *operator, stages []stage, follows qbf.Lit) qbf.Lit {
	within := func(total logic.Cost, of func(*move) *pickList) qbf.Lit {
		var picks []qbf.Weighted
		for _, s := range stages {
			if total > 0 && s.move != nil {
				picks = append(picks, of(s.move).picks...)
			}
		}
		return u.AtMost(picks, int64(total))
	}
	demon := within(op.Rules.Demon.Total, func(m *move) *pickList { return &m.demon })
	angel := within(op.Rules.Angel.Total, func(m *move) *pickList { return &m.angel })
	return u.unlessIllegal(op, demon, angel, follows)
}

// unlessIllegal returns that the team's picks are legal and, if its opponents' are too, what follows.
func (u *unroller) unlessIllegal(op *operator, demonIsLegal, angelIsLegal, follows qbf.Lit) qbf.Lit {
	var team, opponents []qbf.Lit
	join := func(p round.Player, isLegal qbf.Lit) {
		if p.Team {
			team = append(team, isLegal)
		} else {
			opponents = append(opponents, isLegal)
		}
	}
	join(op.Rules.Demon, demonIsLegal)
	join(op.Rules.Angel, angelIsLegal)
	return u.And(u.And(team...), u.Implies(u.And(opponents...), follows))
}
