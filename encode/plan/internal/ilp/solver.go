// Package ilp solves linear programs over 0 and 1 by branch and cut, where most rows are found only when a solution
// breaks them. The relaxation in floating point says where to look. Each conclusion is then drawn from a sum of rows in
// exact arithmetic, and those sums, in the tree of the branches, are a proof.
package ilp

import (
	"slices"

	"sabot/internal/work"
)

// A Problem is what a Solver asks about the rows that it has not been given.
type Problem interface {
	// Separate calls Solver.Cut with rows that the point breaks. If the point is whole, and meets the rows so far, and
	// Evaluate rejects its plan or gives it less than the point's own value, it must find at least one.
	Separate(point Point, whole bool)
	// Evaluate reports whether a plan is a solution. If so, and there is a Maximise, it gives the sum of those
	// literals.
	Evaluate(plan []Var) (value int64, ok bool)
	// Core may return the part of the solution that was evaluated last on which it rests. That is only advice.
	Core() []Var
	// Implied may return literals that hold if a sum has some slack, and loses so much by each variable that is 1. They
	// come with a reason for the proof.
	Implied(loss func(Var) int64, slack int64) (lits []Lit, why any)
}

// Never is the cost of a variable that is always 0.
const Never = -1

// A Solver looks for the best plan within a budget. A plan is a set of variables that have costs; those without one
// follow from it. The best plan is the cheapest, unless Maximise says otherwise.
//
// Only variables that some row mentions take time, so a solver can be Reset and used for many small problems among many
// variables.
type Solver struct {
	// Proves says whether to keep the Steps.
	Proves bool
	// AnyWill says that the first plan that is a solution ends the search.
	AnyWill bool
	// Enough, if not nil, is the value of a plan that ends the search.
	Enough *int64

	problem Problem
	meter   *work.Meter
	costs   []int64
	vars    []variable
	point   Point
	sum     accumulator

	patience int64 // the steps of a search before which nothing is whittled

	attempt
}

// An attempt is all that Reset forgets.
type attempt struct {
	active  []Var // those that rows mention
	budget  *Row  // as the caller's costs, negated
	goal    *Row  // a better plan meets it; it is the budget, unless there is a Maximise
	rows    []*Row
	pending []*Row // have yet to enter the relaxation
	watches []watch
	due     []*Row // watched rows that may fix something

	trail    []Lit
	levels   []level
	conflict bool // what is supposed cannot be
	steps    []Step

	best    []Var
	value   int64 // of the goal's terms for the best plan
	base    int64 // of the goal's terms when none of its literals is true
	solved  bool
	ceiling int64           // no plan has a higher value
	offered map[uint64]bool // by a plan's hash

	relaxation
	branching
	whittling
}

type variable struct {
	truth   int8 // 1 or -1 once it is fixed
	atRoot  bool // it was fixed with nothing supposed
	active  bool
	watches int32 // the first of its list, from 1
	column  int32 // in relaxation.columns, from 1
}

// lowest returns the least value that the variable can still have, which for a fixed one is its value.
func (v variable) lowest() float64 { return float64(max(v.truth, 0)) }

func (v variable) highest() float64 { return float64(min(v.truth+1, 1)) }

// A watch puts a variable on the list of a row that must hear when it is fixed.
type watch struct {
	row  *Row
	term Term
	next int32
}

// New returns a solver for variables with these costs, the first of which must be Never. It keeps the slice. It counts
// its work on a meter, which the problem should use too, and stops when that does.
func New(problem Problem, costs []int64, meter *work.Meter) *Solver {
	return &Solver{
		problem: problem,
		meter:   meter,
		costs:   costs,
		vars:    make([]variable, len(costs), cap(costs)),
		point:   make(Point, len(costs), cap(costs)),

		patience: usualPatience,
	}
}

// NewVar adds a variable without a cost.
func (s *Solver) NewVar() Var {
	s.costs = append(s.costs, 0)
	s.vars = append(s.vars, variable{})
	s.point = append(s.point, 0)
	return Var(len(s.vars) - 1)
}

// Reset begins a problem without rows, but for the budget, whose reason is why.
func (s *Solver) Reset(budget int64, why any) {
	for _, v := range s.active {
		s.vars[v] = variable{}
		s.point[v] = 0
	}
	s.attempt = attempt{active: s.active[:0], watches: s.watches[:0], trail: s.trail[:0]}
	s.begun = s.meter.Spent()
	s.budget = &Row{Bound: -budget, Why: why, slack: budget, lasting: true}
	s.goal = s.budget
}

// Maximise makes the best plan the one for which the row's left side is largest. That must be a sum of literals, with
// the bound 0. It must be called before any plan is offered.
func (s *Solver) Maximise(r *Row) {
	s.goal = r
	s.base = r.Bound
	s.pending = append(s.pending, s.budget)
	s.rows = append(s.rows, s.budget)
	s.watch(r)
	s.ceiling = r.Bound + r.slack
}

// Require adds a row for good.
func (s *Solver) Require(r *Row) {
	s.watch(r)
	s.rows = append(s.rows, r)
	s.pending = append(s.pending, r)
}

// Cut adds a row that the solver may forget again.
func (s *Solver) Cut(r *Row) {
	s.admit(r)
	r.given = true
	s.pending = append(s.pending, r)
}

// HasRelaxed reports whether the search has needed the relaxation.
func (s *Solver) HasRelaxed() bool { return s.program != nil }

// Learnt returns copies of the rows from Cut that the relaxation still has, for use after a Reset. The solver's own
// rows are not among them, as they hold only of plans that beat the best.
func (s *Solver) Learnt() (rows []*Row) {
	for _, r := range s.byHandle {
		if r != nil && r.given && !r.lasting {
			rows = append(rows, &Row{Terms: r.Terms, Bound: r.Bound, Why: r.Why})
		}
	}
	return rows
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
func (s *Solver) Forced() (plan []Var) {
	nothingIsSpent := s.budget.slack == -s.budget.Bound
	if nothingIsSpent {
		return nil
	}
	for _, t := range s.budget.Terms {
		if s.vars[t.Var].truth > 0 {
			plan = append(plan, t.Var)
		}
	}
	return plan
}

// Spare returns what a better plan may spend beyond what is fixed.
func (s *Solver) Spare() int64 { return s.budget.slack }

// Done reports whether there is nothing left to do, or no time.
func (s *Solver) Done() bool { return s.isComplete() || s.halted() }

// isComplete reports whether it has been shown that there is no better plan.
func (s *Solver) isComplete() bool { return s.conflict && s.atRoot() }

// atRoot reports whether nothing is supposed.
func (s *Solver) atRoot() bool { return len(s.levels) == 0 }

// minimisesCost reports whether there has been no Maximise.
func (s *Solver) minimisesCost() bool { return s.goal == s.budget }

func (s *Solver) halted() bool { return s.isContent() || s.meter.Stopped() }

func (s *Solver) isContent() bool {
	return s.solved && (s.AnyWill || s.Enough != nil && s.value-s.base >= *s.Enough)
}

// tick counts some steps, and reports whether to go on. A call is a step too.
func (s *Solver) tick(steps int) bool { return s.meter.Spend(steps + 1) }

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
	r := Result{Solved: s.solved, Plan: s.best, Value: s.value - s.base}
	noBetter := s.goal.Bound - 1
	if s.isComplete() {
		r.Complete = true
		r.Steps = s.steps
		r.Ceiling = noBetter - s.base
	} else {
		r.Ceiling = max(s.ceiling, noBetter) - s.base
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
	s.vars[v].active = true
	s.active = append(s.active, v)
	if s.costs[v] > 0 {
		t := Term{v, -s.costs[v]}
		s.budget.Terms = append(s.budget.Terms, t)
		s.watchTerm(s.budget, t)
	}
}

// Offer tries a plan, and reports whether it is the best so far.
func (s *Solver) Offer(plan []Var) bool {
	cost := s.costOf(plan)
	if -cost < s.budget.Bound || s.halted() {
		return false
	}
	// Two plans with one hash only delay the second: a plan that meets every row is evaluated regardless.
	hash := hashOf(plan)
	if s.offered[hash] {
		return false
	}
	if s.offered == nil {
		s.offered = map[uint64]bool{}
	}
	s.offered[hash] = true
	return s.evaluate(plan, cost)
}

func (s *Solver) costOf(plan []Var) (cost int64) {
	for _, v := range plan {
		cost += s.costs[v]
	}
	return cost
}

// hashOf does not depend on the order of the plan.
func hashOf(plan []Var) (hash uint64) {
	for _, v := range plan {
		mixed := uint64(v) * 0x9e3779b97f4a7c15
		hash += (mixed ^ (mixed >> 29)) * 0xbf58476d1ce4e5b9
	}
	return hash
}

// evaluate asks the problem about a plan. If it is the best so far, the goal is raised to demand a better one.
func (s *Solver) evaluate(plan []Var, cost int64) (improved bool) {
	value, ok := s.problem.Evaluate(plan)
	if !ok {
		if cost == 0 && s.minimisesCost() && s.tick(0) {
			s.ceiling = min(s.ceiling, -1) // any solution costs something
		}
		return false
	}
	value += s.base
	if s.minimisesCost() {
		value = -cost
	}
	if value < s.goal.Bound {
		return false
	}
	s.best = slices.Clone(plan)
	s.value = value
	s.solved = true
	s.goal.slack -= value + 1 - s.goal.Bound
	s.goal.Bound = value + 1
	s.Propagate()
	return true
}
