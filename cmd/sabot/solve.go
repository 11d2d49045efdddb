package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/solution"
	"sabot/cmd/sabot/internal/usage"
	"sabot/qbf"
	"sabot/qbf/format"
	"sabot/qbf/solver"
)

var solveCommand = &cli.Command{
	Name:    "solve",
	Args:    "[FILE]",
	Summary: "decide a QBF or SAT instance",
	About: `FILE is QCIR, QDIMACS or DIMACS under any name, gzipped or not. Without it, or for -, standard
input is read. The result lines are those of the solver competitions. They include a
winning assignment of the outermost block, if the player of that block wins.

--certificate writes the winner's whole strategy as an AIGER circuit, which sabot verify checks.

The exit code is 10 for true, 20 for false, 0 for unknown and 2 for bad input.`,
	Examples: `sabot solve game.qcir
sabot solve planning.qdimacs.gz --timeout 10s --jobs 1
sabot generate kbkf --size 8 | sabot solve --method search --seed 3 --json
sabot solve game.qcir --certificate game.aag --stats`,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc { return addSolveFlags(flags).run },
}

type solveFlags struct {
	limits         limits.Limits
	options        solver.Options
	certificate    string
	qbfcert, stats bool
	json, quiet    bool
}

func addSolveFlags(flags *pflag.FlagSet) *solveFlags {
	s := new(solveFlags)
	addLimitFlags(flags, &s.limits)
	addJobsFlag(flags, &s.options.Jobs, "run `N` methods at once; 1 is deterministic (default: one for each core)")
	flags.Func("method",
		"run this `METHOD` alone, without rewritings: search, abstraction, local-search, expansion or diagrams",
		cli.Set(&s.options.Method, solver.ParseMethod))
	flags.Func("seed", "vary the search by this `NUMBER`, and never the verdict (default: 0, the file's own order)",
		cli.Set(&s.options.Seed, parseSolverSeed))
	flags.StringVar(&s.certificate, "certificate", "",
		"write the winning strategy to this `FILE`: binary AIGER if it ends in .aig, else text")
	flags.BoolVar(&s.qbfcert, "qbfcert", false, "write the certificate as QBFcert reads it, and not as CAQE does")
	flags.BoolVar(&s.stats, "stats", false, "say on standard error which method won, and what each rewriting removed")
	flags.BoolVar(&s.json, "json", false, "print one JSON object, with the method, the work and the formula's size")
	flags.BoolVarP(&s.quiet, "quiet", "q", false, "print no notes")
	return s
}

func parseSolverSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, errors.New("a seed is one whole number, 0 or more")
	}
	return seed, nil
}

// path returns the file to solve.
func (s *solveFlags) path(args []string) (string, error) {
	switch {
	case len(args) > 1:
		return "", usage.Errorf("solve takes one file")
	case len(args) == 1:
		return args[0], nil
	case term.IsTerminal(int(os.Stdin.Fd())):
		return "", usage.Errorf("solve needs a file, or a formula piped to it; to type one, give - as the file")
	}
	return "-", nil
}

func (s *solveFlags) validate(path string) error {
	switch {
	case s.certificate == "-":
		return usage.Errorf("--certificate needs a file, since the result goes to standard output")
	case s.qbfcert && (s.certificate == "" || filename.Extension(s.certificate) == "aig"):
		return usage.Errorf("--qbfcert needs --certificate FILE.aag")
	}
	return output.Check(s.certificate, path)
}

func (s *solveFlags) run(ctx context.Context, args []string) (process.Code, error) {
	path, err := s.path(args)
	if err != nil {
		return process.BadInput, err
	}
	if err := s.validate(path); err != nil {
		return process.BadInput, err
	}
	ctx, stop := s.limits.Apply(ctx)
	defer stop()
	start := time.Now()
	outcome, err := s.solve(ctx, path)
	if err != nil {
		return process.BadInput, err
	}
	outcome.Elapsed = time.Since(start)
	err = output.WriteResult(ctx, "-", func(w io.Writer) error {
		if s.json {
			return outcome.WriteJSON(w, s.stats)
		}
		return outcome.WriteLines(w, s.quiet)
	})
	if outcome.Err != nil {
		console.Notes(s.quiet, "unknown: "+outcome.Err.Error())
	}
	if s.stats {
		solution.WriteStats(os.Stderr, outcome.Result)
	}
	if err == nil && s.certificate != "" && outcome.Verdict != solver.Unknown {
		err = s.saveCertificate(ctx, path, outcome.Instance, outcome.Strategy)
	}
	return solution.ExitCode(outcome.Verdict), err
}

// solve reads a formula and decides it, as far as the limits allow.
func (s *solveFlags) solve(ctx context.Context, path string) (*solution.Outcome, error) {
	// Reading starts even if time is up, so that a small file gets the result line of its format.
	read := func() (*format.Instance, error) { return input.QuietQBF(path, s.limits.Memory) }
	instance, err := limits.AwaitWith(ctx, limits.Patience, read)
	if limits.StoppedBy(ctx, err) {
		return &solution.Outcome{Reason: fmt.Errorf("%w while reading", context.Cause(ctx))}, nil
	}
	if err != nil {
		return nil, err
	}
	console.Notes(s.quiet, instance.Notes...)
	if s.qbfcert && (instance.CNF == nil || instance.CNF.Names != nil) {
		return nil, usage.Errorf(
			"--qbfcert needs QDIMACS without large gaps between its numbers, which sabot convert writes")
	}
	options := s.options
	options.Strategy = s.certificate != ""
	if err := options.Check(instance.Prefix()); err != nil {
		return nil, err
	}
	// A solver that is slow to stop leaves the zero result, which is unknown.
	result, _ := limits.Await(ctx, func() (solver.Result, error) { return solution.Find(ctx, instance, options), nil })
	return &solution.Outcome{Result: result, Instance: instance, Reason: cmp.Or(result.Err, context.Cause(ctx))}, nil
}

// saveCertificate leaves the exit code to the verdict if time has run out, since scripts go by that.
func (s *solveFlags) saveCertificate(
	ctx context.Context, inputPath string, instance *format.Instance, strategy *qbf.Strategy,
) error {
	if strategy == nil {
		cause := cmp.Or(context.Cause(ctx), errors.New("it grew too large"))
		console.Note(fmt.Sprintf("no certificate: %v, after the verdict was found", cause))
		return nil
	}
	write := func(w io.Writer) error { return format.WriteStrategy(w, instance.Formula(), strategy, s.dialect()) }
	err := output.WriteResult(ctx, s.certificate, write, inputPath)
	if errors.Is(err, output.ErrStalled) {
		console.Note(err.Error())
		return nil
	}
	return err
}

func (s *solveFlags) dialect() format.Dialect {
	switch {
	case s.qbfcert:
		return format.QBFcert
	case filename.Extension(s.certificate) == "aig":
		return format.Binary
	}
	return format.Text
}
