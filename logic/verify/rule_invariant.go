package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
)

// checkInvariant checks the team's strategy for a lasting outcome: make the cuts of the traveller's state.
//
// Neither the cuts nor the opponents break the cube, so it holds in every round, and with it the operands in the region.
// Each exit that may be there needs a switch that is cut and that the opponents cannot add. So she never leaves.
// If no cut is ever added again, each is paid for once, and a total that covers them all does not run out.
func (c *checker) checkInvariant(l *lemma) error {
	plans, err := c.openPlans(l, true, true)
	if err != nil {
		return err
	}
	_, opponents := l.budgets()
	staysCut := func(x *toggle) bool { return c.wished(x.off()) && !opponents.afford(x.on()) }
	region := c.newRanking(l, byRank)
	err = c.checkEach(plans, func(p *plan) error {
		_, err := c.play(l, p.cuts)
		if err != nil {
			return err
		}
		for _, cut := range p.cuts {
			if cut.player != demon || c.sure(cut.not()) {
				return errBrokenCube
			}
		}
		for _, a := range c.row(p.state).arcs {
			if c.mayHave(a) && !slices.ContainsFunc(a.needs, staysCut) && !l.covers(a.to) {
				return c.leavesFor(a.to)
			}
		}
		if region.unnamedFrom(p.state, outside) > 0 {
			return errUnnamedExit
		}
		return nil
	})
	return cmp.Or(err, c.checkCubeLasts(l), checkTotalCuts(l, plans))
}

func checkTotalCuts(l *lemma, plans []*plan) error {
	if l.left[demon] == logic.Inf {
		return nil
	}
	_, opponents := l.budgets()
	paid, cost := map[literal]bool{}, logic.Cost(0)
	for _, p := range plans {
		for _, cut := range p.cuts {
			if opponents.afford(cut.not()) {
				return errors.New("the demon has a total, and may have to make a cut again and again")
			}
			if !paid[cut] {
				paid[cut], cost = true, cost.Plus(cut.cost())
			}
		}
	}
	if cost > l.left[demon] {
		return fmt.Errorf("the cuts cost %v in all, and only %v is left", cost, l.left[demon])
	}
	return nil
}
