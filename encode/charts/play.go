package charts

import (
	"context"
	"slices"

	"sabot/encode/symbolic"
	"sabot/logic/charts"
	"sabot/qbf"
)

// A Play is a run on which the environment follows its winning strategy, and the system sends what it may. Its Finding
// has the charts that starve.
type Play struct {
	Exhibit
	// Dilemmas has the events that the first of these waits for, if to send them in the loop would break a chart.
	Dilemmas []Dilemma
}

// A Dilemma is an event that one chart waits for, and another forbids.
type Dilemma struct {
	Event       charts.Event
	ForbiddenBy *charts.Chart
}

// playOut follows a strategy of the environment's until it repeats. The system sends the event that it has not sent for
// longest, and idles only if it must.
func playOut(ctx context.Context, s *charts.Spec, strategy table) (*Play, error) {
	var events []charts.Event
	lastSent := map[charts.Event]int{charts.Idle: len(strategy) + 1}
	byAge := func(x, y charts.Edge) int { return lastSent[x.Event] - lastSent[y.Event] }
	visit := slices.Repeat([]int{-1}, len(strategy)) // by state: the events before it
	state := 0
	for visit[state] < 0 {
		visit[state] = len(events)
		edge := slices.MinFunc(strategy[state], byAge)
		events = append(events, edge.Event)
		lastSent[edge.Event] = max(lastSent[edge.Event], len(events))
		state = edge.To
	}
	loopStart := visit[state]
	exhibit, err := counterexample(ctx, s, shortLasso(events[:loopStart], events[loopStart:]))
	if err != nil {
		return nil, err
	}
	play := &Play{Exhibit: exhibit}
	turn := slices.IndexFunc(events[loopStart:], func(e charts.Event) bool { return !s.InEnvironment(e.Sender) })
	for _, e := range exhibit.Finding.Waits[0].Allowed {
		attempt, err := counterexample(ctx, s, &charts.Trace{Stem: append(slices.Clip(events[:loopStart+turn]), e)})
		if err != nil {
			return nil, err
		}
		if attempt.Finding.Line > 0 {
			play.Dilemmas = append(play.Dilemmas, Dilemma{e, attempt.Finding.Waits[0].Chart})
		}
	}
	return play, nil
}

// unshown returns the existential charts that no run of the automata shows before some event is forbidden, or
// that no run which satisfies the universal charts does.
func unshown(ctx context.Context, s *charts.Spec, automata []*charts.Automaton) (never []*charts.Chart, err error) {
	system, err := charts.NewSystem(s, automata)
	if err != nil {
		return nil, err
	}
	for _, goal := range s.Existential() {
		if charts.NewStages(goal.Main).First.Complete {
			continue
		}
		kind := traceKind{compile: func(ctx context.Context) (*search, error) {
			return showingSearch(ctx, s, system, goal)
		}}
		found, err := kind.find(ctx)
		if found != nil {
			kind.compile = func(ctx context.Context) (*search, error) { return exampleSearch(ctx, s, goal, nil) }
			found, err = kind.find(ctx)
		}
		if err != nil {
			return nil, err
		}
		if found == nil {
			never = append(never, goal)
		}
	}
	return never, nil
}

// showingSearch returns the search for a trace of the automata that shows a goal, and has no forbidden event.
func showingSearch(ctx context.Context, s *charts.Spec, system *charts.System, goal *charts.Chart) (*search, error) {
	a := newArena(ctx)
	o := &obligations{team: a.everyone()}
	var shown qbf.Lit
	parts := slices.Concat(
		a.automatonParts(system, func(symbolic.Condition) {}),
		a.chartParts(s.Universal(), new(watch), o.use),
		a.chartParts([]*charts.Chart{goal}, new(watch), func(w *watcher) { shown = w.matches }),
	)
	parts = arrange(parts)
	a.open(parts, system.Events)
	if err := a.add(parts); err != nil {
		return nil, err
	}
	a.close()
	query := symbolic.Query{Allowed: o.safe(), Target: a.Circuit.And(shown, o.safe())}
	return &search{arena: a, queries: []symbolic.Query{query}}, nil
}
