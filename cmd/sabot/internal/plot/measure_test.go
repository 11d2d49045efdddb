package plot

import (
	"fmt"
	"strings"
	"testing"

	"gonum.org/v1/plot"

	"sabot/cmd/sabot/internal/bench"
)

func pointsOf(t *testing.T, kind string, rows []bench.Row, o Options) string {
	t.Helper()
	chart, err := New(kind, rows, o)
	if err != nil {
		t.Fatal(err)
	}
	var points []string
	for _, p := range chart.panels {
		for _, s := range p.series {
			for _, pt := range s.points {
				points = append(points, fmt.Sprintf("%s,%.3g,%.3g,%.3g,%.3g,%v", s.name, pt.x, pt.y, pt.low, pt.high, pt.atLeast))
			}
		}
	}
	return strings.Join(points, "; ")
}

// An unfinished run has done more work than any other, but its QBF has the size that it has.
func TestMeasuresOfUnfinishedRuns(t *testing.T) {
	rows := rowsOf("a 1 1 true", "a 2 1 true", "a 3 1 unknown", "other 1 1 true", "other 3 1 unknown")
	rows[0].Work = new(0.0)
	rows[1].Work = new(4.0)
	for i := range rows {
		rows[i].Clauses = new(10 + i)
		if rows[i].Solver == "other" {
			rows[i].Command = "./other"
		}
	}
	for _, c := range []struct {
		kind string
		o    Options
		want string
	}{
		{"scaling", Options{Y: "work"}, "a,1,1e-06,1e-06,1e-06,false; a,2,4,4,4,false; a,3,8,8,8,true"},
		{"cactus", Options{Y: "Work"}, "a (2 of 3),1,1e-06,1e-06,1e-06,false; a (2 of 3),2,4,4,4,false"},
		{"scatter", Options{Y: "clauses"}, "true,10,13,13,13,false"},
		{"scaling", Options{Y: "clauses"},
			"a,1,10,10,10,false; a,2,11,11,11,false; a,3,12,12,12,false; other,1,13,13,13,false; other,3,14,14,14,false"},
		{"scaling", Options{X: "clauses"},
			"a,10,1,1,1,false; a,11,1,1,1,false; a,12,10,10,10,true; other,13,1,1,1,false; other,14,10,10,10,true"},
	} {
		if got := pointsOf(t, c.kind, rows, c.o); got != c.want {
			t.Errorf("%s with %+v:\n got %s\nwant %s", c.kind, c.o, got, c.want)
		}
	}
}

func TestADepthThatASearchCameToSplitsNoSeries(t *testing.T) {
	rows := rowsOf("a 1 1 true", "a 2 1 true")
	rows[0].Depth = new(0)
	rows[1].Depth = new(7)
	if got := pointsOf(t, "scaling", rows, Options{Y: "depth"}); got != "a,1,0,0,0,false; a,2,7,7,7,false" {
		t.Error(got)
	}
}

func TestTicks(t *testing.T) {
	for want, ticks := range map[string][]plot.Tick{
		"1 2 3":                                    wholeTicks(1, 3),
		"5 10 15 20 25 30":                         wholeTicks(1, 33),
		"0 200 400 600 800 1000":                   wholeTicks(0, 1100),
		"0.001 0.002 0.005 0.01 0.02":              logTicks(0.001, 0.03),
		"0.000001 0.00001 0.0001 0.001 0.01 0.1":   logTicks(1e-6, 0.4),
		"1e7 2e7 5e7 1e8":                          logTicks(1e7, 1e8),
		"0.000001 0.0001 0.01 1 100 10000 1000000": logTicks(1e-6, 1e7),
	} {
		var labels []string
		for _, tick := range ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(strings.Fields(strings.Join(labels, " ")), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
