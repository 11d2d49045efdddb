package symbolic_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/encode/symbolic"
	"sabot/logic/ltl"
)

func randomLTL(r *rand.Rand, depth int) *ltl.Formula {
	f := ltl.New(ltl.Op(r.IntN(int(ltl.Iff) + 1)))
	if depth == 0 || f.Op <= ltl.Atom {
		return &ltl.Formula{Op: ltl.Atom, Atom: r.IntN(3)}
	}
	f.Args = append(f.Args, randomLTL(r, depth-1))
	if f.Op >= ltl.Until {
		f.Args = append(f.Args, randomLTL(r, depth-1))
	}
	if ltl.Finally <= f.Op && f.Op <= ltl.WeakUntil && r.IntN(4) == 0 {
		f.Bound = new(r.IntN(4))
	}
	return f
}

// holdsOn evaluates f on the states of a lasso, from a position on. Atom i is bit i of a state.
func holdsOn(f *ltl.Formula, states []int, loop, at int) bool {
	if at >= len(states) {
		at = loop + (at-loop)%(len(states)-loop)
	}
	arg := func(i, later int) bool { return holdsOn(f.Args[i], states, loop, at+later) }
	switch f.Op {
	case ltl.Atom:
		return states[at]>>f.Atom&1 == 1
	case ltl.Not:
		return !arg(0, 0)
	case ltl.Next:
		return arg(0, 1)
	case ltl.And:
		return arg(0, 0) && arg(1, 0)
	case ltl.Or:
		return arg(0, 0) || arg(1, 0)
	case ltl.Implies:
		return !arg(0, 0) || arg(1, 0)
	case ltl.Iff:
		return arg(0, 0) == arg(1, 0)
	}
	last := len(states)
	if f.Bound != nil {
		last = *f.Bound
	}
	for i := range last + 1 {
		p, q := arg(0, i), arg(len(f.Args)-1, i)
		switch {
		case !q && (f.Op == ltl.Globally || f.Op == ltl.Release):
			return false
		case q && f.Op != ltl.Globally && (p || f.Op != ltl.Release):
			return true
		case !p && (f.Op == ltl.Until || f.Op == ltl.WeakUntil):
			return false
		}
	}
	return f.Op != ltl.Finally && f.Op != ltl.Until
}

// A lasso that is found must be a fair path that satisfies the formula. If none is, no short one may exist.
func TestLassos(t *testing.T) {
	found, absent := 0, 0
	for seed := range 4 * *seeds {
		r := rand.New(rand.NewPCG(seed, 0))
		g := symbolic.NewGame()
		g.AddVariable("state", 7)
		g.AddPlayer("walker", 2)
		var successor [8][2]int
		for from := range 8 {
			for action := range 2 {
				successor[from][action] = r.IntN(8)
				taken := g.Circuit.And(g.Is(g.Now[0], int64(from)), g.Is(g.Action[0], int64(action)))
				g.Updates = append(g.Updates, g.Circuit.Implies(taken, g.Is(g.Next[0], int64(successor[from][action]))))
			}
		}
		g.Initial = g.Is(g.Now[0], 0)
		atoms := []*symbolic.Term{g.Leaf(g.Now[0][0]), g.Leaf(g.Now[0][1]), g.Leaf(g.Now[0][2])}
		f, fair := randomLTL(r, 3), r.IntN(3)
		accepts := func(states []int, loop int) bool {
			met := 0
			for _, state := range states[loop:] {
				met |= state
			}
			return ^met&(1<<fair-1) == 0 && holdsOn(f, states, loop, 0)
		}

		e, term := symbolic.New(g), g.Path(f, atoms, atoms[:fair]...)
		var lasso *symbolic.Lasso
		if err := e.Run(t.Context(), func() { lasso = e.Lasso(term, e.Initial()) }); err != nil {
			t.Fatal(err)
		}
		if outcome, _ := e.Check(t.Context(), term, symbolic.Unbounded); outcome.Verdict.String() != map[bool]string{true: "true", false: "false"}[lasso != nil] {
			t.Fatalf("seed %d: the verdict is %v, and the lasso %v", seed, outcome.Verdict, lasso)
		}
		if lasso == nil {
			absent++
			var extend func(states []int)
			extend = func(states []int) {
				for _, next := range successor[states[len(states)-1]] {
					if loop := slices.Index(states, next); loop >= 0 && accepts(states, loop) {
						t.Fatalf("seed %d: %v, looping from %d, was missed", seed, states, loop)
					}
					if len(states) < 7 {
						extend(append(states, next))
					}
				}
			}
			extend([]int{0})
			continue
		}
		found++
		states := []int{0}
		for i, move := range lasso.Moves {
			if int(move.State[0]) != states[i] {
				t.Fatalf("seed %d: %v is no path", seed, lasso)
			}
			states = append(states, successor[states[i]][move.Actions[0]])
		}
		if n := len(lasso.Moves); states[n] != states[lasso.Loop] || !accepts(states[:n], lasso.Loop) {
			t.Fatalf("seed %d: %v, looping from %d, is no witness", seed, states, lasso.Loop)
		}
	}
	if found < 50 || absent < 50 {
		t.Errorf("%d lassos were found, and %d were not", found, absent)
	}
}
