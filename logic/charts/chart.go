// Package charts has Live Sequence Charts, after Bontemps and Schobbens: their PlantUML form, the traces and automata
// that are checked against them, and the monitor that follows a trace. The page docs/charts.md defines the terms.
package charts

import (
	"errors"
	"fmt"
	"slices"

	"sabot/internal/collect"
	"sabot/internal/place"
	"sabot/logic"
)

// A Spec is a set of charts. The agents that are not in its environment are the system.
type Spec struct {
	File        string // what messages call it
	Charts      []*Chart
	Agents      []string // sorted
	Environment []string // sorted
}

// A Chart is universal: each word of its prechart must be followed by a word of its main group. Or it is existential:
// an example, whose words are those of Main.
type Chart struct {
	Name           string
	Line           int
	Existential    bool
	Prechart, Main []Item
	Restricts      []Event // besides those of the groups
	RestrictsAll   bool
}

// An Item is a message, or a fragment with branches.
type Item struct {
	Kind     Kind
	Event    Event
	Branches [][]Item
}

// A Kind is a kind of Item.
type Kind uint8

// The kinds. An opt is an Alt with an empty branch, and a loop is written out.
const (
	Message Kind = iota
	Par          // all branches, in any order: a coregion
	Alt          // one branch
)

// Messages returns an item for each event.
func Messages(events ...Event) []Item {
	items := make([]Item, len(events))
	for i, e := range events {
		items[i].Event = e
	}
	return items
}

// EventsOf returns the event of each message, in the order written.
func EventsOf(items []Item) (events []Event) {
	for _, item := range items {
		if item.Kind == Message {
			events = append(events, item.Event)
		}
		for _, branch := range item.Branches {
			events = append(events, EventsOf(branch)...)
		}
	}
	return events
}

// Events returns the events that c names, each once.
func (c *Chart) Events() []Event {
	var named Alphabet
	named.Add(slices.Concat(EventsOf(c.Prechart), EventsOf(c.Main), c.Restricts)...)
	return named.Events
}

// Events returns the events that the charts name, each once.
func (s *Spec) Events() []Event {
	var named Alphabet
	for _, c := range s.Charts {
		named.Add(c.Events()...)
	}
	return named.Events
}

// Universal returns the universal charts.
func (s *Spec) Universal() []*Chart {
	return slices.DeleteFunc(slices.Clone(s.Charts), func(c *Chart) bool { return c.Existential })
}

// Existential returns the existential charts.
func (s *Spec) Existential() []*Chart {
	return slices.DeleteFunc(slices.Clone(s.Charts), func(c *Chart) bool { return !c.Existential })
}

// RequireRule returns an error if there is no universal chart, so that every run and every system would pass.
func (s *Spec) RequireRule() error {
	if len(s.Universal()) > 0 {
		return nil
	}
	return faultAt(s.File, 0, errors.New("there is no rule to check, as every chart is an example; "+
		"put a rule's trigger in a group prechart, and what must follow in a group main"))
}

// InEnvironment reports whether an agent belongs to the environment.
func (s *Spec) InEnvironment(agent string) bool {
	_, found := slices.BinarySearch(s.Environment, agent)
	return found
}

// SetEnvironment replaces the list of the environment's agents.
func (s *Spec) SetEnvironment(agents []string) error {
	for _, agent := range agents {
		if !slices.Contains(s.Agents, agent) {
			return faultAt(s.File, 0, fmt.Errorf("no agent is called %.80q%s", agent, suggest(agent, s.Agents)))
		}
	}
	s.Environment = slices.Compact(slices.Sorted(slices.Values(agents)))
	return nil
}

// Lookup returns the event that text stands for, which is idle or is named in a chart.
func (s *Spec) Lookup(text string) (Event, error) {
	e, err := ParseEvent(text)
	if err != nil || e == Idle || slices.Contains(s.Events(), e) {
		return e, err
	}
	names := collect.Map(s.Events(), Event.String)
	return e, fmt.Errorf("no chart has the event %.80q%s", e.String(), suggest(e.String(), names))
}

func suggest(typed string, names []string) string {
	near, ok := logic.Nearest(typed, names)
	if ok {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}

// An Error is a fault in a file of charts, a trace or an automaton. It has a File, an Err and, if the fault has one
// place, a Line.
type Error = place.Error

// faultAt returns the Error on a line of a file, or with no one place if that is 0.
func faultAt(file string, line int, err error) error { return &Error{File: file, Line: line, Err: err} }
