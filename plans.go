package sabot

import "sabot/encode/plan"

// A Plan is one player's pick under "now".
type Plan = plan.Plan

// A Change is one switch of a plan.
type Change = plan.Change

// Why says what a change is needed for.
type Why = plan.Why

// An Example is what goes wrong without a change.
type Example = plan.Example

// A PlanList is the best plans for a formula, in order.
type PlanList = plan.List
