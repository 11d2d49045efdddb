package sabot_test

import (
	"context"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sabot"
	"sabot/internal/reference"
	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/logic/modelio"
)

var (
	randomCases = flag.Uint64("cases", 1000, "how many random cases to try")
	tiers       = flag.String("tiers", "small", "the tiers of benchmark games to decide, separated by commas")
)

func check(t *testing.T, m *logic.Model, f *logic.Formula, options sabot.Options) sabot.Result {
	t.Helper()
	result, err := sabot.Check(t.Context(), m, f.String(), options)
	if err != nil {
		t.Fatalf("%v: %v", f, err)
	}
	return result
}

func verdicts(result sabot.Result) []logic.Verdict {
	var verdicts []logic.Verdict
	for _, answer := range result.States {
		verdicts = append(verdicts, answer.Verdict)
	}
	return verdicts
}

// The QBF engine cannot reach brDepth in every case, so it may answer unknown; it must never be wrong.
func TestConformance(t *testing.T) {
	cases := reference.Conformance(t)
	engines := []sabot.Options{{}, {Engine: sabot.Rounds}, {Engine: sabot.QBF, MaxDepth: new(2), Jobs: 1}}
	for _, options := range engines {
		options.AllStates = true
		t.Run(options.Engine.String(), func(t *testing.T) {
			decided := 0
			for _, c := range cases {
				got := verdicts(check(t, c.Model, c.Formula, options))
				if slices.Equal(got, c.Want) {
					decided++
				} else if options.MaxDepth == nil || !slices.EqualFunc(got, c.Want, func(a, b logic.Verdict) bool { return a == b || a == logic.Unknown }) {
					t.Errorf("%s: got %v, want %v", c.Name, got, c.Want)
				}
			}
			if decided < len(cases)/3 {
				t.Errorf("only %d of %d cases are decided", decided, len(cases))
			}
		})
	}
}

func TestGames(t *testing.T) {
	for _, game := range reference.Games(t, strings.Split(*tiers, ",")...) {
		t.Run(game.Name, func(t *testing.T) {
			m, f := game.Load(t)
			if got := check(t, m, f, sabot.Options{}).Verdict; got != game.Want && game.Want != logic.Unknown {
				t.Errorf("got %v, want %v", got, game.Want)
			}
		})
	}
}

// What a checker learnt from other formulas, also from one that it gave up on, must not change a verdict.
func TestACheckerAgreesWithTheExplicitEngine(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for seed := range *randomCases {
		m, f := generate.Random(seed, generate.RandomOptions{})
		checker, err := sabot.NewChecker(m, sabot.Options{AllStates: true})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := checker.Check(cancelled, f); err != nil {
			t.Fatal(err)
		}
		richer := logic.Rewrite(f, func(g *logic.Formula) { g.Quantifier.Demon.Budget *= 2 })
		for _, g := range []*logic.Formula{logic.Bound(f, 1), f, richer} {
			got, err := checker.Check(t.Context(), g)
			want := check(t, m, g, sabot.Options{AllStates: true, Engine: sabot.Explicit})
			if err != nil || !slices.Equal(verdicts(got), verdicts(want)) {
				t.Fatalf("seed %d: %v: got %v, %v, want %v", seed, g, verdicts(got), err, verdicts(want))
			}
		}
	}
}

// Each formula of the examples has its answer in the comment after it.
func TestExamples(t *testing.T) {
	for name, options := range map[string]modelio.Options{"access.dot": {}, "attack.dot": {Loops: true}, "network.json": {}} {
		path := filepath.Join("testdata", name)
		m, err := modelio.Load(path, options)
		if err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		sources, err := logic.ParseLines(string(text))
		if err != nil || len(sources) == 0 {
			t.Fatal(name, err)
		}
		for _, source := range sources {
			_, want, _ := strings.Cut(strings.Split(string(text), "\n")[source.Line-1], "#")
			engines := []sabot.Engine{sabot.Auto, sabot.Rounds, sabot.Explicit}
			if want = strings.TrimSpace(want); want == "never" {
				engines = engines[:2] // with every budget, the explicit engine lists every set of edges
			}
			for _, engine := range engines {
				result := check(t, m, source.Formula, sabot.Options{Engine: engine})
				got := result.Verdict.String()
				if result.Threshold != nil && result.Threshold.Exact() {
					got = strings.Replace(result.Threshold.Budget.String(), "inf", "never", 1)
				}
				if got != want {
					t.Errorf("%s: %s: the %v engine says %s", name, source.Text, engine, got)
				}
			}
		}
	}
}

func TestUnknownHasAReason(t *testing.T) {
	game, err := generate.Families()[0].Game(6, 1)
	if err != nil {
		t.Fatal(err)
	}
	tired := errors.New("tired")
	cancelled, cancel := context.WithCancelCause(t.Context())
	cancel(tired)
	for _, engine := range []sabot.Engine{sabot.Auto, sabot.Rounds, sabot.QBF, sabot.Explicit} {
		result, err := sabot.Check(cancelled, game.Model, game.Formula.String(), sabot.Options{Engine: engine})
		if err != nil || result.Verdict != logic.Unknown || result.Reason != tired {
			t.Errorf("%v, cancelled: %+v, %v", engine, result, err)
		}
	}
	result := check(t, game.Model, game.Formula, sabot.Options{Engine: sabot.QBF, MaxDepth: new(2)})
	if want := (logic.Outcome{Depth: 2, Bounded: logic.Fails}); result.Outcome != want || result.Reason != sabot.ErrMaxDepth {
		t.Errorf("at depth 2: %+v", result)
	}
}

func TestFormulaThatNeedsNoInitialStateHasOneValue(t *testing.T) {
	independent := 0
	for seed := range 4 * *randomCases {
		m, f := generate.Random(seed, generate.RandomOptions{Features: generate.AllFeatures})
		if f.DependsOnState() {
			continue
		}
		independent++
		holds, err := explicit.New(m).Eval(t.Context(), f, nil)
		if err != nil || slices.Contains(holds, !holds[0]) {
			t.Fatalf("seed %d: %v has the values %v (%v)", seed, f, holds, err)
		}
	}
	if independent < 20 {
		t.Errorf("only %d formulas were independent of the state", independent)
	}
}
