package verify

import (
	"cmp"
	"errors"
	"fmt"

	"sabot/logic"
	"sabot/logic/internal/lemmas"
)

// eachPlan checks that a region's lemma is of the right kind, and checks the plans of the states where play goes on.
func (v *checker) eachPlan(l *lemma, op logic.Op, wins bool, check func(*plan) error) error {
	if l.Game.Op != op || l.Wins != wins {
		return fmt.Errorf("a %s does not show that", l.Rule)
	}
	for i := range l.Plans {
		p := &l.Plans[i]
		decided, open := v.Operands(l.Game, wins, p.State)
		if !open {
			return fmt.Errorf("the operands rule out %q", v.Name(p.State))
		}
		if decided {
			continue
		}
		if err := check(p); err != nil {
			return fmt.Errorf("at %q, %w", v.Name(p.State), err)
		}
	}
	return nil
}

func (v *checker) leaves(e *pair) error {
	return fmt.Errorf("the traveller may leave the region for %q", v.Name(e.To))
}

// invariant checks that the cube outlasts play in which a side makes any wishes, and the other those in the set.
func (v *checker) invariant(l *lemma, side lemmas.Budgets, wishes lemmas.Wishes) error {
	for c := range v.Literals(l.Cube) {
		if !c.Fixed && (side.Afford(c.Not()) || wishes.Has(c.Not())) {
			return errors.New("play in the region can break its cube")
		}
	}
	return nil
}

// checkFence checks the team's strategy for R: make the state's cuts.
func (v *checker) checkFence(l *lemma) error {
	team, foe, all := l.Game.Team, l.Game.Foe, lemmas.Wishes{}
	err := v.eachPlan(l, logic.Release, true, func(p *plan) error {
		cuts, err := v.Legal(p.Cuts, lemmas.Budgets{Demon: team.Demon})
		if err != nil {
			return err
		}
		for _, cut := range p.Cuts {
			all.Add(cut)
		}
		for e := range v.Out(p.State) {
			if !l.Covers(e.To) && (foe.CanAdd(e) || v.MayHave(e) && !cuts.Has(e.Missing())) {
				return v.leaves(e)
			}
		}
		return nil
	})
	return cmp.Or(err, v.invariant(l, foe, all))
}

// checkTrap checks the traveller's strategy against U: take the state's way, added if need be, or else any edge.
// In a timed trap a step loses at most one rank, or ends the game.
func (v *checker) checkTrap(l *lemma) error {
	team, foe, added := l.Game.Team, l.Game.Foe, lemmas.Wishes{}
	err := v.eachPlan(l, logic.Until, false, func(p *plan) error {
		if l.Timed() && p.Rank == 0 {
			return nil
		}
		inside := func(s logic.State) bool {
			return l.Covers(s) && (!l.Timed() || l.Region[s].Rank >= p.Rank-1 || v.Proves(l.Game.Left, false, s))
		}
		if e := p.Way; e != nil {
			if !inside(e.To) || team.CanCut(e) && !e.Fixed || !v.Has(e) && !foe.CanAdd(e) {
				return errors.New("the traveller's way is not sure, or leaves the region")
			}
			if !v.Has(e) {
				added.Add(e.Present())
			}
			return nil
		}
		for e := range v.Out(p.State) {
			if (v.MayHave(e) || team.CanAdd(e)) && !inside(e.To) {
				return v.leaves(e)
			}
		}
		return nil
	})
	return cmp.Or(err, v.invariant(l, team, added))
}

// checkSiege checks the team's strategy for U: at each state, add the way down if it is missing, and cut the edges that
// leave the region; if there was nothing of that to do, cut one edge that does not go down. A round that changes
// nothing goes down a rank, and each state has only so many changes to make.
func (v *checker) checkSiege(l *lemma) error {
	team, foe := l.Game.Team, l.Game.Foe
	if l.Game.Left.Temporal || l.Game.Right.Temporal {
		return errors.New("a siege needs operands that do not depend on the edges")
	}
	var top, detours int64
	err := v.eachPlan(l, logic.Until, true, func(p *plan) error {
		var exits logic.Cost
		changes, climb, foothold := 0, 0, false
		for e := range v.Out(p.State) {
			target := l.Region[e.To]
			foothold = foothold || target != nil && v.Has(e)
			switch {
			case !v.MayHave(e) && !foe.CanAdd(e) || target != nil && target.Rank < p.Rank:
			case !team.CanCut(e) || foe.CanAdd(e):
				return fmt.Errorf("the edge to %q neither goes down nor can be cut for good", v.Name(e.To))
			case target == nil:
				changes, exits = changes+1, exits.Plus(e.Cost)
			default:
				changes, climb = changes+1, max(climb, target.Rank-p.Rank)
			}
		}
		switch way := p.Way; {
		case changes == 0:
		case exits > team.Demon:
			return errors.New("the edges that leave the region are over the budget")
		case way == nil || !l.Covers(way.To) || l.Region[way.To].Rank >= p.Rank:
			return errors.New("there is no way down")
		case v.Has(way):
		case team.CanAdd(way) && foothold:
			changes++
		default:
			return errors.New("the cuts may leave no edge")
		}
		top, detours = max(top, int64(p.Rank)), detours+int64(changes)*int64(climb+1)
		return nil
	})
	if err == nil && l.Level < top+detours {
		return fmt.Errorf("the siege may take %d rounds", top+detours)
	}
	return err
}
