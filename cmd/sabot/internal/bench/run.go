package bench

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/external"
	"sabot/qbf/format"
	"sabot/qbf/solver"
)

// run does one job in a temporary folder. Making the instance's file is not timed, but unrolling a game is.
func (s *Sweep) run(ctx context.Context, job Job) (Row, error) {
	dir, err := os.MkdirTemp("", "sabot-")
	if err != nil {
		return Row{}, err
	}
	defer os.RemoveAll(dir)
	row := Row{
		Version: version, Run: job.Run, Depth: job.Depth(), Sabot: s.Release,
		Timeout: s.Timeout.Seconds(), CPULimit: s.CPULimit.Seconds(), MemoryLimit: s.Memory,
	}
	first := job.solver
	unrolled := filepath.Join(dir, "unrolled."+job.solver.Format)
	if job.needsUnrolling() {
		first = tool.Tool{Command: []string{
			s.Self, "encode", "{model}", "-f", "{formula_file}", "--quiet",
			"--format", job.solver.Format, "-o", unrolled,
		}}
	}
	staged, err := job.stage(first, dir)
	if err != nil {
		row.Status = tool.Skipped
		row.Verdict = logic.Unknown.String()
		row.Detail = err.Error()
		return row, nil
	}
	if err := tool.WriteFiles(dir, staged.files); err != nil {
		return Row{}, err
	}
	answer := s.measure(ctx, &row, first, staged.command)
	if job.needsUnrolling() {
		answer = s.solveUnrolled(ctx, &row, job.solver, unrolled, answer)
	}
	row.Status = answer.Status
	row.Verdict = answer.Verdict.String()
	row.Detail = strings.ReplaceAll(answer.Detail, dir+string(filepath.Separator), "")
	if staged.known != logic.Unknown {
		row.Expected = staged.known.String()
	}
	switch {
	case job.isSabots() && (row.Solved() || job.gaveUpSolving(answer)):
		err = row.readReport(job, answer.Run.Stdout)
	case job.kind == instance.QBF:
		row.Size = s.sizeIn(ctx, staged.path)
		row.skipIfUnsuited(job.method)
	case job.needsUnrolling():
		row.skipIfUnsuited(job.method)
	}
	return row, err
}

// skipIfUnsuited tells a method's refusal of a QBF from a crash.
func (r *Row) skipIfUnsuited(method solver.Method) {
	if r.Blocks == nil {
		return
	}
	if err := (solver.Options{Method: method}).Check(make(qbf.Prefix, *r.Blocks)); err != nil {
		r.Status = tool.Skipped
		r.Detail = err.Error()
	}
}

// isSabots reports whether the job is for one of sabot's own engines.
func (job Job) isSabots() bool { return job.Command == "" }

// gaveUpSolving reports whether sabot solve has said "unknown", for which its exit code is 0.
func (job Job) gaveUpSolving(answer tool.Answer) bool {
	return job.solver.Solver && answer.Status == tool.Unreadable
}

// needsUnrolling reports whether the job gives a game to a QBF solver.
func (job Job) needsUnrolling() bool { return job.solver.Solver && job.kind == instance.Game }

// solveUnrolled runs a QBF solver on the file that "sabot encode" was to write. If encode has not written it, the
// solver has no part in that: the run is skipped, unless it has used up the time or the memory that the two share.
func (s *Sweep) solveUnrolled(ctx context.Context, row *Row, t tool.Tool, file string, encode tool.Answer) tool.Answer {
	switch {
	case encode.Verdict == logic.Holds: // which is how exit code 0 reads
		row.Size = s.sizeIn(ctx, file)
		return s.measure(ctx, row, t, t.Command.On(file))
	case encode.Status == tool.TimedOut, encode.Status == tool.OutOfMemory:
		return tool.Answer{Status: encode.Status, Detail: "in sabot encode, before the solver started"}
	}
	return tool.Answer{Status: tool.Skipped, Detail: "sabot encode wrote no QBF: " + encode.Detail}
}

// measure runs a command for the time that the row has left, and adds to the row what it took.
func (s *Sweep) measure(ctx context.Context, row *Row, t tool.Tool, command external.Command) tool.Answer {
	t.Limits = external.Options{Timeout: leftOf(s.Timeout, row.Seconds), Memory: s.Memory}
	if s.CPULimit > 0 {
		t.Limits.CPU = leftOf(s.CPULimit, row.CPUSeconds)
	}
	answer := t.Run(ctx, command, nil)
	row.Seconds = addTime(row.Seconds, answer.Run.Wall)
	row.CPUSeconds = addTime(row.CPUSeconds, answer.Run.CPU)
	row.PeakBytes = max(row.PeakBytes, answer.Run.PeakMemory)
	return answer
}

// leftOf returns what so many seconds leave of a limit. That is never 0, which would mean no limit.
func leftOf(limit time.Duration, seconds float64) time.Duration {
	return max(limit-time.Duration(seconds*float64(time.Second)), time.Nanosecond)
}

// addTime rounds the sum to microseconds.
func addTime(seconds float64, d time.Duration) float64 {
	return math.Round((seconds+d.Seconds())*1e6) / 1e6
}

// A staging is what a tool needs in a folder for a job, and the command that runs it there.
type staging struct {
	files   []tool.File
	command external.Command
	path    string        // of the model or the QBF
	known   logic.Verdict // by construction or by a label, or Unknown
}

func (job Job) stage(t tool.Tool, dir string) (s staging, err error) {
	asItIs := job.file != nil && job.As == "" && job.Formula == 0 && job.readsAsItIs(t)
	var in instance.Instance
	isBounded := job.kind == instance.Game && job.Depth() != nil // which takes a look at the model
	if asItIs && !isBounded {
		in.Formula = job.file.Formula
	} else {
		in, err = job.instance()
	}
	if err != nil {
		return s, err
	}
	isEngine := job.isSabots() && !job.solver.Solver
	if !isEngine && in.Formula != nil && in.Formula.Question() != nil {
		return s, errors.New("only sabot's engines answer a formula with ?")
	}
	s.known = cmp.Or(in.Known, job.known)
	if !asItIs {
		s.files, s.command, err = t.Stage(in, dir)
		if err == nil {
			s.path = filepath.Join(dir, s.files[len(s.files)-1].Name)
		}
		return s, err
	}
	s.path = job.file.Path
	if strings.HasPrefix(s.path, "-") { // which would pass for a flag
		s.path = "./" + s.path
	}
	s.files, s.command, err = t.StageFile(s.path, in.Formula, dir)
	return s, err
}

// readsAsItIs reports whether the job's file needs no converting. Only sabot is known to read every file, gzipped too.
func (job Job) readsAsItIs(t tool.Tool) bool {
	switch {
	case job.isSabots(), job.needsUnrolling():
		return true
	case job.kind == instance.ISPL:
		return t.Dialect != tool.MCMAS // whose formulas may need respelling
	case filename.IsGzipped(job.file.Path), t.Command.Has("initial"):
		return false
	case t.Solver:
		isQDIMACSToo := job.file.Format == format.DIMACS
		return t.Format == job.file.Format.String() || t.Format == "qdimacs" && isQDIMACSToo
	}
	return t.Format == ""
}

func (job Job) load() (instance.Instance, error) {
	if job.file == nil {
		return job.Make()
	}
	in, err := job.file.Load()
	if err != nil {
		return in, err
	}
	return job.Bound(in), nil
}

func (job Job) instance() (instance.Instance, error) {
	in, err := job.load()
	if err != nil {
		return in, err
	}
	if job.Formula > 0 {
		return in.Only(job.Formula), nil
	}
	return in.As(job.As)
}
