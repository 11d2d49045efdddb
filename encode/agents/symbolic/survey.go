package symbolic

import (
	"context"
	"math"
	"math/big"
	"slices"

	"sabot/encode/agents"
	"sabot/logic/ispl"
	"sabot/qbf/bdd"
)

// A Flaw is a kind of reachable state that users seldom intend.
type Flaw uint8

// The flaws.
const (
	Deadlock  Flaw = iota // an agent has no action
	Overflow              // an enabled rule gives a value that does not fit
	Branching             // a joint action has several successors
)

// A Finding is a reachable state with a flaw.
type Finding struct {
	State ispl.State
	Agent int
	Line  int // of the rule, for an Overflow
}

// A suspect is the valid states in which one agent or rule has a flaw.
type suspect struct {
	states bdd.Node
	Finding
}

// surveySteps is what a Find with a limit may spend beyond the work so far: about a second.
const surveySteps = 1 << 23

// Find returns a reachable state with a flaw, or nil. If limited is set, it may give up: then settled is false.
func (e *Engine) Find(ctx context.Context, flaw Flaw, limited bool) (found *Finding, settled bool, err error) {
	budget := int64(math.MaxInt64 / 2)
	if limited {
		budget = e.Steps() + surveySteps
	}
	err = e.run(ctx, func() { settled = e.Within(budget, func() { found = e.find(e.suspects(flaw)) }) })
	return found, settled, err
}

// find searches forwards only if some valid state has the flaw.
func (e *Engine) find(suspects []suspect) *Finding {
	flawed := bdd.False
	for _, s := range suspects {
		flawed = e.Or(flawed, e.And(e.care, s.states))
	}
	if flawed == bdd.False {
		return nil
	}
	e.explore(math.MaxInt64/2, func(reached bdd.Node) bool { return e.And(reached, flawed) != bdd.False })
	for _, s := range suspects {
		if states := e.And(e.forward.reached, s.states); states != bdd.False {
			s.State = e.g.State(e.input(e.Pick(states)))
			return &s.Finding
		}
	}
	return nil
}

func (e *Engine) suspects(flaw Flaw) (suspects []suspect) {
	actions := e.NewSet(e.allActions())
	if flaw == Deadlock {
		for agent, allowed := range e.g.Protocol {
			suspects = append(suspects, suspect{e.Exists(actions, e.condition(allowed)).Not(), Finding{Agent: agent}})
		}
		return suspects
	}
	next := e.NewSet(e.next)
	add := func(moves bdd.Node, f Finding) {
		if moves = e.And(moves, e.care); moves != bdd.False {
			suspects = append(suspects, suspect{e.Exists(actions, e.allowed(moves)), f})
		}
	}
	for _, u := range e.g.Updates {
		if flaw == Branching {
			add(e.branches(u, next), Finding{Agent: u.Agent})
			continue
		}
		for _, rule := range u.Rules {
			if rule.Total {
				continue
			}
			fits := bdd.True
			for _, set := range rule.Sets {
				fits = e.And(fits, e.condition(set.Holds))
			}
			add(e.And(e.condition(rule.When), e.Exists(next, fits).Not()), Finding{Agent: u.Agent, Line: rule.Line})
		}
	}
	return suspects
}

// allowed keeps those of moves, a set of states with actions, that can be completed to a joint action.
func (e *Engine) allowed(moves bdd.Node) bdd.Node {
	reads := map[bdd.Var]bool{}
	for _, v := range e.Support(moves) {
		reads[v] = true
	}
	parts := []bdd.Node{moves, e.condition(e.g.Live)}
	for agent, vars := range e.actions {
		if slices.ContainsFunc(vars, func(v bdd.Var) bool { return reads[v] }) {
			parts = append(parts, e.condition(e.g.Protocol[agent]))
		}
	}
	return e.AndAll(parts)
}

// branches returns the states and actions under which u leaves some bit of the next state open.
func (e *Engine) branches(u agents.Update, next *bdd.Set) bdd.Node {
	relation, open := e.condition(e.g.Relation(u)), bdd.False
	for _, v := range u.Variables {
		for _, l := range e.g.Next[v] {
			bit := e.condition(l)
			open = e.Or(open, e.And(e.AndExists(next, relation, bit), e.AndExists(next, relation, bit.Not())))
		}
	}
	return open
}

// Count returns the number of initial states and that of reachable states.
func (e *Engine) Count(ctx context.Context) (initial, reachable *big.Int, err error) {
	err = e.run(ctx, func() {
		initial = e.Manager.Count(e.condition(e.g.Initial), len(e.now))
		reachable = e.Manager.Count(e.reachable(), len(e.now))
	})
	return initial, reachable, err
}

// HoldsSomewhere reports whether t holds in some initial state.
func (e *Engine) HoldsSomewhere(ctx context.Context, t *agents.Term) (holds bool, err error) {
	err = e.run(ctx, func() { holds = e.exceptions(e.condition(e.g.Initial), t, false, false) != bdd.False })
	return holds, err
}
