package sabot

import (
	"context"
	"errors"
	"math"

	games "sabot/encode/charts"
	"sabot/encode/symbolic"
	"sabot/encode/unroll"
	"sabot/logic"
	"sabot/logic/charts/explicit"
	"sabot/qbf"
)

// exists says whether a search has a trace. The BDD engine leaves its find in found, and the QBF engine raises depth.
func (c *ChartChecker) exists(ctx context.Context, s traceSearch, found **games.Found, depth *int) (exists bool, err error) {
	switch c.engine {
	case Explicit:
		return s.list(ctx)
	case BDD:
		*found, err = s.find(ctx)
		return *found != nil, err
	}
	search, err := s.compile(ctx)
	if err != nil {
		return false, err
	}
	err = c.deepen(depth, func(events int) (settled bool, err error) {
		exists, err = c.solve(ctx, func(u *symbolic.Unroller) (qbf.Lit, error) { return search.Unroll(u, events) })
		return exists || events >= search.EnoughEvents(), err
	})
	return exists, err
}

// deepen tries ever more events, until that settles the question. Past the maximum depth, it returns ErrMaxDepth.
func (c *ChartChecker) deepen(depth *int, try func(events int) (settled bool, err error)) error {
	most := math.MaxInt
	if c.options.MaxDepth != nil {
		most = *c.options.MaxDepth
	}
	for events := min(1, most); ; events = min(events+1+events/2, most) {
		settled, err := try(events)
		if err != nil {
			return err
		}
		*depth = max(*depth, events)
		if settled {
			return nil
		}
		if events == most {
			return ErrMaxDepth
		}
	}
}

func (c *ChartChecker) solve(ctx context.Context, output func(*symbolic.Unroller) (qbf.Lit, error)) (bool, error) {
	u := symbolic.NewUnroller(ctx, unroll.DefaultMaxGates)
	lit, err := output(u)
	if err != nil {
		return false, err
	}
	return solveQBF(ctx, u.Formula(lit), c.solver, c.options.Jobs)
}

func (c *ChartChecker) realize(ctx context.Context) (r ChartResult, err error) {
	var outcome *games.Outcome
	var realizable bool
	switch c.engine {
	case Explicit:
		realizable, err = explicit.IsRealizable(ctx, c.spec)
	case QBF:
		realizable, err = c.realizeByUnrolling(ctx, &r.Depth)
	default:
		outcome, err = games.Realize(ctx, c.spec)
		realizable = err == nil && outcome.Realizable
	}
	if errors.Is(err, ErrMaxDepth) {
		r.Reason = err
		return r, nil
	}
	r.Verdict, r.outcome = logic.VerdictOf(realizable), outcome
	r.evidence = func(ctx context.Context, e *ChartEvidence) (err error) {
		if outcome == nil {
			outcome, err = games.Realize(ctx, c.spec)
		}
		switch {
		case err != nil:
			return err
		case outcome.Realizable != realizable:
			return errEnginesDiffer
		case realizable:
			controller, err := outcome.Controller(ctx)
			if err == nil {
				e.Controllers = append(e.Controllers, controller)
			}
			return err
		}
		if e.Conflict, err = games.Conflict(ctx, c.spec); err == nil {
			e.Environment, err = outcome.CounterStrategy(ctx)
		}
		return err
	}
	return r, err
}

func (c *ChartChecker) realizeByUnrolling(ctx context.Context, depth *int) (realizable bool, err error) {
	contest, err := games.NewContest(ctx, c.spec)
	if err != nil {
		return false, err
	}
	err = c.deepen(depth, func(events int) (settled bool, err error) {
		for _, horizon := range []symbolic.Horizon{symbolic.Pessimistic, symbolic.Optimistic} {
			realizable, err = c.solve(ctx, func(u *symbolic.Unroller) (qbf.Lit, error) { return contest.Unroll(u, events, horizon) })
			if err != nil || realizable == (horizon == symbolic.Pessimistic) {
				return true, err
			}
		}
		return false, nil
	})
	return realizable, err
}

// Unroll returns a formula without universal variables. It is true exactly if traces of at most depth events, their
// loops included, settle a question: for Refines and Check a counterexample, and otherwise the examples.
func (c *ChartChecker) Unroll(ctx context.Context, q *ChartQuestion, depth, maxGates int) (*qbf.Formula, error) {
	u := symbolic.NewUnroller(ctx, maxGates)
	if q.isBarred() {
		return u.Formula(qbf.False), nil
	}
	var found []qbf.Lit
	for _, s := range q.searches {
		search, err := s.compile(ctx)
		if err != nil {
			return nil, err
		}
		lit, err := search.Unroll(u, depth)
		if err != nil {
			return nil, err
		}
		found = append(found, lit)
	}
	return u.Formula(u.Circuit.And(found...)), nil
}

// UnrollRealize returns a QBF that is true exactly if the system can force, within depth events, a cycle that it wins.
// The specification is then realizable.
func (c *ChartChecker) UnrollRealize(ctx context.Context, depth, maxGates int) (*qbf.Formula, error) {
	contest, err := games.NewContest(ctx, c.spec)
	if err != nil {
		return nil, err
	}
	u := symbolic.NewUnroller(ctx, maxGates)
	lit, err := contest.Unroll(u, depth, symbolic.Pessimistic)
	return u.Formula(lit), err
}
