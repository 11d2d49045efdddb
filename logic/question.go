package logic

// Asks reports whether one of the budgets or totals is written "?".
func (q Quantifier) Asks() bool {
	return q.Demon.Asked || q.Angel.Asked || q.Demon.TotalAsked || q.Angel.TotalAsked
}

// Question returns the path or the atmost that has the "?", or nil.
func (f *Formula) Question() *Formula {
	for g := range f.Subformulas() {
		if g.Quantifier.Asks() || g.CountAsked {
			return g
		}
	}
	return nil
}

// NegatesQuestion reports whether the subformula with the "?" stands under an odd number of negations, so that making
// it true can only make f false. The left of an implication and the operands of atmost and
// connected count as negated.
func (f *Formula) NegatesQuestion() bool {
	question := f.Question()
	seen := map[*Formula]bool{}
	var negates func(g *Formula, negated bool) bool
	negates = func(g *Formula, negated bool) bool {
		if g == nil || seen[g] {
			return false
		}
		seen[g] = true
		if g == question {
			return negated
		}
		return negates(g.Left, negated != g.Op.NegatesLeft()) || negates(g.Right, negated)
	}
	return negates(f, false)
}

// WithBudget returns f with a number in place of its "?". For a count of states it is rounded down to a whole one.
func WithBudget(f *Formula, budget Cost) *Formula {
	return Rewrite(f, func(g *Formula) {
		for _, p := range []*Player{&g.Quantifier.Demon, &g.Quantifier.Angel} {
			if p.Asked {
				p.Budget = budget
				p.Asked = false
			}
			if p.TotalAsked {
				p.Total = budget
				p.TotalAsked = false
			}
		}
		if g.CountAsked && g.IsWeighted() {
			g.Sum = min(budget, MaxCost)
		} else if g.CountAsked {
			g.Count = int(min(budget/Unit, MaxBound))
		}
		g.CountAsked = false
	})
}
