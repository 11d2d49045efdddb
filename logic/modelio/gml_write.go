package modelio

import (
	"fmt"
	"slices"
	"strings"
)

// writeGML keeps each state's name as its id, in quotes unless it is a number.
func (e *Export) writeGML(w writer) {
	g := e.g
	w.put("graph [\n")
	if !e.undirected {
		w.put("  directed 1\n")
	}
	if e.hasParallelEdges() {
		w.put("  multigraph 1\n")
	}
	for _, a := range g.graph.renamed(gmlKey, "directed", "multigraph", "node", "edge").rows(1).at(0) {
		w.put("  ", a.name, " ", gmlValue(a), "\n")
	}
	ids, nodes := make([]string, len(g.ids)), g.nodes.renamed(gmlKey, "id").rows(len(g.ids))
	for s, id := range g.ids {
		ids[s] = gmlValue(attribute{"id", id})
		w.put("  node [ id ", ids[s])
		if !slices.ContainsFunc(nodes.at(s), func(a attribute) bool { return strings.EqualFold(a.name, "label") }) {
			w.put(" label ", gmlValue(attribute{"label", id})) // NetworkX needs one
		}
		w.gmlAttributes(nodes.at(s))
	}
	edges := g.edges.renamed(gmlKey, "source", "target").rows(len(g.links))
	for i, l := range g.links {
		w.put("  edge [ source ", ids[l.from], " target ", ids[l.to])
		w.gmlAttributes(edges.at(i))
	}
	w.put("]\n")
}

func (w writer) gmlAttributes(attributes []attribute) {
	for _, a := range attributes {
		w.put(" ", a.name, " ", gmlValue(a))
	}
	w.put(" ]\n")
}

// gmlKey spells a name with ASCII letters, digits and underscores, beginning with a letter.
func gmlKey(name string) string {
	key := strings.Map(func(r rune) rune {
		if r < 0x80 && (isLetter(byte(r)) || isDigit(byte(r))) {
			return r
		}
		return '_'
	}, name)
	if key == "" || key[0] == '_' || isDigit(key[0]) {
		return "x" + key
	}
	return key
}

func gmlValue(a attribute) string {
	switch {
	case a.isNumber():
		return a.value
	case a.isTruth() && a.value == "true":
		return "1"
	case a.isTruth():
		return "0"
	case a.isInf():
		return "+INF"
	}
	text := append(make([]byte, 0, len(a.value)+2), '"')
	for _, r := range a.value {
		// HTML, whose references GML uses, reads those from 128 to 159 as other characters.
		if r < ' ' || r == '"' || r == '&' || r >= 0xa0 {
			text = fmt.Appendf(text, "&#%d;", r)
		} else {
			text = append(text, string(r)...)
		}
	}
	return string(append(text, '"'))
}
