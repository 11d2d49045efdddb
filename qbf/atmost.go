package qbf

import (
	"cmp"
	"math/bits"
	"slices"

	"sabot/sat"
)

// A Weighted is a literal that counts for a positive weight when it is true.
type Weighted struct {
	Lit    Lit
	Weight int64
}

// MaxDiagramWidth is the mean number of nodes per term up to which AtMost builds a decision diagram.
const MaxDiagramWidth = 24

// AtMost returns whether the weights of the true terms add up to at most limit, which is from 0 to 2^62, as is each weight.
// It builds a decision diagram, which is monotone and propagates well, or binary adders if that would be too wide.
// It reorders and rescales terms.
func (c *Circuit) AtMost(terms []Weighted, limit int64) Lit {
	if len(terms) == 0 {
		return True
	}
	slices.SortStableFunc(terms, func(a, b Weighted) int { return cmp.Compare(b.Weight, a.Weight) })
	var unit int64
	for _, t := range terms {
		unit = sat.GCD(unit, t.Weight)
	}
	for i := range terms {
		terms[i].Weight /= unit
	}
	if within, ok := c.diagram(terms, limit/unit); ok {
		return within
	}
	return c.adders(terms, limit/unit)
}

// diagram has a node for each term and each amount that can be left before it, unless that pays for all the rest.
func (c *Circuit) diagram(terms []Weighted, limit int64) (Lit, bool) {
	rest := make([]int64, len(terms)+1) // the weight of terms[i:], up to limit+1
	for i, t := range slices.Backward(terms) {
		rest[i] = t.Weight + min(rest[i+1], limit+1-t.Weight)
	}
	if rest[0] <= limit {
		return True, true
	}
	left, starts := []int64{limit}, []int{0, 1} // the amounts before term i are left[starts[i]:starts[i+1]], ascending
	for i, t := range terms {
		for _, amount := range left[starts[i]:starts[i+1]] {
			for _, after := range [...]int64{amount - t.Weight, amount} {
				if 0 <= after && after < rest[i+1] {
					left = append(left, after)
				}
			}
		}
		level := left[starts[i+1]:]
		slices.Sort(level)
		left = left[:starts[i+1]+len(slices.Compact(level))]
		if starts = append(starts, len(left)); len(left) > MaxDiagramWidth*len(terms) {
			return False, false
		}
	}
	nodes := make([]Lit, len(left))
	node := func(i int, amount int64) Lit {
		if amount < 0 || amount >= rest[i] {
			return Const(amount >= 0)
		}
		j, _ := slices.BinarySearch(left[starts[i]:starts[i+1]], amount)
		return nodes[starts[i]+j]
	}
	for i, t := range slices.Backward(terms) {
		for j := starts[i]; j < starts[i+1]; j++ {
			nodes[j] = c.And(node(i+1, left[j]), c.Implies(t.Lit, node(i+1, left[j]-t.Weight)))
		}
	}
	return nodes[0], true
}

// adders sums the weights in binary, and compares the sum with limit from the lowest bit up.
func (c *Circuit) adders(terms []Weighted, limit int64) Lit {
	weighted := func(i int) (Lit, uint64) { return terms[i].Lit, uint64(terms[i].Weight) }
	fullAdder := func(x, y, z Lit) (sum, carry Lit) {
		odd := c.Xor(x, y)
		return c.Xor(odd, z), c.Ite(odd, z, x)
	}
	digits, overflow := sat.Sum(len(terms), weighted, bits.Len64(uint64(max(limit, terms[0].Weight))), False, fullAdder)
	within := True
	for i, digit := range digits {
		if limit>>i&1 == 1 {
			within = c.Or(digit.Not(), within)
		} else {
			within = c.And(digit.Not(), within)
		}
	}
	return c.And(within, c.Or(overflow...).Not())
}
