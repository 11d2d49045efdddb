package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/bench"
	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/family"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/tool"
	"sabot/cmd/sabot/internal/usage"
	"sabot/qbf/external"
)

var benchCommand = &cli.Command{
	Name:    "bench",
	Args:    "FAMILY|FILE|FOLDER... -o RESULTS",
	Summary: "time engines and solvers over a sweep of instances",
	About: `Every combination of parameters and seeds, and every file, goes to every solver, in a process of its own.
The families and their parameters are those of 'sabot generate'. A file is a QBF, an ISPL model, or a
graph with its formulas in NAME.txt beside it. Each formula is a run, and each run appends a line to RESULTS;
the same command again does the runs that are missing.

A --solver is a checker if its command has {model}, with {formula} or {formula_file}. Else it is a QBF
solver, whose file comes last or in the place of {qdimacs} or {qcir}, and which gets a game unrolled.
SMV and ISPL are written, and the answers to them read, as by 'sabot crosscheck'.
With --depth, every solver gets the bounded game, whether that is of a family or in a file.

The exit code is 1 if two verdicts contradict each other, and else 0.`,
	Examples: `sabot bench grid --size 3..8 --seeds 10 --engine auto,explicit -o grid.jsonl
sabot bench random --size 12 --density 1..6 --seeds 20 --as qbf,sdl,scl -o density.jsonl
sabot bench grid --size 4 --depth 1..8 --solver sabot --solver depqbf --cpu-limit 10s -o depth.jsonl
sabot bench instances/ --solver sabot --solver depqbf --timeout 1m --shard 2/8 -o part2.jsonl`,
	Words: family.Names,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc { return addBenchFlags(flags).run },
}

const (
	unset time.Duration = -1
	// clockPerCPU lets a run use its CPU time on a busy machine, and still ends one that waits for ever.
	clockPerCPU = 5
)

type benchFlags struct {
	sweep         bench.Sweep
	selection     family.Selection
	syntax        tool.Syntax
	solvers       []string
	shard, output string
}

func addBenchFlags(flags *pflag.FlagSet) *benchFlags {
	b := &benchFlags{sweep: bench.Sweep{Timeout: unset, Memory: 4 << 30, Parallel: 1}}
	s := &b.sweep
	addSelectionFlags(flags, &b.selection)
	flags.StringSliceVar(&s.Forms, "as", []string{"qbf"}, "pose each QBF in these `FORMS`: qbf, sdl, scl")
	flags.StringSliceVar(&s.Engines, "engine", nil, "run these `ENGINES` of sabot on one core: auto, rounds, qbf, "+
		"explicit, or bdd for ISPL and charts (default: auto or bdd, unless --solver is given)")
	flags.StringSliceVar(&s.Methods, "method", nil,
		"run these `METHODS` of sabot solve: auto (the default), search, abstraction, local-search, expansion "+
			"or diagrams")
	flags.StringArrayVar(&b.solvers, "solver", nil, "run this `COMMAND`, or NAME=COMMAND, or just sabot; repeatable")
	addSyntaxFlags(flags, &b.syntax)
	flags.Func("timeout", "the `TIME` on the clock that a run may take (default: 10s, or 5 times --cpu-limit if more)",
		cli.Set(&s.Timeout, limits.ParseTime))
	flags.Func("cpu-limit", "the CPU `TIME` that a run's processes may take together (default: no limit)",
		cli.Set(&s.CPULimit, limits.ParseTime))
	flags.Func("max-memory", "the `SIZE` that a run's processes may take (default 4G)",
		cli.Set(&s.Memory, limits.ParseSize))
	flags.BoolVar(&s.Retry, "retry", false, "repeat the runs that gave no verdict")
	addJobsFlag(flags, &s.Parallel, "do `N` runs at once (default 1)")
	flags.StringVar(&b.shard, "shard", "1/1", "do only part `I/N` of the sweep, from 1/N to N/N")
	flags.StringVarP(&b.output, "output", "o", "", "append the results to this `FILE`")
	flags.BoolVarP(&s.Quiet, "quiet", "q", false, "show no progress")
	return b
}

func (b *benchFlags) run(ctx context.Context, args []string) (process.Code, error) {
	jobs, err := b.plan(args)
	if err != nil {
		return process.BadInput, err
	}
	return b.sweep.Complete(ctx, jobs, b.output)
}

// plan checks the command line, and returns the runs of this shard.
func (b *benchFlags) plan(args []string) ([]bench.Job, error) {
	s := &b.sweep
	if s.Timeout == unset {
		s.Timeout = max(bench.DefaultTimeout, clockPerCPU*s.CPULimit)
	}
	shard, isShard := bench.ParseShard(b.shard)
	switch {
	case len(args) == 0:
		return nil, usage.Errorf("name a family, a file or a folder; 'sabot generate --list' shows the families")
	case output.IsStdout(b.output) || strings.HasSuffix(b.output, ".gz"):
		return nil, usage.Errorf("name a plain file for the results, as in -o results.jsonl")
	case !isShard:
		return nil, usage.Errorf("--shard is like 2/8, from 1/8 to 8/8; not %q", b.shard)
	case s.Timeout <= 0:
		return nil, usage.Errorf("--timeout must be positive")
	}
	s.Forms = distinctLower(s.Forms)
	s.Engines = distinctLower(s.Engines)
	s.Methods = distinctLower(s.Methods)
	err := cmp.Or(
		instance.CheckForms(s.Forms...),
		s.AddSolvers(b.solvers, b.syntax),
		s.AddInstances(args, &b.selection))
	if err != nil {
		return nil, err
	}
	s.Release = version()
	s.Self, err = os.Executable()
	if err != nil {
		return nil, err
	}
	if !external.LimitsMemory {
		console.Notes(s.Quiet, "this system does not limit the memory of a run")
	}
	if s.CPULimit > 0 && !external.StopsAtCPULimit {
		console.Notes(s.Quiet, "this system does not stop a run at --cpu-limit, but counts it as a timeout")
	}
	jobs, err := s.Jobs()
	return shard.Of(jobs), err
}

func distinctLower(words []string) []string {
	var distinct []string
	for _, word := range words {
		word = strings.ToLower(strings.TrimSpace(word))
		if !slices.Contains(distinct, word) {
			distinct = append(distinct, word)
		}
	}
	return distinct
}
