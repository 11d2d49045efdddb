package modelio

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

// A Format is a kind of graph file.
type Format string

const (
	DOT     Format = "dot"     // Graphviz
	JSON    Format = "json"    // NetworkX's node-link data
	GraphML Format = "graphml" // also yEd's
	GML     Format = "gml"
	CSV     Format = "csv" // an edge list
	TSV     Format = "tsv"
	VITAMIN Format = "vitamin" // the matrix files of the VITAMIN model checker

	// These are what [Graph.Format] says of MulVAL's and MAL's attack graphs. They are only read.
	XML  Format = "xml"
	YAML Format = "yaml"
)

// A Dialect is a tool's own way of putting a graph into JSON, XML, DOT or CSV. It is recognised, and never written.
type Dialect string

const (
	Neo4j      Dialect = "Neo4j"      // APOC's exports
	BloodHound Dialect = "BloodHound" // OpenGraph, and what its interface exports
	MulVAL     Dialect = "MulVAL"
	MAL        Dialect = "MAL" // the attack graphs of the Meta Attack Language's toolbox
)

// Formats lists every format.
func Formats() []Format { return []Format{DOT, JSON, GraphML, GML, CSV, TSV, VITAMIN} }

// ParseFormat returns the format with that name or extension, in any letter case.
func ParseFormat(name string) (Format, error) {
	switch f := Format(strings.ToLower(name)); f {
	case DOT, JSON, GraphML, GML, CSV, TSV, VITAMIN:
		return f, nil
	case "gv":
		return DOT, nil
	case "graphmlz":
		return GraphML, nil
	}
	return "", fmt.Errorf("unknown format %q; the formats are dot, json, graphml, gml, csv, tsv and vitamin", name)
}

// FormatOf returns the format that a file's extension names, ignoring .gz, or "" if it names none.
func FormatOf(path string) Format {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	format, _ := ParseFormat(strings.TrimPrefix(extension, "."))
	return format
}

// recognise tells the format of a nameless text by its first words after any # comments.
func recognise(text string) Format {
	if strings.Contains(text, "\nName_State") {
		return VITAMIN
	}
	for text = strings.TrimSpace(text); strings.HasPrefix(text, "#"); text = strings.TrimSpace(text) {
		if tag, _, _ := strings.Cut(text, ","); isPreamble(tag) {
			return CSV
		}
		_, text, _ = strings.Cut(text, "\n")
	}
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '_' })
	word, rest := strings.ToLower(text[:len(text)-len(rest)]), strings.TrimSpace(rest)
	next := rest[:min(1, len(rest))]
	switch {
	case word == "" && (next == "{" || next == "["):
		return JSON
	case word == "" && next == "<":
		return GraphML
	case word == "attack_steps" && next == ":", word == "attackers" && next == ":", word == "" && strings.HasPrefix(rest, "---\n"):
		return YAML
	case next == "," || next == ";":
		return CSV
	case word == "graph" && next == "[", word == "creator", word == "version":
		return GML
	case word == "graph", word == "digraph", word == "strict", word == "" && next == "/":
		return DOT
	case isVITAMINHeader(word):
		return VITAMIN
	}
	return CSV
}

// foreignFormat says what a text is, by its first lines, if it is in a known format that holds no graph for sabot.
func foreignFormat(text string) string {
	const comments = `(?:\s|--.*\n|/--(?s:.*?)--/)*`
	for _, f := range []struct{ start, what string }{
		{comments + `(?:Semantics\s*=|Agent\s+\w+\s+(?:--|Obsvars|Lobsvars|Vars|RedStates|Actions|end))`,
			"an ISPL model, and no graph; sabot check, info, draw, encode and translate read it"},
		{comments + `MODULE\s+\w`, "an SMV model, which sabot does not read; NuSMV and nuXmv do"},
		{`(?:\s|c.*\n)*p\s+cnf\s.*\n(?:\s|c.*\n)*[ae]\s`, "a QDIMACS formula, and no graph; sabot solve decides it, and sabot reduce makes a game of it"},
		{`(?:\s|c.*\n)*p\s+cnf\s`, "a DIMACS formula, and no graph; sabot solve decides it, and sabot reduce makes a game of it"},
		{`\s*#QCIR`, "a QCIR formula, and no graph; sabot solve decides it, and sabot reduce makes a game of it"},
		{`(?:\s|'.*\n)*@start[a-z]+`, "a PlantUML diagram, and no graph; sabot check reads Live Sequence Charts in that form"},
		{`(?:\s|<[?!][^>]*>)*<gexf`, "GEXF, not GraphML, and sabot does not read it; export GraphML, GML or CSV instead"},
		{`(?i)(?:\s|%.*\n)*\*(?:vertices|network)\s`, "a Pajek network, which sabot does not read; export GraphML, GML or CSV instead"},
		{`PK\x03\x04`, "a zip archive or a spreadsheet's workbook; unpack it, or save the sheet as CSV"},
	} {
		if regexp.MustCompile(`\A` + f.start).MatchString(text[:min(len(text), 1<<16)]) {
			return f.what
		}
	}
	return ""
}
