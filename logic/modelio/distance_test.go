package modelio

import (
	"fmt"
	"strings"
	"testing"

	"sabot/logic"
)

func TestDistances(t *testing.T) {
	distance := Options{AbsentMetric: Distance}
	// A quarter of the equator, and from there to the pole, are both 6371π/2 km.
	for _, c := range []struct {
		states  string
		options Options
		want    string
	}{
		{`a [lon=0, lat=0]; b [Lon=90, Lat=0]`, distance, "10007.543398 1"},
		{`a [long=0, lat=0]; b [long=90, lat=0]`, distance, "10007.543398 1"},
		{`a [longitude="0,0", latitude=0]; b [longitude=5, latitude="-90,000"]`, distance, "10007.543398 1"},
		{`a [pos="179.5,0"]; b [pos="-179.5,0"]`, Options{AbsentMetric: Kilometres, Cost: "2"}, "111.194927 2"},
		{`absent_cost=9; a [pos="0,0!"]; b [pos="3,4"]`, distance, "5 1"},
		{`a [x="0,5", y=0]; b [x="3,5", y=4]`, distance, "5 1"},
		{`a [x=1, y=1]; b [x=1, y=1]`, distance, "0.000001 1"},
		{`a; b`, distance, "the states have no coordinates"},
		{`a [x=1, y=1]; b [x=1]`, distance, `for 1 state: "b"`},
		{`a [x=1, y=100]; b [x=1, y=1]`, Options{AbsentMetric: Kilometres}, "are no longitude and latitude"},
		{`a [x=0, y=0]; b [x="1e14", y=1]`, distance, "above the limit"},
		{`a; b`, Options{AbsentMetric: Distance, Plain: true}, "--plain has one for both"},
		{numbers(MaxMeasuredStates + 1), distance, "at most 3000 states"},
	} {
		for _, kind := range []string{"graph", "digraph"} {
			m, err := Read(strings.NewReader(kind+" { "+c.states+" }"), DOT, c.options)
			if err != nil {
				if isDigit(c.want[0]) || !strings.Contains(err.Error(), c.want) {
					t.Errorf("%.80s: got %v, want %s", c.states, err, c.want)
				}
				continue
			}
			a := m.Arena()
			there := a.Parallels(logic.Pair{From: 0, To: 1})[0]
			back := a.Parallels(logic.Pair{From: 1, To: 0})[0]
			for _, x := range []logic.Switch{there, back} {
				got := fmt.Sprint(a.AddCost(x), " ", a.CutCost(x))
				if got != c.want || a.On(x) || (there == back) != (kind == "graph") {
					t.Errorf("%s %.80s: got %s, want %s", kind, c.states, describe(m), c.want)
				}
			}
		}
	}
	testModels(t, DOT, []readCase{
		{`graph { a [x=0, y=0]; b [x=3, y=4]; c [x=0, y=4]; a -- b -- c [cost=7]; a -- a; b -- b; c -- c }`, distance,
			"undirected a b c | a>a:1 a-b:7 a-?c:1/4 b>b:1 b-c:7 c>c:1"},
		{`digraph { a [x=0, y=0]; b [x=3, y=4, logic=and]; c [x=0, y=4]; a -> b }`, distance,
			"a b(and) c | a?a:1/0.000001 a>b:1 a?c:1/4 b?a:1/5 b>b:inf b?c:1/3 c?a:1/4 c>c:inf"},
	})
}

func BenchmarkDistances(b *testing.B) {
	for _, n := range []int{300, MaxMeasuredStates} {
		var text strings.Builder
		for s := range n {
			fmt.Fprintf(&text, "%d [lon=%d, lat=%d]; %[1]d -- %[4]d\n", s, s%60, s/60, (s+1)%n)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				_, err := Read(strings.NewReader("graph {"+text.String()+"}"), DOT, Options{AbsentMetric: Distance})
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
