package sabot

import (
	"context"
	"slices"

	"sabot/encode/plan"
	"sabot/internal/schedule"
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

// The general engine is seldom quicker at what package plan takes, but may be where the budget is small and the
// relaxation weak. So after a head start, which grows with the model, it gets a small share of the work.
const (
	planLook      = 120
	planHeadStart = 40_000
	headStartEach = 4 // edge
	planShare     = 16 * turnWork
)

// solve gives a formula to package plan, while a rival asks the general engine and reports whether that has answered.
// The solution is nil if the formula is declined, or the rival is first.
func (p *planner) solve(ctx context.Context, f *logic.Formula, states []logic.State, rival func(context.Context) bool) (solution *plan.Solution, outrun bool) {
	headStart := planHeadStart + headStartEach*len(p.model.Edges())
	schedule.Race(ctx, 1, schedule.Worker{Share: planShare, Run: func(t *schedule.Turn) {
		t.Spawn(schedule.Worker{Share: turnWork, HeadStart: headStart, Run: func(t *schedule.Turn) {
			outrun = rival(t.Polled(roundsLook)) && t.Win()
		}})
		solution = plan.Solve(t.Polled(planLook), p.model, f, states, p.certifies)
		if solution == nil || solution.Complete() {
			t.Win()
		}
	}})
	if outrun {
		return nil, true
	}
	return solution, false
}

func (p *planner) Check(ctx context.Context, f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	var outcomes []logic.Outcome
	var outrun bool
	p.states = states
	p.solution, outrun = p.solve(ctx, f, states, func(ctx context.Context) bool {
		outcomes, _ = p.general.Check(ctx, f, states)
		return allDecided(outcomes)
	})
	if outrun {
		return outcomes, nil
	}
	if p.solution == nil {
		return p.general.Check(ctx, f, states)
	}
	outcomes = make([]logic.Outcome, len(states))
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
	var answers []Answer
	var outrun bool
	p.optimum, outrun = p.solve(ctx, f, c.states, func(ctx context.Context) bool {
		var err error
		answers, err = thresholds(p.model, f, c.states, func(f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
			return p.general.Check(ctx, f, states)
		}, nil)
		return err == nil && !slices.ContainsFunc(answers, func(a Answer) bool { return a.Verdict == logic.Unknown })
	})
	if outrun {
		return answers
	}
	if p.optimum == nil {
		return nil
	}
	answers = make([]Answer, len(c.states))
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
