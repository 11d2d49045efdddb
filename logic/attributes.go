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
// value. The attribute "id" is a state's id, and "label" any of its labels. It is an error if there is no such state,
// unless [Parts.AllowEmpty] is set. Do not modify the result.
func (m *Model) Having(attribute, value string) ([]State, error) {
	states, err := m.someHaving(attribute, value)
	if m.parts.AllowEmpty {
		return states, nil
	}
	return states, err
}

// Unmatched returns the error that [Parts.AllowEmpty] spares a test of an attribute, or nil. It is nil for any other
// formula.
func (m *Model) Unmatched(f *Formula) error {
	if f.Op != Attribute || !m.parts.AllowEmpty {
		return nil
	}
	if f.Relation != Equal {
		_, err := m.stateAttribute(f.Name) // values that are no numbers stay an error
		return err
	}
	_, err := m.someHaving(f.Name, f.Value)
	return err
}

// someHaving is Having for a caller who needs a state.
func (m *Model) someHaving(attribute, value string) ([]State, error) {
	if strings.EqualFold(attribute, "id") {
		s, found := m.ids.find(m.parts.Names, value)
		if found {
			return []State{s}, nil
		}
	}
	key := Formula{Op: Attribute, Name: attribute, Value: value}
	return scanOnce(m, key, func() ([]State, error) { return m.scanFor(attribute, value) })
}

// scanOnce returns what a pass over the states finds out for a formula without operands, and keeps it for next time.
func scanOnce[T any](m *Model, key Formula, scan func() (T, error)) (T, error) {
	cached, known := m.scanned.Load(key)
	if known {
		return cached.(T), nil
	}
	found, err := scan()
	if err == nil {
		m.scanned.Store(key, found)
	}
	return found, err
}

// valuesOf returns what a state has for an attribute, which is in the model's spelling.
func (m *Model) valuesOf(attribute string, s State) []string {
	if strings.EqualFold(attribute, "id") {
		return []string{m.Name(s)}
	}
	return m.StateAttributes().Values(attribute, int(s))
}

// scanFor answers Having by looking at every state.
func (m *Model) scanFor(typed, value string) ([]State, error) {
	attribute, err := m.stateAttribute(typed)
	if err != nil {
		return nil, err
	}
	isID := strings.EqualFold(attribute, "id")
	isLabel := strings.EqualFold(attribute, "label")
	mayBeList := !isID && !isLabel // a comma in a name separates nothing

	matches := map[string]bool{} // by each value that was met
	isMatch := func(text string) bool {
		match, met := matches[text]
		if !met {
			match = sameValue(text, value) || (mayBeList && hasItem(text, value))
			matches[text] = match
		}
		return match
	}
	var states []State
	if isLabel {
		states = slices.Clone(m.parts.Labels[value])
	}
	for s := range State(m.NumStates()) {
		if slices.ContainsFunc(m.valuesOf(attribute, s), isMatch) {
			states = append(states, s)
		}
	}
	if states == nil && len(matches) == 0 && m.isEdgeAttribute(attribute) {
		return nil, fmt.Errorf("%w%s", noStateHas(attribute, value, nil), onlyStatesHint)
	}
	if states == nil {
		return nil, noStateHas(attribute, value, slices.Sorted(maps.Keys(matches)))
	}
	slices.Sort(states)
	return slices.Clip(slices.Compact(states)), nil
}

// stateAttribute returns the model's spelling of an attribute that may be typed in another letter case.
func (m *Model) stateAttribute(typed string) (string, error) {
	known := m.StateAttributes().Names()
	if slices.Contains(known, typed) {
		return typed, nil
	}
	for _, name := range known {
		if strings.EqualFold(name, typed) {
			return name, nil
		}
	}
	if strings.EqualFold(typed, "id") || strings.EqualFold(typed, "label") {
		return typed, nil // every model has these
	}
	if m.isEdgeAttribute(typed) {
		return "", fmt.Errorf("no state has the attribute %.100q%s", typed, onlyStatesHint)
	}
	nearest, _ := Nearest(typed, known)
	return "", &UnknownNameError{Kind: "attribute", Name: typed, Nearest: nearest, Known: known}
}

const onlyStatesHint = "; edges have that attribute, but in a formula only those of states count"

func (m *Model) isEdgeAttribute(typed string) bool {
	isTyped := func(name string) bool { return strings.EqualFold(name, typed) }
	return isTyped("cost") || slices.ContainsFunc(m.EdgeAttributes().Names(), isTyped)
}

// noStateHas is the error for a value that is none of an attribute's values.
func noStateHas(attribute, value string, values []string) error {
	if len(values) == 0 {
		return fmt.Errorf("no state has %s=%.100q", attribute, value)
	}
	nearest, found := Nearest(value, values)
	if found {
		return fmt.Errorf("no state has %s=%.100q; did you mean %q?", attribute, value, nearest)
	}
	return fmt.Errorf("no state has %s=%.100q; its values are %s", attribute, value, ListNames(values))
}

// hasItem reports whether a text such as "web, db" lists a value, between commas or semicolons.
func hasItem(text, value string) bool {
	if !strings.ContainsAny(text, ",;") {
		return false
	}
	hasDecimalComma := number(strings.Replace(text, ",", ".", 1)) != nil
	if hasDecimalComma && number(value) != nil {
		return false // 2,5 is one number, and lists neither 2 nor 5
	}
	items := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' })
	return slices.ContainsFunc(items, func(item string) bool { return sameValue(strings.TrimSpace(item), value) })
}

// sameValue reports whether two texts are equal, or spell the same truth value or number.
func sameValue(a, b string) bool {
	if a == b {
		return true
	}
	if strings.EqualFold(a, "true") || strings.EqualFold(a, "false") {
		return strings.EqualFold(a, b)
	}
	x := number(a)
	y := number(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}

// number returns the exact value of a decimal, or nil.
func number(text string) *big.Rat {
	unsigned, _ := cutSign(text)
	_, _, isDecimal := splitDecimal(unsigned)
	if !isDecimal {
		return nil
	}
	x, _ := new(big.Rat).SetString(text)
	return x
}

// Where returns the states where an atom, an @state or a comparison holds. It reports false for any other formula, for
// a name that the model lacks, and for "removed", which play changes.
func (m *Model) Where(f *Formula) ([]State, bool) {
	switch f.Op {
	case Atom:
		return m.Atom(f.Name)
	case At:
		s, err := m.Lookup(f.Name)
		return []State{s}, err == nil
	case Attribute:
		states, err := m.Matching(f)
		return states, err == nil
	}
	return nil, false
}
