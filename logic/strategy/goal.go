package strategy

import (
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/internal/lemmas"
)

// A Goal is a temporal operator with the verdict that the winner claims for it.
type Goal struct {
	Formula  *logic.Formula
	Holds    bool
	TeamWins bool // or else its opponents and the traveller do
	// Lasting is set if the winner only has to hold out, and never has to make progress.
	Lasting bool
}

type claim struct {
	node *lemmas.Node
	wins bool
}

func (c claim) game() *lemmas.Game { return c.node.Game }

func (c claim) lasting() bool { return c.node.Op != logic.Next && c.game().Lasts(c.wins) }

// loser returns the budgets of the side that the strategy plays against.
func (c claim) loser() lemmas.Budgets {
	if c.wins {
		return c.game().Foe
	}
	return c.game().Team
}

func (c claim) goal() Goal {
	f := *c.game().Source
	if f.Bounded, f.Bound = c.node.Bound != cert.Forever, 0; f.Bounded {
		f.Bound = int(c.node.Bound)
	}
	return Goal{Formula: &f, Holds: c.wins != f.Quantifier.Dual, TeamWins: c.wins, Lasting: c.lasting()}
}

// supporting returns p with the claims that give the terms a value.
func (p Play) supporting(value bool, terms ...lemmas.Term) Play {
	b, seen := p.board(), map[*lemmas.Node]bool{}
	p.claims = nil
	var support func(t lemmas.Term, value bool)
	support = func(t lemmas.Term, value bool) {
		if value = value != t.Negated; !t.Temporal || seen[t.Node] {
			return
		}
		seen[t.Node] = true
		switch {
		case t.Game != nil:
			p.claims = append(p.claims, claim{t.Node, value})
		case t.Op == logic.Iff:
			first := b.Proves(t.Args[0], true, p.twin)
			support(t.Args[0], first)
			support(t.Args[1], first == value)
		case value:
			for _, a := range t.Args {
				support(a, true)
			}
		case !slices.ContainsFunc(t.Args, func(a lemmas.Term) bool { return !a.Temporal && b.Proves(a, false, p.twin) }):
			if i := slices.IndexFunc(t.Args, func(a lemmas.Term) bool { return b.Proves(a, false, p.twin) }); i >= 0 {
				support(t.Args[i], false)
			}
		}
	}
	for _, t := range terms {
		support(t, value)
	}
	return p
}
