package qbf

import (
	"cmp"
	"math/bits"
	"slices"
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
		unit = GCD(unit, t.Weight)
	}
	for i := range terms {
		terms[i].Weight /= unit
	}
	if within, ok := c.diagram(terms, limit/unit); ok {
		return within
	}
	return c.adders(terms, limit/unit)
}

// GCD returns the greatest common divisor of two numbers that are not negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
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

// adders sums the bits of the weights column by column, and compares the sum with limit from the lowest bit up.
func (c *Circuit) adders(terms []Weighted, limit int64) Lit {
	within := True
	var column []Lit
	for bit := 0; len(column) > 0 || bit < bits.Len64(uint64(max(limit, terms[0].Weight))); bit++ {
		for _, t := range terms {
			if t.Weight>>bit&1 == 1 {
				column = append(column, t.Lit)
			}
		}
		if len(column)%2 == 0 {
			column = append(column, False)
		}
		var carries []Lit
		for len(column) > 1 {
			x, y, z := column[0], column[1], column[2]
			odd := c.Xor(x, y)
			column, carries = append(column[3:], c.Xor(odd, z)), append(carries, c.Ite(odd, z, x))
		}
		if limit>>bit&1 == 1 {
			within = c.Or(column[0].Not(), within)
		} else {
			within = c.And(column[0].Not(), within)
		}
		column = carries
	}
	return within
}
