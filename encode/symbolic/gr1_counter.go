package symbolic

import (
	"context"
	"slices"
	"sort"

	"sabot/qbf/bdd"
)

// Each state that the system loses was given up in one loss, for one guarantee. Within a loss the environment withholds
// that guarantee, and aims at the assumptions in turn. It leaves a loss only for an earlier one, so the play ends up in
// one of them for good, and there the environment is live and the system is not.

// CounterStrategy returns how the environment wins a game with one initial state. Each state has the one step that it
// takes, or, where it yields, each step of the system. Past maxStates, the error is a limit.
func (s *Solution) CounterStrategy(ctx context.Context, maxStates int) (m Machine, err error) {
	p := &environmentPlayer{Solution: s, delays: map[errand][]bdd.Node{}}
	err = s.e.Run(ctx, func() { m = s.list(position{states: s.e.Initial()}, p.play, maxStates) })
	return m, err
}

type environmentPlayer struct {
	*Solution
	delays map[errand][]bdd.Node // the states that are more than 0, 1, 2, ... steps from meeting the assumption
}

// An errand is an assumption to be met within a loss, both by their indices.
type errand struct{ loss, assumption int }

// play is a tactic. The environment yields if every step of the system then suits it.
func (p *environmentPlayer) play(at position, emit func(int64, position)) {
	e := p.e
	here := e.Pick(at.states)
	lostIn := sort.Search(len(p.losses), func(i int) bool { return !e.Holds(p.losses[i].after, here) })
	lost := p.losses[lostIn]
	assumption := p.assumptions[at.aim]
	delays := p.delaysOf(errand{lostIn, at.aim})
	distance := func(state []bool) int {
		return sort.Search(len(delays), func(i int) bool { return !e.Holds(delays[i], state) })
	}
	suits := func(step departure) bool {
		target := e.target(step)
		if !e.Holds(lost.before, target) { // it lies in an earlier loss
			return true
		}
		nearer := p.meets(step, assumption) || distance(target) < distance(here)
		return nearer && !p.meets(step, lost.guarantee) && !e.Holds(lost.after, target)
	}
	steps := p.sys.departures(at.states)
	if slices.ContainsFunc(steps, func(step departure) bool { return !suits(step) }) {
		own := p.env.departures(at.states)
		steps = []departure{own[slices.IndexFunc(own, suits)]}
	}
	for _, step := range steps {
		target := e.Cube(e.now, e.target(step))
		aim := at.aim
		if p.meets(step, assumption) {
			aim++
		}
		emit(step.action, position{target, p.pending(p.assumptions, aim, target)})
	}
}

func (p *environmentPlayer) delaysOf(key errand) []bdd.Node {
	delays, known := p.delays[key]
	if known {
		return delays
	}
	lost := p.losses[key.loss]
	chase := p.pursue(lost.guarantee, lost.before)
	left := p.e.And(chase.open, lost.after.Not())
	chase.outwait(left, p.assumptions[key.assumption], func(held bdd.Node) { delays = append(delays, p.e.Pin(held)) })
	p.delays[key] = delays
	return delays
}

func (p *environmentPlayer) meets(step departure, c condition) bool {
	return p.e.Holds(c.states, step.values) || p.e.Holds(c.actions, step.values)
}

// target returns the state after a step.
func (e *Engine) target(step departure) []bool {
	values := make([]bool, len(step.values))
	for i, v := range e.now {
		values[v] = step.values[e.next[i]]
	}
	return values
}
