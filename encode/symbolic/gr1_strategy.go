package symbolic

import (
	"context"
	"errors"
	"slices"
	"sort"

	"sabot/internal/limit"
	"sabot/qbf"
	"sabot/qbf/bdd"
)

// A Machine is a strategy with its states listed: for each, the steps that it leaves possible. It starts in 0.
type Machine [][]Arc

// An Arc is an action, and the state of a Machine that it leads to.
type Arc struct {
	Action int64
	To     int
}

// A position is the states that the game may be in, with the condition that the strategy is working on.
type position struct {
	states bdd.Node
	aim    int
}

// A tactic emits the steps that a strategy leaves possible.
type tactic func(at position, emit func(action int64, to position))

func (s *Solution) list(start position, play tactic, maxStates int) (m Machine) {
	e := s.e
	positions, index := []position{start}, map[position]int{start: 0}
	for len(m) < len(positions) {
		if len(positions) > maxStates {
			e.Fail(limit.Errorf("the strategy has more than %d states, the limit", maxStates))
		}
		mark := e.Mark()
		var arcs []Arc
		play(positions[len(m)], func(action int64, to position) {
			if _, known := index[to]; !known {
				e.Pin(to.states)
				index[to], positions = len(positions), append(positions, to)
			}
			arcs = append(arcs, Arc{action, index[to]})
		})
		m = append(m, arcs)
		e.Release(mark)
	}
	return m
}

// pending returns the first of conditions from aim on, and round again, that some of states do not meet; or 0.
// The others will be met by the next step in any case.
func (s *Solution) pending(conditions []condition, aim int, states bdd.Node) int {
	for i := range conditions {
		if next := (aim + i) % len(conditions); !s.e.Implies(states, conditions[next].states) {
			return next
		}
	}
	return 0
}

// A Style says what a strategy of the system does without, to be smaller. Only the zero value is sure to win.
type Style struct {
	// Ignored, on the action, is the steps of the environment that it takes no notice of.
	Ignored qbf.Lit
	// Forgetful says that it always aims at the first guarantee that is not met, and not at each in turn.
	Forgetful bool
	// Patient says that it finishes what is sure to be due, and waits for the environment to do so, before it turns to a
	// guarantee that may be met already.
	Patient bool
}

// ErrNoStep is the error for a Style that leaves the system without a step that suits all states that it may be in.
var ErrNoStep = errors.New("the strategy knows too little to choose a step")

// Strategy returns how the system plays a game that it wins. Each state has an arc for each step of the environment
// that is not ignored, by increasing action, and last the one that the system takes. Past maxStates, the error is a limit.
//
// The system aims at one guarantee at a time, and steps down its rings.
func (s *Solution) Strategy(ctx context.Context, style Style, maxStates int) (m Machine, err error) {
	e, guarantees := s.e, s.guarantees
	if len(guarantees) == 0 {
		guarantees = []condition{always}
	}
	err = e.Run(ctx, func() {
		ignored := s.env.only(e.Condition(style.Ignored))
		heeded, own := s.env.only(ignored.actions.Not()).singles(), s.sys.singles()
		blur := func(states bdd.Node) bdd.Node {
			for old := bdd.False; states != old && ignored.actions != bdd.False; {
				old, states = states, e.Or(states, ignored.after(states))
			}
			return states
		}
		m = s.list(position{e.Pin(blur(e.Initial())), 0}, func(at position, emit func(int64, position)) {
			aim := guarantees[at.aim]
			if style.Patient {
				aim = s.mostUrgent(at.states, aim)
			}
			rings := s.ringsOf(aim)
			met := e.Implies(at.states, aim.states)
			take := func(step *interleaving, target bdd.Node) {
				next := at.aim
				if style.Forgetful {
					next = 0
				} else if turn := guarantees[at.aim]; e.Implies(at.states, turn.states) || e.Implies(step.actions, turn.actions) {
					next++
				}
				emit(e.Decode(e.Pick(step.actions), e.g.Action...)[0], position{target, s.pending(guarantees, next, target)})
			}
			for _, step := range heeded {
				if target := blur(step.after(at.states)); target != bdd.False {
					take(step, target)
				}
			}
			rank := func(states bdd.Node) int {
				return sort.Search(len(rings), func(i int) bool { return e.And(states, rings[i].left) == bdd.False })
			}
			here := rank(at.states)
			best, bestTarget, least := -1, bdd.False, here+1
			for i, step := range own {
				if least < 0 || !e.Implies(at.states, step.before(bdd.True)) {
					continue
				}
				target := blur(step.after(at.states))
				if !e.Implies(target, s.winning) {
					continue
				}
				r := rank(target)
				if met || e.Implies(step.actions, aim.actions) {
					r = -1
				}
				if r < least && (r < here || !e.Implies(step.actions, rings[here].assumption.actions)) {
					best, bestTarget, least = i, target, r
				}
			}
			if best < 0 {
				e.Fail(ErrNoStep)
			}
			take(own[best], bestTarget)
		}, maxStates)
	})
	return m, err
}

// mostUrgent returns a guarantee that none of states meets. If there is none, it returns always while such an assumption
// exists, and otherwise the guarantee whose turn it is.
func (s *Solution) mostUrgent(states bdd.Node, turn condition) condition {
	isDue := func(c condition) bool { return s.e.And(states, c.states) == bdd.False }
	if i := slices.IndexFunc(s.guarantees, isDue); i >= 0 {
		return s.guarantees[i]
	}
	if slices.ContainsFunc(s.assumptions[1:], isDue) {
		return always
	}
	return turn
}

// A ring is the states that are left to win after a round of a pursuit, and the assumption of that round.
type ring struct {
	left       bdd.Node
	assumption condition
}

func (s *Solution) ringsOf(guarantee condition) []ring {
	if s.rings[guarantee] == nil {
		p := s.pursue(guarantee, s.winning)
		rings := []ring{{left: s.e.Pin(p.open)}}
		p.attract(func(left bdd.Node, assumption condition) { rings = append(rings, ring{s.e.Pin(left), assumption}) })
		s.rings[guarantee] = rings
	}
	return s.rings[guarantee]
}

// CounterStrategy returns how the environment wins a game with one initial state. Each state has the one step that it
// takes, or, where it yields, each step of the system. Past maxStates, the error is a limit.
//
// Within a loss the environment withholds the guarantee, and aims at the assumptions in turn. It leaves a loss only for
// an earlier one.
func (s *Solution) CounterStrategy(ctx context.Context, maxStates int) (m Machine, err error) {
	e := s.e
	delays := map[[2]int][]bdd.Node{} // by loss and assumption: the states that are more than 0, 1, 2, ... steps from it
	meets := func(step departure, c condition) bool {
		return e.Holds(c.states, step.values) || e.Holds(c.actions, step.values)
	}
	resist := func(at position, emit func(int64, position)) {
		here := e.Pick(at.states)
		k := sort.Search(len(s.losses), func(i int) bool { return !e.Holds(s.losses[i].after, here) })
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
			nearer := meets(step, assumption) || rank(target) < rank(here)
			return nearer && !meets(step, l.guarantee) && !e.Holds(l.after, target)
		}
		steps := s.sys.departures(at.states)
		if slices.ContainsFunc(steps, func(step departure) bool { return !spoils(step) }) {
			own := s.env.departures(at.states)
			steps = own[slices.IndexFunc(own, spoils):][:1]
		}
		for _, step := range steps {
			next, target := at.aim, e.Cube(e.now, s.target(step))
			if meets(step, assumption) {
				next++
			}
			emit(step.action, position{target, s.pending(s.assumptions, next, target)})
		}
	}
	err = e.Run(ctx, func() { m = s.list(position{e.Initial(), 0}, resist, maxStates) })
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
