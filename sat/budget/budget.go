// Package budget encodes the constraint that the weights of the true literals add up to at most a limit, as gates of
// any kind or as clauses of a SAT solver. The encodings are exact, and at worst their size grows with the digits of the
// weights.
package budget

import (
	"cmp"
	"math/bits"
	"slices"
)

// A Term is a literal that counts for its weight when it is true. The weight is not negative.
type Term[L any] struct {
	Lit    L
	Weight int64
}

// Gates builds the two kinds of gate that the encodings need.
type Gates[L any] interface {
	Const(value bool) L
	// Guarded returns always ∧ (cond → then). It is never negated, so a literal that implies this will do.
	Guarded(always, cond, then L) L
	// FullAdder returns the two digits of a + b + c.
	FullAdder(a, b, c L) (sum, carry L)
}

// MaxDiagramWidth is the mean number of nodes per term up to which AtMost builds a decision diagram.
const MaxDiagramWidth = 24

// AtMost returns whether the weights of the true terms add up to at most limit. Their sum may exceed int64.
// It builds a decision diagram, which is monotone and propagates well, or binary adders if that would be too wide.
func AtMost[L any](g Gates[L], terms []Term[L], limit int64) L {
	if limit < 0 {
		return g.Const(false)
	}
	c := normalise(terms, limit)
	within, ok := c.diagram(g, MaxDiagramWidth*len(c.terms))
	if ok {
		return within
	}
	return c.adders(g)
}

// AtMostInOrder is AtMost without sorting the terms by weight. The diagram may be wider, but it has that of each
// suffix of the terms as a part. So where equal gates are shared, one more term at the front adds few.
func AtMostInOrder[L any](g Gates[L], terms []Term[L], limit int64) L {
	if limit < 0 {
		return g.Const(false)
	}
	c := constraint[L]{terms, limit}
	within, ok := c.diagram(g, MaxDiagramWidth*len(terms))
	if ok {
		return within
	}
	return AtMost(g, terms, limit)
}

// GCD returns the greatest common divisor of two weights: the unit in which to count them.
func GCD[W ~int64 | ~uint64](a, b W) W {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// A constraint has positive weights, and a limit that is not negative. For adders, its terms must be heaviest first.
type constraint[L any] struct {
	terms []Term[L]
	limit int64
}

// normalise counts the weights in the largest unit that divides them all.
func normalise[L any](terms []Term[L], limit int64) constraint[L] {
	terms = slices.DeleteFunc(slices.Clone(terms), func(t Term[L]) bool { return t.Weight == 0 })
	if len(terms) == 0 {
		return constraint[L]{}
	}
	slices.SortStableFunc(terms, func(a, b Term[L]) int { return cmp.Compare(b.Weight, a.Weight) })
	if terms[len(terms)-1].Weight < 0 {
		panic("budget: negative weight")
	}
	var unit int64
	for _, t := range terms {
		unit = GCD(unit, t.Weight)
	}
	for i := range terms {
		terms[i].Weight /= unit
	}
	return constraint[L]{terms, limit / unit}
}

// diagram has a node for each term and each amount that can be left before it, unless that pays for all the rest.
// It builds nothing, and reports false, if that takes more than maxNodes.
func (c constraint[L]) diagram(g Gates[L], maxNodes int) (L, bool) {
	rest := make([]uint64, len(c.terms)+1) // the weight of terms[i:], up to limit+1
	for i, t := range slices.Backward(c.terms) {
		rest[i] = min(uint64(t.Weight)+rest[i+1], uint64(c.limit)+1)
	}
	isOpen := func(i int, amount int64) bool { return amount >= 0 && uint64(amount) < rest[i] }
	if !isOpen(0, c.limit) {
		return g.Const(true), true
	}
	left := []int64{c.limit}
	starts := []int{0, 1} // the amounts before term i are left[starts[i]:starts[i+1]], ascending
	for i, t := range c.terms {
		for _, amount := range left[starts[i]:starts[i+1]] {
			for _, after := range [...]int64{amount - t.Weight, amount} {
				if isOpen(i+1, after) {
					left = append(left, after)
				}
			}
		}
		level := left[starts[i+1]:]
		slices.Sort(level)
		left = left[:starts[i+1]+len(slices.Compact(level))]
		starts = append(starts, len(left))
		if len(left) > maxNodes {
			return g.Const(false), false
		}
	}
	nodes := make([]L, len(left))
	node := func(i int, amount int64) L {
		if !isOpen(i, amount) {
			return g.Const(amount >= 0)
		}
		j, _ := slices.BinarySearch(left[starts[i]:starts[i+1]], amount)
		return nodes[starts[i]+j]
	}
	for i, t := range slices.Backward(c.terms) {
		for j := starts[i]; j < starts[i+1]; j++ {
			nodes[j] = g.Guarded(node(i+1, left[j]), t.Lit, node(i+1, left[j]-t.Weight))
		}
	}
	return nodes[0], true
}

// adders sums the weights in binary, with one full adder for each set bit, and compares the sum with the limit from the
// lowest digit up. They propagate poorly, but their size does not depend on the limit. There must be a term.
func (c constraint[L]) adders(g Gates[L]) L {
	within := g.Const(true)
	var column []L
	for i := range bits.Len64(uint64(max(c.limit, c.terms[0].Weight))) {
		for _, t := range c.terms {
			if t.Weight>>i&1 == 1 {
				column = append(column, t.Lit)
			}
		}
		if len(column)%2 == 0 {
			column = append(column, g.Const(false))
		}
		var carries []L
		for len(column) > 1 {
			sum, carry := g.FullAdder(column[0], column[1], column[2])
			column = append(column[3:], sum)
			carries = append(carries, carry)
		}
		if c.limit>>i&1 == 1 {
			within = g.Guarded(g.Const(true), column[0], within)
		} else {
			within = g.Guarded(within, column[0], g.Const(false))
		}
		column = carries
	}
	for _, overflow := range column {
		within = g.Guarded(within, overflow, g.Const(false))
	}
	return within
}
