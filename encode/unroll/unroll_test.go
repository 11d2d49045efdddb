package unroll

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/qbf"
	"sabot/qbf/format"
	"sabot/qbf/solver"
)

var seeds = flag.Uint64("seeds", 600, "random cases for each property")

// withFeatures gives half the seeds the features beyond the paper's.
func withFeatures(seed uint64, o generate.RandomOptions) generate.RandomOptions {
	if seed/20%2 == 1 {
		o.Features = generate.AllFeatures
	}
	return o
}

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
		m, f := generate.Random(seed, withFeatures(seed, generate.RandomOptions{}))
		depth := int(seed % 4)
		for s, want := range truth(t, m, logic.Bound(f, depth)) {
			in, err := Encode(t.Context(), m, f, Request{State: logic.State(s), Depth: depth, MaxGates: DefaultMaxGates})
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), patience) // among many seeds, a few are too hard for the solver
			got := solver.Solve(ctx, in.Formula, solver.Options{Jobs: 1}).Verdict
			cancel()
			if got == solver.Unknown {
				t.Logf("seed %d: %v ran out of time", seed, f)
				break
			}
			if (got == solver.True) != want {
				t.Fatalf("seed %d: %v at state %d and depth %d is not %v", seed, f, s, depth, want)
			}
		}
	}
}

func TestBrDepthIsEnough(t *testing.T) {
	for seed := range *seeds {
		m, f := generate.Random(seed, withFeatures(seed, generate.RandomOptions{States: 4, Changeable: 3}))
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
		m, f := generate.Random(seed, withFeatures(seed, generate.RandomOptions{}))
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

// family returns a generated game.
func family(t testing.TB, name string, size int) (*logic.Model, *logic.Formula) {
	families := generate.Families()
	game, err := families[slices.IndexFunc(families, func(f generate.Family) bool { return f.Name == name })].Game(size, 1)
	if err != nil {
		t.Fatal(err)
	}
	return game.Model, game.Formula
}

// clique has every edge between n states, and p in the last; the self-loops are absent.
func clique(t testing.TB, n int) *logic.Model {
	parts := logic.Parts{Atoms: map[string][]logic.State{"p": {logic.State(n - 1)}}, AbsentCost: 2 * logic.Unit}
	for s := range logic.State(n) {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		for to := range logic.State(n) {
			if s != to {
				parts.Edges = append(parts.Edges, logic.Edge{From: s, To: to, Cost: logic.Unit})
			}
		}
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestBrDepthValues(t *testing.T) {
	for _, c := range []struct {
		states        int
		formula, want string
	}{
		{4, "<demon 1> X EF<=9 p", "0"},
		{4, "AG <obstruct 1> F p", "4"},
		{4, "<demon 1> G p", "52"},
		{2, "<demon 1> G p", "2"},                // last edges
		{4, "<angel 1> F p", "4"},                // nothing is affordable
		{4, "<angel 2> F p", "20"},               // the self-loops
		{4, "<demon 1> X <angel 1> F p", "52"},   // what the demon cuts
		{4, "<obstruct 1> X <angel 1> F p", "4"}, // but not for good
		{4, "<angel 2> X <demon 2> F p", "68"},
		{4, "<angel 2 vs demon 1> F p", "262144"},
		{4, "<angel 2 vs demon 1 total 2.5> F p", "786432"},
		{4, "<demon 1 total 9> G p", "52"},
		{2, "<demon 1> now <angel 1> F p", "6"}, // last edges can be gone
		{9, "<angel 2, demon 2> F p | <demon 1> G p", "21760664753063325144711168"},
		{100, "<angel 2, demon 2> F p | <angel 1, demon 1> G p", "100*2^10000"},
	} {
		if got, err := BrDepthOf(clique(t, c.states), logic.MustParse(c.formula)); err != nil || got.String() != c.want {
			t.Errorf("%s on %d states: got %v (%v), want %s", c.formula, c.states, got, err, c.want)
		}
	}
}

func TestFullDepthIsEquivalent(t *testing.T) {
	for seed := range *seeds / 3 {
		m, f := generate.Random(seed, withFeatures(seed, generate.RandomOptions{States: 3, Changeable: 2, Depth: 2}))
		d, err := BrDepthOf(m, f)
		if err == nil && d.Int() > 50 { // as totals make it, and the solver would take long
			continue
		}
		in, err := Encode(t.Context(), m, f, Request{Depth: Full})
		if err != nil || isTrue(t, in.Formula) != truth(t, m, f)[0] {
			t.Fatalf("seed %d: %v (%v)", seed, f, err)
		}
	}
}

func encode(t testing.TB, m *logic.Model, f *logic.Formula, depth int) *Instance {
	in, err := Encode(t.Context(), m, f, Request{State: max(m.Initial(), 0), Depth: depth, MaxGates: DefaultMaxGates})
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func TestNoUniversalChoiceGivesPlainSAT(t *testing.T) {
	for _, text := range []string{"EF p", "EF AG p", "[vs angel 2, demon 1] F p", "[vs demon 1] F (p & [vs angel 2] F AX !p)"} {
		if prefix := encode(t, clique(t, 4), logic.MustParse(text), 3).Prefix; len(prefix) != 1 || prefix[0].Quantifier != qbf.Exists {
			t.Errorf("%s has the prefix %v", text, prefix)
		}
	}
}

func TestSizeIsLinearInTheNesting(t *testing.T) {
	for _, pattern := range []string{"<demon 1> (@s1 W %s)", "[angel 2 vs demon 1] (%s U <demon 1> X p)", "<demon 1> F (p <-> %s)"} {
		gates := func(nesting int) int {
			text := "p"
			for range nesting {
				text = fmt.Sprintf(pattern, text)
			}
			return encode(t, clique(t, 4), logic.MustParse(text), 3).Circuit.NumGates()
		}
		if strings.Contains(pattern, "<->") {
			if small, large := gates(3), gates(4); large > 3*small {
				t.Errorf("%s: one more level takes %d gates to %d", pattern, small, large)
			}
		} else if small, large := gates(10), gates(40); large > 5*small {
			t.Errorf("%s: four times the nesting takes %d gates to %d", pattern, small, large)
		}
	}
}

func TestTheDepthThatFitsDoes(t *testing.T) {
	const limit = 30_000
	for _, f := range generate.Families() {
		m, formula := family(t, f.Name, 12)
		_, err := Encode(t.Context(), m, formula, Request{State: m.Initial(), Depth: Full, MaxGates: limit})
		refusal, ok := errors.AsType[*TooLargeError](err)
		if !ok {
			continue
		}
		in, err := Encode(t.Context(), m, formula, Request{State: m.Initial(), Depth: refusal.Fits, MaxGates: limit})
		if err != nil || in.Circuit.NumGates() > limit {
			t.Errorf("%s at depth %d: %v", f.Name, refusal.Fits, err)
		}
	}
}

func TestNestedEquivalencesAreRefusedEvenAtDepthZero(t *testing.T) {
	f := logic.MustParse(strings.Repeat("<demon 1> F (p <-> ", 60) + "p" + strings.Repeat(")", 60))
	_, err := Encode(t.Context(), clique(t, 3), f, Request{MaxGates: DefaultMaxGates})
	if refusal, ok := errors.AsType[*TooLargeError](err); !ok || refusal.Fits != -1 {
		t.Errorf("got %v", err)
	}
}

func TestCancellationKeepsWhatWasShown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	e := New(clique(t, 9), Options{Jobs: 1, MaxDepth: -1, Progress: func(o logic.Outcome) {
		if o.Depth == 2 {
			cancel()
		}
	}})
	outcomes, err := e.Check(ctx, logic.MustParse("<demon 1> G !p"), []logic.State{0})
	if want := (logic.Outcome{Depth: 2, Bounded: logic.Holds}); err != nil || outcomes[0] != want {
		t.Errorf("got %v, %v; want %v", outcomes, err, want)
	}
}

func BenchmarkEncode(b *testing.B) {
	for _, c := range []struct {
		family      string
		size, depth int
	}{{"grid", 4, 8}, {"grid", 14, 500}, {"duel", 30, 200}, {"service", 45, 500}, {"network", 10_000, 12}} {
		m, f := family(b, c.family, c.size)
		for _, kind := range []format.Format{format.QCIR, format.QDIMACS} {
			b.Run(fmt.Sprintf("%s-%d/%d/%v", c.family, c.size, c.depth, kind), func(b *testing.B) {
				gates := 0
				for b.Loop() {
					in := encode(b, m, f, c.depth)
					format.Write(io.Discard, in.Formula, kind, in.Legend)
					gates += in.Circuit.NumGates()
				}
				b.ReportMetric(float64(gates)/b.Elapsed().Seconds(), "gates/s")
			})
		}
	}
}

func TestVariablesAreNamedAfterTheirSwitches(t *testing.T) {
	const u = logic.Unit
	parts := logic.Parts{
		Names:        []string{"a", "b"},
		Edges:        []logic.Edge{{From: 0, To: 0, Cost: logic.Inf}, {From: 1, To: 1, Cost: logic.Inf}},
		Switches:     []logic.NamedSwitch{{Name: "duct", Cost: u}},
		Needs:        [][]int32{{0}},
		RemovalCosts: []logic.Cost{0, u},
	}
	parts.AddLink(logic.Edge{From: 0, To: 1, Cost: u, ID: 1})
	parts.AddLink(logic.Edge{From: 0, To: 1, Cost: u, ID: 2, Absent: true})
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	in := encode(t, m, logic.MustParse("<demon 1, angel 1> now EF @b"), 2)
	for _, want := range []string{"demon cuts a -- b", "angel adds a -- b #2", "demon turns off duct", "demon removes b"} {
		if !slices.Contains(in.Names, "op1 round 1 "+want) {
			t.Errorf("no variable is %q: %q", want, in.Names)
		}
	}
	if len(in.Prefix) != 1 || in.Prefix[0].Quantifier != qbf.Exists {
		t.Errorf("the prefix is %v", in.Prefix)
	}
}

func TestTheEstimateCoversTheGates(t *testing.T) {
	for _, f := range generate.Plans() {
		game, err := f.Game(30, 1)
		if err != nil {
			t.Fatal(err)
		}
		formula := logic.WithBudget(game.Formula, 5*logic.Unit)
		gates := encode(t, game.Model, formula, Full).Circuit.NumGates()
		if _, err := Encode(t.Context(), game.Model, formula, Request{Depth: Full, MaxGates: max(1, gates-1)}); err == nil {
			t.Errorf("%s has %d gates, which is more than its estimate", f.Name, gates)
		}
	}
}
