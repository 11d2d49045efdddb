package modelio

import (
	"slices"

	"sabot/logic"
)

// shaped returns the graph with the directions that the options give it, and without what they drop or what is no
// attack step in a directory. It shares what it does not change.
func (g *Graph) shaped(o Options) (*Graph, error) {
	if g.direction == unstated && !o.choosesDirection() {
		return nil, g.errorf(`the file does not say whether its edges are directed: ` +
			`give --directed or --undirected, or add "directed": true`)
	}
	isDirectory := !o.AllEdges && g.isFromBloodHound()
	if isDirectory {
		directory, err := g.asDirectory()
		if err != nil {
			return nil, err
		}
		g = directory
	}
	if o.Directed || o.Reverse {
		g = g.asArcs(o.Reverse)
	}
	if len(o.DropEdges)+len(o.DropStates) == 0 && !isDirectory {
		return g, nil
	}
	edges, err := g.picked(edgeRows, o.DropEdges, "--drop-edges", o)
	if err != nil {
		return nil, err
	}
	states, err := g.picked(stateRows, o.DropStates, "--drop-states", o)
	if err != nil {
		return nil, err
	}
	for row, l := range g.links {
		edges[row] = edges[row] || states[l.from] || states[l.to]
	}
	if isDirectory {
		if err := g.leaveOut(edges, o); err != nil {
			return nil, err
		}
	}
	if !slices.Contains(states, true) && !slices.Contains(edges, true) {
		return g, nil
	}
	return g.without(states, edges)
}

// asArcs makes every edge one arc, from the source that the file gives it to its target, or the other way.
func (g *Graph) asArcs(reverse bool) *Graph {
	arcs := *g
	arcs.direction = directed
	arcs.links = make([]link, len(g.links))
	for i, l := range g.links {
		arcs.links[i] = link{from: l.from, to: l.to, offset: l.offset}
		if reverse != l.turned {
			arcs.links[i].turn()
		}
	}
	return &arcs
}

// without leaves out some states and edges. The edges must include all of those states'.
func (g *Graph) without(states, edges []bool) (*Graph, error) {
	rest := &Graph{
		source: g.source, format: g.format, dialect: g.dialect,
		direction: g.direction, separator: g.separator, graph: g.graph,
	}
	places := make([]logic.State, len(g.ids))
	for s, id := range g.ids {
		places[s] = logic.State(len(rest.ids))
		if !states[s] {
			rest.ids = append(rest.ids, id)
		}
	}
	if rest.ids == nil {
		return nil, g.errorf("--drop-states leaves no state")
	}
	for _, s := range g.starts {
		if !states[s] {
			rest.starts = append(rest.starts, places[s])
		}
	}
	rest.lostPremise = make([]bool, len(rest.ids))
	for i, l := range g.links {
		switch {
		case !edges[i]:
			l.from, l.to = places[l.from], places[l.to]
			rest.links = append(rest.links, l)
		case !states[l.to] && l.from != l.to:
			rest.lostPremise[places[l.to]] = true
		}
	}
	rest.nodes = g.nodes.without(states)
	rest.edges = g.edges.without(edges)
	return rest, nil
}
