package verify

import (
	"sabot/logic"
	"sabot/sat"
)

// stepObstructed is step for obstruct, where the demon turns off switches for one step and must leave an arc.
//
// It surely wins if it can block all that may lead to a bad state, and spare an arc that surely leads to a good one. It
// surely loses if it cannot block all that surely leads to the traveller's good states, and spare an arc that may not.
func (c *checker) stepObstructed(g *game, wins bool, arcs []arc, good func(logic.State) bool, unnamedBad int) bool {
	var sureGood, maybeBad []arc
	var goodCost, badCost logic.Cost
	shared := c.arena.HasShared()
	for _, a := range arcs {
		switch {
		case !c.mayHave(a):
		case !good(a.to):
			badCost = badCost.Plus(a.cost)
			if shared {
				maybeBad = append(maybeBad, a)
			}
		case c.has(a):
			goodCost = goodCost.Plus(a.cost)
			if shared {
				sureGood = append(sureGood, a)
			}
		}
	}
	budget, unnamedCost := g.budget[demon], c.unnamedCost(unnamedBad)
	switch {
	case badCost == 0 && unnamedBad == 0:
		return true
	case wins && goodCost > 0 && badCost.Plus(unnamedCost) <= budget:
		return true // by the arcs' own switches
	case !shared:
		return !wins && goodCost > budget
	case wins:
		return unnamedCost <= budget && c.block(budget-unnamedCost, maybeBad, spareOne(sureGood)) == sat.Sat
	case unnamedBad > 0:
		return c.block(budget, sureGood) == sat.Unsat
	}
	return c.block(budget, sureGood, spareOne(maybeBad)) == sat.Unsat
}

// block says whether cuts within a budget can take a switch of each arc, and meet some further clauses.
func (c *checker) block(budget logic.Cost, arcs []arc, clauses ...clause) sat.Result {
	for _, a := range arcs {
		clauses = append(clauses, clause{picks: each(a.needs, (*toggle).off)})
	}
	cuts := choice{domain: c.domain, budgets: amounts{demon: budget}, clauses: clauses}
	return cuts.decide(c.ctx)
}
