package rounds

import "sabot/logic"

// Where the operands do not depend on the edges, some states are decided by a labelling, with no search. Each bound
// is a strategy that looks only at the traveller's own state:
//
//   - A fence wins R. At each state of a region the team cuts the edges that leave it, as in Obstruction Logic.
//   - A siege wins U. Within a fence, each state has a way down to the goal, and all other edges can be cut sooner or
//     later. Each round brings the traveller nearer, or takes away for good an edge that does not.
//   - A trap loses U. Each state of a goal-free region has an edge within it that the team cannot cut, or has no edge
//     out of it that is there or could be added.
//   - A breach loses R. Each state has a way down to a violation that the team cannot cut, or cannot cut for good.
type bounds struct {
	file, current survey
	spent         int64 // on positions other than the file's, less what successes have earned
}

// byBounds returns a lemma for s from a bound, or nil.
func (w *worker) byBounds(op *operator, s logic.State) *lemma {
	if op.node.Args[0].Temporal || op.node.Args[1].Temporal || w.style.noBounds {
		return nil
	}
	b := &op.bounds
	if b.file.stamp == 0 || b.file.decides(op, s) && b.file.covered[s] == nil {
		home := w.position()
		w.goTo(position{stamp: fileStamp})
		w.bySurvey(op, &b.file, s)
		w.goTo(home)
	}
	if l := b.file.covered[s]; l != nil && w.holds.Covers(l.cube) {
		return l
	}
	if w.stamp == fileStamp || b.current.stamp != w.stamp && b.spent > w.work*w.style.boundShare/100 {
		return nil
	}
	before := w.work
	l := w.bySurvey(op, &b.current, s)
	if l == nil {
		b.spent += w.work - before
	}
	return l
}

func (w *worker) bySurvey(op *operator, v *survey, s logic.State) *lemma {
	if v.stamp != w.stamp {
		w.stats.surveys++
		w.makeSurvey(op, v)
	}
	if v.covered[s] == nil && v.decides(op, s) {
		w.stats.regions++
		w.makeRegion(op, v, s)
	}
	return v.covered[s]
}
