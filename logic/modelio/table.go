package modelio

import (
	"slices"
	"strings"
)

// A table holds the attributes of the states, of the edges, or of the graph, which is row 0.
// It is sparse, and an empty value is a missing one.
type table struct {
	columns []*column // in order of first use
	named   map[string]*column
}

// A column is one attribute. Where its runs overlap, the later one wins.
type column struct {
	name string
	runs []run
}

// A run gives the rows from first to last one value.
type run struct {
	first, last int32
	value       string
}

// column returns the column with exactly that name, which it adds if need be.
func (t *table) column(name string) *column {
	for _, c := range t.columns[:min(4, len(t.columns))] { // quicker than the map, and most files have no more
		if c.name == name {
			return c
		}
	}
	c := t.named[name]
	if c == nil {
		if t.named == nil {
			t.named = map[string]*column{}
		}
		c = &column{name: name}
		t.columns, t.named[name] = append(t.columns, c), c
	}
	return c
}

func (t *table) set(row int, name, value string) { t.column(name).set(row, value) }

func (t *table) setAll(row int, attributes []attribute) {
	for _, a := range attributes {
		t.set(row, a.name, a.value)
	}
}

func (c *column) set(row int, value string) {
	if n := len(c.runs); n > 0 && int(c.runs[n-1].last) == row-1 && c.runs[n-1].value == value {
		c.runs[n-1].last++
		return
	}
	c.runs = push(c.runs, run{int32(row), int32(row), value})
}

// push appends by doubling. The built-in append grows a long slice by a quarter, and so copies it five times over.
func push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, 2*len(list)+1), list...)
	}
	return append(list, item)
}

// values returns an attribute for each of n rows, or nil if no column has that name.
// Letter case only matters on a row that has the name in several spellings.
func (t *table) values(name string, n int) []string {
	var values []string
	for _, exact := range []bool{false, true} {
		for _, c := range t.columns {
			if (c.name == name) == exact && strings.EqualFold(c.name, name) {
				if values == nil {
					values = make([]string, n)
				}
				c.fill(values)
			}
		}
	}
	return values
}

func (c *column) fill(values []string) {
	for _, r := range c.runs {
		for row := int(r.first); row <= int(r.last) && row < len(values); row++ {
			values[row] = r.value
		}
	}
}

// disjoint returns the column's first n rows as runs that are in order and do not overlap.
func (c *column) disjoint(n int) []run {
	tidy, end := true, int32(0)
	for _, r := range c.runs {
		tidy, end = tidy && r.first >= end && int(r.last) < n, r.last+1
	}
	if tidy {
		return c.runs
	}
	values := make([]string, n)
	c.fill(values)
	var flat column
	for row, value := range values {
		flat.set(row, value)
	}
	return flat.runs
}

// value returns an attribute of the graph.
func (t *table) value(name string) string { return at(t.values(name, 1), 0) }

// at indexes what values returned.
func at(values []string, row int) string {
	if values == nil {
		return ""
	}
	return values[row]
}

// names returns the attributes that some row has.
func (t *table) names() []string {
	var names []string
	for _, c := range t.columns {
		if slices.ContainsFunc(c.runs, func(r run) bool { return r.value != "" }) {
			names = append(names, c.name)
		}
	}
	return names
}

// An attribute is one value of a row.
type attribute struct{ name, value string }

// rows holds a table's values row by row, for writing.
type rows struct {
	attributes []attribute
	start      []int
}

func (r rows) at(row int) []attribute { return r.attributes[r.start[row]:r.start[row+1]] }

// rows returns the first n rows, in memory that follows the number of values.
func (t *table) rows(n int) rows {
	each := func(visit func(row int32, a attribute)) {
		for _, c := range t.columns {
			for _, r := range c.disjoint(n) {
				for row := r.first; row <= r.last && r.value != ""; row++ {
					visit(row, attribute{c.name, r.value})
				}
			}
		}
	}
	next := make([]int, n+2) // next[row+1] is where the row's next value goes, and so at last where the row ends
	each(func(row int32, _ attribute) { next[row+2]++ })
	for row := range n {
		next[row+2] += next[row+1]
	}
	attributes := make([]attribute, next[n+1])
	each(func(row int32, a attribute) {
		attributes[next[row+1]] = a
		next[row+1]++
	})
	return rows{attributes, next}
}
