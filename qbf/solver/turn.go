package solver

import (
	"sync/atomic"
	"time"

	"sabot/internal/work"
	"sabot/sat"
)

const (
	// stepTime is the nominal time of one step on a method's meter: about one clause visited.
	stepTime = 5 * time.Nanosecond
	// quantum is the steps of one turn.
	quantum = 200_000
)

// A method tries to decide a formula. It may give up.
type method func(*turn) answer

// A turn is a method's place in the race.
type turn struct {
	*contest
	place *work.Turn
	meter *work.Meter // counts in steps
}

// A contest is what the methods of one race share.
type contest struct {
	wantsStrategy bool
	seed          uint64
	first         answer
	unproved      atomic.Pointer[answer] // a verdict whose strategy is still being sought
	diagramsProve atomic.Bool            // some diagrams have begun a proof
}

// race runs a method and all that it spawns, and returns the first answer.
func race(meter *work.Meter, options Options, first method) answer {
	c := &contest{wantsStrategy: options.Strategy, seed: options.Seed}
	work.Race(meter, options.Jobs, c.worker(first))
	a := c.unproved.Load()
	if a != nil && !c.first.isKnown() {
		return *a
	}
	return c.first
}

func (c *contest) worker(m method) work.Worker {
	return work.Worker{Share: quantum * stepTime, Run: func(place *work.Turn) {
		a := m(&turn{contest: c, place: place, meter: place.Meter.In(stepTime)})
		if a.isKnown() && place.Win() {
			c.first = a
		}
	}}
}

// spawn enters another method into the race, from the end of this turn. It returns a function that stops that method.
func (t *turn) spawn(m method) (retire func()) { return t.place.Spawn(t.worker(m)) }

// spawnLater is spawn for a method that enters only once this one has had some more steps.
func (t *turn) spawnLater(steps int, m method) {
	w := t.worker(m)
	w.HeadStart = time.Duration(steps) * stepTime
	t.place.Spawn(w)
}

// lengthen makes each of the method's later turns so many quanta.
func (t *turn) lengthen(quanta int) { t.place.SetShare(time.Duration(quanta) * quantum * stepTime) }

// spend accounts for steps, and reports whether the method should go on.
func (t *turn) spend(steps int) bool { return t.meter.Spend(steps) }

// within applies a function that is told to stop after some steps.
func within[F, R any](t *turn, steps int, do func(*turn, F) R, f F) (result R) {
	t.meter.Within(int64(steps), func() { result = do(t, f) })
	return result
}

// tryWork is the work of a SAT call that ends without an answer.
const tryWork = 200_000

// solve calls a SAT solver and accounts for its work. Unknown means that the method should stop.
func (t *turn) solve(s *sat.Solver, assumptions ...sat.Lit) sat.Result {
	if !t.spend(200 + 12*int(s.MaxVar()) + s.Size()/2) {
		return sat.Unknown
	}
	for s.IsSmall() {
		result := s.Try(assumptions...)
		if result != sat.Unknown || !t.spend(tryWork) {
			return result
		}
	}
	return s.Solve(t.meter.Context(), assumptions...)
}
