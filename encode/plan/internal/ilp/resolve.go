package ilp

import "slices"

// Resolve proves the resolvent of two clauses: the literals of both, but for the variable on which they disagree. In a
// plain sum, a literal that both have would count twice. It returns nil if the resolvent does not follow.
func (s *Solver) Resolve(a, b *Row, pivot Var) *Row {
	sum := []Multiple{{a, 1}, {b, 1}}
	s.admitAll(sum)
	var lits []Lit
	for _, t := range slices.Concat(a.Terms, b.Terms) {
		if t.Var != pivot {
			lits = append(lits, t.helping())
		}
	}
	slices.Sort(lits)
	resolvent := Clause(slices.Compact(lits)...)
	s.admit(resolvent)
	return s.prove(resolvent, sum, 1)
}
