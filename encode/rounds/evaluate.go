package rounds

import (
	"sabot/internal/game/lemma"
	"sabot/logic"
)

// An effort says how hard to try for a position's value.
type effort uint8

const (
	quick    effort = iota // known lemmas and conjectures, and operands that change nothing
	linear                 // the shortcuts
	thorough               // any operands, and then a new conjecture
)

// evaluateFully returns a lemma or a conjecture for what is asked of an operator after a round.
func (s *search) evaluateFully(op *operator, state logic.State, goal lemma.Goal) *lemma.Lemma {
	for effort := quick; ; effort++ {
		l := s.evaluate(op, state, goal, effort)
		if l != nil {
			return l
		}
	}
}

// evaluate is evaluateFully with one effort, which may give nil. The lesser efforts must have been tried.
func (s *search) evaluate(op *operator, state logic.State, goal lemma.Goal, effort effort) *lemma.Lemma {
	switch {
	case !op.isFixpoint():
		return s.evaluateOperand(op, state, effort)
	case effort == quick:
		return s.lookUp(op, state, goal)
	case effort == linear:
		return s.byShortcut(op, state, goal)
	}
	l := s.byOperands(op, state, goal)
	if l != nil {
		return l
	}
	if op.descends {
		return s.learnRound(op, state, goal)
	}
	why := s.store.NewSupport()
	s.operands.JustifyOperands(op.Node, state, op.Lasting, why)
	return op.obligations.Open(why, state, goal)
}

func (s *search) lookUp(op *operator, state logic.State, goal lemma.Goal) *lemma.Lemma {
	l := op.Recall(state, goal)
	if l == nil {
		l = op.obligations.Covering(state, goal)
	}
	if l == nil && !op.Node.Args[0].Dynamic && !op.Node.Args[1].Dynamic {
		l = s.byOperands(op, state, goal)
	}
	return l
}

func (s *search) byShortcut(op *operator, state logic.State, goal lemma.Goal) *lemma.Lemma {
	if goal.Bound == 0 || s.shortcutShare == noShortcuts {
		return nil
	}
	l := op.shortcuts.Decide(state, goal)
	if l == nil && op.undo.applies() {
		l = op.undo.decide(state, goal)
	}
	return l
}

// byOperands returns a lemma if the operands decide U or R at a state, or no round is left.
func (s *search) byOperands(op *operator, state logic.State, goal lemma.Goal) *lemma.Lemma {
	status := s.operands.Status(op.Node, state)
	if status == lemma.Undecided && goal.Bound > 0 {
		return nil
	}
	value := op.Lasting
	if status == lemma.Reached {
		value = !value
	}
	var level lemma.Level
	if status == lemma.Stopped {
		level = lemma.Forever
	}
	why := s.store.NewSupport()
	s.operands.JustifyOperands(op.Node, state, value, why)
	return op.Learn(op.Conclude(why, state, value, level), state)
}

// evaluateOperand gives the operand of X or now as a lemma.
func (s *search) evaluateOperand(op *operator, state logic.State, effort effort) *lemma.Lemma {
	if effort == linear {
		return nil
	}
	operand := op.Node.Args[0]
	state = op.twins.representative(s.board, state)
	if op.last != nil && op.lastAt == s.board.Stamp() && op.last.State == state {
		return op.last
	}
	l := op.operand.Recall(state, lemma.Goal{})
	if l == nil && (effort == thorough || !operand.Temporal) {
		value := s.operands.Value(operand, state)
		why := s.store.NewSupport()
		s.operands.Justify(operand, state, why)
		l = op.operand.Learn(op.operand.Conclude(why, state, value, 0), state)
	}
	if l != nil {
		op.last = l
		op.lastAt = s.board.Stamp()
	}
	return l
}
