package symbolic

import (
	"context"

	"sabot/qbf"
	"sabot/qbf/bdd"
)

// A Reactivity is a GR(1) goal (Piterman, Pnueli and Sa'ar) for a game with one player whose action comes first in the
// order, and which is deterministic. In each step the environment takes one of its actions, or yields, and then the
// system takes one of its own. The system must always have one to take. And if the environment yields and meets each
// assumption again and again, the system must meet each guarantee again and again.
type Reactivity struct {
	Environment, System     qbf.Lit // on Now and the action: the steps of each. No action belongs to both.
	Assumptions, Guarantees []Condition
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
	s := &Solution{e: e}
	err := e.Run(ctx, func() {
		steps := e.interleave(e.g.Circuit.Or(goal.Environment, goal.System))
		s.env = steps.only(e.Exists(steps.nowSet, e.Condition(goal.Environment)))
		s.sys = steps.only(s.env.actions.Not())
		s.assumptions = append([]condition{{actions: s.sys.actions}}, e.conditionsOf(goal.Assumptions)...)
		s.guarantees = e.conditionsOf(goal.Guarantees)
		s.winning, s.Realizable = e.Pin(steps.reach(bdd.False)), true
		for s.narrow(always) {
		}
		settle(len(s.guarantees), func(i int) bool {
			changed := s.narrow(s.guarantees[i])
			for changed && s.narrow(always) {
			}
			return changed
		})
	})
	return s, err
}

func (e *Engine) conditionsOf(conditions []Condition) (diagrams []condition) {
	for _, c := range conditions {
		diagrams = append(diagrams, condition{e.Condition(c.State), e.Condition(c.Action)})
	}
	return diagrams
}

// narrow keeps the winning states from which the system can meet a guarantee, and reports whether that drops any.
// It does nothing once an initial state is lost.
func (s *Solution) narrow(guarantee condition) bool {
	if !s.Realizable {
		return false
	}
	defer s.e.Release(s.e.Mark())
	won := s.pursue(guarantee, s.winning).attract(func(bdd.Node, condition) {})
	if won == s.winning {
		return false
	}
	s.losses = append(s.losses, loss{s.winning, s.e.Pin(won), guarantee})
	s.winning, s.Realizable = won, s.e.Implies(s.e.Initial(), won)
	return true
}

// A pursuit is the game in which the system must stay within z, and meet one guarantee or wait for ever on an
// environment that fails an assumption.
type pursuit struct {
	*Solution
	*bdd.Manager
	z       bdd.Node
	met     bdd.Node      // the states in which the guarantee is met, whoever moves
	open    bdd.Node      // the other states that the environment cannot leave z from
	scores  bdd.Node      // the states in which the system has a step that meets it
	stalled *interleaving // the environment's steps that do not meet it
}

func (s *Solution) pursue(guarantee condition, z bdd.Node) *pursuit {
	e := s.e
	kept := e.And(z, s.env.before(z.Not()).Not())
	return &pursuit{
		Solution: s, Manager: e.Manager, z: z,
		met:     e.And(e.And(kept, guarantee.states), s.sys.before(z)),
		open:    e.And(kept, guarantee.states.Not()),
		scores:  s.sys.only(guarantee.actions).before(z),
		stalled: s.env.only(guarantee.actions.Not()),
	}
}

// attract returns the states that the system wins. It shows each ring: the states won so far, and the assumption that
// the environment must fail if the play is to stay among the newest.
func (p *pursuit) attract(show func(won bdd.Node, assumption condition)) bdd.Node {
	mark, won := p.Mark(), p.met
	left := p.And(p.open, won.Not())
	settle(len(p.assumptions), func(i int) bool {
		if left == bdd.False {
			return false
		}
		gained := p.outwait(won, left, p.assumptions[i], func(bdd.Node) {})
		if gained != bdd.False {
			won, left = p.Or(won, gained), p.And(left, gained.Not())
			show(won, p.assumptions[i])
		}
		p.Release(mark, won, left)
		return gained != bdd.False
	})
	return won
}

// outwait returns the largest part of left in which the system can hold the play, with the assumption never met, until
// it meets the guarantee or comes into won. It shows each approximation on the way.
func (p *pursuit) outwait(won, left bdd.Node, assumption condition, show func(bdd.Node)) bdd.Node {
	x := p.And(left, assumption.states.Not())
	if x != bdd.False {
		x = p.And(x, p.stalled.only(assumption.actions).before(p.And(p.z, won.Not())).Not())
	}
	waits := p.sys.only(assumption.actions.Not())
	for mark := p.Mark(); x != bdd.False; p.Release(mark, x) {
		show(x)
		old, inside := x, p.Or(won, x)
		x = p.And(x, p.stalled.before(p.And(p.z, inside.Not())).Not())
		if x != bdd.False {
			x = p.And(x, p.Or(p.Or(p.scores, p.sys.before(won)), waits.before(inside)))
		}
		if x == old {
			break
		}
	}
	return x
}
