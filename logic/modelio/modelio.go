// Package modelio reads and writes models in the graph formats that people already have.
//
// Every reader yields the same attributed [Graph], and [Graph.Model] alone gives its attributes their meaning.
// [Load] and [Read] do both steps.
package modelio

import (
	"cmp"
	"io"
	"os"
	"strings"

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
	src, err := loadSource(path, o)
	if err != nil {
		return nil, err
	}
	return parse(src, cmp.Or(o.Format, FormatOf(path)), o)
}

// ReadGraph is like [Read], but stops at the attributed graph.
func ReadGraph(r io.Reader, format Format, o Options) (*Graph, error) {
	src, err := readSource(r, "model", o)
	if err != nil {
		return nil, err
	}
	return parse(src, cmp.Or(format, o.Format), o)
}

// ReadText returns the text of a file that goes with a model, decoded as a model's is: gunzipped, in UTF-8 without a
// byte order mark, and with \n as its line break. The path "-" is standard input.
func ReadText(path string) (string, error) {
	src, err := loadSource(path, Options{})
	if err != nil {
		return "", err
	}
	return src.text, src.checkText()
}

func loadSource(path string, o Options) (source, error) {
	if path == "-" {
		return readSource(os.Stdin, "standard input", o)
	}
	file, err := os.Open(path)
	if err != nil {
		return source{}, source{name: path}.wrap(err)
	}
	defer file.Close()
	return readSource(file, path, o)
}

func parse(src source, format Format, o Options) (*Graph, error) {
	if format == "" {
		format = recognise(src.text)
	}
	g, err := readGraph(src, format, o)
	if err == nil {
		return g, nil
	}
	if what := foreignFormat(src.text); what != "" {
		return nil, src.errorf("this is %s", what)
	}
	return nil, err
}

func readGraph(src source, format Format, o Options) (*Graph, error) {
	src, err := src.declared(declaredEncoding(src, format, o))
	if err != nil {
		return nil, err
	}
	if err := src.checkText(); err != nil {
		return nil, err
	}
	g := newGraph(src, format, o)
	if !g.isEdgeList() && (o.Source != "" || o.Target != "" || o.Nodes != "") {
		return nil, g.errorf("--source, --target and --nodes are for CSV and TSV, and this is %s", format)
	}
	switch format {
	case JSON:
		err = g.readJSON(o)
	case YAML:
		err = g.readYAML(o)
	case DOT:
		err = g.readDOT()
	case GraphML:
		err = g.readXML()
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
	g.recogniseMulVAL(o)
	return g, nil
}

// declaredEncoding returns the encoding that XML names in its first line, or DOT in the graph's attribute charset.
func declaredEncoding(src source, format Format, o Options) string {
	switch {
	case src.decoded:
	case format == GraphML:
		return xmlEncoding(src.text)
	case format == DOT && !isASCII(src.text) && strings.Contains(src.text, "charset"):
		g := newGraph(src, format, o)
		g.readDOT() // an error comes up again when the text is decoded
		return g.graph.value("charset")
	}
	return ""
}
