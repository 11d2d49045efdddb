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
	if s.minimisesCost() {
		s.Offer(s.pruned(support))
		return
	}
	var plan []Var
	left := -s.budget.Bound
	for _, v := range support {
		if s.costs[v] <= left {
			plan = append(plan, v)
			left -= s.costs[v]
		}
	}
	s.Offer(plan)
}

// pruned drops from a plan, beginning at its end, each variable that the rows of the relaxation can do without.
func (s *Solver) pruned(plan []Var) []Var {
	rows := s.newLedger(plan, func(*Row) bool { return true })
	var kept []Var
	for _, v := range slices.Backward(plan) {
		isFixed := s.point[v] == 1 && !s.free(v)
		if isFixed || rows.needs(v) {
			kept = append(kept, v)
		} else {
			rows.add(v, -1)
		}
	}
	return kept
}

// A ledger follows by how much a plan exceeds some rows of the relaxation. It has the uses of the plan's variables.
type ledger map[Var][]use

type use struct {
	slack *float64
	coef  float64
}

// newLedger takes the variables without a cost from the point.
func (s *Solver) newLedger(plan []Var, isWanted func(*Row) bool) ledger {
	l := make(ledger, len(plan))
	isPlanned := make([]bool, len(s.costs))
	for _, v := range plan {
		isPlanned[v] = true
	}
	for _, r := range s.byHandle {
		if r == nil || !isWanted(r) {
			continue
		}
		slack := new(-float64(r.Bound))
		for _, t := range r.Terms {
			if isPlanned[t.Var] {
				*slack += float64(t.Coef)
				l[t.Var] = append(l[t.Var], use{slack, float64(t.Coef)})
			} else if s.costs[t.Var] == 0 {
				*slack += s.point[t.Var] * float64(t.Coef)
			}
		}
		s.tick(len(r.Terms))
	}
	return l
}

func (l ledger) needs(v Var) bool {
	return slices.ContainsFunc(l[v], func(u use) bool { return u.coef > 0 && *u.slack < u.coef-nearlyWhole })
}

// add puts a variable back into the plan, or with -1 takes it out.
func (l ledger) add(v Var, times float64) {
	for _, u := range l[v] {
		*u.slack += times * u.coef
	}
}
