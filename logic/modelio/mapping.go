package modelio

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sabot/logic"
)

// An AtomRule makes an atom hold where a state's attribute contains a match. The attribute "id" is the state's name.
type AtomRule struct {
	Name, Attribute string
	Pattern         *regexp.Regexp
}

// ParseAtomRule reads NAME=ATTR:REGEXP.
func ParseAtomRule(text string) (AtomRule, error) {
	name, rest, _ := strings.Cut(text, "=")
	attribute, pattern, ok := strings.Cut(rest, ":")
	name, attribute = strings.TrimSpace(name), strings.TrimSpace(attribute)
	if !ok || name == "" || attribute == "" {
		return AtomRule{}, errors.New("write NAME=ATTR:REGEXP, as in 'db=label:^postgres'")
	}
	compiled, err := regexp.Compile(pattern)
	return AtomRule{name, attribute, compiled}, err
}

// costs returns the cost of each listed edge.
func (g *Graph) costs(o Options) ([]logic.Cost, error) {
	if fixed, err := logic.ParseCost(o.Cost); err == nil || strings.HasPrefix(o.Cost, "-") {
		if fixed == 0 {
			return nil, fmt.Errorf("--cost %s is not positive", o.Cost)
		}
		return slices.Repeat([]logic.Cost{fixed}, len(g.links)), nil
	}
	attributes, fallback := []string{"cost", "weight"}, cmp.Or(o.DefaultCost, logic.Unit)
	switch {
	case o.Cost != "":
		attributes, fallback = []string{o.Cost}, o.DefaultCost
		if err := g.require(&g.edges, o.Cost, "--cost", "edge"); err != nil {
			return nil, err
		}
	case g.format == DOT:
		attributes = attributes[:1] // there, weight is a layout hint
	}
	costs := make([]logic.Cost, len(g.links))
	for _, attribute := range attributes {
		if err := g.readCosts(costs, attribute, o.DefaultCost); err != nil {
			return nil, err
		}
	}
	unpriced := 0
	for i, cost := range costs {
		if cost != 0 {
			continue
		}
		if fallback == 0 {
			return nil, g.edgeError(i, "it has no %s; --default-cost N prices such edges", o.Cost)
		}
		costs[i] = fallback
		unpriced++
	}
	if g.isEdgeList() && o.DefaultCost == 0 && 0 < unpriced && unpriced < len(costs) {
		o.notef("the cost is blank, and so 1, in %s; --default-cost N changes that", count(unpriced, "row"))
	}
	return costs, nil
}

// readCosts fills in the costs that are still 0 from an attribute.
func (g *Graph) readCosts(costs []logic.Cost, attribute string, defaultCost logic.Cost) error {
	values := g.edges.values(attribute, len(costs))
	decimalComma := sync.OnceValue(func() bool { return hasDecimalCommas(values) })
	for i, value := range values {
		if value = strings.TrimSpace(value); costs[i] != 0 || value == "" {
			continue
		}
		cost, err := parsePrice(value, strings.Contains(value, ",") && decimalComma())
		switch {
		case err == nil:
			costs[i] = cost
		case !errors.Is(err, errZero) && !containsFold([]string{"NA", "N/A", "NaN", "null", "None"}, value):
			return g.edgeError(i, "%s %w (--cost chooses other costs)", attribute, err)
		case defaultCost == 0:
			return g.edgeError(i, "%s %w; --default-cost N prices such edges", attribute, err)
		default:
			costs[i] = defaultCost
		}
	}
	return nil
}

// require checks that some row has the attribute which a flag names.
func (g *Graph) require(t *table, attribute, flag, kind string) error {
	names := t.names()
	if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, attribute) }) {
		return nil
	}
	if kind == "state" {
		names = append([]string{"id"}, names...)
	}
	hint := cmp.Or(suggest(attribute, names), "; they have "+brief(names))
	return g.errorf("%s: no %s has the attribute %q%s", flag, kind, attribute, hint)
}

// absent returns, for each listed edge, whether it is only priced.
func (g *Graph) absent() ([]bool, error) {
	absent := make([]bool, len(g.links))
	for i, value := range g.edges.values("absent", len(absent)) {
		var err error
		if absent[i], err = parseBool(value); err != nil {
			return nil, g.edgeError(i, "absent: %w", err)
		}
	}
	return absent, nil
}

func (g *Graph) absentCost(o Options) (logic.Cost, error) {
	text := g.graph.value("absent_cost")
	if o.AbsentCost != 0 || text == "" {
		return o.AbsentCost, nil
	}
	cost, err := parsePrice(text, hasDecimalCommas([]string{text}))
	if err != nil {
		return 0, g.errorf("absent_cost %w", err)
	}
	return cost, nil
}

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
		if names, err = splitList(names[:0], list); err != nil {
			return nil, g.errorf("state %.100s: atoms: %w", g.ids[s], err)
		}
		for _, name := range names {
			atoms[strings.Clone(name)] = append(atoms[name], logic.State(s))
		}
	}
	for _, rule := range o.Atoms {
		delete(atoms, rule.Name)
	}
	for _, rule := range o.Atoms {
		states, err := g.matches(rule)
		if err != nil {
			return nil, err
		}
		atoms[rule.Name] = append(atoms[rule.Name], states...)
	}
	return atoms, nil
}

func (g *Graph) matches(rule AtomRule) ([]logic.State, error) {
	values := g.ids
	if !strings.EqualFold(rule.Attribute, "id") {
		if err := g.require(&g.nodes, rule.Attribute, "--atom "+rule.Name, "state"); err != nil {
			return nil, err
		}
		values = g.nodes.values(rule.Attribute, len(g.ids))
	}
	var states []logic.State
	for s, value := range values {
		if value != "" && rule.Pattern.MatchString(value) {
			states = append(states, logic.State(s))
		}
	}
	if states == nil {
		seen := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(values))), func(v string) bool { return v == "" })
		return nil, g.errorf("--atom %s matches no state: no %s contains a match of %s; the values are %s",
			rule.Name, rule.Attribute, rule.Pattern, brief(seen))
	}
	return states, nil
}

// labels returns the states' other names.
func (g *Graph) labels() map[string][]logic.State {
	labels := map[string][]logic.State{}
	for _, attribute := range []string{"label", "name"} {
		for s, label := range g.nodes.values(attribute, len(g.ids)) {
			if label = strings.TrimSpace(label); label != "" && label != strings.TrimSpace(g.ids[s]) {
				labels[strings.Clone(label)] = append(labels[label], logic.State(s))
			}
		}
	}
	return labels
}

// initial returns the name of the initial state, or "". It is never guessed.
func (g *Graph) initial(o Options) (string, error) {
	if o.Initial != "" {
		return o.Initial, nil
	}
	var names []string
	if name := g.graph.value("initial"); name != "" {
		names = append(names, name)
	}
	for _, s := range g.starts {
		names = append(names, g.ids[s])
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > 1 {
		return "", g.errorf("several states are marked initial: %s; choose one with --initial", brief(names))
	}
	return at(names, 0), nil
}
