package bench

import (
	"context"
	"encoding/json"
	"fmt"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/schema"
	"sabot/cmd/sabot/internal/tool"
	"sabot/qbf/external"
)

// A Size is that of a QBF as the solver got it. Clauses are of DIMACS and QDIMACS, and gates of QCIR.
type Size struct {
	Variables *int `json:"variables,omitempty"`
	Clauses   *int `json:"clauses,omitempty"`
	Gates     *int `json:"gates,omitempty"`
	Blocks    *int `json:"blocks,omitempty"`
}

func sizeOf(s *schema.QBFSize) Size {
	if s == nil {
		return Size{}
	}
	return Size{Variables: &s.Variables, Clauses: s.Clauses, Gates: s.Gates, Blocks: &s.Blocks}
}

// sizeIn returns the size of the QBF in a file, unless that cannot be read within the limits of a run. Another process
// reads it, since the memory that this one takes would count toward the peak of every later run.
func (s *Sweep) sizeIn(ctx context.Context, path string) Size {
	command := external.Command{s.Self, "info", "--json", path}
	run, err := command.Run(ctx, external.Options{Timeout: max(s.Timeout, DefaultTimeout), Memory: s.Memory})
	var size schema.QBFSize
	if err != nil || run.ExitCode != 0 || json.Unmarshal(run.Stdout, &size) != nil {
		return Size{}
	}
	return sizeOf(&size)
}

// readReport adds to a row what the JSON of one of sabot's runs says beside its verdict.
func (r *Row) readReport(job Job, output []byte) error {
	read := r.readAnswer
	switch {
	case job.solver.Solver:
		read = r.readSolution
	case job.kind == instance.Game:
		read = r.readGraphReport
	}
	if err := read(output); err != nil {
		return fmt.Errorf("the report of %s on %s: %w", r.Label(), r.Instance, err)
	}
	return nil
}

func (r *Row) readSolution(output []byte) error {
	var solution schema.Solution
	err := json.Unmarshal(output, &solution)
	r.Method = solution.Method
	r.Work = &solution.Work
	r.Size = sizeOf(solution.QBFSize)
	if !r.Solved() {
		r.Status = tool.GaveUp
		r.Detail = solution.Reason
	}
	return err
}

func (r *Row) readAnswer(output []byte) error {
	var answer schema.Answer
	err := json.Unmarshal(output, &answer)
	r.Method = answer.Method
	if r.Depth == nil {
		r.Depth = &answer.Depth
	}
	if answer.Engine != "explicit" { // which counts none
		r.Work = &answer.Work
	}
	return err
}

// readGraphReport also takes the answer to a formula with "?", as the exit code is 0 whatever that is.
func (r *Row) readGraphReport(output []byte) error {
	var report schema.GraphReport
	if err := json.Unmarshal(output, &report); err != nil {
		return err
	}
	if report.Threshold != nil {
		r.Verdict = report.Verdict
		r.Threshold = "none"
		if report.Budget != nil {
			r.Threshold = report.Budget.String()
		}
	}
	return r.readAnswer(output)
}
