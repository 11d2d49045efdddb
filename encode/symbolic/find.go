package symbolic

import (
	"context"
	"slices"

	"sabot/qbf"
	"sabot/qbf/bdd"
)

// A Condition is met by each step from a state that satisfies State, a literal on Now, and by each step whose action
// satisfies Action, a literal on the action alone.
type Condition struct{ State, Action qbf.Lit }

// A Query asks for a path from an initial state, in a game with one player whose action comes first in the order.
// The path is finite and ends with a step of Target. Or it is infinite, meets each of Fair again and again, and from
// some point on never meets one of Neglect.
type Query struct {
	Allowed       qbf.Lit // on Now and the action: it holds of every step but that of Target
	Target        qbf.Lit // on Now and the action
	Fair, Neglect []Condition
}

// A Run is the actions of a path: those of Stem, and then those of Loop for ever. A finite path has no loop.
type Run struct{ Stem, Loop []int64 }

// A Witness shows that a query has a path. It lasts as long as its engine.
type Witness struct {
	steps     *interleaving
	last      bdd.Node      // the states with an action of Target, if the path is finite
	ending    *interleaving // the steps of the loop, if it is not
	recurring bdd.Node      // the reachable states from which these are fair
	fair      []fairness
}

// Find returns a witness to q, or nil if there is no such path.
func (e *Engine) Find(ctx context.Context, q Query) (w *Witness, err error) {
	err = e.Run(ctx, func() { w = e.find(q) })
	return w, err
}

func (e *Engine) find(q Query) *Witness {
	steps := e.interleave(q.Allowed)
	var last bdd.Node
	if q.Target != qbf.False {
		last = e.Pin(e.Exists(steps.nextSet, e.interleave(q.Target).whole))
	}
	goal := e.Exists(steps.set, last)
	if goal == bdd.False && len(q.Neglect) == 0 {
		return nil
	}
	reached := steps.reach(goal)
	if e.And(reached, goal) != bdd.False {
		return &Witness{steps: steps, last: last}
	}
	for _, neglected := range q.Neglect {
		mark := e.Mark()
		w := &Witness{steps: steps, ending: steps.only(e.Condition(neglected.Action).Not())}
		for _, c := range q.Fair {
			w.fair = append(w.fair, fairness{e.Condition(c.State), w.ending.only(e.Condition(c.Action))})
		}
		w.recurring = e.recur(w.ending, e.And(reached, e.Condition(neglected.State).Not()), w.fair)
		if w.recurring != bdd.False {
			e.Pin(w.recurring)
			return w
		}
		e.Release(mark)
	}
	return nil
}

// Run returns the path. A finite one is as short as can be.
func (w *Witness) Run(ctx context.Context) (run Run, err error) {
	e := w.steps.Engine
	err = e.Run(ctx, func() {
		approach := tracer{e, w.steps, e.now, bdd.True}
		if w.ending == nil {
			path, _ := approach.shortestPath(e.Initial(), e.Exists(w.steps.set, w.last))
			end := len(path) - 1
			for i, state := range path[:end] {
				run.Stem = append(run.Stem, w.steps.between(state, path[i+1]))
			}
			run.Stem = append(run.Stem, e.Decode(e.Pick(e.And(path[end], w.last)), e.g.Action...)...)
			return
		}
		path, _ := approach.shortestPath(e.Initial(), w.recurring)
		circling := tracer{e, w.ending, e.now, w.recurring}
		stem, loop := approach.enter(e.Initial(), circling.fairCycle(path[len(path)-1], w.fair))
		strides := slices.Concat(stem, loop, loop[:1])
		var actions []int64
		for i, s := range strides[:len(strides)-1] {
			actions = append(actions, s.by.(*interleaving).between(s.state, strides[i+1].state))
		}
		run = Run{actions[:len(stem):len(stem)], actions[len(stem):]}
	})
	return run, err
}

// between returns the least action that leads from one state to another.
func (m *interleaving) between(from, to bdd.Node) int64 {
	defer m.Release(m.Mark())
	return m.departures(m.And(from, m.Twin(to)))[0].action
}
