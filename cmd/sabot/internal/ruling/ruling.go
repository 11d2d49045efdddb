// Package ruling has the verifiers judge a certificate or a QBF's strategy, and says what they found. A proof that
// fails gives a ruling that is not valid; an error means bad input, or the end of time or memory.
package ruling

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/schema"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/verify"
)

// Invalid returns the ruling that a proof fails for a reason.
func Invalid(reason error) schema.Ruling { return schema.Ruling{Reason: reason.Error()} }

// A Reading is how the model is read for a certificate.
type Reading struct {
	Reader  *input.ModelReader
	Flags   []string // those of the reader's that a certificate would record
	Adopted bool     // they were taken from the certificate
}

// OnCertificate checks a certificate against the model at path.
func OnCertificate(ctx context.Context, path string, c *cert.Certificate, reading Reading) (schema.Ruling, error) {
	r := schema.Ruling{Flags: reading.Flags}
	files := missingFilesHint(c, reading.Reader.FileFlags())
	m, err := reading.Reader.Model(path)
	if err != nil {
		err = fmt.Errorf("%w%s", err, files)
	}
	switch {
	case err != nil && reading.Adopted:
		return r, fmt.Errorf("%w\nthe certificate's flags are %s", err, FlagsText(c.Flags))
	case err != nil && !SameFlags(r.Flags, c.Flags):
		return r, fmt.Errorf("%w\nthe certificate was made with %s; "+
			"if that is how you mean the model to be read, add --recorded-flags", err, FlagsText(c.Flags))
	case err != nil:
		return r, err
	}
	err = verify.Certificate(ctx, m, c)
	fault, isFault := errors.AsType[*verify.Fault](err)
	if isFault {
		r = refusal(r, c, fault)
		if fault.Lemma < 0 { // the model or a formula does not fit
			r.Reason += files
		}
		return r, nil
	}
	if err != nil {
		return r, err
	}
	// If the user named a state, a certificate that is about others proves nothing of use.
	if reading.Reader.Options.Initial != "" && !claimsAbout(c, m.Name(m.Initial())) {
		r.Reason = "it claims nothing about " + m.DisplayNames().State(m.Initial())
		return r, nil
	}
	r.Valid = true
	r.Proved = claims(c, m)
	return r, nil
}

func refusal(r schema.Ruling, c *cert.Certificate, fault *verify.Fault) schema.Ruling {
	r.Reason = fault.Error()
	if fault.Proof >= 0 {
		r.Formula = c.Proofs[fault.Proof].Formula
	}
	if fault.Lemma >= 0 {
		r.Lemma = &fault.Lemma
	}
	if fault.Cause == verify.ErrOtherModel && !SameFlags(r.Flags, c.Flags) {
		r.Reason += ", read with " + FlagsText(c.Flags)
		r.Recorded = c.Flags
	}
	// This flag leaves the model as it is, and decides only whether a formula may be asked.
	const allowEmpty = "--allow-empty"
	lacksAllowEmpty := slices.Contains(c.Flags, allowEmpty) && !slices.Contains(r.Flags, allowEmpty)
	if lacksAllowEmpty && fault.Proof >= 0 && fault.Lemma < 0 {
		r.Reason += "; it was made with " + FlagsText(c.Flags)
		r.Recorded = c.Flags
	}
	return r
}

// missingFilesHint ends a message with the flags that gave check a file, and are not among those given now.
func missingFilesHint(c *cert.Certificate, given []string) string {
	isGiven := func(flag string) bool { return slices.Contains(given, flag) }
	missing := slices.DeleteFunc(slices.Clone(c.FileFlags), isGiven)
	if len(missing) == 0 {
		return ""
	}
	flags := phrase.Shorten(strings.Join(missing, " FILE and "), phrase.FormulaWidth)
	return "; check had " + flags + " FILE, which verify needs too"
}

func claimsAbout(c *cert.Certificate, state string) bool {
	for _, p := range c.Proofs {
		for _, claim := range p.Claims {
			if claim.State == state {
				return true
			}
		}
	}
	return false
}

// claims returns for each proof the states where its formula holds, and then those where it fails.
func claims(c *cert.Certificate, m *logic.Model) []schema.Claim {
	names := m.DisplayNames()
	byID := make(map[string]logic.State, m.NumStates())
	for s := range logic.State(m.NumStates()) {
		byID[m.Name(s)] = s
	}
	var all []schema.Claim
	for _, p := range c.Proofs {
		for _, holds := range []bool{true, false} {
			group := schema.Claim{Formula: p.Formula, Verdict: logic.VerdictOf(holds).String()}
			for _, claim := range p.Claims {
				if claim.Holds == holds {
					group.States = append(group.States, claim.State)
					group.Names = append(group.Names, names.State(byID[claim.State]))
				}
			}
			if group.States != nil {
				all = append(all, group)
			}
		}
	}
	return all
}

// SameFlags reports whether two lists have the same flags, in any order.
func SameFlags(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// FlagsText returns flags as they would be typed.
func FlagsText(args []string) string {
	if len(args) == 0 {
		return "no flags"
	}
	return shellquote.Join(args...)
}

// Write writes a ruling as text, or as a line of JSON.
func Write(w io.Writer, r schema.Ruling, asJSON bool) error {
	if asJSON {
		return schema.NewEncoder(w).Encode(r)
	}
	_, err := fmt.Fprintln(w, strings.Join(collect.Map(lines(r), phrase.Printable), "\n"))
	return err
}

func lines(r schema.Ruling) []string {
	lines := []string{"valid certificate"}
	if !r.Valid {
		lines[0] = "invalid certificate: " + r.Reason
	}
	if r.Verdict != "" {
		lines = append(lines, "the formula is "+r.Verdict)
	}
	if r.Formula != "" {
		lines = append(lines, "in the proof of "+phrase.Shorten(r.Formula, phrase.FormulaWidth))
	}
	if r.Flags != nil {
		lines = append(lines, "the model was read with "+FlagsText(r.Flags))
	}
	if r.Recorded != nil {
		lines = append(lines, "if the certificate's flags are how you mean the model to be read, add --recorded-flags")
	}
	for _, claim := range r.Proved {
		// The formula is printed whole: it is what was proved.
		states := strings.Join(claim.Names, ", ")
		lines = append(lines, fmt.Sprintf("%-7s  at %s: %s", claim.Verdict, states, claim.Formula))
	}
	return lines
}
