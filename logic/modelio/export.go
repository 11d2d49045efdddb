package modelio

import (
	"maps"
	"slices"
	"strings"

	"sabot/logic"
)

// An Export is a graph that is ready to be written: wholly directed or wholly undirected, and with sabot's
// attributes spelt out, so that it means the same in every format and needs no options.
type Export struct {
	g          *Graph
	undirected bool
}

// FromModel returns a model's export.
func FromModel(m *logic.Model) *Export {
	parts := m.Parts()
	g := &Graph{source: source{name: "model"}, ids: parts.Names, links: make([]link, len(parts.Edges))}
	g.setProperties(m)
	// A state has two attributes for other names, and no file gives it more.
	labelled := make([]bool, len(g.ids))
	for _, label := range slices.Sorted(maps.Keys(parts.Labels)) {
		for _, s := range parts.Labels[label] {
			attribute := "label"
			if labelled[s] {
				attribute = "name"
			}
			g.nodes.set(int(s), attribute, label)
			labelled[s] = true
		}
	}
	for i, e := range parts.Edges {
		g.links[i] = link{from: e.From, to: e.To}
		g.setPrice(i, e.Cost, e.Absent)
	}
	return &Export{g: g}
}

// Export applies the options to the graph. It keeps the edges as they are listed, and every other attribute.
func (g *Graph) Export(o Options) (*Export, error) {
	o.Note = nil // nothing is merged or added yet
	m, err := g.Model(o)
	if err != nil {
		return nil, err
	}
	out := &Graph{source: source{name: g.name}, ids: g.ids}
	out.setProperties(m)
	out.graph.adopt(&g.graph, "initial", "absent_cost", "atoms")
	out.nodes.adopt(&g.nodes, "atoms")
	undirected := o.Undirected || len(g.links) > 0 && !slices.ContainsFunc(g.links, func(l link) bool { return !l.undirected })
	if err := out.copyEdges(g, o, undirected); err != nil {
		return nil, err
	}
	return &Export{out, undirected}, nil
}

// setProperties sets the attributes of the graph and the states that a model defines.
func (g *Graph) setProperties(m *logic.Model) {
	if s := m.Initial(); s != logic.NoState {
		g.graph.set(0, "initial", m.Name(s))
	}
	if m.HasAbsentCost() {
		g.graph.set(0, "absent_cost", m.AbsentCost().String())
	}
	var nowhere []string
	atoms := make([][]string, m.NumStates())
	for _, name := range m.Atoms() {
		states, _ := m.Atom(name)
		if len(states) == 0 {
			nowhere = append(nowhere, name)
		}
		for _, s := range states {
			atoms[s] = append(atoms[s], name)
		}
	}
	g.graph.set(0, "atoms", joinList(nowhere))
	for s, names := range atoms {
		g.nodes.set(s, "atoms", joinList(names))
	}
}

func (g *Graph) setPrice(row int, cost logic.Cost, absent bool) {
	g.edges.set(row, "cost", cost.String())
	if absent {
		g.edges.set(row, "absent", "true")
	}
}

// adopt shares another table's columns, except those named.
func (t *table) adopt(other *table, except ...string) {
	for _, c := range other.columns {
		if !containsFold(except, c.name) {
			t.column(c.name).runs = c.runs
		}
	}
}

// copyEdges lists the edges of another graph with the costs and loops that the options give them.
func (g *Graph) copyEdges(from *Graph, o Options, undirected bool) error {
	costs, err := from.costs(o)
	if err != nil {
		return err
	}
	absent, err := from.absent()
	if err != nil {
		return err
	}
	rows := from.edges.rows(len(from.links))
	add := func(i int, s, t logic.State) {
		row := len(g.links)
		g.links = push(g.links, link{from: s, to: t, undirected: undirected})
		priced := costs[i] != logic.Unit || absent[i]
		for _, a := range rows.at(i) {
			priced = priced || strings.EqualFold(a.name, "cost") || strings.EqualFold(a.name, "weight")
			if !strings.EqualFold(a.name, "cost") && !strings.EqualFold(a.name, "absent") {
				g.edges.set(row, a.name, a.value)
			}
		}
		if priced {
			g.setPrice(row, costs[i], absent[i])
		}
	}
	for i, l := range from.links {
		if o.Loops && l.from == l.to {
			continue
		}
		add(i, l.from, l.to)
		if l.twoWay(o) && !undirected {
			add(i, l.to, l.from)
		}
	}
	if o.Loops {
		for s := range logic.State(len(g.ids)) {
			g.setPrice(len(g.links), logic.Inf, false)
			g.links = push(g.links, link{from: s, to: s, undirected: undirected})
		}
	}
	return nil
}

// hasParallelEdges tells NetworkX whether it needs a multigraph.
func (e *Export) hasParallelEdges() bool {
	pairs := make([]int64, len(e.g.links))
	for i, l := range e.g.links {
		if e.undirected {
			l.from, l.to = min(l.from, l.to), max(l.from, l.to)
		}
		pairs[i] = int64(l.from)<<32 | int64(l.to)
	}
	slices.Sort(pairs)
	return len(slices.Compact(pairs)) < len(e.g.links)
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}
