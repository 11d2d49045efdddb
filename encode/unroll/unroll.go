// Package unroll writes a game on a graph out, round after round, as a QBF whose prefix mirrors the play, and checks
// formulas by solving deeper and deeper unrollings.
//
// The only variables are the players' choices: a pick for each switch that a player may turn in a round, and the number
// of the edge that the traveller takes. Which switches are on, and where the traveller is, are gates over those.
package unroll

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"sabot/encode/internal/deepen"
	"sabot/internal/collect"
	"sabot/internal/game/round"
	"sabot/internal/game/term"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/qbf"
)

// Full is the depth at which every path is followed to its brDepth, so that the instance is equivalent to the formula.
const Full = math.MaxInt

// DefaultMaxGates is the estimated size past which an unrolling is refused. A gate takes about 100 bytes to build.
const DefaultMaxGates = deepen.DefaultMaxGates

// A Request says what to unroll. Request{State: m.Initial(), Depth: Full} asks what a check of the formula does.
// The zero value is refused: it would ask for no rounds, at a state that need not be the initial one.
type Request struct {
	State    logic.State // where the play starts
	Depth    int         // the bound put on every unbounded path, or Full
	MaxGates int         // 0 for DefaultMaxGates
}

// An Instance is an unrolled game. Its variables are named after their operator, round, player and switch.
type Instance struct {
	*qbf.Formula
	Legend []string // what the names refer to
}

// Encode returns the QBF that is true exactly when f, with "<=Depth" on its unbounded paths, holds at the state.
// If that is too large, the error is a *TooLargeError.
func Encode(ctx context.Context, m *logic.Model, f *logic.Formula, r Request) (*Instance, error) {
	switch {
	case r == Request{}:
		return nil, errors.New(
			"the request is empty: give a State and a Depth, or set MaxGates too if depth 0 at state 0 is meant")
	case r.State == logic.NoState:
		return nil, errors.New("the request names no state: in a model without an initial one, choose it")
	case r.State < 0 || int(r.State) >= m.NumStates() || r.Depth < 0:
		return nil, errors.New("the state or the depth is out of range")
	}
	b, t, err := newBoard(m, f)
	if err != nil {
		return nil, err
	}
	u := b.unroller(work.New(ctx), r.State, r.Depth)
	if err := u.checkSize(t, r.MaxGates); err != nil {
		return nil, err
	}
	u.named = true
	formula := u.formula(t)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return &Instance{Formula: formula, Legend: u.legend}, nil
}

// step is the nominal time between two points at which an unroller may stop.
const step = time.Microsecond

// An unroller builds one QBF. Where its methods take a flag negative, it says that their result is going to be negated,
// so that they must bind each quantifier as its dual.
type unroller struct {
	*board
	meter *work.Meter // once it stops, what is built is garbage
	start logic.State
	reach *reach
	depth int
	// With sound, a path that goes on past depth is cut off to the formula's harm, so that a true QBF proves the
	// formula. Without, it is cut off as "<=depth" says.
	sound  bool
	cutOff map[*term.Node]ending // how each path that was cut short ends; both ways, if it occurs with both signs

	gates
	prefix    qbf.Prenexer
	newPick   func(*pickList, logic.Switch) qbf.Lit // if set, makes the variables of picks, and the prefix is not used
	named     bool                                  // names and legend are wanted
	names     qbf.Names
	legend    []string
	operators int // so far
}

func (b *board) unroller(meter *work.Meter, start logic.State, depth int) *unroller {
	return &unroller{
		board:  b,
		meter:  meter.In(step),
		start:  start,
		reach:  b.reachFrom(start),
		depth:  depth,
		cutOff: map[*term.Node]ending{},
		gates:  gates{new(qbf.Circuit)},
	}
}

// gates is a circuit as the algebra that the rules of a round are stated in.
type gates struct{ *qbf.Circuit }

func (gates) Not(l qbf.Lit) qbf.Lit { return l.Not() }

// A location is a state, and the condition under which the traveller is there.
type location struct {
	state logic.State
	there qbf.Lit
}

func surelyAt(s logic.State) []location { return []location{{s, qbf.True}} }

func statesOf(locations []location) []logic.State {
	return collect.Map(locations, func(at location) logic.State { return at.state })
}

func conditionsOf(locations []location) []qbf.Lit {
	return collect.Map(locations, func(at location) qbf.Lit { return at.there })
}

// anyOf returns whether the traveller is at one of the locations.
func (u *unroller) anyOf(locations []location) qbf.Lit { return u.Or(conditionsOf(locations)...) }

// A position is a setting and a state, as functions of the choices so far. Wherever the value of a formula at the
// position matters, exactly one of its locations holds.
type position struct {
	setting   *setting
	locations []location
	level     qbf.Level // of the innermost choice that it depends on
	nested    bool      // it lies within an operator

	values map[occurrence]qbf.Lit // those built so far
	view   *view                  // of its states, once they have been labelled
}

// An occurrence is a subformula, under an odd number of negations or not.
type occurrence struct {
	node     *term.Node
	negative bool
}

func (u *unroller) formula(t term.Term) *qbf.Formula {
	start := &position{setting: new(setting), locations: surelyAt(u.start)}
	output := u.value(t, start, false)
	return &qbf.Formula{Circuit: u.Circuit, Prefix: u.prefix.Prefix(), Output: output, Names: u.names}
}

// value returns whether t holds at p.
func (u *unroller) value(t term.Term, p *position, negative bool) qbf.Lit {
	// A formula without operators has no quantifiers, so one copy serves for both signs.
	o := occurrence{node: t.Node, negative: t.Temporal && negative != t.Negated}
	l, isBuilt := p.values[o]
	if !isBuilt {
		l = u.nodeValue(o.node, p, o.negative)
		if p.values == nil {
			p.values = map[occurrence]qbf.Lit{}
		}
		p.values[o] = l
	}
	return l.NotIf(t.Negated)
}

func (u *unroller) nodeValue(n *term.Node, p *position, negative bool) qbf.Lit {
	isLabelledOperand := n.IsOperator() && p.nested && u.isLabelled(n)
	if !n.Temporal || n.Kind == term.Removed || isLabelledOperand {
		return u.labelAt(n, p)
	}
	switch n.Kind {
	case term.And:
		args := make([]qbf.Lit, len(n.Args))
		for i, arg := range n.Args {
			args[i] = u.value(arg, p, negative)
			if args[i] == qbf.False {
				return qbf.False
			}
		}
		return u.And(args...)
	case term.Iff: // as a disjunction, since an operand's quantifiers must each occur with one sign
		left, right := n.Args[0], n.Args[1]
		both := u.And(u.value(left, p, negative), u.value(right, p, negative))
		neither := u.And(u.value(left.Not(), p, negative), u.value(right.Not(), p, negative))
		return u.Or(both, neither)
	case term.AtMost, term.Connected:
		return u.count(n, p, negative)
	case term.Gained:
		return u.allGained(p.setting, p.locations, u.atEveryState(n.Args[0], p, negative))
	case term.Now, term.Next:
		m := u.play(u.operator(n, 1, negative), 1, p, nil)
		return u.guard(m, u.value(n.Args[0], m.next, negative))
	}
	return u.path(n, p, negative)
}

// An operator is one occurrence of now, X, U or R, or of a choice of state, in the unrolling.
type operator struct {
	*term.Node
	id   int
	team qbf.Quantifier
}

func (u *unroller) operator(n *term.Node, rounds int, negative bool) *operator {
	u.operators++
	op := &operator{Node: n, id: u.operators, team: qbf.Exists.DualIf(negative)}
	if u.named {
		const entry = "op%d is %s up to round %d: %s for its team, %s for its opponents and the traveller"
		u.legend = append(u.legend, fmt.Sprintf(entry, op.id, describe(n), rounds, op.team, op.team.Dual()))
	}
	return op
}

// describe returns an operator as a formula would write it.
func describe(n *term.Node) string {
	q := logic.Quantifier{Obstruct: n.Rules.Obstruct, Demon: asWritten(n.Rules.Demon), Angel: asWritten(n.Rules.Angel)}
	words := [...]string{term.Now: " now", term.Next: " X", term.Until: " U", term.Release: " R"}
	return q.String() + words[n.Kind]
}

func asWritten(p round.Player) logic.Player {
	written := logic.Player{Budget: p.Budget, Total: p.Total, HasTotal: p.Total > 0}
	if p.Team {
		written.Side = logic.Team
	} else if p.Budget > 0 {
		written.Side = logic.Opponent
	}
	return written
}

// choice returns a new variable at a level of the prefix. Its name is the operator's, the round's, and the words.
func (u *unroller) choice(op *operator, round int, level qbf.Level, words ...string) qbf.Lit {
	l := u.Input()
	u.prefix.Bind(level, level.Quantifier(), l.Var())
	if u.named {
		name := "op" + strconv.Itoa(op.id) + " round " + strconv.Itoa(round) + " " + strings.Join(words, " ")
		u.names.Add(l.Var(), name)
	}
	return l
}
