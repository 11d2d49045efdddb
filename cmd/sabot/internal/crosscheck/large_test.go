package crosscheck

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/tool"
	"sabot/logic"
	"sabot/logic/generate"
)

var largeGames = flag.Int("large", 24, "how many large games of each logic to measure")

// ownComparisons returns the two comparisons of a run without arguments.
func ownComparisons(t *testing.T, cases int, paths ...string) (*Options, []*comparison) {
	dir := t.TempDir()
	o := &Options{
		Timeout: 10 * time.Second, Jobs: 1, Quiet: true, Cases: cases, Seed: 1, Variables: 1,
		Games: Games{RandomOptions: generate.RandomOptions{States: 5, Changeable: 7, Depth: 3}},
		Keep:  1, ShrinkTime: time.Minute, Folder: filepath.Join(dir, "found"), JUnit: filepath.Join(dir, "junit.xml"),
	}
	comparisons, err := newComparisons(t.Context(), *o, paths)
	if err != nil {
		t.Fatal(err)
	}
	return o, comparisons
}

// misreading returns an engine that is right about a model which it has got wrong.
func misreading(misread func(*logic.Parts)) oracle {
	return func(ctx context.Context, c instance.Instance) (answer tool.Answer, err error) {
		parts := c.Model.Parts()
		misread(&parts)
		c.Model, err = logic.NewModel(parts)
		if err != nil {
			return answer, err
		}
		return newLargePanel(time.Minute)[0].Ask(ctx, c)
	}
}

func TestFaultsOfLargeGamesAreCaughtShrunkAndSaved(t *testing.T) {
	for name, misread := range map[string]func(*logic.Parts){
		"an atom holds in the first 8 states only": func(p *logic.Parts) {
			for atom, states := range p.Atoms {
				p.Atoms[atom] = slices.DeleteFunc(states, func(s logic.State) bool { return s >= 8 })
			}
		},
		"only edges among the first 8 states can change": func(p *logic.Parts) {
			for i, e := range p.Edges {
				if max(e.From, e.To) >= 8 {
					p.Edges[i].Cost = logic.Inf
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			run := func(o *Options, want process.Code, comparisons ...*comparison) {
				t.Helper()
				for _, c := range comparisons {
					c.panel[len(c.panel)-1].Ask = misreading(misread)
				}
				code, err := o.run(t.Context(), comparisons)
				if code != want || err != nil {
					t.Fatalf("exit code %d, want %d; %v", code, want, err)
				}
			}
			o, comparisons := ownComparisons(t, 40)
			run(o, process.OK, comparisons[0])
			run(o, process.Fails, comparisons[1])

			replay, comparisons := ownComparisons(t, 1, o.Folder)
			run(replay, process.Fails, comparisons[1])
			saved, err := comparisons[1].drawCase(0)
			if err != nil {
				t.Fatal(err)
			}
			if saved.Model.NumStates() != 9 {
				t.Errorf("shrunk to %d states, but the fault needs 9", saved.Model.NumStates())
			}
			dir := filepath.Dir(comparisons[1].inputs[0])
			wantIn(t, filepath.Join(dir, "replay.sh"), "--only large")
			wantIn(t, filepath.Join(dir, "report.log"), "valid certificate")
			wantIn(t, o.JUnit, `<failure type="disagreement"`)
		})
	}
}

func wantIn(t *testing.T, path, want string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if !strings.Contains(string(text), want) {
		t.Errorf("%s lacks %q: %s%v", path, want, text, err)
	}
}

func TestAnUndecidedLargeGameIsOnlyCounted(t *testing.T) {
	answering := func(status tool.Status) oracle {
		return func(context.Context, instance.Instance) (tool.Answer, error) { return tool.Answer{Status: status}, nil }
	}
	for _, c := range []struct {
		rounds, qbf tool.Status
		want        process.Code
		junit       string
	}{
		{tool.Answered, tool.TimedOut, process.OK, `errors="0" skipped="1"`},
		{tool.GaveUp, tool.Answered, process.OK, `errors="0" skipped="1"`},
		{tool.TimedOut, tool.Crashed, process.Unknown, `errors="1"`},
	} {
		o, comparisons := ownComparisons(t, 1)
		comparisons[1].panel = panel{{"rounds", answering(c.rounds)}, {"qbf", answering(c.qbf)}}
		code, err := o.run(t.Context(), comparisons)
		if code != c.want || err != nil {
			t.Errorf("%s and %s: exit code %d, %v", c.rounds, c.qbf, code, err)
		}
		wantIn(t, o.JUnit, c.junit)
		_, err = os.Stat(o.Folder)
		if (err == nil) != (c.qbf == tool.Crashed) {
			t.Errorf("%s and %s: the folder of findings: %v", c.rounds, c.qbf, err)
		}
		code, _ = o.run(t.Context(), comparisons[1:])
		if code != process.Unknown {
			t.Errorf("%s and %s: exit code %d, though nothing was compared", c.rounds, c.qbf, code)
		}
	}
}

func TestLargeGamesAreSeededAndWorthComparing(t *testing.T) {
	rounds := newLargePanel(2 * time.Second)[0].Ask
	for l := generate.Mixed; l <= generate.CTL; l++ {
		games := Games{RandomOptions: generate.RandomOptions{Logic: l}}
		if l == generate.Mixed {
			games.Features = generate.AllFeatures
		}
		var holds, mixed, long, played int
		n := *largeGames
		for i := 1; i <= n; i++ {
			c := games.LargeCase(t.Context(), 1, i)
			if c.Model.NumStates() < 10 || c.Model.NumStates() > 40 {
				t.Errorf("%v: %s has %d states", l, c.Name, c.Model.NumStates())
			}
			if i <= 4 && c.Digest() != games.LargeCase(t.Context(), 1, i).Digest() {
				t.Errorf("%v: %s is not drawn alike twice", l, c.Name)
			}
			ask := func(f *logic.Formula) []bool {
				answer, _ := rounds(t.Context(), instance.Instance{Model: c.Model, Formula: f})
				return answer.HoldsIn
			}
			verdicts := ask(c.Formula)
			if verdicts == nil {
				t.Logf("%v: rounds leaves %s undecided, with %d states: %v", l, c.Name, c.Model.NumStates(), c.Formula)
				continue
			}
			changesWith := func(f *logic.Formula) bool {
				other := ask(f) // nil too if the model does not take f
				return other != nil && !slices.Equal(other, verdicts)
			}
			if verdicts[c.Model.Initial()] {
				holds++
			}
			if slices.Contains(verdicts, true) && slices.Contains(verdicts, false) {
				mixed++
			}
			if changesWith(logic.Bound(c.Formula, fewRounds)) {
				long++
			}
			if changesWith(standIn(c.Formula, false)) {
				played++
			}
		}
		t.Logf("%v: of %d, %d hold, %d differ by state, %d are long, %d depend on the players",
			l, n, holds, mixed, long, played)
		if min(holds, n-holds) < n/5 || mixed < n/3 || long < n/6 || (l != generate.CTL && played < n/6) {
			t.Errorf("%v: the games are too dull", l)
		}
	}
}
