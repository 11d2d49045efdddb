package charts

import (
	"slices"

	"sabot/encode/symbolic"
	"sabot/logic/charts"
	"sabot/qbf"
)

// A team is live on a run if no instance waits for it for ever, and it leaves no event owed for ever. Both become
// duties: conditions that a run must meet again and again.

// A team is the environment or the system, with what it takes to be live.
type team struct {
	*arena
	sends func(charts.Event) bool
	// owes selects the labels of a main group that become debts when they are required; nil selects none.
	owes func(main *charts.Order, label int) bool
	// waiting selects the main groups in which the team may not wait for ever; nil selects all.
	waiting func(main *charts.Order) bool

	duties []symbolic.Condition // in the order of the parts
	debts  []*debt
	// prompts has, for each of its events, conditions on Now under which that is allowed or owed.
	prompts map[charts.Event][]qbf.Lit
}

// A debt is an event that has been required, and has not come since. Its bit is set while no instance requires it.
type debt struct {
	event                 charts.Event
	duty                  int // its index among the team's
	now, next             qbf.Lit
	required, willRequire []qbf.Lit
}

// teams returns the environment and the system of a specification. They keep no debts.
func (a *arena) teams(s *charts.Spec) (env, sys *team) {
	env = &team{arena: a, sends: func(e charts.Event) bool { return s.InEnvironment(e.Sender) }}
	sys = &team{arena: a, sends: func(e charts.Event) bool { return !s.InEnvironment(e.Sender) }}
	return env, sys
}

// everyone returns the team of all agents. A run on which it is safe and live satisfies the charts.
func (a *arena) everyone() *team {
	return &team{arena: a, sends: func(charts.Event) bool { return true }}
}

// charge adds the duties that a chart gives the team.
func (t *team) charge(w *watcher) {
	waiting := t.waits(w, t.sends)
	if waiting != qbf.False && (t.waiting == nil || t.waiting(w.main.Order)) {
		t.duties = append(t.duties, w.progress(waiting))
	}
	for label, required := range w.requires {
		e := w.main.Labels.Events[label]
		t.prompt(e, w.allows[label])
		if required == qbf.False || !t.sends(e) || t.owes == nil || !t.owes(w.main.Order, label) {
			continue
		}
		d := t.debtOf(e, w.bitOf(label))
		d.required = append(d.required, required)
		d.willRequire = append(d.willRequire, w.willRequire[label])
	}
}

func (t *team) prompt(e charts.Event, condition qbf.Lit) {
	if t.prompts == nil {
		t.prompts = map[charts.Event][]qbf.Lit{}
	}
	t.prompts[e] = append(t.prompts[e], condition)
}

// debtOf returns the debt for an event. A new one has its bit below a related one, and a duty that settle fills in.
func (t *team) debtOf(e charts.Event, related qbf.Lit) *debt {
	i := slices.IndexFunc(t.debts, func(d *debt) bool { return d.event == e })
	if i >= 0 {
		return t.debts[i]
	}
	d := &debt{event: e, duty: len(t.duties)}
	d.now, d.next = t.addBit("owed: " + e.String())
	t.placeAfter(related, d.now)
	t.debts = append(t.debts, d)
	t.duties = append(t.duties, symbolic.Condition{})
	return d
}

// settle defines the debts, once every chart has charged the team.
func (t *team) settle() {
	c := t.Circuit
	for _, d := range t.debts {
		t.prompt(d.event, d.now)
		owed := c.Or(d.now, c.Or(d.required...))
		t.define(d.now, d.next, false, c.And(owed, t.is(d.event).Not(), c.Or(d.willRequire...).Not()))
		t.duties[d.duty] = symbolic.Condition{State: owed.Not(), Action: t.is(d.event)}
	}
}

// awaited returns the events of the universal charts' main groups.
func awaited(s *charts.Spec) (events charts.Alphabet) {
	for _, chart := range s.Universal() {
		events.Add(charts.EventsOf(chart.Main)...)
	}
	return events
}

// owable returns the events that the system can owe.
func owable(s *charts.Spec) []charts.Event {
	return slices.DeleteFunc(awaited(s).Events, func(e charts.Event) bool { return s.InEnvironment(e.Sender) })
}
