package sabot

import (
	"context"
	"errors"
	"math"

	"sabot/encode/plan"
	"sabot/logic"
)

// AllPlans is the value of Options.Plans that sets no limit.
const AllPlans = math.MaxInt

// A Plan is one player's pick under "now".
type Plan = plan.Plan

// A Change is one switch of a plan.
type Change = plan.Change

// Why says what a change is needed for.
type Why = plan.Why

// An Example is what goes wrong without a change.
type Example = plan.Example

// A Step is one edge of an example's walk.
type Step = plan.Step

// A PlanList is the best plans for a formula, in order.
type PlanList = plan.List

// An Obstacle is why no plan works.
type Obstacle = plan.Obstacle

var errPlansNeedState = errors.New("the plans for this formula depend on the traveller's state, " +
	"and the model names no initial one")

// CanList returns nil if Options.Plans, Options.Why and Checker.Why take a formula, and else why not.
func (c *Checker) CanList(f *logic.Formula) error {
	if err := plan.CanList(f); err != nil {
		return err
	}
	if c.model.Initial() == logic.NoState && f.DependsOnState() {
		return errPlansNeedState
	}
	return nil
}

// Why gives the changes of a plan that works their reasons, and returns them with those that protect the most first.
// It reads only their switches. If the formula has a "?", the plan must be one that answers it. When ctx is done, it
// returns the cause, with the reasons that it has found.
func (c *Checker) Why(ctx context.Context, f *logic.Formula, changes []Change) ([]Change, error) {
	if err := errors.Join(c.model.Validate(f), c.CanList(f)); err != nil {
		return nil, err
	}
	return c.portfolio.Why(ctx, f, c.model.Start(), changes)
}

// Obstacle says what blocks every plan. It is nil unless CanList takes the formula, and its result shows that no plan
// works. When ctx is done, it returns the cause.
func (c *Checker) Obstacle(ctx context.Context, f *logic.Formula, r Result) (*Obstacle, error) {
	if c.CanList(f) != nil {
		return nil, nil
	}
	return c.portfolio.Obstacle(ctx, f, c.model.Start(), r.Answer)
}
