package ctl

import (
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/internal/game/term"
	"sabot/internal/graph"
	"sabot/logic"
)

// atMost weighs the states by the operand's value, until one side is enough to decide the count.
func (e *Evaluator) atMost(n *term.Node) bool {
	toHold := n.Scale.Needs(true)
	toFail := n.Scale.Needs(false)
	for s := logic.State(0); toHold > 0 && toFail > 0; s++ {
		weight := n.Scale.Weights[s]
		if weight > 0 && e.Value(n.Args[0], s) {
			toFail -= weight
		} else {
			toHold -= weight
		}
	}
	e.board.Count(e.board.NumStates())
	return toHold <= 0
}

// Split returns two members of a Connected, which are the states where its operand holds, with no path from the one to
// the other. It returns nil if there are none.
func (e *Evaluator) Split(n *term.Node) *logic.Pair {
	members := e.members(n)
	if len(members) < 2 {
		return nil
	}
	search := &e.labelling(n).search
	for _, arcs := range e.directions() {
		e.spread(search, members[0], arcs.of)
		for _, s := range members {
			switch {
			case search.Reached(s):
			case arcs.enter:
				return &logic.Pair{From: s, To: members[0]}
			default:
				return &logic.Pair{From: members[0], To: s}
			}
		}
	}
	return nil
}

func (e *Evaluator) members(n *term.Node) []logic.State {
	e.board.Count(e.board.NumStates())
	return e.board.StatesWhere(func(s logic.State) bool { return e.Value(n.Args[0], s) })
}

// A direction gives the arcs that leave a state, or those that enter it.
type direction struct {
	of    func(logic.State) []position.Arc
	enter bool
}

// directions returns those in which one state must reach all the others, for each to reach every other.
func (e *Evaluator) directions() []direction {
	both := []direction{{e.board.In, true}, {e.board.Out, false}}
	if e.board.Arena.Model().Undirected() {
		return both[:1]
	}
	return both
}

// spread searches all that the present arcs join to a state. It numbers an arc by its place among those of its state.
func (e *Evaluator) spread(search *graph.Search[logic.State], from logic.State, arcs func(logic.State) []position.Arc) {
	search.Start(e.board.NumStates(), from)
	for s := range search.All() {
		e.board.Poll()
		for i, arc := range arcs(s) {
			if e.board.Has(arc) {
				search.Visit(arc.End, int32(i))
			}
		}
	}
}

func (e *Evaluator) justifyCount(n *term.Node, value bool, why *lemma.Support) {
	labels := e.labelling(n)
	if labels.justified == why.ID { // from another state
		return
	}
	labels.justified = why.ID
	switch {
	case n.Kind == term.AtMost:
		e.justifyAtMost(n, value, why)
	case value:
		e.justifyConnected(n, why)
	default:
		e.justifySplit(n, why)
	}
}

// justifyAtMost rests a count on just enough states.
func (e *Evaluator) justifyAtMost(n *term.Node, value bool, why *lemma.Support) {
	needed := n.Scale.Needs(value)
	for s := logic.State(0); needed > 0; s++ {
		weight := n.Scale.Weights[s]
		if weight > 0 && e.Value(n.Args[0], s) != value {
			e.Justify(n.Args[0], s, why)
			needed -= weight
		}
	}
}

// justifyConnected rests on there being no more members, and on paths between the first one and the others.
func (e *Evaluator) justifyConnected(n *term.Node, why *lemma.Support) {
	for s := range logic.State(e.board.NumStates()) {
		if !e.Value(n.Args[0], s) {
			e.Justify(n.Args[0], s, why)
		}
	}
	members := e.members(n)
	if len(members) < 2 {
		return
	}
	search := &e.labelling(n).search
	for _, arcs := range e.directions() {
		e.spread(search, members[0], arcs.of)
		joined := e.board.NewStateSet()
		joined.Add(members[0])
		for _, s := range members {
			for ; !joined.Has(s); s = search.Parent(s) {
				joined.Add(s)
				e.board.NotePresent(&why.Cube, arcs.of(search.Parent(s))[search.Via(s)])
			}
		}
	}
}

// justifySplit rests on two members, and on the arcs that would leave what the one reaches.
func (e *Evaluator) justifySplit(n *term.Node, why *lemma.Support) {
	split := e.Split(n)
	e.Justify(n.Args[0], split.From, why)
	e.Justify(n.Args[0], split.To, why)
	search := &e.labelling(n).search
	e.spread(search, split.From, e.board.Out)
	var frontiers []frontier
	for _, s := range search.Order() {
		frontiers = append(frontiers, frontier{state: s})
	}
	e.seal(frontiers, func(s logic.State, _ lemma.Level) bool { return search.Reached(s) }, &why.Cube)
}
