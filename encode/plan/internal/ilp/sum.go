package ilp

import "math"

// roomy bounds the sizes of all the numbers of a sum, added up, so that none of its arithmetic can overflow.
const roomy = 1 << 61

// An accumulator is a sum of rows.
type accumulator struct {
	coefs   []int64 // by variable
	listed  []bool
	touched []Var
	row     Row
}

// size returns the sizes of a row's numbers, added up.
func (r *Row) size() float64 {
	size := math.Abs(float64(r.Bound))
	for _, t := range r.Terms {
		size += float64(t.size())
	}
	return size
}

// addUp adds the multiples exactly, into s.sum.row, or reports that they are too large.
func (s *Solver) addUp(sum []Multiple) bool {
	size := 0.0
	work := 0
	for _, m := range sum {
		size += float64(m.Factor) * m.Row.size()
		work += len(m.Row.Terms)
	}
	s.tick(2 * work)
	if size > 2*roomy {
		return false
	}
	a := &s.sum
	missing := cap(s.vars) - len(a.coefs)
	if missing > 0 {
		a.coefs = append(a.coefs, make([]int64, missing)...)
		a.listed = append(a.listed, make([]bool, missing)...)
	}
	a.touched = a.touched[:0]
	a.row.Terms = a.row.Terms[:0]
	a.row.Bound = 0
	for _, m := range sum {
		a.row.Bound += m.Factor * m.Row.Bound
		for _, t := range m.Row.Terms {
			if !a.listed[t.Var] {
				a.listed[t.Var] = true
				a.touched = append(a.touched, t.Var)
			}
			a.coefs[t.Var] += m.Factor * t.Coef
		}
	}
	for _, v := range a.touched {
		a.row.Terms = append(a.row.Terms, Term{v, a.coefs[v]})
		a.coefs[v] = 0
		a.listed[v] = false
	}
	return true
}

// derive adds up the multiples, and enforces the sum, unless the numbers are too large.
func (s *Solver) derive(sum []Multiple) {
	if s.addUp(sum) && s.enforce(s.sum.row.Terms, s.slack(&s.sum.row)) {
		s.record(Step{Sum: sum})
	}
}

// A weighted row has a multiplier that is not yet a whole number.
type weighted struct {
	row    *Row
	weight float64
}

// rounded scales multipliers by a power of two, as far as is useful and safe, and rounds them. Any positive factors
// give a valid sum, so rounding can only cost a little of its strength.
func rounded(rows []weighted) []Multiple {
	var total, heaviest, largest float64
	for _, r := range rows {
		size := r.row.size()
		total += r.weight * size
		heaviest = max(heaviest, r.weight)
		largest = max(largest, size)
	}
	safe := roomy / total
	exact := (1 << 53) / heaviest // floating point has no more digits
	useful := (1 << 20) * max(largest, 16)
	_, exponent := math.Frexp(min(safe, exact, useful))
	sum := make([]Multiple, 0, len(rows))
	for _, r := range rows {
		factor := math.Round(math.Ldexp(r.weight, exponent-1))
		if factor >= 1 && factor < roomy {
			sum = append(sum, Multiple{r.row, int64(factor)})
		}
	}
	return sum
}

// deriveBound is derive for a sum that has the goal so many times. It also asks the problem what follows.
func (s *Solver) deriveBound(sum []Multiple, goals int64) {
	if !s.addUp(sum) {
		return
	}
	terms := s.sum.row.Terms
	slack := s.slack(&s.sum.row)
	if goals > 0 && slack >= 0 && s.atRoot() {
		s.lowerCeiling(slack, goals)
	}
	step := Step{Sum: sum}
	hasFixed := s.enforce(terms, slack)
	if !s.conflict {
		step.Why = s.fixImplied(terms, slack)
	}
	if hasFixed || step.Why != nil {
		s.record(step)
	}
}

// lowerCeiling takes the slack of a sum with so many times the goal. It bounds by how much any plan can exceed that.
func (s *Solver) lowerCeiling(slack, goals int64) {
	s.ceiling = min(s.ceiling, s.goal.Bound+slack/goals)
}

// fixImplied fixes what the problem draws from a sum, and returns its reason, or nil if that is nothing.
func (s *Solver) fixImplied(terms []Term, slack int64) any {
	coefs := s.sum.coefs
	for _, t := range terms {
		coefs[t.Var] = t.Coef
	}
	loss := func(v Var) int64 {
		switch {
		case s.free(v):
			return max(-coefs[v], 0)
		case s.holds(v.Lit()):
			return 0
		}
		return math.MaxInt64
	}
	lits, why := s.problem.Implied(loss, slack)
	for _, t := range terms {
		coefs[t.Var] = 0
	}
	for _, l := range lits {
		if s.free(l.Var()) {
			s.fix(l)
		} else if !s.holds(l) {
			s.conflict = true
		}
	}
	return why
}
