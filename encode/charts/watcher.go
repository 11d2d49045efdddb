package charts

import (
	"fmt"

	"sabot/encode/symbolic"
	"sabot/logic/charts"
	"sabot/qbf"
)

// A watcher follows one chart along a run. It keeps the matches of the prechart that are under way in some queues,
// and the open instances of the main group in another. An event that completes a match opens an instance.

// A queue holds the matches of a group that are under way, the youngest first, and moves them back when another begins.
// It is only as long as matches can overlap: mostly one register.
type queue struct {
	layout
	now, next [][]qbf.Lit // by register
}

func (a *arena) newQueue(name string, layout layout, length int) (queue, error) {
	q := queue{layout: layout}
	for i := range length {
		now, next := layout.add(fmt.Sprint(name, ", match ", i))
		q.now = append(q.now, now)
		q.next = append(q.next, next)
		if err := a.stopped(); err != nil {
			return q, err
		}
	}
	return q, nil
}

// A watch says how to build the watcher of a chart.
type watch struct {
	from   *charts.Progress // where it starts, if not before the first event
	erased qbf.Lit          // on a step: the watcher forgets everything
	// guesses lets the path choose which match of the prechart to follow, so that one register does. The watcher may
	// then miss a match, which suits only a search for a path that has one.
	guesses bool
}

// A watcher is a chart as a part of the arena.
type watcher struct {
	main *charts.Stages
	// On a step: the chart restricts its event; an instance forbids that; it completes the prechart.
	sees, forbids, matches qbf.Lit
	open                   qbf.Lit // on Now: an instance is open
	// By label of the main group: an instance allows the event, one requires it, and one does in the next state.
	allows, requires, willRequire []qbf.Lit
	bitOf                         func(label int) qbf.Lit // a bit of Now that has much to do with the label
}

// addWatcher adds the registers of a chart. An existential one is a prechart with nothing to follow.
func (a *arena) addWatcher(chart *charts.Chart, how watch) (*watcher, error) {
	pre := charts.NewStages(chart.Prechart)
	main := charts.NewStages(chart.Main)
	if chart.Existential {
		pre, main = main, pre
	}
	w := &watcher{main: main, sees: a.isIdle.Not()}
	if !chart.RestrictsAll {
		w.sees = a.isOneOf(chart.Events())
	}
	if how.from == nil {
		how.from = new(charts.Progress)
		if pre.First.Complete && !main.First.Complete { // the empty word matches
			how.from.Open = []*charts.Stage{main.First}
		}
	}

	// A prechart that the empty word completes is matched by every event that the chart sees.
	w.matches = w.sees
	triggers := func(charts.Event) bool { return true }
	if !pre.First.Complete {
		if err := a.watchPrechart(w, chart.Name, pre, how); err != nil {
			return nil, err
		}
		triggers = pre.MayEndWith
	}
	if main.First.Complete { // an instance is over as soon as it opens
		return w, nil
	}
	length := 1 + main.CountInner(triggers, false)
	layout, err := a.newLayout(main, true, length)
	if err != nil {
		return nil, err
	}
	instances, err := a.newQueue(chart.Name+": main", layout, length)
	if err != nil {
		return nil, err
	}
	a.watchInstances(w, instances, how)
	return w, a.stopped()
}

// watchInstances drives the queue of the open instances, and sets all that w says of them.
func (a *arena) watchInstances(w *watcher, instances queue, how watch) {
	c := a.Circuit
	comes := a.areEach(w.main.Labels.Events)
	moved, completed := instances.moveAll(comes)
	a.drive(instances, how.from.Open, advance{w.sees, moved, w.matches, instances.code(w.main.First)}, how.erased)

	allows := make([][]qbf.Lit, len(comes)) // by label and instance
	requires := make([][]qbf.Lit, len(comes))
	willRequire := make([][]qbf.Lit, len(comes))
	for i, register := range instances.now {
		open := instances.holdsMatch(register)
		survives := c.Or(instances.holdsMatch(moved[i]), completed[i])
		w.open = c.Or(w.open, open)
		w.forbids = c.Or(w.forbids, c.And(w.sees, open, survives.Not()))
		allowed, required := instances.outlook(register)
		_, requiredNext := instances.outlook(instances.next[i])
		for label := range comes {
			allows[label] = append(allows[label], allowed[label])
			requires[label] = append(requires[label], required[label])
			willRequire[label] = append(willRequire[label], requiredNext[label])
		}
	}
	w.allows = a.anyOfEach(allows)
	w.requires = a.anyOfEach(requires)
	w.willRequire = a.anyOfEach(willRequire)
	w.bitOf = func(label int) qbf.Lit { return instances.now[0][instances.bitOf(label)] }
}

// An advance is what an event does to a queue.
type advance struct {
	seen   qbf.Lit     // else it does nothing
	moved  [][]qbf.Lit // what each register becomes
	starts qbf.Lit     // a match begins
	fresh  []qbf.Lit   // that match, which is put before the others
}

func (q queue) moveAll(comes []qbf.Lit) (moved [][]qbf.Lit, completed []qbf.Lit) {
	for _, register := range q.now {
		next, completes := q.move(register, comes)
		moved = append(moved, next)
		completed = append(completed, completes)
	}
	return moved, completed
}

// drive gives a queue its initial stages and its updates.
func (a *arena) drive(q queue, initial []*charts.Stage, event advance, erased qbf.Lit) {
	c := a.Circuit
	ahead := event.fresh // what moves back into a register if a match begins
	for i, register := range q.now {
		code := make([]qbf.Lit, len(register))
		if i < len(initial) {
			code = q.code(initial[i])
		}
		for j, bit := range register {
			next := c.Ite(event.seen, c.Ite(event.starts, ahead[j], event.moved[i][j]), bit)
			a.define(bit, q.next[i][j], code[j] == qbf.True, c.And(next, q.gate(q.next[i], j), erased.Not()))
		}
		ahead = event.moved[i]
	}
}

// waits returns whether an instance allows an event of some kind.
func (a *arena) waits(w *watcher, ofKind func(charts.Event) bool) qbf.Lit {
	var allowed []qbf.Lit
	for label, allows := range w.allows {
		if ofKind(w.main.Labels.Events[label]) {
			allowed = append(allowed, allows)
		}
	}
	if len(allowed) == len(w.allows) {
		return w.open
	}
	return a.Circuit.Or(allowed...)
}

// progress returns the condition that a chart does not wait for ever while waiting holds.
func (w *watcher) progress(waiting qbf.Lit) symbolic.Condition {
	return symbolic.Condition{State: waiting.Not(), Action: w.sees}
}
