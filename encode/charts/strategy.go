package charts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sabot/encode/symbolic"
	"sabot/internal/limit"
	"sabot/logic/charts"
	"sabot/qbf"
)

// MaxStates bounds a strategy as it is listed, before it is made smaller.
const MaxStates = 20_000

// A table is a deterministic automaton that starts in state 0: the edges of each state. Those of different states come
// in one order of events.
type table [][]charts.Edge

func (o *solvedContest) table(machine symbolic.Machine) table {
	t := make(table, len(machine))
	for from, arcs := range machine {
		for _, arc := range arcs {
			t[from] = append(t[from], charts.Edge{From: from, To: arc.To, Event: o.event(arc.Action)})
		}
	}
	return t
}

// counterStrategy returns how the environment wins an unrealizable specification. A state with an edge for an event
// of the environment's sends that. Any other yields, and has an edge for idle and for each event of the system's that
// the contest leaves open.
func (o *solvedContest) counterStrategy(ctx context.Context) (table, error) {
	machine, err := o.CounterStrategy(ctx, MaxStates)
	if err != nil {
		return nil, err
	}
	return o.table(machine).minimise(), nil
}

// controller returns a small correct automaton for a realizable specification. It is the best of the game's
// strategies, unless a short search by SAT finds a smaller one.
func (o *solvedContest) controller(ctx context.Context) (*charts.Automaton, error) {
	best, err := o.bestStrategy(ctx)
	if err != nil && !errors.Is(err, limit.ErrTooLarge) {
		return nil, err
	}
	fewer := MaxStates
	if best != nil {
		fewer = len(best.States) - 1
	}
	s := o.newSynthesis(ctx)
	s.maxNodes = fewNodes
	smaller, stopped := s.attempt(fewer)
	switch {
	case stopped != nil && !errors.Is(stopped, limit.ErrTooLarge):
		return nil, stopped
	case smaller != nil:
		return smaller[0], nil
	}
	return best, err
}

func (o *solvedContest) newSynthesis(ctx context.Context) *synthesis {
	s := newSynthesis(ctx, o.spec, wholeSystem)
	s.prompted = !o.isPlain()
	return s
}

// fewNodes bounds the diagrams of work that one can do without, such as a check that could only make a correct
// controller smaller.
const fewNodes = 1 << 18

// A strategy may be listed with so many times the states of the best, as merging will save some.
const slack = 8

// bestStrategy returns the smallest automaton that passes the check, of strategies in several styles.
func (o *solvedContest) bestStrategy(ctx context.Context) (best *charts.Automaton, err error) {
	if !o.isPlain() {
		return o.bestPrompted(ctx)
	}
	s := o.newSynthesis(ctx)
	// A system that serves everyone in turn need not notice who asks. One that waits to be asked must remember it.
	unawaited := o.isOfKind(func(e charts.Event) bool { return o.awaited.Index(e) < 0 })
	most := MaxStates
	styles := []symbolic.Style{{Ignored: unawaited, Patient: true}, {Ignored: unawaited}, {Forgetful: true}, {}}
	for _, style := range styles {
		machine, err := o.Strategy(ctx, style, most)
		switch {
		case errors.Is(err, symbolic.ErrNoStep):
			continue
		case errors.Is(err, limit.ErrTooLarge) && best != nil:
			return best, nil // the later styles remember more
		case err != nil:
			return nil, err
		}
		// The system may often ignore the environment's forbidden events, which saves the states that send in turn.
		for _, inTurn := range []bool{true, false} {
			candidate := o.complete(o.table(machine), style, inTurn).minimise().controller(o.spec, nil)
			if best != nil && len(candidate.States) >= len(best.States) {
				continue
			}
			correct := inTurn && style == symbolic.Style{} // by construction
			if !correct {
				fault, err := s.findFault([]*charts.Automaton{candidate})
				if err != nil && !errors.Is(err, limit.ErrTooLarge) {
					return nil, err
				}
				correct = err == nil && fault == nil
			}
			if !correct {
				break
			}
			best = candidate
			most = min(slack*len(candidate.States), most)
			s.maxNodes = fewNodes
		}
	}
	return best, nil
}

// bestPrompted is bestStrategy for a prompted system, which cannot ignore who asks.
func (o *solvedContest) bestPrompted(ctx context.Context) (best *charts.Automaton, err error) {
	s := o.newSynthesis(ctx)
	s.maxNodes = fewNodes
	consider := func(whole table, surelyCorrect bool) {
		candidate := whole.minimise().controller(o.spec, nil)
		isSmaller := best == nil || len(candidate.States) < len(best.States)
		if isSmaller && (surelyCorrect || s.accepts(candidate)) {
			best = candidate
		}
	}
	var tooLarge error
	for _, style := range []symbolic.Style{{Forgetful: true}, {}} {
		machine, err := o.Strategy(ctx, style, MaxStates)
		switch {
		case errors.Is(err, symbolic.ErrNoStep):
			continue
		case errors.Is(err, limit.ErrTooLarge) && best != nil:
			return best, nil
		case err != nil:
			return nil, err
		}
		consider(o.complete(o.table(machine), style, false), false) // it ignores the environment's faults
		for _, resumes := range []bool{true, false} {
			most := MaxStates
			if best != nil {
				most = min(slack*len(best.States), most)
			}
			whole, err := withAftermath(ctx, o.spec, o.table(machine).minimise(), resumes, most)
			switch {
			case errors.Is(err, limit.ErrTooLarge):
				tooLarge = err
			case err != nil:
				return nil, err
			default:
				consider(whole, !resumes && style == symbolic.Style{})
			}
		}
	}
	if best == nil {
		return nil, tooLarge
	}
	return best, nil
}

// complete gives each state an edge for each event of the environment's. A forbidden one is ignored, or else leads to
// states that send, in turn, each event that the system can owe.
func (o *solvedContest) complete(t table, style symbolic.Style, inTurn bool) table {
	isHeeded := func(e charts.Event) bool { return style.Ignored == qbf.False || o.awaited.Index(e) >= 0 }
	outside := eventsOfKind(o.alphabet.Events, func(e charts.Event) bool { return o.spec.InEnvironment(e.Sender) })
	sent := owable(o.spec)
	firstInTurn := len(t)
	for i, e := range sent {
		t = append(t, []charts.Edge{{To: firstInTurn + (i+1)%len(sent), Event: e}})
	}
	for from, rest := range t {
		turnsToSending := inTurn && from < firstInTurn && len(sent) > 0
		var edges []charts.Edge
		for _, e := range outside {
			switch {
			case rest[0].Event == e:
				edges = append(edges, rest[0])
				rest = rest[1:]
			case turnsToSending && isHeeded(e):
				edges = append(edges, charts.Edge{To: firstInTurn, Event: e})
			default:
				edges = append(edges, charts.Edge{To: from, Event: e})
			}
		}
		t[from] = append(edges, rest...)
	}
	return t
}

// minimise merges the states that behave alike, and drops those that cannot be reached.
func (t table) minimise() table {
	class := t.classes()
	var merged table
	index := map[int]int{class[0]: 0}                      // by class
	for members := []int{0}; len(merged) < len(members); { // one state of each class that has been reached
		from := len(merged)
		var edges []charts.Edge
		for _, edge := range t[members[from]] {
			if _, known := index[class[edge.To]]; !known {
				index[class[edge.To]] = len(members)
				members = append(members, edge.To)
			}
			edges = append(edges, charts.Edge{From: from, To: index[class[edge.To]], Event: edge.Event})
		}
		merged = append(merged, edges)
	}
	return merged
}

// classes gives the same number to the states that behave alike. This is Moore's refinement: all begin in one class,
// and a class splits while its states differ in their events, or in the classes that those lead to.
func (t table) classes() []int {
	var events charts.Alphabet
	class := make([]int, len(t))
	for count := 0; ; {
		refined := make([]int, len(t))
		number := map[string]int{} // by behaviour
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
		if len(number) == count {
			return class
		}
		class = refined
		count = len(number)
	}
}

// controller returns the automaton of some agents, or of the whole system, without the loops that go without saying.
func (t table) controller(s *charts.Spec, agents []string) *charts.Automaton {
	matters := func(edge charts.Edge) bool { return edge.From != edge.To || sends(s, agents, edge.Event) }
	return t.automaton(agents, matters)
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
