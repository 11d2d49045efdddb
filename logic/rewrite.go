package logic

import "iter"

// Subformulas visits f and all that it contains, each before its operands. A shared operator is visited once.
func (f *Formula) Subformulas() iter.Seq[*Formula] {
	return func(yield func(*Formula) bool) {
		seen := map[*Formula]struct{}{}
		for stack := []*Formula{f}; len(stack) > 0; {
			g := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if g.Left != nil {
				known := len(seen)
				if seen[g] = struct{}{}; len(seen) == known {
					continue
				}
				if g.Right != nil {
					stack = append(stack, g.Right)
				}
				stack = append(stack, g.Left)
			}
			if !yield(g) {
				return
			}
		}
	}
}

// Asks reports whether one of the budgets is written "?".
func (q Quantifier) Asks() bool { return q.Demon.Asked || q.Angel.Asked }

// Question returns the path whose quantifier has the "?", or nil.
func (f *Formula) Question() *Formula {
	for g := range f.Subformulas() {
		if g.Quantifier.Asks() {
			return g
		}
	}
	return nil
}

// WithBudget returns f with a budget in place of its "?".
func WithBudget(f *Formula, budget Cost) *Formula {
	return Rewrite(f, func(g *Formula) {
		for _, p := range []*Player{&g.Quantifier.Demon, &g.Quantifier.Angel} {
			if p.Asked {
				p.Budget, p.Asked = budget, false
			}
		}
	})
}

// Bound returns f with "<=k" on every F, G, U, R and W that has no bound.
func Bound(f *Formula, k int) *Formula {
	return Rewrite(f, func(g *Formula) {
		if g.Op > Next && !g.Bounded {
			g.Bounded, g.Bound = true, k
		}
	})
}

// Rewrite lets edit change a copy of each subformula, operands first. The result shares with f what has not changed.
func Rewrite(f *Formula, edit func(*Formula)) *Formula {
	done := map[*Formula]*Formula{}
	var scratch Formula
	var rewrite func(*Formula) *Formula
	rewrite = func(g *Formula) *Formula {
		if result, ok := done[g]; ok || g == nil {
			return result
		}
		left, right := rewrite(g.Left), rewrite(g.Right)
		scratch = *g
		scratch.Left, scratch.Right = left, right
		edit(&scratch)
		result := g
		if scratch != *g {
			result = new(scratch)
		}
		done[g] = result
		return result
	}
	return rewrite(f)
}
