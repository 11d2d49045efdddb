package unroll

import (
	"slices"

	"sabot/internal/collect"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/qbf"
)

// In a formula of CTL nobody turns a switch, so its value at a state is a function of the setting alone. It therefore
// needs no quantifier. This file builds that function as a CTL checker would label the states, from the atoms outwards,
// but with a gate in place of each truth value. That is no larger than playing the formula out, and adds no alternation
// to the prefix.
//
// Only the states that matter get labels. For AX at some states those are their successors, and for a path of k rounds,
// the states within k steps.

// maxExactLabels bounds states × switches, the size up to which a sound unrolling labels a path of CTL to its very end.
const maxExactLabels = 1 << 20

// isLabelled reports whether an operator that lies within another is labelled, and not played.
func (u *unroller) isLabelled(n *term.Node) bool {
	if !u.isCTL[n.ID] {
		return false
	}
	size := float64(len(u.reach.states)) * u.reach.switchesWithin(Full)
	return !u.sound || size <= maxExactLabels
}

// A view is some states in one setting, and the labels that they have been given so far.
type view struct {
	setting *setting
	states  []logic.State
	labels  map[*term.Node][]qbf.Lit // parallel to states
}

func newView(in *setting, states []logic.State) *view {
	return &view{setting: in, states: states, labels: map[*term.Node][]qbf.Lit{}}
}

// wholeView returns the view of all states.
func (u *unroller) wholeView(in *setting) *view {
	if in.whole == nil {
		in.whole = newView(in, u.States())
	}
	return in.whole
}

// labelAt returns whether a formula of CTL holds at p: the label of the state where the traveller is.
func (u *unroller) labelAt(n *term.Node, p *position) qbf.Lit {
	if p.view == nil {
		p.view = newView(p.setting, statesOf(p.locations))
	}
	return u.selected(conditionsOf(p.locations), u.label(term.Term{Node: n}, p.view))
}

func (u *unroller) removed(in *setting, s logic.State) qbf.Lit {
	x, removable := u.arena.Removal(s)
	if !removable {
		return qbf.False
	}
	u.read(in, []logic.Switch{x})
	return in.on[x].Not()
}

// label returns a new slice with the value of t at each state of the view.
func (u *unroller) label(t term.Term, v *view) []qbf.Lit {
	labels := v.labels[t.Node]
	if labels == nil {
		labels = u.labelNode(t.Node, v)
		v.labels[t.Node] = labels
	}
	return collect.Map(labels, func(l qbf.Lit) qbf.Lit { return l.NotIf(t.Negated) })
}

func (u *unroller) labelNode(n *term.Node, v *view) []qbf.Lit {
	if !u.meter.Spend(1) {
		return make([]qbf.Lit, len(v.states))
	}
	var labelOf func(logic.State) qbf.Lit
	switch n.Kind {
	case term.And, term.Iff:
		return u.labelConnective(n, v)
	case term.Atom:
		labelOf = func(s logic.State) qbf.Lit { return qbf.Const(u.verdict(term.Term{Node: n}, s) == logic.Holds) }
	case term.Removed:
		labelOf = func(s logic.State) qbf.Lit { return u.removed(v.setting, s) }
	case term.AtMost, term.Connected:
		holds := u.countOf(n, v.setting, u.label(n.Args[0], u.wholeView(v.setting)))
		labelOf = func(logic.State) qbf.Lit { return holds }
	case term.Gained:
		operand := u.label(n.Args[0], u.wholeView(v.setting))
		labelOf = func(s logic.State) qbf.Lit { return u.allGained(v.setting, surelyAt(s), operand) }
	case term.Next:
		around := u.ball(v.states, 1, v.setting.scope)
		operand := u.label(n.Args[0], newView(v.setting, around.states))
		labelOf = func(s logic.State) qbf.Lit { return u.allNext(v.setting, s, around, operand) }
	default:
		return u.labelPath(n, v)
	}
	return collect.Map(v.states, labelOf)
}

func (u *unroller) labelConnective(n *term.Node, v *view) []qbf.Lit {
	operands := collect.Map(n.Args, func(arg term.Term) []qbf.Lit { return u.label(arg, v) })
	labels := make([]qbf.Lit, len(v.states))
	values := make([]qbf.Lit, len(operands))
	for i := range labels {
		for j, operand := range operands {
			values[j] = operand[i]
		}
		labels[i] = connect(u.Circuit, n, values)
	}
	return labels
}

// connect returns the gate of a conjunction or an equivalence, given the values of its operands.
func connect(c *qbf.Circuit, n *term.Node, values []qbf.Lit) qbf.Lit {
	if n.Kind == term.Iff {
		return c.Iff(values[0], values[1])
	}
	return c.And(values...)
}

// labelPath labels A(left U right) or A(left R right). With no round to go, either is just right. Each sweep then
// looks one round further:
//
//	A(left U right) = right ∨ (left ∧ AX A(left U right))
//	A(left R right) = right ∧ (left ∨ AX A(left R right))
//
// While d more sweeps are to come, only the states within d steps of the view can still affect its labels.
func (u *unroller) labelPath(n *term.Node, v *view) []qbf.Lit {
	rounds := u.labelRounds(n)
	around := u.ball(v.states, rounds, v.setting.scope)
	inner := newView(v.setting, around.states)
	left := u.label(n.Args[0], inner)
	right := u.label(n.Args[1], inner)

	labels := right
	sweeps := min(rounds, len(around.states)) // no way through the ball is longer than it has states
	for toCome := sweeps - 1; toCome >= 0 && u.meter.Spend(1); toCome-- {
		further := slices.Clone(labels)
		for i, s := range around.within(toCome) {
			if endsAtOnce(n.Kind, left[i], right[i]) {
				continue
			}
			later := u.allNext(v.setting, s, around, labels)
			if n.Kind == term.Until {
				further[i] = u.Or(right[i], u.And(left[i], later))
			} else {
				further[i] = u.And(right[i], u.Or(left[i], later))
			}
		}
		if slices.Equal(further, labels) {
			break
		}
		labels = further
	}
	return labels[:len(v.states)] // a ball begins with the states that it is around
}

// endsAtOnce reports whether a path has the value of its right operand at a state, whatever follows.
func endsAtOnce(kind term.Kind, left, right qbf.Lit) bool {
	if kind == term.Until {
		return right == qbf.True || left == qbf.False
	}
	return right == qbf.False || left == qbf.True
}

// labelRounds returns how far a labelled path is followed. In a sound unrolling that is all the way.
func (u *unroller) labelRounds(n *term.Node) int {
	switch {
	case n.Kind == term.Next:
		return 1
	case n.Bound != term.Unbounded:
		return min(n.Bound, len(u.reach.states))
	case u.sound:
		return len(u.reach.states)
	}
	return min(u.depth, len(u.reach.states))
}

// allNext returns whether every successor of s has its label. The labels are those of the ball's states.
func (u *unroller) allNext(in *setting, s logic.State, around *ball, labels []qbf.Lit) qbf.Lit {
	var all []qbf.Lit
	for i, present := range u.present(in, s) {
		if present == qbf.False {
			continue
		}
		label := labels[around.index[u.Row(s)[i].To]]
		if label != qbf.True {
			all = append(all, u.Implies(present, label))
		}
	}
	return u.And(all...)
}
