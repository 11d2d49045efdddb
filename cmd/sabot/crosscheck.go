package main

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/crosscheck"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/process"
)

var crosscheckCommand = &cli.Command{
	Name:    "crosscheck",
	Args:    "[FILE|FOLDER...] [--against COMMAND]",
	Summary: "compare another checker or QBF solver with sabot",
	About: `The cases are seeded random ones, aimed at where checkers go wrong, or those in the files and folders:
QBFs, ISPL models, and graphs with their formulas in NAME.txt beside them. Each formula is a case. One on
which the answers part is shrunk, and saved with the command that replays it. Without --against, sabot's
own engines are compared. For games these are auto, explicit and qbf on tiny cases, and then rounds and
qbf on a quarter as many games of 10 to 40 states.

COMMAND runs without a shell. A checker's has {model}, with {formula} or {formula_file}, and may have
{initial}. It answers with exit code 0 for true and 1 for false, unless a flag says otherwise. A command
without {model} is a QBF solver: its file comes last, or in the place of {qdimacs}, {qcir} or {dimacs}.
The assignment that it prints is checked too. With the --logic of a game, it gets unrolled games.

An ISPL model, or a graph in --format ispl or smv, holds its formula. The file comes last or in the place
of {model}, and the answer is read as MCMAS or NuSMV prints it, unless a flag says otherwise.

The exit code is 0 if all cases agree, 1 on a disagreement, and else 3 if a case lacks an answer. A large
game that is too hard for an engine is only counted.`,
	Examples: `sabot crosscheck --cases 1000
sabot crosscheck --only large --logic sul --with all
sabot crosscheck --logic sdl --against './mychecker {model} {formula}'
sabot crosscheck --against 'depqbf --qdo' --cases 1000 --junit report.xml
sabot crosscheck --against depqbf --logic sdl --rounds 4
sabot crosscheck --against mcmas --logic atl --with knowledge,fairness
sabot crosscheck --against NuSMV
sabot crosscheck regressions/ --against 'python3 check.py {model} {formula}' --states-pattern 'holds in: (.*)'`,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc {
		o := addCrosscheckFlags(flags)
		return func(ctx context.Context, paths []string) (process.Code, error) {
			flags.Visit(func(f *pflag.Flag) { o.Given = append(o.Given, f.Name) })
			return o.Compare(ctx, paths)
		}
	},
}

func addCrosscheckFlags(flags *pflag.FlagSet) *crosscheck.Options {
	o := &crosscheck.Options{Timeout: 10 * time.Second, ShrinkTime: time.Minute, Jobs: runtime.GOMAXPROCS(0)}
	flags.StringVar(&o.Against, "against", "", "the `COMMAND` that runs the other tool")
	addSyntaxFlags(flags, &o.Syntax)
	flags.StringVar(&o.Syntax.StatesPattern, "states-pattern", "",
		"the first group of this `REGEXP` lists the states where the formula holds")
	flags.Func("timeout", "the `TIME` that an answer may take (default 10s)", cli.Set(&o.Timeout, limits.ParseTime))
	flags.IntVarP(&o.Cases, "cases", "n", 200, "draw `N` cases")
	flags.StringVar(&o.Only, "only", "", "compare sabot's own engines on games of one `SIZE`: tiny or large")
	flags.Uint64Var(&o.Seed, "seed", 1, "the `SEED` of the cases")
	flags.StringVar(&o.Logic, "logic", "",
		"draw from this `LOGIC`: sdl, scl, sul, ol, ctl, mixed; atl, ltl, ctl* (ctlstar) on ISPL; "+
			"or qbf (default: mixed, or qbf for a solver)")
	flags.IntVar(&o.Games.States, "states", 5, "a tiny model has at most `N` states")
	flags.IntVar(&o.Games.Changeable, "changeable", 7, "the players can afford to change at most `N` of its pairs")
	flags.IntVar(&o.Games.Depth, "depth", 3, "temporal operators nest at most `N` deep")
	flags.IntVar(&o.Variables, "variables", 50, "a QBF has at most `N` variables")
	flags.IntVar(&o.Rounds, "rounds", 0,
		fmt.Sprintf("unroll games for a QBF solver to `N` rounds (default %d)", crosscheck.DefaultRounds))
	flags.StringSliceVar(&o.Without, "without", nil, "leave these `FEATURES` out of formulas: "+crosscheck.Features)
	flags.StringSliceVar(&o.With, "with", nil, "also draw these `FEATURES`: "+crosscheck.Additions+
		"; for ISPL "+crosscheck.AgentAdditions+
		"; or all or none (default: none, but all for sabot's own engines on mixed and ISPL)")
	flags.BoolVar(&o.Extensions, "extensions", false,
		"also give the other tool bounds, W, @state, decimal costs and inf")
	flags.IntVar(&o.Keep, "keep", 3, "shrink and save the first `N` disagreements, and as many kinds of failure")
	flags.Func("shrink-time", "the `TIME` that shrinking a case may take (default 1m)",
		cli.Set(&o.ShrinkTime, limits.ParseTime))
	flags.StringVarP(&o.Folder, "output", "o", "sabot-findings", "save cases in this `FOLDER`")
	flags.StringVar(&o.JUnit, "junit", "", "write JUnit XML to this `FILE`")
	addJobsFlag(flags, &o.Jobs, "ask about `N` cases at once (default: one for each core)")
	flags.BoolVarP(&o.Quiet, "quiet", "q", false, "show no progress")
	return o
}
