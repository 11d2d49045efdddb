package explicit

import (
	"fmt"
	"slices"
	"strings"

	"sabot/logic/charts"
)

// A world is some charts, and the events that runs are made of.
type world struct {
	spec     *charts.Spec
	alphabet charts.Alphabet // idle is first
	charts   []chart
}

type chart struct {
	pre, main []word
	restricts func(charts.Event) bool
}

// isBroken reports whether no word of the main group begins with what an instance has seen.
func (c chart) isBroken(seen word) bool { return rests(c.main, seen) == nil }

// newWorld takes an existential chart for a prechart that nothing need follow.
func newWorld(s *charts.Spec, list []*charts.Chart, events ...[]charts.Event) (*world, error) {
	w := &world{spec: s}
	w.alphabet.Add(charts.Idle)
	w.alphabet.Add(slices.Concat(events...)...)
	for _, c := range list {
		pre, err := words(c.Prechart, &w.alphabet)
		if err != nil {
			return nil, err
		}
		main, err := words(c.Main, &w.alphabet)
		if err != nil {
			return nil, err
		}
		if c.Existential {
			pre, main = main, pre
		}
		named := c.Events()
		w.charts = append(w.charts, chart{pre, main, func(e charts.Event) bool {
			return e != charts.Idle && (c.RestrictsAll || slices.Contains(named, e))
		}})
	}
	return w, nil
}

// A situation is what the past means for the future.
type situation struct {
	matches, open [][]word // by chart: what each match of the prechart, and each open instance, has seen
	matched       []bool   // by chart: the last event that it saw ended a word of the prechart
	debts         []int    // the events that have been required and have not come since
}

func (s situation) key() string {
	return fmt.Sprintf("%q %q %v %v", s.matches, s.open, s.matched, s.debts)
}

// A duty is pending on a step. A team is live if none of its duties stays pending for ever.
type duty struct {
	outside bool // it is the environment's
	chart   int  // an instance of it allows an event of the team, and does not move; or -1
	debt    int  // this event is owed, and does not come; or -1
}

// rests returns what is left of the words that begin with seen.
func rests(all []word, seen word) (left []word) {
	for _, w := range all {
		rest, begins := strings.CutPrefix(w, seen)
		if begins {
			left = append(left, rest)
		}
	}
	return left
}

func (w *world) start() situation {
	var s situation
	for _, c := range w.charts {
		s.add(c, nil, nil)
	}
	return s
}

// add appends a chart to a situation, with a new match, and a new instance if a match is complete.
func (s *situation) add(c chart, matches, open []word) {
	matches = slices.DeleteFunc(append(matches, ""), func(seen word) bool { return rests(c.pre, seen) == nil })
	matched := slices.ContainsFunc(matches, func(seen word) bool { return slices.Contains(c.pre, seen) })
	if matched {
		open = append(open, "")
	}
	open = slices.DeleteFunc(open, func(seen word) bool { return slices.Contains(c.main, seen) || c.isBroken(seen) })
	s.matches = append(s.matches, matches)
	s.open = append(s.open, open)
	s.matched = append(s.matched, matched)
}

// outlook returns the events that the open instances of a chart allow, and those that they require.
func (w *world) outlook(s situation, c int) (allowed, required []int) {
	for _, seen := range s.open[c] {
		left := rests(w.charts[c].main, seen)
		for e := range w.alphabet.Events {
			if rests(left, letter(e)) == nil {
				continue
			}
			allowed = append(allowed, e)
			if !slices.ContainsFunc(left, func(rest word) bool { return !strings.Contains(rest, letter(e)) }) {
				required = append(required, e)
			}
		}
	}
	return allowed, required
}

func (w *world) outside(e int) bool { return w.spec.InEnvironment(w.alphabet.Events[e].Sender) }

// isUnasked reports whether an event is one of the system's that no open instance allows, and that is not owed.
func (w *world) isUnasked(s situation, e int) bool {
	prompted := slices.Clone(s.debts)
	for c := range w.charts {
		allowed, _ := w.outlook(s, c)
		prompted = append(prompted, allowed...)
	}
	return w.alphabet.Events[e] != charts.Idle && !w.outside(e) && !slices.Contains(prompted, e)
}

// step returns the situation after an event, whether that is forbidden, and the duties that are pending on it.
func (w *world) step(s situation, e int) (next situation, forbidden bool, pending []duty) {
	extended := func(all []word) (longer []word) {
		for _, seen := range all {
			longer = append(longer, seen+letter(e))
		}
		return longer
	}
	next.debts = slices.Clone(s.debts)
	for i, c := range w.charts {
		allowed, required := w.outlook(s, i)
		next.debts = append(next.debts, required...)
		if c.restricts(w.alphabet.Events[e]) {
			open := extended(s.open[i])
			forbidden = forbidden || slices.ContainsFunc(open, c.isBroken)
			next.add(c, extended(s.matches[i]), open)
			continue
		}
		next.matches = append(next.matches, s.matches[i])
		next.open = append(next.open, s.open[i])
		next.matched = append(next.matched, s.matched[i])
		for _, awaited := range allowed {
			pending = append(pending, duty{w.outside(awaited), i, -1})
		}
	}
	slices.Sort(next.debts)
	next.debts = slices.DeleteFunc(slices.Compact(next.debts), func(owed int) bool { return owed == e })
	for _, owed := range next.debts {
		pending = append(pending, duty{w.outside(owed), -1, owed})
	}
	return next, forbidden, pending
}
