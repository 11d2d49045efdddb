package verify

import "errors"

// checkOperands is the definition of the path: its operands decide it, or they allow a lasting outcome and no round is
// left. Under X and now, such a lemma speaks of the operand itself, and serves only as the premise of a round.
func (c *checker) checkOperands(l *lemma) error {
	if !c.operandsDecide(l) {
		return errors.New("the operands do not decide it")
	}
	return nil
}

func (c *checker) operandsDecide(l *lemma) bool {
	g := l.game
	if isOneRound(g.Op) {
		return c.rightAgreesThroughout(l)
	}
	decide, allow := c.operands(g, l.wins, l.state)
	hasLasted := allow && g.lasts(l.wins) && l.level == 0
	return decide || hasLasted
}

// rightAgreesThroughout reports whether the operand of X or now has the value that a lemma says, at all its states.
func (c *checker) rightAgreesThroughout(l *lemma) bool {
	for _, s := range l.states() {
		if !c.rightAgrees(l.game, l.wins, s) {
			return false
		}
	}
	return true
}
