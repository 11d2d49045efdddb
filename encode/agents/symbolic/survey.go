package symbolic

import (
	"context"
	"errors"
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

func (f Flaw) String() string {
	return [...]string{"a deadlock", "a value out of range", "a joint action with several successors"}[f]
}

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

// ErrEffort is the error of a survey that gave up. A survey is a courtesy, and must not hold up the verdicts.
var ErrEffort = errors.New("the reachable states take too long to find")

// surveySteps is what a survey may spend beyond as much as the work so far: about a second.
const surveySteps = 1 << 23

func (e *Engine) survey(ctx context.Context, steps int64, work func()) error {
	return e.run(ctx, func() {
		before := e.Steps()
		finished := e.Within(before-e.surveyed+steps, work)
		if e.surveyed += e.Steps() - before; !finished {
			e.Fail(ErrEffort)
		}
	})
}

// Find returns a reachable state with a flaw, or nil.
func (e *Engine) Find(ctx context.Context, flaw Flaw) (found *Finding, err error) {
	err = e.survey(ctx, surveySteps, func() { found = e.find(e.suspects(flaw)) })
	return found, err
}

func (e *Engine) find(suspects []suspect) *Finding {
	flawed := bdd.False
	for _, s := range suspects {
		flawed = e.Or(flawed, s.states)
	}
	if !e.reaches(flawed) {
		return nil
	}
	for _, s := range suspects {
		if states := e.And(e.forward.reached, s.states); states != bdd.False {
			s.State = e.g.State(e.input(e.Pick(states)))
			return &s.Finding
		}
	}
	return nil
}

func (e *Engine) suspects(flaw Flaw) []suspect {
	if _, known := e.suspected[flaw]; !known {
		suspects := slices.DeleteFunc(e.findSuspects(flaw), func(s suspect) bool { return e.And(s.states, e.care) == bdd.False })
		for _, s := range suspects {
			e.Pin(s.states)
		}
		e.suspected[flaw] = suspects
	}
	return e.suspected[flaw]
}

func (e *Engine) findSuspects(flaw Flaw) (suspects []suspect) {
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

// Counts are the sizes of the reachable part of a game.
type Counts struct {
	Initial, States *big.Int
	Edges           *big.Int // pairs of a state and a successor
}

// Count measures the game.
func (e *Engine) Count(ctx context.Context) (counts *Counts, err error) {
	err = e.survey(ctx, 4*surveySteps, func() {
		n, edges := len(e.now), e.apply(e.newProduct(e.relation(), nil, e.allActions()), e.reachable())
		count := e.Manager.Count
		counts = &Counts{count(e.condition(e.g.Initial), n), count(e.reachable(), n), count(edges, 2*n)}
	})
	return counts, err
}

// IsVacuous reports whether no initial state has a fair path, so that every formula holds.
func (e *Engine) IsVacuous(ctx context.Context) (vacuous bool, err error) {
	err = e.survey(ctx, surveySteps, func() { vacuous = e.And(e.condition(e.g.Initial), e.value(e.g.Fair())) == bdd.False })
	return vacuous, err
}
