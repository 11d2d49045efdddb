package ilp

import (
	"cmp"
	"slices"
)

// roundOff makes a plan from a fractional point, and reports whether it is the best so far.
func (s *Solver) roundOff() bool {
	support := s.support(0)
	slices.SortStableFunc(support, func(a, b Var) int {
		return cmp.Or(cmp.Compare(s.point[b], s.point[a]), cmp.Compare(s.costs[a], s.costs[b]))
	})
	if s.goal == s.budget {
		return s.Offer(s.pruned(support))
	}
	var plan []Var
	left := -s.budget.Bound
	for _, v := range support {
		if s.costs[v] <= left {
			plan, left = append(plan, v), left-s.costs[v]
		}
	}
	return s.Offer(plan)
}

// pruned drops from a plan, beginning at its end, each variable that the rows of the relaxation can do without.
func (s *Solver) pruned(plan []Var) []Var {
	type use struct {
		slack *float64
		coef  float64
	}
	uses := make(map[Var][]use, len(plan))
	for _, v := range plan {
		uses[v] = nil
	}
	for _, r := range s.byHandle {
		if r == nil {
			continue
		}
		slack := new(-float64(r.Bound))
		for _, t := range r.Terms {
			value := s.point[t.Var]
			if value > 0 && s.costs[t.Var] > 0 {
				value, uses[t.Var] = 1, append(uses[t.Var], use{slack, float64(t.Coef)})
			}
			*slack += value * float64(t.Coef)
		}
		s.tick(len(r.Terms))
	}
	var kept []Var
	for _, v := range slices.Backward(plan) {
		if s.point[v] == 1 && !s.free(v) || slices.ContainsFunc(uses[v], func(u use) bool { return u.coef > 0 && *u.slack < u.coef-whole }) {
			kept = append(kept, v)
			continue
		}
		for _, u := range uses[v] {
			*u.slack -= u.coef
		}
	}
	return kept
}
