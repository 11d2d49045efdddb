package ilp

import (
	"cmp"
	"slices"
)

// roundOff makes a plan from a fractional point, and reports whether it is the best so far.
func (s *Solver) roundOff() bool {
	if len(s.levels) > 0 && s.nodes%16 != 0 {
		return false
	}
	support := s.support(0)
	slices.SortStableFunc(support, func(a, b Var) int { return cmp.Compare(s.point[b], s.point[a]) })
	var plan []Var
	left := -s.budget.Bound
	for _, v := range support {
		if s.costs[v] <= left {
			plan, left = append(plan, v), left-s.costs[v]
		}
	}
	return s.Offer(plan)
}
