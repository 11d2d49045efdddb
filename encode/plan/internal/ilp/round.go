package ilp

import (
	"cmp"
	"slices"
)

// roundOff makes a plan from a fractional point, and offers it.
func (s *Solver) roundOff() {
	support := s.support(0)
	slices.SortStableFunc(support, func(a, b Var) int {
		return cmp.Or(cmp.Compare(s.point[b], s.point[a]), cmp.Compare(s.costs[a], s.costs[b]))
	})
	if s.goal == s.budget {
		if _, rejected := s.offer(s.pruned(support)); rejected {
			s.whittle(support)
		}
		return
	}
	var plan []Var
	left := -s.budget.Bound
	for _, v := range support {
		if s.costs[v] <= left {
			plan, left = append(plan, v), left-s.costs[v]
		}
	}
	s.Offer(plan)
}

// whittle is for when the rows so far say too little. It starts from all the variables, and asks the problem which it can
// drop: first those outside the support, and then the support from its end. It takes a tenth of the work at most.
func (s *Solver) whittle(plan []Var) {
	start := s.Clock()
	hasTime := func() bool { return 10*(s.whittling+s.Clock()-start) <= s.Clock()+headStart }
	defer func() { s.whittling += s.Clock() - start }()
	if 10*s.whittling > s.Clock()/2+headStart {
		return
	}
	for _, t := range s.budget.Terms {
		if s.point[t.Var] == 0 {
			plan = append(plan, t.Var)
		}
	}
	_, solves := s.problem.Evaluate(plan)
	for end, step := len(plan), 1; solves && end > 0 && hasTime(); {
		step = min(step, end)
		fewer := slices.Concat(plan[:end-step], plan[end:])
		switch _, ok := s.problem.Evaluate(fewer); {
		case ok:
			plan, end, step = fewer, end-step, 2*step
		case step > 1:
			step /= 2
		default:
			end--
		}
	}
	if solves {
		s.Offer(plan)
	}
}

// headStart is the work that counts as done at the outset, so that small problems are whittled at once.
const headStart = 1 << 22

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
