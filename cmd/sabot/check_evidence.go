package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"sabot"
	"sabot/logic"
	"sabot/logic/cert"
)

// evidenceFlags are the flags of check that back up its verdicts.
type evidenceFlags struct {
	certificatePath string

	inputs      []string
	modelFlags  []string
	certificate *cert.Certificate // of all the formulas so far
	incomplete  bool              // some verdict was left without its proof
}

func addEvidenceFlags(flags *pflag.FlagSet) *evidenceFlags {
	e := new(evidenceFlags)
	flags.StringVar(&e.certificatePath, "certificate", "", "write the proofs of the verdicts to this `FILE`, for sabot verify")
	return e
}

// prepare refuses, before any search, an output that cannot be written.
func (e *evidenceFlags) prepare(c *checkFlags, model string) error {
	if c.flags.Changed("certificate") && (e.certificatePath == "" || e.certificatePath == "-") {
		return usagef("--certificate needs a file, as the verdicts go to standard output")
	}
	c.options.Certify = e.certificatePath != ""
	e.inputs, e.modelFlags = append(c.model.inputs(model), c.files...), spellFlags(c.model.options)
	return checkOutput(e.certificatePath, e.inputs...)
}

// add gathers the evidence of one result.
func (e *evidenceFlags) add(r *report, m *logic.Model, result sabot.Result) error {
	switch {
	case e.certificatePath == "":
	case result.Certificate == nil:
		e.incomplete = e.incomplete || result.Verdict != logic.Unknown
	case e.certificate == nil:
		e.certificate = result.Certificate
	default:
		e.certificate.Proofs = append(e.certificate.Proofs, result.Certificate.Proofs...)
	}
	return nil
}

// write writes the files. What was proved in time is written after a timeout too.
func (e *evidenceFlags) write(ctx context.Context, out *reporter) error {
	if e.incomplete {
		fmt.Fprintln(os.Stderr, "sabot: stopped before the proof of a verdict was made")
		if out.code == exitOK {
			out.code = exitUnknown
		}
	}
	if e.certificatePath == "" {
		return nil
	}
	if e.certificate == nil {
		fmt.Fprintf(os.Stderr, "sabot: nothing was proved, so %s is not written\n", printable(e.certificatePath))
		return nil
	}
	e.certificate.Flags = e.modelFlags
	return writeFile(context.WithoutCancel(ctx), e.certificatePath, e.certificate.Write, e.inputs...)
}
