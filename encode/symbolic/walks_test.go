package symbolic_test

import (
	"math/rand/v2"
	"testing"

	"sabot/encode/symbolic"
	"sabot/logic"
	"sabot/qbf"
)

// The games of this file are drawn as tables. Unlike those of charts, they have any number of initial states.

const (
	walkStates  = 5
	walkActions = 4
)

// drawSet returns whether a word has one of some values below n, each of which is taken with that chance.
func drawSet(r *rand.Rand, g *symbolic.Game, w symbolic.Word, n int, chance float64) qbf.Lit {
	var values []int
	for value := range n {
		if r.Float64() < chance {
			values = append(values, value)
		}
	}
	return g.IsOneOf(w, values)
}

// drawSteps returns whether the state and the action are one of some pairs.
func drawSteps(r *rand.Rand, g *symbolic.Game, chance float64) qbf.Lit {
	var steps []qbf.Lit
	for state := range int64(walkStates) {
		steps = append(steps, g.Circuit.And(g.Is(g.Now[0], state), drawSet(r, g, g.Action[0], walkActions, chance)))
	}
	return g.Circuit.Or(steps...)
}

func drawConditions(r *rand.Rand, g *symbolic.Game) (conditions []symbolic.Condition) {
	for range r.IntN(3) {
		state := drawSet(r, g, g.Now[0], walkStates, 0.25)
		action := drawSet(r, g, g.Action[0], walkActions, 0.15)
		conditions = append(conditions, symbolic.Condition{State: state, Action: action})
	}
	return conditions
}

// drawWalk returns a deterministic game of one player, which may have dead ends.
func drawWalk(r *rand.Rand) *symbolic.Game {
	g := symbolic.NewGame()
	g.AddVariable("state", walkStates-1)
	g.AddPlayer("walker", walkActions)
	g.Order = append(append(g.Order, g.Action[0]...), g.Now[0]...)
	g.Initial = drawSet(r, g, g.Now[0], walkStates, 0.4)
	g.Protocol[0] = drawSteps(r, g, 0.85)
	for from := range int64(walkStates) {
		for action := range int64(walkActions) {
			taken := g.Circuit.And(g.Is(g.Now[0], from), g.Is(g.Action[0], action))
			g.Updates = append(g.Updates, g.Circuit.Implies(taken, g.Is(g.Next[0], r.Int64N(walkStates))))
		}
	}
	return g
}

// matchDiagrams compares both forms of some questions with the diagrams. Draw returns their answer to one, and the
// function that deepens it. The growing form must decide them all.
func matchDiagrams(t *testing.T, draw func(*rand.Rand) (bool, func(symbolic.Options) (logic.Outcome, error))) {
	wanted := map[logic.Verdict]int{}
	written := 0
	for seed := range *seeds {
		isTrue, deepen := draw(rand.New(rand.NewPCG(seed, 0)))
		want := logic.VerdictOf(isTrue)
		got, err := deepen(symbolic.GrowingAlone(symbolic.Unbounded))
		if got.Verdict != want {
			t.Fatalf("seed %d: the growing form gives %v, %v; want %v", seed, got.Verdict, err, want)
		}
		got, _ = deepen(symbolic.AfreshAlone(3))
		if got.Verdict != logic.Unknown && got.Verdict != want {
			t.Fatalf("seed %d: the written form gives %v, want %v", seed, got.Verdict, want)
		}
		wanted[want]++
		if got.Verdict == want {
			written++
		}
	}
	if min(wanted[logic.Holds], wanted[logic.Fails], written) < int(*seeds/10) {
		t.Errorf("the verdicts are %v, and the written form gives %d of them", wanted, written)
	}
}

func TestPathsMatchTheDiagrams(t *testing.T) {
	matchDiagrams(t, func(r *rand.Rand) (bool, func(symbolic.Options) (logic.Outcome, error)) {
		g := drawWalk(r)
		queries := make([]symbolic.Query, 1+r.IntN(2))
		exists := false
		for i := range queries {
			queries[i] = symbolic.Query{
				Allowed: drawSteps(r, g, 0.5),
				Target:  drawSteps(r, g, 0.02),
				Fair:    drawConditions(r, g),
				Neglect: drawConditions(r, g),
			}
			exists = exists || must(symbolic.New(g).Find(t.Context(), queries[i])) != nil
		}
		return exists, func(o symbolic.Options) (logic.Outcome, error) { return g.DeepenPaths(t.Context(), queries, o) }
	})
}

func TestPlaysMatchTheDiagrams(t *testing.T) {
	matchDiagrams(t, func(r *rand.Rand) (bool, func(symbolic.Options) (logic.Outcome, error)) {
		g := drawWalk(r)
		isEnvironments := g.Is(g.Action[0], 0)
		isAlwaysOpen := g.Is(g.Action[0], 1)
		g.Protocol[0] = g.Circuit.Or(isAlwaysOpen, g.Protocol[0])
		goal := symbolic.Reactivity{
			Environment: g.Circuit.And(isEnvironments, drawSteps(r, g, 0.7)),
			System:      g.Circuit.Or(isAlwaysOpen, g.Circuit.And(isEnvironments.Not(), drawSteps(r, g, 0.3))),
			Assumptions: drawConditions(r, g),
			Guarantees:  drawConditions(r, g),
		}
		wins := must(symbolic.New(g).Realize(t.Context(), goal)).Realizable
		return wins, func(o symbolic.Options) (logic.Outcome, error) { return g.DeepenPlays(t.Context(), goal, o) }
	})
}
