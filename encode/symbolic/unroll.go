package symbolic

import (
	"context"
	"errors"
	"fmt"

	"sabot/internal/limit"
	"sabot/qbf"
)

// ErrNeedsAllStates is the error for a term that no number of steps from the initial states decides.
var ErrNeedsAllStates = errors.New("knowledge, O, fairness and LTL range over all reachable states or endless paths, and have no bounded form")

// A Horizon says what becomes of a goal that is still open after the last round.
type Horizon uint8

// The horizons.
const (
	Bounded     Horizon = iota // it is missed, as with <=k on every path
	Pessimistic                // it goes against the whole: if the instance is true, so is the formula
	Optimistic                 // it goes for the whole: if the instance is false, so is the formula
)

// An Unrolling asks for the QBF of a term in all initial states.
type Unrolling struct {
	Depth    int // rounds of each F, G and U
	Horizon  Horizon
	MaxGates int
}

// Unroll returns the game as one QBF. Past MaxGates, the error is a limit.ErrTooLarge.
func (g *Game) Unroll(ctx context.Context, t *Term, request Unrolling) (*qbf.Formula, error) {
	if !t.IsLocal() {
		return nil, ErrNeedsAllStates
	}
	u := &unroller{g: g, Unrolling: request, ctx: ctx, c: new(qbf.Circuit)}
	// The bits that Initial fixes are constants, so that a game with one initial state begins with its own prefix.
	start := moment{copies: map[qbf.Var]qbf.Lit{}}
	g.conjuncts(g.start(), func(l qbf.Lit) {
		if l.Var() != 0 && !g.Circuit.IsGate(l.Var()) {
			start.copies[l.Var()] = qbf.Const(!l.Negated())
		}
	})
	for v, word := range g.Now {
		u.bind(&start, qbf.Forall, word, g.variables[v].name)
	}
	output := u.c.Implies(u.copy(start, g.start()), u.term(t, start))
	if u.err != nil {
		return nil, u.err
	}
	return &qbf.Formula{Circuit: u.c, Prefix: u.prefix.Prefix(), Output: output, Names: u.names}, nil
}

// EnoughRounds returns a depth at which the bounded game is the unbounded one: each round of a fixpoint wins
// another state.
func (g *Game) EnoughRounds() int {
	states := int64(1)
	for _, v := range g.variables {
		states = min(states*min(v.most+1, maxRounds+1), maxRounds+1)
	}
	return int(states)
}

// conjuncts calls visit for the literals that l is the conjunction of.
func (g *Game) conjuncts(l qbf.Lit, visit func(qbf.Lit)) {
	if l.Negated() || !g.Circuit.IsGate(l.Var()) {
		visit(l)
		return
	}
	for _, arg := range g.Circuit.Args(l.Var()) {
		g.conjuncts(arg, visit)
	}
}

type unroller struct {
	g *Game
	Unrolling
	ctx    context.Context
	c      *qbf.Circuit
	prefix qbf.Prenexer
	names  qbf.Names
	steps  int
	err    error
}

// A moment is one copy of the game's circuit, and where it stands in the whole.
type moment struct {
	copies  map[qbf.Var]qbf.Lit
	round   int
	level   qbf.Level
	negated bool
}

func (u *unroller) copy(at moment, l qbf.Lit) qbf.Lit {
	v := l.Var()
	image, known := at.copies[v]
	if !known && v != 0 {
		args := make([]qbf.Lit, len(u.g.Circuit.Args(v)))
		for i, arg := range u.g.Circuit.Args(v) {
			args[i] = u.copy(at, arg)
		}
		image = u.c.And(args...)
		at.copies[v] = image
	}
	return image.NotIf(l.Negated())
}

// bind quantifies a new copy of each bit of a word that has none yet.
func (u *unroller) bind(at *moment, q qbf.Quantifier, w Word, name string) {
	if at.negated {
		q = q.Dual()
	}
	for i, bit := range w {
		if _, fixed := at.copies[bit.Var()]; !fixed {
			input := u.c.Input()
			at.copies[bit.Var()], at.level = input, u.prefix.Bind(at.level, q, input.Var())
			u.names = append(u.names, make(qbf.Names, int(input.Var())-len(u.names))...)
			u.names = append(u.names, fmt.Sprintf("round %d: %s bit %d", at.round, name, i))
		}
	}
}

func (u *unroller) term(t *Term, at moment) qbf.Lit {
	switch t.Op {
	case Leaf:
		return u.copy(at, t.Lit)
	case Not:
		at.negated = !at.negated
		return u.term(t.Args[0], at).Not()
	case Next:
		return u.step(t.Step, at, func(next moment) qbf.Lit { return u.term(t.Args[0], next) })
	case Until:
		return u.until(t, at, min(u.Depth, t.Rounds))
	}
	args := make([]qbf.Lit, len(t.Args))
	for i, arg := range t.Args {
		args[i] = u.term(arg, at)
	}
	return u.c.And(args...)
}

func (u *unroller) until(t *Term, at moment, rounds int) qbf.Lit {
	goal := u.term(t.Args[1], at)
	later := qbf.Const(u.Horizon != Bounded && u.Depth < t.Rounds && at.negated == (u.Horizon == Pessimistic))
	if rounds > 0 && goal != qbf.True {
		later = u.step(t.Step, at, func(next moment) qbf.Lit { return u.until(t, next, rounds-1) })
	}
	if later == qbf.False {
		return goal
	}
	return u.c.Or(goal, u.c.And(u.term(t.Args[0], at), later))
}

// maxRounds bounds the length of a play, which is unrolled by recursion.
const maxRounds = 100_000

func (u *unroller) step(s *Step, from moment, target func(moment) qbf.Lit) qbf.Lit {
	if u.steps++; u.err == nil {
		u.err = context.Cause(u.ctx)
	}
	if u.err == nil && (u.c.Len()+u.steps > u.MaxGates || from.round == maxRounds) {
		u.err = limit.Errorf("the unrolled game is too large: the limits are %d gates and %d rounds", u.MaxGates, maxRounds)
	}
	if u.err != nil {
		return qbf.False
	}
	g, move := u.g, from.shift(u.g.Now, u.g.Now)
	move.round++
	for _, b := range s.Blocks {
		for _, player := range b.Players {
			u.bind(&move, b.Quantifier, g.Action[player], g.players[player]+".Action")
		}
	}
	last := len(s.Blocks) - 1
	for v, word := range g.Next {
		u.bind(&move, s.Blocks[last].Quantifier, word, g.variables[v].name)
	}
	won := target(move.shift(g.Next, g.Now))
	for i := last; i >= 0; i-- {
		guard := []qbf.Lit{u.copy(move, s.Blocks[i].Domain)}
		for j := 0; i == last && j < len(g.Updates); j++ {
			guard = append(guard, u.copy(move, g.Updates[j]))
		}
		universal := s.Blocks[i].Quantifier == qbf.Forall
		won = u.c.And(append(guard, won.NotIf(universal))...).NotIf(universal)
	}
	return won
}

// shift returns a moment that knows nothing but the words to, which have the values that from has here.
func (at moment) shift(from, to []Word) moment {
	old := at.copies
	at.copies = map[qbf.Var]qbf.Lit{}
	for v, word := range from {
		for i, bit := range word {
			at.copies[to[v][i].Var()] = old[bit.Var()]
		}
	}
	return at
}
