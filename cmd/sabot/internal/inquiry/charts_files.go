package inquiry

import (
	"context"
	"strings"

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
	c.noteUnwritten(outputs, diagrams)
	files := c.place(outputs, diagrams, c.automatonNames())
	if err := c.checkDerived(files); err != nil {
		return err
	}
	if c.fillsFolder() && outputs != nil {
		if err := output.MakeFolder(c.OutputPath); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := c.write(ctx, file); err != nil {
			return err
		}
	}
	return nil
}

func (c *chartInquiry) noteUnwritten(outputs, diagrams []string) {
	const noEvidence = " is not written: there is no such evidence for this verdict"
	switch {
	case c.DiagramPath == "" || diagrams != nil:
	case c.evidence.Controllers != nil && c.OutputPath == "":
		c.note(c.DiagramPath + " is not written: a controller is no sequence diagram, and needs -o with .dot or .svg")
	default:
		c.note(c.DiagramPath + noEvidence)
	}
	if c.OutputPath != "" && outputs == nil {
		c.note(c.OutputPath + noEvidence)
	}
}

func (c *chartInquiry) write(ctx context.Context, file evidenceFile) error {
	text := file.text
	if file.derived {
		text = output.Signed(text, file.comment)
	}
	if err := output.WriteResult(ctx, file.path, writerFor(ctx, file.path, text), c.Job.Files...); err != nil {
		return err
	}
	switch {
	case output.IsStdout(file.path):
	case file.content != "":
		c.note("wrote " + file.content + " to " + file.path)
	case file.derived:
		c.note("wrote " + file.path)
	}
	return nil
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
		texts = append(texts, play.Diagram(c.Job.Spec, tell.PlayTitle, &play.Finding, tell.Dilemmas(play)...))
	}
	return texts
}
