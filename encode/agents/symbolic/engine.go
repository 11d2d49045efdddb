// Package symbolic checks ISPL formulas by fixpoints on binary decision diagrams.
package symbolic

import (
	"context"
	"math"
	"slices"

	"sabot/encode/agents"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/bdd"
)

// An Engine checks formulas about one game, and keeps what it learns for the next. It is not for concurrent use.
//
// Every set of states that it computes is right on the states of care, and says nothing of the others. Care begins as
// all valid states, and shrinks to the reachable ones when these are known.
type Engine struct {
	g *agents.Game
	*bdd.Manager
	varOf      map[qbf.Var]bdd.Var // for the inputs of the circuit
	now, next  []bdd.Var
	actions    [][]bdd.Var // by agent
	conditions map[qbf.Lit]bdd.Node

	clusters  []bdd.Node // the transition relation is their conjunction
	steps     map[*agents.Step]*step
	hidden    map[string]*bdd.Set // by view
	values    map[*agents.Term]bdd.Node
	care      bdd.Node
	forward   search
	suspected map[Flaw][]suspect
	surveyed  int64 // steps

	maxDepth int
	outcome  logic.Outcome // so far
}

// New returns an engine for g. The work begins with the first question.
func New(g *agents.Game) *Engine {
	places := order(g)
	e := &Engine{
		g: g, Manager: bdd.New(len(places)), varOf: map[qbf.Var]bdd.Var{}, actions: make([][]bdd.Var, len(g.Action)),
		conditions: map[qbf.Lit]bdd.Node{}, steps: map[*agents.Step]*step{}, hidden: map[string]*bdd.Set{},
		values: map[*agents.Term]bdd.Node{}, suspected: map[Flaw][]suspect{},
	}
	for i, p := range places {
		v := bdd.Var(2 * i)
		if agent := p.word - len(g.Now); agent >= 0 {
			e.varOf[g.Action[agent][p.bit].Var()], e.actions[agent] = v, append(e.actions[agent], v)
		} else {
			e.varOf[g.Now[p.word][p.bit].Var()], e.varOf[g.Next[p.word][p.bit].Var()] = v, v+1
			e.now, e.next = append(e.now, v), append(e.next, v+1)
		}
	}
	e.Track(&e.care, &e.forward.reached, &e.forward.frontier)
	return e
}

func (e *Engine) run(ctx context.Context, work func()) error {
	e.maxDepth = math.MaxInt
	return e.Run(ctx, func() {
		if e.care == bdd.False {
			e.forward.reached = e.condition(e.g.Initial)
			e.forward.frontier = e.forward.reached
			e.care = e.condition(e.g.Valid)
		}
		work()
	})
}

// Check decides whether t holds in every initial state. No fixpoint gets more than maxDepth rounds.
// With an error, the outcome is unknown and tells what was shown.
func (e *Engine) Check(ctx context.Context, t *agents.Term, maxDepth int) (logic.Outcome, error) {
	e.outcome = logic.Outcome{}
	err := e.run(ctx, func() {
		e.maxDepth = maxDepth
		holds := e.exceptions(e.condition(e.g.Initial), t, true, true) == bdd.False
		e.outcome.Verdict, e.outcome.Bounded = logic.VerdictOf(holds), logic.Unknown
	})
	return e.outcome, err
}

// condition returns the diagram of a literal of the circuit.
func (e *Engine) condition(l qbf.Lit) bdd.Node {
	f, known := e.conditions[l]
	if !known {
		mark := e.Mark()
		f = e.Pin(e.build(l, map[qbf.Var]bdd.Node{}))
		e.conditions[l] = f
		e.Release(mark)
	}
	return f
}

func (e *Engine) build(l qbf.Lit, built map[qbf.Var]bdd.Node) bdd.Node {
	v := l.Var()
	f, known := built[v]
	switch {
	case known, v == 0:
		return f.NotIf(l.Negated())
	case e.g.Circuit.IsGate(v):
		args := make([]bdd.Node, len(e.g.Circuit.Args(v)))
		for i, arg := range e.g.Circuit.Args(v) {
			args[i] = e.build(arg, built)
		}
		f = e.AndAll(args)
	default:
		f = e.Var(e.varOf[v])
	}
	built[v] = f
	return f.NotIf(l.Negated())
}

func (e *Engine) actionsOf(team []int) (vars []bdd.Var) {
	for _, agent := range team {
		vars = append(vars, e.actions[agent]...)
	}
	return vars
}

func (e *Engine) allActions() []bdd.Var { return slices.Concat(e.actions...) }

// input reads the circuit's inputs from an assignment to the diagrams' variables.
func (e *Engine) input(values []bool) func(qbf.Var) bool {
	return func(v qbf.Var) bool { return values[e.varOf[v]] }
}
