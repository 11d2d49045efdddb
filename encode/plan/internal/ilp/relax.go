package ilp

import (
	"math"

	"sabot/encode/plan/internal/lp"
)

// nearlyWhole is how near to 0 or 1 a value must be to count as that.
const nearlyWhole = 1e-6

// A relaxation is the problem with values between 0 and 1 allowed, and with only some of the rows. What was fixed with
// nothing supposed when a row or a variable came in is left out.
type relaxation struct {
	program   *lp.Program
	columns   []column
	byHandle  []*Row
	entered   int // so many of the active variables have been given a column, or need none
	terms     []lp.Term
	gains     map[Var]int64 // the goal's coefficients, if it is not the budget
	offset    float64       // what the variables without a column add to the goal
	weighting []weighted
	noted     int64 // the steps of the search at the last noteCeiling
}

type column struct {
	variable Var
	handle   lp.Var
}

// gain returns a variable's coefficient in the goal.
func (s *Solver) gain(v Var) int64 {
	if s.minimisesCost() {
		return -s.costs[v]
	}
	return s.gains[v]
}

// rebuild starts a new program with the rows of the old one.
func (s *Solver) rebuild() {
	for _, r := range s.byHandle {
		if r != nil {
			r.relaxed = false
			s.pending = append(s.pending, r)
		}
	}
	for _, c := range s.columns {
		s.vars[c.variable].column = 0
	}
	s.relaxation = relaxation{program: &lp.Program{Meter: s.meter}}
	if !s.minimisesCost() {
		s.gains = make(map[Var]int64, len(s.goal.Terms))
		for _, t := range s.goal.Terms {
			s.gains[t.Var] = t.Coef
		}
	}
}

// isWorthRebuilding reports whether nothing is supposed, and so much of the program is fixed for good that a new one
// would be much smaller.
func (s *Solver) isWorthRebuilding() bool {
	if !s.atRoot() {
		return false
	}
	fixed := 0
	for _, c := range s.columns {
		if s.vars[c.variable].atRoot {
			fixed++
		}
	}
	return fixed > 50 && 5*fixed > 2*len(s.columns)
}

// update brings the program up to date with the rows and with what is fixed.
func (s *Solver) update() {
	if s.program == nil || s.isWorthRebuilding() {
		s.rebuild()
	}
	for _, v := range s.active[s.entered:] {
		if s.vars[v].atRoot {
			s.point[v] = s.vars[v].lowest()
			s.offset += s.point[v] * float64(s.gain(v))
			continue
		}
		c := column{v, s.program.AddColumn(float64(-s.gain(v)))}
		s.columns = append(s.columns, c)
		s.vars[v].column = int32(len(s.columns))
		if s.budget.relaxed && s.costs[v] > 0 {
			s.program.Extend(s.budget.handle, lp.Term{Column: c.handle, Coef: float64(-s.costs[v])})
		}
	}
	s.entered = len(s.active)
	for _, r := range s.pending {
		s.relax(r)
	}
	s.pending = s.pending[:0]
	for _, c := range s.columns {
		v := s.vars[c.variable]
		s.program.SetBounds(c.handle, v.lowest(), v.highest())
	}
}

// relax puts a row into the program, unless it is met already.
func (s *Solver) relax(r *Row) {
	s.terms = s.terms[:0]
	bound := r.Bound
	least := int64(0)
	for _, t := range r.Terms {
		v := s.vars[t.Var]
		if !v.atRoot {
			s.terms = append(s.terms, lp.Term{Column: s.columns[v.column-1].handle, Coef: float64(t.Coef)})
			least += min(t.Coef, 0)
		} else if v.truth > 0 {
			bound -= t.Coef
		}
	}
	alwaysMet := least >= bound && r != s.budget // the budget may yet gain variables
	if r.relaxed || alwaysMet {
		return
	}
	r.relaxed = true
	r.idle = 0
	r.handle = s.program.AddRow(s.terms, float64(bound))
	missing := int(r.handle) + 1 - len(s.byHandle)
	if missing > 0 {
		s.byHandle = append(s.byHandle, make([]*Row, missing)...)
	}
	s.byHandle[r.handle] = r
}

// forget removes the rows that have not been binding for so many solutions.
func (s *Solver) forget(patience int) {
	s.program.RemoveRows(func(handle lp.Var) bool {
		r := s.byHandle[handle]
		if r.lasting || r.idle < patience {
			return false
		}
		r.relaxed = false
		s.byHandle[handle] = nil
		return true
	})
}

// cutoff is the cost in the program above which no plan is better than the best.
func (s *Solver) cutoff() float64 {
	limit := s.offset - float64(s.goal.Bound)
	return limit + 0.02 + 1e-13*math.Abs(limit)
}

// solveRelaxation solves the program, and reports whether s.point is now its solution. If not, there is a conflict, or
// the search has stopped, or floating point has failed.
func (s *Solver) solveRelaxation() bool {
	status := s.solveInSlices()
	if s.conflict {
		return false
	}
	if status == lp.CutOff {
		s.useMultipliers(true)
		if s.conflict {
			return false
		}
		status = s.program.Solve(math.Inf(1))
	}
	if status != lp.Optimal {
		s.useMultipliers(status != lp.Infeasible)
		if !s.conflict && !s.meter.Stopped() {
			s.rebuild() // a new basis may be sounder
		}
		return false
	}
	s.readSolution()
	return true
}

// solveInSlices lets a long run of the simplex method pause for whittling, which may end in a conflict.
func (s *Solver) solveInSlices() (status lp.Status) {
	for {
		s.update()
		slice := max(s.meter.Spent()-s.begun, s.patience)
		end := s.meter.Spent() + slice
		s.meter.Within(slice, func() { status = s.program.Solve(s.cutoff()) })
		if status != lp.Interrupted || s.meter.Spent() < end || s.halted() {
			return status
		}
		s.whittle()
		if s.IsOver() {
			return status
		}
	}
}

// readSolution sets the point, and notes which rows are idle.
func (s *Solver) readSolution() {
	for _, c := range s.columns {
		x := s.program.Value(c.handle)
		if x < nearlyWhole || x > 1-nearlyWhole {
			x = math.Round(x)
		}
		s.point[c.variable] = x
	}
	for _, r := range s.byHandle {
		if r == nil {
			continue
		}
		r.idle++
		if s.program.Binding(r.handle) {
			r.idle = 0
		}
	}
	s.tick(3*len(s.columns) + len(s.byHandle))
}

// useMultipliers adds up the rows as the program advises, with the goal or without, and enforces the sum.
func (s *Solver) useMultipliers(withGoal bool) {
	sum, goals := s.advisedSum(withGoal)
	if goals > 0 {
		s.deriveBound(sum, goals)
	} else {
		s.derive(sum)
	}
}

// noteCeiling lowers the ceiling by that sum, without enforcing it. The rounds at the root of a long search do so now
// and then, since it may be stopped before they end.
func (s *Solver) noteCeiling() {
	elapsed := s.meter.Spent() - s.begun
	if !s.atRoot() || elapsed < max(s.patience/2, s.noted+s.noted/4) {
		return
	}
	s.noted = elapsed
	sum, goals := s.advisedSum(true)
	if goals > 0 && s.addUp(sum) {
		s.lowerCeiling(max(s.slack(&s.sum.row), 0), goals)
	}
}

// advisedSum returns the sum that the program advises, and how many times it has the goal.
func (s *Solver) advisedSum(withGoal bool) (sum []Multiple, goals int64) {
	s.weighting = s.weighting[:0]
	if withGoal {
		s.weighting = append(s.weighting, weighted{s.goal, 1})
	}
	for handle, y := range s.program.Multipliers() {
		s.weighting = append(s.weighting, weighted{s.byHandle[handle], y})
	}
	sum = rounded(s.weighting)
	if withGoal && len(sum) > 0 && sum[0].Row == s.goal {
		goals = sum[0].Factor
	}
	return sum, goals
}

// wholeness says whether the point is whole, and whether at least its variables with a cost are.
func (s *Solver) wholeness() (isWhole, planIsWhole bool) {
	isWhole = true
	for _, c := range s.columns {
		if !s.isFractional(c.variable) {
			continue
		}
		if s.costs[c.variable] != 0 {
			return false, false
		}
		isWhole = false
	}
	return isWhole, true
}

func (s *Solver) isFractional(v Var) bool { return s.point[v] != 0 && s.point[v] != 1 }

// pointFitsTheTrail reports whether the point gives each fixed variable its value.
func (s *Solver) pointFitsTheTrail() bool {
	for _, c := range s.columns {
		if !s.free(c.variable) && s.point[c.variable] != s.vars[c.variable].lowest() {
			return false
		}
	}
	return true
}

// support returns the variables with a cost that are above a value in the point.
func (s *Solver) support(above float64) []Var {
	var plan []Var
	for _, t := range s.budget.Terms {
		if s.point[t.Var] > above {
			plan = append(plan, t.Var)
		}
	}
	return plan
}
