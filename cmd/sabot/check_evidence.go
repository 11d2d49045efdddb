package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"sabot"
	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/narrate"
	webpage "sabot/cmd/sabot/internal/report"
	"sabot/logic"
	"sabot/logic/cert"
)

// evidenceFlags are the flags of check that back up its verdicts.
type evidenceFlags struct {
	explain                     bool
	certificatePath, reportPath string

	model       string
	inputs      []string
	modelFlags  []string
	certificate *cert.Certificate // of all the formulas so far
	sections    []webpage.Section
	incomplete  bool // some verdict was left without its evidence
}

func addEvidenceFlags(flags *pflag.FlagSet) *evidenceFlags {
	e := new(evidenceFlags)
	flags.BoolVar(&e.explain, "explain", false, "print the winner's plan and one line of play")
	flags.StringVar(&e.certificatePath, "certificate", "", "write the proofs of the verdicts to this `FILE`, for sabot verify")
	flags.StringVar(&e.reportPath, "report", "", "write a web page that steps through the line of play to this `FILE`")
	return e
}

// prepare refuses, before any search, an output that cannot be written.
func (e *evidenceFlags) prepare(c *checkFlags, model string) error {
	e.model, e.inputs, e.modelFlags = model, append(c.model.inputs(model), c.files...), spellFlags(c.model.options)
	for _, output := range [][2]string{{"certificate", e.certificatePath}, {"report", e.reportPath}} {
		if flag, path := output[0], output[1]; c.flags.Changed(flag) && (path == "" || path == "-") {
			return usagef("--%s needs a file, as the verdicts go to standard output", flag)
		} else if err := checkOutput(path, e.inputs...); err != nil {
			return err
		}
	}
	if e.reportPath != "" && filepath.Clean(e.reportPath) == filepath.Clean(e.certificatePath) {
		return usagef("--certificate and --report name the same file")
	}
	c.options.Certify = e.explain || e.certificatePath+e.reportPath != ""
	return nil
}

// add gathers the evidence of one result, which the report already describes.
func (e *evidenceFlags) add(ctx context.Context, r *report, game *loadedGame, result sabot.Result) error {
	if !e.explain && e.certificatePath+e.reportPath == "" {
		return nil
	}
	e.incomplete = e.incomplete || result.Certificate == nil && result.Verdict != logic.Unknown
	if c := result.Certificate; c != nil && e.certificatePath != "" {
		if e.certificate == nil {
			e.certificate = &cert.Certificate{Format: c.Format, Version: c.Version, Model: c.Model, Flags: e.modelFlags}
		}
		e.certificate.Proofs = append(e.certificate.Proofs, c.Proofs...)
	}
	var explanation *narrate.Explanation
	if (e.explain || e.reportPath != "") && result.Certificate != nil && result.Verdict != logic.Unknown {
		var err error
		if explanation, err = explain(ctx, result); ctx.Err() == nil && err != nil {
			return err
		}
		e.incomplete = e.incomplete || err != nil
	}
	if e.reportPath != "" {
		e.addSection(ctx, r, game, result, explanation)
	}
	if e.explain && explanation != nil {
		r.details = append(append(r.details, budgetRemark(result.Threshold)...), explanation.Text()...)
		r.add("explanation", explanation.JSON())
	}
	return nil
}

func explain(ctx context.Context, result sabot.Result) (*narrate.Explanation, error) {
	return await(ctx, func() (*narrate.Explanation, error) {
		s, err := result.Strategy()
		if err != nil {
			return nil, err
		}
		return narrate.Explain(ctx, s)
	})
}

// budgetRemark says which budget the explanation of a threshold is for.
func budgetRemark(t *sabot.Threshold) []string {
	switch {
	case t == nil:
		return nil
	case t.Budget == logic.Inf:
		return []string{"with the largest budget:"}
	}
	return []string{fmt.Sprintf("with a budget of %v:", t.Budget)}
}

func (e *evidenceFlags) addSection(ctx context.Context, r *report, game *loadedGame, result sabot.Result, explanation *narrate.Explanation) {
	picture := draw.New(game.model, explanation, draw.DefaultStates)
	if explanation != nil {
		colour(ctx, picture, game.checker, explanation.Formula, result.Elapsed)
	}
	section := webpage.NewSection(picture, explanation)
	section.Verdict, section.Formula = cmp.Or(r.answer, r.verdict.String()), r.place+": "+shorten(r.formula, 5*formulaWidth)
	if r.reason != nil {
		section.Details = append(section.Details, r.reason.Error())
	}
	for _, line := range r.details {
		section.Details = append(section.Details, shorten(line, 5*formulaWidth))
	}
	e.sections = append(e.sections, section)
}

// write writes the files. What was proved in time is written after a timeout too.
func (e *evidenceFlags) write(ctx context.Context, out *reporter) error {
	if e.incomplete {
		fmt.Fprintln(os.Stderr, "sabot: stopped before the evidence for a verdict was ready")
		if out.code == exitOK {
			out.code = exitUnknown
		}
	}
	write := func(path string, ready bool, content func(io.Writer) error) error {
		if path != "" && !ready {
			fmt.Fprintf(os.Stderr, "sabot: nothing was decided, so %s is not written\n", printable(path))
		}
		if path == "" || !ready {
			return nil
		}
		return writeFile(context.WithoutCancel(ctx), path, content, e.inputs...)
	}
	if err := write(e.certificatePath, e.certificate != nil, e.certificate.Write); err != nil {
		return err
	}
	return write(e.reportPath, e.sections != nil, func(w io.Writer) error { return webpage.Write(w, filepath.Base(e.model), e.sections) })
}
