package rounds

import (
	"slices"

	"sabot/logic"
	"sabot/qbf/frames"
)

// No finite play shows that R holds, or that U fails. The engine conjectures it instead, at each new position, with a
// cube that asks only for the operands, and then plays that position's round against all lemmas and conjectures. The
// round either refutes the conjecture for good, or shows what its cube must have. Either way, whatever leaned on it is
// played again. Conjectures are taken breadth first, so the search deepens round by round, and it ends as soon as
// those that the first one leads to support one another: that is an induction, and they hold for good.
// Under a bound, a conjecture is made for the rounds that are left, and covers only positions with no more left.

// A claim is the standing of a conjectured lemma.
type claim struct {
	at         position     // where it arose, and is put to the test
	hint       []frames.Lit // the move to try first there
	stale      bool         // its round has to be played, or played again
	settled    bool         // a lemma has taken its place
	revisions  int
	dependents []*lemma

	sweep  *sweep // the last that reached it
	parent *lemma // through this
	depth  frames.Level
	queued bool
}

// conjectures are an operator's claims since its last restart.
type conjectures struct {
	all     []*lemma
	sweep   *sweep
	refuted int
	grace   int // refutations allowed beyond the style's
}

// conjectured returns a conjecture that covers the position, or nil. One that the sweep has reached adds no work.
func (w *worker) conjectured(g goal, s logic.State) (found *lemma) {
	claims := &w.site(g.op, s).claims
	w.work += int64(claims.Len()) / 4
	for i := claims.Find(w.holds, 0); i >= 0; i = claims.Find(w.holds, i+1) {
		switch l := claims.At(i); {
		case l.level < g.bound:
		case l.claim.sweep == g.op.conjectures.sweep:
			return l
		case found == nil:
			found = l
		}
	}
	return found
}

func (w *worker) conjecture(g goal, s logic.State) *lemma {
	op, why := g.op, w.newSupport()
	w.justifyOperands(op.node, s, op.lasting, why)
	l := w.conclude(why, op, s, op.lasting, g.bound)
	l.claim = &claim{at: w.position(), stale: true}
	w.site(op, s).claims.Add(l)
	op.conjectures.all = append(op.conjectures.all, l)
	return l
}

// close decides a goal at s.
func (w *worker) close(g goal, s logic.State) *lemma {
	op, home := g.op, w.position()
	for {
		root := w.decide(g, s)
		if root.claim == nil {
			return root
		}
		sw := &sweep{op: op}
		op.conjectures.sweep = sw
		w.sweep(sw, root)
		w.goTo(home)
		if !sw.changed {
			w.establish(sw)
			return root
		}
		if w.work > w.reportAt {
			w.reportAt = w.work + min(w.work/4, 3_000_000) + 100*int64(len(op.conjectures.all))
			if !root.claim.settled && w.holds.Covers(root.cube) {
				w.report(op, min(tested(root), g.bound))
			}
		}
		if w.restartIsDue(op) {
			op.restart()
		}
		*sw = sweep{} // claims still point to it
	}
}

// restartIsDue reports whether enough conjectures have been refuted. The allowance grows by a fifth each time.
func (w *worker) restartIsDue(op *operator) bool {
	return op.conjectures.refuted > w.style.restart+op.conjectures.grace
}

// restart forgets the conjectures, whose positions and cubes go back to moves made when less was known.
func (op *operator) restart() {
	c := &op.conjectures
	for _, l := range c.all {
		op.sites[l.state].claims.Truncate(0)
	}
	*c = conjectures{grace: c.grace + c.refuted/5 + 1}
}

// maxRevisions is how often a conjecture's cube may be replaced. After that it only grows, so the search ends.
const maxRevisions = 20

// test plays a conjecture's round.
func (w *worker) test(sw *sweep, l *lemma) {
	op, c := sw.op, l.claim
	w.goTo(c.at)
	w.depth = max(w.depth, c.depth+1)
	result := w.recall(op, l.state, l.level)
	if result == nil {
		result = w.playRound(op, l.state, goal{op, l.level.Previous()}, &c.hint)
		if slices.ContainsFunc(result.premises, func(p premise) bool { return p.claim != nil }) {
			w.revise(sw, l, result)
			return
		}
		w.learn(result, l.state)
	}
	op.conjectures.refuted += index(result.value != op.lasting)
	c.settled, c.sweep = true, nil
	op.sites[l.state].claims.Remove(func(other *lemma) bool { return other == l })
	sw.abandon(l, nil)
	sw.disturb(l)
}

// revise gives a conjecture the cube and the proof of its latest round.
func (w *worker) revise(sw *sweep, l, result *lemma) {
	c := l.claim
	sw.abandon(l, result.premises)
	l.proof, c.stale = result.proof, false
	for _, p := range l.premises {
		if p.claim != nil {
			p.claim.dependents = append(p.claim.dependents, l)
		}
	}
	grown := !result.cube.SubsetOf(l.cube)
	if c.revisions += index(grown); c.revisions > maxRevisions {
		l.cube = w.union(l.cube, result.cube)
	} else {
		l.cube = result.cube
		sw.op.sites[l.state].claims.Changed(l)
	}
	if grown {
		sw.disturb(l)
	}
}

// establish turns the conjectures of a sweep that changed nothing into lemmas. If no bound was reached on the way,
// they hold for good.
func (w *worker) establish(sw *sweep) {
	reached := sw.queue
	bounded := slices.ContainsFunc(reached, func(l *lemma) bool {
		return slices.ContainsFunc(l.premises, func(p premise) bool { return p.claim == nil && p.level != frames.Forever })
	})
	for _, l := range reached {
		if l.claim = nil; !bounded {
			l.level = frames.Forever
		}
	}
	for _, l := range reached {
		sw.op.sites[l.state].claims.Remove(func(other *lemma) bool { return other.claim == nil })
		w.learn(l, l.state)
	}
}

// tested returns for how many rounds a conjecture is borne out: up to the nearest one that is stale.
func tested(root *lemma) (depth frames.Level) {
	seen := map[*lemma]bool{root: true}
	stale := func(l *lemma) bool { return l.claim.stale }
	for layer := []*lemma{root}; len(layer) > 0 && !slices.ContainsFunc(layer, stale); depth++ {
		var next []*lemma
		for _, l := range layer {
			for _, p := range l.premises {
				if p.claim != nil && !seen[p.lemma] {
					seen[p.lemma], next = true, append(next, p.lemma)
				}
			}
		}
		layer = next
	}
	return depth
}
