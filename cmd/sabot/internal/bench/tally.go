package bench

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/tool"
)

// failures are in the order of their columns.
var failures = []tool.Status{tool.TimedOut, tool.OutOfMemory, tool.GaveUp, tool.Crashed, tool.Unreadable, tool.Skipped}

// writeTally writes, for each solver, how its runs ended and the time that the solved ones took.
func writeTally(out io.Writer, rows []Row) {
	counts := map[string]map[string]int{} // by solver and column
	seconds := map[string]float64{}
	for _, row := range rows {
		solver := row.Label()
		if counts[solver] == nil {
			counts[solver] = map[string]int{}
		}
		counts[solver]["runs"]++
		switch {
		case row.Wrong():
			counts[solver]["wrong"]++
		case row.Solved():
			counts[solver][row.Verdict]++
			seconds[solver] += row.Seconds
		default:
			counts[solver][string(row.Status)]++
		}
	}
	columns := []string{"runs", "true", "false"}
	if slices.ContainsFunc(rows, Row.Wrong) {
		columns = append(columns, "wrong")
	}
	for _, status := range failures {
		if slices.ContainsFunc(rows, func(row Row) bool { return row.Status == status }) {
			columns = append(columns, string(status))
		}
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "solver\t%s\tseconds to solve\n", strings.Join(columns, "\t"))
	for _, solver := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprint(w, phrase.Printable(solver))
		for _, column := range columns {
			fmt.Fprint(w, "\t", counts[solver][column])
		}
		fmt.Fprintf(w, "\t%.2f\n", seconds[solver])
	}
	w.Flush()
}
