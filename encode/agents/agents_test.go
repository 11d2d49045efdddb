package agents_test

import (
	"errors"
	"fmt"
	"testing"

	"sabot/encode/agents"
	"sabot/encode/symbolic"
	"sabot/internal/limit"
	"sabot/logic"
	"sabot/logic/ispl"
	"sabot/logic/ispl/explicit"
	"sabot/logic/ispl/generate"
	"sabot/qbf/solver"
)

func explore(t *testing.T, text string) (*ispl.Model, *explicit.Graph) {
	t.Helper()
	m, err := ispl.Parse("model", text)
	if err != nil {
		t.Fatal(err)
	}
	graph, err := explicit.Explore(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return m, graph
}

// bounded spells out each F, G and U as depth nested X.
func bounded(f *ispl.Formula, depth int) *ispl.Formula {
	g := *f
	g.Args = nil
	for _, arg := range f.Args {
		g.Args = append(g.Args, bounded(arg, depth))
	}
	if f.Path == ispl.Next {
		return &g
	}
	join := func(kind ispl.Kind, args ...*ispl.Formula) *ispl.Formula {
		return &ispl.Formula{Kind: kind, Args: args}
	}
	last := g.Args[len(g.Args)-1]
	whole := last
	for range depth {
		next := g
		next.Path, next.Args = ispl.Next, []*ispl.Formula{whole}
		switch f.Path {
		case ispl.Finally:
			whole = join(ispl.Or, last, &next)
		case ispl.Globally:
			whole = join(ispl.And, last, &next)
		default:
			whole = join(ispl.Or, last, join(ispl.And, g.Args[0], &next))
		}
	}
	return whole
}

func TestUnrollingIsTheBoundedFormula(t *testing.T) {
	solved := 0
	for seed := range uint64(60) {
		m, graph := explore(t, generate.Random(seed, generate.RandomOptions{Agents: 1 + int(seed%2), Strategies: true}))
		game := agents.Compile(m)
		for i, f := range m.Formulas {
			depth := i % 3
			instance, err := game.Unroll(t.Context(), game.Lower(f), symbolic.Unrolling{Depth: depth, MaxGates: 2000})
			if errors.Is(err, symbolic.ErrNeedsAllStates) || errors.Is(err, limit.ErrTooLarge) {
				continue
			}
			solved++
			want, _ := graph.Check(t.Context(), bounded(f, depth))
			if got := solver.Solve(t.Context(), instance, solver.Options{Jobs: 1}).Verdict; (got == solver.True) != want {
				t.Fatalf("seed %d: %v at depth %d is not %v", seed, f, depth, want)
			}
		}
	}
	if solved < 100 {
		t.Errorf("only %d instances were solved", solved)
	}
}

// The values are worked out by hand, so that the circuit and the explicit checker cannot share a mistake.
func TestArithmetic(t *testing.T) {
	for _, fact := range []string{
		"A.x / A.y < -2 and A.x / A.y > -3", "A.x / A.y * A.y = A.x", "A.y / A.x < 0", "A.x * A.x - A.y * A.x = 70",
		"A.x - A.y - 1 = -11", "-A.x = 7", "1 / A.y + 1 / A.y = 2 / 3", "A.x * 1000000 * 1000000 / 1000000 = -7000000",
		"A.z / A.z = 0", "A.y / A.z > 2147483647", "A.x / A.z < A.y / A.z", "A.y / A.z + 1 / A.z > 9", "1 / (A.y / A.z) = 0",
	} {
		m, graph := explore(t, fmt.Sprintf(`Agent A Vars: x : -9..4; y : 2..5; z : -1..1; end Vars Actions = {a};
			Protocol: end Protocol Evolution: end Evolution end Agent Evaluation p if %s; end Evaluation
			InitStates A.x = -7 and A.y = 3 and A.z = 0; end InitStates Formulae p; end Formulae`, fact))
		game := agents.Compile(m)
		outcome, _ := agents.NewChecker(game).Check(t.Context(), game.Lower(m.Formulas[0]), 0)
		if listed, _ := graph.Check(t.Context(), m.Formulas[0]); !listed || outcome.Verdict != logic.Holds {
			t.Errorf("%s: %v by listing, %v by the circuit", fact, listed, outcome.Verdict)
		}
	}
}
