package sabot_test

import (
	"context"
	"errors"
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"sabot"
	"sabot/internal/reference"
	"sabot/logic"
	"sabot/logic/ispl"
	"sabot/logic/ispl/explicit"
	"sabot/logic/ispl/generate"
)

var systems = flag.Uint64("systems", 150, "how many random ISPL models to try")

func parseISPL(t testing.TB, text string) *ispl.Model {
	t.Helper()
	m, err := ispl.Parse("model", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return m
}

func agentChecker(t testing.TB, m *ispl.Model, engine sabot.Engine) *sabot.AgentChecker {
	t.Helper()
	checker, err := sabot.NewAgentChecker(m, sabot.AgentOptions{Engine: &engine, Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	return checker
}

func agentVerdicts(t testing.TB, m *ispl.Model, engine sabot.Engine) (verdicts []string) {
	t.Helper()
	checker := agentChecker(t, m, engine)
	for _, f := range m.Formulas {
		result, err := checker.Check(t.Context(), f)
		if err != nil {
			t.Fatal(err)
		}
		verdicts = append(verdicts, result.Verdict.String())
	}
	return verdicts
}

func randomSystem(seed uint64, strategies bool) string {
	return generate.Random(seed, generate.RandomOptions{Agents: 1 + int(seed%3), Strategies: strategies, Paths: seed%5 == 4, Extras: strategies && seed%2 == 1})
}

func TestAgentEnginesAgreeWithTheExplicitOne(t *testing.T) {
	for seed := range *systems {
		m := parseISPL(t, randomSystem(seed, true))
		want := agentVerdicts(t, m, sabot.Explicit)
		if got := agentVerdicts(t, m, sabot.BDD); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

// The explicit engine lists the uniform strategies.
func TestUniformStrategiesAgreeWithTheListedOnes(t *testing.T) {
	compared, differing := 0, 0
	for seed := range *systems {
		m := parseISPL(t, generate.Random(seed, generate.RandomOptions{Agents: 1 + int(seed%2), Extras: true, Teams: true}))
		listing, _ := explicit.Explore(t.Context(), m)
		listing.Uniform, listing.MaxStrategies = true, 300
		searching, _ := sabot.NewAgentChecker(m, sabot.AgentOptions{Uniform: true})
		perfect := agentVerdicts(t, m, sabot.BDD)
		for i, f := range m.Formulas {
			holds, err := listing.Check(t.Context(), f)
			if err != nil {
				continue
			}
			want := logic.VerdictOf(holds)
			if got, _ := searching.Check(t.Context(), f); got.Verdict != want {
				t.Fatalf("seed %d: %v is %v, want %v", seed, f, got.Verdict, want)
			}
			compared++
			if perfect[i] != want.String() {
				differing++
			}
		}
	}
	if t.Logf("%d verdicts, of which %d differ with perfect information", compared, differing); differing < 10 {
		t.Error("too few verdicts depend on what the agents see")
	}
}

func TestLimitsGiveUnknownOrTheVerdict(t *testing.T) {
	decided := map[sabot.Engine]int{}
	for seed := range *systems / 5 {
		m := parseISPL(t, randomSystem(seed, true))
		want := agentVerdicts(t, m, sabot.Explicit)
		for _, engine := range []sabot.Engine{sabot.BDD, sabot.QBF} {
			depth := int(seed % 3)
			checker, _ := sabot.NewAgentChecker(m, sabot.AgentOptions{Engine: &engine, MaxDepth: &depth, Jobs: 1})
			for i, f := range m.Formulas {
				// What an interrupted check leaves behind must not spoil the next.
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*20*time.Microsecond)
				for _, ctx := range []context.Context{ctx, t.Context()} {
					result, err := checker.Check(ctx, f)
					limited := errors.Is(result.Reason, sabot.ErrMaxDepth) || errors.Is(result.Reason, context.DeadlineExceeded)
					if result.Verdict.String() == want[i] {
						decided[engine]++
					} else if err != nil || result.Verdict != logic.Unknown || !limited {
						t.Fatalf("seed %d, %v, %v: got %+v, %v; want %s", seed, engine, f, result, err, want[i])
					}
				}
				cancel()
			}
		}
	}
	if len(decided) != 2 {
		t.Errorf("decided: %v", decided)
	}
}

func TestAgentNotesAndCounts(t *testing.T) {
	for seed := range *systems {
		m := parseISPL(t, randomSystem(seed, true))
		graph, _ := explicit.Explore(t.Context(), m)
		checker := agentChecker(t, m, sabot.BDD)
		notes := strings.Join(checker.Notes(t.Context()), "\n")
		if strings.Contains(notes, "deadlock") != (graph.Deadlock != nil) || strings.Contains(notes, "overflow") != (graph.Overflow != nil) {
			t.Fatalf("seed %d: deadlock in %v, overflow in %v, but the notes are %q", seed, graph.Deadlock, graph.Overflow, notes)
		}
		if counts, _ := checker.Count(t.Context()); counts.States.Int64() != int64(len(graph.States)) {
			t.Fatalf("seed %d: %v states, want %d", seed, counts.States, len(graph.States))
		}
	}
}

func TestTranslationsHoldInTheSameStates(t *testing.T) {
	translated := 0
	for seed := range *systems {
		m := parseISPL(t, randomSystem(seed, true))
		graph, _ := explicit.Explore(t.Context(), m)
		checker := agentChecker(t, m, sabot.BDD)
		for _, f := range m.Formulas {
			atl, err := checker.Translate(t.Context(), f)
			if err != nil || atl.String() == f.String() {
				continue
			}
			translated++
			reread, err := ispl.ParseFormula(m, atl.String())
			if err != nil || strings.Contains(atl.String(), "<<") || strings.Contains(atl.String(), "[[") {
				t.Fatalf("seed %d: %v became %v: %v", seed, f, atl, err)
			}
			want, _ := graph.Label(t.Context(), f)
			if got, _ := graph.Label(t.Context(), reread); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %v is not %v", seed, f, atl)
			}
		}
	}
	if translated == 0 {
		t.Error("nothing was translated")
	}
}

func TestSharedISPLModels(t *testing.T) {
	for _, row := range reference.Table(t, "ispl", "cases.tsv") {
		if row["verdicts"] == "open" {
			continue
		}
		m, err := sabot.LoadISPL(reference.Path(t, "ispl", row["file"]))
		if err != nil {
			t.Fatal(err)
		}
		engines := []sabot.Engine{sabot.BDD, sabot.Explicit}
		if strings.HasPrefix(row["file"], "scaled") {
			engines = engines[:1]
		}
		for _, engine := range engines {
			if got := strings.Join(agentVerdicts(t, m, engine), " "); got != row["verdicts"] {
				t.Errorf("%s, %v: got %s, want %s", row["file"], engine, got, row["verdicts"])
			}
		}
	}
}

func TestThePapersGames(t *testing.T) {
	for n := 2; n < 5; n++ {
		for text, want := range map[string]string{generate.Shell(n): "true true false false", generate.Voting(n): "true true false"} {
			for _, engine := range []sabot.Engine{sabot.BDD, sabot.Explicit} {
				if got := strings.Join(agentVerdicts(t, parseISPL(t, text), engine), " "); got != want {
					t.Errorf("%.30s, %v: got %s, want %s", text, engine, got, want)
				}
			}
		}
	}
}

func TestRover(t *testing.T) {
	for seed := range uint64(5) {
		m := parseISPL(t, generate.Rover(12, seed))
		checker, _ := sabot.NewAgentChecker(m, sabot.AgentOptions{Uniform: true})
		if result, _ := checker.Check(t.Context(), m.Formulas[0]); result.Verdict != logic.Holds {
			t.Errorf("seed %d: driving straight on gets home, but the verdict is %v", seed, result.Verdict)
		}
	}
}

func TestSharedLogics(t *testing.T) {
	for _, row := range reference.Table(t, "ispl", "logics", "cases.tsv") {
		words := strings.Fields(row["words"])
		m, err := sabot.LoadISPL(reference.Path(t, "ispl", "logics", words[1]))
		if err != nil {
			t.Fatal(err)
		}
		for _, engine := range []sabot.Engine{sabot.BDD, sabot.Explicit} {
			checker, _ := sabot.NewAgentChecker(m, sabot.AgentOptions{Engine: &engine, Uniform: slices.Contains(words, "--uniform")})
			if result, _ := checker.Check(t.Context(), m.Formulas[0]); result.Verdict != logic.VerdictOf(row["exit"] == "0") {
				t.Errorf("%s, %v: got %v", row["words"], engine, result.Verdict)
			}
		}
	}
}

func BenchmarkUniform(b *testing.B) {
	for b.Loop() {
		m := parseISPL(b, generate.Rover(256, 1))
		checker, _ := sabot.NewAgentChecker(m, sabot.AgentOptions{Uniform: true})
		if result, _ := checker.Check(b.Context(), m.Formulas[1]); result.Verdict == logic.Unknown {
			b.Fatal(result.Reason)
		}
	}
}

func BenchmarkAgents(b *testing.B) {
	for name, text := range map[string]string{"shell-1400": generate.Shell(1400), "voting-100": generate.Voting(100)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				agentVerdicts(b, parseISPL(b, text), sabot.BDD)
			}
		})
	}
}
