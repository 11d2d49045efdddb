package rounds

import (
	"slices"

	"sabot/logic"
	"sabot/qbf/frames"
)

// Where the operands do not depend on the edges, some states are decided by a labelling, with no search. Each bound
// is a strategy that looks only at the traveller's own state:
//
//   - A fence wins R. At each state of a region the team cuts the edges that leave it, as in Obstruction Logic.
//   - A siege wins U. Within a fence, each state has a way down to the goal, and all other edges can be cut sooner or
//     later. Each round brings the traveller nearer, or takes away for good an edge that does not.
//   - A trap loses U. Each state of a goal-free region has an edge within it that the team cannot cut, or has no edge
//     out of it that is there or could be added.
type bounds struct {
	file, current survey
	spent         int64 // on positions other than the file's, less what successes have earned
}

// A survey is the bounds on one edge set.
type survey struct {
	stamp               stamp
	escape, herd, hope  attractor // where the traveller breaks any fence; the siege; where the team could win at all
	fenced, trapped     bool      // whether the win and the loss were worked out
	covered             []*lemma  // per state, the region made for it
	work                int       // spent on regions
	rigid, spare, other frames.Bits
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

func (v *survey) wins(op *operator, s logic.State) bool {
	if op.lasting {
		return v.fenced && !v.escape.has(s)
	}
	return v.fenced && v.herd.has(s)
}

func (v *survey) loses(s logic.State) bool { return v.trapped && !v.hope.has(s) }

func (v *survey) decides(op *operator, s logic.State) bool { return v.wins(op, s) || v.loses(s) }

func (w *worker) bySurvey(op *operator, v *survey, s logic.State) *lemma {
	if v.stamp != w.stamp {
		w.stats.surveys++
		v.stamp = 0
		w.makeSurvey(op, v)
		v.stamp = w.stamp
	}
	if v.covered[s] == nil && v.decides(op, s) {
		w.stats.regions++
		w.makeRegion(op, v, s)
	}
	return v.covered[s]
}

// maxSiegeRounds bounds the alternation between fence and herding, which could otherwise take quadratic time.
const maxSiegeRounds = 32

func (w *worker) makeSurvey(op *operator, v *survey) {
	n, team, foe := w.model.NumStates(), op.team, op.foe
	if v.covered == nil {
		v.covered = make([]*lemma, n)
	}
	clear(v.covered)
	v.work = 0
	unlisted := func(s *side) bool { return w.unlisted && w.model.AbsentCost() <= s.budget[angel] }
	v.fenced, v.trapped = !unlisted(foe), !op.lasting && !unlisted(team)
	mask := func(into *frames.Bits, word func(i int) uint64) frames.Bits {
		*into = slices.Grow((*into)[:0], len(w.holds))[:len(w.holds)]
		for i := range *into {
			(*into)[i] = word(i)
		}
		return *into
	}
	label := func(a *attractor, in arena, target, open func(logic.State, status) bool) {
		a.reset(n, in)
		for s := range logic.State(n) {
			switch status := w.status(op.node, s); {
			case target(s, status):
				a.target(s)
			case status == undecided && open(s, status):
				a.admit(w.board, s)
			default:
				a.bar(s)
			}
		}
		w.tick(n + len(w.edges)/2 + a.run(w.board)/2)
	}
	isReached := func(_ logic.State, status status) bool { return status == reached }
	always := func(logic.State, status) bool { return true }
	if v.trapped {
		label(&v.hope, arena{
			herding: true, budget: logic.Inf,
			live:  mask(&v.other, func(i int) uint64 { return w.holds[i] | foe.open[i]&^(team.open[i]>>1) }),
			rigid: mask(&v.rigid, func(i int) uint64 { return ^(team.open[i] >> 1) }),
			spare: team.open,
		}, isReached, always)
	}
	if !v.fenced {
		return
	}
	// What the opponents can add is as good as there, and cutting it is of no lasting use.
	rigid := mask(&v.rigid, func(i int) uint64 { return ^(team.open[i] >> 1) | foe.open[i] })
	fence := arena{budget: team.budget[demon], live: w.holds, rigid: rigid, spare: foe.open}
	if op.lasting {
		label(&v.escape, fence, isReached, always)
		return
	}
	siege := arena{
		herding: true, budget: logic.Inf, rigid: rigid, spare: team.open,
		live:   mask(&v.other, func(i int) uint64 { return w.holds[i] | foe.open[i] }),
		onlyIf: mask(&v.spare, func(i int) uint64 { return w.holds[i] | team.open[i] }),
	}
	lost := func(s logic.State, status status) bool { return status == stopped || v.loses(s) }
	for range maxSiegeRounds {
		label(&v.escape, fence, lost, always)
		label(&v.herd, siege, isReached, func(s logic.State, _ status) bool { return !v.escape.has(s) })
		if len(v.escape.order)+len(v.herd.order) == n {
			return
		}
		lost = func(s logic.State, _ status) bool { return !v.herd.has(s) }
	}
	v.fenced = false
}
