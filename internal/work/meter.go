// Package work counts what a method has done, lets others take their turns, and stops it.
//
// Work is counted in steps, and a step stands for a nominal time: about what it takes on a usual machine. The clock is
// never read, so on one core a run takes the same course every time.
package work

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"
)

// ErrStopped is why a meter has stopped while its context goes on: its limit is spent, or its race is over.
var ErrStopped = errors.New("the work was stopped")

// batch is the most work that a meter counts before it charges its account.
const batch = 250 * time.Microsecond

// An account is charged with a meter's work.
type account interface {
	// charge may wait for the caller's next turn. It returns the work that may follow before the next charge, which is
	// 0 if the work must stop.
	charge(work time.Duration) (credit time.Duration)
}

// A Meter belongs to one goroutine. Code that can return at any point calls Spend and heeds its result. A recursive
// search calls Count as it goes, and Poll where Try may unwind it.
type Meter struct {
	ctx     context.Context
	account account // nil for the outermost meter
	step    time.Duration

	spent   int64
	charged int64 // the part of spent that the account knows of
	due     int64 // the value of spent at which to charge next
	limit   int64 // the value of spent at which to stop
	refused bool  // the account has given no more credit

	tally    *tally // nil unless the work is measured
	reported int64  // the part of spent that the tally knows of, from this meter or from those that charge it
	inner    *Meter // the last that was made to charge this one
}

// New returns a meter that stops when a context ends. Its step is a nanosecond.
func New(ctx context.Context) *Meter {
	m := &Meter{ctx: ctx, step: time.Nanosecond, limit: math.MaxInt64}
	m.joinTally()
	return m
}

// In returns a meter that counts in other steps, charges them to m, and stops when m does.
func (m *Meter) In(step time.Duration) *Meter {
	inner := new(Meter)
	inner.ChargeTo(m, step)
	return inner
}

// ChargeTo is In for a meter that outlives the one that it charges. It keeps its count, and what it still owes to
// that same meter, so that many short tasks add up.
func (m *Meter) ChargeTo(outer *Meter, step time.Duration) {
	m.reportAll()
	outer.inner.reportAll()
	outer.inner = m
	charged := m.spent
	if m.account == outer && m.step == step {
		charged = m.charged
	}
	*m = Meter{
		ctx: outer.ctx, account: outer, step: step, spent: m.spent, charged: charged, limit: math.MaxInt64,
		tally: outer.tally, reported: m.spent,
	}
}

// Context ends when the meter is stopped from outside, but knows nothing of limits. It is for calls that cannot count.
func (m *Meter) Context() context.Context { return m.ctx }

// Spent returns the steps so far.
func (m *Meter) Spent() int64 { return m.spent }

// Count records steps, and no more.
func (m *Meter) Count(steps int) { m.spent += int64(steps) }

// Spend records steps, and may wait for the caller's next turn. It reports whether to go on.
func (m *Meter) Spend(steps int) bool {
	m.Count(steps)
	if m.spent >= m.due {
		m.settle()
	}
	return !m.Stopped()
}

// Poll is Spend for the steps that were counted, with an Abort in place of false. Most calls cost one comparison.
func (m *Meter) Poll() {
	if m.spent >= m.due && !m.Spend(0) {
		Abort(m.Err())
	}
}

// PollAfter lets so many steps pass before Poll next asks whether to stop, even if the meter has stopped already.
func (m *Meter) PollAfter(steps int64) { m.due = m.spent + steps }

// Stopped reports whether the work should end. It never waits.
func (m *Meter) Stopped() bool { return m.refused || m.spent >= m.limit || m.ctx.Err() != nil }

// Err returns nil unless the meter has stopped, and then the context's cause or ErrStopped.
func (m *Meter) Err() error {
	if !m.Stopped() {
		return nil
	}
	return cmp.Or(context.Cause(m.ctx), ErrStopped)
}

// Within calls a function during which the meter stops after so many more steps.
func (m *Meter) Within(steps int64, do func()) {
	outerLimit := m.limit
	m.limit = min(m.limit, m.spent+steps)
	m.due = min(m.due, m.limit)
	defer func() { m.limit = outerLimit }()
	do()
}

// settle charges the account, and finds out when that is due again.
func (m *Meter) settle() {
	m.report()
	credit := batch
	if m.account != nil {
		owed := time.Duration(m.spent-m.charged) * m.step
		credit = min(credit, m.account.charge(owed))
	}
	m.charged = m.spent
	m.refused = credit <= 0
	m.due = min(m.spent+m.stepsIn(credit), m.limit)
}

// stepsIn rounds up.
func (m *Meter) stepsIn(work time.Duration) int64 { return int64((work + m.step - 1) / m.step) }

func (m *Meter) charge(work time.Duration) time.Duration {
	steps := m.stepsIn(work)
	m.spent += steps
	m.reported += steps
	if !m.Spend(0) {
		return 0
	}
	return time.Duration(m.due-m.spent) * m.step
}
