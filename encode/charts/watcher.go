package charts

import (
	"fmt"
	"slices"

	"sabot/encode/symbolic"
	"sabot/logic/charts"
	"sabot/qbf"
)

// A queue holds the matches of a group that are under way, the youngest first, and moves them back when another begins.
// It is only as long as matches can overlap: mostly one register.
type queue struct {
	layout
	now, next [][]qbf.Lit // by register
}

func (a *arena) newQueue(name string, group *charts.Stages, main bool, length int) (queue, error) {
	layout, err := a.newLayout(group, main)
	if err != nil {
		return queue{}, err
	}
	q := queue{layout: layout}
	for i := range length {
		now, next := layout.add(fmt.Sprint(name, ", match ", i))
		q.now, q.next = append(q.now, now), append(q.next, next)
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
	c := a.Circuit
	pre, main := charts.NewStages(chart.Prechart), charts.NewStages(chart.Main)
	if chart.Existential {
		pre, main = main, pre
	}
	w := &watcher{main: main, sees: a.isIdle.Not()}
	if !chart.RestrictsAll {
		w.sees = a.isOneOf(chart.Events())
	}
	var from charts.Progress
	if how.from != nil {
		from = *how.from
	} else if pre.First.Complete && !main.First.Complete {
		from.Open = []*charts.Stage{main.First}
	}

	w.matches = w.sees
	triggers := func(charts.Event) bool { return true }
	if !pre.First.Complete {
		first := pre.Allowed(pre.First)
		begins := func(e charts.Event) bool { return slices.Contains(first, pre.Labels.Index(e)) }
		matches, err := a.newQueue(chart.Name+": prechart", pre, false, 1+pre.CountInner(begins, true))
		if err != nil {
			return nil, err
		}
		comes := a.areEach(pre.Labels.Events)
		fresh, completes := matches.move(nil, comes)
		moved, completed := matches.moveAll(comes)
		starts := a.isOneOf(slices.DeleteFunc(slices.Clone(pre.Labels.Events), func(e charts.Event) bool { return !begins(e) }))
		a.drive(matches, from.Matches, moved, fresh, starts, w.sees, how.erased)
		w.matches, triggers = c.Or(append(completed, completes)...), pre.MayEndWith
	}
	if main.First.Complete {
		return w, nil
	}

	instances, err := a.newQueue(chart.Name+": main", main, true, 1+main.CountInner(triggers, false))
	if err != nil {
		return nil, err
	}
	comes := a.areEach(main.Labels.Events)
	moved, completed := instances.moveAll(comes)
	a.drive(instances, from.Open, moved, instances.code(main.First), w.matches, w.sees, how.erased)
	labels := len(comes)
	allows, requires, willRequire := make([][]qbf.Lit, labels), make([][]qbf.Lit, labels), make([][]qbf.Lit, labels)
	for i, register := range instances.now {
		open := instances.holdsMatch(register)
		survives := c.Or(instances.holdsMatch(moved[i]), completed[i])
		w.open, w.forbids = c.Or(w.open, open), c.Or(w.forbids, c.And(w.sees, open, survives.Not()))
		allowed, required := instances.outlook(register)
		_, requiredNext := instances.outlook(instances.next[i])
		for label := range labels {
			allows[label], requires[label] = append(allows[label], allowed[label]), append(requires[label], required[label])
			willRequire[label] = append(willRequire[label], requiredNext[label])
		}
	}
	w.allows, w.requires, w.willRequire = a.anyOfEach(allows), a.anyOfEach(requires), a.anyOfEach(willRequire)
	w.bitOf = func(label int) qbf.Lit { return instances.now[0][instances.bitOf(label)] }
	return w, a.stopped()
}

func (q queue) moveAll(comes []qbf.Lit) (moved [][]qbf.Lit, completed []qbf.Lit) {
	for _, register := range q.now {
		next, completes := q.move(register, comes)
		moved, completed = append(moved, next), append(completed, completes)
	}
	return moved, completed
}

// drive gives a queue its initial stages and its updates. On an event that it sees its registers become moved, and if
// a match starts, fresh is put before them.
func (a *arena) drive(q queue, initial []*charts.Stage, moved [][]qbf.Lit, fresh []qbf.Lit, starts, sees, erased qbf.Lit) {
	c, ahead := a.Circuit, fresh
	for i, register := range q.now {
		code := make([]qbf.Lit, len(register))
		if i < len(initial) {
			code = q.code(initial[i])
		}
		for j, bit := range register {
			next := c.Ite(sees, c.Ite(starts, ahead[j], moved[i][j]), bit)
			a.define(bit, q.next[i][j], code[j] == qbf.True, c.And(next, q.gate(q.next[i], j), erased.Not()))
		}
		ahead = moved[i]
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
