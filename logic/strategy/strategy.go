// Package strategy plays the winner's side of a formula, by the lemmas of its proof.
//
// A temporal operator is a game between a team and the rest: its opponents and the traveller. The winner of an
// operator also stands by claims about the operators within it, and the loser may challenge any of them.
package strategy

import (
	"errors"
	"fmt"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/internal/lemmas"
)

// A Strategy wins from one state of a model. It and its plays are not safe for concurrent use.
type Strategy struct {
	proof   *lemmas.Proof
	formula string
	claim   lemmas.Claim
	file    *edges
	current *edges // what the proof assumes
}

// New returns the strategy that shows a proof's claim about a state. The proof must be valid.
func New(m *logic.Model, proof *cert.Proof, state logic.State) (*Strategy, error) {
	p, _, err := lemmas.Load(m, proof)
	if err != nil {
		return nil, err
	}
	for _, claim := range p.Claims {
		if claim.State == state {
			return &Strategy{proof: p, formula: proof.Formula, claim: claim, file: new(edges)}, nil
		}
	}
	return nil, errors.New("the proof claims nothing about that state")
}

// Model returns the model as it is before play.
func (s *Strategy) Model() *logic.Model { return s.proof.Model }

// NameStates makes errors call states by other names than their ids.
func (s *Strategy) NameStates(name func(logic.State) string) { s.proof.Name = name }

// Formula returns the formula that is played, with a budget in place of any "?".
func (s *Strategy) Formula() *logic.Formula { return logic.MustParse(s.formula) }

// Holds returns the formula's verdict at the start.
func (s *Strategy) Holds() bool { return s.claim.Holds }

// Start returns the play before any operator is entered. Its claims are about the outermost ones.
func (s *Strategy) Start() Play {
	p := Play{strategy: s, edges: s.file, state: s.claim.State, twin: s.claim.State, ending: Decided}
	return p.supporting(s.claim.Holds, s.proof.Root)
}

// A Move is what one side changes in a round. Under <obstruct>, its cuts last for that round only.
type Move struct{ Cut, Add []logic.Pair }

// Empty reports whether the move changes nothing.
func (m Move) Empty() bool { return len(m.Cut)+len(m.Add) == 0 }

// A Position is the traveller's state, and how the edges differ from the model's.
type Position struct {
	State   logic.State
	Changes Move
}

// ErrOffStrategy is the error for a position that the strategy never leads to, and knows nothing about.
var ErrOffStrategy = errors.New("the strategy does not cover this position")

// At returns the play of the formula's outermost operator from a position, with all of the operator's bound left.
func (s *Strategy) At(position Position) (Play, error) {
	p := s.Start()
	if len(p.claims) != 1 {
		return p, fmt.Errorf("the verdict rests on %d operators, not one", len(p.claims))
	}
	changes, err := p.wishes(position.Changes)
	if err != nil {
		return p, err
	}
	if !s.exists(position.State) || !s.possible(changes) {
		return p, ErrOffStrategy
	}
	p.edges, p.state, p.twin = s.file.with(changes), position.State, position.State
	if p = p.Challenge(0); !p.covered() {
		return p, ErrOffStrategy
	}
	return p, nil
}

// Move returns the team's move at a position of the outermost operator, which the team must win. To play within a
// bound, against a team, or in nested operators, use a Play.
func (s *Strategy) Move(position Position) (Move, error) {
	p, err := s.At(position)
	if err == nil && !p.wins {
		err = errors.New("the team loses, so its opponents have the strategy")
	}
	if err != nil {
		return Move{}, err
	}
	return p.Move(), nil
}

func (s *Strategy) exists(state logic.State) bool {
	return state >= 0 && int(state) < s.Model().NumStates()
}

// possible reports whether some players could make these changes to the model.
func (s *Strategy) possible(changes []literal) bool {
	after := s.at(s.file.with(changes))
	for _, change := range changes {
		serial := false
		for e := range after.Out(change.From) {
			serial = serial || after.Has(e)
		}
		if change.Fixed || !serial {
			return false
		}
	}
	return true
}
