package verify

import (
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/internal/lemmas"
)

// checkRound checks that one round leads from the lemma to its premises.
func (v *checker) checkRound(l *lemma) error {
	if l.Game.Op != logic.Next {
		if _, open := v.Operands(l.Game, l.Wins, l.State); !open {
			return errors.New("the operands do not let the round be played")
		}
	}
	if l.Wins {
		return v.checkWin(l)
	}
	return v.checkLoss(l)
}

// follows reports whether a premise, after a step to s, is what a lemma needs. Lasting lemmas may go round in circles.
func (v *checker) follows(l, premise *lemma, s logic.State) bool {
	g := l.Game
	switch {
	case premise.Game != g || premise.Wins != l.Wins:
		return false
	case g.Op == logic.Next:
		return premise.Rule == cert.Operands && v.Kin(g, premise.State) == v.Kin(g, s)
	case !premise.Covers(s):
		return false
	case g.Lasts(l.Wins):
		return premise.LevelAt(s) == cert.Forever || l.Level != cert.Forever && premise.LevelAt(s) >= l.Level-1
	}
	return premise.Level < l.Level
}

// checkWin checks that after the move, whatever the reply, each step is missing or leads to a premise.
func (v *checker) checkWin(l *lemma) error {
	move, err := v.Legal(l.Move, l.Game.Team)
	if err != nil {
		return err
	}
	var regions []*lemma
	byKin := map[int][]*lemma{}
	for _, p := range l.Premises {
		if p.Region != nil {
			regions = append(regions, p)
		} else {
			kin := v.Kin(l.Game, p.State)
			byKin[kin] = append(byKin[kin], p)
		}
	}
	var certain *lemma // the last premise that no reply can avoid
	for step := range v.Out(l.State) {
		if certain != nil && v.follows(l, certain, step.To) {
			continue
		}
		replies := v.choose(l.Game.Foe)
		if replies.avoid(move, "", step.Missing()) {
			continue
		}
		for _, p := range slices.Concat(byKin[v.Kin(l.Game, step.To)], regions) {
			if v.follows(l, p, step.To) && replies.avoid(move, p.Cube) {
				certain = p
				break
			}
		}
		if replies.possible() {
			return fmt.Errorf("no premise covers the step to %q", v.Name(step.To))
		}
	}
	return nil
}

// checkLoss checks that for every move of the team, some reply and its step lead to the reply's premise.
func (v *checker) checkLoss(l *lemma) error {
	team := l.Game.Team
	for _, r := range l.Replies {
		if !v.follows(l, r.Premise, r.To) {
			return fmt.Errorf("the premise for the step to %q says something else", v.Name(r.To))
		}
		if m := r.Premise.Margin; m != nil && (len(r.Move) > 0 || v.AtRisk(m, l.Margin).Plus(team.Demon) > m.Slack) {
			return fmt.Errorf("the round can use up the margin of the premise for the step to %q", v.Name(r.To))
		}
	}
	if l.Margin != nil && v.outnumbers(l, team) {
		return nil
	}
	moves := v.choose(team)
	var shares []logic.Cost // by clause
	for _, r := range l.Replies {
		reply, err := v.Legal(r.Move, l.Game.Foe)
		if err != nil {
			return fmt.Errorf("before the step to %q, %w", v.Name(r.To), err)
		}
		before := len(moves.clauses)
		if moves.avoid(reply, r.Premise.Cube, v.Pair(l.State, r.To).Present()); len(moves.clauses) > before {
			shares = append(shares, r.Share)
		}
	}
	if !overdrawn(moves.clauses, shares, team.Demon) && moves.possible() {
		return errors.New("the team has a move that no reply answers")
	}
	return nil
}

// overdrawn reports whether the clauses' shares show that no move meets them all. Each clause with a share needs a cut,
// and each cut costs at least the shares of the clauses that it meets, so a move costs at least all the shares.
func overdrawn(clauses []clause, shares []logic.Cost, budget logic.Cost) bool {
	load, total := map[*pair]logic.Cost{}, logic.Cost(0)
	for i, c := range clauses {
		if shares[i] == 0 || len(c.notAll) > 0 {
			continue
		}
		for _, wish := range c.some {
			if load[wish.Pair] = load[wish.Pair].Plus(shares[i]); wish.Present || load[wish.Pair] > wish.Cost {
				return false
			}
		}
		total = total.Plus(shares[i])
	}
	return total > budget
}

// outnumbers reports whether the margin leaves more steps than the team can cut, to premises that it cannot avoid.
func (v *checker) outnumbers(l *lemma, team lemmas.Budgets) bool {
	counted, total := map[*pair]bool{}, logic.Cost(0)
	for _, r := range l.Replies {
		step := v.Pair(l.State, r.To)
		if l.Margin.Edges[step] && !counted[step] && len(r.Move) == 0 && v.choose(team).avoid(nil, r.Premise.Cube) {
			counted[step], total = true, total.Plus(step.Cost)
		}
	}
	return total > l.Margin.Slack.Plus(team.Demon)
}
