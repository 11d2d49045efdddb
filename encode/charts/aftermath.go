package charts

import (
	"context"
	"slices"

	"sabot/encode/symbolic"
	"sabot/internal/limit"
	"sabot/logic/charts"
)

// A strategy of the contest ends where the environment sends a forbidden event. From there on a prompted controller
// sends its allowed and owed events in turn, and idles when there are none. So it has to know what these are.

// An aftermath completes a strategy with what follows the environment's faults.
type aftermath struct {
	*arena   // of the ledger
	ledger   *symbolic.Explorer
	spec     *charts.Spec
	strategy table

	phases []phase
	index  map[phase]int
	// resumed has the phases of the strategy that take the place of some after a fault. It is nil if none are to.
	resumed map[phase]phase
}

// A phase is a state of the controller.
type phase struct {
	strategy int // its state, or afterFault
	ledger   int
	sends    int64 // the action
}

const afterFault = -1

// withAftermath returns a prompted strategy with an edge for each event of the environment's in each state. If it
// resumes, it goes back to the strategy where that would do the same, which is smaller but not sure to be correct.
func withAftermath(ctx context.Context, s *charts.Spec, strategy table, resumes bool, maxStates int) (table, error) {
	a := newArena(ctx)
	unasked, err := a.newLedger(s, nil)
	if err != nil {
		return nil, err
	}
	var whole table
	err = symbolic.New(a.Game).Explore(ctx, unasked.Not(), func(ledger *symbolic.Explorer) {
		m := &aftermath{arena: a, ledger: ledger, spec: s, strategy: strategy, index: map[phase]int{}}
		m.number(m.following(0, 0))
		if resumes {
			m.findResumptions(maxStates)
		}
		for len(whole) < len(m.phases) && len(m.phases) <= maxStates && ctx.Err() == nil {
			whole = append(whole, m.edges(len(whole)))
		}
		if len(whole) < len(m.phases) {
			whole = nil
		}
	})
	switch {
	case err != nil || whole != nil:
		return whole, err
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, limit.Errorf("the controller has more than %d states, the limit", maxStates)
}

// findResumptions lists the phases before any fault, and lets the first that fits stand for each one after a fault.
func (m *aftermath) findResumptions(maxStates int) {
	m.resumed = map[phase]phase{}
	for i := 0; i < len(m.phases) && i <= maxStates; i++ {
		at := m.phases[i]
		twin := phase{afterFault, at.ledger, at.sends}
		_, known := m.resumed[twin]
		if !known {
			m.resumed[twin] = at
		}
		for _, arc := range m.steps(at) {
			to := m.after(at, arc)
			if to.strategy != afterFault {
				m.number(to)
			}
		}
	}
}

func (m *aftermath) number(p phase) int {
	_, known := m.index[p]
	if !known {
		m.index[p] = len(m.phases)
		m.phases = append(m.phases, p)
	}
	return m.index[p]
}

func (m *aftermath) edges(from int) (edges []charts.Edge) {
	at := m.phases[from]
	for _, arc := range m.steps(at) {
		to := m.after(at, arc)
		earlier, resumes := m.resumed[to]
		if resumes {
			to = earlier
		}
		edges = append(edges, charts.Edge{From: from, To: m.number(to), Event: m.event(arc.Action)})
	}
	return edges
}

// steps returns those of the environment, and last the one that the controller takes.
func (m *aftermath) steps(at phase) []symbolic.Arc {
	var heard, sent []symbolic.Arc
	for _, arc := range m.ledger.Arcs(at.ledger) {
		switch {
		case m.spec.InEnvironment(m.event(arc.Action).Sender):
			heard = append(heard, arc)
		case arc.Action == at.sends:
			sent = append(sent, arc)
		}
	}
	return append(heard, sent...)
}

func (m *aftermath) after(at phase, step symbolic.Arc) phase {
	if at.strategy != afterFault {
		edges := m.strategy[at.strategy]
		i := slices.IndexFunc(edges, func(edge charts.Edge) bool { return edge.Event == m.event(step.Action) })
		if i >= 0 {
			return m.following(edges[i].To, step.To)
		}
	}
	if step.Action == at.sends {
		return m.inTurn(at.sends+1, step.To)
	}
	return m.inTurn(at.sends, step.To)
}

// following returns the phase that follows a state of the strategy.
func (m *aftermath) following(state, ledger int) phase {
	edges := m.strategy[state]
	return phase{state, ledger, m.action(edges[len(edges)-1].Event)}
}

// inTurn returns the phase after a fault that sends the first prompted event from an action on, and round again.
func (m *aftermath) inTurn(first int64, ledger int) phase {
	var prompted []int64
	for _, arc := range m.ledger.Arcs(ledger) {
		if sends(m.spec, nil, m.event(arc.Action)) {
			prompted = append(prompted, arc.Action)
		}
	}
	if prompted == nil {
		return phase{afterFault, ledger, m.action(charts.Idle)}
	}
	next, _ := slices.BinarySearch(prompted, first)
	return phase{afterFault, ledger, prompted[next%len(prompted)]}
}

// action returns the first action that stands for an event.
func (a *arena) action(e charts.Event) int64 {
	if e == charts.Idle {
		return 0
	}
	return int64(a.idles + a.alphabet.Index(e))
}
