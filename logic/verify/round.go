package verify

import (
	"errors"
	"fmt"

	"sabot/logic"
	"sabot/logic/cert"
)

// checkRound checks that one round leads from the lemma to its premises.
func (v *checker) checkRound(l *lemma) error {
	if l.game.op != logic.Next {
		if _, open := v.operands(l.game, l.wins, l.state); !open {
			return errors.New("the operands do not let the round be played")
		}
	}
	for _, p := range l.premises {
		if p.game != l.game || p.wins != l.wins || !v.speaksOf(p) {
			return fmt.Errorf("the premise for the step to %q says something else", v.model.Name(p.to))
		}
		if !follows(l, p.lemma) {
			return fmt.Errorf("the premise for the step to %q has the wrong level", v.model.Name(p.to))
		}
	}
	if l.wins {
		return v.checkWin(l)
	}
	return v.checkLoss(l)
}

// follows reports whether a premise's level suits a lemma one round earlier. Lasting lemmas may go round in circles.
func follows(l, premise *lemma) bool {
	switch {
	case l.game.op == logic.Next:
		return premise.rule == cert.Operands
	case l.game.lasts(l.wins):
		return premise.level == cert.Forever || l.level != cert.Forever && premise.level >= l.level-1
	}
	return premise.level < l.level
}

// speaksOf reports whether a premise is about the state stepped to. For the operand of X a twin will do: if both states
// can only ever lead to one and the same state, a formula that begins with X on every branch cannot tell them apart.
func (v *checker) speaksOf(p premise) bool {
	if p.holdsAt(p.to) {
		return true
	}
	a, b := v.row(p.state), v.row(p.to)
	return p.game.op == logic.Next && len(a) == 1 && len(b) == 1 && a[0].To == b[0].To && p.game.left.beginsWithNext
}

// checkWin checks that after the move, whatever the reply, each step is missing or leads to a premise.
func (v *checker) checkWin(l *lemma) error {
	move, err := v.legal(l.move, l.game.team)
	if err != nil {
		return fmt.Errorf("its move %w", err)
	}
	byStep := map[logic.State][]*lemma{}
	for _, p := range l.premises {
		byStep[p.to] = append(byStep[p.to], p.lemma)
	}
	for i, row := 0, v.row(l.state); i < len(row); i++ {
		step := &row[i]
		replies := choice{checker: v, budget: l.game.foe}
		replies.avoid(move, nil, literal{step, false})
		for _, p := range byStep[step.To] {
			replies.avoid(move, p.cube)
		}
		if replies.possible() {
			return fmt.Errorf("no premise covers the step to %q", v.model.Name(step.To))
		}
	}
	return nil
}

// checkLoss checks that for every move of the team, some premise's reply and step lead to that premise.
func (v *checker) checkLoss(l *lemma) error {
	moves, cuts := choice{checker: v, budget: l.game.team}, l.game.team.demon
	counted, total := map[*pair]bool{}, logic.Cost(0)
	for _, p := range l.premises {
		reply, err := v.legal(p.reply, l.game.foe)
		if err != nil {
			return fmt.Errorf("the reply before the step to %q %w", v.model.Name(p.to), err)
		}
		if p.margin != nil && (len(reply) > 0 || v.atRisk(p.margin, l.margin).Plus(cuts) > p.margin.slack) {
			return fmt.Errorf("the round can use up the margin of the premise for the step to %q", v.model.Name(p.to))
		}
		step := v.pair(l.state, p.to)
		moves.avoid(reply, p.cube, literal{step, true})
		if l.margin != nil && l.margin.edges[step] && !counted[step] && len(reply) == 0 {
			alone := choice{checker: v, budget: l.game.team}
			if alone.avoid(nil, p.cube); alone.hopeless {
				counted[step], total = true, total.Plus(step.Cost)
			}
		}
	}
	if l.margin != nil && total > l.margin.slack.Plus(cuts) {
		return nil // more winning steps are left than the team can cut
	}
	if moves.possible() {
		return errors.New("the team has a move that no premise refutes")
	}
	return nil
}

// atRisk returns the most that can be missing of a margin's edges, given the cube and another margin, which may be nil.
func (v *checker) atRisk(m, given *margin) (cost logic.Cost) {
	if given != nil {
		cost = given.slack
	}
	for e := range m.edges {
		if !v.surelyPresent(e) && (given == nil || !given.edges[e]) {
			cost = cost.Plus(e.Cost)
		}
	}
	return cost
}

// A wishSet is one side's move.
type wishSet map[literal]bool

// legal checks that wishes are within a budget, and surely leave every state an edge.
func (v *checker) legal(wishes []literal, budget players) (wishSet, error) {
	if len(wishes) == 0 {
		return nil, nil
	}
	set := make(wishSet, len(wishes))
	for _, wish := range wishes {
		var ok bool
		if budget, ok = budget.pay(wish); !ok {
			return nil, errors.New("is over the budget")
		}
		set[wish] = true
	}
	checked := logic.NoState
	for _, wish := range wishes {
		if wish.present || wish.From == checked {
			continue
		}
		survivor := false
		for i, row := 0, v.row(wish.From); i < len(row) && !survivor; i++ {
			survivor = v.surelyPresent(&row[i]) && !set[literal{&row[i], false}]
		}
		if !survivor {
			return nil, fmt.Errorf("may leave %q without an edge", v.model.Name(wish.From))
		}
		checked = wish.From
	}
	return set, nil
}
