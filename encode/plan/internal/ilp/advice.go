package ilp

import "slices"

// Before the search, the caller may advise sums of rows that it has found by its own means. They are checked like those
// that the relaxation advises, and their rows are not kept.

// Slack returns by how much a row can still be exceeded.
func (s *Solver) Slack(r *Row) int64 { return s.slack(r) }

func (s *Solver) admitAll(sum []Multiple) {
	for _, m := range sum {
		if !m.Row.lasting {
			s.admit(m.Row)
		}
	}
}

// Refute tries to show that a literal is false in every better plan, because with it a sum and one more row cannot be
// met. If that row is nil, it is the budget. If the literal is True, that shows that there is no better plan.
func (s *Solver) Refute(l Lit, sum []Multiple, more *Row) bool {
	complete := func() []Multiple {
		if more == nil {
			more = s.budgetFor(sum)
		}
		return append(sum, Multiple{more, 1})
	}
	return s.conflict || s.refute(Clause(l), sum, complete) != nil
}

// RefuteBySum is Refute with no more row.
func (s *Solver) RefuteBySum(l Lit, sum []Multiple) bool {
	return s.conflict || s.refute(Clause(l), sum, func() []Multiple { return sum }) != nil
}

// RefuteBoth is Refute with the budget, for two literals together. It keeps the row that says that one is false.
func (s *Solver) RefuteBoth(a, b Lit, sum []Multiple) bool {
	if s.conflict {
		return true
	}
	both := Clause(a, b)
	both.Bound++
	notBoth := s.refute(both, sum, func() []Multiple { return append(sum, Multiple{s.budgetFor(sum), 1}) })
	if notBoth != nil {
		s.Require(notBoth)
	}
	return notBoth != nil
}

// refute supposes a row. Unless single rows then conflict, it enforces the sum that complete makes of some rows. It
// returns the row's negation if that follows.
func (s *Solver) refute(supposed *Row, rows []Multiple, complete func() []Multiple) *Row {
	s.admitAll(rows)
	s.admit(supposed)
	s.suppose(supposed)
	s.propagate()
	if !s.conflict {
		s.derive(complete())
	}
	negation := s.conclude()
	s.propagate()
	return negation
}

// budgetFor returns as much of the budget as a sum needs, which keeps the work in proportion to the sum.
func (s *Solver) budgetFor(sum []Multiple) *Row {
	part := &Row{Bound: s.budget.Bound, Why: s.budget.Why}
	if s.addUp(sum) {
		for _, v := range s.sum.touched {
			if s.costs[v] > 0 && s.vars[v].truth <= 0 {
				part.Terms = append(part.Terms, Term{v, -s.costs[v]})
			}
		}
	}
	for _, v := range s.Forced() {
		part.Terms = append(part.Terms, Term{v, -s.costs[v]})
	}
	return part
}

// Budget returns a copy of the budget, with the variables that are active now. The budget itself may gain more, which a
// row in a sum must not. Sums that share a copy share one row of the proof.
func (s *Solver) Budget() *Row {
	return &Row{Terms: slices.Clone(s.budget.Terms), Bound: s.budget.Bound, Why: s.budget.Why}
}

// prove concludes a row from a sum that is so many times as much, but for rounding. It returns nil if it cannot.
func (s *Solver) prove(r *Row, sum []Multiple, times int64) *Row {
	not := r.negation()
	s.suppose(not)
	if !s.conflict {
		s.derive(append(sum, Multiple{not, times}))
	}
	return s.conclude()
}

// Bound enforces the sum of some multiples and the budget. There must be no Maximise.
func (s *Solver) Bound(sum []Multiple, budgets int64) {
	if s.conflict {
		return
	}
	s.admitAll(sum)
	s.deriveBound(append(sum, Multiple{s.budget, budgets}), budgets)
	s.propagate()
}

// Limit returns the most that a better plan may cost.
func (s *Solver) Limit() int64 { return -s.budget.Bound }
