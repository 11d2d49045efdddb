package modelio

import "strings"

// A Labelled is a DOT graph whose edges have labels, such as an automaton. It is no model: parallel edges stay apart.
type Labelled struct {
	Nodes  []string
	Edges  []LabelledEdge
	Starts []int // the nodes that a __start node points at
	graph  *Graph
}

// A LabelledEdge joins two nodes, by their indices.
type LabelledEdge struct {
	From, To int
	Label    string
}

// ParseLabelled reads a DOT digraph. Name is what messages call it.
func ParseLabelled(name, text string) (*Labelled, error) {
	g, err := parse(source{name: name, text: text}, DOT, Options{})
	if err != nil {
		return nil, err
	}
	l := &Labelled{Nodes: g.ids, graph: g}
	labels := g.edges.values("label", len(g.links))
	for i, link := range g.links {
		if link.undirected {
			return nil, g.edgeError(i, "it needs a direction: write digraph, and ->")
		}
		l.Edges = append(l.Edges, LabelledEdge{int(link.from), int(link.to), at(labels, i)})
	}
	for _, start := range g.starts {
		l.Starts = append(l.Starts, int(start))
	}
	return l, nil
}

// Attribute returns an attribute of the whole graph, or "".
func (l *Labelled) Attribute(name string) string { return strings.TrimSpace(l.graph.graph.value(name)) }

// EdgeError places a fault at an edge.
func (l *Labelled) EdgeError(edge int, err error) error { return l.graph.edgeError(edge, "%w", err) }
