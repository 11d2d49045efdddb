package inquiry

import (
	"context"
	"io"
	"slices"

	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/usage"
)

// The extensions of the files of evidence. Plain text can hold any of it.
var (
	plainText = []string{"", "txt", "out"}
	traceText = []string{"trace", "log"}
	dotText   = []string{"dot", "gv"}
	pictures  = []string{"svg", "png", "pdf"}
)

func hasExtension(path string, lists ...[]string) bool {
	return slices.Contains(slices.Concat(lists...), filename.Extension(path))
}

// CheckFileNames refuses a file whose name promises a format that its evidence cannot have.
func (r *ChartRequest) CheckFileNames() error {
	path := r.OutputPath
	isJSON := hasExtension(path, []string{"json", "jsonl"})
	switch {
	case !hasExtension(r.DiagramPath, plainText) && !input.HasPlantUMLName(r.DiagramPath):
		return usage.Errorf("%s: a diagram is PlantUML, so name it .puml; PlantUML makes pictures of it", r.DiagramPath)
	case r.Bounds.Distributed:
		if !filename.Exists(path) && (isJSON || hasExtension(path, dotText, pictures) || input.HasPlantUMLName(path)) {
			return usage.Errorf("%s: with --distributed, -o names a folder, which gets AGENT.dot for each agent", path)
		}
	case isJSON:
		return usage.Errorf("%s: -o writes no JSON; --json --explain prints the evidence as JSON", path)
	case input.HasPlantUMLName(path):
		return usage.Errorf("%s: --diagram already names the PlantUML file", path)
	case r.Job.Verb == "realize":
		if hasExtension(path, pictures) {
			return draw.Available(filename.Extension(path))
		}
		if !hasExtension(path, plainText, dotText) {
			return usage.Errorf("%s: realize writes an automaton, so name it .dot, .svg, .png or .pdf", path)
		}
	case hasExtension(path, plainText, traceText):
	case r.Job.Verb == "monitor":
		return usage.Errorf("%s: monitor writes its finding as text, so name it .txt", path)
	default:
		return usage.Errorf("%s: %s writes a trace, so name it .txt, or .puml for a diagram", path, r.Job.Verb)
	}
	return nil
}

// writerFor returns what writes evidence to a file. Only an automaton, in DOT, has a file that is a picture.
func writerFor(ctx context.Context, file, text string) func(io.Writer) error {
	if !hasExtension(file, pictures) {
		return output.Text(text)
	}
	return func(w io.Writer) error { return draw.Render(ctx, w, filename.Extension(file), text) }
}
