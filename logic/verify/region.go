package verify

import (
	"errors"
	"fmt"

	"sabot/logic"
	"sabot/logic/cert"
)

// eachPlan checks that a region's lemma is of the right kind, and checks the plans of the states where play goes on.
func (v *checker) eachPlan(l *lemma, op logic.Op, wins bool, check func(*plan) error) error {
	if l.game.op != op || l.wins != wins {
		return fmt.Errorf("a %s does not show that", l.rule)
	}
	for i := range l.plans {
		p := &l.plans[i]
		decided, open := v.operands(l.game, wins, p.state)
		if !open {
			return fmt.Errorf("the operands rule out %q", v.model.Name(p.state))
		}
		if decided {
			continue
		}
		if err := check(p); err != nil {
			return fmt.Errorf("at %q, %w", v.model.Name(p.state), err)
		}
	}
	return nil
}

func (v *checker) leaves(e *pair) error {
	return fmt.Errorf("the traveller may leave the region for %q", v.model.Name(e.To))
}

// invariant checks that the cube outlasts play in which a side makes any wishes, and the other those in the set.
func invariant(cube []literal, side players, wishes wishSet) error {
	for _, l := range cube {
		if !l.fixed && (side.afford(l.not()) || wishes[l.not()]) {
			return errors.New("play in the region can break its cube")
		}
	}
	return nil
}

func (v *checker) checkFence(l *lemma) error {
	all := wishSet{}
	err := v.eachPlan(l, logic.Release, true, func(p *plan) error {
		cuts, err := v.legal(p.cuts, players{demon: l.game.team.demon})
		if err != nil {
			return fmt.Errorf("the move %w", err)
		}
		for cut := range cuts {
			all[cut] = true
		}
		for i, row := 0, v.row(p.state); i < len(row); i++ {
			e := &row[i]
			if !l.covers(e.To) && (l.game.foe.canAdd(e) || v.maybePresent(e) && !cuts[literal{e, false}]) {
				return v.leaves(e)
			}
		}
		return nil
	})
	return errors.Join(err, invariant(l.cube, l.game.foe, all))
}

func (v *checker) checkTrap(l *lemma) error {
	team, added := l.game.team, wishSet{}
	err := v.eachPlan(l, logic.Until, false, func(p *plan) error {
		timed := l.level != cert.Forever
		if timed && p.rank == 0 {
			return nil
		}
		inside := func(s logic.State) bool {
			return l.covers(s) && (!timed || l.region[s].rank >= p.rank-1 || v.proves(l.game.left, false, s))
		}
		if e := p.way; e != nil {
			if !inside(e.To) || team.canCut(e) && !e.fixed || !v.surelyPresent(e) && !l.game.foe.canAdd(e) {
				return errors.New("the traveller's way is not sure, or leaves the region")
			}
			added[literal{e, true}] = !v.surelyPresent(e)
			return nil
		}
		for i, row := 0, v.row(p.state); i < len(row); i++ {
			if e := &row[i]; !inside(e.To) && (v.maybePresent(e) || team.canAdd(e)) {
				return v.leaves(e)
			}
		}
		return nil
	})
	return errors.Join(err, invariant(l.cube, team, added))
}

// checkSiege checks the strategy: at each state, add the way down if it is missing, and cut the edges that leave the
// region; if there was nothing of that to do, cut one edge that does not go down. A round that changes nothing goes
// down a rank, and each state has only so many changes to make.
func (v *checker) checkSiege(l *lemma) error {
	team, foe := l.game.team, l.game.foe
	if l.game.left.temporal || l.game.right.temporal {
		return errors.New("a siege needs operands that do not depend on the edges")
	}
	var top, detours int64
	err := v.eachPlan(l, logic.Until, true, func(p *plan) error {
		var exits logic.Cost
		changes, climb, foothold := 0, 0, false
		for i, row := 0, v.row(p.state); i < len(row); i++ {
			e, target := &row[i], l.region[row[i].To]
			foothold = foothold || target != nil && v.surelyPresent(e)
			switch {
			case !v.maybePresent(e) && !foe.canAdd(e) || target != nil && target.rank < p.rank:
			case !team.canCut(e) || foe.canAdd(e):
				return fmt.Errorf("the edge to %q neither goes down nor can be cut for good", v.model.Name(e.To))
			case target == nil:
				changes, exits = changes+1, exits.Plus(e.Cost)
			default:
				changes, climb = changes+1, max(climb, target.rank-p.rank)
			}
		}
		switch way := p.way; {
		case changes == 0:
		case exits > team.demon:
			return errors.New("the edges that leave the region are over the budget")
		case way == nil || !l.covers(way.To) || l.region[way.To].rank >= p.rank:
			return errors.New("there is no way down")
		case v.surelyPresent(way):
		case team.canAdd(way) && foothold:
			changes++
		default:
			return errors.New("the cuts may leave no edge")
		}
		top, detours = max(top, int64(p.rank)), detours+int64(changes)*int64(climb+1)
		return nil
	})
	if err == nil && l.level < top+detours {
		return fmt.Errorf("the siege may take %d rounds", top+detours)
	}
	return err
}
