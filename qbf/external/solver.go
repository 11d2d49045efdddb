package external

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"sabot/qbf"
	"sabot/qbf/format"
)

// Format returns the format that a solver's command asks for: that of its placeholder {qcir}, {qdimacs} or {dimacs},
// and else QDIMACS.
func (c Command) Format() format.Format {
	for _, f := range [...]format.Format{format.QCIR, format.DIMACS} {
		if c.Has(f.String()) {
			return f
		}
	}
	return format.QDIMACS
}

// On returns a solver's command for a file, which takes the place of {file} or of its format's placeholder, or else
// comes last.
func (c Command) On(path string) Command {
	name := c.Format().String()
	if !c.Has("file") && !c.Has(name) {
		return append(slices.Clip(c), path)
	}
	return c.Fill(map[string]string{"file": path, name: path})
}

// Solve has a solver decide f, through a temporary file in the command's Format. If ctx ends first, it returns its
// error.
func (c Command) Solve(ctx context.Context, f *qbf.Formula) (bool, error) {
	file, err := os.CreateTemp("", "sabot-*."+c.Format().String())
	if err != nil {
		return false, err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(format.Write(file, f, c.Format(), nil), file.Close()); err != nil {
		return false, err
	}
	result, err := c.On(file.Name()).Run(ctx, Options{})
	if err != nil {
		return false, err
	}
	value, ok := result.Answer()
	if ok {
		return value, nil
	}
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	said := bytes.TrimSpace(slices.Concat(result.Stdout, result.Stderr))
	lastLine := said[bytes.LastIndexByte(said, '\n')+1:]
	return false, fmt.Errorf("%s gave no answer (%s); its last line was %.200q", c[0], result.Status, lastLine)
}

// Answer returns a SAT or QBF solver's answer, from the exit codes 10 and 20 or from a result line.
// There is none if the solver was stopped, crashed or contradicted itself.
func (r Result) Answer() (value, ok bool) {
	yes := r.ExitCode == 10
	no := r.ExitCode == 20
	if !yes && !no && r.ExitCode != 0 {
		return false, false
	}
	for line := range strings.Lines(string(r.Stdout)) {
		words := strings.Fields(strings.ToUpper(line))
		switch {
		case len(words) >= 3 && words[0] == "S" && (words[1] == "CNF" || words[1] == "QCIR"):
			yes = yes || words[2] == "1"
			no = no || words[2] == "0"
		case len(words) == 1, len(words) == 2 && (words[0] == "S" || words[0] == "R"):
			last := words[len(words)-1]
			yes = yes || last == "SAT" || last == "SATISFIABLE"
			no = no || last == "UNSAT" || last == "UNSATISFIABLE"
		}
	}
	return yes, yes != no
}

// Assignment returns the literals on a solver's lines that begin with "V", as in QDIMACS and QCIR, or with "v", as in
// DIMACS. It is nil if there are none, or if the output was too long to keep whole.
func (r Result) Assignment() ([]int, error) {
	if len(r.Stdout) >= maxOutput {
		return nil, nil
	}
	var literals []int
	for line := range strings.Lines(string(r.Stdout)) {
		words := strings.Fields(line)
		if len(words) == 0 || !strings.EqualFold(words[0], "v") {
			continue
		}
		for _, word := range words[1:] {
			literal, err := strconv.Atoi(word)
			if err != nil {
				return nil, fmt.Errorf("the assignment has %.100q, which is no literal", word)
			}
			if literal != 0 {
				literals = append(literals, literal)
			}
		}
	}
	return literals, nil
}
