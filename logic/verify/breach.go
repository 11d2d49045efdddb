package verify

import (
	"errors"
	"fmt"

	"sabot/logic"
	"sabot/logic/cert"
)

// checkBreach checks the traveller's strategy against R: go down a rank, by the state's way if it has one.
//
// A way that the team can cut must be one that the angel can add. She adds it when it is missing, and then nothing
// stops the traveller. When it is there and gets cut, the traveller stays in the region, and it is missing at her next
// visit. So she goes down from any state that she keeps coming back to, and there is no lowest such state.
func (v *checker) checkBreach(l *lemma) error {
	team, foe := l.game.team, l.game.foe
	mends := func(e *pair) bool { return foe.canAdd(e) && v.maybePresent(e) } // and so leaves the cube whole
	firm := func(e *pair) bool { return (!team.canCut(e) || e.fixed) && (v.surelyPresent(e) || mends(e)) }
	var rounds int64
	err := v.eachPlan(l, logic.Release, false, func(p *plan) error {
		down := func(e *pair) bool { return l.covers(e.To) && l.region[e.To].rank < p.rank }
		allDown, allInside, refuge := true, true, false
		for i, row := 0, v.row(p.state); i < len(row); i++ {
			e := &row[i]
			if v.maybePresent(e) || team.canAdd(e) {
				allDown, allInside = allDown && down(e), allInside && l.covers(e.To)
			}
			refuge = refuge || l.covers(e.To) && firm(e)
		}
		rounds = max(rounds, int64(p.rank))
		switch way := p.way; {
		case way == nil && allDown || way != nil && down(way) && firm(way):
		case way != nil && down(way) && mends(way) && (allInside || refuge):
			rounds = cert.Eventually
		default:
			return errors.New("the traveller is not sure to go down")
		}
		return nil
	})
	if err == nil && l.level < rounds {
		return fmt.Errorf("the breach needs level %d", rounds)
	}
	return errors.Join(err, invariant(l.cube, team, nil))
}
