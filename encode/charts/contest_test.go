package charts

import (
	"testing"

	"sabot/logic/charts/explicit"
	"sabot/logic/charts/generate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Only large specifications come to these games by themselves.
func TestGamesForLargeChartsAgreeWithExplicit(t *testing.T) {
	ctx := t.Context()
	refuted := 0
	for seed := range uint64(150) {
		s := generate.Random("realize", seed).Spec
		c := must(newContest(ctx, s, termsOf(false)))
		if must(c.solve(ctx, c.enclosedGoal(), 0)).Realizable != must(explicit.IsRealizable(ctx, s, false)) {
			t.Fatalf("seed %d: the enclosed game has the other winner:\n%v", seed, s)
		}
		if must(solveContest(ctx, s, terms{needsPrompt: anyEvent, unaskedWins: true})).Realizable {
			continue
		}
		refuted++
		if must(explicit.IsRealizable(ctx, s, true)) {
			t.Fatalf("seed %d: the system wins the plain game, and loses an easier one:\n%v", seed, s)
		}
	}
	if refuted == 0 {
		t.Error("the system wins all the easier games")
	}
}
