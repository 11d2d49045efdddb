package sabot

import (
	"context"

	"sabot/encode/plan"
	"sabot/logic"
	"sabot/logic/cert"
)

// A planner is the default engine. It answers the questions about a single round that package plan takes, and leaves all
// others to the general engine.
type planner struct {
	model     *logic.Model
	general   engine
	certifies bool

	solution *plan.Solution // of the last Check, unless the general engine made it
	states   []logic.State
	optimum  *plan.Solution // of the last thresholds, if it found them
}

// A prover is an engine that can prove the verdicts of its last Check.
type prover interface {
	Proofs(context.Context) ([]*cert.Proof, error)
}

func (p *planner) Check(ctx context.Context, f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	p.solution, p.states = plan.Solve(ctx, p.model, f, states, p.certifies), states
	if p.solution == nil {
		return p.general.Check(ctx, f, states)
	}
	outcomes := make([]logic.Outcome, len(states))
	for i, a := range p.solution.Answers {
		if a.Verdict != logic.Unknown {
			outcomes[i] = logic.Outcome{Verdict: a.Verdict, Depth: 1}
		}
	}
	return outcomes, nil
}

func (p *planner) Proofs(ctx context.Context) ([]*cert.Proof, error) {
	if p.solution == nil {
		return p.general.(prover).Proofs(ctx)
	}
	return appendProof(nil, p.solution.Proof(0, p.states)), nil
}

func appendProof(proofs []*cert.Proof, proof *cert.Proof) []*cert.Proof {
	if proof == nil {
		return proofs
	}
	return append(proofs, proof)
}

// optimise finds the thresholds of a formula with a "?" as one optimisation for each state, or returns nil.
func (c *Checker) optimise(ctx context.Context, f *logic.Formula) []Answer {
	p, plans := c.engine.(*planner)
	if !plans {
		return nil
	}
	p.optimum = plan.Solve(ctx, p.model, f, c.states, p.certifies)
	if p.optimum == nil {
		return nil
	}
	answers := make([]Answer, len(c.states))
	for i, a := range p.optimum.Answers {
		t := &Threshold{AtZero: a.Verdict, Count: f.Question().CountAsked}
		t.bracket(a.Lower, a.Upper)
		answers[i] = Answer{logic.Outcome{Verdict: t.verdict(), Depth: 1}, t}
	}
	return answers
}

// optimum returns what optimise has found for the last formula with a "?", or nil.
func (c *Checker) optimum() *plan.Solution {
	if p, plans := c.engine.(*planner); plans {
		return p.optimum
	}
	return nil
}
