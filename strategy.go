package sabot

import (
	"errors"
	"slices"

	"sabot/encode/portfolio"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/strategy"
)

// A Strategy gives the winner's move for a position, plays against a loser, and sums itself up in plans.
type Strategy = strategy.Strategy

// ErrNoStrategy is the error of Result.Strategy if nothing was proved about the state at which play would start.
var ErrNoStrategy = errors.New("a strategy needs a verdict that was found with Certify")

// Strategy returns the winner's strategy at the initial state. In a model without one, it starts at the first state
// that has the answer of the whole. For a threshold, it plays with that budget, or with the largest if there is none;
// if the search was cut short, it plays the best plan that was found. Where the team wins only below the threshold of
// an atmost, as in "[demon 2] now atmost ? p", it plays just below, which shows the team's best.
func (r Result) Strategy() (*Strategy, error) {
	if r.Certificate == nil || r.Verdict == logic.Unknown && r.Threshold == nil {
		return nil, ErrNoStrategy
	}
	state := r.model.Initial()
	if state == logic.NoState {
		state = logic.State(portfolio.Witness(r.States, r.Answer))
	}
	isAboutStart := func(c cert.Claim) bool { return c.State == r.model.Name(state) }
	proofs := slices.DeleteFunc(slices.Clone(r.Certificate.Proofs), func(proof *cert.Proof) bool {
		return !slices.ContainsFunc(proof.Claims, isAboutStart)
	})
	if len(proofs) == 0 {
		return nil, ErrNoStrategy
	}
	s, err := strategy.New(r.model, proofs[len(proofs)-1], state)
	turnsAtCount := r.Threshold != nil && r.Threshold.Count && r.Threshold.Turns()
	if err == nil && turnsAtCount && teamLoses(s) {
		return strategy.New(r.model, proofs[0], state)
	}
	return s, err
}

// teamLoses reports whether a strategy's formula is a game that its team loses, or the negation of one.
func teamLoses(s *Strategy) bool {
	f := s.Formula()
	holds := s.Holds()
	for ; f.Op == logic.Not; f = f.Left {
		holds = !holds
	}
	q := f.Quantifier
	hasTeam := q.Demon.Side == logic.Team || q.Angel.Side == logic.Team
	return hasTeam && holds == q.Dual
}
