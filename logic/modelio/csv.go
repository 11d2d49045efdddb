package modelio

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"sabot/logic"
)

// separators are tried in this order until one yields a header.
const separators = ",\t;| "

// endpointColumns finds the columns that the options name, or else the usual ones.
func endpointColumns(header []string, o Options) (from, to int) {
	for _, names := range [][2]string{{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"origin", "destination"}} {
		for i, chosen := range [2]string{o.Source, o.Target} {
			if chosen != "" {
				names[i] = chosen
			}
		}
		if from, to = columnOf(header, names[0]), columnOf(header, names[1]); from >= 0 && to >= 0 {
			return from, to
		}
	}
	return -1, -1
}

// edgeSheet returns a sheet whose next row is the first edge. The columns of a file without a header are #1, #2, ...
func (g *Graph) edgeSheet(o Options) (*sheet, error) {
	hasEndpoints := func(row []string) bool {
		from, to := endpointColumns(row, o)
		return from != to
	}
	if o.Source != "" && strings.EqualFold(o.Source, o.Target) {
		return nil, g.errorf("--source and --target name the same column")
	}
	if s := findHeader(g.source, separators, hasEndpoints); s != nil {
		if s.separator == ' ' && s.header[0] == "#" {
			s.header = s.header[1:]
		}
		return s, nil
	}
	s := firstWideRow(g.source)
	if s == nil {
		return nil, g.errorf("this is no edge list, since no row has two cells; for another format, use --input-format")
	}
	for i := range s.header {
		s.header[i] = "#" + strconv.Itoa(i+1)
	}
	switch {
	case hasEndpoints(s.header):
		s.again = true
		return s, nil
	case o.Source != "" && o.Target != "":
		return nil, g.errorAt(s.start, "no header has the columns %q and %q of --source and --target; this row has %s", o.Source, o.Target, brief(s.row))
	}
	return nil, g.errorAt(s.start, "which columns are the endpoints? This row has %s: name two with --source and --target, "+
		"or, if the file has no header, give --source '#1' --target '#2'", brief(s.row))
}

func (g *Graph) readCSV(o Options) error {
	s, err := g.edgeSheet(o)
	if err != nil {
		return err
	}
	g.separator = s.separator
	if s.titles > 0 {
		o.notef("skipped %s above the header", count(s.titles, "row"))
	}
	if err := g.readPreamble(s.start, s.separator); err != nil {
		return err
	}
	defer g.takeDirection()
	if o.Nodes == "" {
		return g.readEdges(s, o)
	}
	if err := g.readNodeTable(o); err != nil {
		return err
	}
	listed := logic.State(len(g.ids))
	if err := g.readEdges(s, o); err != nil {
		return err
	}
	unlisted := g.ids[listed:]
	if len(unlisted) > 0 && !slices.ContainsFunc(g.links, func(l link) bool { return min(l.from, l.to) < listed }) {
		return g.errorf("no endpoint is an id of %s: the edges have %s, and that table has %s; name its column of ids \"id\"",
			o.Nodes, brief(unlisted[:1]), brief(g.ids[:min(1, listed)]))
	}
	if len(unlisted) > 0 {
		o.notef("%s has no row, and so no attributes, for %s: %s", o.Nodes, count(len(unlisted), "state"), brief(unlisted))
	}
	return nil
}

func (g *Graph) readEdges(s *sheet, o Options) error {
	from, to := endpointColumns(s.header, o)
	columns, err := s.columnsIn(&g.edges, from, to)
	if err != nil {
		return err
	}
	kind := columnOf(s.header, "type")
	for err = s.next(); err == nil; err = s.next() {
		if s.row[from] == "" || s.row[to] == "" {
			return g.errorAt(s.start, "this row needs both a %.40q and a %.40q", s.header[from], s.header[to])
		}
		var l link
		if l.from, err = g.node(s.row[from]); err != nil {
			return err
		}
		if l.to, err = g.node(s.row[to]); err != nil {
			return err
		}
		if kind >= 0 && columns[kind] != nil { // Gephi's column, unless it says something else
			if l.undirected = strings.EqualFold(s.row[kind], "undirected"); l.undirected || strings.EqualFold(s.row[kind], "directed") {
				s.row[kind] = ""
			}
		}
		s.store(columns, len(g.links))
		if err := g.addLink(l.from, l.to, s.start, l.undirected); err != nil {
			return err
		}
	}
	return unlessEOF(err)
}

// readNodeTable reads the states' attributes. Their ids are in the column "id", or else the first one with a name.
func (g *Graph) readNodeTable(o Options) error {
	src, err := loadSource(o.Nodes, o.maxFileSize())
	if err != nil {
		return err
	}
	s := findHeader(src, strings.TrimSpace(separators), func(row []string) bool { return len(row) > 1 && columnOf(row, "id") >= 0 })
	if s == nil {
		s = firstWideRow(src)
	}
	if s == nil {
		s = findHeader(src, ",", func(row []string) bool { return columnOf(row, "id") >= 0 })
	}
	if s == nil {
		return src.errorf(`a table of states needs a header, such as "id,label,atoms"`)
	}
	id := columnOf(s.header, "id")
	if id < 0 {
		id = slices.IndexFunc(s.header, func(name string) bool { return name != "" })
	}
	columns, err := s.columnsIn(&g.nodes, id)
	if err != nil {
		return err
	}
	seen := map[logic.State]bool{}
	for err = s.next(); err == nil; err = s.next() {
		if s.row[id] == "" {
			return s.errorAt(s.start, "this row has no %.40q", s.header[id])
		}
		state, err := g.node(s.row[id])
		if err != nil {
			return err
		}
		if seen[state] {
			return s.errorAt(s.start, "two rows have the id %.100q", s.row[id])
		}
		seen[state] = true
		s.store(columns, int(state))
	}
	for _, name := range ownOfGraph {
		if c := g.nodes.named[graphColumnPrefix+name]; c != nil && c.runs != nil {
			g.graph.set(0, name, c.runs[0].value)
			g.nodes = g.nodes.except(c.name)
		}
	}
	return unlessEOF(err)
}

// graphColumnPrefix begins the columns of a table of states that hold the graph's own attributes.
const graphColumnPrefix = "graph."

// takeDirection lets an edge list's graph attribute "directed" say what the graph is.
func (g *Graph) takeDirection() {
	text := g.graph.value("directed")
	isDirected, err := parseBool(text)
	switch {
	case text == "" || err != nil:
	case isDirected:
		g.direction = directed
	default:
		g.setDirection(undirected)
	}
}

func isWholeDecimal(id string) bool {
	whole, ok := strings.CutSuffix(id, ".0")
	return ok && isDigits(strings.TrimPrefix(whole, "-"))
}

func unlessEOF(err error) error {
	if err == io.EOF {
		return nil
	}
	return err
}
