// Package plot turns the results of sweeps into charts and tables.
package plot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/bench"
)

// Options say what a chart shows. The zero value picks from what varies among the rows.
type Options struct {
	Title string
	X     string   // the parameter along a scaling or phase chart
	By    []string // the columns that tell series apart
	CPU   bool     // show CPU time, not time on the clock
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
	limit    float64 // the time limit, if a run reached it
	diagonal bool    // both axes are times, and points are not joined
	common   bool    // its one series stands for all of the chart's
}

type axis struct {
	label string
	log   bool
}

type series struct {
	name   string
	points []point
}

// A point is a value at x, within a range from low to high.
type point struct {
	x, y, low, high float64
	atLeast         bool // y is the limit, since the runs did not finish
}

// Kinds lists the kinds of chart.
var Kinds = []string{"cactus", "scatter", "scaling", "phase"}

// New lays out a chart of one of the Kinds, from at least one row.
func New(kind string, rows []bench.Row, o Options) (*Chart, error) {
	var panels []panel
	var err error
	switch kind {
	case "cactus":
		panels, err = o.cactus(rows)
	case "scatter":
		panels, err = o.scatter(rows)
	case "scaling":
		panels, err = o.along(rows, o.medianTime)
	case "phase":
		panels, err = o.phase(rows)
	default:
		err = fmt.Errorf("unknown chart %q", kind)
	}
	return &Chart{o.Title, panels}, err
}

// resolution is the least time shown. It keeps a time of 0 on a logarithmic axis.
const resolution = 0.001

// seconds returns a run's time, which is infinite if it gave no verdict.
func (o Options) seconds(r bench.Row) float64 {
	switch {
	case !r.Solved():
		return math.Inf(1)
	case o.CPU:
		return max(r.CPUSeconds, resolution)
	}
	return max(r.Seconds, resolution)
}

func (o Options) timeAxis(prefix string) axis {
	if o.CPU {
		return axis{prefix + "CPU seconds", true}
	}
	return axis{prefix + "seconds", true}
}

// limit returns the time at which unfinished runs are drawn, or 0 if all finished.
func limit(rows []bench.Row) float64 {
	limit := 0.0
	for _, row := range rows {
		if !row.Solved() {
			limit = max(limit, row.Timeout, resolution)
		}
	}
	return limit
}

type group struct {
	name string
	rows []bench.Row
}

// groups splits the rows into series: by Options.By, or else by solver and by those of the others that vary.
func (o Options) groups(rows []bench.Row, others ...string) ([]group, error) {
	names := o.By
	if names == nil {
		names = append([]string{"solver", "as"}, others...)
	}
	var by []column
	for _, name := range names {
		c, err := findColumn(name)
		if err != nil {
			return nil, err
		}
		if name == "solver" || name == "as" || o.By != nil || len(c.values(rows)) > 1 {
			by = append(by, c)
		}
	}
	var groups []group
	places := map[string]int{}
	for _, row := range rows {
		name := seriesName(row, by)
		if _, ok := places[name]; !ok {
			places[name], groups = len(groups), append(groups, group{name: name})
		}
		groups[places[name]].rows = append(groups[places[name]].rows, row)
	}
	// Rows come in the order that their runs ended, which must not decide the colours.
	slices.SortFunc(groups, func(a, b group) int {
		for _, c := range by {
			x, y := c.of(a.rows[0]), c.of(b.rows[0])
			m, _ := strconv.ParseFloat(x, 64)
			n, _ := strconv.ParseFloat(y, 64)
			if order := cmp.Or(cmp.Compare(m, n), cmp.Compare(x, y)); order != 0 {
				return order
			}
		}
		return 0
	})
	return groups, nil
}

func seriesName(row bench.Row, by []column) string {
	var name string
	for _, c := range by {
		switch value := c.of(row); {
		case value == "":
		case c.name == "as":
			name += " on " + value
		case c.param || c.name == "seed":
			name += ", " + c.name + " " + value
		default:
			name += ", " + value
		}
	}
	return cmp.Or(strings.TrimLeft(name, ", "), "others")
}

// cactus shows how many instances each series solves within each time.
func (o Options) cactus(rows []bench.Row) ([]panel, error) {
	groups, err := o.groups(rows)
	p := panel{x: axis{"instances solved", o.LogX}, y: o.timeAxis(""), limit: limit(rows)}
	for _, g := range groups {
		var points []point
		for i, t := range o.sortedTimes(g.rows) {
			if !math.IsInf(t, 1) {
				points = append(points, point{x: float64(i + 1), y: t, low: t, high: t})
			}
		}
		p.series = append(p.series, series{fmt.Sprintf("%s (%d of %d)", g.name, len(points), len(g.rows)), points})
	}
	return []panel{p}, err
}

func (o Options) sortedTimes(rows []bench.Row) []float64 {
	times := make([]float64, len(rows))
	for i, row := range rows {
		times[i] = o.seconds(row)
	}
	slices.Sort(times)
	return times
}

// scatter sets the times of two series against each other, instance by instance.
func (o Options) scatter(rows []bench.Row) ([]panel, error) {
	groups, err := o.groups(rows)
	if err != nil {
		return nil, err
	}
	if len(groups) != 2 {
		var names []string
		for _, g := range groups[:min(len(groups), 12)] {
			names = append(names, g.name)
		}
		return nil, fmt.Errorf("a scatter chart compares two series, but the rows have %d: %q; pick two with --where solver=A,B",
			len(groups), names)
	}
	p := panel{x: o.timeAxis(groups[0].name + ", "), y: o.timeAxis(groups[1].name + ", "), limit: limit(rows), diagonal: true}
	across := map[string]bench.Row{}
	for _, row := range groups[0].rows {
		across[row.Question.Key()] = row
	}
	byVerdict := map[string][]point{}
	for _, up := range groups[1].rows {
		if row, ok := across[up.Question.Key()]; ok {
			x, y := o.seconds(row), o.seconds(up)
			verdict := row.Verdict
			if !row.Solved() {
				verdict = up.Verdict
			} else if up.Solved() && up.Verdict != verdict {
				verdict = "DISAGREEMENT"
			}
			atLeast := math.IsInf(x+y, 1)
			x, y = p.finite(x), p.finite(y)
			byVerdict[verdict] = append(byVerdict[verdict], point{x, y, y, y, atLeast})
		}
	}
	for _, verdict := range []string{"true", "false", "unknown", "DISAGREEMENT"} {
		if points := byVerdict[verdict]; points != nil {
			p.series = append(p.series, series{verdict, points})
		}
	}
	if p.series == nil {
		return nil, fmt.Errorf("%s and %s have no instance in common", groups[0].name, groups[1].name)
	}
	return []panel{p}, nil
}

// finite puts an unfinished run at the limit.
func (p panel) finite(seconds float64) float64 {
	if math.IsInf(seconds, 1) {
		return p.limit
	}
	return seconds
}

// A statistic sums up the runs at one value of a parameter. It also sets the panel's vertical axis.
type statistic func(p *panel, rows []bench.Row) (point, bool)

// along returns a panel for each statistic, against a parameter.
func (o Options) along(rows []bench.Row, statistics ...statistic) ([]panel, error) {
	x, others, err := o.parameter(rows)
	if err != nil {
		return nil, err
	}
	groups, err := o.groups(rows, others...)
	if err != nil {
		return nil, err
	}
	panels := slices.Repeat([]panel{{x: axis{x.name, o.LogX}}}, len(statistics))
	for _, g := range groups {
		at := map[float64][]bench.Row{}
		for _, row := range g.rows {
			value, err := strconv.ParseFloat(x.of(row), 64)
			if err != nil || math.IsNaN(value-value) || o.LogX && value <= 0 {
				return nil, fmt.Errorf("%s has %s %q, which has no place on the axis; leave it out with --where",
					row.Instance, x.name, x.of(row))
			}
			at[value] = append(at[value], row)
		}
		for i, summary := range statistics {
			s := series{name: g.name}
			for _, value := range slices.Sorted(maps.Keys(at)) {
				if pt, ok := summary(&panels[i], at[value]); ok {
					pt.x = value
					s.points = append(s.points, pt)
				}
			}
			panels[i].series = append(panels[i].series, s)
		}
	}
	return panels, nil
}

// parameter returns the column for the horizontal axis, and the names of the others that describe an instance.
func (o Options) parameter(rows []bench.Row) (x column, others []string, err error) {
	var varying []string
	for _, c := range columns() {
		if c.param && len(slices.DeleteFunc(c.values(rows), func(v string) bool { return v == "" })) > 1 {
			varying = append(varying, c.name)
		}
	}
	name := o.X
	switch {
	case name != "":
	case len(varying) == 0:
		return x, nil, errors.New("no parameter varies among the rows; sweep one, as in 'sabot bench grid --size 3..8'")
	case len(varying) > 1 && !slices.Contains(varying, "size"):
		return x, nil, fmt.Errorf("choose the horizontal axis with --x: %s", strings.Join(varying, " or "))
	default:
		name = varying[0]
	}
	x, err = findColumn(name)
	return x, append([]string{"family"}, slices.DeleteFunc(varying, func(v string) bool { return v == x.name })...), err
}

// medianTime ranges over the quartiles. Unfinished runs count as slower than all others.
func (o Options) medianTime(p *panel, rows []bench.Row) (point, bool) {
	p.y, p.limit = o.timeAxis("median "), max(p.limit, limit(rows))
	times := o.sortedTimes(rows)
	n := len(times)
	median := (times[(n-1)/2] + times[n/2]) / 2
	low, high := times[(n-1)/4], times[n-1-(n-1)/4]
	return point{y: p.finite(median), low: p.finite(low), high: p.finite(high), atLeast: math.IsInf(median, 1)}, true
}

// phase shows the share of true instances among those that any solver decided, since one solver alone may finish
// only the false ones. The share ranges over what the undecided instances could make it.
func (o Options) phase(rows []bench.Row) ([]panel, error) {
	verdicts := map[string]string{}
	for _, row := range rows {
		if row.Solved() {
			verdicts[row.Question.Key()] = row.Verdict
		}
	}
	shareTrue := func(p *panel, rows []bench.Row) (point, bool) {
		p.y = axis{label: "share of true instances"}
		count := map[string]float64{}
		for _, row := range rows {
			count[verdicts[row.Question.Key()]]++
		}
		yes, no, all := count["true"], count["false"], float64(len(rows))
		return point{y: yes / (yes + no), low: yes / all, high: (all - no) / all}, yes+no > 0
	}
	panels, err := o.along(rows, shareTrue, o.medianTime)
	if err != nil {
		return nil, err
	}
	top := &panels[0]
	if first := top.series[0].points; !slices.ContainsFunc(top.series, func(s series) bool { return !slices.Equal(s.points, first) }) {
		top.series, top.common = []series{{"all", first}}, true
	}
	return panels, nil
}
