package sabot_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"sabot"
	"sabot/internal/reference"
	"sabot/logic"
	"sabot/logic/charts"
	"sabot/logic/charts/explicit"
	"sabot/logic/charts/generate"
)

var chartSeeds = flag.Uint64("chart-seeds", 120, "random questions about charts, for each command")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func askCharts(ctx context.Context, q generate.Question, o sabot.ChartOptions) sabot.ChartResult {
	c := must(sabot.NewChartChecker(q.Spec, o))
	switch q.Command {
	case "monitor":
		return must(c.Monitor(ctx, "trace", strings.NewReader(q.Trace.String())))
	case "step":
		return must(c.Step(ctx, "trace", strings.NewReader(q.Trace.String())))
	case "consistent":
		return must(c.Consistent(ctx))
	case "reach":
		return must(c.Reach(ctx, q.Other))
	case "refines":
		return must(c.Refines(ctx, q.Other))
	case "check":
		return must(c.Check(ctx, q.Automata...))
	}
	return must(c.Realize(ctx))
}

// monitored returns the verdict of the monitor, which the explicit engine must share.
func monitored(t *testing.T, s *charts.Spec, trace *charts.Trace) logic.Verdict {
	verdict := askCharts(t.Context(), generate.Question{Command: "monitor", Spec: s, Trace: trace}, sabot.ChartOptions{}).Verdict
	if want := must(explicit.Monitor(t.Context(), s, trace)); verdict != want {
		t.Errorf("the monitor says %v, and the explicit engine %v, of\n%v", verdict, want, trace)
	}
	return verdict
}

// passesCheck reads automata back from their text, and checks them with both engines.
func passesCheck(t *testing.T, s *charts.Spec, automata []*charts.Automaton) bool {
	q := generate.Question{Command: "check", Spec: s}
	for _, a := range automata {
		q.Automata = append(q.Automata, must(charts.ParseAutomaton("controller", a.String())))
	}
	return askCharts(t.Context(), q, sabot.ChartOptions{}).Verdict == logic.Holds &&
		askCharts(t.Context(), q, sabot.ChartOptions{Engine: new(sabot.Explicit)}).Verdict != logic.Fails
}

func isPrompted(t *testing.T, s *charts.Spec, automata []*charts.Automaton) bool {
	return must(explicit.IsPrompted(t.Context(), s, must(charts.NewSystem(s, automata))))
}

// canFollow reports whether an automaton that is the whole system has a run that begins with events.
func canFollow(s *charts.Spec, a *charts.Automaton, events []charts.Event) bool {
	states := []int{a.Initial}
	for _, e := range events {
		var next []int
		for _, state := range states {
			takes, silent := false, true
			for _, edge := range a.Edges {
				if edge.From == state && edge.Event == e {
					next, takes = append(next, edge.To), true
				}
				silent = silent && (edge.From != state || s.InEnvironment(edge.Event.Sender))
			}
			if !takes && (s.InEnvironment(e.Sender) || e == charts.Idle && silent) {
				next = append(next, state)
			}
		}
		slices.Sort(next)
		states = slices.Compact(next)
	}
	return len(states) > 0
}

// defeats plays the environment's strategy against a system that has a fixed answer in each of its states.
func defeats(t *testing.T, s *charts.Spec, strategy *charts.Automaton, answer int) bool {
	var events []charts.Event
	visited, state := map[int]int{}, strategy.Initial
	for {
		if start, again := visited[state]; again {
			yields := slices.ContainsFunc(events[start:], func(e charts.Event) bool { return !s.InEnvironment(e.Sender) })
			return yields && must(explicit.Blames(t.Context(), s, &charts.Trace{Stem: events[:start], Loop: events[start:]}))
		}
		visited[state] = len(events)
		edges := slices.DeleteFunc(slices.Clone(strategy.Edges), func(e charts.Edge) bool { return e.From != state })
		edge := edges[(answer*(state+1)+answer/3)%len(edges)]
		events, state = append(events, edge.Event), edge.To
	}
}

// checkEvidence tests what supports a verdict against the definitions.
func checkEvidence(t *testing.T, q generate.Question, r sabot.ChartResult, plain bool) {
	ctx := t.Context()
	e := must(r.Evidence(ctx))
	holds := r.Verdict == logic.Holds
	expect := func(ok bool, claim string) {
		if !ok {
			t.Errorf("it is not so that %s; the evidence is\n%v%v%v", claim, e.Traces, e.Controllers, e.Environment)
		}
	}
	switch {
	case q.Command == "realize" && holds:
		expect(len(e.Controllers) == 1 && passesCheck(t, q.Spec, e.Controllers), "the controller passes check")
		expect(plain || isPrompted(t, q.Spec, e.Controllers), "the controller is prompted")
	case q.Command == "realize":
		conflict := *q.Spec
		conflict.Charts = e.Conflict
		for answer := range 6 {
			expect(defeats(t, &conflict, e.Environment, answer), "the environment's strategy wins")
		}
		expect(must(explicit.Blames(ctx, &conflict, e.Play.Trace)), "the system is to blame for the play")
		expect(slices.Contains(e.Conflict, e.Play.Finding.Waits[0].Chart), "a chart of the conflict starves")
		onlyPlain := !plain && must(explicit.IsRealizable(ctx, q.Spec, true))
		expect(onlyPlain == (len(e.Unasked) > 0), "an unasked event is named if only the paper's question is true")
		for dropped := -1; dropped < len(e.Conflict); dropped++ {
			rest := *q.Spec
			rest.Charts = slices.Concat(e.Conflict[:max(dropped, 0)], e.Conflict[dropped+1:])
			expect(must(explicit.IsRealizable(ctx, &rest, plain)) == (dropped >= 0), "the conflict is a minimal one")
		}
	case q.Command == "consistent" && !holds:
		for dropped := -1; dropped < len(e.Conflict); dropped++ {
			rest := *q.Spec
			rest.Charts = slices.Concat(e.Conflict[:max(dropped, 0)], e.Conflict[dropped+1:])
			again := askCharts(ctx, generate.Question{Command: "consistent", Spec: &rest}, sabot.ChartOptions{Engine: new(sabot.Explicit)})
			expect((again.Verdict == logic.Holds) == (dropped >= 0), "the conflict is a minimal one")
		}
	case q.Command == "check" && !holds:
		trace := e.Traces[0].Trace
		expect(monitored(t, q.Spec, trace) == logic.Fails, "the counterexample fails monitor")
		expect(must(explicit.Blames(ctx, q.Spec, trace)), "the system is to blame")
		events := slices.Concat(trace.Stem, slices.Repeat(trace.Loop, 5))
		expect(q.Automata[0].Agents != nil || canFollow(q.Spec, q.Automata[0], events), "it is a run of the automaton")
	case q.Command == "refines" && !holds:
		trace := e.Traces[0].Trace
		expect(monitored(t, q.Spec, trace) == logic.Holds && monitored(t, q.Other, trace) == logic.Fails, "the run tells the two apart")
	case q.Command == "step" && holds:
		q.Trace = &charts.Trace{Stem: slices.Concat(q.Trace.Stem, e.Traces[0].Stem)}
		again := must(askCharts(ctx, q, sabot.ChartOptions{}).Evidence(ctx))
		expect(len(again.Traces) == 1 && len(again.Traces[0].Stem) == 0, "nothing is left after the super-step")
	case (q.Command == "consistent" || q.Command == "reach") && holds:
		expect(len(e.Traces) > 0, "there is a run")
		for _, run := range e.Traces {
			expect(monitored(t, q.Spec, run.Trace) == logic.Holds, "the run satisfies the charts")
			if run.Goal != nil {
				// This chart waits for ever after a word of the goal.
				alarm := &charts.Chart{Prechart: run.Goal.Main, Restricts: run.Goal.Restricts, Main: charts.Messages(charts.Event{Sender: "x", Receiver: "x", Message: "x"})}
				expect(monitored(t, &charts.Spec{Charts: []*charts.Chart{alarm}}, run.Trace) == logic.Fails, "the run shows the goal")
			}
		}
	}
}

func TestChartsAgreeWithExplicit(t *testing.T) {
	for _, command := range []string{"monitor", "consistent", "reach", "refines", "check", "step", "realize", "realize plain"} {
		t.Run(command, func(t *testing.T) {
			command, plain := strings.CutSuffix(command, " plain")
			tally := map[logic.Verdict]uint64{}
			for seed := range *chartSeeds {
				q := generate.Random(command, seed)
				got := askCharts(t.Context(), q, sabot.ChartOptions{Plain: plain})
				want := askCharts(t.Context(), q, sabot.ChartOptions{Engine: new(sabot.Explicit), Plain: plain})
				if got.Verdict != want.Verdict {
					t.Errorf("the verdict is %v, want %v (%v, %v)", got.Verdict, want.Verdict, got.Reason, want.Reason)
				}
				checkEvidence(t, q, got, plain)
				if t.Failed() {
					t.Fatalf("seed %d:\n%v%v%v%v", seed, q.Spec, q.Other, q.Automata, q.Trace)
				}
				tally[got.Verdict]++
			}
			if min(tally[logic.Holds], tally[logic.Fails]) < *chartSeeds/30 {
				t.Errorf("the verdicts are lopsided: %v", tally)
			}
		})
	}
}

func TestUnrolledChartsAgree(t *testing.T) {
	for command, depth := range map[string]int{"consistent": 8, "reach": 8, "refines": 8, "check": 8, "step": 8, "realize": 4, "realize plain": 4} {
		t.Run(command, func(t *testing.T) {
			command, plain := strings.CutSuffix(command, " plain")
			decided, seeds := uint64(0), *chartSeeds/6
			for seed := range seeds {
				q := generate.Random(command, seed)
				got := askCharts(t.Context(), q, sabot.ChartOptions{Engine: new(sabot.QBF), MaxDepth: &depth, Jobs: 1, Plain: plain})
				if got.Verdict == logic.Unknown && errors.Is(got.Reason, sabot.ErrMaxDepth) {
					continue
				}
				decided++
				if want := askCharts(t.Context(), q, sabot.ChartOptions{Plain: plain}); got.Verdict != want.Verdict {
					t.Fatalf("seed %d: the verdict is %v (%v), want %v", seed, got.Verdict, got.Reason, want.Verdict)
				}
			}
			if decided < seeds/4 {
				t.Errorf("only %d of %d are decided", decided, seeds)
			}
		})
	}
}

func TestChartFamilies(t *testing.T) {
	for _, f := range generate.Families() {
		for _, verdict := range []bool{true, false} {
			for n := 2; n <= 3; n++ {
				t.Run(fmt.Sprint(f.Name, n, verdict), func(t *testing.T) {
					q := f.Make(n, verdict, 1)
					q.Spec = must(charts.Parse("spec", q.Spec.String(), nil))
					r := askCharts(t.Context(), q, sabot.ChartOptions{})
					if r.Verdict != logic.VerdictOf(verdict) {
						t.Fatalf("the verdict is %v (%v)", r.Verdict, r.Reason)
					}
					if n == 2 {
						checkEvidence(t, q, r, false)
					}
				})
			}
		}
	}
}

func TestBoundedSynthesis(t *testing.T) {
	found := 0
	for seed := range *chartSeeds / 4 {
		q := generate.Random("realize", seed)
		c := must(sabot.NewChartChecker(q.Spec, sabot.ChartOptions{}))
		distributed := seed%2 == 0
		r := must(c.RealizeWithin(t.Context(), sabot.ChartBounds{States: 2, Distributed: distributed}))
		if (r.Verdict == logic.Fails) == must(explicit.IsRealizable(t.Context(), q.Spec, distributed)) {
			t.Fatalf("seed %d: only one of the bounded and the unbounded question is false", seed)
		}
		if r.Verdict != logic.Holds {
			continue
		}
		found++
		automata := must(r.Evidence(t.Context())).Controllers
		if !passesCheck(t, q.Spec, automata) || slices.ContainsFunc(automata, func(a *charts.Automaton) bool { return len(a.States) > 2 }) {
			t.Fatalf("seed %d: these are wrong or too large:\n%v", seed, automata)
		}
		if !distributed && !isPrompted(t, q.Spec, automata) {
			t.Fatalf("seed %d: this is not prompted:\n%v", seed, automata)
		}
	}
	if found == 0 {
		t.Error("no automata were found")
	}
}

// drawn returns charts from a short form, with a line for each chart: its prechart, "=>", and its main group, with
// semicolons between their lines. The user is the environment.
func drawn(text string) *charts.Spec {
	var b strings.Builder
	for lines := bufio.NewScanner(strings.NewReader(text)); lines.Scan(); {
		pre, main, _ := strings.Cut(strings.ReplaceAll(lines.Text(), ";", "\n"), "=>")
		fmt.Fprintf(&b, "@startuml\nactor user\ngroup prechart\n%s\nend\ngroup main\n%s\nend\n@enduml\n", pre, main)
	}
	return must(charts.Parse("spec", b.String(), nil))
}

func TestBoundsOfSynthesis(t *testing.T) {
	const relay = "user -> front : ask => front -> back : fetch; back -> front : data; front -> user : reply"
	const secret = "user -> front : ask => back -> user : reply"
	const serve = "user -> s : ask => s -> user : reply"
	for _, c := range []struct {
		spec   string
		bounds sabot.ChartBounds
		want   logic.Verdict
	}{
		{serve, sabot.ChartBounds{States: 1}, logic.Unknown},
		{serve, sabot.ChartBounds{States: 2}, logic.Holds},
		{serve, sabot.ChartBounds{States: 1, Distributed: true}, logic.Holds},
		{serve, sabot.ChartBounds{States: 1, LTL: `G F idle`}, logic.Unknown},
		{serve, sabot.ChartBounds{States: 2, LTL: `G F idle`}, logic.Holds},
		{serve, sabot.ChartBounds{States: 2, LTL: `!"s -> user : reply" W "user -> s : ask"`}, logic.Holds},
		{serve, sabot.ChartBounds{States: 3, LTL: `G !"s -> user : reply"`}, logic.Unknown},
		{serve, sabot.ChartBounds{States: 3, LTL: `F "user -> s : ask"`}, logic.Unknown},
		{relay, sabot.ChartBounds{States: 1, Distributed: true}, logic.Unknown},
		{relay, sabot.ChartBounds{States: 4, Distributed: true}, logic.Holds},
		{secret, sabot.ChartBounds{States: 2, LTL: `!"back -> user : reply" W "user -> front : ask"`}, logic.Holds},
		{secret, sabot.ChartBounds{States: 3, Distributed: true, LTL: `!"back -> user : reply" W "user -> front : ask"`}, logic.Unknown},
	} {
		spec := drawn(c.spec)
		r := must(must(sabot.NewChartChecker(spec, sabot.ChartOptions{})).RealizeWithin(t.Context(), c.bounds))
		if r.Verdict != c.want || r.Verdict == logic.Unknown && !errors.Is(r.Reason, sabot.ErrMoreStates) {
			t.Errorf("%s, %+v: %v (%v), want %v", c.spec, c.bounds, r.Verdict, r.Reason, c.want)
		}
		if r.Verdict == logic.Holds && !passesCheck(t, spec, must(r.Evidence(t.Context())).Controllers) {
			t.Errorf("%s, %+v: the automata fail check", c.spec, c.bounds)
		}
	}
}

// The user can put off paying by asking for a quote, which the system cannot give. But the payment stays owed, so the
// user is not live, and the system is correct although the instance waits for it.
func TestEnvironmentsDebtExcusesTheSystem(t *testing.T) {
	q := generate.Question{Command: "realize", Spec: drawn(
		"user -> s : order => opt; user -> s : ask; s -> user : quote; end; user -> s : pay\n" +
			"s -> user : quote => s -> s : x; s -> s : y\n" +
			"s -> user : quote => s -> s : y; s -> s : x")}
	r := askCharts(t.Context(), q, sabot.ChartOptions{})
	if r.Verdict != logic.Holds {
		t.Fatalf("the verdict is %v", r.Verdict)
	}
	checkEvidence(t, q, r, false)
}

// The receipt is required at first, and stays owed while the instance waits for the user.
func TestOwedEventIsPrompted(t *testing.T) {
	spec := drawn("user -> s : order => opt; user -> s : ask; user -> s : pay; end; s -> user : receipt")
	late := must(charts.ParseAutomaton("late", `digraph { initial=p
		p -> q [label="user -> s : order"]; q -> p [label="s -> user : receipt"] }`))
	if !isPrompted(t, spec, []*charts.Automaton{late}) {
		t.Error("an owed receipt counts as unasked")
	}
	q := generate.Question{Command: "realize", Spec: spec}
	checkEvidence(t, q, askCharts(t.Context(), q, sabot.ChartOptions{}), false)
}

// The first two charts conflict only without the third, which is an assumption. The last two conflict in any case.
func TestConflictIsNotOneThatAnAssumptionRulesOut(t *testing.T) {
	const assumed = "user -> s : a => s -> user : x; s -> user : y\n" +
		"user -> s : a => s -> user : y; s -> user : x\n" +
		"=> alt; user -> s : b; else; user -> s : c; end; end; group restricts; user -> s : a\n"
	const real = "user -> s : b => s -> user : v; s -> user : w\nuser -> s : b => s -> user : w; s -> user : v\n"
	for text, first := range map[string]int{assumed + real: 3, real + assumed: 0} {
		q := generate.Question{Command: "realize", Spec: drawn(text)}
		e := must(askCharts(t.Context(), q, sabot.ChartOptions{}).Evidence(t.Context()))
		if !slices.Equal(e.Conflict, q.Spec.Charts[first:first+2]) {
			t.Errorf("the conflict is\n%v", &charts.Spec{Charts: e.Conflict})
		}
	}
}

func TestEventsThatAreNeverPrompted(t *testing.T) {
	for main, want := range map[string]string{
		"s -> user : ok": "[]",
		"s -> user : ok; opt; s -> db : log; end":                                 "[s -> db : log]",
		"opt; s -> db : log; end; s -> user : ok":                                 "[]",
		"s -> user : ok; opt; db -> db : log; end":                                "[]", // it may come first
		"alt; s -> user : ok; opt; s -> db : log; end; else; s -> user : no; end": "[s -> db : log]",
		"s -> user : ok; end; group restricts; s -> db : log":                     "[s -> db : log]",
	} {
		got := fmt.Sprint(drawn("user -> s : ask => " + main).NeverPrompted())
		if got != want {
			t.Errorf("%s: got %s, want %s", main, got, want)
		}
	}
}

func BenchmarkRealize(b *testing.B) {
	sizes := map[string]int{"arbiter": 50, "cell": 30, "memory": 6}
	for _, f := range generate.Families() {
		if sizes[f.Name] == 0 {
			continue
		}
		for _, verdict := range []bool{true, false} {
			for _, plain := range []bool{false, true} {
				b.Run(fmt.Sprintf("%s/%v/plain=%v", f.Name, verdict, plain), func(b *testing.B) {
					q := f.Make(sizes[f.Name], verdict, 1)
					for b.Loop() {
						r := askCharts(b.Context(), q, sabot.ChartOptions{Plain: plain})
						if r.Verdict != logic.VerdictOf(verdict) {
							b.Fatalf("the verdict is %v (%v)", r.Verdict, r.Reason)
						}
					}
				})
			}
		}
	}
}

// A revision has all the charts of the specification but one, and in its place those of another.
func TestRevisionsAgreeWithExplicit(t *testing.T) {
	for seed := range *chartSeeds {
		q := generate.Random("refines", seed)
		revision := *q.Other
		revision.Charts = slices.Concat(q.Spec.Charts[1:], q.Other.Charts)
		for _, pair := range [][2]*charts.Spec{{q.Spec, &revision}, {&revision, q.Spec}, {q.Spec, q.Spec}} {
			q := generate.Question{Command: "refines", Spec: pair[0], Other: pair[1]}
			got := askCharts(t.Context(), q, sabot.ChartOptions{})
			want := askCharts(t.Context(), q, sabot.ChartOptions{Engine: new(sabot.Explicit)})
			if got.Verdict != want.Verdict && want.Verdict != logic.Unknown {
				t.Fatalf("seed %d: the verdict is %v, want %v:\n%v%v", seed, got.Verdict, want.Verdict, q.Spec, q.Other)
			}
			checkEvidence(t, q, got, false)
		}
	}
}

// BenchmarkRefines compares a specification with one that lacks a chart, in both directions.
func BenchmarkRefines(b *testing.B) {
	families := generate.Families()
	arbiter := families[slices.IndexFunc(families, func(f generate.Family) bool { return f.Name == "arbiter" })]
	whole := arbiter.Make(50, true, 1).Spec
	part := *whole
	part.Charts = whole.Charts[1:]
	for _, q := range []generate.Question{{Spec: whole, Other: &part}, {Spec: &part, Other: whole}} {
		q.Command = "refines"
		b.Run(fmt.Sprint(q.Spec == whole), func(b *testing.B) {
			for b.Loop() {
				r := askCharts(b.Context(), q, sabot.ChartOptions{})
				if r.Verdict != logic.VerdictOf(q.Spec == whole) {
					b.Fatalf("the verdict is %v (%v)", r.Verdict, r.Reason)
				}
			}
		})
	}
}

func TestLargeCoregionIsNotListed(t *testing.T) {
	var branches []string
	for i := range 24 {
		branches = append(branches, fmt.Sprintf("s -> user : ask%d; alt; user -> s : yes%[1]d; else; user -> s : no%[1]d; end", i))
	}
	q := generate.Question{Command: "realize", Spec: drawn("user -> s : poll => par;" + strings.Join(branches, "; else;") + "; end; s -> user : done")}
	if r := askCharts(t.Context(), q, sabot.ChartOptions{}); r.Verdict != logic.Holds {
		t.Errorf("the verdict is %v (%v)", r.Verdict, r.Reason)
	}
	q.Command, q.Automata = "check", []*charts.Automaton{must(charts.ParseAutomaton("mute", "digraph { initial=q }"))}
	if r := askCharts(t.Context(), q, sabot.ChartOptions{}); r.Verdict != logic.Fails {
		t.Errorf("a mute system gets the verdict %v (%v)", r.Verdict, r.Reason)
	}
}

// To remember who has asked, or where the parts are, would take 2^10 states or more.
func TestPlainControllersAreSmall(t *testing.T) {
	for _, q := range []generate.Question{generate.Arbiter(10, true), generate.Cell(10, true)} {
		q.Command, q.Automata = "check", must(askCharts(t.Context(), q, sabot.ChartOptions{Plain: true}).Evidence(t.Context())).Controllers
		if states := len(q.Automata[0].States); states > 60 || askCharts(t.Context(), q, sabot.ChartOptions{}).Verdict != logic.Holds {
			t.Errorf("this controller of %d states is large or wrong:\n%v", states, q.Automata[0])
		}
	}
}

func TestCancelledChartsAreUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, engine := range []sabot.Engine{sabot.BDD, sabot.QBF, sabot.Explicit} {
		for _, f := range generate.Families() {
			r := askCharts(ctx, f.Make(2, true, 1), sabot.ChartOptions{Engine: &engine})
			if r.Verdict != logic.Unknown || !errors.Is(r.Reason, context.Canceled) {
				t.Errorf("%s by %v: %v (%v)", f.Name, engine, r.Verdict, r.Reason)
			}
		}
	}
}

func ExampleChartChecker() {
	spec, err := charts.Parse("server.puml", `
@startuml serve
actor user
group prechart
  user -> server : request
end
group main
  server -> user : grant
end
@enduml`, nil)
	if err != nil {
		panic(err)
	}
	ctx := context.Background()
	checker, _ := sabot.NewChartChecker(spec, sabot.ChartOptions{})

	watched, _ := checker.Monitor(ctx, "log", strings.NewReader("user -> server : request\nuser -> server : request\n"))
	fmt.Println(watched.Verdict, "on line", watched.Finding.Line)

	realized, _ := checker.Realize(ctx)
	evidence, _ := realized.Evidence(ctx)
	checked, _ := checker.Check(ctx, evidence.Controllers...)
	fmt.Println(realized.Verdict, checked.Verdict)
	// Output:
	// false on line 2
	// true true
}

func TestReferenceCharts(t *testing.T) {
	for _, name := range []string{"cases.jsonl", "examples/cases.jsonl", "prompted.jsonl"} {
		for line := range bytes.Lines(must(os.ReadFile(reference.Path(t, "charts", name)))) {
			var c struct {
				Files   map[string]string
				Args    []string
				Verdict string
			}
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatal(err)
			}
			flags := pflag.NewFlagSet("charts", pflag.PanicOnError)
			roles, environment := flags.StringToInt("role", nil, ""), flags.StringSlice("env", nil, "")
			flags.Bool("plain", false, "")
			_ = flags.Parse(c.Args[2:])
			q := generate.Question{Command: c.Args[1], Spec: must(charts.Parse("spec", c.Files[flags.Arg(0)], *roles))}
			if flags.Changed("env") {
				q.Spec.Environment = slices.Sorted(slices.Values(*environment))
			}
			for _, file := range flags.Args()[1:] {
				switch text := c.Files[file]; q.Command {
				case "check":
					q.Automata = append(q.Automata, must(charts.ParseAutomaton(file, text)))
				case "monitor", "step":
					q.Trace = must(charts.ReadTrace(t.Context(), file, strings.NewReader(text)))
				default:
					q.Other = must(charts.Parse(file, text, *roles))
				}
			}
			plain := name != "prompted.jsonl"
			r := askCharts(t.Context(), q, sabot.ChartOptions{Plain: plain})
			if r.Verdict.String() != c.Verdict {
				t.Errorf("the verdict is %v for %s", r.Verdict, line)
			}
			if !plain {
				checkEvidence(t, q, r, plain)
			}
		}
	}
}
