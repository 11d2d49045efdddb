package logic

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// Attributes are what a file says of its states, or of its edges, a row for each. They must be safe for concurrent use.
type Attributes interface {
	// Names returns the attributes that some row has.
	Names() []string
	// Values returns an attribute's value in a row, or the items if it is a list, or nothing if the row lacks it.
	Values(name string, row int) []string
}

// A Table holds attributes by name and then by row. A column may be too short.
type Table map[string][][]string

// Names returns the columns in alphabetical order.
func (t Table) Names() []string { return slices.Sorted(maps.Keys(t)) }

// Values returns one cell.
func (t Table) Values(name string, row int) []string {
	if row >= len(t[name]) {
		return nil
	}
	return t[name][row]
}

// StateAttributes returns the states' attributes, by state.
func (m *Model) StateAttributes() Attributes { return orEmpty(m.parts.StateAttributes) }

// EdgeAttributes returns the edges' attributes, by Edge.ID-1.
func (m *Model) EdgeAttributes() Attributes { return orEmpty(m.parts.EdgeAttributes) }

func orEmpty(a Attributes) Attributes {
	if a == nil {
		return Table(nil)
	}
	return a
}

// Having returns the states whose attribute has a value, or is a list that has it. Numbers and truth values compare by
// value. The attribute "id" is a state's id, and "label" any of its labels. It is an error if there is no such state.
// Do not modify the result.
func (m *Model) Having(attribute, value string) ([]State, error) {
	if strings.EqualFold(attribute, "id") {
		if s, ok := m.ids.find(m.parts.Names, value); ok {
			return []State{s}, nil
		}
	}
	key := [2]string{attribute, value}
	if states, known := m.having.Load(key); known {
		return states.([]State), nil
	}
	states, err := m.scanFor(attribute, value)
	if err == nil {
		m.having.Store(key, states)
	}
	return states, err
}

func (m *Model) scanFor(attribute, value string) ([]State, error) {
	isID, isLabel := strings.EqualFold(attribute, "id"), strings.EqualFold(attribute, "label")
	attributes := m.StateAttributes()
	known := attributes.Names()
	if !slices.Contains(known, attribute) {
		i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, attribute) })
		if i >= 0 {
			attribute = known[i]
		} else if !isID && !isLabel {
			nearest, _ := Nearest(attribute, known)
			return nil, &UnknownNameError{Kind: "attribute", Name: attribute, Nearest: nearest, Known: known}
		}
	}
	var states []State
	if isLabel {
		states = slices.Clone(m.parts.Labels[value])
	}
	matches := map[string]bool{} // by each value that was met
	for s := range State(m.NumStates()) {
		values := attributes.Values(attribute, int(s))
		if isID {
			values = []string{m.Name(s)}
		}
		for _, v := range values {
			if _, met := matches[v]; !met {
				matches[v] = sameValue(v, value) || !isID && !isLabel && hasItem(v, value)
			}
			if matches[v] {
				states = append(states, s)
				break
			}
		}
	}
	if states != nil {
		slices.Sort(states)
		return slices.Clip(slices.Compact(states)), nil
	}
	values := slices.Sorted(maps.Keys(matches))
	if nearest, ok := Nearest(value, values); ok {
		return nil, fmt.Errorf("no state has %s=%.100q; did you mean %q?", attribute, value, nearest)
	}
	if values == nil {
		return nil, fmt.Errorf("no state has %s=%.100q", attribute, value)
	}
	return nil, fmt.Errorf("no state has %s=%.100q; its values are %s", attribute, value, listNames(values))
}

// hasItem reports whether a text such as "web, db" lists a value, between commas or semicolons.
func hasItem(text, value string) bool {
	if !strings.ContainsAny(text, ",;") || number(strings.Replace(text, ",", ".", 1)) != nil && number(value) != nil {
		return false // 2,5 is a number
	}
	items := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' })
	return slices.ContainsFunc(items, func(item string) bool { return sameValue(strings.TrimSpace(item), value) })
}

func sameValue(a, b string) bool {
	if a == b {
		return true
	}
	if strings.EqualFold(a, "true") || strings.EqualFold(a, "false") {
		return strings.EqualFold(a, b)
	}
	x, y := number(a), number(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}

// number returns the exact value of a decimal, or nil.
func number(text string) *big.Rat {
	unsigned, _ := cutSign(text)
	if _, _, ok := splitDecimal(unsigned); !ok {
		return nil
	}
	x, _ := new(big.Rat).SetString(text)
	return x
}
