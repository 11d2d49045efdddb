package solver

import (
	"context"
	"sync/atomic"

	"sabot/internal/schedule"
	"sabot/sat"
)

// quantum is the work of one turn. A unit of work is about one clause visited, so a turn takes some milliseconds.
const quantum = 200_000

// A method tries to decide a formula. It may give up.
type method func(*turn) answer

// A turn is a method's place in the race.
type turn struct {
	*schedule.Turn
	*contest
	ctx context.Context // tells the method to stop
	// allowance, if positive, is the work after which the method is told to stop.
	allowance int
}

// A contest is what the methods of one race share.
type contest struct {
	wantsStrategy bool
	first         answer
	unproved      atomic.Pointer[answer] // a verdict whose strategy is still being sought
}

// race runs a method and all that it spawns, and returns the first answer.
func race(ctx context.Context, options Options, first method) answer {
	c := &contest{wantsStrategy: options.Strategy}
	schedule.Race(ctx, options.Jobs, c.worker(first))
	if a := c.unproved.Load(); a != nil && !c.first.isKnown() {
		return *a
	}
	return c.first
}

func (c *contest) worker(m method) schedule.Worker {
	return schedule.Worker{Share: quantum, Run: func(place *schedule.Turn) {
		a := m(&turn{Turn: place, contest: c, ctx: place.Context()})
		if a.isKnown() && place.Win() {
			c.first = a
		}
	}}
}

// spawn enters more methods into the race, from the end of this turn.
func (t *turn) spawn(methods ...method) {
	for _, m := range methods {
		t.Spawn(t.worker(m))
	}
}

// spend accounts for work, and reports whether the method should go on.
func (t *turn) spend(work int) bool {
	return t.Spend(work) && (t.allowance == 0 || t.Spent() < t.allowance) && t.ctx.Err() == nil
}

// within applies a function that is told to stop after some work.
func within[F, R any](t *turn, work int, do func(*turn, F) R, f F) R {
	t.allowance = t.Spent() + work
	defer func() { t.allowance = 0 }()
	return do(t, f)
}

// tryWork is the work of a SAT call that ends without an answer.
const tryWork = 200_000

// solve calls a SAT solver and accounts for its work. Unknown means that the method should stop.
func (t *turn) solve(s *sat.Solver, assumptions ...sat.Lit) sat.Result {
	if !t.spend(200 + 12*int(s.MaxVar()) + s.Size()/2) {
		return sat.Unknown
	}
	for s.IsSmall() {
		if result := s.Try(assumptions...); result != sat.Unknown || !t.spend(tryWork) {
			return result
		}
	}
	return s.Solve(t.ctx, assumptions...)
}
