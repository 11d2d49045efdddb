package symbolic

import (
	"context"
	"slices"
	"sort"

	"sabot/internal/limit"
	"sabot/qbf/bdd"
)

// A Machine is a winning strategy with its states listed: for each, the steps that it leaves possible. It starts in 0.
//
// A state of the system's machine has each step of the environment, and the one that the system takes. A state of the
// environment's has the one step that it takes, or, where it yields, each step of the system.
type Machine [][]Arc

// An Arc is an action, and the state of a Machine that it leads to.
type Arc struct {
	Action int64
	To     int
}

// A position is a state of the game, with the condition that the strategy is working on.
type position struct {
	values []bool
	aim    int
}

// A tactic returns the steps that a strategy leaves possible, and the aim that it has after each.
type tactic func(at position, env, sys []departure) (steps []departure, aims []int)

// Machine returns the winner's strategy in a game with one initial state. Past maxStates, the error is a limit.
func (s *Solution) Machine(ctx context.Context, maxStates int) (m Machine, err error) {
	e := s.e
	err = e.Run(ctx, func() {
		choose := s.resistance()
		if s.Realizable {
			choose = s.control()
		}
		type key struct {
			state string
			aim   int
		}
		var positions []position
		index := map[key]int{}
		number := func(at position) int {
			state := make([]byte, len(e.now)/8+1)
			for i, v := range e.now {
				if at.values[v] {
					state[i/8] |= 1 << (i % 8)
				}
			}
			k := key{string(state), at.aim}
			if _, known := index[k]; !known {
				index[k], positions = len(positions), append(positions, at)
			}
			return index[k]
		}
		number(position{e.Pick(e.Initial()), 0})
		for len(m) < len(positions) {
			if len(positions) > maxStates {
				e.Fail(limit.Errorf("the strategy has more than %d states, the limit", maxStates))
			}
			mark, at := e.Mark(), positions[len(m)]
			state := e.Cube(e.now, at.values)
			steps, aims := choose(at, s.env.departures(state), s.sys.departures(state))
			arcs := make([]Arc, len(steps))
			for i, step := range steps {
				arcs[i] = Arc{step.action, number(position{s.target(step), aims[i]})}
			}
			m = append(m, arcs)
			e.Release(mark)
		}
	})
	return m, err
}

// target returns the state after a step.
func (s *Solution) target(step departure) []bool {
	values := make([]bool, len(step.values))
	for i, v := range s.e.now {
		values[v] = step.values[s.e.next[i]]
	}
	return values
}

func (s *Solution) meets(step departure, c condition) bool {
	return s.e.Holds(c.states, step.values) || s.e.Holds(c.actions, step.values)
}

// pending returns the first of conditions from aim on, and round again, that a state does not meet; or 0.
func (s *Solution) pending(conditions []condition, aim int, state []bool) int {
	for i := range conditions {
		if next := (aim + i) % len(conditions); !s.e.Holds(conditions[next].states, state) {
			return next
		}
	}
	return 0
}

// advance returns the aim after a step. It skips the conditions that the next step will meet in any case.
func (s *Solution) advance(conditions []condition, aim int, step departure) int {
	if s.meets(step, conditions[aim]) {
		aim++
	}
	return s.pending(conditions, aim, s.target(step))
}

// control is the system's tactic. It aims at the guarantees in turn, and steps down the rings of each.
func (s *Solution) control() tactic {
	type ring struct {
		left       bdd.Node
		assumption condition
	}
	e, guarantees := s.e, s.guarantees
	if len(guarantees) == 0 {
		guarantees = []condition{always}
	}
	rings := make([][]ring, len(guarantees))
	return func(at position, env, sys []departure) ([]departure, []int) {
		if rings[at.aim] == nil {
			p := s.pursue(guarantees[at.aim], s.winning)
			rings[at.aim] = []ring{{left: e.Pin(p.open)}}
			p.attract(func(left bdd.Node, assumption condition) {
				rings[at.aim] = append(rings[at.aim], ring{e.Pin(left), assumption})
			})
		}
		toward := rings[at.aim]
		rank := func(state []bool) int {
			return sort.Search(len(toward), func(i int) bool { return !e.Holds(toward[i].left, state) })
		}
		here := rank(at.values)
		best, least := departure{}, here+1
		for _, step := range sys {
			target := s.target(step)
			r := rank(target)
			if s.meets(step, guarantees[at.aim]) {
				r = -1
			}
			if e.Holds(s.winning, target) && r < least && (r < here || !s.meets(step, toward[here].assumption)) {
				best, least = step, r
			}
		}
		steps := append(env, best)
		aims := make([]int, len(steps))
		for i, step := range steps {
			aims[i] = s.advance(guarantees, at.aim, step)
		}
		return steps, aims
	}
}

// resistance is the environment's tactic. Within a loss it withholds the guarantee, and aims at the assumptions in turn.
// It leaves a loss only for an earlier one.
func (s *Solution) resistance() tactic {
	e := s.e
	delays := map[[2]int][]bdd.Node{} // by loss and assumption: the states that are more than 0, 1, 2, ... steps from it
	return func(at position, env, sys []departure) (steps []departure, aims []int) {
		k := sort.Search(len(s.losses), func(i int) bool { return !e.Holds(s.losses[i].after, at.values) })
		l, assumption, key := s.losses[k], s.assumptions[at.aim], [2]int{k, at.aim}
		if _, known := delays[key]; !known {
			p := s.pursue(l.guarantee, l.before)
			delays[key] = nil
			p.outwait(e.And(p.open, l.after.Not()), assumption, func(x bdd.Node) { delays[key] = append(delays[key], e.Pin(x)) })
		}
		rank := func(state []bool) int {
			return sort.Search(len(delays[key]), func(i int) bool { return !e.Holds(delays[key][i], state) })
		}
		spoils := func(step departure) bool {
			target := s.target(step)
			if !e.Holds(l.before, target) {
				return true
			}
			nearer := s.meets(step, assumption) || rank(target) < rank(at.values)
			return nearer && !s.meets(step, l.guarantee) && !e.Holds(l.after, target)
		}
		steps = sys
		if slices.ContainsFunc(sys, func(step departure) bool { return !spoils(step) }) {
			steps = env[slices.IndexFunc(env, spoils):][:1]
		}
		for _, step := range steps {
			aims = append(aims, s.advance(s.assumptions, at.aim, step))
		}
		return steps, aims
	}
}
