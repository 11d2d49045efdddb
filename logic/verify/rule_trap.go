package verify

import (
	"cmp"
	"errors"
	"math"
)

// checkTrap checks the traveller's strategy for a lasting outcome: take the state's way, which the angel restores if
// need be, or any arc if there is no way.
//
// Nobody breaks the cube, so the operands allow the outcome throughout the region, and she never leaves it. In a trap
// with a level, a step loses at most one rank or ends the game, so she holds out for as many rounds as her rank.
func (c *checker) checkTrap(l *lemma) error {
	plans, err := c.openPlans(l, false, true)
	if err != nil {
		return err
	}
	// The sooner a state's time is up, the higher it is.
	region := c.newRanking(l, func(p *plan) int {
		if l.timed() && p.open {
			return -p.rank
		}
		return math.MinInt
	})
	err = c.checkEach(plans, func(p *plan) error {
		tooHigh := outside
		if l.timed() {
			tooHigh = -p.rank + 2
		}
		way := c.arcOf(p.state, p.way)
		switch {
		case l.timed() && p.rank == 0:
		case way == nil && !region.staysBelow(p.state, tooHigh):
			return errors.New("the traveller may have to leave the region")
		case way != nil && (region.height(way.to) >= tooHigh || !c.isFirm(l, *way)):
			return errors.New("the traveller's way is not sure, or leaves the region")
		}
		return nil
	})
	return cmp.Or(err, c.checkCubeLasts(l))
}
