package sabot

import (
	"context"
	"errors"

	"sabot/encode/agents"
	"sabot/encode/symbolic"
	"sabot/encode/unroll"
	"sabot/internal/limit"
	"sabot/logic"
	"sabot/logic/ispl"
	"sabot/logic/ispl/explicit"
	"sabot/qbf"
	"sabot/qbf/external"
	"sabot/qbf/solver"
)

func (c *AgentChecker) decide(ctx context.Context, f *ispl.Formula) (AgentResult, error) {
	if c.engine == Explicit {
		return c.byListing(ctx, f), nil
	}
	t, err := c.lower(ctx, f)
	if err != nil {
		return AgentResult{Engine: c.engine, Reason: err}, nil
	}
	if c.engine == QBF && t.IsLocal() {
		return c.byUnrolling(ctx, t)
	}
	return c.byDiagrams(ctx, t), nil
}

func (c *AgentChecker) byDiagrams(ctx context.Context, t *agents.Term) AgentResult {
	outcome, err := c.diagrams.Check(ctx, t, c.maxDepth)
	return AgentResult{Outcome: outcome, Engine: BDD, Reason: err}
}

func (c *AgentChecker) list(ctx context.Context) error {
	if c.graph != nil {
		return nil
	}
	graph, err := explicit.Explore(ctx, c.model)
	if err == nil {
		c.graph, graph.Uniform = graph, c.uniform
	}
	return err
}

func (c *AgentChecker) byListing(ctx context.Context, f *ispl.Formula) AgentResult {
	f, err := c.decidable(ctx, f)
	if err == nil {
		err = c.list(ctx)
	}
	holds := false
	if err == nil {
		holds, err = c.graph.Check(ctx, f)
	}
	if err != nil {
		return AgentResult{Engine: Explicit, Reason: err}
	}
	return AgentResult{Outcome: logic.Outcome{Verdict: logic.VerdictOf(holds)}, Engine: Explicit}
}

// byUnrolling deepens until the verdict no longer depends on the goals that are still open, or until there are as many
// rounds as states: no fixpoint needs more.
func (c *AgentChecker) byUnrolling(ctx context.Context, t *agents.Term) (AgentResult, error) {
	result := AgentResult{Engine: QBF, Reason: ErrMaxDepth}
	enough := c.game.EnoughRounds()
	for depth := 0; ; depth = min(depth+1+depth/2, enough, c.maxDepth) {
		horizons := []symbolic.Horizon{symbolic.Pessimistic, symbolic.Optimistic}
		if depth == enough {
			horizons = []symbolic.Horizon{symbolic.Bounded}
		}
		for _, horizon := range horizons {
			holds, err := c.solve(ctx, t, symbolic.Unrolling{Depth: depth, Horizon: horizon, MaxGates: unroll.DefaultMaxGates})
			switch {
			case err == nil && (horizon == symbolic.Bounded || holds == (horizon == symbolic.Pessimistic)):
				return AgentResult{Outcome: logic.Outcome{Verdict: logic.VerdictOf(holds), Depth: depth}, Engine: QBF}, nil
			case ctx.Err() != nil:
				result.Reason = context.Cause(ctx)
				return result, nil
			case errors.Is(err, limit.ErrTooLarge):
				result.Reason = err
				return result, nil
			case err != nil:
				return result, err
			}
		}
		if result.Depth = depth; depth == c.maxDepth {
			return result, nil
		}
	}
}

func (c *AgentChecker) solve(ctx context.Context, t *agents.Term, request symbolic.Unrolling) (bool, error) {
	f, err := c.game.Unroll(ctx, t, request)
	if err != nil {
		return false, err
	}
	return solveQBF(ctx, f, c.solver, c.jobs)
}

// solveQBF decides f with an external solver, or, if that is nil, with the built-in one.
func solveQBF(ctx context.Context, f *qbf.Formula, command external.Command, jobs int) (bool, error) {
	if command != nil {
		return command.Solve(ctx, f)
	}
	verdict := solver.Solve(ctx, f, solver.Options{Jobs: jobs}).Verdict
	return verdict == solver.True, ctx.Err()
}
