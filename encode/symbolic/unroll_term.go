package symbolic

import (
	"context"
	"errors"
	"slices"

	"sabot/internal/limit"
	"sabot/qbf"
)

// ErrNeedsAllStates is the error for a term that no number of steps from the initial states decides.
var ErrNeedsAllStates = errors.New(
	"knowledge, O, fairness and LTL range over all reachable states or endless paths, and have no bounded form")

// maxRounds bounds the length of a play, which is unrolled by recursion.
const maxRounds = 100_000

// An Unrolling asks for the QBF of a term in all initial states.
type Unrolling struct {
	Depth    int // rounds of each F, G and U
	Horizon  Horizon
	MaxGates int
}

// Unroll returns the game as one QBF. Past MaxGates, the error is a limit.ErrTooLarge.
func (g *Game) Unroll(ctx context.Context, t *Term, request Unrolling) (*qbf.Formula, error) {
	u := NewUnroller(ctx, request.MaxGates)
	output, err := u.holdsInitially(g, t, request.Depth, request.Horizon)
	if err != nil {
		return nil, err
	}
	return u.Formula(output), nil
}

// EnoughRounds returns a depth at which the bounded game is the unbounded one: each round of a fixpoint wins
// another state. If the states are more than can be unrolled, it is the least depth that cannot.
func (g *Game) EnoughRounds() int {
	const tooMany = maxRounds + 1
	states := int64(1)
	for _, v := range g.variables {
		values := min(v.most+1, tooMany)
		states = min(states*values, tooMany)
	}
	return int(states)
}

// holdsInitially returns whether a term holds in all initial states.
func (u *Unroller) holdsInitially(g *Game, t *Term, depth int, horizon Horizon) (qbf.Lit, error) {
	if !t.IsLocal() {
		return qbf.False, ErrNeedsAllStates
	}
	at, isInitial := u.start(g, qbf.Forall)
	terms := &termUnroller{Unroller: u, game: g, depth: depth, horizon: horizon}
	holds := terms.value(t, terms.visit(at), false)
	return u.Circuit.Implies(isInitial, holds), terms.err
}

// A termUnroller unrolls one term. Where its methods are told that their result will be negated, they bind each
// quantifier as its dual.
type termUnroller struct {
	*Unroller
	game    *Game
	depth   int
	horizon Horizon
	steps   int   // so far; they count as gates, since a step may add none
	err     error // once it is set, what is built is garbage
}

// A visit is a place, with the frame in which conditions on its state are read.
type visit struct {
	place
	*frame
}

func (u *termUnroller) visit(at place) visit { return visit{at, u.game.frameAt(u.Circuit, at.state)} }

// value returns whether t holds at a place.
func (u *termUnroller) value(t *Term, at visit, negated bool) qbf.Lit {
	switch t.Op {
	case Leaf:
		return at.read(t.Lit)
	case Not:
		return u.value(t.Args[0], at, !negated).Not()
	case Next:
		return u.step(t.Step, at, negated, func(next visit) qbf.Lit { return u.value(t.Args[0], next, negated) })
	case Until:
		return u.until(t, at, negated, min(u.depth, t.Rounds))
	}
	args := make([]qbf.Lit, len(t.Args))
	for i, arg := range t.Args {
		args[i] = u.value(arg, at, negated)
	}
	return u.Circuit.And(args...)
}

func (u *termUnroller) until(t *Term, at visit, negated bool, rounds int) qbf.Lit {
	goal := u.value(t.Args[1], at, negated)
	later := qbf.Const(u.isGranted(t, negated))
	if rounds > 0 && goal != qbf.True {
		later = u.step(t.Step, at, negated, func(next visit) qbf.Lit { return u.until(t, next, negated, rounds-1) })
	}
	if later == qbf.False {
		return goal
	}
	hold := u.value(t.Args[0], at, negated)
	return u.Circuit.Or(goal, u.Circuit.And(hold, later))
}

// isGranted reports whether the goal of an Until counts as reached if it is still open after the last round.
func (u *termUnroller) isGranted(t *Term, negated bool) bool {
	isCutShort := u.depth < t.Rounds
	switch u.horizon {
	case Pessimistic:
		return isCutShort && negated
	case Optimistic:
		return isCutShort && !negated
	}
	return false
}

// step returns whether the players of a step force a next state that meets a target.
func (u *termUnroller) step(s *Step, from visit, negated bool, target func(visit) qbf.Lit) qbf.Lit {
	u.steps++
	if u.err == nil {
		u.err = u.whyStop(from.rounds)
	}
	if u.err != nil {
		return qbf.False
	}
	r, to := u.write(u.game, from.place, s.quantifiers(negated), func(r *round) { r.step(s) })
	won := target(u.visit(to))
	for i, b := range slices.Backward(s.Blocks) {
		if b.Quantifier == qbf.Exists {
			won = u.Circuit.And(r.duties[i], won)
		} else {
			won = u.Circuit.Implies(r.duties[i], won)
		}
	}
	return won
}

// whyStop returns nil if a step may follow so many rounds, of which the first chose the initial state.
func (u *termUnroller) whyStop(rounds int) error {
	if u.meter.Stopped() {
		return u.meter.Err()
	}
	if u.hasRoomFor(u.steps) && rounds <= maxRounds {
		return nil
	}
	return limit.Errorf("the unrolled game is too large: the limits are %d gates and %d rounds", u.maxGates, maxRounds)
}
