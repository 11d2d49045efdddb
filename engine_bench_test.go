package sabot

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"sabot/logic"
)

// denseGame draws a game of three or four states in which every pair can be changed, by players with large budgets.
func denseGame(b *testing.B, seed uint64) (*logic.Model, string) {
	r := rand.New(rand.NewPCG(seed, 0))
	n := 3 + r.IntN(2)
	parts := logic.Parts{AbsentCost: logic.Cost(1+r.IntN(2)) * logic.Unit, Atoms: map[string][]logic.State{"p": {logic.State(r.IntN(n))}}}
	for s := range logic.State(n) {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		for _, to := range r.Perm(n)[:1+r.IntN(n)] {
			parts.Edges = append(parts.Edges, logic.Edge{From: s, To: logic.State(to), Cost: logic.Cost(1+r.IntN(5)/3) * logic.Unit})
		}
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		b.Fatal(err)
	}
	oneOf := func(texts ...string) string { return texts[r.IntN(len(texts))] }
	text := oneOf("EG true", "EF p", "AF p", "EG !p", "AG EF p", "(p | EX EX p)", "(EX p <-> AX EX p)")
	for range 1 + r.IntN(2) {
		players := oneOf("vs angel %d, demon %d", "angel %d, demon %d", "angel %d vs demon %d", "demon %d vs angel %d")
		text = fmt.Sprintf(oneOf("<%s> %s %s", "[%s] %s %s"), fmt.Sprintf(players, 1+r.IntN(4), 1+r.IntN(4)), oneOf("G", "G", "F", "X", "G<=4"), text)
	}
	return m, text
}

// BenchmarkBesideBruteForce times the default engine and the explicit one on the dense games that the latter decides.
// It counts those on which the default engine takes more than three times as long, plus 50 ms.
func BenchmarkBesideBruteForce(b *testing.B) {
	var games, slow int
	var total [2]time.Duration
	for seed := uint64(0); b.Loop(); seed++ {
		m, formula := denseGame(b, seed)
		check := func(engine Engine, patience time.Duration) Result {
			ctx, cancel := context.WithTimeout(b.Context(), patience)
			defer cancel()
			result, err := Check(ctx, m, formula, Options{Engine: engine, Jobs: 1})
			if err != nil {
				b.Fatal(err)
			}
			return result
		}
		want := check(Explicit, time.Second/2)
		if want.Verdict == logic.Unknown {
			continue
		}
		got := check(Auto, 5*time.Second)
		games, total = games+1, [2]time.Duration{total[0] + want.Elapsed, total[1] + got.Elapsed}
		if got.Verdict != want.Verdict || got.Elapsed > 3*want.Elapsed+50*time.Millisecond {
			slow++
			b.Logf("seed %d: %s is %v in %v, and by brute force %v in %v", seed, formula, got.Verdict, got.Elapsed, want.Verdict, want.Elapsed)
		}
	}
	b.ReportMetric(float64(games), "games")
	b.ReportMetric(float64(slow), "slow")
	b.ReportMetric(total[0].Seconds(), "s-explicit")
	b.ReportMetric(total[1].Seconds(), "s-default")
}
