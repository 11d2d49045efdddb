package sabot

import (
	"context"
	"errors"
	"time"

	"sabot/encode/agents"
	"sabot/encode/agents/lemmas"
	"sabot/encode/unroll"
	"sabot/logic"
	"sabot/logic/ispl"
	"sabot/logic/ispl/explicit"
	"sabot/qbf/solver"
)

func (c *AgentChecker) decide(ctx context.Context, f *ispl.Formula) (AgentResult, error) {
	switch {
	case f.Kind == ispl.Unsupported:
		return AgentResult{Engine: c.engine, Reason: errors.New(f.Refusal())}, nil
	case c.engine == Explicit:
		return c.byListing(ctx, f), nil
	}
	f, err := c.diagrams.Settle(ctx, f)
	if err != nil {
		return AgentResult{Engine: c.engine, Reason: err}, nil
	}
	t := c.game.Lower(f)
	switch {
	case !t.IsLocal():
	case c.engine == Rounds:
		return c.byRounds(ctx, f), nil
	case c.engine == QBF:
		return c.byUnrolling(ctx, t)
	case c.race:
		return c.byEither(ctx, f, t), nil
	}
	return c.byDiagrams(ctx, t), nil
}

func (c *AgentChecker) byDiagrams(ctx context.Context, t *agents.Term) AgentResult {
	outcome, err := c.diagrams.Check(ctx, t, c.maxDepth)
	return AgentResult{Outcome: outcome, Engine: BDD, Reason: err}
}

// A roundsEngine has a circuit of its own, so that it can run beside the diagrams.
type roundsEngine struct {
	game *agents.Game
	*lemmas.Engine
}

func (c *AgentChecker) byRounds(ctx context.Context, f *ispl.Formula) AgentResult {
	if c.rounds == nil {
		game := agents.Compile(c.model)
		c.rounds = &roundsEngine{game, lemmas.New(game)}
	}
	outcome, err := c.rounds.Check(ctx, c.rounds.game.Lower(f), c.maxDepth)
	return AgentResult{Outcome: outcome, Engine: Rounds, Reason: err}
}

// headStart is how long the diagrams work alone. Most formulas take less, and then one core and one circuit do.
const headStart = 250 * time.Millisecond

// byEither returns the first verdict of the two symbolic engines.
func (c *AgentChecker) byEither(ctx context.Context, f *ispl.Formula, t *agents.Term) AgentResult {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	second := make(chan AgentResult, 1)
	timer := time.AfterFunc(headStart, func() {
		result := c.byRounds(ctx, f)
		if second <- result; result.Verdict != logic.Unknown {
			cancel()
		}
	})
	result := c.byDiagrams(ctx, t)
	if cancel(); !timer.Stop() {
		if other := <-second; result.Verdict == logic.Unknown && other.Verdict != logic.Unknown {
			return other
		}
	}
	return result
}

func (c *AgentChecker) list(ctx context.Context) (err error) {
	if c.graph == nil {
		c.graph, err = explicit.Explore(ctx, c.model)
	}
	return err
}

func (c *AgentChecker) byListing(ctx context.Context, f *ispl.Formula) AgentResult {
	result := AgentResult{Engine: Explicit, Reason: c.list(ctx)}
	if result.Reason != nil {
		return result
	}
	holds, err := c.graph.Check(ctx, f)
	if result.Reason = err; err == nil {
		result.Verdict = logic.VerdictOf(holds)
	}
	return result
}

// byUnrolling deepens until the verdict no longer depends on the goals that are still open, or until there are as many
// rounds as states: no fixpoint needs more.
func (c *AgentChecker) byUnrolling(ctx context.Context, t *agents.Term) (AgentResult, error) {
	result := AgentResult{Engine: QBF, Reason: ErrMaxDepth}
	enough := c.game.EnoughRounds()
	for depth := 0; ; depth = min(depth+1+depth/2, enough, c.maxDepth) {
		horizons := []agents.Horizon{agents.Pessimistic, agents.Optimistic}
		if depth == enough {
			horizons = []agents.Horizon{agents.Bounded}
		}
		for _, horizon := range horizons {
			holds, err := c.solve(ctx, t, agents.Unrolling{Depth: depth, Horizon: horizon, MaxGates: unroll.DefaultMaxGates})
			switch {
			case err == nil && (horizon == agents.Bounded || holds == (horizon == agents.Pessimistic)):
				return AgentResult{Outcome: logic.Outcome{Verdict: logic.VerdictOf(holds), Depth: depth}, Engine: QBF}, nil
			case ctx.Err() != nil:
				result.Reason = context.Cause(ctx)
				return result, nil
			case errors.Is(err, agents.ErrTooLarge):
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

func (c *AgentChecker) solve(ctx context.Context, t *agents.Term, request agents.Unrolling) (bool, error) {
	f, err := c.game.Unroll(ctx, t, request)
	switch {
	case err != nil:
		return false, err
	case c.solver != nil:
		return c.solver.Solve(ctx, f)
	}
	verdict := solver.Solve(ctx, f, solver.Options{Jobs: c.jobs}).Verdict
	return verdict == solver.True, ctx.Err()
}
