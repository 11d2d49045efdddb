package rounds

import (
	"sabot/encode/internal/term"
	"sabot/logic"
)

// Many positions are decided by a labelling of the states, with no search. Each such bound is a strategy that needs
// little more than the traveller's own state, and a region of states that it keeps her in:
//
//   - A fence wins R. At each state the team cuts the edges that leave the region, as in Obstruction Logic.
//   - A siege wins U. Within a fence, each state has a way down to the goal, and all other edges can be cut sooner or
//     later. Each round brings the traveller nearer, or takes away for good an edge that does not.
//   - A trap loses U. Each state has an edge within the region that the team cannot cut, or has no edge out of it that
//     is there or could be added. Outside a trap, the same labelling says how long the goal is out of reach.
//   - A breach loses R. Each state has a way down to a violation that the team cannot cut, or cannot cut for good.
//   - A pursuit loses R if the team cannot add edges. The traveller heads for a violation for as long as one can be
//     reached, and with all of them cut off the operand fails, as in G (!x & EF y) when y lies behind x.
type bounds struct {
	// The states where the operands may have the values that favour the team. Only operands without operators are
	// known exactly.
	left, right   stateSet
	file, current survey
	spent         int64 // on surveys of other positions that gave nothing
}

// status is the best that the operands can say for the team at s.
func (op *operator) status(s logic.State) status {
	switch b := &op.bounds; {
	case b.right.has(s) != op.lasting:
		return reached
	case b.left.has(s) == op.lasting:
		return stopped
	}
	return undecided
}

// mayHold returns a superset of the states where t holds, on any edge set.
func (w *worker) mayHold(t term.Term) stateSet {
	set := make(stateSet, w.model.NumStates()/64+1)
	w.tick(len(set))
	switch {
	case !t.Temporal:
		copy(set, w.holdsIn(t.Node))
		if t.Negated {
			set.invert()
		}
	case t.Kind != term.And:
		set.invert()
	case t.Negated:
		for _, a := range t.Args {
			for i, word := range w.mayHold(a.Not()) {
				set[i] |= word
			}
		}
	default:
		set.invert()
		for _, a := range t.Args {
			for i, word := range w.mayHold(a) {
				set[i] &= word
			}
		}
	}
	return set
}

// byBounds returns a lemma for s from a bound, or nil. The file's own bounds come first: their lemmas fit the most
// positions. Those of the present position may take only a share of the work.
func (w *worker) byBounds(g goal, s logic.State) *lemma {
	op, b := g.op, &g.op.bounds
	if b.file.stamp == 0 || b.file.outOfReach(g, s) || b.file.covered[s] == nil && b.file.rule(op, s) != byOperands {
		home := w.position()
		w.goTo(position{stamp: fileStamp})
		l := w.bySurvey(g, &b.file, s)
		w.goTo(home)
		if l != nil && w.holds.Covers(l.cube) {
			return l
		}
	}
	if l := b.file.covered[s]; l != nil && w.holds.Covers(l.cube) || w.stamp == fileStamp {
		return l
	}
	if b.current.stamp != w.stamp && b.spent > w.work*w.style.boundShare/100 {
		return nil
	}
	before := w.work
	l := w.bySurvey(g, &b.current, s)
	if l == nil || !op.decides(l, g.bound) {
		b.spent += w.work - before
	}
	return l
}

func (w *worker) bySurvey(g goal, v *survey, s logic.State) *lemma {
	if v.stamp != w.stamp {
		w.makeSurvey(g.op, v)
	}
	if v.outOfReach(g, s) {
		return w.makeDelay(g.op, v, s, 2*g.bound)
	}
	if rule := v.rule(g.op, s); v.covered[s] == nil && rule != byOperands {
		w.makeRegion(g.op, v, rule, s)
	}
	return v.covered[s]
}
