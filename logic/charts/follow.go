package charts

import (
	"context"
	"io"
	"slices"

	"sabot/logic"
)

// A Finding is a monitor's verdict on a trace.
type Finding struct {
	Verdict logic.Verdict
	// Waits has the instance that forbids Event, or else those that are still open: for ever, if the verdict is false.
	Waits []Wait
	Event Event
	Line  int // of Event; 0 if no event was forbidden

	Events int  // that were read
	Loops  bool // some of them are in a loop
	// Stranger is the first event that no chart sees, other than idle, and StrangerLine its line, or 0.
	Stranger     Event
	StrangerLine int
	Others       int // JSON lines that cannot be events of the charts
	// Sessions has those that fail, in the order of their lines, and then those that are still open, the oldest first.
	// Verdict, Waits, Event and Line are then those of the first.
	Sessions []Session

	named   int    // the events that a chart names
	unnamed *Event // the first other one, but for idle
}

// Follow reads a trace, as far as its first forbidden event. File is what messages call it. A finite trace is unknown
// if it leaves an instance open.
func (m *Monitor) Follow(ctx context.Context, file string, trace io.Reader) (*Finding, error) {
	return m.follow(ctx, &traceReader{file: file, text: trace, monitor: m})
}

func (m *Monitor) follow(ctx context.Context, r *traceReader) (*Finding, error) {
	type lined struct {
		*audience
		line int
	}
	var loop []lined
	var limitErr error
	f := new(Finding)
	allowed := func(a *audience, line int) bool {
		var forbids *Wait
		forbids, limitErr = m.observe(a, line)
		if forbids != nil {
			f.Verdict = logic.Fails
			f.Waits = []Wait{*forbids}
			f.Event = a.event
			f.Line = line
		}
		return forbids == nil && limitErr == nil
	}
	err := scanTrace(ctx, r, m.audienceOf, func(a *audience, at entry) bool {
		m.tally(f, a, at.line)
		if at.inLoop {
			loop = append(loop, lined{a, at.line})
			f.Loops = true
		}
		return allowed(a, at.line)
	})
	f.Others = r.others
	// A chart's state depends only on its last few events, so that soon each round of the loop is like the one before.
	lastRound := m.count
	settled := len(loop) == 0
	for !settled && err == nil && limitErr == nil && f.Line == 0 {
		before := m.Progress()
		for _, e := range loop {
			if !allowed(e.audience, e.line) {
				break
			}
		}
		settled = slices.EqualFunc(before, m.Progress(), Progress.equal)
		err = context.Cause(ctx)
	}
	switch {
	case err != nil:
		return nil, err
	case limitErr != nil:
		return nil, limitErr
	case f.Line > 0:
		return f, nil
	}
	f.Waits = m.waitingSince(lastRound)
	switch {
	case len(f.Waits) == 0:
		f.Verdict = logic.Holds
	case f.Loops:
		f.Verdict = logic.Fails
	default:
		f.Verdict = logic.Unknown
	}
	return f, nil
}

// tally counts an event that was read.
func (m *Monitor) tally(f *Finding, a *audience, line int) {
	f.Events++
	switch {
	case len(a.readers) > 0:
		f.named++
	case f.unnamed == nil && a != &m.idle:
		f.unnamed = &a.event
	}
	if f.StrangerLine == 0 && m.isStranger(a) {
		f.Stranger = a.event
		f.StrangerLine = line
	}
}

// isStranger reports whether an event, other than idle, is one that no chart sees.
func (m *Monitor) isStranger(a *audience) bool {
	return len(a.readers) == 0 && len(m.everything) == 0 && a != &m.idle
}

// waitingSince returns the oldest open instance of each chart that names none of the events after the first count.
func (m *Monitor) waitingSince(count int) (waits []Wait) {
	for _, w := range m.watchers {
		if len(w.open) > 0 && w.seen <= count {
			waits = append(waits, *w.wait(w.open[0]))
		}
	}
	return waits
}

func (p Progress) equal(q Progress) bool {
	same := func(a, b *Stage) bool { return a.Key == b.Key }
	return slices.EqualFunc(p.Matches, q.Matches, same) && slices.EqualFunc(p.Open, q.Open, same)
}
