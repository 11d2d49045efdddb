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

// A claim is the standing of a conjectured lemma.
type claim struct {
	at         position     // where it arose, and is put to the test
	hint       []frames.Lit // the move last tried there
	stale      bool         // its round has to be played, or played again
	refuted    bool
	revisions  int
	dependents []*lemma

	// Its place in the present sweep's tree, if sweep is that sweep's number.
	sweep  int
	parent *lemma
	depth  frames.Level
	queued bool
	seen   int
}

// conjectured returns a conjecture that covers the position, or nil.
func (w *worker) conjectured(op *operator, s logic.State) *lemma {
	claims := &w.site(op, s).claims
	w.work += int64(claims.Len()) / 4
	if i := claims.Find(w.holds, 0); i >= 0 {
		return claims.At(i)
	}
	return nil
}

func (w *worker) conjecture(op *operator, s logic.State) *lemma {
	why := w.newSupport()
	w.justifyOperands(op.node, s, op.lasting, why)
	l := w.conclude(why, op, s, op.lasting, frames.Forever)
	l.claim = &claim{at: w.position(), stale: true}
	for _, wish := range w.reply {
		if op.team.open.Has(wish.Not()) && len(w.reply) == 1 && w.holds.Has(wish) && isCut(wish) {
			l.claim.hint = append(l.claim.hint, wish.Not())
		}
	}
	w.site(op, s).claims.Add(l)
	op.claims = append(op.claims, l)
	w.stats.claims++
	return l
}

// close decides the unbounded operator at s, or shows its lasting value up to the horizon.
func (w *worker) close(op *operator, s logic.State, horizon frames.Level) *lemma {
	home := w.position()
	for {
		root := w.decide(goal{op, frames.Forever, true}, s)
		if root.claim == nil {
			return root
		}
		sw := sweep{op: op, root: root, horizon: horizon}
		w.sweep(&sw)
		w.goTo(home)
		switch {
		case !sw.changed:
			w.establish(&sw)
			return root
		case w.work > op.restartAt:
			w.restart(op)
		case w.work > w.reportAt:
			w.reportClaims(op, root)
		}
	}
}

// restart forgets an operator's conjectures. Their cubes only grow, and keep what early, ill-informed moves needed.
func (w *worker) restart(op *operator) {
	for _, l := range op.claims {
		op.sites[l.state].claims.Truncate(0)
	}
	op.claims = nil
	op.restartEvery = max(w.style.restart, op.restartEvery*w.style.restartGrowth/100)
	op.restartAt = w.work + op.restartEvery
	w.stats.restarts++
}

// A sweep visits the conjectures that the root leans on, and plays the stale ones.
type sweep struct {
	op       *operator
	root     *lemma
	horizon  frames.Level
	number   int
	queue    []*lemma // in the order reached
	urgent   []*lemma // visited, and stale again
	changed  bool
	frontier bool // some conjecture lies at the horizon, untested
}

func (w *worker) sweep(sw *sweep) {
	w.sweeps++
	sw.number = w.sweeps
	sw.reach(sw.root, nil)
	if sw.op.restartEvery == 0 {
		sw.op.restartEvery, sw.op.restartAt = w.style.restart, w.work+w.style.restart
	}
	for next := 0; ; {
		var l *lemma
		switch n := len(sw.urgent); {
		case n > 0 && (w.style.eager || next == len(sw.queue)):
			if w.style.lifo {
				l, sw.urgent = sw.urgent[n-1], sw.urgent[:n-1]
			} else {
				l, sw.urgent = sw.urgent[0], sw.urgent[1:]
			}
		case next < len(sw.queue):
			l, next = sw.queue[next], next+1
		default:
			return
		}
		c := l.claim
		if c == nil || c.sweep != sw.number {
			continue
		}
		c.queued = false
		if c.stale && c.depth >= sw.horizon {
			sw.frontier = true
			continue
		}
		if c.stale {
			sw.changed = true
			if w.test(sw, l); w.work > sw.op.restartAt || w.work > w.reportAt {
				return
			}
		}
		if l.claim != nil && c.sweep == sw.number {
			for _, p := range l.premises {
				sw.reach(p.lemma, l)
			}
		}
	}
}

func (sw *sweep) reach(l, parent *lemma) {
	if c := l.claim; c != nil && c.sweep != sw.number && !c.refuted {
		c.sweep, c.parent, c.depth, c.queued = sw.number, parent, 0, true
		if parent != nil {
			c.depth = parent.claim.depth + 1
		}
		sw.queue = append(sw.queue, l)
	}
}

// abandon takes out of the sweep the former premises of l that it reached through l, and their subtrees. If anything
// else leans on them, the next sweep finds them again.
func (sw *sweep) abandon(l *lemma, former, current []premise) {
	var stack []*lemma
	drop := func(p, parent *lemma) {
		if c := p.claim; c != nil && c.sweep == sw.number && c.parent == parent {
			c.sweep, stack = 0, append(stack, p)
		}
	}
	for _, p := range former {
		if p.claim != nil && p.claim.parent == l && !leansOn(current, p.lemma) {
			drop(p.lemma, l)
		}
	}
	for len(stack) > 0 {
		parent := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, p := range parent.premises {
			drop(p.lemma, parent)
		}
	}
}

func leansOn(premises []premise, l *lemma) bool {
	return slices.ContainsFunc(premises, func(p premise) bool { return p.lemma == l })
}

// maxRevisions is how often a conjecture's cube may be replaced. After that it only grows, so the search ends.
const maxRevisions = 20

// test plays a conjecture's round.
func (w *worker) test(sw *sweep, l *lemma) {
	op, c := sw.op, l.claim
	w.goTo(c.at)
	w.depth = max(w.depth, c.depth+1)
	result := w.recall(op, l.state, frames.Forever)
	if result == nil {
		result = w.playRound(op, l.state, goal{op, frames.Forever, true}, &c.hint)
		if !slices.ContainsFunc(result.premises, func(p premise) bool { return p.claim != nil }) {
			w.learn(result, l.state)
		} else {
			w.revise(sw, l, result)
			return
		}
	}
	c.refuted, c.sweep = true, 0 // or proved by a lemma that takes its place
	op.sites[l.state].claims.Remove(func(other *lemma) bool { return other == l })
	sw.abandon(l, l.premises, nil)
	sw.disturb(l)
}

// revise gives a conjecture the proof of its latest round.
func (w *worker) revise(sw *sweep, l, result *lemma) {
	c := l.claim
	sw.abandon(l, l.premises, result.premises)
	l.proof, c.stale = result.proof, false
	for _, p := range l.premises {
		if p.claim != nil {
			p.claim.dependents = append(p.claim.dependents, l)
		}
	}
	grown := !result.cube.SubsetOf(l.cube)
	if grown {
		c.revisions++
	}
	if c.revisions > maxRevisions {
		both := w.builders.get()
		both.AddCube(l.cube)
		both.AddCube(result.cube)
		l.cube = both.Cube()
		w.release(both)
	} else {
		l.cube = result.cube
		sw.op.sites[l.state].claims.Changed(l)
	}
	if grown {
		sw.disturb(l)
	}
}

// disturb makes stale what leans on l.
func (sw *sweep) disturb(l *lemma) {
	for _, d := range l.claim.dependents {
		if c := d.claim; c != nil && !c.refuted && !c.stale && leansOn(d.premises, l) {
			c.stale = true
			if c.sweep == sw.number && !c.queued {
				c.queued, sw.urgent = true, append(sw.urgent, d)
			}
		}
	}
	l.claim.dependents = l.claim.dependents[:0]
}

// establish turns the conjectures of a sweep that changed nothing into lemmas. They hold for good, unless some lie
// untested at the horizon: then each holds for the rounds that are left until there.
func (w *worker) establish(sw *sweep) {
	for _, l := range sw.queue {
		if sw.frontier {
			l.level = max(sw.horizon-l.claim.depth, 0)
			if l.level == 0 {
				l.proof = proof{operands: l.operands}
			}
			l.claim.sweep = 0
		}
	}
	for _, l := range sw.queue {
		if sw.frontier {
			sw.disturb(l)
		}
		l.claim = nil
	}
	for _, l := range sw.queue {
		sw.op.sites[l.state].claims.Remove(func(other *lemma) bool { return other.claim == nil })
		w.learn(l, l.state)
	}
}

// reportClaims tells how far the root's conjecture is borne out: up to the nearest one that is stale.
func (w *worker) reportClaims(op *operator, root *lemma) {
	w.reportAt = w.work + min(w.work/4, 3_000_000) + 100*int64(len(op.claims))
	if root.claim.refuted || !w.holds.Covers(root.cube) {
		return
	}
	w.sweeps++
	root.claim.seen = w.sweeps
	depth := frames.Level(0)
	for layer := []*lemma{root}; len(layer) > 0 && !slices.ContainsFunc(layer, func(l *lemma) bool { return l.claim.stale }); depth++ {
		var next []*lemma
		for _, l := range layer {
			for _, p := range l.premises {
				if p.claim != nil && p.claim.seen != w.sweeps {
					p.claim.seen, next = w.sweeps, append(next, p.lemma)
				}
			}
		}
		layer = next
	}
	w.report(op, depth)
}
