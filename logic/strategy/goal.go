package strategy

import (
	"cmp"
	"slices"

	"sabot/internal/game/term"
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

// A claim says that the team wins an operator from a place, or loses it.
type claim struct {
	operator *operator
	node     *term.Node // the operator with its bound
	wins     bool
	start    place
}

// A place is a state, with the one whose lemmas speak for it.
type place struct{ state, twin logic.State }

func placeOf(s logic.State) place { return place{s, s} }

func (c claim) lasting() bool { return c.operator.lasts(c.wins) }

func (c claim) goal() Goal {
	f := *c.operator.source
	f.Bounded = boundOf(c.node) != cert.Forever
	f.Bound = 0
	if f.Bounded {
		f.Bound = c.node.Bound
	}
	holds := c.wins != f.Quantifier.Dual
	return Goal{Formula: &f, Holds: holds, TeamWins: c.wins, Lasting: c.lasting(), At: c.start.state}
}

// A support gathers the claims that give terms their values.
type support struct {
	*proof
	seen   map[fact]bool
	claims []claim
	parted *logic.Pair // see Play.Split
}

// A fact says that a node has a value at a place.
type fact struct {
	node  *term.Node
	value bool
	at    place
}

func (p Play) newSupport() *support { return &support{proof: p.here(), seen: map[fact]bool{}} }

// supporting returns p with the claims that give the terms a value.
func (p Play) supporting(value bool, terms ...term.Term) Play {
	s := p.newSupport()
	for _, t := range terms {
		s.add(t, value, p.place)
	}
	p.claims = s.claims
	p.split = s.parted
	return p
}

// add gathers the claims by which t has a value, which the proof must show.
func (s *support) add(t term.Term, value bool, at place) {
	f := fact{node: t.Node, value: value != t.Negated, at: at}
	if t.IsCount() {
		f.at = place{} // a count is the same everywhere
	}
	if !s.shapes[t.ID].needsSupport || s.seen[f] {
		return
	}
	s.seen[f] = true
	switch t.Kind {
	case term.AtMost:
		s.addCount(f)
	case term.Connected:
		s.addConnected(f)
	case term.Iff:
		s.addEquivalence(f)
	case term.And:
		s.addConjunction(f)
	default:
		s.claims = append(s.claims, claim{operator: s.shapes[t.ID].operator, node: t.Node, wins: f.value, start: at})
	}
}

// addCount rests a count that holds on all the states where its operand fails. One that fails rests on just more
// states than it allows, in each of which the operand holds.
func (s *support) addCount(f fact) {
	operand := f.node.Args[0]
	scale := f.node.Scale
	var found logic.Cost
	for state := range logic.State(s.model.NumStates()) {
		if !f.value && found > scale.Limit {
			return
		}
		if scale.Weights[state] > 0 && s.proves(operand, !f.value, state) {
			s.add(operand, !f.value, placeOf(state))
			found += scale.Weights[state]
		}
	}
}

// addConnected rests a Connected that holds on the states where its operand fails, and one that fails on two states
// with no path between them.
func (s *support) addConnected(f fact) {
	operand := f.node.Args[0]
	if !f.value {
		split := s.split(f.node)
		if split == nil { // the proof, which has not been checked, does not show it
			return
		}
		s.parted = cmp.Or(s.parted, split)
		s.add(operand, true, placeOf(split.From))
		s.add(operand, true, placeOf(split.To))
		return
	}
	for state := range logic.State(s.model.NumStates()) {
		if s.proves(operand, false, state) {
			s.add(operand, false, placeOf(state))
		}
	}
}

func (s *support) addEquivalence(f fact) {
	left, right := f.node.Args[0], f.node.Args[1]
	leftHolds := s.proves(left, true, f.at.twin) && s.proves(right, f.value, f.at.twin)
	s.add(left, leftHolds, f.at)
	s.add(right, leftHolds == f.value, f.at)
}

// addConjunction rests a conjunction that fails on one operand, and needs no claim if one without operators fails.
func (s *support) addConjunction(f fact) {
	operands := f.node.Args
	if f.value {
		for _, operand := range operands {
			s.add(operand, true, f.at)
		}
		return
	}
	fails := func(operand term.Term) bool { return s.proves(operand, false, f.at.twin) }
	plainlyFails := func(operand term.Term) bool { return !s.shapes[operand.ID].needsSupport && fails(operand) }
	if slices.ContainsFunc(operands, plainlyFails) {
		return
	}
	i := slices.IndexFunc(operands, fails)
	if i >= 0 {
		s.add(operands[i], false, f.at)
	}
}
