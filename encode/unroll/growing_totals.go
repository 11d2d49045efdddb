package unroll

import (
	"slices"

	"sabot/internal/game/round"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/qbf"
	"sabot/sat/budget"
)

// What a player has spent of a total is part of the position, in unary: one bit for each "at least so many units". So a
// lemma can say "with at most this much spent". In each round the player names how many units it takes from the total,
// and its picks must fit in those. To take more than it needs never helps it.

// maxUnits bounds a total, in the largest unit that divides all prices.
const maxUnits = 64

// A totalOf names the total of one player in one path.
type totalOf struct {
	path    *term.Node
	isDemon bool
}

// unitOf returns the largest amount that divides each price that a player affords, or its budget if it affords none.
func (g *growth) unitOf(p round.Player) logic.Cost {
	unit, isKnown := g.units[p]
	if isKnown {
		return unit
	}
	include := func(price logic.Cost) {
		if p.Affords(price) {
			unit = budget.GCD(unit, price)
		}
	}
	include(g.model.AbsentCost())
	for x := range g.arena.Switches() {
		include(g.arena.CutCost(x))
		include(g.arena.AddCost(x))
	}
	if unit == 0 {
		unit = p.Total
	}
	g.units[p] = unit
	return unit
}

func (g *growth) hasSmallTotals(n *term.Node) bool {
	isLarge := func(p round.Player) bool { return p.Total > 0 && p.Total/g.unitOf(p) > maxUnits }
	return !isPath(n) || !isLarge(n.Rules.Demon) && !isLarge(n.Rules.Angel)
}

// chargeToTotal has a player take what it spends in the round from its total.
func (r *roundBuilder) chargeToTotal(a *account) {
	unit := r.growth.unitOf(a.Player)
	block := r.blockOf(a.pickList)
	a.total = totalOf{r.move.op.Node, a.pickList == &r.move.demon}

	takes := []qbf.Lit{qbf.True} // by units: it takes at least so many
	var rules []qbf.Lit
	for range a.Budget / unit {
		more := r.body.Choice(block)
		rules = append(rules, r.Implies(more, takes[len(takes)-1]))
		takes = append(takes, more)
		a.unpaid = append(a.unpaid, qbf.Weighted{Lit: more.Not(), Weight: int64(unit)})
	}

	most := int(a.Total / unit)
	before := []qbf.Lit{qbf.True}
	for units := 1; units <= most; units++ {
		before = append(before, r.body.Bit(r.growth.bit(feature{total: a.total, units: units})))
	}
	before = append(before, qbf.False)
	for units := range before {
		var ways []qbf.Lit
		for taken, takesSoMany := range takes[:min(units+1, len(takes))] {
			ways = append(ways, r.And(takesSoMany, before[units-taken]))
		}
		a.spent = append(a.spent, r.Or(ways...))
	}
	overspends := a.spent[most+1]
	r.body.Duty(block).Set(r.And(append(rules, overspends.Not())...))
	for units := 1; units <= most; units++ {
		r.next.Bit(r.growth.bit(feature{total: a.total, units: units}))
	}
}

// spentAfter returns a bit of a total after the move. A path within this operator starts with nothing spent.
func (r *roundBuilder) spentAfter(f feature) qbf.Lit {
	i := slices.IndexFunc(r.accounts, func(a *account) bool { return a.total == f.total })
	if i < 0 {
		return qbf.False
	}
	return r.accounts[i].spent[f.units]
}
