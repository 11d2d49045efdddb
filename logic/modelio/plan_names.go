package modelio

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sabot/logic"
)

// loosely returns what stays of a cell when a spreadsheet, or a person, changes its letter case, its spaces or the
// spelling of its number.
func loosely(cell string) string {
	cell = strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(cell))), " ")
	number, isNumber := logic.NormalDecimal(withPoint(cell))
	if isNumber {
		return number
	}
	return cell
}

// A glossary finds things by the names in a plan's cells.
type glossary[T comparable] struct {
	names  []string
	things []T
	exact  map[string][]T
	loose  map[string][]T // made once a name is not found as it is
}

func (g *glossary[T]) add(name string, thing T) {
	if g.exact == nil {
		g.exact = map[string][]T{}
	}
	name = strings.TrimSpace(name)
	g.names = append(g.names, name)
	g.things = append(g.things, thing)
	g.exact[name] = append(g.exact[name], thing)
}

// find returns the things that have a name, or else those that loosely have it. The name may follow the apostrophe
// that keeps a number such as 1.10 text.
func (g *glossary[T]) find(name string) []T {
	for _, spelling := range []string{name, strings.TrimPrefix(name, "'")} {
		if g.exact[spelling] != nil {
			return g.exact[spelling]
		}
	}
	if g.loose == nil {
		g.loose = map[string][]T{}
		for i, known := range g.names {
			key := loosely(known)
			g.loose[key] = append(g.loose[key], g.things[i])
		}
	}
	return g.loose[loosely(name)]
}

// stateNames find the states that a plan names.
type stateNames struct {
	model      *logic.Model
	ids, shown glossary[logic.State]
	labels     glossary[logic.State]
}

func newStateNames(m *logic.Model) *stateNames {
	n := &stateNames{model: m}
	display := m.DisplayNames()
	for i, label := range m.Labels() {
		s := logic.State(i)
		n.ids.add(m.Name(s), s)
		n.shown.add(display.Name(s), s)
		if label != "" {
			n.labels.add(label, s)
		}
	}
	return n
}

// called returns the states that a name may mean: as sabot writes it, or else as an id or a label.
func (n *stateNames) called(name string) []logic.State {
	if n.shown.exact[name] != nil {
		return n.shown.exact[name]
	}
	states := slices.Concat(n.ids.exact[name], n.labels.exact[name])
	if states == nil {
		states = slices.Concat(n.shown.find(name), n.ids.find(name), n.labels.find(name))
	}
	slices.Sort(states)
	return slices.Compact(states)
}

// find returns the state in a row's "source", "target" or "state", given the id that the row has for it, if any.
func (n *stateNames) find(row planRow, role, id string) (logic.State, error) {
	name := row.cell(role)
	var states []logic.State
	if name != "" {
		states = n.called(name)
	}
	if id != "" {
		named := states
		states = n.ids.find(id)
		isNamed := func(s logic.State) bool { return slices.Contains(named, s) }
		switch {
		case states == nil:
			return 0, row.fault("no state has the %s_id %.100q; without that column, the names decide", role, id)
		case slices.ContainsFunc(states, isNamed):
			states = slices.DeleteFunc(slices.Clone(states), func(s logic.State) bool { return !isNamed(s) })
		case named != nil:
			return 0, row.fault("the %s %.100q has the id %.100q, and not %.100q; without the column %[1]s_id, "+
				"the names decide", role, name, n.model.Name(named[0]), id)
		}
	}
	switch {
	case name == "" && id == "":
		return 0, row.fault("this row has no %s", role)
	case len(states) == 0:
		return 0, row.fault("the %s %.100q is no state of the model%s", role, name, suggest(name, n.shown.names))
	case len(states) > 1:
		return 0, row.fault("the %s fits the states with the ids %.100q and %.100q; give one in a column %[1]s_id",
			role, n.model.Name(states[0]), n.model.Name(states[1]))
	}
	return states[0], nil
}
