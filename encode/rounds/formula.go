package rounds

import (
	"slices"

	"sabot/encode/internal/term"
	"sabot/logic"
	"sabot/qbf/frames"
)

// nodeState is what a worker keeps for one subformula.
type nodeState struct {
	set   stateSet    // where it holds, if it has no operator
	args  []term.Term // of And, cheapest first
	local bool        // it reads the state itself, and not only the edges that leave it
	op    *operator
	ranks *labelling

	// The last evaluation.
	stamp   stamp
	state   logic.State
	value   bool
	culprit int    // the false operand of And
	lemma   *lemma // of an operator
}

// A stateSet is a dense set of states.
type stateSet []uint64

func (set stateSet) has(s logic.State) bool { return set[s>>6]>>(s&63)&1 != 0 }

func (set stateSet) add(s logic.State) { set[s>>6] |= 1 << (s & 63) }

// count returns how many of the first n states are in the set.
func (set stateSet) count(n int) (count int) {
	for s := range logic.State(n) {
		count += index(set.has(s))
	}
	return count
}

func (set stateSet) invert() {
	for i := range set {
		set[i] = ^set[i]
	}
}

// adopt prepares the nodes that the table has gained.
func (w *worker) adopt(nodes []*term.Node) {
	for _, n := range nodes[len(w.nodes):] {
		state := nodeState{local: n.Kind == term.Atom || n.Kind > term.Next}
		if n.Kind == term.And || n.Kind == term.Iff {
			state.local = slices.ContainsFunc(n.Args, func(a term.Term) bool { return w.nodes[a.ID].local })
			state.args = slices.Clone(n.Args)
			slices.SortStableFunc(state.args, func(a, b term.Term) int { return weight(a) - weight(b) })
		}
		w.nodes = append(w.nodes, state)
	}
}

func weight(t term.Term) int { return index(t.Temporal) + index(t.Dynamic) }

// holdsIn returns the set where a node without operators holds.
func (w *worker) holdsIn(n *term.Node) stateSet {
	state := &w.nodes[n.ID]
	if state.set == nil {
		set := make(stateSet, w.model.NumStates()/64+1)
		w.gather(n, set) // may be stopped halfway
		state.set = set
	}
	return state.set
}

// gather fills an empty set. It keeps no sets for the operands, which may be very many.
func (w *worker) gather(n *term.Node, set stateSet) {
	w.tick(len(set))
	if n.Kind == term.Atom {
		for _, s := range n.States {
			set.add(s)
		}
		return
	}
	set.invert()
	operand := make(stateSet, len(set))
	for _, a := range n.Args {
		clear(operand)
		w.gather(a.Node, operand)
		for i, word := range operand {
			if a.Negated {
				word = ^word
			}
			if n.Kind == term.And {
				set[i] &= word
			} else {
				set[i] ^= ^word
			}
		}
	}
}

// value evaluates a term at s, on the board as it stands.
func (w *worker) value(t term.Term, s logic.State) bool {
	if !t.Temporal {
		return w.holdsIn(t.Node).has(s) != t.Negated
	}
	state := &w.nodes[t.ID]
	if state.stamp == w.stamp && state.state == s {
		return state.value != t.Negated
	}
	value, culprit, found := true, 0, (*lemma)(nil)
	switch {
	case t.Kind == term.And:
		for i, a := range state.args {
			if !w.value(a, s) {
				value, culprit = false, i
				break
			}
		}
	case t.Kind == term.Iff:
		value = w.value(t.Args[0], s) == w.value(t.Args[1], s)
	case !t.Rules.Static():
		found = w.solve(t.Node, s)
		value = found.value
	case w.cached:
		found = w.staticLemma(t.Node, s)
		value = found.value
	default:
		value = w.staticValue(t.Node, s)
	}
	state.stamp, state.state, state.value, state.culprit, state.lemma = w.stamp, s, value, culprit, found
	return value != t.Negated
}

// justify adds to a support what the term's value at s rests on. A false conjunction rests on one operand.
func (w *worker) justify(t term.Term, s logic.State, why *support) {
	if !t.Temporal || why.lemmasOnly && !t.Dynamic {
		return
	}
	value, state := w.value(t, s) != t.Negated, &w.nodes[t.ID]
	switch {
	case t.Kind == term.And && !value:
		w.justify(state.args[state.culprit], s, why)
	case !t.IsOperator():
		for _, a := range t.Args {
			w.justify(a, s, why)
		}
	case state.lemma == nil:
		w.justifyStatic(t.Node, s, why)
	case t.Rules.Static():
		why.cube.AddCube(state.lemma.cube)
		why.operands = append(why.operands, state.lemma.operands...)
	default:
		l := w.instance(state.lemma)
		why.cube.AddCube(l.cube)
		if w.certify {
			why.operands = append(why.operands, l)
		}
	}
}

// staticLemma evaluates an operator without lasting changes inside a game, where the same few edges decide it at
// position after position.
func (w *worker) staticLemma(n *term.Node, s logic.State) *lemma {
	op := w.operator(n)
	if l := w.recall(op, s, 0); l != nil {
		return l
	}
	w.cached = false
	why, value := w.newSupport(), false
	if !w.findPath(n, s, why) {
		value = w.staticValue(n, s)
		w.justifyStatic(n, s, why)
	}
	w.cached = true
	return w.learn(w.conclude(why, op, s, value, 0), s)
}

// bound returns the level at which an operator is asked.
func bound(n *term.Node) frames.Level {
	if n.Bound == term.Unbounded {
		return frames.Forever
	}
	return frames.Level(n.Bound)
}
