package sat

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"
)

// A table lists the assignments that are still models, as bit sets by variable.
type table []uint32

func holds(row uint32, l Lit) bool { return (row>>l.Var()&1 == 1) == l.IsPos() }

func (t table) where(keep func(row uint32) bool) table {
	return slices.DeleteFunc(slices.Clone(t), func(row uint32) bool { return !keep(row) })
}

func (t table) assuming(lits []Lit) table {
	return t.where(func(row uint32) bool {
		return !slices.ContainsFunc(lits, func(l Lit) bool { return !holds(row, l) })
	})
}

// A twin is a solver beside the truth table of its constraints.
type twin struct {
	*Solver
	rng    *rand.Rand
	vars   int
	models table
}

func newTwin(seed uint64) *twin {
	w := &twin{Solver: New(), rng: rand.New(rand.NewPCG(seed, 1))}
	w.vars = 1 + w.rng.IntN(9)
	for range w.vars {
		w.NewVar()
	}
	for row := range uint32(1) << w.vars {
		w.models = append(w.models, row<<2|1<<True.Var())
	}
	return w
}

func (w *twin) lits(n int) []Lit {
	lits := make([]Lit, n)
	for i := range lits {
		lits[i] = True + Lit(w.rng.IntN(2*w.vars+2))
	}
	return lits
}

func (w *twin) addClause() {
	clause := w.lits(1 + w.rng.IntN(4))
	w.Add(clause...)
	w.models = w.models.where(func(row uint32) bool {
		return slices.ContainsFunc(clause, func(l Lit) bool { return holds(row, l) })
	})
}

// check solves under random assumptions, and reads the answer only after more
// variables and clauses have been added.
func (w *twin) check(t *testing.T, seed uint64) {
	assumptions := w.lits(w.rng.IntN(4))
	want := w.models.assuming(assumptions)
	got := w.Solve(t.Context(), assumptions...)
	if w.rng.IntN(2) == 0 {
		w.Add(w.NewLit())
	}
	if got == Unknown || (got == Sat) != (len(want) > 0) {
		t.Fatalf("seed %d: %v, but there are %d models", seed, got, len(want))
	}
	if got == Sat {
		var row uint32
		for v := Var(1); int(v) <= w.vars+1; v++ {
			if w.Value(v.Pos()) && !w.Value(v.Neg()) {
				row |= 1 << v
			}
		}
		if !slices.Contains(want, row) {
			t.Fatalf("seed %d: %b is no model", seed, row)
		}
		return
	}
	stray := slices.ContainsFunc(w.Core(), func(l Lit) bool { return !slices.Contains(assumptions, l) })
	if stray || len(w.models.assuming(w.Core())) > 0 {
		t.Fatalf("seed %d: %v is no core of %v", seed, w.Core(), assumptions)
	}
}

func TestAgainstTruthTables(t *testing.T) {
	for seed := range uint64(3000) {
		w := newTwin(seed)
		if seed%100 == 0 { // large enough for the search that can be stopped
			for range tick / 4 {
				w.NewVar()
			}
		}
		for range 25 {
			switch step := w.rng.IntN(10); {
			case step < 4:
				w.addClause()
			default:
				w.check(t, seed)
			}
		}
	}
}

func TestRootConflictIsRemembered(t *testing.T) {
	s := New()
	a, b := s.NewLit(), s.NewLit()
	s.Add(a, b)
	s.Add(a, b.Not())
	s.Add(a.Not())
	for range 3 {
		if got := s.Solve(t.Context(), b); got != Unsat || len(s.Core()) > 0 {
			t.Fatalf("got %v with core %v", got, s.Core())
		}
	}
}

// pigeons returns a literal under which n+1 pigeons must fit into n holes.
func pigeons(s *Solver, n int) Lit {
	on := s.NewLit()
	holes := make([][]Lit, n)
	for range n + 1 {
		somewhere := []Lit{on.Not()}
		for h := range holes {
			in := s.NewLit()
			for _, other := range holes[h] {
				s.Add(in.Not(), other.Not())
			}
			holes[h], somewhere = append(holes[h], in), append(somewhere, in)
		}
		s.Add(somewhere...)
	}
	return on
}

func TestCancelledSolverStaysUsable(t *testing.T) {
	s := New()
	hard, easy := pigeons(s, 20), pigeons(s, 7)
	before := runtime.NumGoroutine()
	for i := range 20 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*time.Millisecond)
		if got := s.Solve(ctx, hard); got != Unknown {
			t.Fatalf("the hard problem is %v", got)
		}
		cancel()
	}
	if got := s.Solve(t.Context(), hard.Not(), easy); got != Unsat || !slices.Equal(s.Core(), []Lit{easy}) {
		t.Errorf("the easy problem is %v with core %v", got, s.Core())
	}
	if got := s.Solve(t.Context(), hard.Not(), easy.Not()); got != Sat {
		t.Errorf("neither problem is %v", got)
	}
	if after := runtime.NumGoroutine(); after > before+2 {
		t.Errorf("%d goroutines grew to %d", before, after)
	}
}
