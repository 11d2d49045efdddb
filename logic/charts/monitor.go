package charts

import (
	"slices"
)

// stageMemory is how many bytes of stages a monitor keeps. Past it, it forgets them and finds them again.
const stageMemory = 4 << 20

// A Monitor follows events through the universal charts of a Spec, in memory that does not grow with their number.
type Monitor struct {
	watchers   []*watcher
	everything []*watcher // those that restrict all events
	audience   map[Event]*audience
	patterns   map[pattern]bool // that the events of the charts fit; nil until a log needs them
	idle       audience
	count      int // of the events so far
	bytes      int // of the stages
}

// A watcher follows one chart.
type watcher struct {
	chart     *Chart
	pre, main *Stages
	matches   []instance // of the prechart, under way; the oldest first
	open      []instance
	seen      int // the monitor's count at the last event that the chart names
}

type instance struct {
	stage *Stage
	since int // the line of the event that began it
}

// An audience is an event with the charts that name it.
type audience struct {
	event   Event
	readers []reader
}

// A reader is a chart with an event's labels in its groups, or -1.
type reader struct {
	*watcher
	preLabel, mainLabel int
}

// A Wait is an open instance of a chart.
type Wait struct {
	Chart   *Chart
	Since   int     // the line of the event that completed the prechart; 0 if it is open from the start
	Allowed []Event // what can come next
}

// NewMonitor returns a monitor that has seen no event.
func NewMonitor(s *Spec) *Monitor {
	m := &Monitor{audience: map[Event]*audience{}, idle: audience{event: Idle}}
	m.audience[Idle] = &m.idle
	for _, c := range s.Universal() {
		w := &watcher{chart: c, pre: NewStages(c.Prechart), main: NewStages(c.Main)}
		if w.pre.First.Complete {
			w.begin(0)
		}
		m.watchers = append(m.watchers, w)
		if c.RestrictsAll {
			m.everything = append(m.everything, w)
		}
		for _, e := range c.Events() {
			a := m.audienceOf(e)
			a.readers = append(a.readers, reader{w, w.pre.Labels.Index(e), w.main.Labels.Index(e)})
			m.audience[e] = a
		}
	}
	return m
}

func (m *Monitor) audienceOf(e Event) *audience {
	a := m.audience[e]
	if a != nil {
		return a
	}
	return &audience{event: e}
}

// Observe follows one more event, which is on a line of that number. If an instance forbids it, it returns that
// instance, and the monitor is of no further use. An error is a limit.
func (m *Monitor) Observe(e Event, line int) (*Wait, error) { return m.observe(m.audienceOf(e), line) }

func (m *Monitor) observe(a *audience, line int) (*Wait, error) {
	m.count++
	if m.bytes > stageMemory {
		m.bytes = 0
		for _, w := range m.watchers {
			w.pre.forget(w.matches)
			w.main.forget(w.open)
		}
	}
	for i := range a.readers {
		r := &a.readers[i]
		r.seen = m.count
		if forbids, err := m.show(r, line); forbids != nil || err != nil {
			return forbids, err
		}
	}
	if a == &m.idle {
		return nil, nil
	}
	for _, w := range m.everything {
		if w.seen == m.count {
			continue
		}
		if len(w.open) > 0 {
			return w.wait(w.open[0]), nil
		}
		w.matches = w.matches[:0]
	}
	return nil, nil
}

// show moves the instances and the matches of a chart over an event that it names.
func (m *Monitor) show(r *reader, line int) (*Wait, error) {
	w := r.watcher
	if len(w.open) > 0 {
		open := w.open[:0]
		for _, i := range w.open {
			next, err := m.after(w.main, i.stage, r.mainLabel)
			if err != nil {
				return nil, err
			}
			if next == Broken {
				return w.wait(i), nil
			}
			if !next.Complete {
				open = append(open, instance{next, i.since})
			}
		}
		w.open = open
	}
	matched := w.pre.First.Complete
	if r.preLabel < 0 {
		w.matches = w.matches[:0]
	} else {
		all := append(w.matches, instance{stage: w.pre.First})
		w.matches = all[:0]
		for _, i := range all {
			next, err := m.after(w.pre, i.stage, r.preLabel)
			if err != nil {
				return nil, err
			}
			matched = matched || next.Complete
			if next.Continues {
				w.matches = append(w.matches, instance{stage: next})
			}
		}
	}
	if matched {
		w.begin(line)
	}
	return nil, nil
}

func (m *Monitor) after(s *Stages, at *Stage, label int) (*Stage, error) {
	if label < 0 {
		return Broken, nil
	}
	known := at.successor(label)
	if known != nil {
		return known, nil
	}
	before := s.bytes
	next, err := s.After(at, label)
	m.bytes += s.bytes - before
	return next, err
}

func (w *watcher) begin(line int) {
	if !w.main.First.Complete {
		w.open = append(w.open, instance{w.main.First, line})
	}
}

func (w *watcher) wait(i instance) *Wait {
	wait := &Wait{Chart: w.chart, Since: i.since}
	for _, label := range w.main.Allowed(i.stage) {
		wait.Allowed = append(wait.Allowed, w.main.Labels.Events[label])
	}
	return wait
}

// A Progress is the stages of the prechart's matches and of the open instances of one chart, the youngest first.
type Progress struct{ Matches, Open []*Stage }

// Progress returns how far each universal chart has come.
func (m *Monitor) Progress() []Progress {
	stages := func(instances []instance) (youngestFirst []*Stage) {
		for _, i := range slices.Backward(instances) {
			youngestFirst = append(youngestFirst, i.stage)
		}
		return youngestFirst
	}
	all := make([]Progress, len(m.watchers))
	for i, w := range m.watchers {
		all[i] = Progress{stages(w.matches), stages(w.open)}
	}
	return all
}

// AcceptsSilence reports whether the run in which nothing happens satisfies the universal charts.
func (s *Spec) AcceptsSilence() bool {
	return !slices.ContainsFunc(NewMonitor(s).watchers, func(w *watcher) bool { return len(w.open) > 0 })
}
