package modelio

import (
	"slices"
	"strings"
)

// apocName returns a column's name without the type that APOC may add, as in "age:long".
func apocName(cell string) string {
	if end := strings.LastIndexByte(cell, ':'); end > 0 {
		return cell[:end]
	}
	return cell
}

func apocColumn(header []string, name string) int {
	return slices.IndexFunc(header, func(cell string) bool { return strings.EqualFold(apocName(cell), name) })
}

// isAPOCHeader reports whether a header is that of apoc.export.csv: _id, _labels and the nodes' properties, and then
// _start, _end, _type and the relationships' properties.
func isAPOCHeader(header []string) bool {
	id, start := apocColumn(header, "_id"), apocColumn(header, "_start")
	return 0 <= id && id < start && start < apocColumn(header, "_end")
}

// readAPOCTable reads such a table, in which a row is a node or a relationship.
func (g *Graph) readAPOCTable(s *sheet, _ Options) (err error) {
	g.dialect, g.direction = Neo4j, directed
	id, start, end := apocColumn(s.header, "_id"), apocColumn(s.header, "_start"), apocColumn(s.header, "_end")
	ofNodes, ofEdges := make([]*column, len(s.header)), make([]*column, len(s.header))
	for i, cell := range s.header {
		switch name := apocName(cell); {
		case i == id || i == start || i == end || name == "":
		case strings.EqualFold(name, "_labels"):
			ofNodes[i] = g.nodes.column("labels")
		case strings.EqualFold(name, "_type"):
			ofEdges[i] = g.edges.column("label")
		case i < start:
			ofNodes[i] = g.nodes.column(propertyName(stateRows, name))
		default:
			ofEdges[i] = g.edges.column(propertyName(edgeRows, name))
		}
	}
	for err = s.next(); err == nil; err = s.next() {
		switch {
		case s.row[start] != "" && s.row[end] != "":
			s.store(ofEdges, len(g.links))
			err = g.connect(s.row[start], s.row[end], s.start, false)
		case s.row[id] != "":
			s.store(ofNodes, len(g.ids))
			err = g.declare(s.row[id], s.start)
		default:
			err = g.errorAt(s.start, "this row needs an _id, or a _start and an _end")
		}
		if err != nil {
			return err
		}
	}
	return unlessEOF(err)
}
