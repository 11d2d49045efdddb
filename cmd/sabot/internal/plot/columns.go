package plot

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"sabot/cmd/sabot/internal/bench"
	"sabot/cmd/sabot/internal/family"
	"sabot/internal/collect"
	"sabot/logic/modelio"
)

// A column is one way to read a row: to filter by, to group by, or to tabulate.
type column struct {
	name  string
	param bool
	of    func(bench.Row) string
}

var familyColumn = column{name: "family", of: func(r bench.Row) string { return r.Family }}

// parameters returns a column for each parameter, as it was asked for.
func parameters() []column {
	return collect.Map(family.Params, func(p family.Param) column {
		return column{p.Name, true, func(r bench.Row) string { return r.Params[p.Name] }}
	})
}

func columns() []column {
	all := []column{{name: "instance", of: func(r bench.Row) string { return r.Instance }}, familyColumn}
	for _, c := range parameters() {
		switch c.name {
		case "depth": // is among the measures
		case "blocks":
			all = append(all, column{c.name, true, blocksOf})
		default:
			all = append(all, c)
		}
	}
	return append(all, []column{
		{name: "seed", of: func(r bench.Row) string { return strconv.FormatUint(r.Seed, 10) }},
		{name: "as", of: func(r bench.Row) string { return r.As }},
		{name: "solver", of: func(r bench.Row) string { return r.Solver }},
		{name: "status", of: func(r bench.Row) string { return string(r.Status) }},
		{name: "verdict", of: func(r bench.Row) string { return r.Verdict }},
		{name: "seconds", of: func(r bench.Row) string { return decimal(r.Seconds) }},
		{name: "cpu_seconds", of: func(r bench.Row) string { return decimal(r.CPUSeconds) }},
		{name: "peak_bytes", of: func(r bench.Row) string { return strconv.FormatInt(r.PeakBytes, 10) }},
		{name: "timeout", of: func(r bench.Row) string { return decimal(r.Timeout) }},
		{name: "method", of: func(r bench.Row) string { return r.Method }},
		{name: "depth", of: func(r bench.Row) string { return optional(r.Depth) }},
		{name: "work", of: func(r bench.Row) string { return optional(r.Work) }},
		{name: "variables", of: func(r bench.Row) string { return optional(r.Variables) }},
		{name: "clauses", of: func(r bench.Row) string { return optional(r.Clauses) }},
		{name: "gates", of: func(r bench.Row) string { return optional(r.Gates) }},
		{name: "cpu_limit", of: func(r bench.Row) string { return decimal(r.CPULimit) }},
	}...)
}

// blocksOf returns the parameter of a random QBF, whatever its form, and else the blocks that were counted.
func blocksOf(r bench.Row) string { return cmp.Or(r.Params["blocks"], optional(r.Blocks)) }

// optional returns "" for a number that was not measured.
func optional[N int | float64](n *N) string {
	if n == nil {
		return ""
	}
	return decimal(float64(*n))
}

// isWhole reports whether the column holds only whole numbers.
func (c column) isWhole(rows []bench.Row) bool {
	return !slices.ContainsFunc(rows, func(r bench.Row) bool { return strings.Contains(c.of(r), ".") })
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func findColumn(name string) (column, error) {
	var names []string
	for _, c := range columns() {
		if strings.EqualFold(c.name, name) {
			return c, nil
		}
		names = append(names, c.name)
	}
	return column{}, fmt.Errorf("unknown column %q; the columns are %s", name, strings.Join(names, ", "))
}

// values returns what the column holds, each once, in the order of the rows.
func (c column) values(rows []bench.Row) []string {
	var values []string
	seen := map[string]bool{}
	for _, row := range rows {
		value := c.of(row)
		if !seen[value] {
			seen[value] = true
			values = append(values, value)
		}
	}
	return values
}

// Where keeps the rows that meet a condition such as "solver=auto,qbf" or "size=4..8".
func Where(rows []bench.Row, condition string) ([]bench.Row, error) {
	name, text, ok := strings.Cut(condition, "=")
	if !ok {
		return nil, fmt.Errorf("--where %q is not like solver=auto", condition)
	}
	c, err := findColumn(strings.TrimSpace(name))
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{strings.ToLower(text): true}
	list, _ := family.ParseList(text) // what is no list, such as a path with "..", stands for itself
	for _, value := range list {
		wanted[value] = true
	}
	kept := slices.DeleteFunc(slices.Clone(rows), func(r bench.Row) bool { return !wanted[strings.ToLower(c.of(r))] })
	if len(kept) == 0 {
		values := c.values(rows)
		return nil, fmt.Errorf("no row has %s; some values of %s are %q", condition, c.name, firstFew(values))
	}
	return kept, nil
}

// firstFew returns as many names as a message lists.
func firstFew(names []string) []string { return names[:min(len(names), 12)] }

// WriteRows writes the rows as CSV, with a column for each parameter that one of them has.
func WriteRows(w io.Writer, rows []bench.Row) error {
	used := slices.DeleteFunc(columns(), func(c column) bool {
		return c.param && !slices.ContainsFunc(rows, func(r bench.Row) bool { return c.of(r) != "" })
	})
	records := make([][]string, 1+len(rows))
	for _, c := range used {
		records[0] = append(records[0], c.name)
		for i, row := range rows {
			records[1+i] = append(records[1+i], modelio.TextCell(c.of(row)))
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}
