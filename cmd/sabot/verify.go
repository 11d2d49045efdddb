package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/modelio"
	"sabot/logic/verify"
)

var verifyCommand = &command{
	name:    "verify",
	args:    "MODEL CERTIFICATE",
	summary: "check a certificate, without the engines",
	about: `CERTIFICATE is a file from check --certificate. Verify checks each of its lemmas against MODEL, and
prints the verdicts that they prove, or the first lemma that fails.

A certificate records the flags that check read the model with, such as --loops and --atom. Verify
uses and prints them, unless you give such flags yourself or --no-recorded-flags. Give --nodes again.

The exit code is 0 for a valid certificate, whatever verdicts it proves, 1 for an invalid one, 3 if
time or memory runs out, and 2 for bad input.`,
	examples: `sabot check testdata/access.dot '<demon 2> G !admin' --certificate proof.json
sabot verify testdata/access.dot proof.json`,
	setup: func(flags *pflag.FlagSet) runFunc {
		v := new(verifyFlags)
		flags.BoolVar(&v.json, "json", false, "print the result as one JSON object")
		v.timeout = addTimeoutFlag(flags)
		flags.BoolVar(&v.ownFlags, "no-recorded-flags", false, "do not read the model with the flags that the certificate records")
		v.model = addModelFlags(flags)
		return v.run
	},
}

type verifyFlags struct {
	json, ownFlags bool
	timeout        *timeoutFlag
	model          *modelFlags
}

// A ruling is what verify found.
type ruling struct {
	Valid   bool          `json:"valid"`
	Flags   []string      `json:"flags,omitempty"`
	Proved  []provedClaim `json:"proved,omitempty"`
	Formula string        `json:"formula,omitempty"` // whose proof fails
	Lemma   *int          `json:"lemma,omitempty"`
	Reason  string        `json:"reason,omitempty"`
}

type provedClaim struct {
	Formula string   `json:"formula"`
	Verdict string   `json:"verdict"`
	States  []string `json:"states"`
}

func (v *verifyFlags) run(ctx context.Context, args []string) (exitCode, error) {
	if len(args) != 2 {
		return exitBadInput, usagef("verify needs a model and a certificate")
	}
	if err := oneStandardInput(append(v.model.inputs(args[0]), args[1])); err != nil {
		return exitBadInput, err
	}
	ctx, stop := v.timeout.apply(ctx)
	defer stop()
	ctx, unwatch := v.model.memory.watch(ctx)
	defer unwatch()
	r, err := await(ctx, func() (ruling, error) { return v.judge(ctx, args[0], args[1]) })
	if err != nil {
		return unknownIfStopped(ctx, err)
	}
	if v.json {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(r)
	} else {
		_, err = fmt.Print(r.text())
	}
	if !r.Valid {
		return exitFails, err
	}
	return exitOK, err
}

func (v *verifyFlags) judge(ctx context.Context, modelPath, path string) (ruling, error) {
	c, err := cert.Load(path, modelio.Options{MaxBytes: v.model.memory.limit()})
	if err != nil {
		return ruling{}, err
	}
	adopted := !v.ownFlags && spellFlags(v.model.options) == nil && len(c.Flags) > 0
	if adopted {
		if err := v.model.adoptFlags(c.Flags); err != nil {
			return ruling{Reason: err.Error()}, nil
		}
	}
	r := ruling{Flags: spellFlags(v.model.options)}
	m, err := v.model.load(modelPath)
	if err != nil && adopted {
		return r, fmt.Errorf("%w\nthe certificate's flags are %s", err, shellquote.Join(c.Flags...))
	} else if err != nil {
		return r, err
	}
	err = verify.Certificate(ctx, m, c)
	if fault, ok := errors.AsType[*verify.Fault](err); ok {
		r.refuse(c, fault)
		return r, nil
	}
	if err == nil {
		r.accept(c, m, v.model.options.Initial != "")
	}
	return r, err
}

func (r *ruling) refuse(c *cert.Certificate, fault *verify.Fault) {
	r.Reason = fault.Error()
	if fault.Proof >= 0 {
		r.Formula = c.Proofs[fault.Proof].Formula
	}
	if fault.Lemma >= 0 {
		r.Lemma = &fault.Lemma
	}
	if fault.Cause == verify.ErrOtherModel && !slices.Equal(r.Flags, c.Flags) {
		r.Reason += ", read with " + flagsText(c.Flags)
	}
}

func flagsText(args []string) string {
	if len(args) == 0 {
		return "no flags"
	}
	return shellquote.Join(args...)
}

// accept lists the claims. If the user named a state, one of them must be about it.
func (r *ruling) accept(c *cert.Certificate, m *logic.Model, stateNamed bool) {
	r.Valid = !stateNamed
	for _, p := range c.Proofs {
		states := map[bool][]string{}
		for _, claim := range p.Claims {
			states[claim.Holds] = append(states[claim.Holds], claim.State)
			r.Valid = r.Valid || claim.State == m.Name(m.Initial())
		}
		for _, holds := range []bool{true, false} {
			if states[holds] != nil {
				r.Proved = append(r.Proved, provedClaim{p.Formula, logic.VerdictOf(holds).String(), states[holds]})
			}
		}
	}
	if !r.Valid {
		r.Proved, r.Reason = nil, "it claims nothing about "+stateText(m.Name(m.Initial()))
	}
}

func (r *ruling) text() string {
	lines := []string{"valid certificate"}
	if !r.Valid {
		lines[0] = "invalid certificate: " + r.Reason
	}
	if r.Formula != "" {
		lines = append(lines, "in the proof of "+shorten(r.Formula, formulaWidth))
	}
	if r.Flags != nil {
		lines = append(lines, "the model was read with "+flagsText(r.Flags))
	}
	for _, claim := range r.Proved {
		states := make([]string, len(claim.States))
		for i, name := range claim.States {
			states[i] = stateText(name)
		}
		// The formula is printed whole: it is what was proved.
		lines = append(lines, fmt.Sprintf("%-7s  at %s: %s", claim.Verdict, strings.Join(states, ", "), claim.Formula))
	}
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(printable(line) + "\n")
	}
	return b.String()
}
