package inquiry

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/tell"
	"sabot/internal/collect"
	"sabot/logic"
)

func (c *chartInquiry) wantsFiles() bool { return c.OutputPath != "" || c.DiagramPath != "" }

// save writes the evidence to the files of --output and --diagram.
func (c *chartInquiry) save(ctx context.Context, r report) error {
	outputs := c.outputTexts()
	diagrams := c.diagramTexts()
	takesComments := c.Job.Verb != "realize" // as a trace does, and a picture does not
	if takesComments && r.Verdict != logic.Holds && outputs == nil && diagrams == nil && len(r.Details()) > 0 {
		lines := collect.Map(r.Details(), phrase.Printable) // a name in a log may have a line break
		outputs = []string{"# " + strings.Join(lines, "\n# ") + "\n"}
	}
	if err := c.saveEach(ctx, diagrams, c.DiagramPath, numbered); err != nil {
		return err
	}
	if c.Bounds.Distributed {
		return c.saveEach(ctx, outputs, c.OutputPath, c.inFolder)
	}
	return c.saveEach(ctx, outputs, c.OutputPath, numbered)
}

// outputTexts returns the traces and the automata, as sabot reads them.
func (c *chartInquiry) outputTexts() (texts []string) {
	for _, t := range c.evidence.Traces {
		texts = append(texts, t.String())
	}
	for _, automaton := range c.evidence.Controllers {
		texts = append(texts, automaton.String())
	}
	if c.evidence.Environment != nil {
		const heading = "// How the environment wins. Where it has no event to send, it yields to the system.\n"
		texts = append(texts, heading+c.evidence.Environment.String())
	}
	return texts
}

// diagramTexts returns the traces, the charts that conflict and a play of those, in PlantUML.
func (c *chartInquiry) diagramTexts() (texts []string) {
	for _, t := range c.evidence.Traces {
		texts = append(texts, t.Diagram(c.Job.Spec, tell.TraceTitle(t), &t.Finding))
	}
	if c.evidence.Conflict != nil {
		conflict := *c.Job.Spec
		conflict.Charts = c.evidence.Conflict
		texts = append(texts, conflict.String())
	}
	play := c.evidence.Play
	if play != nil {
		texts = append(texts, play.Diagram(c.Job.Spec, tell.PlayTitle, &play.Finding))
	}
	return texts
}

// A placing returns the file for text i, given the path of a flag.
type placing func(path string, i int) (string, error)

// saveEach writes each text to its place, if the flag has a path. Standard output takes them all.
func (c *chartInquiry) saveEach(ctx context.Context, texts []string, path string, place placing) error {
	if path == "" {
		return nil
	}
	if texts == nil {
		c.note(path + " is not written: there is no such evidence for this verdict")
	}
	if path == "-" {
		place = func(string, int) (string, error) { return path, nil }
	}
	for i, text := range texts {
		file, err := place(path, i)
		if err != nil {
			return err
		}
		if err := output.WriteResult(ctx, file, writerFor(ctx, file, text), c.Job.Files...); err != nil {
			return err
		}
		if file != path {
			c.note("wrote " + file)
		}
	}
	return nil
}

// numbered returns run.txt, run-2.txt and so on. A device or a pipe takes everything.
func numbered(path string, i int) (string, error) {
	info, err := os.Stat(path)
	isStream := err == nil && !info.Mode().IsRegular()
	if i == 0 || isStream {
		return path, nil
	}
	stem := filename.Stem(path)
	return fmt.Sprint(stem, "-", i+1, path[len(stem):]), nil
}

// inFolder returns the file for an automaton, which is named after its agent, and makes the folder.
func (c *chartInquiry) inFolder(folder string, i int) (string, error) {
	controllers := c.evidence.Controllers
	var name string
	switch {
	case controllers == nil:
		name = "environment"
	case len(controllers[i].Agents) == 0:
		name = "system"
	default:
		name = controllers[i].Agents[0]
	}
	return filepath.Join(folder, url.PathEscape(name)+".dot"), output.MakeFolder(folder)
}
