package main

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/family"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/tool"
)

// This file declares the flags that several commands share, but for those that read a model.

const (
	threadsUsage      = "use `N` threads (default: one for each core)"
	formulaFilesUsage = "read formulas from this `FILE`, one a line, with # comments"
	statsUsage        = "print the method, work and time on standard error, and a row for each QBF that is solved"
)

// addJobsFlag declares -j, which leaves jobs as it is unless it is given. It reads 0 as one for each core.
func addJobsFlag(flags *pflag.FlagSet, jobs *int, help string) {
	flags.FuncP("jobs", "j", help, func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < 0 {
			return errors.New("--jobs must not be negative: it is a whole number, or 0 for one on each core")
		}
		*jobs = cmp.Or(n, runtime.GOMAXPROCS(0))
		return nil
	})
}

func addLimitFlags(flags *pflag.FlagSet, l *limits.Limits) {
	addTimeoutFlag(flags, &l.Timeout)
	l.Memory = addMemoryFlag(flags)
}

func addTimeoutFlag(flags *pflag.FlagSet, timeout *time.Duration) {
	flags.Func("timeout", "answer unknown after this `TIME`, such as 10s or 5m (default: never)",
		cli.Set(timeout, limits.ParseTime))
}

func addMemoryFlag(flags *pflag.FlagSet) *limits.Memory {
	memory := new(limits.Memory)
	flags.Func("max-memory", "give up at this `SIZE`, such as 500M or 4G (default: 3/4 of the machine or container)",
		cli.Set(&memory.Chosen, limits.ParseSize))
	return memory
}

// withinMemory makes a RunFunc of work that has no use for an unknown verdict: at the memory limit, it fails.
func withinMemory(memory *limits.Memory, work func(ctx context.Context, args []string) error) cli.RunFunc {
	return func(ctx context.Context, args []string) (process.Code, error) {
		ctx, stop := memory.Watch(ctx)
		defer stop()
		return limits.Await(ctx, func() (process.Code, error) { return process.OK, work(ctx, args) })
	}
}

// addSyntaxFlags declares the flags that say what another program reads, and where its answer is.
func addSyntaxFlags(flags *pflag.FlagSet, s *tool.Syntax) {
	flags.StringVar(&s.Format, "format", "",
		"the `FORMAT` that the other tool reads: of models, or qdimacs, qcir or dimacs "+
			"(default: json or qdimacs; ispl for mcmas, smv for NuSMV)")
	flags.StringVar(&s.Dialect, "dialect", "",
		"the `SYNTAX` of its formulas: sabot (the default), vitamin, nusmv, mcmas, or json for the syntax tree")
	flags.StringVar(&s.ExitCodes, "exit-codes", "",
		"it exits with these `TRUE,FALSE` codes (default: 0,1, or 10,20 for a QBF solver)")
	flags.StringVar(&s.TruePattern, "true-pattern", "", "its output matches this `REGEXP` for true")
	flags.StringVar(&s.FalsePattern, "false-pattern", "", "and this `REGEXP` for false")
}

// addSelectionFlags declares the lists of parameters and seeds that generate and bench share.
func addSelectionFlags(flags *pflag.FlagSet, s *family.Selection) {
	for _, p := range family.Params {
		cli.RepeatableFunc(flags, p.Name, "`LIST`: "+p.About, func(list string) error {
			return s.AddValues(p.Name, list)
		})
	}
	cli.RepeatableFunc(flags, "seed", "`LIST`: the seeds (default 1)", s.AddSeeds)
	flags.Func("seeds", "use the seeds 1 to `N`", func(text string) error {
		if !strings.ContainsAny(text, ".,") {
			text = "1.." + text
		}
		return s.AddSeeds(text)
	})
}
