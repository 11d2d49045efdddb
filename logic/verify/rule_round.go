package verify

import (
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/sat"
)

// checkRound is the definition of a round: the operands allow the outcome, and the winner can lead to a premise.
//
// A premise has a lower level, or one that is at most one lower if the outcome lasts. So only lasting lemmas lean on
// one another in circles, and that is an induction on the number of rounds.
func (c *checker) checkRound(l *lemma) error {
	if !isOneRound(l.game.Op) {
		_, allow := c.operands(l.game, l.wins, l.state)
		if !allow {
			return errors.New("the operands do not let the round be played")
		}
	}
	if l.wins {
		return c.checkWonRound(l)
	}
	return c.checkLostRound(l)
}

// follows reports whether a premise is what a lemma needs after a round that ends at s and costs the winner so much.
func (c *checker) follows(l, premise *lemma, s logic.State, cost amounts) bool {
	g := l.game
	for _, p := range players {
		paysFromTotal := l.isWinner(p) && g.total[p] != logic.Inf
		if paysFromTotal && l.left[p]-cost[p] < premise.left[p] {
			return false
		}
	}
	switch {
	case premise.game != g || premise.wins != l.wins:
		return false
	case isOneRound(g.Op):
		isTwin := c.twinClass(g, premise.state) == c.twinClass(g, s)
		return premise.rule == cert.Operands && (isTwin || premise.covers(s))
	case l.level == cert.Forever:
		return premise.shows(s, cert.Forever)
	}
	return premise.shows(s, l.level-1)
}

// checkWonRound checks that after the team's move, whatever the reply, each step is missing or leads to a premise.
func (c *checker) checkWonRound(l *lemma) error {
	cost, err := c.play(l, l.move)
	if err != nil {
		return err
	}
	w := wonRound{checker: c, lemma: l, cost: cost, byClass: map[int][]*lemma{}}
	for _, p := range l.premises {
		if p.region != nil {
			w.regions = append(w.regions, p)
		} else {
			class := c.twinClass(l.game, p.state)
			w.byClass[class] = append(w.byClass[class], p)
		}
	}
	if l.game.Op == logic.Now {
		for _, s := range l.states() {
			if err := w.checkStep(s, nil); err != nil {
				return err
			}
		}
		return nil
	}
	for _, a := range c.out(l.state).arcs {
		if err := w.checkStep(a.to, a.needs); err != nil {
			return err
		}
	}
	for t := range c.unnamedTargets(l.state) {
		if err := w.checkStep(t, nil); err != nil {
			return err
		}
	}
	return nil
}

// A wonRound is a lemma under check, whose move is the current one.
type wonRound struct {
	*checker
	lemma   *lemma
	cost    amounts          // of the move
	byClass map[int][]*lemma // the premises about one state, by its twinClass
	regions []*lemma         // the others
	certain *lemma           // the last that no reply could avoid
}

// checkStep checks that no reply leaves on the switches that a step needs and avoids all the premises for its target.
func (w *wonRound) checkStep(to logic.State, needs []*toggle) error {
	l := w.lemma
	if w.certain != nil && w.follows(l, w.certain, to, w.cost) {
		return nil
	}
	replies := w.choose(l) // each call of avoid adds a clause that a spoiling reply must meet
	for _, x := range needs {
		if isUnavoidable(replies.avoid(l, nil, x.off())) {
			return nil // the step is missing after any reply
		}
	}
	for _, p := range slices.Concat(w.byClass[w.twinClass(l.game, to)], w.regions) {
		if w.follows(l, p, to, w.cost) && isUnavoidable(replies.avoid(l, p)) {
			w.certain = p
			return nil
		}
	}
	if replies.decide(w.ctx) != sat.Unsat {
		return fmt.Errorf("no premise covers the step to %q", w.model.Name(to))
	}
	return nil
}

// checkLostRound checks that for every move of the team, some reply and its step lead to the reply's premise.
func (c *checker) checkLostRound(l *lemma) error {
	for _, r := range l.replies {
		if err := c.checkReply(l, r); err != nil {
			return fmt.Errorf("before the step to %q, %w", c.model.Name(r.to), err)
		}
	}
	if c.outnumbers(l) {
		return nil
	}
	moves, shares := c.spoilingMoves(l)
	if overdrawn(moves, shares) {
		return nil
	}
	c.breakSymmetry(l, moves)
	if moves.decide(c.ctx) == sat.Unsat {
		return nil
	}
	return errors.New("the team has a move that no reply answers")
}

// spoilingMoves asks for a move of the team that takes away each reply's step, or keeps it from its premise. It also
// returns the share of each clause. A reply that may fail whatever the team does gives no clause.
func (c *checker) spoilingMoves(l *lemma) (moves *choice, shares []logic.Cost) {
	moves = c.choose(l)
	var needed []literal // by the step
	for _, r := range l.replies {
		c.setMove(r.move)
		needed = needed[:0]
		if l.game.Op != logic.Now {
			step := c.arcTo(l.state, r.to, r.via)
			if step == nil {
				continue
			}
			for _, x := range step.needs {
				needed = append(needed, x.on())
			}
		}
		if moves.avoid(l, r.premise, needed...) != nil {
			shares = append(shares, r.share)
		}
	}
	return moves, shares
}

// checkReply checks all of a reply that does not depend on the team's move.
func (c *checker) checkReply(l *lemma, r reply) error {
	cost, err := c.play(l, r.move)
	if err != nil {
		return err
	}
	stepsUnderNow := l.game.Op == logic.Now && r.to != l.state
	if stepsUnderNow || !c.follows(l, r.premise, r.to, cost) {
		return errors.New("the premise says something else")
	}
	if !c.keepsCounting(l, r) {
		return errors.New("the round can use up the slack of the premise")
	}
	return nil
}
