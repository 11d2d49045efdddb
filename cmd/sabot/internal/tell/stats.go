package tell

import (
	"fmt"
	"strconv"
	"time"

	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/schema"
	"sabot/logic"
)

// A StatsTable makes the lines of --stats for one question. Its columns have fixed widths, so that each row can be
// printed as it comes.
type StatsTable struct {
	rows      []schema.DepthStats
	tried     *logic.Formula // of the last row
	triedText string
	instances map[methodDepth]int // so far, of the formula that is tried
}

type methodDepth struct {
	method string
	depth  int
}

const statsColumns = "  %5v  %8v  %-7v  %6v  %9v  %9v  %7v  %7v  %10v  %10v"

// StatsHeading returns the line that says which question the next lines belong to.
func (r *Report) StatsHeading() string {
	return "stats for " + phrase.Shorten(r.Formula, phrase.FormulaWidth)
}

// Add returns the lines for one more instance: its row, after the headings that it needs. The instances that a method
// solves at one depth are numbered, and a depth is not repeated from the row above.
func (t *StatsTable) Add(s logic.DepthStats) (lines []string) {
	depth := strconv.Itoa(s.Depth)
	if len(t.rows) == 0 || s.Tried != t.tried {
		lines = t.begin(s.Tried)
	} else if s.Depth == t.rows[len(t.rows)-1].Depth {
		depth = ""
	}
	key := methodDepth{s.Method, s.Depth}
	t.instances[key]++
	t.rows = append(t.rows, schema.DepthStats{
		Tried: t.triedText, Depth: s.Depth, Instance: t.instances[key], Method: s.Method,
		Blocks: s.Blocks, Variables: s.Variables, Gates: s.Gates, Kept: s.Kept, Learnt: s.Learnt,
		Work: s.Work.Seconds(), Seconds: seconds(s.Time),
	})
	return append(lines, fmt.Sprintf(statsColumns, depth, t.instances[key], s.Method,
		s.Blocks, s.Variables, s.Gates, s.Kept, s.Learnt, milliseconds(s.Work), milliseconds(s.Time)))
}

// begin returns the headings for the rows of a formula that is tried for a "?", or of the question itself if it is nil.
func (t *StatsTable) begin(tried *logic.Formula) (lines []string) {
	t.tried = tried
	t.triedText = ""
	t.instances = map[methodDepth]int{}
	if tried != nil {
		t.triedText = phrase.Shorten(tried.String(), phrase.FormulaWidth)
		lines = append(lines, "  trying "+t.triedText)
	}
	return append(lines, fmt.Sprintf(statsColumns,
		"depth", "instance", "method", "blocks", "variables", "gates", "kept", "learnt", "work ms", "time ms"))
}

// Finish puts the rows into a report, and returns the line that sums it up.
func (t *StatsTable) Finish(r *Report) string {
	r.stats = append([]schema.DepthStats{}, t.rows...)
	outcome := "undecided"
	if r.Verdict != logic.Unknown {
		outcome = "decided by " + r.method
	}
	work := "no work counted"
	if r.work > 0 {
		work = "work " + milliseconds(r.work) + " ms"
	}
	return fmt.Sprintf("  %s: depth %d, %s, time %s ms", outcome, r.Depth, work, milliseconds(r.Elapsed))
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()*1000) }

// seconds returns a time on the clock, to the microsecond.
func seconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1e6 }
