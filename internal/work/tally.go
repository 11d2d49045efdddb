package work

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A tally adds up the steps that meters count themselves. Their accounts cannot tell that: a meter charges only whole
// batches, and an easy job ends within its first. A tally has no say in who runs or stops.
type tally struct {
	work atomic.Int64 // in nanoseconds

	mutex     sync.Mutex
	outermost []*Meter
}

type tallyKey struct{}

// Measure calls do, and returns the work on all the meters that it makes from the context, with those that charge them.
// A call under a meter's own Context is not measured: its work is for that meter to count.
func Measure(ctx context.Context, do func(context.Context)) time.Duration {
	t := new(tally)
	do(context.WithValue(ctx, tallyKey{}, t))
	for _, m := range t.outermost {
		m.reportAll()
	}
	return time.Duration(t.work.Load())
}

// joinTally has a new meter report to the tally of its context, if there is one.
func (m *Meter) joinTally() {
	t, _ := m.ctx.Value(tallyKey{}).(*tally)
	if t == nil {
		return
	}
	m.tally = t
	m.ctx = context.WithValue(m.ctx, tallyKey{}, nil)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.outermost = append(t.outermost, m)
}

// report tells the tally of the steps that it lacks.
func (m *Meter) report() {
	if m.tally != nil {
		m.tally.work.Add((m.spent - m.reported) * int64(m.step))
	}
	m.reported = m.spent
}

// reportAll reports for a meter, which may be nil, and for those that were the last to work within it.
func (m *Meter) reportAll() {
	for ; m != nil; m = m.inner {
		m.report()
	}
}
