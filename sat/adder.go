package sat

import "math/bits"

// addUp bounds a sum with binary adders. They propagate poorly, but take one full
// adder for each set bit of a weight, whatever the bound. No weight may exceed bound.
func (s *Solver) addUp(terms []term, bound uint64) {
	digits := make([]Lit, bits.Len64(bound))
	var column []Lit
	for i := range digits {
		for _, t := range terms {
			if t.weight>>i&1 == 1 {
				column = append(column, t.lit)
			}
		}
		if len(column)%2 == 0 {
			column = append(column, False)
		}
		var carries []Lit
		for len(column) > 1 {
			sum, carry := s.fullAdder(column[0], column[1], column[2])
			column, carries = append(column[3:], sum), append(carries, carry)
		}
		digits[i], column = column[0], carries
	}
	for _, overflow := range column {
		s.Add(overflow.Not())
	}
	// The sum is too large if it has a 1 where the bound has a 0, and all of the
	// bound's higher 1s.
	var lower []Lit
	for i := len(digits) - 1; i >= 0; i-- {
		if clause := append(lower, digits[i].Not()); bound>>i&1 == 1 {
			lower = clause
		} else {
			s.Add(clause...)
		}
	}
}

func (s *Solver) fullAdder(a, b, c Lit) (sum, carry Lit) {
	sum, carry = s.NewLit(), s.NewLit()
	for row := range uint(8) {
		odd := bits.OnesCount(row)%2 == 1
		s.Add(a.Is(row&1 == 0), b.Is(row&2 == 0), c.Is(row&4 == 0), sum.Is(odd))
	}
	for _, pair := range [...][2]Lit{{a, b}, {a, c}, {b, c}} {
		s.Add(pair[0].Not(), pair[1].Not(), carry)
		s.Add(pair[0], pair[1], carry.Not())
	}
	return sum, carry
}
