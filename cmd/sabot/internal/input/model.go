// Package input reads what a command line names: models, formulas, charts and QBFs. Its errors say where the user
// wrote what is wrong.
package input

import (
	"cmp"
	"slices"

	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/usage"
	"sabot/logic"
	"sabot/logic/ispl"
	"sabot/logic/modelio"
)

// OneStandardInput refuses paths of which more than one is "-".
func OneStandardInput(paths []string) error {
	readers := 0
	for _, path := range paths {
		if path == "-" {
			readers++
		}
	}
	if readers > 1 {
		return usage.Errorf("only one input can be -, standard input")
	}
	return nil
}

// A ModelReader reads one model as the user's flags say, and prints the notes on it.
type ModelReader struct {
	Options modelio.Options
	Memory  *limits.Memory
	Quiet   bool

	// The text at textPath, if it had to be read to tell what it is. Standard input cannot be read twice.
	text     *modelio.Text
	textPath string
}

// Note prints notes, unless the reader is quiet.
func (r *ModelReader) Note(texts ...string) { console.Notes(r.Quiet, texts...) }

// Paths returns the files that are read for the model at path, which no output may replace.
func (r *ModelReader) Paths(path string) []string {
	tables := []string{path, cmp.Or(r.Options.Nodes, modelio.Companion(path))}
	return slices.Concat(tables, r.Options.Apply, r.Options.Keep)
}

// Model reads a graph, and fits it to a model.
func (r *ModelReader) Model(path string) (*logic.Model, error) {
	g, err := r.Graph(path)
	if err != nil {
		return nil, err
	}
	return g.Model(r.Limited())
}

// Graph reads a graph as its file has it.
func (r *ModelReader) Graph(path string) (*modelio.Graph, error) {
	if err := OneStandardInput(r.Paths(path)); err != nil {
		return nil, err
	}
	if r.hasText(path) {
		return r.text.Graph(r.Limited())
	}
	return modelio.LoadGraph(path, r.Limited())
}

// Limited returns the options, with the limit on memory.
func (r *ModelReader) Limited() modelio.Options {
	options := r.Options
	options.MaxBytes = r.Memory.Limit()
	return options
}

// HasISPLName reports whether a file's extension is that of a multi-agent model.
func HasISPLName(path string) bool { return filename.Extension(path) == "ispl" }

// HasPlantUMLName reports whether a path has one of PlantUML's extensions.
func HasPlantUMLName(path string) bool {
	return slices.Contains([]string{"puml", "plantuml", "pu", "iuml", "wsd"}, filename.Extension(path))
}

// ISPLText returns the text of the multi-agent model at path, or nil if the file is a graph.
func (r *ModelReader) ISPLText(path string) (*modelio.Text, error) {
	if r.Options.Format != "" || modelio.FormatOf(path) != "" {
		return nil, nil
	}
	text, err := r.loadText(path)
	if err != nil {
		return nil, err
	}
	if HasISPLName(path) || ispl.IsModel(text.String()) {
		return text, nil
	}
	return nil, nil
}

func (r *ModelReader) hasText(path string) bool { return r.text != nil && r.textPath == path }

func (r *ModelReader) loadText(path string) (*modelio.Text, error) {
	if r.hasText(path) {
		return r.text, nil
	}
	text, err := modelio.LoadText(path, modelio.Options{Encoding: r.Options.Encoding, MaxBytes: r.Memory.Limit()})
	if err != nil {
		return nil, err
	}
	r.text = text
	r.textPath = path
	return text, nil
}

// FileFlags returns the flags that were given to name a model's further files.
func (r *ModelReader) FileFlags() (flags []string) {
	if r.Options.Nodes != "" {
		flags = append(flags, "--nodes")
	}
	if len(r.Options.Apply) > 0 {
		flags = append(flags, "--apply")
	}
	if len(r.Options.Keep) > 0 {
		flags = append(flags, "--keep")
	}
	return flags
}
