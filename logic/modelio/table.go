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
	folded  map[string][]*column // by their names in lower case
}

// maxSpellings bounds the spellings of a name that replace each other.
const maxSpellings = 8

// underscored are sabot's attributes whose names have two words.
var underscored = []string{"absent_cost", "add_cost", "removal_cost"}

// withUnderscore returns one of those names for what igraph, R or a person makes of it, as in addcost, add.cost or
// "Add Cost". It returns any other name as it is.
func withUnderscore(name string) string {
	word, isCost := strings.CutSuffix(strings.ToLower(name), "cost")
	if !isCost {
		return name
	}
	i := slices.Index(underscored, strings.TrimRight(word, " .-")+"_cost")
	if i >= 0 {
		return underscored[i]
	}
	return name
}

// column returns the column with exactly that name, which it adds if need be.
func (t *table) column(name string) *column {
	for _, c := range t.columns[:min(4, len(t.columns))] { // quicker than the map, and most files have no more
		if c.name == name {
			return c
		}
	}
	c := t.named[name]
	if c != nil {
		return c
	}
	own := withUnderscore(name)
	if own != name {
		return t.column(own)
	}
	return t.add(name)
}

// add adds a column whose name no other has.
func (t *table) add(name string) *column {
	if t.named == nil {
		t.named = map[string]*column{}
		t.folded = map[string][]*column{}
	}
	c := &column{name: name}
	key := strings.ToLower(name)
	others := t.folded[key]
	if len(others) < maxSpellings {
		c.spellings = slices.Clone(others)
		for _, other := range others {
			other.spellings = append(other.spellings, c)
		}
	}
	t.columns = append(t.columns, c)
	t.named[name] = c
	t.folded[key] = append(t.folded[key], c)
	return c
}

func (t *table) set(row int, name, value string) { t.column(name).set(row, value) }

// setAll sets attributes, which replace what the row had under those names in any letter case.
func (t *table) setAll(row int, attributes []attribute) {
	for i, a := range attributes {
		c := t.column(a.name)
		c.set(row, a.value)
		for _, other := range c.spellings {
			if !slices.ContainsFunc(attributes[:i], func(b attribute) bool { return b.name == other.name }) {
				other.set(row, "")
			}
		}
	}
}

// alias gives a column, if there is one, a second name. No more rows may be set.
func (t *table) alias(second, name string) {
	c := t.named[name]
	if c != nil {
		t.column(second).runs = c.runs
	}
}

// push appends by doubling. The built-in append grows a long slice by a quarter, and so copies it five times over.
func push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, 2*len(list)+1), list...)
	}
	return append(list, item)
}

// has reports whether a column has that name, in any letter case.
func (t *table) has(name string) bool { return t.folded[strings.ToLower(name)] != nil }

// values returns an attribute for each of n rows, or nil if no column has that name.
// Letter case only matters on a row that has a value of its own under several spellings.
func (t *table) values(name string, n int) []string {
	var values []string
	for _, exact := range []bool{false, true} { // the exact spelling comes last, and so wins
		for _, c := range t.folded[strings.ToLower(name)] {
			if (c.name == name) != exact {
				continue
			}
			own := make([]string, n)
			c.fill(own)
			for row, other := range values {
				if other != "" && (own[row] == "" || own[row] == c.usual) {
					own[row] = other
				}
			}
			values = own
		}
	}
	return values
}

// isNumeric reports whether some of the first n rows have an attribute, and all its values are numbers.
func (t *table) isNumeric(name string, n int) bool {
	c := t.named[name]
	return c != nil && c.summarise(n).Range != nil
}

// except returns a table that shares the columns but those named.
func (t *table) except(names ...string) (rest table) {
	rest.adopt(t, names...)
	return rest
}

// adopt shares another table's columns, except those named.
func (t *table) adopt(other *table, except ...string) {
	for _, c := range other.columns {
		if !containsFold(except, c.name) {
			own := t.column(c.name)
			own.runs = c.runs
			own.usual = c.usual
		}
	}
}

// without returns a table whose rows are those that are not dropped.
func (t *table) without(dropped []bool) (rest table) {
	places := make([]int32, len(dropped)+1) // by row: how many before it stay
	for row, gone := range dropped {
		places[row+1] = places[row]
		if !gone {
			places[row+1]++
		}
	}
	for _, c := range t.columns {
		kept := rest.column(c.name)
		kept.usual = c.usual
		for _, r := range c.disjoint(len(dropped)) {
			first := places[r.first]
			end := places[r.last+1]
			if first < end {
				kept.runs = push(kept.runs, run{first, end - 1, r.value})
			}
		}
	}
	return rest
}

// value returns an attribute of the graph.
func (t *table) value(name string) string { return at(t.values(name, 1), 0) }

// ofGraph returns the attributes of the graph.
func (t *table) ofGraph() []attribute { return t.rows(1).at(0) }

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

func (r rows) count() int { return len(r.start) - 2 }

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

// editable returns a table that shares the columns, but for those named, which may be added to.
func (t *table) editable(names ...string) table {
	own := t.except()
	for _, name := range names {
		c := own.column(name)
		c.runs = slices.Clone(c.runs)
	}
	return own
}
