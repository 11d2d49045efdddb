package portfolio

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sabot/encode/internal/sheet"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/logic/modelio"
	"sabot/logic/verify"
)

// allSums lists what every set of pairs costs.
func allSums(m *logic.Model) []logic.Cost {
	sums := []logic.Cost{0}
	for s := range logic.State(m.NumStates()) {
		for t := range logic.State(m.NumStates()) {
			if cost := m.Edge(logic.Pair{From: s, To: t}).Cost; cost != logic.Inf {
				for _, sum := range sums {
					sums = append(sums, sum+cost)
				}
				slices.Sort(sums)
				sums = slices.Compact(sums)
			}
		}
	}
	return sums
}

// asking puts a ? on the named player that comes after so many others, if there is one and it may have it.
func asking(f *logic.Formula, skip int) (*logic.Formula, bool) {
	asked := logic.Rewrite(f, func(g *logic.Formula) {
		for _, p := range []*logic.Player{&g.Quantifier.Angel, &g.Quantifier.Demon} {
			if p.Side != logic.Unnamed {
				if skip--; skip == -1 {
					p.Asked, p.Budget = true, 0
				}
			}
		}
	})
	_, err := logic.Parse(asked.String()) // not inside <->
	return asked, asked != f && err == nil
}

func TestThresholdsEqualALinearScan(t *testing.T) {
	turned := 0
	for seed := range uint64(600) {
		m, f := generate.Random(seed, generate.RandomOptions{States: 3, Changeable: 5, Depth: 2})
		f, ok := asking(f, int(seed%3)/2)
		if !ok {
			continue
		}
		m = withoutInitial(t, m)

		// The last entry is for all the states together.
		want := slices.Repeat([]Threshold{{Budget: logic.Inf, Lower: logic.Inf}}, m.NumStates()+1)
		scan := explicit.New(m)
		for _, budget := range allSums(m) {
			holds, err := scan.Eval(t.Context(), logic.WithBudget(f, budget), nil)
			if err != nil {
				t.Fatal(err)
			}
			for i, value := range append(holds, !slices.Contains(holds, false)) {
				if w := &want[i]; budget == 0 {
					w.AtZero = logic.VerdictOf(value)
				} else if w.Budget == logic.Inf && logic.VerdictOf(value) != w.AtZero {
					w.Budget, w.Lower = budget, budget
					turned++
				}
			}
		}
		answers := checkWith(t, m, f, unbounded).Answers
		for i, got := range append(answers, Everywhere(answers)) {
			if *got.Threshold != want[i] || got.Verdict == logic.Unknown || (got.Verdict == want[i].AtZero) != (want[i].Budget == logic.Inf) {
				t.Fatalf("seed %d: %v: answer %d is %v with %+v, want %+v", seed, f, i, got.Verdict, *got.Threshold, want[i])
			}
		}
	}
	if turned < 60 {
		t.Errorf("only %d verdicts turned", turned)
	}
}

// askingAnything puts a ? on the total or the count that comes after so many others, or else on a budget.
func askingAnything(f *logic.Formula, skip int) (*logic.Formula, bool) {
	due := func() bool { skip--; return skip == -1 }
	asked := logic.Rewrite(f, func(g *logic.Formula) {
		if g.Op == logic.AtMost && due() {
			g.Count, g.CountAsked = 0, true
		}
		for _, p := range []*logic.Player{&g.Quantifier.Angel, &g.Quantifier.Demon} {
			if p.HasTotal && due() {
				if p.Budget == p.Total {
					p.Budget, p.Asked = 0, true
				}
				p.Total, p.TotalAsked = 0, true
			}
		}
	})
	if asked == f {
		return asking(f, 0)
	}
	_, err := logic.Parse(asked.String())
	return asked, err == nil
}

// The costs of these cases are whole, and their weights are halves, so a scan need not know which sums they make.
func TestThresholdsOfSwitchesTotalsAndCountsEqualAScan(t *testing.T) {
	const scanned = 16 * logic.Unit
	turned := map[string]int{}
	for seed := range uint64(1200) {
		m, f := generate.Random(seed, generate.RandomOptions{States: 3, Changeable: 4, Depth: 1 + int(seed%2), Plain: true, Features: generate.AllFeatures})
		f, ok := askingAnything(f, int(seed%3)/2)
		if !ok {
			continue
		}
		scan := explicit.New(m)
		bruteForce := &check{Portfolio: New(m, Options{Engine: Explicit}), meter: work.New(t.Context())}
		decide := func(f *logic.Formula, states []logic.State) ([]Answer, error) {
			for g := range f.Subformulas() {
				if q := g.Quantifier; min(q.Demon.Budget, q.Angel.Budget) > 0 && max(q.Demon.Total, q.Angel.Total) > 4*scanned {
					return make([]Answer, len(states)), nil
				}
			}
			return bruteForce.decide(f, states)
		}
		answers, err := thresholds(m, f, []logic.State{0}, decide, decide)
		if err != nil {
			t.Fatal(err)
		}
		got, question := answers[0].Threshold, f.Question()
		verdictAt := func(number logic.Cost) logic.Verdict {
			outcomes, err := scan.Check(t.Context(), logic.WithBudget(f, number), []logic.State{0})
			if err != nil {
				t.Fatal(err)
			}
			return outcomes[0].Verdict
		}
		step := logic.Unit
		if question.IsWeighted() {
			step = logic.Unit / 2
		}
		want := step
		for want <= scanned && verdictAt(want) == verdictAt(0) {
			want += step
		}
		switch {
		case got.AtZero != verdictAt(0) || got.Count != question.CountAsked:
		case want <= scanned && got.Exact() && got.Budget == want && answers[0].Verdict == verdictAt(want):
			turned[fmt.Sprint(question.CountAsked, paysAgain(question))]++
			continue
		case want > scanned && got.Count && got.Exact() && got.Budget == 0 && answers[0].Verdict == got.AtZero:
			continue
		case want > scanned && !got.Count && got.Lower > scanned:
			continue
		}
		t.Fatalf("seed %d: %v: got %+v, want %v", seed, f, *got, want)
	}
	if len(turned) < 3 {
		t.Errorf("the verdicts that turned, by count and by paying again: %v", turned)
	}
}

// Two roads lead to b. The angel mends one while the demon cuts the other, so the fifth cut needs the fourth repair.
func TestATotalPaysForOneSwitchManyTimes(t *testing.T) {
	road := logic.Edge{From: 0, To: 1, Cost: logic.Unit}
	m, err := logic.NewModel(logic.Parts{Names: []string{"a", "b"}, AbsentCost: logic.Inf, Edges: []logic.Edge{
		road, road, {From: 0, To: 0, Cost: logic.Inf}, {From: 1, To: 0, Cost: logic.Inf},
	}})
	if err != nil {
		t.Fatal(err)
	}
	f := logic.MustParse("<angel total ? vs demon 1 total 5> G EF @b")
	got := checkWith(t, m, f, Options{Engine: Explicit}).Answers[0].Threshold
	if !got.Exact() || got.Budget != 4*logic.Unit {
		t.Errorf("got %+v", got)
	}
}

// star has an edge of each cost from its centre to a leaf where p holds.
func star(t *testing.T, costs []logic.Cost) *logic.Model {
	parts := logic.Parts{Names: []string{"centre"}, Atoms: map[string][]logic.State{}, Edges: []logic.Edge{{Cost: logic.Inf}}}
	for i, cost := range costs {
		leaf := logic.State(i + 1)
		parts.Names = append(parts.Names, logic.Cost(leaf).String())
		parts.Atoms["p"] = append(parts.Atoms["p"], leaf)
		parts.Edges = append(parts.Edges, logic.Edge{To: leaf, Cost: cost}, logic.Edge{From: leaf, To: leaf, Cost: logic.Inf})
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// With too many sums to list, any sum is still found, and in few runs.
func TestThresholdsAmongManySums(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		costs := make([]logic.Cost, 1+r.IntN(1<<r.IntN(12)))
		scale, unit := int64(1)<<r.IntN(50), logic.Cost(1+r.IntN(3))
		var want logic.Cost
		for i := range costs {
			if costs[i] = unit * logic.Cost(1+r.Int64N(scale)); i == 0 || r.IntN(3) == 0 {
				want += costs[i]
			}
		}
		runs := 0
		decide := func(f *logic.Formula, _ []logic.State) ([]Answer, error) {
			runs++
			return []Answer{{Outcome: logic.Outcome{Verdict: logic.VerdictOf(f.Quantifier.Demon.Budget >= want)}}}, nil
		}
		answers, err := thresholds(star(t, costs), logic.MustParse("<demon ?> X p"), []logic.State{0}, decide, decide)
		if got := answers[0].Threshold; err != nil || !got.Exact() || got.Budget != want || runs > 80 {
			t.Fatalf("%d costs: got %+v in %d runs, %v, want %v", len(costs), got, runs, err, want)
		}
	}
}

func TestAHardBudgetDoesNotHideALargerOneThatWorks(t *testing.T) {
	decide := func(f *logic.Formula, _ []logic.State) ([]Answer, error) {
		verdicts := map[logic.Cost]logic.Verdict{0: logic.Fails, logic.Unit: logic.Fails, 4 * logic.Unit: logic.Holds}
		return []Answer{{Outcome: logic.Outcome{Verdict: verdicts[f.Quantifier.Demon.Budget]}}}, nil
	}
	m := star(t, slices.Repeat([]logic.Cost{logic.Unit}, 10))
	answers, err := thresholds(m, logic.MustParse("<demon ?> X p"), []logic.State{0}, decide, decide)
	if got := answers[0].Threshold; err != nil || got.Lower != 2*logic.Unit || got.Budget != 4*logic.Unit {
		t.Errorf("got %+v, %v, want the bounds 2 and 4", got, err)
	}
}

// With one round to look ahead, a budget of 3 is seen to win at once, and the race with less stays open.
func TestAThresholdThatIsCutShortProvesItsBestPlan(t *testing.T) {
	m, err := modelio.Read(strings.NewReader(`digraph { initial=a; x [atoms=x]; y [atoms=x]; z [atoms=x]
		a -> b -> c [cost=inf]; c -> c [cost=inf]; c -> x; c -> y; c -> z }`), modelio.DOT, modelio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result := checkWith(t, m, logic.MustParse("<demon ?> G !x"), Options{Certify: true, MaxDepth: 1})
	threshold := result.Answers[0].Threshold
	if threshold.Exact() || !threshold.Turns() || result.Proofs == nil {
		t.Fatalf("got %+v, %+v", result, threshold)
	}
	want := logic.WithBudget(logic.MustParse("<demon ?> G !x"), threshold.Budget).String()
	if proof := result.Proofs[0]; proof.Formula != want || !proof.Claims[0].Holds {
		t.Errorf("the certificate claims %v of %s, want true of %s", proof.Claims, proof.Formula, want)
	}
	if err := verify.Certificate(t.Context(), m, cert.New(m, result.Proofs...)); err != nil {
		t.Error(err)
	}
}

func TestThresholdsStopAtTheLargestBudget(t *testing.T) {
	for want, costs := range map[Threshold][]logic.Cost{
		{AtZero: logic.Fails, Lower: logic.MaxCost, Budget: logic.MaxCost}: {logic.MaxCost - 1, 1},
		{AtZero: logic.Fails, Lower: logic.MaxCost + 1, Budget: logic.Inf}: slices.Repeat([]logic.Cost{logic.MaxCost}, 20),
	} {
		got := checkWith(t, star(t, costs), logic.MustParse("<obstruct ?> X !p"), unbounded).Answers[0].Threshold
		if *got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAnUnfinishedSearchBracketsTheThreshold(t *testing.T) {
	m, want := star(t, slices.Repeat([]logic.Cost{logic.Unit}, 11)), 11*logic.Unit
	for runs := range 5 {
		ctx, cancel := context.WithCancel(t.Context())
		p := New(m, Options{Engine: Explicit})
		left := runs
		p.heats[0][0].decide = func(q *question, meter *work.Meter, answers sheet.Sheet) error {
			left--
			if left < 0 {
				cancel()
			}
			return byBruteForce(q, meter, answers)
		}
		result, err := p.Check(ctx, logic.MustParse("<obstruct ?> X !p"), []logic.State{0})
		got := result.Answers[0].Threshold
		if err != nil || result.Answers[0].Method != "" || result.Answers[0].Verdict != logic.Unknown || !errors.Is(result.Reason, context.Canceled) || got.Exact() || got.Lower > want || got.Budget < want {
			t.Errorf("after %d runs: %+v, %+v, %v", runs, result, got, err)
		}
		cancel()
	}
}

func TestCountKeepsItsUpperBoundWhileZeroIsOpen(t *testing.T) {
	open := func(upper logic.Cost) Answer { return Answer{Threshold: &Threshold{Budget: upper, Count: true}} }
	got := commonThreshold([]Answer{open(3), open(5)})
	if !got.IsBounded() || got.Budget != 5 || got.Exact() || got.Turns() {
		t.Errorf("got %+v, want just the upper bound 5", got)
	}
	got = commonThreshold([]Answer{open(3), open(logic.Inf)})
	if got.IsBounded() {
		t.Errorf("got %+v, though one state has no plan", got)
	}
}

// The planner leaves such a threshold when it is stopped while it proves the costs of many states together.
func TestBudgetHasNoBoundWhileZeroIsOpen(t *testing.T) {
	open := Threshold{Budget: 3}
	if open.IsBounded() {
		t.Errorf("%+v is bounded, though it does not say which verdict 3 gives", open)
	}
}
