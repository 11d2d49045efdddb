package unroll

import (
	"flag"
	"slices"
	"testing"

	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/qbf"
	"sabot/qbf/solver"
)

var seeds = flag.Uint64("seeds", 600, "random cases for each property")

func allStates(m *logic.Model) []logic.State {
	states := make([]logic.State, m.NumStates())
	for s := range states {
		states[s] = logic.State(s)
	}
	return states
}

func truth(t *testing.T, m *logic.Model, f *logic.Formula) []bool {
	t.Helper()
	holds, err := explicit.New(m).Eval(t.Context(), f, nil)
	if err != nil {
		t.Fatal(err)
	}
	return holds
}

func isTrue(t *testing.T, f *qbf.Formula) bool {
	return solver.Solve(t.Context(), f, solver.Options{Jobs: 1}).Verdict == solver.True
}

func TestRandomUnrollingsMatchTheExplicitEngine(t *testing.T) {
	for seed := range *seeds {
		m, f := generate.Random(seed, generate.RandomOptions{})
		depth := int(seed % 4)
		for s, want := range truth(t, m, logic.Bound(f, depth)) {
			in, err := Encode(t.Context(), m, f, Request{State: logic.State(s), Depth: depth})
			if err != nil {
				t.Fatal(err)
			}
			if isTrue(t, in.Formula) != want {
				t.Fatalf("seed %d: %v at state %d and depth %d is not %v", seed, f, s, depth, want)
			}
		}
	}
}

func TestBrDepthIsEnough(t *testing.T) {
	for seed := range *seeds {
		m, f := generate.Random(seed, generate.RandomOptions{States: 4, Changeable: 3})
		d, err := BrDepthOf(m, f)
		if err != nil {
			t.Fatal(err)
		}
		if want := truth(t, m, f); !slices.Equal(truth(t, m, logic.Bound(f, d.Int())), want) {
			t.Fatalf("seed %d: %v differs at brDepth %v", seed, f, d)
		}
	}
}

func TestEngineMatchesTheExplicitEngine(t *testing.T) {
	decided, all := 0, 0
	for seed := range *seeds {
		m, f := generate.Random(seed, generate.RandomOptions{})
		outcomes, err := New(m, Options{Jobs: 1, MaxDepth: int(seed % 5)}).Check(t.Context(), f, allStates(m))
		if err != nil {
			t.Fatal(err)
		}
		for s, want := range truth(t, m, f) {
			o := outcomes[s]
			if all++; o.Verdict != logic.Unknown {
				decided++
			}
			if o.Verdict == logic.VerdictOf(!want) {
				t.Fatalf("seed %d: %v at state %d is not %v", seed, f, s, o.Verdict)
			}
			if o.Bounded != logic.Unknown && logic.VerdictOf(truth(t, m, boundOutermost(f, o.Depth))[s]) != o.Bounded {
				t.Fatalf("seed %d: %v at state %d is not %v for %d rounds", seed, f, s, o.Bounded, o.Depth)
			}
		}
	}
	if t.Logf("decided %d of %d", decided, all); decided < all*3/4 {
		t.Fail()
	}
}

func boundOutermost(f *logic.Formula, k int) *logic.Formula {
	if f == nil {
		return nil
	}
	g := *f
	if f.Op > logic.Next && !f.Bounded {
		g.Bounded, g.Bound = true, k
	} else {
		g.Left, g.Right = boundOutermost(f.Left, k), boundOutermost(f.Right, k)
	}
	return &g
}
