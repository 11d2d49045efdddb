package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"sabot/logic"
)

// A report is the answer to one formula, on any kind of model.
type report struct {
	formula string
	state   string // where it was asked; empty for all the states that count
	place   string // the same in words, such as "at s0"
	verdict logic.Verdict
	engine  string
	depth   int
	elapsed time.Duration
	reason  error  // why something is unknown
	shown   string // what is known of an unknown verdict, or empty

	// answer is printed in place of the verdict, for a question that is not one of yes or no. It cannot fail.
	answer  string
	details []string // lines of text under the verdict
	fields  []field  // more members of the JSON object
}

type field struct {
	name  string
	value any
}

func (r *report) add(name string, value any) { r.fields = append(r.fields, field{name, value}) }

// A reporter prints reports on standard output, and folds them into an exit code.
type reporter struct {
	json bool
	code exitCode
}

func (out *reporter) print(r report) error {
	switch {
	case r.verdict == logic.Fails && r.answer == "":
		out.code = exitFails
	case r.verdict == logic.Unknown && out.code == exitOK:
		out.code = exitUnknown
	}
	var b bytes.Buffer
	if !out.json {
		r.writeText(&b)
	} else if err := r.writeJSON(&b); err != nil {
		return err
	}
	_, err := b.WriteTo(os.Stdout)
	return err
}

// formulaWidth is how much of a formula the text repeats. Generated ones run to megabytes.
const formulaWidth = 200

func (r *report) writeText(b *bytes.Buffer) {
	head, formula := r.answer, shorten(r.formula, formulaWidth)
	if head == "" {
		head = r.verdict.String()
	}
	if r.place != "" {
		formula = r.place + ": " + formula
	}
	fmt.Fprintf(b, "%-7s  %s\n", head, printable(formula))
	details := r.details
	if r.reason != nil {
		details = append([]string{strings.TrimSuffix(r.reason.Error()+"; "+r.shown, "; ")}, details...)
	}
	for _, line := range details {
		fmt.Fprintf(b, "%9s%s\n", "", printable(line))
	}
}

func (r *report) writeJSON(b *bytes.Buffer) error {
	var state any
	if r.state != "" {
		state = r.state
	}
	fields := []field{
		{"formula", r.formula}, {"state", state}, {"verdict", r.verdict.String()},
		{"engine", r.engine}, {"depth", r.depth}, {"seconds", float64(r.elapsed.Microseconds()) / 1e6},
	}
	if r.reason != nil {
		fields = append(fields, field{"reason", r.reason.Error()})
	}
	if r.shown != "" {
		fields = append(fields, field{"shown", r.shown})
	}
	encoder := json.NewEncoder(b)
	encoder.SetEscapeHTML(false) // formulas are full of <, > and &
	separator := '{'
	for _, f := range append(fields, r.fields...) {
		fmt.Fprintf(b, "%c%q:", separator, f.name)
		if err := encoder.Encode(f.value); err != nil {
			return err
		}
		b.Truncate(b.Len() - len("\n"))
		separator = ','
	}
	b.WriteString("}\n")
	return nil
}
