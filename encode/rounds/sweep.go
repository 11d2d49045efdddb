package rounds

import (
	"cmp"
	"slices"
)

// A sweep visits the conjectures that a root leans on, and tests the stale ones. The order matters by a factor of
// five. A refutation is followed up at once, since it may make whole subtrees pointless. New conjectures come next.
// Those whose premises have only grown wait for a batch, deepest first, so that one test takes in many changes.
type sweep struct {
	op       *operator
	pressing []*lemma // a premise was settled
	queue    []*lemma // all that were reached, in that order
	next     int
	batch    []*lemma
	waiting  []*lemma // for the next batch
	changed  bool
}

// sweep runs until nothing is stale, or it is time to restart or report.
func (w *worker) sweep(sw *sweep, root *lemma) {
	sw.reach(root, nil)
	for l := sw.pop(); l != nil; l = sw.pop() {
		c := l.claim
		if c.sweep != sw {
			continue
		}
		c.queued = false
		if c.stale {
			sw.changed = true
			if w.test(sw, l); w.restartIsDue(sw.op) || w.work > w.reportAt {
				return
			}
		}
		if !c.settled {
			for _, p := range l.premises {
				sw.reach(p.lemma, l)
			}
		}
	}
}

func (sw *sweep) pop() (l *lemma) {
	if n := len(sw.pressing); n > 0 {
		l, sw.pressing = sw.pressing[n-1], sw.pressing[:n-1]
		return l
	}
	if sw.next < len(sw.queue) {
		sw.next++
		return sw.queue[sw.next-1]
	}
	if len(sw.batch) == 0 {
		sw.batch, sw.waiting = sw.waiting, nil
		slices.SortStableFunc(sw.batch, func(a, b *lemma) int { return cmp.Compare(b.claim.depth, a.claim.depth) })
	}
	if len(sw.batch) > 0 {
		l, sw.batch = sw.batch[0], sw.batch[1:]
	}
	return l
}

func (sw *sweep) reach(l, parent *lemma) {
	if c := l.claim; c != nil && c.sweep != sw && !c.settled {
		c.sweep, c.parent, c.depth, c.queued = sw, parent, 0, true
		if parent != nil {
			c.depth = parent.claim.depth + 1
		}
		sw.queue = append(sw.queue, l)
	}
}

// abandon takes out of the sweep the premises that it reached through l, but for those kept, and their subtrees. If
// anything else leans on them, the next sweep finds them again.
func (sw *sweep) abandon(l *lemma, kept []premise) {
	for stack := []*lemma{l}; len(stack) > 0; kept = nil {
		parent := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, p := range parent.premises {
			if c := p.claim; c != nil && c.sweep == sw && c.parent == parent && !leansOn(kept, p.lemma) {
				c.sweep, stack = nil, append(stack, p.lemma)
			}
		}
	}
}

func leansOn(premises []premise, l *lemma) bool {
	return slices.ContainsFunc(premises, func(p premise) bool { return p.lemma == l })
}

// disturb makes stale what leans on l.
func (sw *sweep) disturb(l *lemma) {
	for _, d := range l.claim.dependents {
		c := d.claim
		if c == nil || c.settled || !leansOn(d.premises, l) {
			continue
		}
		c.stale = true
		switch {
		case c.sweep != sw:
		case l.claim.settled:
			sw.pressing = append(sw.pressing, d)
		case !c.queued:
			c.queued, sw.waiting = true, append(sw.waiting, d)
		}
	}
	l.claim.dependents = l.claim.dependents[:0]
}
