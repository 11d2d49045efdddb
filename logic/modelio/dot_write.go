package modelio

import (
	"fmt"
	"strings"
)

func (e *Export) writeDOT(w writer) error {
	g, kind, arrow := e.g, "digraph", " -> "
	if e.undirected {
		kind, arrow = "graph", " -- "
	}
	w.put(kind, " {\n")
	for _, a := range g.graph.rows(1).at(0) {
		w.put("  ", dotID(a.name), "=", dotID(a.value), ";\n")
	}
	names, nodes := make([]string, len(g.ids)), g.nodes.rows(len(g.ids))
	for s, id := range g.ids {
		if strings.HasPrefix(id, startPrefix) || strings.Contains(id, "\r") {
			return fmt.Errorf("DOT cannot have a state named %.100q", id)
		}
		names[s] = dotID(id)
		w.put("  ", names[s])
		w.dotAttributes(nodes.at(s))
	}
	edges := g.edges.renamed(nil, "key").rows(len(g.links)) // edges that share a key would be one
	for i, l := range g.links {
		w.put("  ", names[l.from], arrow, names[l.to])
		w.dotAttributes(edges.at(i))
	}
	w.put("}\n")
	return nil
}

func (w writer) dotAttributes(attributes []attribute) {
	separator := " ["
	for _, a := range attributes {
		w.put(separator, dotID(a.name), "=", dotID(a.value))
		separator = ", "
	}
	w.put("]"[:min(len(attributes), 1)], ";\n")
}

// dotID quotes text unless it is a plain word or number.
func dotID(text string) string {
	if isWord(text) && dotKeyword(text) == dotName || (attribute{value: text}).isNumber() {
		return text
	}
	return `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
}

// isWord reports whether text is ASCII letters, digits and underscores, and begins with no digit.
func isWord(text string) bool {
	for i := range len(text) {
		if c := text[i]; !isLetter(c) && (i == 0 || !isDigit(c)) {
			return false
		}
	}
	return text != ""
}
