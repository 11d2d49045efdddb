package charts

import (
	"context"
	"reflect"
	"slices"

	"sabot/encode/symbolic"
	"sabot/logic/charts"
	"sabot/qbf"
)

// A search looks for a trace of some kind: a path for the first of its queries that has one.
type search struct {
	*arena
	queries []symbolic.Query
	// telling, if it is not nil, has some of the paths of the last query: those that make the better evidence.
	telling *symbolic.Query
	// finish makes a trace of the events of a finite path.
	finish func(events []charts.Event) *charts.Trace
}

// goesQuiet ends a path whose last event is idle by repeating that.
func goesQuiet(events []charts.Event) *charts.Trace {
	last := len(events) - 1
	return &charts.Trace{Stem: events[:last], Loop: events[last:]}
}

// obligations collects the watchers of the charts that a run is to satisfy.
type obligations struct {
	*team
	forbidden, open []qbf.Lit
}

func (o *obligations) use(w *watcher) {
	o.charge(w)
	o.forbidden = append(o.forbidden, w.forbids)
	o.open = append(o.open, w.open)
}

func (o *obligations) safe() qbf.Lit { return o.Circuit.Or(o.forbidden...).Not() }

// runs returns the search for a run that satisfies the charts, and that neglects one of some conditions.
func (o *obligations) runs(neglect ...symbolic.Condition) *search {
	c := o.Circuit
	var neglected []qbf.Lit
	for _, condition := range neglect {
		neglected = append(neglected, condition.State.Not())
	}
	// Most such runs can go quiet, and these are found without a search for cycles.
	quiet := c.And(o.isIdle, c.Or(o.open...).Not(), c.Or(neglected...))
	o.close()
	query := symbolic.Query{Allowed: o.safe(), Target: quiet, Fair: o.duties, Neglect: neglect}
	return &search{arena: o.arena, queries: []symbolic.Query{query}, finish: goesQuiet}
}

// exampleSearch returns the search for a run that satisfies the universal charts of s, and the existential chart
// goal unless that is nil. The run may also use the events of more.
func exampleSearch(ctx context.Context, s *charts.Spec, goal *charts.Chart, more []charts.Event) (*search, error) {
	a := newArena(ctx)
	o := &obligations{team: a.everyone()}
	parts := a.chartParts(s.Universal(), new(watch), o.use)
	untilSeen := watch{guesses: true}
	var seen, willBeSeen qbf.Lit
	if goal == nil || charts.NewStages(goal.Main).First.Complete {
		goal = nil
		seen = qbf.True
	} else {
		parts = append(parts, a.chartPart(goal, &untilSeen, func(w *watcher) {
			a.define(seen, willBeSeen, false, a.Circuit.Or(seen, w.matches))
		}))
	}
	parts = arrange(parts)
	a.open(parts, s.Events(), more)
	if goal != nil {
		seen, willBeSeen = a.addBit("seen")
		untilSeen.erased = willBeSeen
	}
	if err := a.add(parts); err != nil {
		return nil, err
	}
	return o.runs(symbolic.Condition{State: seen.Not()}), nil
}

// differenceSearch returns the search for a run that satisfies the universal charts of s, and not those of
// other.
func differenceSearch(ctx context.Context, s, other *charts.Spec) (*search, error) {
	a := newArena(ctx)
	ours := &obligations{team: a.everyone()}
	theirs := &obligations{team: a.everyone()}
	untilBroken := watch{guesses: true}
	ourParts := a.chartParts(s.Universal(), new(watch), ours.use)
	theirParts := a.chartParts(notAmong(other.Universal(), s.Universal()), &untilBroken, theirs.use)
	parts := arrange(slices.Concat(ourParts, theirParts))
	a.open(parts, s.Events(), other.Events())
	broken, willBeBroken := a.addBit("broken")
	untilBroken.erased = willBeBroken
	if err := a.add(parts); err != nil {
		return nil, err
	}
	a.define(broken, willBeBroken, false, a.Circuit.Or(broken, theirs.safe().Not()))
	return ours.runs(append([]symbolic.Condition{{State: broken.Not()}}, theirs.duties...)...), nil
}

// notAmong returns the charts that say something other than each of some others. A run that satisfies those can break
// only these, and they are few where one specification is a revision of the other.
func notAmong(list, others []*charts.Chart) []*charts.Chart {
	return slices.DeleteFunc(slices.Clone(list), func(c *charts.Chart) bool {
		return slices.ContainsFunc(others, func(other *charts.Chart) bool {
			renamed := *other
			renamed.Name = c.Name
			renamed.Line = c.Line
			return reflect.DeepEqual(c, &renamed)
		})
	})
}

// faultSearch returns the search for a trace of the automata on which they are not correct: one whose environment is
// safe, if there is any. It is finite if it ends with a forbidden event of the system's.
func faultSearch(ctx context.Context, s *charts.Spec, system *charts.System) (*search, error) {
	a := newArena(ctx)
	c := a.Circuit
	env, sys := a.teams(s)
	closed := !slices.ContainsFunc(system.Events, env.sends)
	if !closed {
		// Without an alt, an instance that waits for ever leaves a debt.
		for _, t := range []*team{env, sys} {
			t.owes = func(*charts.Order, int) bool { return true }
			t.waiting = (*charts.Order).HasChoice
		}
	}
	var forbidden []qbf.Lit
	chartParts := a.chartParts(s.Universal(), new(watch), chargeBoth(env, sys, &forbidden))
	automatonParts := a.automatonParts(system, func(turn symbolic.Condition) { env.duties = append(env.duties, turn) })
	parts := arrange(slices.Concat(automatonParts, chartParts))
	a.open(parts, system.Events)
	if err := a.add(parts); err != nil {
		return nil, err
	}
	env.settle()
	sys.settle()
	a.close()

	unsafe := c.Or(forbidden...)
	systemBreaks := c.And(unsafe, a.isOfKind(sys.sends))
	safely := symbolic.Query{Allowed: unsafe.Not(), Target: systemBreaks, Fair: env.duties, Neglect: sys.duties}
	asItIs := func(events []charts.Event) *charts.Trace { return &charts.Trace{Stem: events} }
	if closed {
		return &search{arena: a, queries: []symbolic.Query{safely}, finish: asItIs}, nil
	}
	// An unsafe environment takes the charts to far more states, so it pays to stop where the system is surely live.
	surelyLive := a.sendsInTurn(system, 0, owable(s))
	queries := []symbolic.Query{
		{Allowed: unsafe.Not(), Target: systemBreaks},
		{Allowed: surelyLive.Not(), Fair: env.duties, Neglect: sys.duties},
	}
	return &search{arena: a, queries: queries, telling: &safely, finish: asItIs}, nil
}

// chargeBoth returns a use for watchers that gives both teams their duties, and collects what is forbidden.
func chargeBoth(env, sys *team, forbidden *[]qbf.Lit) func(*watcher) {
	return func(w *watcher) {
		env.charge(w)
		sys.charge(w)
		*forbidden = append(*forbidden, w.forbids)
	}
}

// violationSearch returns the search for a run of the automata that fails a property.
func violationSearch(ctx context.Context, system *charts.System, p *property) (*search, error) {
	a := newArena(ctx)
	var fair []symbolic.Condition
	parts := arrange(a.automatonParts(system, func(turn symbolic.Condition) { fair = append(fair, turn) }))
	a.open(parts, system.Events)
	fair = a.addViolation(p) // to which the parts add their turns
	if err := a.add(parts); err != nil {
		return nil, err
	}
	a.close()
	never := symbolic.Condition{} // which every path neglects
	query := symbolic.Query{Allowed: qbf.True, Fair: fair, Neglect: []symbolic.Condition{never}}
	return &search{arena: a, queries: []symbolic.Query{query}}, nil
}

// superStepSearch returns the search for allowed, unforbidden events of the system after which none of its own is
// allowed. From has the progress of each universal chart.
func superStepSearch(ctx context.Context, s *charts.Spec, from []charts.Progress) (*search, error) {
	a := newArena(ctx)
	c := a.Circuit
	_, sys := a.teams(s)
	var parts []part
	var forbidden, waiting, allowed []qbf.Lit
	for i, chart := range s.Universal() {
		parts = append(parts, a.chartPart(chart, &watch{from: &from[i]}, func(w *watcher) {
			forbidden = append(forbidden, w.forbids)
			waiting = append(waiting, a.waits(w, sys.sends))
			for label, allows := range w.allows {
				allowed = append(allowed, c.And(allows, a.is(w.main.Labels.Events[label])))
			}
		}))
	}
	parts = arrange(parts)
	a.open(parts, s.Events())
	if err := a.add(parts); err != nil {
		return nil, err
	}
	a.close()
	query := symbolic.Query{
		Allowed: c.And(a.isOfKind(sys.sends), c.Or(allowed...), c.Or(forbidden...).Not()),
		Target:  c.And(a.isIdle, c.Or(waiting...).Not()),
	}
	withoutIdle := func(events []charts.Event) *charts.Trace { return &charts.Trace{Stem: events[:len(events)-1]} }
	return &search{arena: a, queries: []symbolic.Query{query}, finish: withoutIdle}, nil
}
