package symbolic

import (
	"context"

	"sabot/qbf"
	"sabot/qbf/bdd"
)

// An Explorer lists the states of a deterministic game with one player and one initial state, as far as they are asked
// for. It numbers them as it comes to them, from 0.
type Explorer struct {
	steps  *interleaving
	states []bdd.Node
	index  map[bdd.Node]int
	arcs   map[int][]Arc
}

// Explore calls use with an explorer of the steps that meet a condition on Now and the action. Like Run, it leaves use
// in the middle if ctx ends or the diagrams outgrow their limit.
func (e *Engine) Explore(ctx context.Context, allowed qbf.Lit, use func(*Explorer)) error {
	return e.Run(ctx, func() {
		x := &Explorer{steps: e.interleave(allowed), index: map[bdd.Node]int{}, arcs: map[int][]Arc{}}
		x.number(e.Initial())
		use(x)
	})
}

// Arcs returns the steps from a state, by increasing action.
func (x *Explorer) Arcs(from int) []Arc {
	arcs, known := x.arcs[from]
	if known {
		return arcs
	}
	e := x.steps.Engine
	defer e.Release(e.Mark())
	for _, step := range x.steps.departures(x.states[from]) {
		arcs = append(arcs, Arc{step.action, x.number(e.Cube(e.now, e.target(step)))})
	}
	x.arcs[from] = arcs
	return arcs
}

func (x *Explorer) number(state bdd.Node) int {
	_, known := x.index[state]
	if !known {
		x.index[state] = len(x.states)
		x.states = append(x.states, x.steps.Pin(state))
	}
	return x.index[state]
}
