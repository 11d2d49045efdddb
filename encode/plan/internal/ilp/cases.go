package ilp

// Before the search, the caller may also split the problem into cases by its own means, and advise sums in each.

// Holds reports whether a literal is true in every better plan that fits what is supposed, as far as is known.
func (s *Solver) Holds(l Lit) bool {
	if s.costs[l.Var()] == Never {
		return l.Negated()
	}
	return s.holds(l)
}

// IsOver reports whether no better plan fits what is supposed, or there is no time.
func (s *Solver) IsOver() bool { return s.conflict || s.halted() }

// Suppose explores the case that a literal is true. If that ends in a conflict, the literal is false from then on, and
// Suppose reports so.
func (s *Solver) Suppose(l Lit, explore func()) bool {
	return s.SupposeOneOf([]Lit{l}, func(*Row) { explore() })
}

// SupposeOneOf is Suppose for a clause, which the sums of its case may use.
func (s *Solver) SupposeOneOf(lits []Lit, explore func(supposed *Row)) bool {
	supposed := s.Admit(Clause(lits...))
	s.suppose(supposed)
	s.propagate()
	if !s.conflict {
		explore(supposed)
	}
	refuted := s.conclude() != nil
	s.Propagate()
	return refuted
}

// Admit readies a row for any number of sums, and returns it.
func (s *Solver) Admit(r *Row) *Row {
	s.admit(r)
	return r
}

// Enforce fixes what a sum of admitted rows forces.
func (s *Solver) Enforce(sum ...Multiple) {
	if !s.conflict {
		s.derive(sum)
		s.propagate()
	}
}

// Balance enforces a sum of admitted rows, a count, and a row from Budget. If nothing is supposed and one of the last
// two is the goal, that also bounds the value of any plan.
func (s *Solver) Balance(sum []Multiple, count, budget Multiple) {
	if s.conflict {
		return
	}
	budget.Row.Bound = s.budget.Bound
	sum = append(sum, budget)
	if count.Factor > 0 {
		sum = append(sum, count)
	}
	var goals int64
	switch s.goal {
	case s.budget:
		goals = budget.Factor
	case count.Row:
		goals = count.Factor
	}
	s.deriveBound(sum, goals)
	s.propagate()
}
