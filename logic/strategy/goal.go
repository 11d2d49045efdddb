package strategy

import (
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A Goal is a temporal operator with the verdict that the winner claims for it.
type Goal struct {
	Formula  *logic.Formula
	Holds    bool
	TeamWins bool // or else its opponents and the traveller do
	// Lasting is set if the winner only has to hold out, and never has to make progress.
	Lasting bool
	// At is where the claim is made. A count, and AG among AND states, rest on claims about other states than the
	// traveller's. It is NoState in a Plan.
	At logic.State
}

type claim struct {
	node  *node
	wins  bool
	start place
}

// A place is a state, with the one whose lemmas speak for it.
type place struct{ state, twin logic.State }

func placeOf(s logic.State) place { return place{s, s} }

func (c claim) game() *game { return c.node.game }

func (c claim) lasting() bool { return c.game().lasts(c.wins) }

// loser returns the budgets of the side that loses.
func (g *game) loser(wins bool) Budgets {
	if wins {
		return g.foe
	}
	return g.team
}

func (c claim) goal() Goal {
	f := *c.game().source
	f.Bounded, f.Bound = c.node.bound != cert.Forever, 0
	if f.Bounded {
		f.Bound = int(c.node.bound)
	}
	return Goal{Formula: &f, Holds: c.wins != f.Quantifier.Dual, TeamWins: c.wins, Lasting: c.lasting(), At: c.start.state}
}

// A support gathers the claims that give terms their values.
type support struct {
	*proof
	seen   map[claim]bool
	claims []claim
}

func (p Play) newSupport() *support { return &support{proof: p.playfield(), seen: map[claim]bool{}} }

// supporting returns p with the claims that give the terms a value.
func (p Play) supporting(value bool, terms ...term) Play {
	s := p.newSupport()
	for _, t := range terms {
		s.add(t, value, p.place)
	}
	p.claims = s.claims
	return p
}

func (s *support) add(t term, value bool, at place) {
	value = value != t.negated
	if t.op == logic.AtMost {
		at = place{}
	}
	c := claim{t.node, value, at}
	if !t.temporal || s.seen[c] {
		return
	}
	s.seen[c] = true
	fails := func(a term) bool { return s.proves(a, false, at.twin) }
	switch {
	case t.game != nil:
		s.claims = append(s.claims, c)
	case t.op == logic.AtMost:
		witnesses, _ := s.witnesses(t.node, value)
		for _, state := range witnesses {
			s.add(t.args[0], !value, placeOf(state))
		}
	case t.op == logic.Iff:
		first := s.proves(t.args[0], true, at.twin) && s.proves(t.args[1], value, at.twin)
		s.add(t.args[0], first, at)
		s.add(t.args[1], first == value, at)
	case value:
		for _, a := range t.args {
			s.add(a, true, at)
		}
	case !slices.ContainsFunc(t.args, func(a term) bool { return !a.temporal && fails(a) }):
		i := slices.IndexFunc(t.args, fails)
		if i >= 0 {
			s.add(t.args[i], false, at)
		}
	}
}
