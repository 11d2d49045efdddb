package symbolic

import (
	"context"

	"sabot/internal/limit"
	"sabot/qbf"
	"sabot/qbf/bdd"
)

// The system wins from the largest set of states in which it can stay, and in which, for each guarantee, it can force
// the play to meet that, or to go on for ever without meeting some assumption. Realize begins with all reachable
// states, and gives up those from which some guarantee cannot be pursued, until there are none. The strategies of both
// sides are read off the order in which states were won or given up.

// A Reactivity is a GR(1) goal (Piterman, Pnueli and Sa'ar) for a game with one player whose action comes first in the
// order, and which is deterministic. In each step the environment takes one of its actions, or yields, and then the
// system takes one of its own. If the environment yields and meets each assumption again and again, the system must
// meet each guarantee again and again. The game must give the system an action in every state, such as to idle.
type Reactivity struct {
	Environment, System     qbf.Lit // on Now and the action: the steps of each. No action belongs to both.
	Assumptions, Guarantees []Condition
	// Shortcuts are further steps, which neither side takes. The states that can be reached with them too may be
	// quicker to find, and will do as well.
	Shortcuts qbf.Lit
	// Parts, if not nil, has the bits of Now of the game's components. The game is then solved on all states that look
	// reachable to pairs of these.
	Parts [][]qbf.Lit
	// MaxReach, if not 0, bounds the nodes of the reachable states' diagram. Past it, the error is a limit.
	MaxReach int
}

// A Solution is a Reactivity with its winner. It lasts as long as its engine.
type Solution struct {
	Realizable bool // the system wins from every initial state

	e                       *Engine
	env, sys                *interleaving
	assumptions, guarantees []condition // the first assumption is to yield
	// winning is the system's winning states. If it loses, they may be more, but lack an initial one.
	winning bdd.Node
	losses  []loss
	rings   map[condition][]ring // by guarantee, once a strategy has needed them
	// confined says that the sets of states are larger diagrams than the relation. The steps into such a set come from
	// far more states than can be reached, so it pays to cut the relation down to the states in question first.
	confined bool
}

// A condition is a Condition as diagrams.
type condition struct{ states, actions bdd.Node }

// always is the guarantee that only asks the system to stay in the game.
var always = condition{states: bdd.True}

// A loss is one narrowing of the winning states: from those in before and not in after, the environment can keep a
// guarantee from being met until the play leaves before.
type loss struct {
	before, after bdd.Node
	guarantee     condition
}

// Realize solves a game for a goal. This is the fixpoint νZ. ⋀g μY. ⋁a νX, on the reachable states.
func (e *Engine) Realize(ctx context.Context, goal Reactivity) (*Solution, error) {
	s := &Solution{e: e, Realizable: true, rings: map[condition][]ring{}}
	err := e.Run(ctx, func() {
		steps := e.interleave(e.g.Circuit.Or(goal.Environment, goal.System))
		s.env = steps.only(e.Exists(steps.nowSet, e.Condition(goal.Environment)))
		s.sys = steps.only(s.env.actions.Not())
		s.assumptions = append([]condition{{actions: s.sys.actions}}, e.conditionsOf(goal.Assumptions)...)
		s.guarantees = e.conditionsOf(goal.Guarantees)
		s.winning = e.Pin(s.closure(steps, goal))
		s.confined = e.Size(s.winning) > e.Size(steps.whole)
		settle(len(s.guarantees), func(i int) bool {
			if !s.Realizable {
				return false
			}
			defer e.Release(e.Mark())
			lost := s.pursue(s.guarantees[i], s.winning).attract(func(bdd.Node, condition) {})
			s.concede(lost, s.guarantees[i])
			return lost != bdd.False
		})
	})
	return s, err
}

// closure returns a set that has the initial states, and that none of the steps of a goal leaves.
func (s *Solution) closure(steps *interleaving, goal Reactivity) (states bdd.Node) {
	e := s.e
	if goal.Parts != nil {
		// Every state that can be reached is one to which the system has led since the environment's last step.
		states = e.Or(e.Initial(), s.env.after(steps.enclose(goal.Parts)))
		for frontier := states; frontier != bdd.False; {
			frontier = e.And(s.sys.after(frontier), states.Not())
			states = e.Or(states, frontier)
		}
		return states
	}
	if goal.Shortcuts != qbf.False {
		more := e.interleave(e.g.Circuit.Or(goal.Environment, goal.System, goal.Shortcuts))
		states, finished := more.reachWithin(bdd.False, shortcutSize)
		if finished {
			return states
		}
	}
	states, finished := steps.reachWithin(bdd.False, goal.MaxReach)
	if !finished {
		e.Fail(limit.Errorf("the reachable states take more than %d nodes, the limit", goal.MaxReach))
	}
	return states
}

// shortcutSize bounds the diagram of the states that can be reached with shortcuts. A larger one is no gain.
const shortcutSize = 1 << 15

func (e *Engine) conditionsOf(conditions []Condition) (diagrams []condition) {
	for _, c := range conditions {
		diagrams = append(diagrams, condition{e.Condition(c.State), e.Condition(c.Action)})
	}
	return diagrams
}

// concede drops the winning states in which a guarantee is lost, and then those from which the environment can force
// the play there. So the system can always stay within the winning states. It stops once an initial state is lost.
func (s *Solution) concede(lost bdd.Node, guarantee condition) {
	e := s.e
	mark := e.Mark()
	for lost != bdd.False {
		after := e.Pin(e.And(s.winning, lost.Not()))
		s.losses = append(s.losses, loss{before: s.winning, after: after, guarantee: guarantee})
		s.winning = after
		s.Realizable = e.Implies(e.Initial(), after)
		if !s.Realizable {
			return
		}
		doubtful := e.And(after, s.sys.before(lost))
		stuck := e.And(doubtful, s.stepsInto(s.sys, doubtful, after, bdd.True).Not())
		lost = e.Or(stuck, e.And(after, s.env.before(lost)))
		guarantee = always
		e.Release(mark, lost)
	}
}

// stepsInto returns the states of from that have one of steps into both z and target.
func (s *Solution) stepsInto(steps *interleaving, from, z, target bdd.Node) (states bdd.Node) {
	e := s.e
	if from == bdd.False {
		return bdd.False
	}
	if !s.confined {
		return e.And(from, steps.before(e.And(z, target)))
	}
	for _, part := range steps.relation() {
		confined := e.And(e.And(part, from), e.Twin(z))
		states = e.Or(states, e.AndExists(steps.nextSet, confined, e.Twin(target)))
	}
	return states
}

// A pursuit is the game in which the system, which can stay within z, must meet one guarantee there, or wait for ever
// on an environment that fails an assumption. It works on the states that are left to win, as these are mostly few.
type pursuit struct {
	*Solution
	*bdd.Manager
	z       bdd.Node
	open    bdd.Node      // the states that do not meet the guarantee by themselves
	scores  bdd.Node      // those of them in which the system has a step that meets it
	stalled *interleaving // the environment's steps that do not meet it
}

func (s *Solution) pursue(guarantee condition, z bdd.Node) *pursuit {
	open := s.e.And(z, guarantee.states.Not())
	return &pursuit{
		Solution: s,
		Manager:  s.e.Manager,
		z:        z,
		open:     open,
		scores:   s.stepsInto(s.sys.only(guarantee.actions), open, z, bdd.True),
		stalled:  s.env.only(guarantee.actions.Not()),
	}
}

// attract returns the states that the system does not win. It shows each ring: the states that are left, and the
// assumption that the environment must fail if the play is to stay among those just won.
func (p *pursuit) attract(show func(left bdd.Node, assumption condition)) (left bdd.Node) {
	mark := p.Mark()
	left = p.open
	settle(len(p.assumptions), func(i int) bool {
		won := p.outwait(left, p.assumptions[i], func(bdd.Node) {})
		if won != bdd.False {
			left = p.And(left, won.Not())
			show(left, p.assumptions[i])
		}
		p.Release(mark, left)
		return won != bdd.False
	})
	return left
}

// outwait returns the largest part of left in which the system can hold the play, with the assumption never met, until
// it meets the guarantee or comes out of left. It shows each approximation on the way.
func (p *pursuit) outwait(left bdd.Node, assumption condition, show func(bdd.Node)) bdd.Node {
	held := p.And(left, assumption.states.Not())
	fulfilled := p.stepsInto(p.stalled.only(assumption.actions), held, bdd.True, left)
	held = p.And(held, fulfilled.Not())
	if held == bdd.False {
		return held
	}
	waits := p.sys.only(assumption.actions.Not())
	advances := p.Or(p.scores, p.stepsInto(p.sys, held, p.z, left.Not()))
	mark := p.Mark()
	for held != bdd.False {
		show(held)
		before := held
		// The environment must have no way out, and the system must be able to advance, or else to wait.
		escapes := p.stepsInto(p.stalled, held, bdd.True, p.And(left, held.Not()))
		held = p.And(held, escapes.Not())
		advancing := p.And(held, advances)
		waiting := p.stepsInto(waits, p.And(held, advances.Not()), bdd.True, before)
		held = p.Or(advancing, waiting)
		if held == before {
			break
		}
		p.Release(mark, held)
	}
	return held
}
