package verify

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"sabot/logic"
	"sabot/logic/cert"
)

// checkBreach checks the traveller's strategy against R: go down a rank, by the state's way if it has one.
//
// A way that the team can cut must be one that the angel can add. He adds it when it is missing, and then nothing
// stops the traveller. When it is there and gets cut, the traveller stays in the region, and it is missing at her next
// visit. So she goes down from any state that she keeps coming back to, and there is no lowest such state.
func (v *checker) checkBreach(l *lemma) error {
	team, foe := l.Game.Team, l.Game.Foe
	mends := func(e *pair) bool { return foe.CanAdd(e) && v.MayHave(e) } // and so leaves the cube whole
	firm := func(e *pair) bool { return (!team.CanCut(e) || e.Fixed) && (v.Has(e) || mends(e)) }
	var rounds int64
	err := v.eachPlan(l, logic.Release, false, func(p *plan) error {
		down := func(e *pair) bool { return l.Covers(e.To) && l.Region[e.To].Rank < p.Rank }
		allDown, allInside, refuge := true, true, false
		for e := range v.Out(p.State) {
			if v.MayHave(e) || team.CanAdd(e) {
				allDown, allInside = allDown && down(e), allInside && l.Covers(e.To)
			}
			refuge = refuge || l.Covers(e.To) && firm(e)
		}
		rounds = max(rounds, int64(p.Rank))
		switch way := p.Way; {
		case way == nil && allDown || way != nil && down(way) && firm(way):
		case way != nil && down(way) && mends(way) && (allInside || refuge):
			rounds = cert.Eventually
		default:
			return errors.New("the traveller is not sure to go down")
		}
		return nil
	})
	if err == nil && l.Level < rounds {
		return fmt.Errorf("the breach needs level %d", rounds)
	}
	return cmp.Or(err, v.invariant(l, team, nil))
}

// checkPursuit checks the traveller's strategy against R when nobody adds edges: take a shortest path to a state where
// the operand fails. The team can lengthen that path only so often. If it leaves her none, what she still reaches is
// a model without the region's exits, and in those the operand fails throughout the region.
func (v *checker) checkPursuit(l *lemma) error {
	g := l.Game
	if g.Team.Angel > 0 || l.Level < cert.Eventually || strings.Contains(string(l.Cube), "+") {
		return errors.New("a pursuit needs a team without an angel, a cube of absent edges, and no bound")
	}
	var exits []*pair
	err := v.eachPlan(l, logic.Release, false, func(p *plan) error {
		for e := range v.Out(p.State) {
			if v.MayHave(e) && !l.Covers(e.To) {
				if exits = append(exits, e); !v.Proves(g.Right, false, e.To) {
					return v.leaves(e)
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	v.Sever(l.Cube, exits)
	for _, p := range l.Plans {
		if !v.Proves(g.Right, false, p.State) {
			return fmt.Errorf("at %q, the operand may hold without the exits", v.Name(p.State))
		}
	}
	return nil
}
