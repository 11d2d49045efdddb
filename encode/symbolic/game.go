// Package symbolic has games that are given as circuits, and decides them by fixpoints on binary decision diagrams:
// CTL, ATL, knowledge, and LTL through fair cycles. It can also unroll a game into a QBF. It knows no input language.
//
// In one step of a Game every player picks an action that its protocol allows, and the updates then give the next
// states. A Term is a question about a state; an Engine finds the states in which it holds.
package symbolic

import (
	"math/bits"
	"slices"

	"sabot/qbf"
)

// A Word is a number in binary, least significant bit first.
type Word []qbf.Lit

// A Game is a circuit whose inputs are a state, the players' actions and the next state. Add its variables and players,
// and set its conditions; then make steps, terms and engines.
type Game struct {
	Circuit   *qbf.Circuit
	Now, Next []Word // by variable
	Action    []Word // by player

	Initial  qbf.Lit   // on Now. A state with a value out of range is never initial.
	Protocol []qbf.Lit // by player, on Now and its own action: the action is allowed
	// Updates, on Now, the actions and Next, all hold of a step. They may leave several next states, or none, and must
	// keep Next in range. Many small ones are faster than their conjunction.
	Updates []qbf.Lit
	// Order has each bit of Now and of Action once, from the root of the diagrams down. If it is nil, they come as they
	// were added. It matters much: bits that an update relates belong together. Sifting mends it only slowly.
	Order []qbf.Lit

	variables []variable
	players   []string
	defined   map[qbf.Var]qbf.Lit // the values that Define has given to bits of Next
	steps     map[string]*Step
	terms     map[string]*Term
}

type variable struct {
	name string
	most int64
}

// NewGame returns a game without variables or players, in which every state is initial.
func NewGame() *Game {
	return &Game{
		Circuit: new(qbf.Circuit),
		Initial: qbf.True,
		defined: map[qbf.Var]qbf.Lit{},
		steps:   map[string]*Step{},
		terms:   map[string]*Term{},
	}
}

// AddVariable adds a variable with the values 0 to most, and returns its index.
func (g *Game) AddVariable(name string, most int64) int {
	g.Now = append(g.Now, g.inputs(most))
	g.Next = append(g.Next, g.inputs(most))
	g.variables = append(g.variables, variable{name, most})
	return len(g.Now) - 1
}

// AddPlayer adds a player, and returns its index. Its actions count from 0, and its protocol allows them all.
func (g *Game) AddPlayer(name string, actions int) int {
	most := int64(actions - 1)
	action := g.inputs(most)
	g.Action = append(g.Action, action)
	g.Protocol = append(g.Protocol, g.AtMost(action, most))
	g.players = append(g.players, name)
	return len(g.Action) - 1
}

// Define adds the update that a bit of Next has a value, on Now and the actions. It then needs no variable in a QBF.
func (g *Game) Define(next, value qbf.Lit) {
	g.Updates = append(g.Updates, g.Circuit.Iff(next, value))
	g.defined[next.Var()] = value
}

// inputs returns a word of new inputs that can count up to most.
func (g *Game) inputs(most int64) Word {
	w := make(Word, bits.Len64(uint64(most)))
	for i := range w {
		w[i] = g.Circuit.Input()
	}
	return w
}

// valid returns whether every variable of Now is in its range.
func (g *Game) valid() qbf.Lit { return g.areInRange(g.Circuit, g.Now) }

func (g *Game) areInRange(c *qbf.Circuit, values []Word) qbf.Lit {
	inRange := make([]qbf.Lit, len(values))
	for i, v := range g.variables {
		inRange[i] = atMost(c, values[i], v.most)
	}
	return c.And(inRange...)
}

// legal returns whether the actions are allowed, and lead to the next state.
func (g *Game) legal() qbf.Lit { return g.Circuit.And(slices.Concat(g.Protocol, g.Updates)...) }

// start returns whether Now is an initial state.
func (g *Game) start() qbf.Lit { return g.Circuit.And(g.valid(), g.Initial) }

// Is returns whether w holds value.
func (g *Game) Is(w Word, value int64) qbf.Lit {
	if value>>len(w) != 0 {
		return qbf.False
	}
	lits := make([]qbf.Lit, 0, 64)
	for i, bit := range w {
		lits = append(lits, bit.NotIf(value>>i&1 == 0))
	}
	return g.Circuit.And(lits...)
}

// IsOneOf returns whether w holds one of values, which increase and fit. A run of values costs no more than one.
func (g *Game) IsOneOf(w Word, values []int) qbf.Lit {
	if len(values) == 0 || len(values) == 1<<len(w) {
		return qbf.Const(len(values) > 0)
	}
	top := len(w) - 1
	shared := values[0] >> len(w) << len(w) // the bits above w, which the callers have dealt with
	n, _ := slices.BinarySearch(values, shared|1<<top)
	return g.Circuit.Ite(w[top], g.IsOneOf(w[:top], values[n:]), g.IsOneOf(w[:top], values[:n]))
}

// AtMost returns whether w holds at most most, which fits it.
func (g *Game) AtMost(w Word, most int64) qbf.Lit { return atMost(g.Circuit, w, most) }

func atMost(c *qbf.Circuit, w Word, most int64) qbf.Lit {
	fits := qbf.True
	for i, bit := range w {
		if most>>i&1 == 1 {
			fits = c.Or(bit.Not(), fits)
		} else {
			fits = c.And(bit.Not(), fits)
		}
	}
	return fits
}

// Equal compares two words without a sign.
func (g *Game) Equal(a, b Word) qbf.Lit { return equal(g.Circuit, a, b) }

func equal(c *qbf.Circuit, a, b Word) qbf.Lit {
	if len(a) < len(b) {
		a, b = b, a
	}
	same := make([]qbf.Lit, len(a))
	for i := range a {
		same[i] = a[i].Not()
		if i < len(b) {
			same[i] = c.Iff(a[i], b[i])
		}
	}
	return c.And(same...)
}
