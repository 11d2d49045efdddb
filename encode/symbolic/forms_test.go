package symbolic_test

import (
	"errors"
	"strings"
	"testing"

	"sabot/encode/agents"
	"sabot/encode/charts"
	"sabot/encode/symbolic"
	"sabot/logic"
	chartgen "sabot/logic/charts/generate"
	"sabot/logic/ispl"
	"sabot/logic/ispl/generate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func randomModel(seed uint64) *ispl.Model {
	options := generate.RandomOptions{Agents: 1 + int(seed%3), Strategies: true, Extras: seed%2 == 1}
	return must(ispl.Parse("model", generate.Random(seed, options)))
}

var listing = symbolic.Options{Method: symbolic.ByListing}

func TestGrowingTermsMatchTheExplicitEngine(t *testing.T) {
	grown := 0
	for seed := range *seeds {
		m := randomModel(seed)
		growing := agents.NewDecider(m, symbolic.GrowingAlone(symbolic.Unbounded), false)
		explicit := agents.NewDecider(m, listing, false)
		for _, f := range m.Formulas {
			got := must(growing.Decide(t.Context(), f))
			want := must(explicit.Decide(t.Context(), f))
			if got.Verdict != want.Verdict {
				t.Fatalf("seed %d: %v is %v (%v), want %v", seed, f, got.Verdict, got.Reason, want.Verdict)
			}
			if got.Method == symbolic.ByUnrolling {
				grown++
			}
		}
	}
	if grown < int(*seeds) {
		t.Errorf("only %d formulas were local", grown)
	}
}

func TestGrowingTermsStopAtTheMaximumDepth(t *testing.T) {
	bounded := 0
	for seed := range *seeds {
		m := randomModel(seed)
		depth := int(seed / 6 % 3)
		growing := agents.NewDecider(m, symbolic.GrowingAlone(depth), false)
		explicit := agents.NewDecider(m, listing, false)
		for _, f := range m.Formulas {
			got := must(growing.Decide(t.Context(), f))
			if got.Method != symbolic.ByUnrolling {
				continue
			}
			if got.Verdict != logic.Unknown {
				if want := must(explicit.Decide(t.Context(), f)); got.Verdict != want.Verdict {
					t.Fatalf("seed %d: %v is %v, want %v", seed, f, got.Verdict, want.Verdict)
				}
				continue
			}
			if !errors.Is(got.Reason, symbolic.ErrDepth) || got.Depth > depth {
				t.Fatalf("seed %d: %v at depth %d gives %+v", seed, f, depth, got)
			}
			if got.Bounded == logic.Unknown || f.Kind != ispl.Coalition {
				continue
			}
			bounded++
			cut := *f
			cut.Bound = &got.Depth
			if want := must(explicit.Decide(t.Context(), &cut)); got.Bounded != want.Verdict {
				t.Fatalf("seed %d: %v is shown to be %v, want %v", seed, &cut, got.Bounded, want.Verdict)
			}
		}
	}
	if bounded == 0 {
		t.Error("no bounded verdict was compared")
	}
}

var commands = []string{"consistent", "reach", "refines", "check", "step", "realize"}

func askCharts(t *testing.T, q chartgen.Question, o symbolic.Options) charts.Answer {
	c := charts.NewChecker(q.Spec, o, false)
	switch q.Command {
	case "step":
		return must(c.Step(t.Context(), "trace", strings.NewReader(q.Trace.String())))
	case "consistent":
		return must(c.Ask(t.Context(), c.ConsistentQuestion()))
	case "reach":
		return must(c.Ask(t.Context(), must(c.ReachQuestion(q.Other))))
	case "refines":
		return must(c.Ask(t.Context(), c.RefinesQuestion(q.Other)))
	case "check":
		return must(c.Ask(t.Context(), must(c.CheckQuestion(q.Automata))))
	}
	return must(c.Realize(t.Context()))
}

func TestGrowingChartsMatchTheExplicitEngine(t *testing.T) {
	for _, command := range commands {
		t.Run(command, func(t *testing.T) {
			tally := map[logic.Verdict]int{}
			for seed := range *seeds / 5 {
				q := chartgen.Random(command, seed)
				got := askCharts(t, q, symbolic.GrowingAlone(symbolic.Unbounded))
				if want := askCharts(t, q, listing); got.Verdict != want.Verdict {
					t.Fatalf("seed %d: the verdict is %v (%v), want %v", seed, got.Verdict, got.Reason, want.Verdict)
				}
				tally[got.Verdict]++
			}
			if tally[logic.Holds] == 0 || tally[logic.Fails] == 0 {
				t.Errorf("the verdicts are lopsided: %v", tally)
			}
		})
	}
}

func TestWrittenTermsMatchTheExplicitEngine(t *testing.T) {
	decided := 0
	for seed := range *seeds / 5 {
		m := randomModel(seed)
		afresh := agents.NewDecider(m, symbolic.AfreshAlone(2), false)
		explicit := agents.NewDecider(m, listing, false)
		for _, f := range m.Formulas {
			got := must(afresh.Decide(t.Context(), f))
			if got.Method != symbolic.ByUnrolling || got.Verdict == logic.Unknown {
				continue
			}
			decided++
			if want := must(explicit.Decide(t.Context(), f)); got.Verdict != want.Verdict {
				t.Fatalf("seed %d: %v is %v, want %v", seed, f, got.Verdict, want.Verdict)
			}
		}
	}
	if decided < int(*seeds/5) {
		t.Errorf("only %d formulas were decided", decided)
	}
}

// The questions about traces also show that the growing instance finds whatever is written out to its depth.
func TestWrittenChartsMatchTheExplicitEngine(t *testing.T) {
	const depth = 4
	for _, command := range commands {
		t.Run(command, func(t *testing.T) {
			decided := 0
			for seed := range *seeds / 5 {
				q := chartgen.Random(command, seed)
				got := askCharts(t, q, symbolic.AfreshAlone(depth))
				if got.Verdict == logic.Unknown {
					continue
				}
				decided++
				if want := askCharts(t, q, listing); got.Verdict != want.Verdict {
					t.Fatalf("seed %d: the verdict is %v, want %v", seed, got.Verdict, want.Verdict)
				}
				if command != "realize" && askCharts(t, q, symbolic.GrowingAlone(depth)).Verdict != got.Verdict {
					t.Fatalf("seed %d: the growing instance misses the verdict", seed)
				}
			}
			if decided == 0 {
				t.Error("nothing was decided")
			}
		})
	}
}
