package qbf

import "sabot/sat/budget"

// A Weighted is a literal that counts for its weight when it is true.
type Weighted = budget.Term[Lit]

// MaxDiagramWidth is the mean number of nodes per term up to which AtMost builds a decision diagram, and not adders.
const MaxDiagramWidth = budget.MaxDiagramWidth

// AtMost returns whether the weights of the true terms add up to at most limit.
func (c *Circuit) AtMost(terms []Weighted, limit int64) Lit {
	return budget.AtMost(budgetGates{c}, terms, limit)
}

// AtMostInOrder is AtMost for a list that grows at its front: the gates of the shorter list serve again.
func (c *Circuit) AtMostInOrder(terms []Weighted, limit int64) Lit {
	return budget.AtMostInOrder(budgetGates{c}, terms, limit)
}

type budgetGates struct{ c *Circuit }

func (budgetGates) Const(value bool) Lit { return Const(value) }

func (g budgetGates) Guarded(always, cond, then Lit) Lit {
	return g.c.And(always, g.c.Implies(cond, then))
}

func (g budgetGates) FullAdder(x, y, z Lit) (sum, carry Lit) {
	odd := g.c.Xor(x, y)
	return g.c.Xor(odd, z), g.c.Ite(odd, z, x)
}
