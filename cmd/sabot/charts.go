package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"sabot"
	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/inquiry"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/usage"
)

var chartsCommand = &cli.Command{
	Name:    "charts",
	Args:    "COMMAND SPEC.puml [FILE...]",
	Summary: "check or synthesise agents against Live Sequence Charts",
	About: `SPEC is a protocol, drawn as sequence charts in PlantUML. The commands, and when their verdict is true:

  monitor SPEC TRACE       the trace, with an arrow or a JSON object a line, satisfies SPEC
  consistent SPEC          some run satisfies SPEC, and one shows each of its existential charts
  reach SPEC GOAL          a run that satisfies SPEC shows each existential chart of GOAL
  refines SPEC OTHER       every run that satisfies SPEC satisfies OTHER
  check SPEC IMPL.dot...   the automata are a correct system
  step SPEC TRACE          after the trace, the system can send events until none is expected of it
  realize SPEC             a correct automaton exists that sends only what the charts ask for

The exit code is 0 for true, 1 for false, 3 for unknown and 2 for bad input.`,
	Examples: `sabot charts monitor door.puml log.txt
sabot charts monitor door.puml log.jsonl --session visit
sabot charts check door.puml door.dot --explain
sabot charts realize door.puml -o controller.dot
sabot charts realize door.puml --distributed --states 4 -o agents`,
	Verbs: input.ChartVerbs,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc { return addChartFlags(flags).run },
}

type chartFlags struct {
	flags    *pflag.FlagSet
	pipeline inquiry.Pipeline
	inquiry.ChartRequest
}

func addChartFlags(flags *pflag.FlagSet) *chartFlags {
	c := &chartFlags{flags: flags}
	flags.StringVarP(&c.OutputPath, "output", "o", "",
		"write the evidence to this `FILE`: a trace (.txt, .puml) or an automaton (.dot, .svg, .png, .pdf); "+
			"with --distributed, a folder")
	flags.StringVar(&c.DiagramPath, "diagram", "",
		"write the trace, or the charts that conflict and a play, to this `FILE` as PlantUML")
	flags.BoolVar(&c.Explain, "explain", false, "print the evidence")
	addCastFlags(flags, &c.Cast)
	addLogFlags(flags, &c.Log)
	flags.BoolVar(&c.Options.Plain, "plain", false,
		"realize: let the system send events that no chart asks for, as in the paper")
	flags.IntVar(&c.Bounds.States, "states", 0, "realize: look for automata of at most `K` states")
	flags.BoolVar(&c.Bounds.Distributed, "distributed", false,
		"realize: give each agent an automaton that sees only its own events")
	flags.StringVar(&c.Bounds.LTL, "ltl", "",
		"realize: all runs must meet this `FORMULA`, whose atoms are events in double quotes")
	flags.Func("engine", "decide with this `ENGINE`: auto (the default, which is bdd), qbf, or explicit for tiny charts",
		func(name string) error {
			engine, err := sabot.ParseEngine(name)
			c.Options.Engine = &engine
			return err
		})
	flags.Func("max-depth", "let the qbf engine unroll at most `K` events", cli.Set(&c.Options.MaxDepth, parseEvents))
	flags.StringVar(&c.Options.Solver, "solver", "",
		"give the qbf engine's instances to this `COMMAND`, such as depqbf")
	addJobsFlag(flags, &c.Options.Jobs, "let the qbf engine use `N` threads (default: one for each core)")
	addLimitFlags(flags, &c.pipeline.Limits)
	flags.BoolVar(&c.pipeline.JSON, "json", false, "print the result as a JSON object")
	flags.BoolVar(&c.pipeline.Stats, "stats", false, statsUsage)
	flags.BoolVarP(&c.pipeline.Quiet, "quiet", "q", false, "print no notes")
	return c
}

func parseEvents(text string) (*int, error) {
	depth, err := strconv.Atoi(text)
	if err != nil || depth < 0 {
		return nil, errors.New("a depth is a whole number from 0 up")
	}
	return &depth, nil
}

func (c *chartFlags) run(ctx context.Context, args []string) (code process.Code, err error) {
	c.Job, err = input.NewChartJob(args)
	if err != nil {
		return process.BadInput, err
	}
	// A trace that is written to a PlantUML file is meant to be a diagram.
	if c.DiagramPath == "" && input.HasPlantUMLName(c.OutputPath) {
		c.DiagramPath = c.OutputPath
		c.OutputPath = ""
	}
	if c.Options.Engine == nil && (c.Options.Solver != "" || c.Options.MaxDepth != nil) {
		c.Options.Engine = new(sabot.QBF)
	}
	if err := cmp.Or(checkLogFlags(c.flags, c.Job.Verb), c.validate(), c.CheckFileNames()); err != nil {
		return process.BadInput, err
	}
	return c.pipeline.RunCharts(ctx, c.ChartRequest)
}

func (c *chartFlags) validate() error {
	bounded := slices.ContainsFunc([]string{"states", "distributed", "ltl"}, c.flags.Changed)
	switch {
	case bounded && c.Job.Verb != "realize":
		return usage.Errorf("--states, --distributed and --ltl are for realize")
	case c.Options.Plain && c.Job.Verb != "realize":
		return usage.Errorf("--plain is for realize")
	case bounded && c.Bounds.States < 1:
		return usage.Errorf("give the most states that an automaton may have: --states K, from 1 up")
	case c.flags.Changed("ltl") && c.Bounds.LTL == "":
		return usage.Errorf("the formula of --ltl is empty")
	case c.DiagramPath != "" && c.Job.Verb == "monitor":
		return usage.Errorf("monitor keeps no trace to draw")
	case c.OutputPath != "" && c.OutputPath == c.DiagramPath:
		return usage.Errorf("--output and --diagram name the same file")
	case c.pipeline.JSON && (c.OutputPath == "-" || c.DiagramPath == "-"):
		return usage.Errorf("--json needs standard output to itself; --explain puts the evidence into the JSON")
	case c.Bounds.Distributed:
		return cmp.Or(output.CheckFolder(c.OutputPath), output.Check(c.DiagramPath, c.Job.Files...))
	}
	return cmp.Or(output.Check(c.OutputPath, c.Job.Files...), output.Check(c.DiagramPath, c.Job.Files...))
}
