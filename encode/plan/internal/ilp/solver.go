// Package ilp solves linear programs over 0 and 1 by branch and cut, where most rows are found only when a solution
// breaks them. The relaxation in floating point says where to look. Each conclusion is then drawn from a sum of rows in
// exact arithmetic, and those sums, in the tree of the branches, are a proof.
package ilp

import "slices"

// A Problem is what a Solver asks about the rows that it has not been given.
type Problem interface {
	// Separate calls Solver.Cut with rows that the point breaks. If the point is whole, and meets the rows so far, and
	// Evaluate rejects its plan or gives it less than the point's own value, it must find at least one.
	Separate(point Point, whole bool)
	// Evaluate reports whether a plan is a solution. If so, and there is a Maximise, it gives the sum of those literals.
	Evaluate(plan []Var) (value int64, ok bool)
}

// Never is the cost of a variable that is always 0.
const Never = -1

// A Solver looks for the best plan within a budget. A plan is a set of variables that have costs; those without one
// follow from it. The best plan is the cheapest, unless Maximise says otherwise.
//
// Only variables that some row mentions take time, so a solver can be Reset and used for many small problems among many
// variables.
type Solver struct {
	// Tick, if set, is told of the work done. When it returns false, the search stops.
	Tick func(work int) bool
	// Clock returns the work done so far, also by the problem.
	Clock func() int64
	// Proves says whether to keep the Steps.
	Proves bool
	// AnyWill says that the first plan that is a solution ends the search.
	AnyWill bool

	problem Problem
	costs   []int64
	vars    []variable
	active  []Var // those that rows mention
	point   Point

	budget  *Row // as the caller's costs, negated
	goal    *Row // a better plan meets it; it is the budget, unless there is a Maximise
	rows    []*Row
	pending []*Row // have yet to enter the relaxation
	watches []watch
	due     []*Row // watched rows that may fix something

	trail    []Lit
	levels   []level
	conflict bool // what is supposed cannot be
	stopped  bool
	steps    []Step
	sum      accumulator

	best      []Var
	value     int64 // of the goal's terms for the best plan
	base      int64 // of the goal's terms when none of its literals is true
	solved    bool
	ceiling   int64 // no plan has a higher value
	whittling int64 // the work spent on that
	offered   map[uint64]bool

	relaxation
	branching
}

type variable struct {
	truth   int8 // 1 or -1 once it is fixed
	atRoot  bool // it was fixed with nothing supposed
	active  bool
	watches int32 // the first of its list, from 1
	column  int32 // in relaxation.columns, from 1
}

// A watch puts a variable on the list of a row that must hear when it is fixed.
type watch struct {
	row  *Row
	term Term
	next int32
}

// New returns a solver for variables with these costs, the first of which must be Never. It keeps the slice.
func New(problem Problem, costs []int64) *Solver {
	return &Solver{problem: problem, costs: costs, vars: make([]variable, len(costs), cap(costs)), point: make(Point, len(costs), cap(costs))}
}

// NewVar adds a variable without a cost.
func (s *Solver) NewVar() Var {
	s.costs, s.vars, s.point = append(s.costs, 0), append(s.vars, variable{}), append(s.point, 0)
	return Var(len(s.vars) - 1)
}

// Reset begins a problem without rows, but for the budget, whose reason is why.
func (s *Solver) Reset(budget int64, why any) {
	for _, v := range s.active {
		s.vars[v], s.point[v] = variable{}, 0
	}
	*s = Solver{Tick: s.Tick, Clock: s.Clock, Proves: s.Proves, AnyWill: s.AnyWill, problem: s.problem, costs: s.costs, vars: s.vars,
		point: s.point, active: s.active[:0], watches: s.watches[:0], trail: s.trail[:0], sum: s.sum}
	s.budget = &Row{Bound: -budget, Why: why, slack: budget, lasting: true}
	s.goal = s.budget
}

// Maximise makes the best plan the one for which the row's left side is largest. That must be a sum of literals, with
// the bound 0. It must be called before any plan is offered.
func (s *Solver) Maximise(r *Row) {
	s.goal, s.base, s.pending = r, r.Bound, append(s.pending, s.budget)
	s.rows = append(s.rows, s.budget)
	s.watch(r)
	s.ceiling = r.Bound + r.slack
}

// Require adds a row for good.
func (s *Solver) Require(r *Row) {
	s.watch(r)
	s.rows, s.pending = append(s.rows, r), append(s.pending, r)
}

// Cut adds a row that the solver may forget again.
func (s *Solver) Cut(r *Row) {
	s.admit(r)
	s.pending = append(s.pending, r)
}

// Active reports whether some row mentions a variable.
func (s *Solver) Active(v Var) bool { return s.vars[v].active }

// Settled reports whether a literal is true in every better plan, as far as is known.
func (s *Solver) Settled(l Lit) bool {
	if s.costs[l.Var()] == Never {
		return l.Negated()
	}
	return s.vars[l.Var()].atRoot && s.holds(l)
}

// Forced returns the variables with a cost that every better plan has, as far as is known.
func (s *Solver) Forced() []Var { return s.spent() }

// Spare returns what a better plan may spend beyond what is fixed.
func (s *Solver) Spare() int64 { return s.budget.slack }

// Done reports whether there is nothing left to do, or no time.
func (s *Solver) Done() bool { return s.conflict && len(s.levels) == 0 || s.halted() }

func (s *Solver) halted() bool { return s.stopped || s.solved && s.AnyWill }

func (s *Solver) tick(work int) bool {
	s.stopped = s.stopped || s.Tick != nil && !s.Tick(work)
	return !s.stopped
}

// A Result is what the search has found. A plan's value is its cost negated, or the left side of the row to Maximise.
type Result struct {
	Solved  bool
	Plan    []Var
	Value   int64 // of the Plan
	Ceiling int64 // no plan has a higher value
	// Complete says that no plan is better than this one, or that there is none. The Steps then refute the rows, with
	// the bound of the budget, or of the row to Maximise, raised so that only a better plan would meet it.
	Complete bool
	Steps    []Step
}

// Result returns what has been found so far.
func (s *Solver) Result() Result {
	r := Result{Solved: s.solved, Plan: s.best, Value: s.value - s.base, Ceiling: max(s.ceiling, s.goal.Bound-1) - s.base}
	if s.conflict && len(s.levels) == 0 {
		r.Complete, r.Steps, r.Ceiling = true, s.steps, s.goal.Bound-1-s.base
	}
	return r
}

// admit drops the variables that are always 0 from a row, and makes the others active.
func (s *Solver) admit(r *Row) {
	r.merge(func(v Var) bool { return s.costs[v] != Never })
	for _, t := range r.Terms {
		s.Activate(t.Var)
	}
}

// Activate makes a variable count as mentioned, and so part of the budget.
func (s *Solver) Activate(v Var) {
	if s.vars[v].active || s.costs[v] == Never {
		return
	}
	s.vars[v].active, s.active = true, append(s.active, v)
	if s.costs[v] > 0 {
		t := Term{v, -s.costs[v]}
		s.budget.Terms = append(s.budget.Terms, t)
		s.watchTerm(s.budget, t)
	}
}

// Offer tries a plan, and reports whether it is the best so far.
func (s *Solver) Offer(plan []Var) bool {
	improved, _ := s.offer(plan)
	return improved
}

// offer also reports whether the plan was evaluated and is no solution.
func (s *Solver) offer(plan []Var) (improved, rejected bool) {
	var cost int64
	var hash uint64
	for _, v := range plan {
		mixed := uint64(v) * 0x9e3779b97f4a7c15
		cost, hash = cost+s.costs[v], hash+(mixed^mixed>>29)*0xbf58476d1ce4e5b9
	}
	if -cost < s.budget.Bound || s.halted() {
		return false, false
	}
	// Two plans with one hash only delay the second: a plan that meets every row is evaluated regardless.
	if rejected, seen := s.offered[hash]; seen {
		return false, rejected
	}
	improved, rejected = s.evaluate(plan, cost)
	if s.offered == nil {
		s.offered = map[uint64]bool{}
	}
	s.offered[hash] = rejected
	return improved, rejected
}

func (s *Solver) evaluate(plan []Var, cost int64) (improved, rejected bool) {
	value, ok := s.problem.Evaluate(plan)
	value += s.base
	if s.goal == s.budget {
		value = -cost
	}
	if !ok && cost == 0 && s.goal == s.budget && s.tick(0) {
		s.ceiling = min(s.ceiling, -1)
	}
	if !ok || value < s.goal.Bound {
		return false, !ok
	}
	s.best, s.value, s.solved = slices.Clone(plan), value, true
	s.goal.slack -= value + 1 - s.goal.Bound
	s.goal.Bound = value + 1
	s.Propagate()
	return true, false
}
