package charts

import (
	"fmt"
	"math"
	"slices"

	"sabot/logic/charts"
	"sabot/qbf"
)

// In a prechart with concurrency, several events can begin a match, and each can also come in the middle of another's.
// One queue then has to copy its registers all the time. The other way is to give each such event a lane of its own.
// Mostly the event ends the match that it began before, so that the lane is one register, which reads no other. But the
// diagrams of n lanes spell out the n! orders in which their matches can have begun, so a wide coregion has one queue.

// A lane is a queue for the matches that some events begin.
type lane struct {
	starts  qbf.Lit // on a step: a match begins
	length  int
	initial []*charts.Stage
}

// watchPrechart adds the registers for a prechart's matches, and sets w.matches.
func (a *arena) watchPrechart(w *watcher, name string, pre *charts.Stages, how watch) error {
	var first []charts.Event
	for _, label := range pre.Allowed(pre.First) {
		first = append(first, pre.Labels.Events[label])
	}
	begins := func(e charts.Event) bool { return slices.Contains(first, e) }
	all := lane{a.isOneOf(first), 1 + pre.CountInner(begins, true), how.from.Matches}
	if all.length > 1 && how.guesses {
		chosen, choose := a.addBit(name + ": chosen")
		a.initial = append(a.initial, chosen.Not())
		all = lane{starts: a.Circuit.And(all.starts, choose), length: 1}
	}
	layout, err := a.newLayout(pre, false, all.length)
	if err != nil {
		return err
	}
	lanes := []lane{all}
	if all.length > 1 && pre.IsConcurrent() {
		apart := a.lanesByEvent(pre, first)
		if factorial(len(apart)) <= layout.copyCost() {
			lanes = append(apart, lanesFor(all.initial)...)
		}
	}
	comes := a.areEach(pre.Labels.Events)
	fresh, completesAtOnce := layout.move(nil, comes)
	w.matches = completesAtOnce
	for i, l := range lanes {
		matches, err := a.newQueue(fmt.Sprint(name, ": prechart, lane ", i), layout, l.length)
		if err != nil {
			return err
		}
		moved, completed := matches.moveAll(comes)
		a.drive(matches, l.initial, advance{w.sees, moved, l.starts, fresh}, how.erased)
		w.matches = a.Circuit.Or(append(completed, w.matches)...)
	}
	return nil
}

// lanesByEvent returns lanes that have room for all the matches that the first events of a prechart begin.
func (a *arena) lanesByEvent(pre *charts.Stages, first []charts.Event) (lanes []lane) {
	var ending []charts.Event // no earlier match outlasts these, so they share a register
	for _, e := range first {
		isIt := func(other charts.Event) bool { return other == e }
		if pre.CountInner(isIt, true) == 0 {
			ending = append(ending, e)
		} else { // the matches that it has begun differ in how often they have seen it
			lanes = append(lanes, lane{starts: a.is(e), length: pre.CountInner(isIt, false)})
		}
	}
	if ending != nil {
		lanes = append(lanes, lane{starts: a.isOneOf(ending), length: 1})
	}
	return lanes
}

// lanesFor returns a lane for each match that is under way at the start, as a stage does not tell which event began it.
func lanesFor(matches []*charts.Stage) (lanes []lane) {
	for _, at := range matches {
		lanes = append(lanes, lane{starts: qbf.False, length: 1, initial: []*charts.Stage{at}})
	}
	return lanes
}

func factorial(n int) float64 { return math.Gamma(float64(n + 1)) }
