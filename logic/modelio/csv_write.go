package modelio

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"sabot/logic"
)

// WriteTables writes a CSV or TSV edge list, and the states as a table of their own, which is what Gephi imports
// and [Options.Nodes] reads.
func (e *Export) WriteTables(edges, nodes io.Writer, format Format) error {
	if format != CSV && format != TSV {
		return errors.New("only CSV and TSV have a separate table of states")
	}
	return e.writeCSV(textOnly{edges}, textOnly{nodes}, format)
}

// writeCSV puts the states in the preamble if nodeTable is nil.
func (e *Export) writeCSV(edgeTable, nodeTable io.Writer, format Format) error {
	g, w := e.g, newCSVWriter(edgeTable, format)
	for _, id := range g.ids {
		if id == "" || id != strings.TrimSpace(id) || isComment(id) || strings.Contains(id, "\r") {
			return fmt.Errorf("an edge list cannot have a state named %.100q", id)
		}
	}
	writePreambleRow(w, g.graph.rows(1).at(0))
	if nodeTable != nil {
		nodes := g.nodes.renamed(columnName, "id")
		err := writeTable(newCSVWriter(nodeTable, format), []string{"id"}, nodes, len(g.ids), func(cells []string, s int) { cells[0] = g.ids[s] })
		if err != nil {
			return err
		}
	} else if len(g.nodes.names()) > 0 || !g.edgesGiveStates() {
		nodes := g.nodes.rows(len(g.ids))
		for s, id := range g.ids {
			writePreambleRow(w, nodes.at(s), id)
		}
	}
	header := []string{"source", "target"}
	if e.undirected || len(g.edges.names()) == 0 { // with a third column, no edge can look like the header
		header = append(header, "type")
	}
	kind := map[bool]string{false: "Directed", true: "Undirected"}[e.undirected]
	edges := g.edges.renamed(columnName, "source", "target", "type")
	return writeTable(w, header, edges, len(g.links), func(cells []string, i int) {
		copy(cells, []string{g.ids[g.links[i].from], g.ids[g.links[i].to], kind})
	})
}

func columnName(name string) string { return strings.TrimSpace(strings.TrimLeft(name, "# ")) }

// writeTable writes n rows: the cells that lead fills in, then the attributes.
func writeTable(w *csvWriter, leading []string, t *table, n int, lead func(cells []string, row int)) error {
	cells := slices.Concat(leading, t.names())
	place := map[string]int{}
	for i, name := range cells {
		place[name] = i
	}
	w.Write(cells)
	rows := t.rows(n)
	for row := range n {
		clear(cells)
		lead(cells[:len(leading)], row)
		for _, a := range rows.at(row) {
			cells[place[a.name]] = a.value
		}
		if err := w.Write(cells); err != nil {
			return err
		}
	}
	w.Flush()
	return w.Error()
}

// edgesGiveStates reports whether the edges mention every state, for the first time in the states' own order.
func (g *Graph) edgesGiveStates() bool {
	next := logic.State(0)
	for _, l := range g.links {
		for _, s := range [2]logic.State{l.from, l.to} {
			if s > next {
				return false
			}
			next = max(next, s+1)
		}
	}
	return int(next) == len(g.ids)
}
