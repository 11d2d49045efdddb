package charts

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/encode/symbolic"
	"sabot/logic"
	"sabot/logic/charts"
	"sabot/qbf/bdd"
)

// beside returns a group with some independent messages beside a line of others.
func beside(independent, line int) (items []charts.Item) {
	for i := range independent {
		e := charts.Event{Sender: fmt.Sprint("x", i), Receiver: fmt.Sprint("y", i), Message: "hello"}
		items = append(items, charts.Item{Event: e})
	}
	agents := []string{"a", "b"}
	for i := range line {
		e := charts.Event{Sender: agents[i%2], Receiver: agents[1-i%2], Message: fmt.Sprint("m", i)}
		items = append(items, charts.Item{Event: e})
	}
	return items
}

// placings returns, by name, consistent and realizable specifications that have a group in each place.
func placings(group []charts.Item) map[string]*charts.Spec {
	ask := charts.Messages(charts.Event{Sender: "a", Receiver: "b", Message: "ask"})
	done := charts.Messages(charts.Event{Sender: "b", Receiver: "a", Message: "done"})
	spec := func(pre, main, example []charts.Item) *charts.Spec {
		list := []*charts.Chart{{Prechart: pre, Main: main}, {Existential: true, Main: example}}
		return &charts.Spec{Charts: list, Environment: []string{"a"}}
	}
	return map[string]*charts.Spec{
		"existential": spec(ask, done, group),
		"prechart":    spec(group, done, group),
		"main":        spec(ask, group, ask),
		"overlapping": spec(ask, slices.Concat(group, ask, done), done),
	}
}

// askAll puts a question to each command that is true of the placings.
var askAll = map[string]func(testing.TB, *Checker) (Answer, error){
	"consistent": func(t testing.TB, c *Checker) (Answer, error) { return c.Ask(t.Context(), c.ConsistentQuestion()) },
	"realize":    func(t testing.TB, c *Checker) (Answer, error) { return c.Realize(t.Context()) },
	"refines": func(t testing.TB, c *Checker) (Answer, error) {
		// A chart that both have would not be searched, so the other restricts an event that it has anyway.
		restated := *c.spec.Charts[0]
		restated.Restricts = charts.EventsOf(restated.Main)[:1]
		return c.Ask(t.Context(), c.RefinesQuestion(only(c.spec, []*charts.Chart{&restated})))
	},
}

func expectTrue(t testing.TB, command string, spec *charts.Spec) {
	answer, err := askAll[command](t, NewChecker(spec, symbolic.Options{Method: symbolic.ByDiagrams}, false))
	if err != nil || answer.Verdict != logic.Holds {
		t.Errorf("%s: got %v (%v), %v", command, answer.Verdict, answer.Reason, err)
	}
}

// A diagram with a node for each subset of these messages would not fit in any memory.
func TestIndependentMessagesBesideALine(t *testing.T) {
	for place, spec := range placings(beside(1, 50)) {
		t.Run(place, func(t *testing.T) {
			for command := range askAll {
				expectTrue(t, command, spec)
			}
		})
	}
}

func BenchmarkConcurrency(b *testing.B) {
	for _, size := range [][2]int{{1, 22}, {1, 220}, {3, 22}, {4, 22}} {
		specs := placings(beside(size[0], size[1]))
		for _, place := range []string{"existential", "main", "overlapping", "prechart"} {
			for _, command := range []string{"consistent", "realize", "refines"} {
				b.Run(fmt.Sprintf("%d_beside_%d/%s/%s", size[0], size[1], place, command), func(b *testing.B) {
					for b.Loop() {
						expectTrue(b, command, specs[place])
					}
				})
			}
		}
	}
}

// randomGroup returns a line of messages, some of them repeated or optional, with an independent one or two among them.
func randomGroup(r *rand.Rand) (items []charts.Item) {
	pool := beside(2, 5)
	for range 4 + r.IntN(3) {
		item := pool[2+r.IntN(5)]
		if r.IntN(6) == 0 {
			item = charts.Item{Kind: charts.Alt, Branches: [][]charts.Item{{item}, nil}}
		}
		items = append(items, item)
	}
	for range 1 + r.IntN(2) {
		items = slices.Insert(items, r.IntN(len(items)), pool[r.IntN(2)])
	}
	return items
}

// The trace is played to the circuit from a random point on. It must see a match exactly where a list of them does.
func TestRegistersMissNoMatch(t *testing.T) {
	matches := 0
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		group := randomGroup(r)
		chart := &charts.Chart{Prechart: group}
		var trace []charts.Event
		for range 8 {
			word := charts.EventsOf(group)
			for range r.IntN(3) {
				i := r.IntN(len(word) - 1)
				word[i], word[i+1] = word[i+1], word[i]
			}
			trace = append(trace, word[r.IntN(2)*r.IntN(len(word)):]...)
		}
		pre := charts.NewStages(group)
		var under []*charts.Stage // the matches that are under way, the youngest first
		var play func(charts.Event) bool
		start := r.IntN(len(group))
		for i, e := range trace {
			if i == start {
				play = simulate(t, chart, under)
			}
			want := false
			moving := slices.Insert(under, 0, pre.First)
			under = nil
			for _, at := range moving {
				next, _ := pre.After(at, pre.Labels.Index(e))
				want = want || next.Complete
				if next.Continues {
					under = append(under, next)
				}
			}
			if i >= start && play(e) != want {
				t.Fatalf("seed %d: a match at event %d of %v is not %v", seed, i, trace, want)
			}
			if want {
				matches++
			}
		}
	}
	if matches < 100 {
		t.Errorf("the traces have only %d matches", matches)
	}
}

// simulate returns a function that moves a chart's circuit by an event, and reports whether that completes a match.
func simulate(t *testing.T, chart *charts.Chart, under []*charts.Stage) func(charts.Event) bool {
	a := newArena(t.Context())
	a.open(nil, chart.Events())
	w, err := a.addWatcher(chart, watch{from: &charts.Progress{Matches: under}})
	if err != nil {
		t.Fatal(err)
	}
	a.close()
	engine := symbolic.New(a.Game)
	state := bdd.False
	return func(e charts.Event) (matches bool) {
		err := engine.Run(t.Context(), func() {
			if state == bdd.False {
				state = engine.Initial()
			}
			step := engine.And(state, engine.Condition(a.is(e)))
			matches = engine.And(step, engine.Condition(w.matches)) != bdd.False
			for _, update := range a.Updates {
				step = engine.And(step, engine.Condition(update))
			}
			before := engine.NewSet(engine.Vars(slices.Concat(a.Now, a.Action)...))
			state = engine.Pin(engine.Twin(engine.Exists(before, step)))
		})
		if err != nil {
			t.Fatal(err)
		}
		return matches
	}
}
