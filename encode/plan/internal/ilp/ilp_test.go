package ilp

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/internal/work"
)

// A hidden problem keeps its rows from the solver until a point breaks them.
type hidden struct {
	solver  *Solver
	rows    []Row
	counted []Lit
	last    []Var // the plan that was evaluated last
}

func pointOf(plan []Var, variables int) Point {
	point := make(Point, variables)
	for _, v := range plan {
		point[v] = 1
	}
	return point
}

func (h *hidden) Separate(point Point, _ bool) {
	for _, r := range h.rows {
		if r.Breaks(point) {
			h.solver.Cut(&Row{Terms: append([]Term(nil), r.Terms...), Bound: r.Bound})
			return
		}
	}
}

// Core is poor advice: it may or may not be a solution.
func (h *hidden) Core() []Var { return slices.Clone(h.last[min(1, len(h.last)):]) }

func (h *hidden) Implied(func(Var) int64, int64) ([]Lit, any) { return nil, nil }

func (h *hidden) Evaluate(plan []Var) (value int64, ok bool) {
	h.last = slices.Clone(plan)
	point := pointOf(plan, len(h.solver.costs))
	for _, r := range h.rows {
		if r.Breaks(point) {
			return 0, false
		}
	}
	for _, l := range h.counted {
		value += int64(point.Of(l))
	}
	return value, true
}

func TestBestPlansMatchBruteForce(t *testing.T) { matchBruteForce(t, (*Solver).search) }

func TestBestPlansMatchBruteForceWhereFloatingPointFails(t *testing.T) {
	matchBruteForce(t, searchBlindly)
}

// searchBlindly is search with a relaxation that never gives advice.
func searchBlindly(s *Solver) {
	for s.Propagate(); !s.conflict; s.Propagate() {
		s.pending = nil
		l, ok := s.anyFree()
		if !ok {
			s.settleLeaf()
			continue
		}
		s.suppose(Clause(l))
		searchBlindly(s)
		s.conclude()
	}
}

func matchBruteForce(t *testing.T, search func(*Solver)) {
	solved := 0
	for seed := range uint64(1000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		n, h := 3+rng.IntN(9), &hidden{}
		scale := [...]int64{9, 9, 1e6, 1e14}[rng.IntN(4)] // the last is more than floating point can tell apart
		costs, total := []int64{Never}, int64(0)
		for range n {
			costs = append(costs, 1+rng.Int64N(4)*scale/4+rng.Int64N(3))
			total += costs[len(costs)-1]
		}
		literal := func() Lit { return Var(1+rng.IntN(n)).Lit() ^ Lit(rng.IntN(5)/4) }
		unit := [...]int64{1, 1, 1, 1e12}[rng.IntN(4)] // with the last, the relaxation takes a near miss for met
		for range 2 * n {
			r := Row{Bound: unit * (1 + rng.Int64N(5)/4)}
			for range 2 + rng.IntN(3) {
				r.Add(literal(), unit*(1+rng.Int64N(5)/4)-rng.Int64N(min(unit, 5))/4)
			}
			h.rows = append(h.rows, r)
		}
		budget := total - rng.Int64N(total/2)
		h.solver = New(h, costs, work.New(t.Context()))
		h.solver.Reset(budget, nil)
		if seed%2 == 0 {
			var goal Row
			for range n {
				h.counted = append(h.counted, literal())
				goal.Add(h.counted[len(h.counted)-1], 1)
			}
			h.solver.Maximise(&goal)
		}
		want := Result{Complete: true}
		for set := range uint(1) << n {
			var plan []Var
			var cost int64
			for ; set != 0; set &= set - 1 {
				plan = append(plan, Var(1+bits.TrailingZeros(set)))
				cost += costs[plan[len(plan)-1]]
			}
			value, ok := h.Evaluate(plan)
			if h.counted == nil {
				value = -cost
			}
			if ok && cost <= budget && (!want.Solved || value > want.Value) {
				want.Solved, want.Value = true, value
			}
		}
		search(h.solver)
		got := h.solver.Result()
		if !got.Complete || got.Solved != want.Solved || got.Solved && (got.Value != want.Value || got.Ceiling != want.Value) {
			t.Fatalf("seed %d: got %+v, want %+v", seed, got, want)
		}
		if got.Solved {
			solved++
		}
	}
	if solved < 300 || solved > 950 {
		t.Errorf("the cases are one-sided: %d have a solution", solved)
	}
}

// A search that has been long whittles before anything else.
func TestBestPlansMatchBruteForceAfterWhittling(t *testing.T) {
	matchBruteForce(t, func(s *Solver) {
		s.begun -= s.patience + 1<<15
		s.search()
	})
}

// With no patience, the simplex method pauses for whittling again and again.
func TestBestPlansMatchBruteForceWithPauses(t *testing.T) {
	matchBruteForce(t, func(s *Solver) {
		s.patience = 1
		s.search()
	})
}

// Each row wants one of a few variables, and the solver is told none of them.
func TestWhittledPlanHasNothingToSpare(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 1))
		const variables = 40
		h := &hidden{}
		costs := []int64{Never}
		for range variables {
			costs = append(costs, 1+rng.Int64N(50))
			var r Row
			for range 1 + rng.IntN(5) {
				r.Add(Var(1+rng.IntN(variables)).Lit(), 1)
			}
			r.Bound = 1
			h.rows = append(h.rows, r)
		}
		h.solver = New(h, costs, work.New(t.Context()))
		h.solver.Reset(50*variables, nil)
		h.solver.begun -= h.solver.patience + 1<<18
		h.solver.whittle()
		plan := h.solver.Result().Plan
		if !h.solver.isSolution(plan) {
			t.Fatalf("seed %d: %v is no solution", seed, plan)
		}
		for i, v := range plan {
			if h.solver.isSolution(slices.Concat(plan[:i], plan[i+1:])) {
				t.Fatalf("seed %d: %v can do without %d", seed, plan, v)
			}
		}
	}
}

// Each variable counts once, so the most that fit are the cheapest.
func TestWhittlingFillsTheBudgetUnderMaximise(t *testing.T) {
	h := &hidden{}
	costs := []int64{Never}
	var goal Row
	for v := Var(1); v <= 40; v++ {
		costs = append(costs, int64(41-v))
		h.counted = append(h.counted, v.Lit())
		goal.Add(v.Lit(), 1)
	}
	h.solver = New(h, costs, work.New(t.Context()))
	h.solver.Reset(13*14/2, nil)
	h.solver.Maximise(&goal)
	h.solver.begun -= h.solver.patience + 1<<22
	h.solver.whittle()
	got := h.solver.Result().Value
	if got != 13 {
		t.Errorf("the plan has %d variables, want 13", got)
	}
}

// The limit leaves each call a single try.
func TestInterruptedWhittlingGoesOn(t *testing.T) {
	const variables = 20
	h := &hidden{}
	costs := []int64{Never}
	for v := Var(1); v <= variables; v++ {
		costs = append(costs, int64(v))
		if v > 1 {
			h.rows = append(h.rows, *Clause(v.Lit()))
		}
	}
	s := New(h, costs, work.New(t.Context()))
	h.solver = s
	s.Reset(variables*variables, nil)
	s.random = rand.New(rand.NewPCG(1, 1))
	s.listPriced()
	for range 4 * variables {
		s.whittleOnce(s.meter.Spent() + 20*int64(len(s.untried)) + 2)
		if len(s.best) == variables-1 {
			return
		}
	}
	t.Errorf("the plan still has the cheapest variable, which is tried last: %v", s.best)
}

// Each pair of three variables needs one, so the relaxation takes half of each.
func TestCeilingIsNotedBeforeTheRootIsDone(t *testing.T) {
	s := New(&hidden{}, []int64{Never, 10, 10, 10}, work.New(t.Context()))
	s.Reset(30, nil)
	for v := range Var(3) {
		s.Require(Clause((1 + v).Lit(), (1 + (v+1)%3).Lit()))
	}
	s.solveRelaxation()
	s.begun -= s.patience
	s.noteCeiling()
	got := s.Result().Ceiling
	if got != -15 {
		t.Errorf("the ceiling is %d, want -15", got)
	}
}
