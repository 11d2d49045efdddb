package ctl

import (
	"sabot/internal/game/position"
	"sabot/internal/game/term"
)

// Set returns the states where a node holds that is not Temporal. Do not modify it.
func (e *Evaluator) Set(n *term.Node) position.StateSet {
	at := &e.nodes[n.ID]
	if at.set == nil {
		at.set = e.newSet(n)
	}
	return at.set
}

func (e *Evaluator) newSet(n *term.Node) position.StateSet {
	if e.direct != nil {
		return e.direct.Set(n)
	}
	return e.MayHold(term.Term{Node: n})
}

// MayHold returns a superset of the states where t holds, at any position. It is exact if t is not Temporal.
// It keeps no sets for the operands, which may be very many.
func (e *Evaluator) MayHold(t term.Term) position.StateSet {
	e.board.Poll()
	set := e.board.NewStateSet()
	switch {
	case t.Kind == term.Atom:
		for _, s := range t.States {
			set.Add(s)
		}
		if t.Negated {
			set.Invert()
		}
	case t.Kind == term.And && t.Negated:
		for _, a := range t.Args {
			for i, word := range e.MayHold(a.Not()) {
				set[i] |= word
			}
		}
	case t.Kind == term.And:
		set.Invert()
		for _, a := range t.Args {
			for i, word := range e.MayHold(a) {
				set[i] &= word
			}
		}
	case t.Kind == term.Iff && !t.Temporal:
		left := e.MayHold(t.Args[0])
		right := e.MayHold(t.Args[1])
		for i := range set {
			set[i] = left[i] ^ right[i]
		}
		if !t.Negated {
			set.Invert()
		}
	default:
		set.Invert()
	}
	return set
}
