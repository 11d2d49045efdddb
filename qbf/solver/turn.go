package solver

import (
	"context"

	"sabot/internal/schedule"
	"sabot/sat"
)

// quantum is the work of one turn. A unit of work is about one clause visited, so a turn takes some milliseconds.
const quantum = 200_000

// A method tries to decide a formula. It may give up, with the verdict Unknown.
type method func(*turn) answer

// A turn is a method's place in the race.
type turn struct {
	*schedule.Turn
	ctx    context.Context // tells the method to stop
	answer *answer         // of the race
	// restore, if set, turns an answer of the method, and of all that it spawns, into one for the formula of the race.
	restore func(answer) answer
	// allowance, if positive, is the work after which the method is told to stop.
	allowance int
}

// race runs a method and all that it spawns on up to jobs cores, and returns the first answer.
func race(ctx context.Context, jobs int, first method) answer {
	var a answer
	schedule.Race(ctx, jobs, turn{answer: &a}.worker(first))
	return a
}

// worker returns an entrant that runs a method on the formula that t works on.
func (t turn) worker(m method) schedule.Worker {
	return schedule.Worker{Share: quantum, Run: func(place *schedule.Turn) {
		t.Turn, t.ctx, t.allowance = place, place.Context(), 0
		a := m(&t)
		if a.verdict == Unknown || !t.Win() {
			return
		}
		if t.restore != nil {
			a = t.restore(a)
		}
		*t.answer = a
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
