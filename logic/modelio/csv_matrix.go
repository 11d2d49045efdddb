package modelio

import (
	"errors"
	"io"
	"slices"
	"strings"

	"sabot/logic"
)

// matrixStates returns the states of an adjacency matrix whose header the sheet is at, or nil if it is none: below the
// header, each state must begin one row. The header has a cell for the corner, except as R's write.table gives it.
func (s *sheet) matrixStates() []string {
	header := s.header
	for len(header) > 0 && header[len(header)-1] == "" {
		header = header[:len(header)-1]
	}
	unseen := map[string]bool{}
	for _, name := range header {
		unseen[name] = name != ""
	}
	rows, n := s.fork(), 0
	for err := rows.nextRecord(); err != io.EOF; err = rows.nextRecord() {
		if rows.isComment() {
			continue
		}
		if err != nil || !unseen[rows.row[0]] || len(rows.row) < 2 || !isMatrixCell(rows.row[1]) {
			return nil
		}
		unseen[rows.row[0]] = false
		n++
	}
	switch corner := header[0]; {
	case n == len(header) && !isDigits(corner):
		return header
	case n == len(header)-1 && (corner == "" || unseen[corner] && !isDigits(corner) && n > 1):
		return header[1:]
	}
	return nil
}

// isMatrixCell reports whether a cell could say whether there is an edge, or what it costs.
func isMatrixCell(cell string) bool {
	_, err := logic.ParseCost(strings.Replace(strings.TrimPrefix(cell, "-"), ",", ".", 1))
	_, notTruth := parseBool(cell)
	return err == nil || notTruth == nil || isMissing(cell) || cell == "-" || strings.EqualFold(cell, "x")
}

// readMatrix reads an adjacency matrix. A cell is the weight of the arc from its row to its column, or 0 if there is none.
func (g *Graph) readMatrix(s *sheet, o Options) (err error) {
	names := s.matrixStates()
	states := make([]logic.State, len(names))
	for i, name := range names {
		if states[i], err = g.node(name); err != nil {
			return err
		}
	}
	s.header = slices.Concat([]string{""}, names)
	for err = s.next(); err == nil; err = s.next() {
		from, _ := g.index.find(s.row[0])
		for i, cell := range s.row[1:len(s.header)] {
			if err := g.matrixCell(from, states[i], cell, s.start); err != nil {
				return err
			}
		}
	}
	o.notef("this is an adjacency matrix: a cell is the cost of the arc from its row to its column, and 0 or a blank is no arc")
	return unlessEOF(err)
}

func (g *Graph) matrixCell(from, to logic.State, cell string, offset int) error {
	if cell == "0" || cell == "-" || isMissing(cell) {
		return nil
	}
	truth, notTruth := parseBool(cell)
	cost, err := parsePrice(cell, true)
	switch {
	case notTruth == nil && !truth, errors.Is(err, errZero):
		return nil
	case truth, strings.EqualFold(cell, "x"):
		cell = "1"
	case cost == logic.Inf:
		return g.errorAt(offset, "%s in a matrix is ambiguous: write 0 for no edge, or use an edge list for one that cannot be cut", cell)
	}
	g.edges.set(len(g.links), "weight", cell)
	return g.addLink(from, to, offset, false)
}
