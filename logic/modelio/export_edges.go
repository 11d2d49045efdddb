package modelio

import (
	"slices"

	"sabot/logic"
)

// addEdge lists the model's edge at an index, with its other attributes. Unless priced is set, a cost of 1 is left out.
func (e *Export) addEdge(i int, attributes rows, priced bool) {
	g := e.g
	a := e.model.Arena()
	edge := e.model.Edges()[i]
	row := len(e.g.links)
	g.links = push(g.links, link{from: edge.From, to: edge.To, undirected: edge.Link || e.undirected})
	isInFile := edge.ID > 0 && int(edge.ID) <= attributes.count()
	if isInFile {
		for _, other := range attributes.at(int(edge.ID) - 1) {
			g.edges.set(row, other.name, other.value)
		}
	}
	mayBeUnchosen := isInFile && int(edge.ID) <= len(e.unpriced)
	isUnchosen := mayBeUnchosen && e.unchosen.edges[edge.ID-1]
	if isUnchosen && edge.Cost == logic.Unit {
		e.unpriced[edge.ID-1] = true
	} else if priced || edge.Cost != logic.Unit || edge.Absent {
		g.edges.set(row, "cost", edge.Cost.String())
	}
	if edge.Absent {
		g.edges.set(row, "absent", "true")
	}
	arc := a.Arc(i)
	addCost := a.AddCost(arc.Own)
	if addCost != edge.Cost {
		g.edges.set(row, "add_cost", addCost.String())
	}
	e.setNeeds(row, arc)
	if edge.Link && !e.undirected {
		g.edges.set(row, "directed", "false")
	}
}

// setNeeds lists the named switches that an edge's arc needs.
func (e *Export) setNeeds(row int, arc logic.Arc) {
	a := e.model.Arena()
	var needs []string
	for _, x := range arc.Shared {
		e.hasVia = e.hasVia || a.IsVia(arc, x)
		if a.Kind(x) == logic.NameSwitch {
			needs = append(needs, a.Name(x))
		}
	}
	if needs != nil {
		e.g.edges.set(row, "needs", joinList(needs))
	}
}

// otherAttributes returns those of n edges that a model does not define.
func otherAttributes(edges *table, n int) rows {
	others := edges.except(ownOfEdges...)
	return others.rows(n)
}

// inFileOrder returns the model's listed edges by their index, with each link once, in the direction of the file.
func (g *Graph) inFileOrder(m *logic.Model) []int32 {
	order := slices.Repeat([]int32{-1}, 2*len(g.links)) // each edge of the file, and then its way back
	for i, edge := range m.Edges() {
		row := int(edge.ID) - 1
		if row < 0 || row >= len(g.links) {
			continue
		}
		switch {
		case edge.From == g.links[row].from:
			order[2*row] = int32(i)
		case !edge.Link:
			order[2*row+1] = int32(i)
		}
	}
	return slices.DeleteFunc(order, func(i int32) bool { return i < 0 })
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

// edgesFor returns the edges' attributes under names that a format allows. In a multigraph NetworkX takes "key" for
// its own, and makes one edge of those that share it.
func (e *Export) edgesFor(multigraph bool, spell func(string) string, reserved ...string) *table {
	if multigraph {
		reserved = append(reserved, "key")
	}
	return e.g.edges.renamed(spell, reserved...)
}
