package modelio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sabot/logic"
)

// fileAttributes are a table as a model sees it. A column is put in order when it is first asked for.
type fileAttributes struct {
	table     table
	n         int      // rows
	separator rune     // of the cells of the model's file, if it is a table
	ordered   sync.Map // from a name to its disjoint runs
}

// attributes returns the first n rows for a model, without the columns that the model has in another form.
// It is nil if there are no others, so that the model does not keep the source alive.
func (t *table) attributes(n int, except ...string) logic.Attributes {
	rest := t.except(except...)
	if rest.columns == nil {
		return nil
	}
	return &fileAttributes{table: rest, n: n}
}

func (a *fileAttributes) Names() []string { return a.table.names() }

func (a *fileAttributes) Values(name string, row int) []string {
	runs := a.runs(name)
	i, _ := slices.BinarySearchFunc(runs, int32(row), func(r run, row int32) int { return cmp.Compare(r.last, row) })
	if i == len(runs) || int(runs[i].first) > row || runs[i].value == "" {
		return nil
	}
	items, isList := markedList(name, runs[i].value)
	if isList {
		return items
	}
	return []string{runs[i].value}
}

// HasDecimalCommas reads a column of numbers by the rules for prices.
func (a *fileAttributes) HasDecimalCommas(name string) (bool, error) {
	values := a.table.values(name, a.n)
	commas := hasDecimalCommas(values)
	withoutMarks := strings.NewReplacer(",", "", ".", "")
	row := slices.IndexFunc(values, func(text string) bool {
		isRead := commas && isDecimal(withPoint(text))
		return strings.Contains(text, ",") && !isRead && isDecimal(withoutMarks.Replace(text))
	})
	if row < 0 && a.separator == ';' {
		row = thousandsPoint(values)
	}
	if row >= 0 {
		return false, fmt.Errorf("%s %.40q is ambiguous; write it with a decimal point and no thousands separator",
			name, values[row])
	}
	return commas, nil
}

func (a *fileAttributes) runs(name string) []run {
	known, isKnown := a.ordered.Load(name)
	if isKnown {
		return known.([]run)
	}
	var runs []run
	spellings := a.table.folded[strings.ToLower(name)]
	if len(spellings) == 1 {
		runs = spellings[0].disjoint(a.n)
	} else {
		runs = runsOf(a.table.values(name, a.n))
	}
	a.ordered.Store(name, runs)
	return runs
}

// tableOf returns a model's attributes as text.
func tableOf(attributes logic.Attributes, n int) *table {
	own, ok := attributes.(*fileAttributes)
	if ok {
		return &own.table
	}
	t := new(table)
	for _, name := range attributes.Names() {
		for row := range n {
			values := attributes.Values(name, row)
			if len(values) == 1 {
				t.set(row, name, values[0])
			} else if len(values) > 1 {
				t.set(row, name, jsonList(values))
			}
		}
	}
	return t
}
