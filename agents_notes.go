package sabot

import (
	"context"
	"errors"
	"fmt"

	"sabot/encode/agents"
	"sabot/logic/ispl"
)

// Notes tells, a line each, of what may make verdicts mean less than they seem to: no initial state, a state without a
// successor, a value out of range. It spends about a second more than the checks before it did, at most, and stops
// when ctx is done.
func (c *AgentChecker) Notes(ctx context.Context) (notes []string) {
	if vacuous, err := c.diagrams.IsVacuous(ctx); err == nil && vacuous && len(c.model.Fairness) > 0 {
		notes = append(notes, "no initial state has a fair path, so every formula holds")
	} else if err == nil && vacuous {
		notes = append(notes, "no state meets InitStates, so every formula holds")
	}
	for _, flaw := range []agents.Flaw{agents.Deadlock, agents.Overflow} {
		switch found, err := c.diagrams.Find(ctx, flaw); {
		case errors.Is(err, agents.ErrEffort):
			notes = append(notes, fmt.Sprintf("could not tell whether the model can reach %v", flaw))
		case found != nil:
			notes = append(notes, c.describe(flaw, found))
		}
	}
	return notes
}

func (c *AgentChecker) describe(flaw agents.Flaw, f *agents.Finding) string {
	agent, state := c.model.Agents[f.Agent].Name, c.model.Describe(f.State)
	if len(state) > 400 {
		state = state[:400] + "..."
	}
	switch flaw {
	case agents.Deadlock:
		return fmt.Sprintf("deadlock: %s has no action, and so the model has no successor, in the reachable state %s", agent, state)
	case agents.Overflow:
		return fmt.Sprintf("overflow: the rule of %s on line %d gives a value that is out of range or not whole, and so no successor, in the reachable state %s", agent, f.Line, state)
	}
	return fmt.Sprintf("several rules of %s can fire under one joint action, in the reachable state %s", agent, state)
}

// Translate returns an ATL formula that has the value of f in every reachable state. The error says why there is none,
// unless it is ctx's cause.
func (c *AgentChecker) Translate(ctx context.Context, f *ispl.Formula) (*ispl.Formula, error) {
	t, err := ispl.Translate(c.model, f)
	if err != nil || !t.Dual {
		return t.Formula, err
	}
	const cause = "a goal with [[ ]] before << >> is the negation of a coalition's only if the actions decide the play, but "
	if len(c.model.Fairness) > 0 {
		return nil, errors.New(cause + "the model has fairness conditions")
	}
	for _, flaw := range []agents.Flaw{agents.Branching, agents.Deadlock, agents.Overflow} {
		found, err := c.diagrams.Find(ctx, flaw)
		if errors.Is(err, agents.ErrEffort) {
			return nil, fmt.Errorf("%sthe model may be able to reach %v", cause, flaw)
		} else if err != nil {
			return nil, err
		} else if found != nil {
			return nil, errors.New(cause + c.describe(flaw, found))
		}
	}
	return t.Formula, nil
}

// AgentCounts are the sizes of the reachable part of a model.
type AgentCounts = agents.Counts

// Count measures the model. It returns nil if that takes more than a few seconds' work; an error is ctx's cause.
func (c *AgentChecker) Count(ctx context.Context) (*AgentCounts, error) {
	counts, err := c.diagrams.Count(ctx)
	if errors.Is(err, agents.ErrEffort) {
		return nil, nil
	}
	return counts, err
}
