package symbolic

import (
	"context"
	"fmt"

	"sabot/internal/work"
	"sabot/qbf"
)

// To unroll a game is to write one round after another into one QBF, each with new quantified variables. This file
// binds them; unroll_term.go and unroll_runs.go say what is asked of the rounds.

// A Horizon says what becomes of a goal that is still open after the last round.
type Horizon uint8

// The horizons.
const (
	Bounded     Horizon = iota // it is missed, as with <=k on every path
	Pessimistic                // it goes against the whole: if the instance is true, so is the formula
	Optimistic                 // it goes for the whole: if the instance is false, so is the formula
)

// An Unroller writes rounds of games into one QBF.
type Unroller struct {
	Circuit  *qbf.Circuit
	meter    *work.Meter
	maxGates int
	prefix   qbf.Prenexer
	names    qbf.Names
}

// NewUnroller returns an empty unrolling. Past maxGates, its methods return a limit.ErrTooLarge.
func NewUnroller(ctx context.Context, maxGates int) *Unroller {
	return newUnroller(work.New(ctx), maxGates)
}

func newUnroller(meter *work.Meter, maxGates int) *Unroller {
	return &Unroller{Circuit: new(qbf.Circuit), meter: meter, maxGates: maxGates}
}

// Formula returns the QBF with that output.
func (u *Unroller) Formula(output qbf.Lit) *qbf.Formula {
	return &qbf.Formula{Circuit: u.Circuit, Prefix: u.prefix.Prefix(), Output: output, Names: u.names}
}

// hasRoomFor reports whether so many more gates are within the limit.
func (u *Unroller) hasRoomFor(gates int) bool { return u.Circuit.Len()+gates <= u.maxGates }

// A place is how far a play has been written.
type place struct {
	state  Word
	rounds int
	level  qbf.Level // of the innermost variable that is bound so far
}

// write adds a round after a place, and returns it with the place to which it leads. Play makes its choices.
func (u *Unroller) write(g *Game, from place, blocks []qbf.Quantifier, play func(*round)) (*round, place) {
	level := from.level
	r := newRound(g.frameAt(u.Circuit, from.state), blocks, func(block int, name string, bit int) qbf.Lit {
		input := u.Circuit.Input()
		level = u.prefix.Bind(level, blocks[block], input.Var())
		u.names.Add(input.Var(), fmt.Sprintf("round %d: %s bit %d", from.rounds, name, bit))
		return input
	})
	play(r)
	return r, place{state: r.after, rounds: from.rounds + 1, level: level}
}

// start binds the first state of a play. It returns the place that has it, and whether it is initial.
func (u *Unroller) start(g *Game, q qbf.Quantifier) (at place, isInitial qbf.Lit) {
	r, at := u.write(g, place{}, []qbf.Quantifier{q}, (*round).start)
	return at, r.duties[0]
}
