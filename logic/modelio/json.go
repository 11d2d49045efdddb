package modelio

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A jsonReader reads NetworkX's node-link data. Its first error sticks, and ends every loop.
type jsonReader struct {
	*Graph
	decoder *jsontext.Decoder
	err     error
}

func (g *Graph) readJSON() error {
	g.text = withoutPythonNumbers(g.text)
	r := &jsonReader{Graph: g, decoder: jsontext.NewDecoder(strings.NewReader(g.text), jsontext.AllowDuplicateNames(true))}
	directed := false // as in NetworkX
	seen := map[string]bool{}
	for r.open('{', "an object with nodes and edges"); r.more(); {
		key := strings.ToLower(r.scalar())
		if key == "links" {
			key = "edges"
		}
		if seen[key] {
			r.fail(r.offset(), "%q is given twice", key)
		}
		seen[key] = true
		switch key {
		case "directed":
			var err error
			if directed, err = parseBool(r.scalar()); err != nil {
				r.fail(r.offset(), "directed: %w", err)
			}
		case "graph":
			r.graphAttributes()
		case "nodes":
			for r.open('[', "a list of nodes"); r.more(); {
				r.node()
			}
		case "edges":
			for r.open('[', "a list of edges"); r.more(); {
				r.edge()
			}
		case "initial", "absent_cost", "atoms":
			g.graph.set(0, key, r.scalar())
		default:
			r.raw()
		}
	}
	if r.err != nil {
		return r.err
	}
	if _, err := r.decoder.ReadToken(); err != io.EOF {
		return g.errorAt(r.offset(), "text follows the graph; a file holds one")
	}
	if !seen["nodes"] || !seen["edges"] {
		return g.errorf(`this is not node-link JSON, which has a list "nodes" and a list "edges" or "links"`)
	}
	g.setDirection(directionOf(directed))
	return nil
}

func (r *jsonReader) graphAttributes() {
	if r.decoder.PeekKind() == '[' { // NetworkX 1 wrote a list of pairs
		for r.open('[', ""); r.more(); {
			r.open('[', "a name and a value")
			r.graph.set(0, r.scalar(), r.scalar())
			if r.more() {
				r.fail(r.offset(), "expected a name and a value")
			}
		}
		return
	}
	for r.open('{', "an object of attributes"); r.more(); {
		r.graph.set(0, r.scalar(), r.scalar())
	}
}

func (r *jsonReader) node() {
	row, id := len(r.ids), ""
	start := r.open('{', `a node such as {"id": "a"}`)
	for r.more() {
		if key, value := r.scalar(), r.scalar(); key == "id" || id == "" && strings.EqualFold(key, "id") {
			id = value
		} else {
			r.nodes.set(row, key, value)
		}
	}
	if id == "" {
		id = strconv.Itoa(row) // as in NetworkX and D3
	}
	r.check(r.declare(id, start))
}

func (r *jsonReader) edge() {
	var from, to string
	start := r.open('{', `an edge such as {"source": "a", "target": "b"}`)
	for r.more() {
		switch key, value := r.scalar(), r.scalar(); {
		case key == "source", from == "" && strings.EqualFold(key, "source"):
			from = value
		case key == "target", to == "" && strings.EqualFold(key, "target"):
			to = value
		default:
			r.edges.set(len(r.links), key, value)
		}
	}
	if from == "" || to == "" {
		r.fail(start, `an edge needs a "source" and a "target"`)
	}
	r.check(r.connect(from, to, start, false))
}

// open enters an object or a list, and returns its offset.
func (r *jsonReader) open(kind jsontext.Kind, what string) int {
	token, err := r.decoder.ReadToken()
	r.check(err)
	if token.Kind() != kind {
		r.fail(r.offset()-1, "expected %s", what)
	}
	return r.offset() - 1
}

// more reports whether the object or list goes on, and leaves it if not.
func (r *jsonReader) more() bool {
	if r.err != nil {
		return false
	}
	if kind := r.decoder.PeekKind(); kind != '}' && kind != ']' && kind != 0 {
		return true
	}
	_, err := r.decoder.ReadToken()
	r.check(err)
	return false
}

// raw returns the next value as it is written.
func (r *jsonReader) raw() string {
	value, err := r.decoder.ReadValue()
	r.check(err)
	return r.text[r.offset()-len(value) : r.offset()]
}

// scalar returns the next value as text: a list or an object as compact JSON, and null as the empty text.
func (r *jsonReader) scalar() string {
	switch raw := r.raw(); {
	case raw == "" || raw == "null":
		return ""
	case raw[0] == '"':
		return unquote(raw)
	case (raw[0] == '[' || raw[0] == '{') && strings.ContainsAny(raw, " \n\t"):
		value := jsontext.Value(raw)
		r.check(value.Compact())
		return string(value)
	default:
		return raw
	}
}

func (r *jsonReader) offset() int { return int(r.decoder.InputOffset()) }

func (r *jsonReader) fail(offset int, format string, args ...any) {
	if r.err == nil {
		r.err = r.errorAt(max(0, offset), format, args...)
	}
}

func (r *jsonReader) check(err error) {
	if err == nil || r.err != nil {
		return
	}
	r.err = err
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		r.err = r.errorAt(len(r.text), "broken JSON: the file ends too soon")
	} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		r.err = r.errorAt(int(syntax.ByteOffset), "broken JSON: %v", syntax.Err)
	}
}

// withoutPythonNumbers turns the bare Infinity and NaN that Python writes into JSON.
func withoutPythonNumbers(text string) string {
	if !strings.Contains(text, "Infinity") && !strings.Contains(text, "NaN") {
		return text
	}
	numbers := strings.NewReplacer("-Infinity", `"-inf"   `, "Infinity", `"inf"   `, "NaN", `"" `) // columns stay true
	var b strings.Builder
	b.Grow(len(text))
	for text != "" {
		start, end := len(text), len(text)
		if i := strings.IndexByte(text, '"'); i >= 0 {
			start = i
			if n := closingQuote(text[i:]); n >= 0 {
				end = i + n + 1
			}
		}
		numbers.WriteString(&b, text[:start])
		b.WriteString(text[start:end])
		text = text[end:]
	}
	return b.String()
}
