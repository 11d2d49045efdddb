package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/pflag"

	"sabot/qbf"
	"sabot/qbf/format"
	"sabot/qbf/solver"
)

var solveCommand = &command{
	name:    "solve",
	args:    "FILE",
	summary: "decide a QBF or SAT instance",
	about: `FILE is QCIR, QDIMACS or DIMACS under any name, gzipped or not; - is standard input.
The result lines are those of the solver competitions. They include a winning
assignment of the outermost block, if the player of that block wins.

The exit code is 10 for true, 20 for false, 0 for unknown and 2 for bad input.`,
	examples: `sabot solve game.qcir
sabot solve planning.qdimacs.gz --timeout 10s --jobs 1`,
	setup: func(flags *pflag.FlagSet) runFunc {
		timeout := flags.Duration("timeout", 0, "give up after this long, such as 10s or 5m (default: never)")
		jobs := flags.Int("jobs", 0, "run `N` methods at once; 1 is deterministic (default: one for each core)")
		memory := addMemoryFlag(flags)
		return func(ctx context.Context, args []string) (exitCode, error) {
			ctx, stop := memory.watch(ctx)
			defer stop()
			return solve(ctx, args, *timeout, *jobs, memory.limit())
		}
	},
}

// bytesPerQBFByte is the least memory that a byte of an instance's text takes while it is read.
const bytesPerQBFByte = 4

// solveExits are the exit codes that the scripts of SAT and QBF solvers expect.
var solveExits = [...]exitCode{solver.Unknown: 0, solver.True: 10, solver.False: 20}

func solve(ctx context.Context, args []string, timeout time.Duration, jobs int, memory int64) (exitCode, error) {
	switch {
	case len(args) != 1:
		return exitBadInput, usagef("solve takes one file")
	case timeout < 0:
		return exitBadInput, usagef("--timeout must not be negative")
	case jobs < 0:
		return exitBadInput, usagef("--jobs must not be negative")
	case timeout > 0:
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	instance, err := format.ReadFile(args[0], memory/bytesPerQBFByte)
	if err != nil {
		return exitBadInput, err
	}
	for _, text := range instance.Notes {
		note(text)
	}
	var result solver.Result
	if options := (solver.Options{Jobs: jobs}); instance.CNF != nil {
		result = solver.SolveCNF(ctx, instance.CNF, options)
	} else {
		result = solver.Solve(ctx, instance.Circuit, options)
	}
	out := bufio.NewWriter(os.Stdout)
	printSolution(out, instance, result)
	return solveExits[result.Verdict], out.Flush()
}

func printSolution(w io.Writer, instance *format.Instance, result solver.Result) {
	switch cnf := instance.CNF; instance.Format {
	case format.DIMACS:
		fmt.Fprintln(w, "s", [...]string{"UNKNOWN", "SATISFIABLE", "UNSATISFIABLE"}[result.Verdict])
		if result.Verdict == solver.True {
			printLits(w, "v", result.Assignment, cnf.Names)
		}
	case format.QDIMACS:
		fmt.Fprintln(w, "s cnf", [...]int{-1, 1, 0}[result.Verdict], cnf.NumVars, cnf.NumClauses())
		for i := range result.Assignment {
			printLits(w, "V", result.Assignment[i:i+1], cnf.Names)
		}
	case format.QCIR:
		fmt.Fprintln(w, "r", [...]string{"UNKNOWN", "SAT", "UNSAT"}[result.Verdict])
		if len(result.Assignment) > 0 {
			printLits(w, "V", result.Assignment, instance.Circuit.Names)
		}
	}
}

func printLits(w io.Writer, tag string, lits []qbf.Lit, names qbf.Names) {
	io.WriteString(w, tag)
	for _, l := range lits {
		sign := " "
		if l.Negated() {
			sign = " -"
		}
		io.WriteString(w, sign+printable(names.Of(l.Var())))
	}
	io.WriteString(w, " 0\n")
}
