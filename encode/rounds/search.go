package rounds

import (
	"sabot/encode/internal/term"
	"sabot/logic"
	"sabot/qbf/frames"
)

// An effort says how hard to try for a position's value.
type effort uint8

const (
	quick    effort = iota // known lemmas, and operands that change nothing
	linear                 // the linear bounds
	thorough               // whatever it takes
)

// solve returns a lemma that decides an operator that changes the model, at s.
func (w *worker) solve(n *term.Node, s logic.State) *lemma {
	op, k := w.operator(n), bound(n)
	l := w.recall(op, s, k)
	if l == nil {
		playing, cached := w.playing, w.cached
		w.playing, w.cached = true, true
		l = w.search(op, s, k, !playing)
		w.playing, w.cached = playing, cached
	}
	return l
}

func (w *worker) search(op *operator, s logic.State, k frames.Level, outermost bool) *lemma {
	if op.node.Kind == term.Next {
		if w.maxDepth == 0 {
			panic(halt{})
		}
		w.depth = max(w.depth, 1)
		var hint []frames.Lit
		return w.learn(w.playRound(op, s, goal{op: op.operand}, &hint), s)
	}
	limit := min(k, w.maxDepth)
	if w.style.overshoots && outermost {
		if further := min(2*op.asked, w.maxDepth); op.asked < k && limit < further {
			if l := w.close(goal{op, further}, s); op.decides(l, k) {
				op.asked = further
				return l
			}
		}
		op.asked = min(k, frames.Forever/2)
	}
	for depth := frames.Level(1); ; depth += 1 + depth/4 {
		if !w.style.deepens || !outermost || depth > limit {
			depth = limit
		}
		if l := w.close(goal{op, depth}, s); op.decides(l, k) {
			return l
		}
		if w.report(op, depth); depth == limit {
			panic(halt{})
		}
	}
}

// decide evaluates a goal with whatever effort it takes.
func (w *worker) decide(g goal, s logic.State) *lemma {
	for effort := quick; ; effort++ {
		if l := w.evaluate(g, s, effort); l != nil {
			return l
		}
	}
}

// evaluate returns a lemma that decides the goal at s, or nil if this effort does not give one. The lesser efforts must
// have been tried.
func (w *worker) evaluate(g goal, s logic.State, effort effort) *lemma {
	op := g.op
	if op.node.Kind == term.Next {
		return w.evaluateOperand(op, s, effort)
	}
	switch effort {
	case quick:
		l := w.recall(op, s, g.bound)
		if l == nil {
			l = w.conjectured(g, s)
		}
		if l == nil && !op.node.Args[0].Dynamic && !op.node.Args[1].Dynamic {
			l = w.byOperands(g, s)
		}
		return l
	case linear:
		if g.bound > 0 && w.style.boundShare >= 0 {
			if l := w.byBounds(g, s); l != nil && op.decides(l, g.bound) {
				return l
			}
		}
		return nil
	}
	if l := w.byOperands(g, s); l != nil {
		return l
	}
	return w.conjecture(g, s)
}

// byOperands returns a lemma if the operands decide U or R at s, or no round is left.
func (w *worker) byOperands(g goal, s logic.State) *lemma {
	value, level := g.op.lasting, frames.Level(0)
	switch w.status(g.op.node, s) {
	case reached:
		value = !value
	case stopped:
		level = frames.Forever
	case undecided:
		if g.bound > 0 {
			return nil
		}
	}
	why := w.newSupport()
	w.justifyOperands(g.op.node, s, value, why)
	return w.learn(w.conclude(why, g.op, s, value, level), s)
}

// evaluateOperand gives the operand of X as a lemma.
func (w *worker) evaluateOperand(op *operator, s logic.State, effort effort) *lemma {
	operand := op.node.Args[0]
	if !w.nodes[operand.ID].local {
		s = w.twin(s)
	}
	if effort == linear {
		return nil
	}
	if op.last != nil && op.lastAt == w.stamp && op.last.state == s {
		return op.last
	}
	l := w.recall(op, s, 0)
	if l == nil && (effort == thorough || !operand.Temporal) {
		value, why := w.value(operand, s), w.newSupport()
		w.justify(operand, s, why)
		l = w.learn(w.conclude(why, op, s, value, 0), s)
	}
	if l != nil {
		op.last, op.lastAt = l, w.stamp
	}
	return l
}

// twin returns one state for all those whose only possible edge leads where that of s does. A formula that begins with
// X on every branch cannot tell them apart.
func (w *worker) twin(s logic.State) logic.State {
	row := w.listed(s)
	if len(row) > 1 || w.unlisted {
		return s
	}
	if w.twins == nil {
		w.twins = make([]logic.State, w.model.NumStates())
	}
	first := &w.twins[row[0].other]
	if *first == 0 {
		*first = s + 1
	}
	return *first - 1
}
