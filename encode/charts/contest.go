package charts

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sabot/encode/symbolic"
	"sabot/internal/limit"
	"sabot/logic/charts"
	"sabot/qbf"
)

// A contest is the game that the system wins exactly if a correct automaton exists that keeps to some terms.
//
// Neither side may send a forbidden event in it. If the system sends the first, the environment stays silent and so is
// safe. If the environment does, the system need only be live, and it is if it sends its prompted events in turn.
type contest struct {
	*arena
	terms
	spec    *charts.Spec
	goal    symbolic.Reactivity
	bits    [][]qbf.Lit     // of Now, by chart
	awaited charts.Alphabet // the events of the main groups
}

// The terms of a contest say what the system may do. The zero value is the paper's question.
type terms struct {
	needsPrompt func(charts.Event) bool // selects the events that it may not send unasked; nil selects none
	unaskedWins bool                    // it may send those too, and has won if it does
	waived      []*charts.Chart         // bind only the environment
	maxNodes    int                     // of the diagrams; 0 is no limit but the engine's
	maxReach    int                     // the same, for the diagram of the reachable states
}

// smallReach bounds the diagram of the reachable states while there are other ways to solve a contest.
const smallReach = 1 << 16

// termsOf returns the terms of the paper's question, or of the prompted one.
func termsOf(plain bool) terms {
	if plain {
		return terms{}
	}
	return terms{needsPrompt: anyEvent}
}

func (t terms) isPlain() bool { return t.needsPrompt == nil }

func newContest(ctx context.Context, s *charts.Spec, t terms) (*contest, error) {
	a := newArena(ctx)
	c := a.Circuit
	env, sys := a.teams(s)
	// Under an alt, the environment can owe an event while the instance waits for the system, and then neither is live.
	// The system's debts only prompt it: if no instance waits for ever, all are paid.
	env.owes = (*charts.Order).MayLapse
	if !t.isPlain() {
		sys.owes = (*charts.Order).MayLapse
	}
	var untilWon watch
	var forbidden, binding []qbf.Lit
	var guarantees []symbolic.Condition
	var parts []part
	var bits [][]qbf.Lit
	firstVariable := 0
	for _, chart := range s.Universal() {
		parts = append(parts, a.chartPart(chart, &untilWon, func(w *watcher) {
			chargeBoth(env, sys, &forbidden)(w)
			bits = append(bits, slices.Concat(a.Now[firstVariable:]...))
			firstVariable = len(a.Now)
			if slices.Contains(t.waived, chart) {
				return
			}
			binding = append(binding, w.forbids)
			waiting := a.waits(w, sys.sends)
			if waiting != qbf.False {
				guarantees = append(guarantees, w.progress(waiting))
			}
		}))
	}
	parts = arrange(parts)
	a.open(parts, s.Events())
	var won qbf.Lit
	if t.unaskedWins {
		won, untilWon.erased = a.addBit("won")
	}
	if err := a.add(parts); err != nil {
		return nil, err
	}
	env.settle()
	sys.settle()
	barred := qbf.False
	switch {
	case t.unaskedWins:
		a.define(won, untilWon.erased, false, c.Or(won, sys.unasked(t.needsPrompt)))
	case !t.isPlain():
		barred = sys.unasked(t.needsPrompt)
	}
	a.close()
	byEnvironment := a.isOfKind(env.sends)
	goal := symbolic.Reactivity{
		Environment: c.And(c.Or(forbidden...).Not(), byEnvironment),
		System:      c.And(c.Or(binding...).Not(), barred.Not(), byEnvironment.Not()),
		Assumptions: env.duties,
		Guarantees:  guarantees,
		MaxReach:    t.maxReach,
		Shortcuts:   c.And(c.Or(binding...).Not(), barred),
	}
	return &contest{arena: a, terms: t, spec: s, goal: goal, bits: bits, awaited: awaited(s)}, nil
}

// A solvedContest is a contest with its winner.
type solvedContest struct {
	*contest
	*symbolic.Solution
}

// solveContest finds the winner with the diagrams. An error is the context's cause, or a limit.
func solveContest(ctx context.Context, s *charts.Spec, t terms) (*solvedContest, error) {
	c, err := newContest(ctx, s, t)
	if err != nil {
		return nil, err
	}
	if t.isPlain() || t.maxNodes > 0 {
		return c.solve(ctx, c.goal, t.maxNodes)
	}
	// Where the reachable states are a large diagram, a few more states are often a far smaller one.
	const enclosedNodes = 8 * fewNodes
	modest := c.goal
	modest.MaxReach = smallReach
	solved, err := c.solve(ctx, modest, 0)
	if errors.Is(err, limit.ErrTooLarge) {
		solved, err = c.solve(ctx, c.enclosedGoal(), enclosedNodes)
	}
	if errors.Is(err, limit.ErrTooLarge) {
		return c.solve(ctx, c.goal, 0)
	}
	return solved, err
}

// enclosedGoal returns the goal that is solved without a search for the reachable states.
func (c *contest) enclosedGoal() symbolic.Reactivity {
	goal := c.goal
	goal.Parts = c.bits
	return goal
}

// solve uses diagrams of at most so many nodes, or as many as the engine allows if that is 0.
func (c *contest) solve(ctx context.Context, goal symbolic.Reactivity, maxNodes int) (*solvedContest, error) {
	engine := symbolic.New(c.Game)
	mostNodes := engine.MaxNodes
	engine.MaxNodes = cmp.Or(maxNodes, mostNodes)
	solution, err := engine.Realize(ctx, goal)
	engine.MaxNodes = mostNodes // for the strategies
	if err != nil {
		return nil, err
	}
	return &solvedContest{c, solution}, nil
}

// systemWins reports who wins a contest. It also returns that, unless it could do without solving it.
//
// Unasked events take the charts to far more states. So where the paper's game is large, two without them come first:
// the system wins if it does so without such events, and loses if it does although the first would win.
func systemWins(ctx context.Context, s *charts.Spec, t terms) (bool, *solvedContest, error) {
	first := t
	if t.isPlain() {
		first.maxReach = smallReach
	}
	solved, err := solveContest(ctx, s, first)
	if err == nil {
		return solved.Realizable, solved, nil
	}
	if !t.isPlain() || !errors.Is(err, limit.ErrTooLarge) {
		return false, nil, err
	}
	for _, unaskedWins := range []bool{false, true} {
		bound, err := solveContest(ctx, s, terms{needsPrompt: anyEvent, unaskedWins: unaskedWins, waived: t.waived})
		if err == nil && bound.Realizable != unaskedWins {
			return bound.Realizable, nil, nil
		}
	}
	solved, err = solveContest(ctx, s, t)
	if err != nil {
		return false, nil, err
	}
	return solved.Realizable, solved, nil
}
