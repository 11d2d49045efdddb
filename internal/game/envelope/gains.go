package envelope

import (
	"slices"

	"sabot/internal/game/round"
	"sabot/internal/work"
	"sabot/logic"
)

// What an attacker gains is a least fixpoint. Over symbolic values one cannot follow a queue, so it is found by sweeps
// over all states. Each sweep but the last gains a state, so there are fewer sweeps than states.

// Gains work out what an attacker gains in a graph with AND states, over any Boolean algebra.
type Gains[L comparable] struct {
	algebra  round.Gates[L]
	gates    []logic.Gate
	premises [][]premise[L] // by state; for an AND state they are its listed predecessors, whatever is there
}

// A premise is a state from which another can be entered, and whether some arc between them is there.
type premise[L any] struct {
	from  logic.State
	there L
}

// NewGains takes a function that says, for each arc in a state's Row, whether it is there.
func NewGains[L comparable](e *Envelope, algebra round.Gates[L], present func(logic.State) []L) Gains[L] {
	g := Gains[L]{algebra, e.arena.Model().Gates(), make([][]premise[L], e.arena.NumStates())}
	for _, s := range e.States() {
		for arc := range e.arena.Listed(s) {
			g.add(arc, algebra.Or())
		}
		for i, there := range present(s) {
			arc := e.Row(s)[i]
			if g.gates[arc.To] == logic.OrGate || e.arena.Kind(arc.Own) == logic.EdgeSwitch {
				g.add(arc, there)
			}
		}
	}
	return g
}

// add notes an arc as a premise of its target. Parallel arcs make one premise, and a loop makes none.
func (g Gains[L]) add(arc logic.Arc, there L) {
	if arc.From == arc.To {
		return
	}
	list := g.premises[arc.To]
	last := len(list) - 1
	if last >= 0 && list[last].from == arc.From {
		list[last].there = g.algebra.Or(list[last].there, there)
	} else {
		g.premises[arc.To] = append(list, premise[L]{arc.From, there})
	}
}

// All returns whether the operand holds in all that is gained from the start. Both are given by state, and some state
// is the start.
func (g Gains[L]) All(meter *work.Meter, start, operand []L) L {
	a := g.algebra
	given := slices.Clone(start)
	for s, gate := range g.gates {
		if gate == logic.FactGate {
			given[s] = a.And()
		}
	}
	return g.includes(operand, g.from(meter, given))
}

// from returns, by state, whether it is gained from the given ones.
func (g Gains[L]) from(meter *work.Meter, given []L) []L {
	gained := slices.Clone(given)
	changed := true
	for sweeps := 1; sweeps < len(gained) && changed && meter.Spend(1); sweeps++ {
		changed = g.sweep(given, gained)
	}
	return gained
}

// includes returns whether one set of states has all those of another.
func (g Gains[L]) includes(outer, inner []L) L {
	a := g.algebra
	inside := make([]L, len(inner))
	for s := range inner {
		inside[s] = a.Or(a.Not(inner[s]), outer[s])
	}
	return a.And(inside...)
}

// sweep updates what is gained, state by state, and reports whether anything changed.
func (g Gains[L]) sweep(given, gained []L) (changed bool) {
	a := g.algebra
	for s, gate := range g.gates {
		met := make([]L, len(g.premises[s]))
		for i, p := range g.premises[s] {
			met[i] = a.And(gained[p.from], p.there)
		}
		value := given[s]
		if gate == logic.OrGate {
			value = a.Or(append(met, value)...)
		} else if gate == logic.AndGate && len(met) > 0 {
			value = a.Or(a.And(met...), value)
		}
		changed = changed || value != gained[s]
		gained[s] = value
	}
	return changed
}
