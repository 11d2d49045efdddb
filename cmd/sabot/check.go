package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"sabot"
	"sabot/logic"
)

var checkCommand = &command{
	name:    "check",
	args:    "MODEL [FORMULA...] [-f FILE]",
	summary: "decide formulas on a model, or find the least budget",
	about: `MODEL is a graph in DOT, node-link JSON, GraphML, GML, CSV, TSV or VITAMIN's format, gzipped or
not; - is standard input. Each round the demon cuts edges and the angel adds them, within their
budgets and for good; then the traveller takes one edge.

  <demon 2> G !admin             the demon can keep the traveller out of admin
  <angel 1 vs demon 2> F home    the angel can bring her home, whatever the demon cuts
  [demon 3] X EF @s0             s0 stays reachable after any one cut of cost 3
  <obstruct 2> (p U<=5 q)        cuts that last one step force q within 5 rounds
  <demon ?> G !admin             the least budget at which the verdict turns

MODEL may also be a multi-agent system in MCMAS's ISPL. Then the formulas are those of the file,
unless others are given: CTL, ATL, knowledge, and Strategy Logic with simple goals.

  [[e]] <<g>> (Environment, e) (Guesser, g) F win

A verdict is exact or it is unknown. The exit code is 0 if every formula holds, 1 if one fails,
3 if none fails but one is unknown, and 2 for bad input.`,
	examples: `sabot check testdata/access.dot '<demon 2> G !admin'
sabot check testdata/attack.dot -f testdata/attack.txt --loops
sabot check testdata/network.json '<angel ? vs demon 1> G EF datacentre' --all-states --json
sabot check Geant2012.graphml '[demon 1] X EF @GR' --initial UK --loops --timeout 10s`,
	setup: func(flags *pflag.FlagSet) runFunc { return addCheckFlags(flags).run },
}

type checkFlags struct {
	options  sabot.Options
	files    []string // of formulas
	json     bool
	timeout  *timeoutFlag
	model    *modelFlags
	evidence *evidenceFlags
	flags    *pflag.FlagSet
}

func addCheckFlags(flags *pflag.FlagSet) *checkFlags {
	c := &checkFlags{flags: flags}
	o := &c.options
	flags.StringArrayVarP(&c.files, "file", "f", nil, "read formulas from this `FILE`, one a line, with # comments")
	flags.BoolVar(&o.AllStates, "all-states", false, "list the states where each formula holds")
	flags.BoolVar(&c.json, "json", false, "print one JSON object for each formula")
	c.timeout = addTimeoutFlag(flags)
	flags.Func("max-depth", "look at most `K` rounds ahead", func(text string) error {
		depth, err := strconv.Atoi(text)
		if o.MaxDepth = &depth; err != nil || depth < 0 || depth > logic.MaxBound {
			return fmt.Errorf("a depth is a whole number from 0 to %d", logic.MaxBound)
		}
		return nil
	})
	flags.IntVarP(&o.Jobs, "jobs", "j", 0, "use `N` threads (default: one for each core)")
	flags.Func("engine", "decide with this `ENGINE`: rounds (the default), bdd (the default for ISPL), qbf, or explicit for tiny models", func(name string) (err error) {
		o.Engine, err = sabot.ParseEngine(name)
		return err
	})
	flags.StringVar(&o.Solver, "solver", "", "give the qbf engine's instances to this `COMMAND`, such as depqbf or 'quabs {qcir}'")
	c.evidence = addEvidenceFlags(flags)
	c.model = addModelFlags(flags)
	return c
}

func (c *checkFlags) run(ctx context.Context, args []string) (exitCode, error) {
	if len(args) == 0 {
		return exitBadInput, usagef("check needs a model")
	}
	if c.options.Jobs < 0 {
		return exitBadInput, usagef("--jobs must not be negative")
	}
	if c.options.Solver != "" && !c.flags.Changed("engine") {
		c.options.Engine = sabot.QBF
	}
	ctx, stop := c.timeout.apply(ctx)
	defer stop()
	ctx, unwatch := c.model.memory.watch(ctx)
	defer unwatch()
	out := &reporter{json: c.json}
	err := c.checkModel(ctx, args[0], args[1:], out)
	if stopped := context.Cause(ctx); stopped != nil && errors.Is(err, stopped) {
		fmt.Fprintln(os.Stderr, "sabot:", stopped)
		return exitUnknown, nil
	}
	return out.code, err
}

func (c *checkFlags) checkGames(ctx context.Context, path string, texts []string, out *reporter) error {
	if err := oneStandardInput(append(c.model.inputs(path), c.files...)); err != nil {
		return err
	}
	if err := c.evidence.prepare(c, path); err != nil {
		return err
	}
	questions, err := await(ctx, func() ([]question, error) { return readQuestions(texts, c.files) })
	if err != nil {
		return err
	}
	progress := startProgress(c.model.quiet)
	defer progress.stop()
	c.options.Progress = progress.update
	game, err := await(ctx, func() (*loadedGame, error) { return c.loadGame(path, questions) })
	if err != nil && !errors.Is(err, context.Cause(ctx)) {
		return err
	}
	for i, q := range questions {
		r := report{formula: q.Text, state: c.model.options.Initial, engine: c.options.Engine.String()}
		if game == nil {
			r.reason = fmt.Errorf("%w while reading the model", context.Cause(ctx))
		} else {
			progress.begin(i, len(questions))
			result, err := c.decide(ctx, game, q.Formula, i < len(questions)-1, progress)
			if progress.end(); err != nil {
				return q.wrap(err)
			}
			r.describe(game.model, q.Formula, result)
			if err := c.evidence.add(ctx, &r, game, result); err != nil {
				return q.wrap(err)
			}
		}
		if err := out.print(r); err != nil {
			return err
		}
	}
	return c.evidence.write(ctx, out)
}

// A loadedGame is a model on which all the questions can be asked.
type loadedGame struct {
	model   *logic.Model
	checker *sabot.Checker
}

func (c *checkFlags) loadGame(path string, questions []question) (*loadedGame, error) {
	m, err := c.model.load(path)
	if err != nil {
		return nil, err
	}
	var formulas []*logic.Formula
	for _, q := range questions {
		if err := m.Validate(q.Formula); err != nil {
			return nil, q.wrap(err)
		}
		formulas = append(formulas, q.Formula)
	}
	checker, err := sabot.NewChecker(m, c.options)
	if errors.Is(err, sabot.ErrNoInitialState) {
		return nil, fmt.Errorf("%s: %w; give one with --initial STATE, or use --all-states", path, err)
	} else if err != nil {
		return nil, err
	}
	if !c.model.quiet {
		for _, text := range checker.Notes(formulas...) {
			note(text)
		}
	}
	return &loadedGame{m, checker}, nil
}

// share returns the context for one formula. So that a hard one does not keep the easy ones after it from their
// verdicts, it leaves them a tenth of the time.
func (c *checkFlags) share(ctx context.Context, moreFollow bool) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok && moreFollow {
		return context.WithTimeoutCause(ctx, time.Until(deadline)/10*9, c.timeout.cause())
	}
	return context.WithCancel(ctx)
}

// decide checks one formula, and returns on time even if the engine does not.
func (c *checkFlags) decide(ctx context.Context, game *loadedGame, f *logic.Formula, moreFollow bool, progress *progressLine) (sabot.Result, error) {
	start, begun := time.Now(), ctx.Err() == nil
	share, cancel := c.share(ctx, moreFollow)
	defer cancel()
	result, err := await(ctx, func() (sabot.Result, error) { return game.checker.Check(share, f) })
	if err == nil || !errors.Is(err, context.Cause(ctx)) {
		return result, err
	}
	result = sabot.Result{Reason: err, Elapsed: time.Since(start)}
	if c.options.AllStates {
		result.States = make([]sabot.Answer, game.model.NumStates())
	} else if shown := progress.shown(); begun && f.Question() == nil {
		result.Depth, result.Bounded = shown.Depth, shown.Bounded
	}
	return result, nil
}
