package tell

import (
	"strings"
	"testing"
	"time"

	"sabot/logic"
)

func TestStatsNumberTheInstancesOfEachMethodAndDepth(t *testing.T) {
	tried := logic.MustParse("<demon 2> G p")
	var table StatsTable
	var lines []string
	for _, s := range []logic.DepthStats{
		{Method: "growing", Depth: 1, Blocks: 2, Variables: 30, Gates: 400, Learnt: 5, Work: 1500 * time.Microsecond},
		{Method: "afresh", Depth: 1},
		{Method: "growing", Depth: 2, Kept: 5, Time: 12 * time.Second},
		{Method: "afresh", Depth: 1},
		{Method: "afresh", Depth: 1, Tried: tried},
	} {
		lines = append(lines, table.Add(s)...)
	}
	var report Report
	lines = append(lines, table.Finish(&report))
	const want = `
  depth  instance  method   blocks  variables      gates     kept   learnt     work ms     time ms
      1         1  growing       2         30        400        0        5       1.500       0.000
                1  afresh        0          0          0        0        0       0.000       0.000
      2         1  growing       0          0          0        5        0       0.000   12000.000
      1         2  afresh        0          0          0        0        0       0.000       0.000
  trying <demon 2> G p
  depth  instance  method   blocks  variables      gates     kept   learnt     work ms     time ms
      1         1  afresh        0          0          0        0        0       0.000       0.000
  undecided: depth 0, no work counted, time 0.000 ms`
	got := "\n" + strings.Join(lines, "\n")
	if got != want || len(report.stats) != 5 {
		t.Errorf("got %d rows in the report, and%s", len(report.stats), got)
	}
}
