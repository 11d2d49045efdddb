package ilp

import (
	"cmp"
	"math"
	"slices"
)

// A sum of rows, divided by a whole number, still holds when its numbers are rounded up: that is a Chvátal-Gomory cut.
// The rows that make a basic variable fractional, each taken by the fractional part of its multiplier, give one that the
// point breaks. Only those with a small common denominator are made, such as the odd cycles of a covering problem.

const (
	maxDenominator = 12
	maxCutsAtOnce  = 500
)

// addGomoryCuts must be called with nothing supposed, at an optimal point.
func (s *Solver) addGomoryCuts() {
	var sums [][]Multiple
	var denominators []int64
	fractional := slices.DeleteFunc(slices.Clone(s.columns), func(c column) bool { return s.point[c.variable] < 0.05 || s.point[c.variable] > 0.95 })
	slices.SortStableFunc(fractional, func(a, b column) int {
		return cmp.Compare(math.Abs(s.point[a.variable]-0.5), math.Abs(s.point[b.variable]-0.5))
	})
	for _, c := range fractional[:min(len(fractional), 4*maxCutsAtOnce)] {
		s.weighting = s.weighting[:0]
		for handle, y := range s.program.Combination(c.handle) {
			if part := y - math.Floor(y+whole); part > whole {
				s.weighting = append(s.weighting, weighted{s.byHandle[handle], part})
			}
		}
		if sum, denominator := withCommonDenominator(s.weighting); len(sum) > 0 {
			sums, denominators = append(sums, sum), append(denominators, denominator)
		}
	}
	seen := map[[2]int64]bool{}
	for i, sum := range sums {
		if len(s.pending) >= maxCutsAtOnce || s.conflict || !s.addUp(sum) {
			return
		}
		cut := s.divide(&s.sum.row, denominators[i])
		key := [2]int64{cut.Bound}
		for _, t := range cut.Terms {
			key[1] += t.Coef * int64(t.Var) * int64(t.Var)
		}
		if seen[key] || cut.shortfall(s.point) < 0.05 || len(cut.Terms) > 100+len(s.columns)/20 {
			continue
		}
		seen[key] = true
		if proved := s.prove(cut, sum, denominators[i]); proved != nil {
			s.pending = append(s.pending, proved)
		}
	}
}

func withCommonDenominator(rows []weighted) ([]Multiple, int64) {
	for denominator := 2.0; denominator <= maxDenominator; denominator++ {
		misfit := func(r weighted) bool { return math.Abs(math.Remainder(r.weight*denominator, 1)) > 10*whole }
		if slices.ContainsFunc(rows, misfit) {
			continue
		}
		var sum []Multiple
		for _, r := range rows {
			if factor := int64(math.Round(r.weight * denominator)); factor > 0 {
				sum = append(sum, Multiple{r.row, factor})
			}
		}
		return sum, int64(denominator)
	}
	return nil, 0
}

// divide rounds a row's quotient up. It works on literals that are nearer to false at the point, where that loses least.
func (s *Solver) divide(r *Row, by int64) *Row {
	up := func(n int64) int64 { return (n + (by-n%by)%by) / by }
	cut, bound := &Row{}, r.Bound
	for _, t := range r.Terms {
		l, weight := t.Var.Lit(), t.Coef
		if truth := s.vars[t.Var].truth; truth > 0 || truth == 0 && s.point.Has(l) {
			l, weight, bound = l.Not(), -weight, bound-weight
		}
		if s.free(t.Var) && up(weight) != 0 {
			cut.Add(l, up(weight))
		}
	}
	cut.Bound += up(bound)
	return cut
}
