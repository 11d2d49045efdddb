package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/crosscheck"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/logic/generate"
	"sabot/qbf/external"
	"sabot/qbf/format"
)

var crosscheckCommand = &command{
	name:    "crosscheck",
	args:    "[FILE|FOLDER...] [--against COMMAND]",
	summary: "compare another checker or QBF solver with sabot",
	about: `The cases are seeded random ones, aimed at where checkers go wrong, or those in the files and folders:
QBFs, and models with their formulas in NAME.txt beside them. A case on which the answers part is shrunk,
and saved with the command that replays it. Without --against, sabot's own engines are compared.

COMMAND runs without a shell. A checker's has {model}, with {formula} or {formula_file}, and may have
{initial}. It answers with exit code 0 for true and 1 for false, unless a flag says otherwise. A command
without {model} is a QBF solver: its file comes last, or in the place of {qdimacs}, {qcir} or {dimacs}.

The exit code is 0 if all cases agree, 1 on a disagreement, and else 3 if a case lacks an answer.`,
	examples: `sabot crosscheck --cases 1000
sabot crosscheck --logic sdl --against './mychecker {model} {formula}'
sabot crosscheck --against depqbf --cases 1000 --junit report.xml
sabot crosscheck regressions/ --against 'python3 check.py {model} {formula}' --states-pattern 'holds in: (.*)'`,
	setup: func(flags *pflag.FlagSet) runFunc {
		c := comparison{timeout: 10 * time.Second, shrinkTime: time.Minute, jobs: runtime.GOMAXPROCS(0)}
		flags.StringVar(&c.against, "against", "", "the `COMMAND` that runs the other tool")
		c.syntax = addToolFlags(flags)
		flags.StringVar(&c.syntax.states, "states-pattern", "", "the first group of this `REGEXP` lists the states where the formula holds")
		flags.Func("timeout", "the `TIME` that an answer may take (default 10s)", setDuration(&c.timeout))
		flags.IntVarP(&c.cases, "cases", "n", 200, "draw `N` cases")
		flags.Uint64Var(&c.seed, "seed", 1, "the `SEED` of the cases")
		flags.StringVar(&c.logic, "logic", "", "draw from this `LOGIC`: sdl, scl, sul, ol, ctl, mixed, or qbf (default: mixed, or qbf for a solver)")
		flags.IntVar(&c.games.States, "states", 5, "a model has at most `N` states")
		flags.IntVar(&c.games.Changeable, "changeable", 7, "the players can afford to change at most `N` of its pairs")
		flags.IntVar(&c.games.Depth, "depth", 3, "temporal operators nest at most `N` deep")
		flags.IntVar(&c.variables, "variables", 10, "a QBF has at most `N` variables")
		flags.StringSliceVar(&c.without, "without", nil, "leave these `FEATURES` out of formulas: "+crosscheck.Features)
		flags.StringSliceVar(&c.with, "with", nil, "also draw these `FEATURES`: "+crosscheck.Additions+"; or all or none (default: none, but all for sabot's own engines on mixed)")
		flags.BoolVar(&c.extensions, "extensions", false, "also give the other tool bounds, W, @state, decimal costs and inf")
		flags.IntVar(&c.keep, "keep", 3, "shrink and save the first `N` disagreements, and as many kinds of failure")
		flags.Func("shrink-time", "the `TIME` that shrinking a case may take (default 1m)", setDuration(&c.shrinkTime))
		flags.StringVarP(&c.output, "output", "o", "sabot-findings", "save cases in this `FOLDER`")
		flags.StringVar(&c.junit, "junit", "", "write JUnit XML to this `FILE`")
		addJobsFlag(flags, &c.jobs, "ask about `N` cases at once (default: one for each core)")
		flags.BoolVarP(&c.quiet, "quiet", "q", false, "show no progress")
		return c.run
	},
}

// toolFlags say what another program reads, and where its answer is.
type toolFlags struct{ format, dialect, exitCodes, yes, no, states string }

func addToolFlags(flags *pflag.FlagSet) *toolFlags {
	f := new(toolFlags)
	flags.StringVar(&f.format, "format", "", "the `FORMAT` that the other tool reads: of models, or qdimacs, qcir or dimacs (default: json or qdimacs)")
	flags.StringVar(&f.dialect, "dialect", "", "the `SYNTAX` of its formulas: sabot (the default), vitamin, nusmv, or json for the syntax tree")
	flags.StringVar(&f.exitCodes, "exit-codes", "", "it exits with these `TRUE,FALSE` codes (default: 0,1, or 10,20 for a QBF solver)")
	flags.StringVar(&f.yes, "true-pattern", "", "its output matches this `REGEXP` for true")
	flags.StringVar(&f.no, "false-pattern", "", "and this `REGEXP` for false")
	return f
}

// words returns the flags that were given, as on a command line.
func (f *toolFlags) words() external.Command {
	var words external.Command
	for _, flag := range [][]string{
		{"--format", f.format}, {"--dialect", f.dialect}, {"--exit-codes", f.exitCodes},
		{"--true-pattern", f.yes}, {"--false-pattern", f.no}, {"--states-pattern", f.states},
	} {
		if flag[1] != "" {
			words = append(words, flag...)
		}
	}
	return words
}

func (f *toolFlags) tool(line string) (tool.Tool, error) {
	t, err := tool.New(line, f.format)
	if err != nil {
		return t, err
	}
	if t.Dialect, err = tool.ParseDialect(cmp.Or(f.dialect, "sabot")); err != nil {
		return t, err
	}
	t.Reading, err = tool.NewReading(f.exitCodes, f.yes, f.no, f.states)
	return t, err
}

type comparison struct {
	syntax                        *toolFlags
	against, logic, output, junit string
	cases, variables, keep, jobs  int
	seed                          uint64
	with, without                 []string
	extensions, quiet             bool
	timeout, shrinkTime           time.Duration
	games                         crosscheck.Games

	other  tool.Tool // with only a Format, if there is no --against
	kind   instance.Kind
	panel  crosscheck.Panel
	inputs []string // the files of the cases
}

// The limits on random cases are far above what the engines decide in time.
const (
	maxCaseSize  = 10_000
	maxCaseDepth = 12
)

func (c *comparison) run(ctx context.Context, paths []string) (exitCode, error) {
	draw, err := c.prepare(ctx, paths)
	if err != nil {
		return exitBadInput, err
	}
	suite, counts, kinds := crosscheck.Suite{Name: "crosscheck"}, map[crosscheck.Outcome]int{}, map[string]bool{}
	var kept []crosscheck.Result
	bar := newProgress(c.cases, c.quiet)
	err = c.panel.Run(ctx, c.cases, c.jobs, draw, func(r crosscheck.Result) {
		if counts[r.Outcome]++; r.Answers[len(r.Answers)-1].Status == crosscheck.TooDeep {
			counts[crosscheck.Outcome(crosscheck.TooDeep)]++
		}
		kind := string(r.Outcome) + r.Failure()
		switch {
		case r.Outcome == crosscheck.Disagreement && counts[r.Outcome] <= c.keep:
			kept = append(kept, r)
		case r.Outcome != crosscheck.Disagreement && r.Outcome != crosscheck.Agreement && !kinds[kind] && len(kinds) < c.keep:
			kinds[kind], kept = true, append(kept, r)
		case r.Outcome != crosscheck.Agreement && c.keep == 0:
			bar.clear()
			printResult(fmt.Sprintf("%s: %s", r.Case.Name, r.Outcome), c.panel.Describe(r))
		}
		if c.junit != "" {
			suite.Add(c.panel, r)
		}
		bar.step(fmt.Sprintf("%d agree, %d disagree", counts[crosscheck.Agreement], counts[crosscheck.Disagreement]))
	})
	bar.clear()
	if err == nil && c.junit != "" {
		err = writeFile(ctx, c.junit, suite.Write)
	}
	if err == nil {
		err = c.shrinkAndSave(ctx, kept)
	}
	if err != nil {
		return exitBadInput, err
	}
	return c.summarise(counts), nil
}

func (c *comparison) summarise(counts map[crosscheck.Outcome]int) exitCode {
	var names []string
	for _, checker := range c.panel {
		names = append(names, printable(checker.Name))
	}
	of := func(status tool.Status) int { return counts[crosscheck.Outcome(status)] }
	fmt.Fprintf(stdout, "%s on %s: %d agree, %d disagree, %d crashed, %d timed out, %d unreadable",
		strings.Join(names, " against "), plural(c.cases, "case"), counts[crosscheck.Agreement], counts[crosscheck.Disagreement],
		of(tool.Crashed), of(tool.TimedOut), of(tool.Unreadable))
	for _, status := range []tool.Status{tool.GaveUp, tool.Skipped} {
		if of(status) > 0 {
			fmt.Fprintf(stdout, ", %d %s", of(status), status)
		}
	}
	if fmt.Fprintln(stdout); of(crosscheck.TooDeep) > 0 {
		fmt.Fprintf(stdout, "qbf took no part in %d of them, which need more than %d rounds\n", of(crosscheck.TooDeep), crosscheck.UnrolledRounds)
	}
	switch {
	case counts[crosscheck.Disagreement] > 0:
		return exitFails
	case counts[crosscheck.Agreement] < c.cases:
		return exitUnknown
	}
	return exitOK
}

// prepare checks the command line, chooses the panel, and returns where the cases come from.
func (c *comparison) prepare(ctx context.Context, paths []string) (draw func(int) (instance.Instance, error), err error) {
	g := c.games
	switch {
	case min(c.cases, c.variables, g.States, g.Changeable, g.Depth) < 1 || c.timeout <= 0 || c.keep < 0:
		return nil, usagef("counts, sizes and --timeout must be positive")
	case max(c.variables, g.States, g.Changeable) > maxCaseSize || g.Depth > maxCaseDepth:
		return nil, usagef("a random case has at most %d states or variables, and depth %d", maxCaseSize, maxCaseDepth)
	case c.against == "" && *c.syntax != toolFlags{format: c.syntax.format}:
		return nil, usagef("name the other tool with --against")
	}
	c.other.Format, c.logic = c.syntax.format, strings.ToLower(c.logic)
	if c.logic == "qbf" {
		c.kind = instance.QBF
	}
	if c.against != "" {
		if err := c.prepareOther(); err != nil {
			return nil, err
		}
	}
	if len(paths) > 0 {
		draw, err = c.fromFiles(paths)
	} else {
		draw, err = c.fromSeed(ctx)
	}
	c.panel = crosscheck.NewPanel(c.kind, c.other, c.timeout)
	return draw, cmp.Or(err, checkOutput(c.junit, c.inputs...))
}

func (c *comparison) prepareOther() (err error) {
	line := c.against
	if c.kind == instance.QBF {
		line = strings.ReplaceAll(line, "{model}", "{file}")
	}
	c.other, err = c.syntax.tool(line)
	c.other.Limits.Timeout = c.timeout
	switch {
	case err != nil:
		return err
	case c.other.Solver && (c.logic != "" && c.logic != "qbf" || c.syntax.states != ""):
		return usagef("a checker's command needs {model}, and {formula} or {formula_file}")
	case c.other.Solver:
		c.kind = instance.QBF
	case !c.other.TakesFormula():
		return usagef("a checker's command needs {formula} or {formula_file}; for a QBF solver, add --logic qbf")
	}
	return nil
}

func (c *comparison) fromFiles(paths []string) (func(int) (instance.Instance, error), error) {
	files, err := instance.Find(paths, note)
	if err != nil {
		return nil, err
	}
	if c.cases = len(files); len(files) == 0 {
		return nil, usagef("the files hold no case")
	}
	if c.against == "" && files[0].Kind == instance.QBF {
		c.kind = instance.QBF
	}
	for _, file := range files {
		c.inputs = append(c.inputs, file.Path, file.FormulaPath)
		if file.Formula != nil && file.Formula.Question() != nil {
			return nil, fmt.Errorf("%s: a formula with ? has no verdict to compare", file.FormulaPath)
		}
		if file.Kind != c.kind {
			return nil, fmt.Errorf("%s is no %s; compare one kind of case at a time", file.Path, c.kind)
		}
	}
	return func(i int) (instance.Instance, error) { return files[i].Load() }, nil
}

func (c *comparison) fromSeed(ctx context.Context) (draw func(int) (instance.Instance, error), err error) {
	if c.kind == instance.QBF {
		qbfs := crosscheck.QBFs{Variables: c.variables}
		qbfs.Format, err = format.Named(cmp.Or(c.other.Format, "qdimacs"))
		return func(i int) (instance.Instance, error) { return qbfs.Case(c.seed, i+1), nil }, err
	}
	if c.games.Logic, err = generate.ParseLogic(cmp.Or(c.logic, "mixed")); err != nil {
		return nil, fmt.Errorf("%w, qbf", err)
	}
	if c.with == nil && c.against == "" && c.games.Logic == generate.Mixed {
		c.with = []string{"all"}
	}
	if c.games.Features, err = crosscheck.ParseAdditions(c.with); err != nil {
		return nil, err
	}
	c.games.Plain = c.against != "" && !c.extensions
	c.games.Fragment, err = crosscheck.NewFragment(c.games.Logic, c.other.Dialect, c.without)
	return func(i int) (instance.Instance, error) { return c.games.Case(ctx, c.seed, i+1), nil }, err
}
