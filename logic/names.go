package logic

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// An UnknownNameError is a state, an atom or an attribute that the model does not have.
type UnknownNameError struct {
	Kind    string // "state", "atom" or "attribute"
	Name    string
	Nearest string   // what was probably meant, as it is written in a formula; may be empty
	Known   []string // the names of that kind
}

func (e *UnknownNameError) Error() string {
	text := fmt.Sprintf("unknown %s %.100q", e.Kind, e.Name)
	switch {
	case e.Nearest != "":
		return fmt.Sprintf("%s; did you mean %s?", text, e.Nearest)
	case len(e.Known) == 0:
		return fmt.Sprintf("%s; the model has no %ss", text, e.Kind)
	}
	return fmt.Sprintf("%s; the model's %ss are %s", text, e.Kind, ListNames(e.Known))
}

// ListNames quotes the first few names.
func ListNames(names []string) string {
	const shown = 8
	var quoted []string
	for _, name := range names[:min(shown, len(names))] {
		quoted = append(quoted, fmt.Sprintf("%.100q", name))
	}
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-shown)
	}
	return strings.Join(quoted, ", ")
}

// A nameIndex finds states by id. It is built only once scanning has cost about as much.
type nameIndex struct {
	scans  atomic.Int64
	once   sync.Once
	states map[string]State
}

// find returns the state with an id. It must be given the same ids each time.
func (x *nameIndex) find(ids []string, name string) (State, bool) {
	const maxScans = 16
	if x.scans.Add(1) <= maxScans {
		i := slices.Index(ids, name)
		return State(i), i >= 0
	}
	x.once.Do(func() {
		x.states = make(map[string]State, len(ids))
		for s, id := range ids {
			x.states[id] = State(s)
		}
	})
	s, ok := x.states[name]
	return s, ok
}

// Select returns the state that a user means by a name: the only one with that id or label, as for [Model.Resolve].
// If no state has the name and it reads ATTR=value, it is the only state that [Model.Having] gives.
func (m *Model) Select(name string) (State, error) {
	attribute, value, isPair := strings.Cut(name, "=")
	s, err := m.Resolve(name)
	_, unknown := errors.AsType[*UnknownNameError](err)
	if !unknown || !isPair {
		return s, err
	}
	attribute = strings.TrimSpace(attribute)
	value = strings.TrimSpace(value)
	states, err := m.someHaving(attribute, value)
	unquoted, quoteErr := strconv.Unquote(value)
	if err != nil && quoteErr == nil {
		states, err = m.someHaving(attribute, unquoted)
	}
	if err != nil {
		return NoState, err
	}
	if len(states) > 1 {
		return NoState, fmt.Errorf("%.100s fits the states %s; name one by its id, as in %s",
			name, m.listStates(states), m.byID(states[0]))
	}
	return states[0], nil
}

// Resolve is like [Model.Lookup], but refuses a name that is one state's id and another's label.
func (m *Model) Resolve(name string) (State, error) {
	s, err := m.Lookup(name)
	if err != nil {
		return NoState, err
	}
	others := slices.DeleteFunc(slices.Clone(m.parts.Labels[name]), func(t State) bool { return t == s })
	if len(others) == 0 {
		return s, nil
	}
	choice := m.byID(others[0])
	labelled, _ := m.Having("label", name)
	if len(labelled) == 1 {
		choice = (&Formula{Op: Attribute, Name: "label", Value: name}).String()
	}
	return NoState, fmt.Errorf("%.100q is the id of one state, and the label of %s; say which you mean, as in %s or %s",
		name, m.listStates(others), m.byID(s), choice)
}

// byID writes the formula that names a state beyond doubt.
func (m *Model) byID(s State) string {
	return (&Formula{Op: Attribute, Name: "id", Value: m.Name(s)}).String()
}

func (m *Model) listStates(states []State) string {
	ids := make([]string, len(states))
	for i, s := range states {
		ids[i] = m.Name(s)
	}
	return ListNames(ids)
}

// HasID reports whether some state has that id.
func (m *Model) HasID(id string) bool {
	_, found := m.ids.find(m.parts.Names, id)
	return found
}

// Lookup returns the state with that id or, failing that, the only state with that label.
func (m *Model) Lookup(name string) (State, error) {
	s, isID := m.ids.find(m.parts.Names, name)
	if isID {
		return s, nil
	}
	labelled := m.parts.Labels[name]
	switch len(labelled) {
	case 0:
		return NoState, m.unknownState(name)
	case 1:
		return labelled[0], nil
	default:
		return NoState, fmt.Errorf("the label %q is shared by the states %s; name one by its id, as in %s",
			name, m.listStates(labelled), m.byID(labelled[0]))
	}
}

// unknownState is the error for a name that is neither an id nor a label.
func (m *Model) unknownState(name string) error {
	err := &UnknownNameError{Kind: "state", Name: name, Known: m.parts.Names}
	labels := slices.Sorted(maps.Keys(m.parts.Labels))
	nearest, found := Nearest(name, slices.Concat(m.parts.Names, labels))
	if found {
		at := &Formula{Op: At, Name: nearest}
		err.Nearest = strings.TrimPrefix(at.String(), "@")
	}
	return err
}
