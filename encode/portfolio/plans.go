package portfolio

import (
	"cmp"
	"context"

	"sabot/encode/plan"
	"sabot/internal/work"
	"sabot/logic"
)

// listsPlans reports whether a check is to list plans, at the first of its states.
func (o Options) listsPlans() bool { return o.Plans > 0 || o.Why }

func (p *Portfolio) request(f *logic.Formula, s logic.State) plan.Request {
	return plan.Request{Model: p.model, Formula: f, State: s, MaxDepth: p.options.MaxDepth}
}

// planned returns the planner's solution of the formula itself, or nil.
func (c *check) planned() *plan.Solution {
	if c.formula.Question() == nil {
		return c.last.planned
	}
	return c.optimum
}

// list returns the plans that the options ask for, once the first state has its answer. The planner's proofs then play
// the first of them, so that all the evidence is about one plan.
func (c *check) list(answer Answer) *plan.List {
	if answer.Verdict == logic.Unknown {
		return &plan.List{Reason: cmp.Or(c.reason, c.meter.Err(), ErrMaxDepth)}
	}
	if hasNoPlan(c.formula, answer) {
		return &plan.List{Complete: true}
	}
	request := c.request(c.formula, c.states[0])
	list := request.List(c.meter, max(c.options.Plans, 1), c.options.Plans > 0, c.planned())
	if len(list.Plans) == 0 {
		return &list
	}
	first := &list.Plans[0]
	if c.planned() != nil {
		c.planned().Adopt(request.State, *first)
	}
	if c.options.Why && list.Reason == nil {
		first.Changes, list.Reason = request.Why(c.meter, first.Changes)
	}
	return &list
}

// hasNoPlan reports whether the answer to a formula that has a list of plans shows that no plan works.
func hasNoPlan(f *logic.Formula, a Answer) bool {
	lost := logic.VerdictOf(f.Quantifier.Dual)
	t := a.Threshold
	if t != nil && t.Count && f.Quantifier.Dual {
		return false // every plan gives some count
	}
	return a.Verdict == lost
}

// Why is plan.Request.Why.
func (p *Portfolio) Why(
	ctx context.Context, f *logic.Formula, s logic.State, changes []plan.Change,
) ([]plan.Change, error) {
	return p.request(f, s).Why(work.New(ctx), changes)
}

// Obstacle says why no plan works at a state. It returns nil unless the formula has a list of plans, and its answer at
// that state shows that none does.
func (p *Portfolio) Obstacle(ctx context.Context, f *logic.Formula, s logic.State, a Answer) (*plan.Obstacle, error) {
	if plan.CanList(f) != nil || !hasNoPlan(f, a) {
		return nil, nil
	}
	obstacle, err := p.request(f, s).Obstacle(work.New(ctx))
	if err != nil {
		return nil, err
	}
	return &obstacle, nil
}
