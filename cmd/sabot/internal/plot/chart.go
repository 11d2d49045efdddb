// Package plot turns the results of sweeps into charts and tables.
package plot

import (
	"fmt"
	"slices"

	"sabot/cmd/sabot/internal/bench"
	"sabot/internal/collect"
)

// Options say what a chart shows. The zero value picks from what varies among the rows.
type Options struct {
	Title string
	X     string   // the parameter along a scaling or phase chart
	Y     string   // the measure of each run
	By    []string // the columns that tell series apart
	LogX  bool
}

// A Chart is one or more panels above each other.
type Chart struct {
	title  string
	panels []panel
}

type panel struct {
	x, y     axis
	series   []series
	ceiling  ceiling
	diagonal bool // both axes show the measure, and points are not joined
	common   bool // its one series stands for all of the chart's
}

type axis struct {
	label string
	log   bool
	whole bool // it counts something
	share bool // it runs from 0 to 1
}

type series struct {
	name   string
	points []point
}

// A point is a value at x, within a range from low to high.
type point struct {
	x, y, low, high float64
	atLeast         bool // y is the ceiling, since the runs did not finish
}

// Kinds lists the kinds of chart.
var Kinds = []string{"cactus", "scatter", "scaling", "phase"}

// New lays out a chart of one of the Kinds, from at least one row.
func New(kind string, rows []bench.Row, o Options) (*Chart, error) {
	g, err := o.gauge(rows)
	if err != nil {
		return nil, err
	}
	rows, err = g.measured(rows)
	if err != nil {
		return nil, err
	}
	var panels []panel
	switch kind {
	case "cactus":
		panels, err = o.cactus(rows, g)
	case "scatter":
		panels, err = o.scatter(rows, g)
	case "scaling":
		panels, err = o.along(rows, g.median(rows))
	case "phase":
		panels, err = o.phase(rows, g)
	default:
		err = fmt.Errorf("unknown chart %q", kind)
	}
	return &Chart{o.Title, panels}, err
}

// cactus shows how many instances each series solves within each value of the measure.
func (o Options) cactus(rows []bench.Row, measure gauge) ([]panel, error) {
	groups, err := o.groups(rows)
	p := panel{x: axis{label: "instances solved", log: o.LogX, whole: true}, y: measure.axis}
	if measure.limit != nil {
		p.ceiling = measure.ceiling(rows)
	}
	for _, g := range groups {
		var points []point
		solved := slices.DeleteFunc(slices.Clone(g.rows), func(r bench.Row) bool { return !succeeded(r) })
		for i, y := range measure.sorted(solved) {
			points = append(points, point{x: float64(i + 1), y: y, low: y, high: y})
		}
		p.series = append(p.series, series{fmt.Sprintf("%s (%d of %d)", g.name, len(points), len(g.rows)), points})
	}
	return []panel{p}, err
}

// scatter sets the measures of two series against each other, instance by instance.
func (o Options) scatter(rows []bench.Row, g gauge) ([]panel, error) {
	groups, err := o.groups(rows)
	if err != nil {
		return nil, err
	}
	if len(groups) != 2 {
		names := collect.Map(groups, func(g group) string { return g.name })
		return nil, fmt.Errorf("a scatter chart compares two series, but the rows have %d: %q; "+
			"pick two with --where solver=A,B", len(groups), firstFew(names))
	}
	across := groups[0]
	up := groups[1]
	p := panel{
		x: g.labelled(across.name + ", "), y: g.labelled(up.name + ", "),
		ceiling: g.ceiling(rows), diagonal: true,
	}
	partners := map[string]bench.Row{} // by question
	for _, row := range across.rows {
		partners[row.Question.Key()] = row
	}
	byVerdict := map[string][]point{}
	for _, row := range up.rows {
		partner, paired := partners[row.Question.Key()]
		if !paired {
			continue
		}
		y := p.ceiling.finite(g.of(row))
		pt := point{x: p.ceiling.finite(g.of(partner)), y: y, low: y, high: y, atLeast: !g.has(row) || !g.has(partner)}
		verdict := jointVerdict(partner, row)
		byVerdict[verdict] = append(byVerdict[verdict], pt)
	}
	for _, verdict := range []string{"true", "false", "unknown", disagreement} {
		if byVerdict[verdict] != nil {
			p.series = append(p.series, series{verdict, byVerdict[verdict]})
		}
	}
	if p.series == nil {
		return nil, fmt.Errorf("%s and %s have no instance in common", across.name, up.name)
	}
	return []panel{p}, nil
}

const disagreement = "DISAGREEMENT"

// jointVerdict returns what two runs together say of an instance.
func jointVerdict(a, b bench.Row) string {
	switch {
	case !a.Solved():
		return b.Verdict
	case b.Solved() && b.Verdict != a.Verdict:
		return disagreement
	}
	return a.Verdict
}
