package symbolic

import (
	"fmt"
	"slices"

	"sabot/encode/agents"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/bdd"
)

// exceptions returns some of the states in which t does not have the value want, or False if there is none. It stops a
// fixpoint as soon as that is settled. If outermost is set the answer is the formula's, so that what a fixpoint has
// shown on its way is worth reporting.
func (e *Engine) exceptions(states bdd.Node, t *agents.Term, want, outermost bool) (found bdd.Node) {
	_, known := e.values[t]
	switch last := len(t.Args) - 1; {
	case states == bdd.False:
		return bdd.False
	case known:
	case t.Op == agents.Not:
		return e.exceptions(states, t.Args[0], !want, outermost)
	case t.Op == agents.And && want:
		for i := 0; i <= last && found == bdd.False; i++ {
			found = e.exceptions(states, t.Args[i], true, false)
		}
		return found
	case t.Op == agents.And:
		for i := 0; i < last && states != bdd.False; i++ {
			states = e.And(states, e.value(t.Args[i]))
		}
		return e.exceptions(states, t.Args[last], false, false)
	case t.Op == agents.Until:
		rounds := 0
		won := e.until(t, func(won bdd.Node) bool {
			none := e.Implies(states, won.NotIf(!want))
			if outermost {
				e.outcome.Bounded, e.outcome.Depth = logic.VerdictOf(none), rounds
			}
			rounds++
			return none == want
		})
		return e.And(states, won.NotIf(want))
	}
	return e.And(states, e.value(t).NotIf(want))
}

// value returns the states where t holds.
func (e *Engine) value(t *agents.Term) bdd.Node {
	f, known := e.values[t]
	if !known {
		mark := e.Mark()
		f = e.Pin(e.evaluate(t))
		e.values[t] = f
		e.Release(mark)
	}
	return f
}

func (e *Engine) evaluate(t *agents.Term) bdd.Node {
	if t.Op == agents.Doubt || t.Op == agents.Rumour {
		e.reachable()
	}
	args := make([]bdd.Node, len(t.Args))
	for i, arg := range t.Args {
		args[i] = e.value(arg)
	}
	switch t.Op {
	case agents.Leaf:
		return e.condition(t.Lit)
	case agents.Not:
		return args[0].Not()
	case agents.And:
		return e.AndAll(args)
	case agents.Next:
		e.outcome.Depth = max(e.outcome.Depth, 1)
		return e.before(t.Step, args[0])
	case agents.Until:
		return e.until(t, never)
	case agents.Recur:
		return e.recur(t.Step, args[0], args[1:])
	case agents.Doubt:
		return e.doubt(t.Views, args[0])
	}
	return e.rumour(t.Views, args[0], args[1])
}

// until is attract for a term. It keeps a result that is complete.
func (e *Engine) until(t *agents.Term, enough func(won bdd.Node) bool) bdd.Node {
	won, complete := e.attract(t.Step, e.value(t.Args[0]), e.value(t.Args[1]), enough)
	if complete {
		e.values[t] = e.Pin(won)
	}
	return won
}

// attract returns the states from which s leads through hold into goal. It shows enough the states won in 0, 1, 2, ...
// rounds, and stops early if that accepts them.
func (e *Engine) attract(s *agents.Step, hold, goal bdd.Node, enough func(won bdd.Node) bool) (won bdd.Node, complete bool) {
	// When one side makes every choice, a state is won through one successor, so only the newest need be followed.
	onePlayer := len(s.Blocks) == 1 && s.Blocks[0].Quantifier == qbf.Exists
	mark := e.Mark()
	won, newest := goal, goal
	for rounds := 1; !enough(won); rounds++ {
		if won = e.And(won, e.care); !onePlayer {
			newest = won
		}
		newest = e.And(e.before(s, newest), e.And(e.And(hold, e.care), won.Not()))
		if newest == bdd.False {
			return won, true
		}
		if rounds > e.maxDepth {
			e.Fail(agents.ErrDepth)
		}
		won = e.Or(won, newest)
		e.outcome.Depth = max(e.outcome.Depth, rounds)
		e.Release(mark, won, newest)
	}
	return won, false
}

// recur is the fixpoint of Emerson and Lei: the states from which s keeps hold, and meets each condition for ever.
func (e *Engine) recur(s *agents.Step, hold bdd.Node, conditions []bdd.Node) bdd.Node {
	for mark, z := e.Mark(), hold; ; e.Release(mark, z) {
		old := z
		for _, condition := range conditions {
			toward, _ := e.attract(s, z, e.And(z, condition), never)
			z = e.And(z, e.before(s, toward))
		}
		if e.Implies(e.And(old, e.care), z) {
			return z
		}
	}
}

// doubt returns the states that look like a reachable one of facts, in one of the views.
func (e *Engine) doubt(views [][]int, facts bdd.Node) bdd.Node {
	reachable, doubted := e.reachable(), bdd.False
	for _, view := range views {
		doubted = e.Or(doubted, e.And(reachable, e.AndExists(e.hiddenFrom(view), reachable, facts)))
	}
	return doubted
}

// rumour returns the states that a chain of doubts, all within the set among, links to facts.
func (e *Engine) rumour(views [][]int, facts, among bdd.Node) bdd.Node {
	for mark, z := e.Mark(), bdd.False; ; e.Release(mark, z) {
		old := z
		if z = e.And(among, e.doubt(views, e.Or(facts, z))); z == old {
			return z
		}
	}
}

// hiddenFrom returns the bits of a state that none of a group of agents sees.
func (e *Engine) hiddenFrom(view []int) *bdd.Set {
	key := fmt.Sprint(view)
	if e.hidden[key] == nil {
		var vars []bdd.Var
		for v, word := range e.g.Now {
			if !slices.ContainsFunc(view, func(agent int) bool { return e.g.Model.Sees(agent, v) }) {
				for _, bit := range word {
					vars = append(vars, e.varOf[bit.Var()])
				}
			}
		}
		e.hidden[key] = e.NewSet(vars)
	}
	return e.hidden[key]
}
