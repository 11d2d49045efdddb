package ilp

import (
	"math"
	"slices"
)

// Where the budget pays for one variable at most, a sum of rows says of each variable whether it is enough by itself.
// The relaxation cannot see that, as it may take a little of each.

// Open returns the variables with a cost that some row mentions, and that are not fixed.
func (s *Solver) Open() (open []Var) {
	for _, t := range s.budget.Terms {
		if s.free(t.Var) {
			open = append(open, t.Var)
		}
	}
	return open
}

// RefuteSingles rules out each variable that is not enough to meet a sum, and returns how many those are. No two
// variables may fit the budget together.
func (s *Solver) RefuteSingles(sum []Multiple) int {
	s.admitAll(sum)
	s.Propagate()
	if s.conflict || !s.addUp(sum) {
		return 0
	}
	coefs := map[Var]int64{}
	missing := -s.slack(&s.sum.row) // what the variables with a cost must add, if all others do their best
	var largest int64
	for _, t := range s.sum.row.Terms {
		if s.costs[t.Var] > 0 && s.free(t.Var) && t.Coef > 0 {
			coefs[t.Var] = t.Coef
			missing += t.Coef
			largest = max(largest, t.Coef)
		}
	}
	var weak []Lit
	for _, v := range s.Open() {
		if coefs[v] < missing {
			weak = append(weak, v.Lit())
		}
	}
	refuted := len(weak) > 0 && s.refuteWeak(weak, sum, missing, max(largest, missing))
	if !s.conflict {
		s.derive(sum)
		s.propagate()
	}
	if !refuted {
		return 0
	}
	return len(weak)
}

// refuteWeak supposes one of some literals. That leaves no room for another variable, whose coefficient is at most
// largest, and adds less than the sum is missing.
func (s *Solver) refuteWeak(weak []Lit, sum []Multiple, missing, largest int64) bool {
	atMostOne := s.proveAtMostOne()
	if atMostOne == nil || s.conflict {
		return false
	}
	some := Clause(weak...)
	s.suppose(some)
	if !s.conflict {
		s.derive(slices.Concat(sum, []Multiple{{atMostOne, largest}, {some, largest - missing + 1}}))
	}
	return s.conclude() != nil
}

// proveAtMostOne returns the row that says that at most one open variable is 1, or nil if the budget does not imply it.
func (s *Solver) proveAtMostOne() *Row {
	row := &Row{Bound: -1}
	cheapest := int64(math.MaxInt64)
	for _, v := range s.Open() {
		row.Terms = append(row.Terms, Term{v, -1})
		cheapest = min(cheapest, s.costs[v])
	}
	return s.prove(row, []Multiple{{s.Budget(), 1}}, cheapest)
}
