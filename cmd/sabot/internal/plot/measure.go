package plot

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/bench"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/internal/collect"
)

// A measure is a column of numbers that a chart can show of each run.
type measure struct {
	name string // of the column
	axis
	least  float64 // that is shown, which keeps 0 on a logarithmic axis
	isCost bool    // it grows as a run goes on, so that an unfinished run has only a part of it
	ofQBF  bool    // it is the size of a QBF; else only sabot's runs have it, or all do

	limit func(bench.Row) float64 // of a time: what an unfinished run was allowed
}

var measures = []measure{
	{name: "seconds", axis: axis{label: "seconds", log: true}, least: 1e-3, isCost: true, limit: clockLimit},
	{name: "cpu_seconds", axis: axis{label: "CPU seconds", log: true}, least: 1e-3, isCost: true, limit: cpuLimit},
	{name: "work", axis: axis{label: "work in nominal seconds", log: true}, least: 1e-6, isCost: true},
	{name: "peak_bytes", axis: axis{label: "peak bytes", log: true, whole: true}, least: 1, isCost: true},
	{name: "depth", axis: axis{label: "depth", whole: true}},
	{name: "variables", axis: axis{label: "variables", log: true, whole: true}, least: 1, ofQBF: true},
	{name: "clauses", axis: axis{label: "clauses", log: true, whole: true}, least: 1, ofQBF: true},
	{name: "gates", axis: axis{label: "gates", log: true, whole: true}, least: 1, ofQBF: true},
	{name: "blocks", axis: axis{label: "blocks", whole: true}, ofQBF: true},
}

// Measures returns the columns that a chart can show.
func Measures() []string { return collect.Map(measures, func(m measure) string { return m.name }) }

func clockLimit(r bench.Row) float64 { return r.Timeout }

func hasCPULimit(r bench.Row) bool { return r.CPULimit > 0 }

// succeeded reports whether a run gave a verdict, and not one that is known to be wrong.
func succeeded(r bench.Row) bool { return r.Solved() && !r.Wrong() }

func cpuLimit(r bench.Row) float64 {
	if hasCPULimit(r) {
		return min(r.CPULimit, r.Timeout)
	}
	return r.Timeout
}

// A gauge reads a measure from rows.
type gauge struct {
	measure
	column column
}

// gauge returns that of Options.Y. The default is the time that the runs were limited in.
func (o Options) gauge(rows []bench.Row) (gauge, error) {
	name := o.Y
	if name == "" {
		name = "seconds"
		if slices.ContainsFunc(rows, hasCPULimit) {
			name = "cpu_seconds"
		}
	}
	i := slices.IndexFunc(measures, func(m measure) bool { return strings.EqualFold(m.name, name) })
	if i < 0 {
		return gauge{}, fmt.Errorf("--y takes %s; not %q", strings.Join(Measures(), ", "), name)
	}
	c, err := findColumn(measures[i].name)
	return gauge{measures[i], c}, err
}

// has reports whether a row holds the whole of the measure.
func (g gauge) has(r bench.Row) bool { return g.column.of(r) != "" && (succeeded(r) || !g.isCost) }

// of returns a run's measure, which is infinite if the run ended before that was known.
func (g gauge) of(r bench.Row) float64 {
	if !g.has(r) {
		return math.Inf(1)
	}
	value, _ := strconv.ParseFloat(g.column.of(r), 64)
	return max(value, g.least)
}

func (g gauge) sorted(rows []bench.Row) []float64 {
	values := collect.Map(rows, g.of)
	slices.Sort(values)
	return values
}

// measured returns the rows that have the measure, or would have had it if they had finished. It notes the others.
func (g gauge) measured(rows []bench.Row) ([]bench.Row, error) {
	if g.limit != nil {
		return rows, nil
	}
	if !slices.ContainsFunc(rows, g.has) {
		return nil, fmt.Errorf("no row has %s; 'sabot plot csv' shows what they have. "+
			"If an earlier release wrote them, run bench again with a new results file", g.name)
	}
	lacks := map[string]bool{} // the solvers that have finished a run without it
	gives := map[string]bool{}
	for _, row := range rows {
		lacks[row.Label()] = lacks[row.Label()] || succeeded(row) && !g.has(row)
		gives[row.Label()] = gives[row.Label()] || g.has(row)
	}
	kept := slices.DeleteFunc(slices.Clone(rows), func(r bench.Row) bool {
		isReported := r.Command == "" || g.column.of(r) != "" // other programs report no work and no depth
		wouldHave := !succeeded(r) && !g.ofQBF && isReported && (gives[r.Label()] || !lacks[r.Label()])
		return !g.has(r) && !wouldHave
	})
	if len(kept) < len(rows) {
		console.Note(fmt.Sprintf("left out %s without %s", phrase.Plural(len(rows)-len(kept), "row"), g.name))
	}
	return kept, nil
}

// labelled returns the measure's axis, with some words before its label.
func (g gauge) labelled(prefix string) axis {
	a := g.axis
	a.label = prefix + a.label
	return a
}

// A ceiling is where unfinished runs are drawn.
type ceiling struct {
	at      float64 // 0 if there are none
	isLimit bool    // it is the time limit; else it only lies above all that was measured
}

func (g gauge) ceiling(rows []bench.Row) ceiling {
	unfinished := slices.DeleteFunc(slices.Clone(rows), g.has)
	if len(unfinished) == 0 {
		return ceiling{}
	}
	if g.limit != nil {
		return ceiling{at: max(slices.Max(collect.Map(unfinished, g.limit)), g.least), isLimit: true}
	}
	highest := g.sorted(rows)[len(rows)-len(unfinished)-1]
	if g.log {
		return ceiling{at: 2 * highest}
	}
	return ceiling{at: math.Floor(1.1*highest) + 1}
}

// finite puts an unfinished run at the ceiling.
func (c ceiling) finite(value float64) float64 {
	if math.IsInf(value, 1) {
		return c.at
	}
	return value
}
