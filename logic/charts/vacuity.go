package charts

import (
	"slices"
)

// ClosingOptions returns the events of the optional parts at the end of a universal chart's main group. An instance is
// over with its first word, so once the rest has come, nothing checks these.
func (c *Chart) ClosingOptions() []Event {
	if c.Existential {
		return nil
	}
	var events Alphabet
	events.Add(closingOptions(c.Main)...)
	return events.Events
}

func closingOptions(items []Item) (events []Event) {
	end := len(items)
	for end > 0 && isOptional(items[end-1]) {
		end--
	}
	if end > 0 {
		for _, branch := range items[end-1].Branches {
			events = append(events, closingOptions(branch)...)
		}
	}
	return append(events, EventsOf(items[end:])...)
}

// isOptional reports whether the empty word is one of an item's.
func isOptional(item Item) bool {
	isNeeded := func(branch []Item) bool {
		return slices.ContainsFunc(branch, func(inner Item) bool { return !isOptional(inner) })
	}
	switch item.Kind {
	case Alt:
		return slices.ContainsFunc(item.Branches, func(branch []Item) bool { return !isNeeded(branch) })
	case Par:
		return !slices.ContainsFunc(item.Branches, isNeeded)
	}
	return false
}

// NeverPrompted returns the events of the system's that no open instance can allow: those that occur only in precharts,
// in restricts, in existential charts or in a closing opt. A prompted system does not send them.
func (s *Spec) NeverPrompted() []Event {
	var prompted Alphabet
	for _, c := range s.Universal() {
		prompted.Add(c.allowable()...)
	}
	canCome := func(e Event) bool { return s.InEnvironment(e.Sender) || prompted.Index(e) >= 0 }
	return slices.DeleteFunc(s.Events(), canCome)
}

// allowable returns the events that an open instance may allow. It errs towards all those of the main group.
func (c *Chart) allowable() []Event {
	const mostStages = 1000
	if len(c.ClosingOptions()) == 0 {
		return EventsOf(c.Main)
	}
	main := NewStages(c.Main)
	var allowed Alphabet
	met := map[*Stage]bool{main.First: true}
	for stages := []*Stage{main.First}; len(stages) > 0; stages = stages[1:] {
		at := stages[0]
		if at.Complete {
			continue
		}
		for _, label := range main.Allowed(at) {
			allowed.Add(main.Labels.Events[label])
			next, err := main.After(at, label)
			if err != nil || len(met) > mostStages {
				return EventsOf(c.Main)
			}
			if !met[next] {
				met[next] = true
				stages = append(stages, next)
			}
		}
	}
	return allowed.Events
}
