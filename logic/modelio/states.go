package modelio

import (
	"cmp"
	"slices"
	"strings"

	"sabot/logic"
)

// atoms returns where each atom holds. The rules for a name replace what the file says of it, and add up.
func (g *Graph) atoms(o Options) (map[string][]logic.State, error) {
	atoms := map[string][]logic.State{}
	names, err := splitList(nil, g.graph.value("atoms"))
	if err != nil {
		return nil, g.errorf("atoms: %w", err)
	}
	for _, name := range names {
		atoms[strings.Clone(name)] = nil
	}
	for s, list := range g.nodes.values("atoms", len(g.ids)) {
		names, err = splitList(names[:0], list)
		if err != nil {
			return nil, g.rowError(stateRows, s, "atoms: %w", err)
		}
		for _, name := range names {
			atoms[strings.Clone(name)] = append(atoms[name], logic.State(s))
		}
	}
	for _, rule := range o.Atoms {
		atoms[rule.Name] = nil
	}
	for _, rule := range o.Atoms {
		add := func(s int) { atoms[rule.Name] = append(atoms[rule.Name], logic.State(s)) }
		if err := g.pick(stateRows, Rule{rule.Attribute, rule.Pattern}, "--atom "+rule.Name, o, add); err != nil {
			return nil, err
		}
	}
	return atoms, nil
}

// labels returns the states' other names.
func (g *Graph) labels() map[string][]logic.State {
	labels := map[string][]logic.State{}
	attributes := []string{"label", "name"}
	if g.dialect == MAL {
		attributes = attributes[:1] // a step's name is the same in every asset
	}
	for _, attribute := range attributes {
		for s, label := range g.nodes.values(attribute, len(g.ids)) {
			label = strings.TrimSpace(label)
			if label != "" && label != strings.TrimSpace(g.ids[s]) {
				labels[strings.Clone(label)] = append(labels[label], logic.State(s))
			}
		}
	}
	return labels
}

// keepsInitial fails if the initial state's id or label is in g, and not in what the options leave of it.
func (g *Graph) keepsInitial(rest *Graph, o Options) error {
	if len(o.DropStates) == 0 {
		return nil
	}
	name := cmp.Or(o.Initial, g.graph.value("initial"))
	has := func(g *Graph) bool { return slices.Contains(g.ids, name) || g.labels()[name] != nil }
	if name != "" && has(g) && !has(rest) {
		return g.errorf("--drop-states drops the initial state %.60q; choose another with --initial", name)
	}
	return nil
}

// withInitial makes the model. Only a model can look up a label or an attribute, so for those it is made twice.
func (g *Graph) withInitial(parts logic.Parts, o Options) (*logic.Model, error) {
	name, err := g.initialName(o)
	if err != nil {
		return nil, err
	}
	meansID := parts.Labels[name] == nil || o.Initial == "" && len(g.starts) > 0
	s := slices.Index(g.ids, name)
	if s >= 0 && name != "" && meansID {
		parts.Initial = logic.State(s)
		name = ""
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		return nil, g.errorf("%w", err)
	}
	if name == "" {
		return m, nil
	}
	parts.Initial, err = m.Select(name)
	if err != nil {
		return nil, g.errorf("initial: %w", err)
	}
	return logic.NewModel(parts)
}

// initialName returns the name of the initial state, or "". It is never guessed.
func (g *Graph) initialName(o Options) (string, error) {
	var names []string
	name := g.graph.value("initial")
	if name != "" {
		names = append(names, name)
	}
	for _, s := range g.starts {
		names = append(names, g.ids[s])
	}
	names = distinct(names)
	if len(names) > 1 && o.Initial == "" {
		return "", g.errorf("several states are marked initial: %s; choose one with --initial", brief(names))
	}
	return cmp.Or(o.Initial, at(names, 0)), nil
}
