package sabot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sabot/encode/agents"
	"sabot/logic/ispl"
)

// Notes tells, a line each, of what may make verdicts mean less than they seem to: no initial state, a state without a
// successor, a value out of range, a team that has won by seeing what is hidden from it. It spends about a second more
// than the checks before it did, at most, and stops when ctx is done.
func (c *AgentChecker) Notes(ctx context.Context) (notes []string) {
	notes = slices.Clone(c.model.Warnings)
	ends := false // some play may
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
			notes, ends = append(notes, c.describe(flaw, found)), true
		}
	}
	if ends && c.sawPaths {
		notes = append(notes, "LTL and CTL* speak of endless paths only, so they ignore every play that ends in such a state")
	}
	if c.blindWin != "" {
		notes = append(notes, c.blindWin)
	}
	return notes
}

// remember keeps what Notes has to say about a formula that has a value.
func (c *AgentChecker) remember(f *ispl.Formula, value bool) {
	c.sawPaths = c.sawPaths || f.Linear != nil
	if value && !c.uniform && c.blindWin == "" {
		c.blindWin = c.blindMember(f)
	}
	for i, arg := range f.Args {
		negated := f.Kind == ispl.Not || f.Kind == ispl.Implies && i == 0
		c.remember(arg, value != negated)
	}
}

// blindMember returns a note if f is the goal of a team that commits to its actions first, and some member with a choice
// cannot see some variable.
func (c *AgentChecker) blindMember(f *ispl.Formula) string {
	m, team := c.model, c.model.Members(f.Group)
	if !f.HasTeam() {
		return ""
	}
	for _, s := range f.Prefix {
		if s.Universal {
			break
		}
		members, _ := m.Plays(s)
		team = append(team, members...)
	}
	for _, agent := range team {
		for i := 0; i < len(m.Variables) && len(m.Agents[agent].Actions) > 1; i++ {
			if v := m.Variables[i]; v.Min < v.Max && !m.Sees(agent, i) {
				return fmt.Sprintf("in %.100s, %s may choose by the whole state, although it cannot see %s; --uniform keeps each agent to what it sees", f, m.Agents[agent].Name, v.Name)
			}
		}
	}
	return ""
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
