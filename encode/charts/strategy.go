package charts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sabot/internal/limit"
	"sabot/logic/charts"
)

// MaxStates bounds a strategy as it is listed, before it is made smaller.
const MaxStates = 100_000

// A table is a deterministic automaton that starts in state 0: the edges of each state. Those of different states come
// in one order of events.
type table [][]charts.Edge

func (o *Outcome) table(ctx context.Context) (table, error) {
	machine, err := o.Machine(ctx, MaxStates)
	t := make(table, len(machine))
	for from, arcs := range machine {
		for _, arc := range arcs {
			t[from] = append(t[from], charts.Edge{From: from, To: arc.To, Event: o.event(arc.Action)})
		}
	}
	return t, err
}

// CounterStrategy returns how the environment wins an unrealizable specification. A state with an edge for an event of
// the environment's sends that. Any other yields, and has an edge for idle and for each event of the system's that is
// not forbidden.
func (o *Outcome) CounterStrategy(ctx context.Context) (*charts.Automaton, error) {
	t, err := o.table(ctx)
	if err != nil {
		return nil, err
	}
	return t.minimise().automaton(nil, func(charts.Edge) bool { return true }), nil
}

// Controller returns a small correct automaton for a realizable specification.
func (o *Outcome) Controller(ctx context.Context) (*charts.Automaton, error) {
	fewest, strategy := MaxStates, (*charts.Automaton)(nil)
	t, tooLarge := o.table(ctx)
	if tooLarge != nil && !errors.Is(tooLarge, limit.ErrTooLarge) {
		return nil, tooLarge
	}
	s := &synthesis{spec: o.spec, teams: [][]string{nil}}
	if tooLarge == nil {
		// Often the system may ignore a forbidden event of the environment's.
		strategy = o.complete(t, false).minimise().controller(o.spec, nil)
		_, correct, err := s.verify(ctx, []*charts.Automaton{strategy})
		if err != nil {
			return nil, err
		}
		if !correct {
			strategy = o.complete(t, true).minimise().controller(o.spec, nil)
		}
		fewest = len(strategy.States)
	}
	s.effort, s.budget = 0, shrinkingBudget
	smaller, err := s.run(ctx, fewest-1)
	switch {
	case err != nil:
		return nil, err
	case smaller != nil:
		return smaller[0], nil
	}
	return strategy, tooLarge
}

// complete gives each state an edge for each event of the environment's. A forbidden one is ignored, or else leads to
// states that send, in turn, each event that the system can owe.
func (o *Outcome) complete(t table, inTurn bool) table {
	var owed charts.Alphabet
	for _, chart := range o.spec.Universal() {
		owed.Add(charts.EventsOf(chart.Main)...)
	}
	outside := func(e charts.Event) bool { return o.spec.InEnvironment(e.Sender) }
	sent, first := slices.DeleteFunc(owed.Events, outside), len(t)
	t = slices.Clone(t)
	for i, e := range sent {
		t = append(t, []charts.Edge{{To: first + (i+1)%len(sent), Event: e}})
	}
	for from, edges := range t {
		t[from] = nil
		for _, e := range o.alphabet.Events {
			switch {
			case !outside(e):
			case edges[0].Event == e:
				t[from], edges = append(t[from], edges[0]), edges[1:]
			case inTurn && from < first && len(sent) > 0:
				t[from] = append(t[from], charts.Edge{To: first, Event: e})
			default:
				t[from] = append(t[from], charts.Edge{To: from, Event: e})
			}
		}
		t[from] = append(t[from], edges...)
	}
	return t
}

// minimise merges the states that behave alike, by Moore's refinement, and drops those that cannot be reached.
func (t table) minimise() table {
	var events charts.Alphabet
	class, classes := make([]int, len(t)), 0
	for {
		refined, number := make([]int, len(t)), map[string]int{}
		for state, edges := range t {
			var behaviour []byte
			for _, edge := range edges {
				events.Add(edge.Event)
				behaviour = fmt.Append(behaviour, events.Index(edge.Event), class[edge.To], " ")
			}
			if _, known := number[string(behaviour)]; !known {
				number[string(behaviour)] = len(number)
			}
			refined[state] = number[string(behaviour)]
		}
		if len(number) == classes {
			break
		}
		class, classes = refined, len(number)
	}
	var merged table
	index := map[int]int{class[0]: 0}
	for members := []int{0}; len(merged) < len(members); {
		var edges []charts.Edge
		for _, edge := range t[members[len(merged)]] {
			if _, known := index[class[edge.To]]; !known {
				index[class[edge.To]], members = len(members), append(members, edge.To)
			}
			edges = append(edges, charts.Edge{From: len(merged), To: index[class[edge.To]], Event: edge.Event})
		}
		merged = append(merged, edges)
	}
	return merged
}

// controller returns the automaton of some agents, or of the whole system, without the loops that go without saying.
func (t table) controller(s *charts.Spec, agents []string) *charts.Automaton {
	return t.automaton(agents, func(edge charts.Edge) bool { return edge.From != edge.To || sends(s, agents, edge.Event) })
}

// sends reports whether some agents, or else the system, send an event.
func sends(s *charts.Spec, agents []string, e charts.Event) bool {
	return e != charts.Idle && !s.InEnvironment(e.Sender) && (agents == nil || slices.Contains(agents, e.Sender))
}

func (t table) automaton(agents []string, keep func(charts.Edge) bool) *charts.Automaton {
	a := &charts.Automaton{File: "controller", Agents: agents}
	for state, edges := range t {
		a.States = append(a.States, fmt.Sprint("q", state))
		for _, edge := range edges {
			if keep(edge) {
				a.Edges = append(a.Edges, edge)
			}
		}
	}
	return a
}
