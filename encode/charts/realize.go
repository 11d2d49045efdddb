package charts

import (
	"context"
	"slices"

	"sabot/encode/symbolic"
	"sabot/logic/charts"
	"sabot/qbf"
)

// A Contest is the game that the system wins exactly if a correct automaton exists.
//
// Neither side may send a forbidden event in it. If the system sends the first, the environment stays silent and so is
// safe. If the environment does, the system need only be live, and it is if it sends all its events in turn.
type Contest struct {
	*arena
	spec    *charts.Spec
	goal    symbolic.Reactivity
	awaited charts.Alphabet // the events of the main groups
}

// NewContest returns the game of a specification.
func NewContest(ctx context.Context, s *charts.Spec) (*Contest, error) {
	a := newArena(ctx)
	c := a.Circuit
	env, sys := a.teams(s)
	// Under an alt, the environment can owe an event while the instance waits for the system, and then neither is live.
	// The system's debts do not matter: if no instance waits for ever, all are paid.
	env.owes = (*charts.Order).MayLapse
	var forbidden []qbf.Lit
	parts := arrange(a.chartParts(s.Universal(), new(watch), func(w *watcher) {
		env.charge(w)
		sys.charge(w)
		forbidden = append(forbidden, w.forbids)
	}))
	a.open(parts, s.Events())
	if err := a.add(parts); err != nil {
		return nil, err
	}
	env.settle()
	a.close()
	safe, outside := c.Or(forbidden...).Not(), a.isOfKind(env.sends)
	return &Contest{arena: a, spec: s, awaited: awaited(s), goal: symbolic.Reactivity{
		Environment: c.And(safe, outside), System: c.And(safe, outside.Not()), Assumptions: env.duties, Guarantees: sys.duties,
	}}, nil
}

// An Outcome is a Contest with its winner.
type Outcome struct {
	*Contest
	*symbolic.Solution
}

// Realize finds the winner of the game of a specification. An error is the context's cause, or a limit.
func Realize(ctx context.Context, s *charts.Spec) (*Outcome, error) {
	c, err := NewContest(ctx, s)
	if err != nil {
		return nil, err
	}
	solution, err := symbolic.New(c.Game).Realize(ctx, c.goal)
	if err != nil {
		return nil, err
	}
	return &Outcome{c, solution}, nil
}

// Unroll adds to an unrolling the plays of so many events. For a pessimistic horizon the result holds only if the
// system wins, and for an optimistic one it fails only if the system loses.
func (c *Contest) Unroll(u *symbolic.Unroller, depth int, horizon symbolic.Horizon) (qbf.Lit, error) {
	return u.Plays(c.Game, c.goal, depth, horizon)
}

// Conflict returns some universal charts of an unrealizable specification that are unrealizable on their own, and are
// not without any one of them. It drops long stretches of charts first.
func Conflict(ctx context.Context, s *charts.Spec) ([]*charts.Chart, error) {
	kept := s.Charts
	// A chart can also bind the environment, so that one which was needed may not be once another has gone.
	for stretch, dropped := len(kept), false; stretch > 1 || dropped; {
		stretch, dropped = max(stretch/2, 1), false
		for i := 0; i < len(kept); {
			rest := *s
			rest.Charts = slices.Concat(kept[:i], kept[min(i+stretch, len(kept)):])
			outcome, err := Realize(ctx, &rest)
			if err != nil {
				return nil, err
			}
			if outcome.Realizable {
				i += stretch
			} else {
				kept, dropped = rest.Charts, true
			}
		}
	}
	return kept, nil
}
