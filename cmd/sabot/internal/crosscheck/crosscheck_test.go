package crosscheck

import (
	"context"
	"flag"
	"testing"
	"time"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/logic"
	"sabot/logic/generate"
)

var seeds = flag.Uint64("seeds", 1, "how many seeds to plant each fault with")

// against returns sabot and a double that, like a tool read by its exit code, answers for the initial state alone.
func against(planted fault) Panel {
	p := NewPanel(instance.Game, tool.Tool{Command: []string{"double"}}, time.Minute)
	p[1].Ask = func(_ context.Context, c instance.Instance) (tool.Answer, error) {
		return tool.Answer{Status: tool.Answered, Verdict: logic.VerdictOf(doubleVerdict(c.Model, c.Formula, planted))}, nil
	}
	return p
}

func TestPlantedFaultsAreCaughtAndShrunk(t *testing.T) {
	games := Games{RandomOptions: generate.RandomOptions{Plain: true}}
	for seed := range *seeds {
		cases := make([]instance.Instance, 200)
		for i := range cases {
			cases[i] = games.Case(t.Context(), seed+1, i+1)
		}
		for _, planted := range []fault{noFault, fleetingCuts, lastEdgeCut, angelSecond, angelSees, angelUndoes, angelFirst, budgetOver, budgetUnder, nestedOnOrigin} {
			p := against(planted)
			var caught []Result
			err := p.Run(t.Context(), len(cases), 2, func(i int) (instance.Instance, error) { return cases[i], nil }, func(r Result) {
				if r.Outcome != Agreement {
					caught = append(caught, r)
				}
			})
			if err != nil || (caught == nil) != (planted == noFault) {
				t.Errorf("seed %d, %s: caught %d times, %v", seed+1, planted, len(caught), err)
				continue
			}
			var sizes []int
			for _, r := range caught[:min(len(caught), 3)] {
				r = p.Shrink(t.Context(), r, Fragment{})
				again, _ := p.Ask(t.Context(), r.Case)
				if sizes = append(sizes, r.Case.Model.NumStates()); again.Outcome != Disagreement || r.Case.Model.NumStates() > 4 {
					t.Errorf("seed %d, %s: shrunk to\n%s", seed+1, planted, p.Describe(again))
				}
			}
			t.Logf("seed %d, %s: caught %d times, shrunk to %v states", seed+1, planted, len(caught), sizes)
		}
	}
}
