package modelio

import "sabot/logic"

// markAsDirectory marks an export as a directory. The DCSync edges that the options have dropped are listed as absent,
// or else they would be derived again.
func (g *Graph) markAsDirectory() error {
	g.graph.set(0, directoryMark, "true")
	dropped, err := g.missingDCSync()
	first := len(g.links)
	*g = *g.withDCSync(dropped)
	for row := first; row < len(g.links); row++ {
		g.edges.set(row, "cost", logic.Inf.String())
		g.edges.set(row, "absent", "true")
	}
	return err
}

// dropRevoked leaves out of the export of a directory the edges that a plan has cut, and what followed from them. They
// cannot stay as absent edges, since DCSync cannot follow from what an angel adds.
func (e *Export) dropRevoked(file *Graph, o Options) error {
	wasAbsent, err := file.absent()
	if err != nil || len(o.Apply) == 0 {
		return err
	}
	revoked := make([]bool, len(e.g.links))
	for row, i := range file.inFileOrder(e.model) {
		edge := e.model.Edges()[i]
		revoked[row] = edge.Absent && !wasAbsent[edge.ID-1]
		if revoked[row] {
			e.g.edges.set(row, "absent", "")
		}
	}
	e.g.graph.set(0, directoryMark, "true")
	if err := e.g.leaveOut(revoked, o); err != nil {
		return err
	}
	e.g, err = e.g.without(make([]bool, len(e.g.ids)), revoked)
	return err
}

// markAsRaw marks an export as no directory, if its nodes would suggest one in a format that Neo4j writes too.
func (g *Graph) markAsRaw() {
	for _, format := range [...]Format{GraphML, CSV} {
		written := *g
		written.format = format
		if written.isFromBloodHound() {
			g.graph.set(0, directoryMark, "false")
		}
	}
}
