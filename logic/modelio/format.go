package modelio

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sabot/internal/collect"
)

// A Format is a kind of graph file.
type Format string

// These formats are read and written.
const (
	DOT     Format = "dot"     // Graphviz
	JSON    Format = "json"    // NetworkX's node-link data; a list of edges is read too
	GraphML Format = "graphml" // also yEd's
	GML     Format = "gml"
	CSV     Format = "csv" // an edge list
	TSV     Format = "tsv"
	VITAMIN Format = "vitamin" // the matrix files of the VITAMIN model checker
)

// These formats are only read. Their files say what they are.
const (
	SNAP         Format = "snap"     // the edge lists of the Stanford Network Analysis Project
	KONECT       Format = "konect"   // those of the Koblenz Network Collection
	NetworkX     Format = "edgelist" // those of NetworkX, with a dict on each line
	MatrixMarket Format = "mtx"
	DIMACS       Format = "dimacs" // its graphs, and not its formulas
	TNTP         Format = "tntp"   // road networks
	Pajek        Format = "pajek"
	GEXF         Format = "gexf" // Gephi's
	XML          Format = "xml"  // MulVAL's attack graphs
	YAML         Format = "yaml" // MAL's
)

// These formats are only written. They are the languages of model checkers, and hold formulas too: see [WriteKripke].
const (
	SMV  Format = "smv"  // NuSMV's
	ISPL Format = "ispl" // MCMAS's
)

// A Dialect is a tool's own way of putting a graph into JSON, XML, DOT or CSV. It is recognised, and never written.
type Dialect string

const (
	Neo4j      Dialect = "Neo4j"      // APOC's exports
	BloodHound Dialect = "BloodHound" // OpenGraph, and what its interface exports
	MulVAL     Dialect = "MulVAL"
	MAL        Dialect = "MAL"       // the attack graphs of the Meta Attack Language's toolbox
	PgRouting  Dialect = "pgRouting" // a table of edges with reverse_cost
)

// Formats lists the formats that are both read and written.
func Formats() []Format { return []Format{DOT, JSON, GraphML, GML, CSV, TSV, VITAMIN} }

// OutputFormats lists the formats that are written.
func OutputFormats() []Format { return append(Formats(), SMV, ISPL) }

// HoldsFormulas reports whether the format is a model checker's language.
func (f Format) HoldsFormulas() bool { return f == SMV || f == ISPL }

func (f Format) isTable() bool { return f == CSV || f == TSV }

func isWritten(format Format) bool { return slices.Contains(Formats(), format) }

// InputFormats lists the formats that are read.
func InputFormats() []Format {
	formats := Formats()
	for _, t := range fileTypes {
		if t.read != nil && !slices.Contains(formats, t.format) {
			formats = append(formats, t.format)
		}
	}
	return formats
}

// ParseFormat returns the one of [Formats] with that name or extension, in any letter case.
func ParseFormat(name string) (Format, error) { return parseAmong(name, Formats()) }

// ParseOutputFormat is like [ParseFormat], for [OutputFormats].
func ParseOutputFormat(name string) (Format, error) { return parseAmong(name, OutputFormats()) }

func parseAmong(name string, formats []Format) (Format, error) {
	named := Format(strings.ToLower(name))
	if slices.Contains(formats, named) {
		return named, nil
	}
	format, err := ParseInputFormat(name)
	switch {
	case err != nil:
		return "", unknownFormat(name, formats)
	case !isWritten(format):
		return "", fmt.Errorf("%s is only read, and known by its content; name one of %s",
			format, joinFormats(formats))
	}
	return format, nil
}

// ParseInputFormat is like [ParseFormat], for [InputFormats].
func ParseInputFormat(name string) (Format, error) {
	format := Format(strings.ToLower(name))
	switch {
	case format == "gv":
		return DOT, nil
	case format == "graphmlz":
		return GraphML, nil
	case slices.Contains(InputFormats(), format):
		return format, nil
	}
	return "", unknownFormat(name, InputFormats())
}

func unknownFormat(name string, known []Format) error {
	return fmt.Errorf("unknown format %q; the formats are %s", name, joinFormats(known))
}

func joinFormats(formats []Format) string {
	names := collect.Map(formats, func(f Format) string { return string(f) })
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// FormatOf returns the one of [Formats] that a file's extension names, ignoring .gz, or "" if it names none.
func FormatOf(path string) Format {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	format, _ := ParseFormat(strings.TrimPrefix(extension, "."))
	return format
}
