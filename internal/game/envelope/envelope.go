// Package envelope bounds what the players of a formula can make of a model: which switches may ever be on or off,
// and which arcs may ever be there. Whatever lies outside these bounds needs no variable.
package envelope

import (
	"cmp"
	"slices"

	"sabot/internal/game/term"
	"sabot/logic"
)

// A Scope says how the model may have been changed on the way to a position. The zero value is that it has not.
type Scope struct {
	Demon, Angel logic.Cost // the largest budgets
	DeadEnds     bool       // a "now" may have left some, and so given them loops
}

// After returns the scope once a round of n has been played.
func (s Scope) After(n *term.Node) Scope {
	if n.Rules.Static() {
		return s
	}
	strands := n.Kind == term.Now && n.Rules.Demon.Budget > 0
	return Scope{
		Demon:    max(s.Demon, n.Rules.Demon.Budget),
		Angel:    max(s.Angel, n.Rules.Angel.Budget),
		DeadEnds: s.DeadEnds || strands,
	}
}

// An Envelope belongs to one formula on one model.
type Envelope struct {
	Whole  Scope // of the whole formula
	Widest Scope // also counts the passing cuts of obstruct
	Global bool  // states that the traveller cannot reach may matter

	arena *logic.Arena
	rows  [][]logic.Arc // by state, made when first needed
}

// Of returns the envelope of a formula, given all its nodes.
func Of(a *logic.Arena, nodes []*term.Node) *Envelope {
	e := &Envelope{arena: a, rows: make([][]logic.Arc, a.NumStates())}
	e.Global = a.HasShared() || a.Model().Gates() != nil
	var largestCut logic.Cost
	for _, n := range nodes {
		e.Whole = e.Whole.After(n)
		largestCut = max(largestCut, n.Rules.Demon.Budget)
		e.Global = e.Global || n.IsCount()
	}
	e.Widest = e.Whole
	e.Widest.Demon = largestCut
	return e
}

// MayBeOn reports whether a switch may be on in a scope.
func (e *Envelope) MayBeOn(s Scope, x logic.Switch) bool {
	return e.arena.On(x) || e.arena.AddCost(x) <= s.Angel || s.DeadEnds && e.arena.Kind(x) == logic.LoopSwitch
}

// MayBeOff reports whether a switch may be off in a scope.
func (e *Envelope) MayBeOff(s Scope, x logic.Switch) bool {
	return !e.arena.On(x) || e.arena.CutCost(x) <= s.Demon
}

// MayHave reports whether an arc may be there in a scope. Its shared switches start on.
func (e *Envelope) MayHave(s Scope, arc logic.Arc) bool { return e.MayBeOn(s, arc.Own) }

// Lasts reports whether a state has an arc that nothing in the formula can take away.
func (e *Envelope) Lasts(s logic.State) bool {
	mayBeOff := func(x logic.Switch) bool { return e.MayBeOff(e.Widest, x) }
	for arc := range e.arena.Listed(s) {
		if !mayBeOff(arc.Own) && !slices.ContainsFunc(arc.Shared, mayBeOff) {
			return true
		}
	}
	return false
}

// Complete reports whether an angel in the scope can add the pairs that the model does not list.
func (e *Envelope) Complete(s Scope) bool { return e.arena.Model().AbsentCost() <= s.Angel }

// Row returns the arcs from s that can ever be there, by target. If it may become a dead end, its loop comes last.
func (e *Envelope) Row(s logic.State) []logic.Arc {
	if e.rows[s] != nil {
		return e.rows[s]
	}
	row := make([]logic.Arc, 0, len(e.arena.Model().Out(s)))
	for arc := range e.arena.Listed(s) {
		if e.MayHave(e.Whole, arc) {
			row = append(row, arc)
		}
	}
	if e.Complete(e.Whole) {
		row = slices.AppendSeq(row, e.arena.Unlisted(s))
		slices.SortStableFunc(row, func(a, b logic.Arc) int { return cmp.Compare(a.To, b.To) })
	}
	if e.Whole.DeadEnds && !e.Lasts(s) {
		row = append(row, e.arena.LoopArc(s))
	}
	e.rows[s] = row
	return row
}

// States returns all the model's states, in order.
func (e *Envelope) States() []logic.State {
	states := make([]logic.State, e.arena.NumStates())
	for s := range states {
		states[s] = logic.State(s)
	}
	return states
}

// Switches returns what some arcs need. A shared switch may come more than once.
func Switches(arcs ...logic.Arc) []logic.Switch {
	switches := make([]logic.Switch, 0, len(arcs))
	for _, arc := range arcs {
		switches = append(switches, arc.Own)
		switches = append(switches, arc.Shared...)
	}
	return switches
}
