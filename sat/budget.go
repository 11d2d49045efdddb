package sat

import (
	"cmp"
	"math/bits"
	"slices"
)

const (
	// exactBound is the largest bound that always gets an exact unary counter.
	exactBound = 32
	// exactSize caps literals × bound for an exact counter over equal weights.
	exactSize = 1 << 18
	// coarseBound is what any other bound is scaled down to.
	coarseBound = 16
)

// A term costs its weight when its literal holds.
type term struct {
	lit    Lit
	weight uint64
}

// A budget is a bound that its clauses enforce only roughly, so that each model
// is checked against it.
type budget struct {
	terms []term // heaviest first
	bound uint64
	// patience is how many more literals may go into clauses that forbid single
	// overspending sets, before an exact adder is the smaller encoding.
	patience int
}

// AtMost adds the constraint that the weights of the true literals sum to at most
// bound. Weights must not be negative; their sum may exceed int64. A literal may
// occur twice. The constraint is exact, and its size grows with the number of
// digits of the weights at worst. AtMost does not keep the slices.
func (s *Solver) AtMost(lits []Lit, weights []int64, bound int64) {
	if bound < 0 {
		s.Add()
		return
	}
	b := &budget{bound: uint64(bound)}
	var total, unit uint64
	for i, l := range lits {
		switch w := weights[i]; {
		case w < 0:
			panic("sat: negative weight")
		case w > bound:
			s.Add(l.Not())
		case w > 0 && l != False:
			b.terms = append(b.terms, term{l, uint64(w)})
			total = min(total+uint64(w), b.bound+1)
			unit = GCD(unit, uint64(w))
		}
	}
	if total <= b.bound {
		return
	}
	b.bound /= unit
	for i := range b.terms {
		b.terms[i].weight /= unit
		b.patience += 2 * bits.OnesCount64(b.terms[i].weight)
	}
	slices.SortStableFunc(b.terms, func(x, y term) int { return cmp.Compare(y.weight, x.weight) })
	if b.bound <= exactBound || b.terms[0].weight == 1 && b.bound*uint64(len(b.terms)) <= exactSize {
		s.count(b.terms, b.bound)
		return
	}
	s.count(b.coarse(), coarseBound)
	s.budgets = append(s.budgets, b)
}

// GCD returns the greatest common divisor of two weights: the unit in which to count them.
func GCD[W ~int64 | ~uint64](a, b W) W {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// coarse scales the weights by (coarseBound+1)/(bound+1). Rounding down keeps
// every set within the bound within coarseBound.
func (b *budget) coarse() []term {
	var terms []term
	for _, t := range b.terms {
		hi, lo := bits.Mul64(t.weight, coarseBound+1)
		if w, _ := bits.Div64(hi, lo, b.bound+1); w > 0 {
			terms = append(terms, term{t.lit, w})
		}
	}
	return terms
}

// withinBudgets reports whether the model keeps all budgets, and forbids it if not.
func (s *Solver) withinBudgets() bool {
	within := true
	s.budgets = slices.DeleteFunc(s.budgets, func(b *budget) (exact bool) {
		clause := s.overspent(b)
		if clause == nil {
			return false
		}
		within = false
		if b.patience -= len(clause); b.patience >= 0 {
			s.Add(clause...)
			return false
		}
		s.addUp(b.terms, b.bound)
		return true
	})
	return within
}

// overspent returns a clause against the fewest true literals that exceed b, or nil.
func (s *Solver) overspent(b *budget) []Lit {
	var spent uint64
	for i, t := range b.terms {
		if !s.Value(t.lit) {
			continue
		}
		if spent += t.weight; spent <= b.bound {
			continue
		}
		var clause []Lit
		for _, t := range b.terms[:i+1] {
			if s.Value(t.lit) {
				clause = append(clause, t.lit.Not())
			}
		}
		return clause
	}
	return nil
}
