package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"sabot"
	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/inquiry"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/tell"
	"sabot/cmd/sabot/internal/usage"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/ispl"
)

var checkCommand = &cli.Command{
	Name:    "check",
	Args:    "MODEL [FORMULA...] [-f FILE]",
	Summary: "decide formulas on a model, or find the least budget",
	About: `MODEL is a graph in DOT, node-link JSON, GraphML, GML, CSV, TSV or VITAMIN's format, gzipped or
not; - is standard input. Each round the demon cuts edges and the angel adds them, within their
budgets and for good; then the traveller takes one edge.

  <demon 2> G !admin             the demon can keep the traveller out of admin
  <angel 1 vs demon 2> F home    the angel can bring her home, whatever the demon cuts
  [demon 3] now EF @s0           s0 stays reachable after any cuts that cost 3 together
  <demon 2 total 5> G !admin     as the first, with 5 to spend in the whole game
  <obstruct 2> (p U<=5 q)        cuts that last one step force q within 5 rounds
  <demon ?> now AG !admin        the least budget at which the verdict turns

MODEL may also be a multi-agent system in MCMAS's ISPL. Then the formulas are those of the file,
unless others are given: CTL, LTL, CTL*, ATL, knowledge, and Strategy Logic with simple goals.

  [[e]] <<g>> (Environment, e) (Guesser, g) F win

A verdict is exact or it is unknown. The exit code is 0 if every formula holds, 1 if one fails,
3 if none fails but one is unknown, 2 for bad input, and 70 for a fault in sabot itself.`,
	Examples: `sabot check testdata/access.dot '<demon 2> G !admin'
sabot check testdata/attack.dot -f testdata/attack.txt --loops
sabot check testdata/network.json '<angel ? vs demon 1> G EF datacentre' --all-states --json
sabot check Geant2012.graphml '[demon ?] now EF @GR' --initial UK --plan cuts.csv --timeout 10s
sabot check testdata/attack.dot '<demon ?> now AG !owned' --plans 3 --why`,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc { return addCheckFlags(flags).run },
}

type checkFlags struct {
	flags        *pflag.FlagSet
	pipeline     inquiry.Pipeline
	reader       *input.ModelReader
	files        []string // of formulas
	options      sabot.Options
	evidence     inquiry.Evidence
	uniform      bool
	strategyPath string
}

func addCheckFlags(flags *pflag.FlagSet) *checkFlags {
	c := &checkFlags{flags: flags}
	o := &c.options
	flags.StringArrayVarP(&c.files, "file", "f", nil, formulaFilesUsage)
	flags.BoolVar(&o.AllStates, "all-states", false, "list the states where each formula holds")
	flags.BoolVar(&c.pipeline.JSON, "json", false, "print one JSON object for each formula")
	flags.BoolVar(&c.pipeline.Stats, "stats", false, statsUsage)
	addTimeoutFlag(flags, &c.pipeline.Timeout)
	flags.Func("max-depth", "look at most `K` rounds ahead", cli.Set(&o.MaxDepth, parseRounds))
	addJobsFlag(flags, &o.Jobs, threadsUsage)
	flags.Func("engine",
		"decide with this `ENGINE`: auto (the default), rounds for graphs, bdd for ISPL, qbf, or explicit if tiny",
		cli.Set(&o.Engine, sabot.ParseEngine))
	flags.StringVar(&o.Solver, "solver", "",
		"give the qbf engine's instances to this `COMMAND`, such as depqbf or 'quabs {qcir}'")

	e := &c.evidence
	flags.BoolVar(&e.Explain, "explain", false, "print the winner's plan and one line of play")
	flags.StringVar(&e.PlanPath, "plan", "",
		"write each change of the winner's plan as a row of this `FILE`: .csv, .tsv or .json, or - for standard output")
	flags.Func("plans", "for one player's now: list the best `K` plans, or all", cli.Set(&o.Plans, parsePlans))
	flags.BoolVar(&o.Why, "why", false,
		"for one player's now: say what each change of the best plan protects, and what refusing it costs")
	flags.StringVar(&e.CertificatePath, "certificate", "",
		"write the proofs of the verdicts to this `FILE`, for sabot verify")
	flags.StringVar(&e.ReportPath, "report", "", "write a web page that steps through the line of play to this `FILE`")
	addUniformFlag(flags, &c.uniform)
	flags.StringVar(&c.strategyPath, "strategy", "",
		"for ISPL: write the winners' whole strategies to this `FILE`, .csv or .json")
	c.reader = addModelFlags(flags)
	return c
}

func parseRounds(text string) (*int, error) {
	depth, err := strconv.Atoi(text)
	if err != nil || depth < 0 || depth > logic.MaxBound {
		return nil, fmt.Errorf("a depth is a whole number from 0 to %d", logic.MaxBound)
	}
	return &depth, nil
}

func parsePlans(text string) (int, error) {
	if strings.EqualFold(text, "all") {
		return sabot.AllPlans, nil
	}
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return 0, errors.New(`the number of plans is a whole number from 1 up, or "all"; --plan takes a file`)
	}
	return count, nil
}

func (c *checkFlags) run(ctx context.Context, args []string) (process.Code, error) {
	if len(args) == 0 {
		return process.BadInput, usage.Errorf("check needs a model")
	}
	path := args[0]
	texts := args[1:]
	if err := input.OneStandardInput(c.inputs(path)); err != nil {
		return process.BadInput, err
	}
	if c.options.Solver != "" && !c.flags.Changed("engine") {
		c.options.Engine = sabot.QBF
	}
	c.pipeline.Memory = c.reader.Memory
	c.pipeline.Quiet = c.reader.Quiet
	c.pipeline.ToStderr = c.evidence.PlanPath == "-"

	asked := collect.Map(texts, func(text string) tell.Report {
		return tell.Report{Formula: text, Engine: c.options.Engine.String()}
	})
	return c.pipeline.Run(ctx, asked, func() (*inquiry.Inquiry, error) {
		system, err := readISPL(c.reader, path, c.flags)
		if err != nil {
			return nil, err
		}
		if system != nil {
			return c.aboutAgents(system, path, texts)
		}
		return c.aboutGraph(path, texts)
	})
}

// inputs returns the files that are read, which no output may replace.
func (c *checkFlags) inputs(path string) []string { return append(c.reader.Paths(path), c.files...) }

func (c *checkFlags) aboutGraph(path string, texts []string) (*inquiry.Inquiry, error) {
	if err := c.checkEvidencePaths(c.inputs(path)); err != nil {
		return nil, err
	}
	questions, err := input.Questions(texts, c.files)
	if err != nil {
		return nil, err
	}
	return c.pipeline.Graph(inquiry.GraphRequest{
		Path: path, Reader: c.reader, Questions: questions, Options: c.options,
		Evidence: c.evidence, RecordedFlags: readingFlags(c.flags), Inputs: c.inputs(path),
	}), nil
}

// checkEvidencePaths refuses, before any search, a file that cannot be written.
func (c *checkFlags) checkEvidencePaths(inputs []string) error {
	var earlier []*pflag.Flag
	for _, name := range []string{"certificate", "report", "plan"} {
		flag := c.flags.Lookup(name)
		if !flag.Changed || name == "plan" && c.pipeline.ToStderr {
			continue
		}
		path := flag.Value.String()
		if output.IsStdout(path) {
			return usage.Errorf("--%s needs a file, as the verdicts go to standard output", name)
		}
		if err := output.Check(path, inputs...); err != nil {
			return err
		}
		for _, other := range earlier {
			if filename.Same(other.Value.String(), path) {
				return usage.Errorf("--%s and --%s name the same file", other.Name, name)
			}
		}
		earlier = append(earlier, flag)
	}
	if c.evidence.PlanPath == "" {
		return nil
	}
	var err error
	c.evidence.WritePlan, err = tell.PlanWriterFor(c.evidence.PlanPath, c.pipeline.JSON)
	return err
}

func (c *checkFlags) aboutAgents(m *ispl.Model, path string, texts []string) (*inquiry.Inquiry, error) {
	formulas, err := input.AgentFormulas(m, texts, c.files)
	if err != nil {
		return nil, err
	}
	o := c.options
	if o.Engine == sabot.Rounds {
		c.reader.Note("the rounds engine is for graphs; bdd takes its place on an ISPL model")
	}
	if o.Engine == sabot.Auto || o.Engine == sabot.Rounds {
		o.Engine = sabot.BDD
	}
	request := inquiry.AgentRequest{
		Model:    m,
		Formulas: formulas,
		Options: sabot.AgentOptions{
			Engine: &o.Engine, MaxDepth: o.MaxDepth, Jobs: o.Jobs, Solver: o.Solver, Uniform: c.uniform,
		},
		Explain:      c.evidence.Explain,
		AllStates:    o.AllStates,
		StrategyPath: c.strategyPath,
		Inputs:       c.inputs(path),
	}
	if c.flags.Changed("strategy") {
		request.WriteStrategies, err = tell.Agents{Model: m}.StrategyWriterFor(c.strategyPath)
		if err := cmp.Or(err, output.Check(c.strategyPath, request.Inputs...)); err != nil {
			return nil, err
		}
	}
	return c.pipeline.Agents(request), nil
}
