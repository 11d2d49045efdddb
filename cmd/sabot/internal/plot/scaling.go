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
	"sabot/internal/collect"
)

// A statistic sums up the runs at one value of a parameter. It also sets the panel's vertical axis. It reports
// false if the runs give no point.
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
	panels := slices.Repeat([]panel{{x: axis{label: x.name, log: o.LogX, whole: x.isWhole(rows)}}}, len(statistics))
	for _, g := range groups {
		at := map[float64][]bench.Row{}
		for _, row := range g.rows {
			value, err := strconv.ParseFloat(x.of(row), 64)
			isNumber := err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
			if !isNumber || (o.LogX && value <= 0) {
				return nil, fmt.Errorf("%s has %s %q, which has no place on the axis; leave it out with --where",
					row.Instance, x.name, x.of(row))
			}
			at[value] = append(at[value], row)
		}
		for i, summary := range statistics {
			s := series{name: g.name}
			for _, value := range slices.Sorted(maps.Keys(at)) {
				pt, ok := summary(&panels[i], at[value])
				if ok {
					pt.x = value
					s.points = append(s.points, pt)
				}
			}
			panels[i].series = append(panels[i].series, s)
		}
	}
	return panels, nil
}

// parameter returns the column for the horizontal axis, and the others that describe an instance.
func (o Options) parameter(rows []bench.Row) (x column, others []column, err error) {
	varying := slices.DeleteFunc(parameters(), func(c column) bool {
		given := slices.DeleteFunc(c.values(rows), func(value string) bool { return value == "" })
		return len(given) < 2
	})
	names := collect.Map(varying, func(c column) string { return c.name })
	usual, err := defaultParameter(names)
	if o.X == "" && err != nil {
		return x, nil, err
	}
	x, err = findColumn(cmp.Or(o.X, usual))
	along := x.name
	if slices.Contains(names, along) {
		x = varying[slices.Index(names, along)] // a depth that was asked for, and not one that a search came to
	} else if slices.Contains(Measures(), along) {
		along = usual // which the size of a QBF, say, stands in for
	}
	others = slices.DeleteFunc(varying, func(other column) bool { return other.name == along })
	return x, append([]column{familyColumn}, others...), err
}

// defaultParameter returns the size if that varies, or else the depth, or else the only parameter that does.
func defaultParameter(varying []string) (string, error) {
	switch {
	case slices.Contains(varying, "size"):
		return "size", nil
	case slices.Contains(varying, "depth"):
		return "depth", nil
	case len(varying) == 1:
		return varying[0], nil
	case len(varying) == 0:
		return "", errors.New("no parameter varies among the rows; sweep one, as in 'sabot bench grid --size 3..8'")
	}
	return "", fmt.Errorf("choose the horizontal axis with --x: %s", strings.Join(varying, " or "))
}

// median ranges over the quartiles. Unfinished runs count as higher than all others.
func (g gauge) median(all []bench.Row) statistic {
	top := g.ceiling(all)
	return func(p *panel, rows []bench.Row) (point, bool) {
		p.y = g.labelled("median ")
		p.ceiling = top
		values := g.sorted(rows)
		n := len(values)
		median := (values[(n-1)/2] + values[n/2]) / 2
		quarter := (n - 1) / 4
		low := top.finite(values[quarter])
		high := top.finite(values[n-1-quarter])
		return point{y: top.finite(median), low: low, high: high, atLeast: math.IsInf(median, 1)}, true
	}
}

// phase shows the share of true instances among those that any solver decided, since one solver alone may finish
// only the false ones. The share ranges over what the undecided instances could make it.
func (o Options) phase(rows []bench.Row, g gauge) ([]panel, error) {
	verdicts := map[string]string{}
	for _, row := range rows {
		if succeeded(row) {
			verdicts[row.Question.Key()] = row.Verdict
		}
	}
	shareTrue := func(p *panel, rows []bench.Row) (point, bool) {
		p.y = axis{label: "share of true instances", share: true}
		count := map[string]float64{}
		for _, row := range rows {
			count[verdicts[row.Question.Key()]]++
		}
		yes := count["true"]
		no := count["false"]
		all := float64(len(rows))
		return point{y: yes / (yes + no), low: yes / all, high: (all - no) / all}, yes+no > 0
	}
	panels, err := o.along(rows, shareTrue, g.median(rows))
	if err != nil {
		return nil, err
	}
	top := &panels[0]
	first := top.series[0].points
	differs := func(s series) bool { return !slices.Equal(s.points, first) }
	if !slices.ContainsFunc(top.series, differs) {
		top.series = []series{{"all", first}}
		top.common = true
	}
	return panels, nil
}
