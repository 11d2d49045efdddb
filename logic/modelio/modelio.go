// Package modelio reads and writes models in the graph formats that people already have.
//
// Every reader yields the same attributed [Graph], and [Graph.Model] alone gives its attributes their meaning.
// [Load] and [Read] do both steps.
package modelio

import (
	"cmp"
	"io"
	"os"

	"sabot/logic"
)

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
	g.applyEdgeDirections()
	return g, nil
}
