package charts_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sabot/logic"
	"sabot/logic/charts"
	"sabot/logic/charts/generate"
	"sabot/logic/ltl"
)

// valuesOn returns whether f holds at each position of a lasso, whose last event is followed by that at loop.
func valuesOn(f *ltl.Formula, atoms, events []string, loop int) []bool {
	var args [][]bool
	for _, arg := range f.Args {
		args = append(args, valuesOn(arg, atoms, events, loop))
	}
	values := slices.Repeat([]bool{f.Op == ltl.Globally}, len(events))
	for range 2 { // rounds of the loop, which settle a fixpoint
		for i := len(events) - 1; i >= 0; i-- {
			next := i + 1
			if next == len(events) {
				next = loop
			}
			switch f.Op {
			case ltl.True, ltl.False:
				values[i] = f.Op == ltl.True
			case ltl.Atom:
				values[i] = atoms[f.Atom] == events[i]
			case ltl.Not:
				values[i] = !args[0][i]
			case ltl.And:
				values[i] = !slices.ContainsFunc(args, func(arg []bool) bool { return !arg[i] })
			case ltl.Or:
				values[i] = slices.ContainsFunc(args, func(arg []bool) bool { return arg[i] })
			case ltl.Implies:
				values[i] = !args[0][i] || args[1][i]
			case ltl.Next:
				values[i] = args[0][next]
			case ltl.Finally:
				values[i] = args[0][i] || values[next]
			case ltl.Globally:
				values[i] = args[0][i] && values[next]
			case ltl.Until:
				values[i] = args[1][i] || args[0][i] && values[next]
			default:
				panic("an operator that no translation has")
			}
		}
	}
	return values
}

// nearWord returns the events of a group for some choice of branches, now and then with a slip.
func nearWord(r *rand.Rand, items []charts.Item) (word []charts.Event) {
	for _, item := range items {
		switch item.Kind {
		case charts.Message:
			word = append(word, item.Event)
		case charts.Alt:
			word = append(word, nearWord(r, item.Branches[r.IntN(len(item.Branches))])...)
		case charts.Par:
			for _, i := range r.Perm(len(item.Branches)) {
				word = append(word, nearWord(r, item.Branches[i])...)
			}
		}
	}
	if len(word) > 1 && r.IntN(3) == 0 {
		i := r.IntN(len(word) - 1)
		word[i], word[i+1] = word[i+1], word[i]
	}
	return word
}

func TestLTLAgreesWithTheMonitor(t *testing.T) {
	tally := map[bool]int{}
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		spec := generate.Random("monitor", seed).Spec
		chart := spec.Charts[0]
		watched := &charts.Spec{Charts: spec.Charts[:1+int(seed%2)*(len(spec.Charts)-1)]}
		translated := watched.Charts
		isExample := seed%5 == 0
		if isExample { // a run shows it exactly if it fails a chart that then waits for ever
			translated = []*charts.Chart{{Existential: true, Main: chart.Main}}
			never := charts.Messages(charts.Event{Sender: "x", Receiver: "x", Message: "x"})
			watched = &charts.Spec{Charts: []*charts.Chart{{Prechart: chart.Main, Main: never}}}
		}
		text, err := spec.LTL(t.Context(), translated)
		if err != nil {
			t.Fatal(err)
		}
		f, atoms, err := ltl.Parse(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		pool := append(spec.Events(), charts.Idle)
		stretch := func() []charts.Event {
			events := slices.Concat(nearWord(r, chart.Prechart), nearWord(r, chart.Main))
			if r.IntN(3) == 0 {
				events = events[:r.IntN(len(events)+1)]
			}
			for len(events) == 0 || r.IntN(3) == 0 {
				events = slices.Insert(events, r.IntN(len(events)+1), pool[r.IntN(len(pool))])
			}
			return events
		}
		for range 20 {
			trace := &charts.Trace{Stem: stretch(), Loop: []charts.Event{charts.Idle}}
			if r.IntN(2) == 0 {
				trace.Loop = stretch()
			}
			finding, err := charts.NewMonitor(watched).Follow(t.Context(), "lasso", strings.NewReader(trace.String()))
			if err != nil {
				t.Fatal(err)
			}
			var events []string
			for _, e := range slices.Concat(trace.Stem, trace.Loop) {
				events = append(events, e.String())
			}
			want := (finding.Verdict == logic.Holds) != isExample
			if valuesOn(f, atoms, events, len(trace.Stem))[0] != want {
				t.Fatalf("seed %d: %s\nis not %v on\n%v%v", seed, text, want, trace, watched)
			}
			tally[want]++
		}
	}
	if min(tally[true], tally[false]) < 1000 {
		t.Errorf("the verdicts are lopsided: %v", tally)
	}
}

func TestLengthOfLTL(t *testing.T) {
	numbered := func(format string, n int) (text string) {
		for i := range n {
			text += fmt.Sprintf(format, i)
		}
		return text
	}
	for group, fits := range map[string]bool{
		"par\n" + numbered("a -> b : m%d\nelse\n", 30) + "a -> b : last\nend\n": true,
		"x -> y : hello\nloop 30\na -> b : ping\nb -> a : pong\nend\n":          true,
		numbered("opt\na -> b : m%d\nend\n", 60) + "a -> b : last\n":            false,
	} {
		text := "@startuml\ngroup prechart\n" + group + "end\ngroup main\n" + group + "end\n@enduml\n"
		spec, err := charts.Parse("spec", text, nil)
		if err != nil {
			t.Fatal(err)
		}
		formula, err := spec.LTL(t.Context(), spec.Charts)
		if (err == nil) != fits || len(formula) > 1<<20 {
			t.Errorf("%s has a formula of %d bytes: %v", group, len(formula), err)
		}
	}
}
