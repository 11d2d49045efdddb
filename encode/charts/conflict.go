package charts

import (
	"context"
	"errors"
	"slices"

	"sabot/internal/limit"
	"sabot/logic/charts"
)

// minimal returns a part of a list that suffices, but not without any one of its members. The whole list must suffice.
// It drops long stretches first.
func minimal[T any](kept []T, suffices func([]T) (bool, error)) ([]T, error) {
	// A chart can also bind the environment, so that one which was needed may not be once another has gone.
	dropped := false
	for stretch := len(kept); stretch > 1 || dropped; {
		stretch = max(stretch/2, 1)
		dropped = false
		for i := 0; i < len(kept); {
			rest := slices.Concat(kept[:i], kept[min(i+stretch, len(kept)):])
			enough, err := suffices(rest)
			if err != nil {
				return nil, err
			}
			if enough {
				kept = rest
				dropped = true
			} else {
				i += stretch
			}
		}
	}
	return kept, nil
}

func without[T comparable](list, others []T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(member T) bool { return slices.Contains(others, member) })
}

// only returns a specification with other charts.
func only(s *charts.Spec, list []*charts.Chart) *charts.Spec {
	part := *s
	part.Charts = list
	return &part
}

// conflict returns some charts of an unrealizable specification that are unrealizable on their own, and are not
// without any one of them.
//
// Some charts conflict only for want of an assumption that another makes, and the user has dealt with those. So it
// prefers charts that the system cannot obey although the environment keeps to all.
func conflict(ctx context.Context, s *charts.Spec, t terms) ([]*charts.Chart, error) {
	alone := func(list []*charts.Chart) (bool, error) {
		wins, _, err := systemWins(ctx, only(s, list), t)
		return !wins, err
	}
	amongAll := func(list []*charts.Chart) (bool, error) {
		lenient := t
		lenient.waived = without(s.Charts, list)
		lenient.maxNodes = fewNodes
		solved, err := solveContest(ctx, s, lenient)
		return err == nil && !solved.Realizable, err
	}
	first, err := minimal(s.Charts, alone)
	if err != nil || len(first) == len(s.Charts) {
		return first, err
	}
	better, err := refine(first, s.Charts, amongAll, alone)
	if errors.Is(err, limit.ErrTooLarge) {
		return first, nil
	}
	return better, err
}

// refine returns first if it passes a strict test. Otherwise it looks, in a minimal part of all that does, for one
// that is minimal for a loose test.
func refine[T any](first, all []T, strict, loose func([]T) (bool, error)) ([]T, error) {
	passes, err := strict(first)
	if passes || err != nil {
		return first, err
	}
	core, err := minimal(all, strict)
	if err != nil {
		return nil, err
	}
	passes, err = loose(core)
	if !passes || err != nil {
		return first, err
	}
	return minimal(core, loose)
}

// inconsistency returns a minimal set of charts that no run satisfies, given that none satisfies the universal ones
// and a goal, which may be nil. The runs may also use the events of more.
func inconsistency(
	ctx context.Context, s *charts.Spec, goal *charts.Chart, more []charts.Event,
) ([]*charts.Chart, error) {
	suspects := s.Universal()
	if goal != nil {
		suspects = append(suspects, goal)
	}
	return minimal(suspects, func(list []*charts.Chart) (bool, error) {
		shown := goal
		if !slices.Contains(list, goal) {
			shown = nil
		}
		kind := traceKind{compile: func(ctx context.Context) (*search, error) {
			return exampleSearch(ctx, only(s, list), shown, more)
		}}
		found, err := kind.find(ctx)
		return found == nil, err
	})
}

// neededUnasked is for a specification that has no prompted controller. It returns a minimal set of events with which
// there is one that sends only these unasked, or nil if there is no correct automaton at all.
func neededUnasked(ctx context.Context, s *charts.Spec) ([]charts.Event, error) {
	wins, _, err := systemWins(ctx, s, termsOf(true))
	if !wins || err != nil {
		return nil, err
	}
	own := eventsOfKind(s.Events(), func(e charts.Event) bool { return sends(s, nil, e) })
	return minimal(own, func(free []charts.Event) (bool, error) {
		needsPrompt := func(e charts.Event) bool { return !slices.Contains(free, e) }
		wins, _, err := systemWins(ctx, s, terms{needsPrompt: needsPrompt})
		return wins, err
	})
}
