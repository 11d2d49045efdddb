// Package modelio reads and writes models in the graph formats that people already have.
//
// Every reader yields the same attributed [Graph], and [Graph.Model] alone gives its attributes their meaning.
// [Load] and [Read] do both steps.
package modelio

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"sabot/logic"
)

// Options fit a file that was not written for sabot, and override its attributes. The zero value changes nothing.
type Options struct {
	Format Format // of the file; if empty, its extension or else its first words decide

	Cost        string     // an edge attribute, or a number, that gives each listed edge its cost
	DefaultCost logic.Cost // of the edges whose cost is missing or 0
	AbsentCost  logic.Cost // of each pair that is not listed
	Initial     string     // an id or a label
	Atoms       []AtomRule
	Loops       bool // every state gets a self-loop of cost inf
	Undirected  bool // every edge is two arcs
	Plain       bool // the paper's model: a link is two arcs, and parallel edges are one, whose cost is their sum

	Source, Target string // the endpoints' columns in an edge list
	Nodes          string // the path of an edge list's table of states

	MaxBytes int64        // if not 0, a graph that plainly needs more memory than this is refused
	Note     func(string) // if not nil, is told what changed the model or may surprise
}

func (o Options) notef(format string, args ...any) {
	if o.Note != nil {
		o.Note(fmt.Sprintf(format, args...))
	}
}

// Load reads the model in a file, which may be gzipped. The path "-" is standard input.
func Load(path string, o Options) (*logic.Model, error) {
	g, err := LoadGraph(path, o)
	if err != nil {
		return nil, err
	}
	return g.Model(o)
}

// Read reads a model from a stream, which may be gzipped. If the format is empty, the first words decide.
func Read(r io.Reader, format Format, o Options) (*logic.Model, error) {
	g, err := ReadGraph(r, format, o)
	if err != nil {
		return nil, err
	}
	return g.Model(o)
}

// LoadGraph is like [Load], but stops at the attributed graph.
func LoadGraph(path string, o Options) (*Graph, error) {
	src, err := loadSource(path, o.maxFileSize())
	if err != nil {
		return nil, err
	}
	return parse(src, cmp.Or(o.Format, FormatOf(path)), o)
}

// ReadGraph is like [Read], but stops at the attributed graph.
func ReadGraph(r io.Reader, format Format, o Options) (*Graph, error) {
	src, err := readSource(r, "model", o.maxFileSize())
	if err != nil {
		return nil, err
	}
	return parse(src, cmp.Or(format, o.Format), o)
}

// ReadText returns the text of a file that goes with a model, decoded as a model's is: gunzipped, in UTF-8 without a
// byte order mark, and with \n as its line break. The path "-" is standard input.
func ReadText(path string) (string, error) {
	src, err := loadSource(path, MaxFileSize)
	return src.text, err
}

func loadSource(path string, limit int64) (source, error) {
	if path == "-" {
		return readSource(os.Stdin, "standard input", limit)
	}
	file, err := os.Open(path)
	if err != nil {
		return source{}, source{name: path}.wrap(err)
	}
	defer file.Close()
	return readSource(file, path, limit)
}

func parse(src source, format Format, o Options) (*Graph, error) {
	if format == "" {
		format = recognise(src.text)
	}
	g := &Graph{source: src, format: format, index: newIndex(len(src.text)), memory: o.memory()}
	if !g.isEdgeList() && (o.Source != "" || o.Target != "" || o.Nodes != "") {
		return nil, g.errorf("--source, --target and --nodes are for CSV and TSV, and this is %s", format)
	}
	var err error
	switch format {
	case JSON:
		err = g.readJSON()
	case DOT:
		err = g.readDOT()
	case GraphML:
		err = g.readGraphML()
	case GML:
		err = g.readGML()
	case CSV, TSV:
		err = g.readCSV(o)
	case VITAMIN:
		err = g.readVITAMIN()
	default:
		_, err = ParseFormat(string(format))
	}
	if err == nil {
		err = g.resolve()
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}
