package plot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/bench"
	"sabot/internal/collect"
)

// A group is the rows of one series.
type group struct {
	name string
	rows []bench.Row
}

// groups splits the rows into series: by Options.By, or else by solver and by those of the others that vary.
func (o Options) groups(rows []bench.Row, others ...column) ([]group, error) {
	by, err := o.groupingColumns(rows, others)
	if err != nil {
		return nil, err
	}
	var groups []group
	index := map[string]int{} // in groups
	for _, row := range rows {
		name := seriesName(row, by)
		i, known := index[name]
		if !known {
			i = len(groups)
			index[name] = i
			groups = append(groups, group{name: name})
		}
		groups[i].rows = append(groups[i].rows, row)
	}
	// Rows come in the order that their runs ended, which must not decide the colours.
	slices.SortFunc(groups, func(a, b group) int { return compareRows(a.rows[0], b.rows[0], by) })
	return groups, nil
}

func (o Options) groupingColumns(rows []bench.Row, others []column) ([]column, error) {
	names := o.By
	if o.By == nil {
		names = []string{"solver", "as"}
	} else {
		others = nil
	}
	var by []column
	for _, name := range names {
		c, err := findColumn(name)
		if err != nil {
			return nil, err
		}
		by = append(by, c)
	}
	for _, c := range others {
		if len(c.values(rows)) > 1 {
			by = append(by, c)
		}
	}
	return by, nil
}

// compareRows orders rows by some columns, numbers by their values. A word counts as 0.
func compareRows(a, b bench.Row, by []column) int {
	for _, c := range by {
		x, _ := strconv.ParseFloat(c.of(a), 64)
		y, _ := strconv.ParseFloat(c.of(b), 64)
		order := cmp.Or(cmp.Compare(x, y), cmp.Compare(c.of(a), c.of(b)))
		if order != 0 {
			return order
		}
	}
	return 0
}

// seriesName returns a name such as "auto on sdl, grid, demon 2".
func seriesName(row bench.Row, by []column) string {
	var name string
	for _, c := range by {
		value := c.of(row)
		if c.name == "method" && !row.Solved() {
			value = "no verdict"
		}
		if value == "" {
			continue
		}
		switch {
		case c.name == "as":
			name += " on " + value
		case c.param || c.name == "seed" || slices.Contains(Measures(), c.name):
			name += ", " + c.name + " " + value
		default:
			name += ", " + value
		}
	}
	return cmp.Or(strings.TrimLeft(name, ", "), "no "+strings.Join(namesOf(by), " or "))
}

func namesOf(columns []column) []string {
	return collect.Map(columns, func(c column) string { return c.name })
}
