package plot

import (
	"bytes"
	"encoding/xml"
	"strconv"
	"strings"
	"testing"

	"sabot/cmd/sabot/internal/bench"
	"sabot/cmd/sabot/internal/family"
	"sabot/cmd/sabot/internal/tool"
)

// rowsOf reads runs written as "solver size seconds verdict". Each solver's seeds count up from 1.
func rowsOf(runs ...string) []bench.Row {
	var rows []bench.Row
	seeds := map[string]uint64{}
	for _, run := range runs {
		f := strings.Fields(run)
		seeds[f[0]]++
		row := bench.Row{Timeout: 10, Status: tool.Answered, Verdict: f[3]}
		row.Solver, row.Spec = f[0], family.Spec{Family: "grid", Params: family.Values{"size": f[1]}, Seed: seeds[f[0]]}
		if row.Seconds, _ = strconv.ParseFloat(f[2], 64); row.Verdict == "unknown" {
			row.Status = tool.Crashed
		}
		rows = append(rows, row)
	}
	return rows
}

func TestPoints(t *testing.T) {
	rows := rowsOf(
		"b 2 3 true", "b 2 1 false", "b 2 2 false", "b 10 4 true", "b 10 0.1 unknown", "b 10 0.1 unknown",
		"a 2 0 true", "a 2 5 true", "a 2 1 unknown")
	for kind, want := range map[string]string{
		"cactus": "a (2 of 3),1,0.001,0.001,0.001,false; a (2 of 3),2,5,5,5,false; b (4 of 6),1,1,1,1,false; " +
			"b (4 of 6),2,2,2,2,false; b (4 of 6),3,3,3,3,false; b (4 of 6),4,4,4,4,false",
		"scatter": "true,0.001,3,3,3,false; false,10,2,2,2,true; DISAGREEMENT,5,1,1,1,false",
		"scaling": "a,2,5,0.001,10,false; b,2,2,1,3,false; b,10,10,4,10,true",
		"phase": "a,2,0.667,0.667,0.667,false; b,2,0.667,0.667,0.667,false; b,10,1,0.333,1,false; " +
			"a,2,5,0.001,10,false; b,2,2,1,3,false; b,10,10,4,10,true",
	} {
		if got := pointsOf(t, kind, rows, Options{}); got != want {
			t.Errorf("%s:\n got %s\nwant %s", kind, got, want)
		}
	}
}

func TestEveryChartIsDrawnWithAnyNamesAndTimes(t *testing.T) {
	const name = "=<b>&\x1bé日本"
	for _, rows := range [][]bench.Row{
		rowsOf(name+" 1 0 true", "b 1 0 true"),
		rowsOf(name+" 1 1 unknown", "b 1 1 unknown", "b 2 1 unknown"),
	} {
		for _, kind := range Kinds {
			chart, err := New(kind, rows, Options{X: "size", Title: name})
			if err != nil {
				t.Fatal(err)
			}
			for format, start := range map[string]string{"svg": "<?xml", "png": "\x89PNG", "pdf": "%PDF", "csv": "series,"} {
				var file bytes.Buffer
				if err := chart.Write(&file, format); err != nil || !strings.HasPrefix(file.String(), start) {
					t.Fatalf("%s as %s: %.10q, %v", kind, format, file.String(), err)
				}
				if format == "svg" && (strings.Contains(file.String(), "<b>") || xml.Unmarshal(file.Bytes(), new(struct{})) != nil) {
					t.Errorf("%s: a name broke the SVG", kind)
				}
				if format == "csv" && (strings.Contains(file.String(), "\n=") || strings.Contains(file.String(), ",=")) {
					t.Errorf("%s: a cell is a formula", kind)
				}
			}
		}
	}
}
