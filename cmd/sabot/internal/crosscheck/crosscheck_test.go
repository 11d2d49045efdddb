package crosscheck

import (
	"context"
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/logic"
	"sabot/logic/generate"
	"sabot/qbf"
	"sabot/qbf/format"
)

var seeds = flag.Uint64("seeds", 1, "how many seeds to plant each fault with")

// against returns sabot and a double that, like a tool read by its exit code, answers for the initial state alone.
func against(planted fault) panel {
	p := newPanel(instance.Game, tool.Tool{Command: []string{"double"}}, time.Minute)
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
		for _, planted := range []fault{noFault, fleetingCuts, lastEdgeCut, angelSecond, angelSees, angelUndoes, angelFirst, budgetOver, budgetUnder, nestedOnOrigin, roundsAsStates, twoPicks} {
			p := against(planted)
			var caught []result
			err := p.Run(t.Context(), len(cases), 2, func(i int) (instance.Instance, error) { return cases[i], nil }, func(r result) {
				if r.Outcome != agreement {
					caught = append(caught, r)
				}
			})
			if err != nil || (caught == nil) != (planted == noFault) {
				t.Errorf("seed %d, %s: caught %d times, %v", seed+1, planted, len(caught), err)
				continue
			}
			var sizes []int
			for _, r := range caught[:min(len(caught), 3)] {
				r = p.Shrink(t.Context(), r, fragment{})
				again, _ := p.Ask(t.Context(), r.Case)
				if sizes = append(sizes, r.Case.Model.NumStates()); again.Outcome != disagreement || r.Case.Model.NumStates() > 4 && planted != roundsAsStates && planted != twoPicks {
					t.Errorf("seed %d, %s: shrunk to\n%s", seed+1, planted, p.Describe(again))
				}
			}
			t.Logf("seed %d, %s: caught %d times, shrunk to %v states", seed+1, planted, len(caught), sizes)
		}
	}
}

func TestCasesKeepToTheirDialect(t *testing.T) {
	for _, c := range []struct {
		logic   generate.Logic
		dialect tool.Dialect
	}{{generate.OL, tool.Vitamin}, {generate.CTL, tool.Vitamin}, {generate.CTL, tool.NuSMV}, {generate.CTL, tool.MCMAS}} {
		fr, err := newFragment(c.logic, c.dialect, []string{"G"})
		if err != nil {
			t.Fatal(err)
		}
		games := Games{generate.RandomOptions{Logic: c.logic, Plain: true}, fr}
		for i := range 40 {
			drawn := games.Case(t.Context(), 1, i)
			// Shrinking tries all its edits on a case that none keeps interesting.
			check := func(in instance.Instance) bool {
				if text, err := c.dialect.Print(in.Formula); err != nil || strings.Contains(text, "G") {
					t.Fatalf("%v in %s: %q, %v", c.logic, c.dialect, text, err)
				}
				return false
			}
			check(drawn)
			shrink(t.Context(), drawn, fr, check)
		}
	}
}

func TestASolverThatIgnoresThePrefixIsCaughtAndShrunk(t *testing.T) {
	p := newPanel(instance.QBF, tool.Tool{Command: []string{"double"}}, time.Minute)
	p[1].Ask = func(ctx context.Context, c instance.Instance) (tool.Answer, error) {
		f := *c.QBF()
		f.Prefix = nil
		for _, b := range c.QBF().Prefix {
			f.Prefix.Bind(qbf.Exists, b.Vars...)
		}
		return solve(ctx, instance.Instance{Circuit: &f})
	}
	for _, qbfs := range []randomQBFs{{10, format.QDIMACS, time.Minute}, {10, format.QCIR, time.Minute}} {
		caught := 0
		for i := range 40 {
			c, err := qbfs.Case(t.Context(), 1, 2*i)
			if err != nil {
				t.Fatal(err)
			}
			r, err := p.Ask(t.Context(), c)
			if err != nil {
				t.Fatal(err)
			}
			if r.Outcome != disagreement {
				continue
			}
			caught++
			r = p.Shrink(t.Context(), r, fragment{})
			f := r.Case.QBF()
			signs := f.Circuit.Polarities(f.Output)
			used := f.Prefix.Filter(func(v qbf.Var) bool { return signs[v] != 0 })
			if r.Outcome != disagreement || used.Count(qbf.Forall) != 1 || used.Count(qbf.Exists) > 2 {
				t.Errorf("shrunk to\n%s", p.Describe(r))
			}
		}
		if caught == 0 {
			t.Errorf("no %v case caught it", qbfs.Format)
		}
	}
}

// Each double ignores one of the additions to the paper, and the case that shows it must keep that one and little else.
func TestALargeAmountIsLoweredInFewSteps(t *testing.T) {
	steps := 0
	for c := 5_000_000 * logic.Unit; c > 0; c = slices.Max(lower(c)) {
		steps++
	}
	if steps > 300 {
		t.Errorf("the smallest steps down from five million are %d", steps)
	}
}

func TestIgnoredAdditionsAreCaughtAndShrunk(t *testing.T) {
	for name, ignore := range map[string]func(*logic.Parts, *logic.Formula){
		"switches": func(p *logic.Parts, _ *logic.Formula) { p.Switches, p.Needs = nil, nil },
		"links": func(p *logic.Parts, _ *logic.Formula) {
			for i := range p.Edges {
				p.Edges[i].Link, p.Undirected = false, false
			}
		},
		"totals": func(_ *logic.Parts, f *logic.Formula) {
			f.Quantifier.Demon.HasTotal, f.Quantifier.Angel.HasTotal = false, false
		},
	} {
		answer := func(ctx context.Context, c instance.Instance) (tool.Answer, error) {
			holds := truth(ctx, c.Model, c.Formula, labelMemory)
			if holds == nil {
				return tool.Answer{Status: tool.GaveUp}, nil
			}
			return tool.AnswerOf(c.Model, holds), nil
		}
		p := panel{{"right", answer}, {"double", func(ctx context.Context, c instance.Instance) (tool.Answer, error) {
			parts := c.Model.Parts()
			f := logic.Rewrite(c.Formula, func(g *logic.Formula) { ignore(&parts, g) })
			m, err := logic.NewModel(parts)
			if err != nil {
				return tool.Answer{}, err
			}
			return answer(ctx, instance.Instance{Model: m, Formula: f})
		}}}
		games, caught := Games{RandomOptions: generate.RandomOptions{Features: generate.AllFeatures}}, false
		for i := 0; i < 2000 && !caught; i++ {
			r, err := p.Ask(t.Context(), games.Case(t.Context(), 1, i))
			if err != nil {
				t.Fatal(err)
			}
			if caught = r.Outcome == disagreement; !caught {
				continue
			}
			r = p.Shrink(t.Context(), r, fragment{})
			m := r.Case.Model
			hasSwitches := len(m.Parts().Switches) > 0
			if r.Outcome != disagreement || m.NumStates() > 3 || hasSwitches != (name == "switches") {
				t.Errorf("%s: shrunk to\n%s", name, p.Describe(r))
			}
		}
		if !caught {
			t.Errorf("no case shows that %s are ignored", name)
		}
	}
}
