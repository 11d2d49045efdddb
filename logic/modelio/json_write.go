package modelio

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// writeJSON puts each node and edge on a line of its own.
func (e *Export) writeJSON(w writer) {
	g := e.g
	w.put(`{"directed": `, strconv.FormatBool(!e.undirected), `, "multigraph": `, strconv.FormatBool(e.hasParallelEdges()))
	w.put(",\n", ` "graph": {`)
	w.jsonMembers("", g.graph.rows(1).at(0))
	w.put("},\n", ` "nodes": [`)
	nodes := g.nodes.renamed(nil, "id").rows(len(g.ids))
	for s, id := range g.ids {
		w.put(","[:min(s, 1)], "\n", `  {"id": `)
		w.jsonString(id)
		w.jsonMembers(", ", nodes.at(s))
		w.put("}")
	}
	w.put("],\n", ` "edges": [`)
	edges := g.edges.renamed(nil, "source", "target").rows(len(g.links))
	for i, l := range g.links {
		w.put(","[:min(i, 1)], "\n", `  {"source": `)
		w.jsonString(g.ids[l.from])
		w.put(`, "target": `)
		w.jsonString(g.ids[l.to])
		w.jsonMembers(", ", edges.at(i))
		w.put("}")
	}
	w.put("]}\n")
}

func (w writer) jsonMembers(separator string, attributes []attribute) {
	for _, a := range attributes {
		w.put(separator)
		separator = ", "
		w.jsonString(a.name)
		w.put(": ")
		if a.isNumber() || a.isTrue() {
			w.put(a.value)
		} else if a.name != "atoms" || !w.jsonList(a.value) {
			w.jsonString(a.value)
		}
	}
}

// jsonList writes text as a list of names, if it is one.
func (w writer) jsonList(text string) bool {
	items, err := splitList(nil, text)
	if err != nil {
		return false
	}
	w.put("[")
	for i, item := range items {
		w.put(", "[:2*min(i, 1)])
		w.jsonString(item)
	}
	w.put("]")
	return true
}

func (w writer) jsonString(text string) {
	quoted, _ := jsontext.AppendQuote(w.AvailableBuffer(), text) // it only complains of invalid UTF-8, which it replaces
	w.Write(quoted)
}
