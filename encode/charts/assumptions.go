package charts

import (
	"context"
	"slices"
	"time"

	"sabot/encode/symbolic"
	"sabot/logic/charts"
)

// The search for assumptions that contradict each other is only for a hint, so it is kept small.
const (
	mostAssumptions = 20
	assumptionsTime = time.Second
)

// unstarted returns assumptions, which are charts that ask for an event of the environment's, whose prechart is in no
// run that satisfies them all. Where that is costly to decide, it returns those that it has found.
func unstarted(ctx context.Context, s *charts.Spec) (never []*charts.Chart) {
	isOutside := func(e charts.Event) bool { return s.InEnvironment(e.Sender) }
	assumesNothing := func(c *charts.Chart) bool { return !slices.ContainsFunc(charts.EventsOf(c.Main), isOutside) }
	assumptions := slices.DeleteFunc(slices.Clone(s.Universal()), assumesNothing)
	if len(assumptions) < 2 || len(assumptions) > mostAssumptions {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, assumptionsTime)
	defer cancel()
	for _, c := range assumptions {
		start := &charts.Chart{Existential: true, Main: c.Prechart, Restricts: c.Events(), RestrictsAll: c.RestrictsAll}
		runs, err := exampleSearch(ctx, only(s, assumptions), start, s.Events())
		if err != nil {
			return never
		}
		engine := symbolic.New(runs.Game)
		engine.MaxNodes = fewNodes
		found, err := runs.find(ctx, engine)
		if err != nil {
			return never
		}
		if found == nil {
			never = append(never, c)
		}
	}
	return never
}
