package sat

import "math/bits"

// Sum adds up in binary the weights of those of n terms that hold, in any kind of gates. It returns so many digits, lowest first,
// and the carries out of the last. It takes one full adder for each set bit of a weight, and no weight may have more digits.
func Sum[L any](n int, term func(int) (L, uint64), width int, zero L, fullAdder func(a, b, c L) (sum, carry L)) (digits, overflow []L) {
	var column []L
	for i := range width {
		for j := range n {
			if l, weight := term(j); weight>>i&1 == 1 {
				column = append(column, l)
			}
		}
		if len(column)%2 == 0 {
			column = append(column, zero)
		}
		var carries []L
		for len(column) > 1 {
			sum, carry := fullAdder(column[0], column[1], column[2])
			column, carries = append(column[3:], sum), append(carries, carry)
		}
		digits, column = append(digits, column[0]), carries
	}
	return digits, column
}

// addUp bounds a sum with binary adders. They propagate poorly, but their size does not depend on the bound.
// No weight may exceed it.
func (s *Solver) addUp(terms []term, bound uint64) {
	weighted := func(i int) (Lit, uint64) { return terms[i].lit, terms[i].weight }
	digits, overflow := Sum(len(terms), weighted, bits.Len64(bound), False, s.fullAdder)
	for _, carry := range overflow {
		s.Add(carry.Not())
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
