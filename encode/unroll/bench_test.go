package unroll

import (
	"context"
	"math"
	"os/exec"
	"testing"
	"time"

	"sabot/encode/internal/deepen"
	"sabot/internal/reference"
	"sabot/internal/work"
	"sabot/logic"
)

// A decider gives the verdict at a model's initial state, or Unknown when the context ends.
type decider func(context.Context, *logic.Model, *logic.Formula) logic.Verdict

func withOptions(o Options) decider {
	o.Jobs = 1
	o.MaxDepth = -1
	return func(ctx context.Context, m *logic.Model, f *logic.Formula) logic.Verdict {
		outcomes, _ := New(m, o).Check(ctx, f, []logic.State{m.Initial()})
		return outcomes[0].Verdict
	}
}

// alone is the growing instance without its rivals. Unless it keeps what it has, it is built anew for each depth.
func alone(keeps bool) decider {
	return func(ctx context.Context, m *logic.Model, f *logic.Formula) logic.Verdict {
		b, t, _ := newBoard(m, f)
		meter := work.New(ctx)
		if b.guarded(meter, t) != nil { // there is only one depth
			return withOptions(Options{})(ctx, m, f)
		}
		var current deepen.Question
		question := func(p *deepen.Pass) logic.Outcome {
			if current == nil || !keeps {
				current = New(m, Options{MaxDepth: -1}).askGrowing(b, t, []logic.State{m.Initial()})[0]
			}
			return current(p)
		}
		game := deepen.Game{Questions: 1, Growing: func() []deepen.Question { return []deepen.Question{question} }}
		outcomes, _ := deepen.Decide(meter, game, deepen.Options{MaxDepth: -1})
		return outcomes[0].Verdict
	}
}

// BenchmarkDeepening gives each small and each medium game 10 s on one core. It reports how many are decided, and the
// geometric mean of the times, with a time-out counted as 10 s. Run it with -benchtime 1x.
func BenchmarkDeepening(b *testing.B) {
	for _, way := range []struct {
		name   string
		decide decider
	}{
		{"engine", withOptions(Options{})},
		{"growing", alone(true)},
		{"forgetting", alone(false)},
		{"afresh", withOptions(Options{Afresh: true})},
		{"depqbf", withOptions(Options{Solver: []string{"depqbf"}})},
	} {
		for _, tier := range []string{"small", "medium"} {
			b.Run(way.name+"/"+tier, func(b *testing.B) {
				if _, err := exec.LookPath("depqbf"); err != nil && way.name == "depqbf" {
					b.Skip(err)
				}
				for b.Loop() {
					timeTier(b, reference.Games(b, tier), way.decide)
				}
			})
		}
	}
}

func timeTier(b *testing.B, games []reference.Benchmark, decide decider) {
	const limit = 10 * time.Second
	var decided, sumOfLogs float64
	for _, game := range games {
		m, f := game.Load(b)
		ctx, cancel := context.WithTimeout(b.Context(), limit)
		start := time.Now()
		verdict := decide(ctx, m, f)
		taken := time.Since(start)
		cancel()
		switch verdict {
		case logic.Unknown:
			taken = limit
		case game.Want:
			decided++
		default:
			b.Errorf("%s is not %v", game.Name, verdict)
		}
		sumOfLogs += math.Log(taken.Seconds() * 1000)
	}
	b.ReportMetric(decided, "decided")
	b.ReportMetric(math.Exp(sumOfLogs/float64(len(games))), "ms/game")
}
