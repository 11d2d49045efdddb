package solver

import (
	"strings"
	"testing"
	"time"

	"sabot/qbf"
	"sabot/qbf/generate"
)

func TestEachMethodAndSeedAgainstTruthTables(t *testing.T) {
	decided := map[Method]int{}
	for seed := range *cases {
		clauses := randomCNF(seed)
		game := randomGame(seed)
		circuit := randomCircuit(seed)
		for m := Auto; m <= Diagrams; m++ {
			o := options(seed)
			o.Method = m
			o.Seed = seed % 5 * seed
			for f, got := range map[*qbf.Formula]Result{
				clauses.Formula(): SolveCNF(t.Context(), clauses, o),
				game:              Solve(t.Context(), game, o),
				circuit:           Solve(t.Context(), circuit, o),
			} {
				isRefused := m == LocalSearch && len(f.Prefix) != 2 || m == Expansion && o.Strategy
				if isRefused != (got.Err != nil) || isRefused != (got.Verdict == Unknown) {
					t.Fatalf("%v, seed %d: %v, with the error %v", m, seed, got.Verdict, got.Err)
				}
				if isRefused {
					continue
				}
				check(t, m.String(), seed, f, got)
				winner, _ := ParseMethod(got.Method)
				lostABlock := m == LocalSearch && winner == Abstraction
				switch {
				case m == Auto, winner == m:
					decided[m]++
				case got.Method != "rewriting" && !lostABlock:
					t.Fatalf("%v, seed %d: decided by %s", m, seed, got.Method)
				}
			}
		}
	}
	for m := Auto; m <= Diagrams; m++ {
		if decided[m] < int(*cases)/20 {
			t.Errorf("%v decided only %d formulas", m, decided[m])
		}
	}
}

func TestSeedsVaryTheWorkAndRepeatIt(t *testing.T) {
	shape, err := generate.Alternating(20, 2)
	if err != nil {
		t.Fatal(err)
	}
	f, err := generate.Random(shape, 45, 1)
	if err != nil {
		t.Fatal(err)
	}
	for form, solve := range map[string]func(Options) Result{
		"clauses": func(o Options) Result { return SolveCNF(t.Context(), f, o) },
		"circuit": func(o Options) Result { return Solve(t.Context(), f.Formula(), o) },
	} {
		want := solve(Options{Jobs: 1}).Verdict
		for m := Auto; m <= Diagrams; m++ {
			works := map[time.Duration]bool{}
			for seed := range uint64(6) {
				o := Options{Jobs: 1, Method: m, Seed: seed}
				first := solve(o)
				again := solve(o)
				if first.Verdict != want || first.Work != again.Work || first.Work == 0 {
					t.Errorf("%s, %v, seed %d: %v after %v, then %v", form, m, seed, first.Verdict, first.Work, again.Work)
				}
				works[first.Work] = true
			}
			if len(works) < 4 {
				t.Errorf("%s, %v: six seeds take only %d courses", form, m, len(works))
			}
		}
	}
}

func TestParseMethod(t *testing.T) {
	for m := Auto; m <= Diagrams; m++ {
		got, err := ParseMethod(strings.ToUpper(m.String()))
		if got != m || err != nil {
			t.Errorf("%v is read as %v, %v", m, got, err)
		}
	}
	_, err := ParseMethod("guess")
	if err == nil || !strings.Contains(err.Error(), "search, abstraction") {
		t.Errorf("an unknown name gives %v", err)
	}
}
