package charts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"sabot/logic"
)

// A Session is the finding on the events of a log that have one value of the format's Session member.
type Session struct {
	Name    string
	Verdict logic.Verdict // false, or unknown if it ends with an instance open
	Waits   []Wait        // as in Finding, like the next two
	Event   Event
	Line    int
}

// A BrokenLogError is a fault in a log, before which some of its sessions had failed.
type BrokenLogError struct {
	Err    error
	Before *Finding // on the lines before the fault
}

func (e *BrokenLogError) Error() string { return e.Err.Error() }
func (e *BrokenLogError) Unwrap() error { return e.Err }

// FollowLog is like Follow, for a log in some format. With sessions it reads to the end, and keeps only those that have
// failed or are in the middle of a chart. It is an error if the log passes only because no chart has any of its events.
func (m *Monitor) FollowLog(ctx context.Context, file string, log io.Reader, format LogFormat) (*Finding, error) {
	follow := m.follow
	if format.Session != "" {
		follow = m.followSessions
	}
	r := &traceReader{file: file, text: log, format: format, monitor: m}
	f, err := follow(ctx, r)
	if err != nil {
		return nil, err
	}
	if err := m.requireEvents(f, r); err != nil {
		return nil, faultAt(file, 0, err)
	}
	return f, nil
}

// A standing is how far one chart has come in a session.
type standing struct {
	watcher       *watcher
	matches, open []instance
}

// A session has the standing of each chart that is under way in it. Between its events, the watchers hold nothing.
type session struct {
	standings []standing
	failed    bool
}

// sessions lets one monitor follow many traces, whose events are mixed.
type sessions struct {
	monitor  *Monitor
	start    []standing // of a session without events: the charts that have no prechart
	byName   map[string]*session
	failures []Session
	spare    *session // one that has ended, whose memory the next takes
	moved    []standing
}

func (m *Monitor) followSessions(ctx context.Context, r *traceReader) (*Finding, error) {
	s := &sessions{monitor: m, byName: map[string]*session{}}
	for _, w := range m.watchers {
		s.start = w.moveTo(s.start)
	}
	f := new(Finding)
	var stop error
	err := scanTrace(ctx, r, m.audienceOf, func(a *audience, at entry) bool {
		m.tally(f, a, at.line)
		switch {
		case at.session != "":
			stop = s.observe(a, at)
		case !m.isStranger(a):
			stop = faultAt(r.file, at.line, newRecord(r.format).missing(sessionMember))
		}
		return stop == nil
	})
	err = cmp.Or(err, stop)
	hasFailuresToTell := len(s.failures) > 0 && errors.As(err, new(*Error))
	if err != nil && !hasFailuresToTell {
		return nil, err
	}
	f.Others = r.others
	f.Sessions = append(s.failures, s.waiting()...)
	f.Verdict = logic.Holds
	if len(f.Sessions) > 0 {
		first := f.Sessions[0]
		f.Verdict = first.Verdict
		f.Waits = first.Waits
		f.Event = first.Event
		f.Line = first.Line
	}
	if err != nil {
		return nil, &BrokenLogError{Err: err, Before: f}
	}
	return f, nil
}

func (s *sessions) observe(a *audience, at entry) error {
	one, known := s.byName[at.session]
	if !known {
		one = s.begin()
	}
	if one.failed {
		return nil
	}
	for _, st := range one.standings {
		st.watcher.matches = st.matches
		st.watcher.open = st.open
	}
	forbids, err := s.monitor.observe(a, at.line)
	moved := s.moved[:0]
	for _, st := range one.standings {
		moved = st.watcher.moveTo(moved)
	}
	for _, r := range a.readers {
		moved = r.moveTo(moved)
	}
	s.moved = moved
	one.standings = append(one.standings[:0], moved...)
	if forbids != nil {
		*one = session{failed: true}
		failure := Session{strings.Clone(at.session), logic.Fails, []Wait{*forbids}, a.event, at.line}
		s.failures = append(s.failures, failure)
	}
	switch {
	case !one.failed && len(one.standings) == 0:
		delete(s.byName, at.session)
		s.spare = one
	case !known:
		s.byName[strings.Clone(at.session)] = one // or the name would keep its whole line in memory
	}
	return err
}

// begin returns a session that has had no event.
func (s *sessions) begin() *session {
	one := s.spare
	s.spare = nil
	if one == nil {
		one = new(session)
	}
	for _, st := range s.start {
		one.standings = append(one.standings, standing{watcher: st.watcher, open: slices.Clone(st.open)})
	}
	return one
}

// moveTo takes from w what is under way, if anything is, and appends it to standings.
func (w *watcher) moveTo(standings []standing) []standing {
	if len(w.matches) == 0 && len(w.open) == 0 {
		return standings
	}
	standings = append(standings, standing{w, w.matches, w.open})
	w.matches = nil
	w.open = nil
	return standings
}

// waiting returns the sessions with an open instance, the one that has waited longest first.
func (s *sessions) waiting() (all []Session) {
	allowed := map[*Stage][]Event{}
	for name, one := range s.byName {
		var waits []Wait
		for _, st := range one.standings {
			if len(st.open) == 0 {
				continue
			}
			oldest := st.open[0]
			if allowed[oldest.stage] == nil {
				allowed[oldest.stage] = st.watcher.wait(oldest).Allowed
			}
			waits = append(waits, Wait{st.watcher.chart, oldest.since, allowed[oldest.stage]})
		}
		if waits != nil {
			slices.SortStableFunc(waits, func(a, b Wait) int { return a.Since - b.Since })
			all = append(all, Session{Name: name, Verdict: logic.Unknown, Waits: waits})
		}
	}
	slices.SortFunc(all, func(a, b Session) int {
		return cmp.Or(a.Waits[0].Since-b.Waits[0].Since, strings.Compare(a.Name, b.Name))
	})
	return all
}

// requireEvents returns an error if a finding on a finite log rests on no event. A trace of idle alone is meant so.
func (m *Monitor) requireEvents(f *Finding, r *traceReader) error {
	names := newRecord(r.format).names
	switch {
	case f.named > 0 || f.Loops || f.Verdict == logic.Fails:
		return nil
	case f.unnamed != nil:
		var events Alphabet
		for _, w := range m.watchers {
			events.Add(w.chart.Events()...)
		}
		return fmt.Errorf("no universal chart has any event of this log, so nothing was checked: "+
			"the log has %.80q, and the charts have %s", f.unnamed.String(), cmp.Or(Either(events.Events), "none"))
	case r.flawed != nil:
		return fmt.Errorf("no line is an event, so nothing was checked: %w", r.flawed)
	case f.Others > 0:
		return fmt.Errorf("no line has the member %.80q or %.80q, so nothing was checked; "+
			"name the log's members with --from, --to and --message", names[fromMember], names[toMember])
	case f.Events == 0:
		return errors.New("this log has no events, so nothing was checked; for a run without any, write idle")
	}
	return nil
}
