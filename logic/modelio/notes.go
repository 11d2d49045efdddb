package modelio

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"sabot/logic"
)

func (g *Graph) isEdgeList() bool { return g.format == CSV || g.format == TSV }

// noteDirections tells how the edges were read, where the file's author may have meant otherwise.
func (g *Graph) noteDirections(m *logic.Model, o Options) {
	if o.Undirected {
		return
	}
	undirected, oneWay, drawnOtherwise := 0, 0, 0
	var arrows []string
	if g.format == DOT {
		arrows = g.edges.values("dir", len(g.links))
	}
	for i, l := range g.links {
		switch {
		case l.twoWay(o):
			undirected++
		case g.isEdgeList():
			if m.Edge(logic.Pair{From: l.to, To: l.from}).Absent {
				oneWay++
			}
		case at(arrows, i) != "" && arrows[i] != "forward":
			drawnOtherwise++
		}
	}
	if undirected > 0 {
		o.notef("%s read as two arcs each, which are cut one at a time", count(undirected, "undirected edge"))
	}
	if oneWay > 0 {
		o.notef("each row is a one-way arc, and there is no way back for %d of %d; --undirected makes each two arcs", oneWay, len(g.links))
	}
	if drawnOtherwise > 0 {
		o.notef("dir only changes the drawing: %s read one way, as written", count(drawnOtherwise, "edge"))
	}
}

// noteLookalikes tells of two states that are probably one, typed twice. An edge list declares no states, so
// nothing else would catch it.
func (g *Graph) noteLookalikes(o Options) {
	if !g.isEdgeList() {
		return
	}
	seen := map[string]string{} // the ids that are not plain, by their plain form
	for _, id := range g.ids {
		plain := strings.TrimRight(strings.ToLower(norm.NFKC.String(id)), ".")
		if plain == id {
			continue
		}
		other, found := seen[plain]
		if _, ok := g.index.find(plain); ok {
			other, found = plain, true
		}
		if found {
			o.notef("%.100q and %+.100q look alike, but are two states", other, id)
			return
		}
		seen[plain] = id
	}
}
