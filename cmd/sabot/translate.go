package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"sabot"
	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/tell"
	"sabot/logic/ispl"
)

var translateCommand = &cli.Command{
	Name:    "translate",
	Args:    "[MODEL.ispl] [FORMULA...] [-f FILE] | SPEC.puml",
	Summary: "rewrite Strategy Logic with simple goals as ATL, or charts as LTL",
	About: `Prints an ATL formula for each formula, or says which alternation or shared strategy prevents it.
With a model, the formulas default to its own, coalitions take the names of its groups, and a
translation that would be wrong on that model is refused.

  <<g>> [[e]] ... F win    g commits first:  <g> F win
  [[e]] <<g>> ... F win    g answers e:      !<e> G !win

Given Live Sequence Charts, it prints one LTL formula in Spot's syntax, which holds on the runs that
satisfy the universal charts. Its atoms are the events, in double quotes.

The exit code is 0 if every formula has a translation, 1 if one has none, and 2 for bad input.`,
	Examples: `sabot translate '[[e]] <<g>> (Environment, e) (Guesser, g) F win'
sabot translate testdata/shell.ispl
sabot translate testdata/door/door.puml`,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc {
		t := &translateFlags{flags: flags}
		flags.StringArrayVarP(&t.files, "file", "f", nil, formulaFilesUsage)
		flags.BoolVar(&t.json, "json", false, "print one JSON object for each formula")
		flags.StringArrayVar(&t.charts, "chart", nil,
			"translate the chart with this `NAME`, which may be existential (default: all universal ones)")
		flags.Func("role", roleUsage, t.cast.AddRoles)
		memory := addMemoryFlag(flags)
		return func(ctx context.Context, args []string) (process.Code, error) {
			ctx, stop := memory.Watch(ctx)
			defer stop()
			return limits.Await(ctx, func() (process.Code, error) { return t.run(ctx, args) })
		}
	},
}

type translateFlags struct {
	flags  *pflag.FlagSet
	files  []string
	json   bool
	charts []string
	cast   input.Cast
}

func (t *translateFlags) run(ctx context.Context, args []string) (process.Code, error) {
	if len(args) > 0 && input.HasPlantUMLName(args[0]) || t.flags.Changed("chart") || t.flags.Changed("role") {
		return limits.UnknownIfStopped(ctx, t.translateCharts(ctx, args))
	}
	namesModel := len(args) > 0 && (args[0] == "-" || input.HasISPLName(args[0]) || filename.Exists(args[0]))
	if !namesModel {
		return t.translateAll(ctx, nil, args, translateWithoutModel)
	}
	if err := input.OneStandardInput(append([]string{args[0]}, t.files...)); err != nil {
		return process.BadInput, err
	}
	m, err := sabot.LoadISPL(args[0])
	if err != nil && !input.HasISPLName(args[0]) {
		err = fmt.Errorf("%w; this was read as ISPL: for charts, name a .puml file or give --chart NAME", err)
	}
	if err != nil {
		return process.BadInput, err
	}
	checker, err := sabot.NewAgentChecker(m, sabot.AgentOptions{})
	if err != nil {
		return process.BadInput, err
	}
	return t.translateAll(ctx, m, args[1:], checker.Translate)
}

// A translator returns a formula in ATL, or the reason why it has no such form.
type translator func(context.Context, *ispl.Formula) (*ispl.Formula, error)

func (t *translateFlags) translateAll(
	ctx context.Context, m *ispl.Model, texts []string, toATL translator,
) (process.Code, error) {
	formulas, err := input.AgentFormulas(m, texts, t.files)
	if err != nil {
		return process.BadInput, err
	}
	code := process.OK
	for _, f := range formulas {
		atl, reason := toATL(ctx, f)
		if reason != nil && errors.Is(reason, context.Cause(ctx)) {
			return process.BadInput, reason
		}
		if reason != nil {
			code = process.Fails
		}
		if err := tell.Translation(console.Stdout, f, atl, reason, t.json); err != nil {
			return process.BadInput, err
		}
	}
	return code, nil
}

func translateWithoutModel(_ context.Context, f *ispl.Formula) (*ispl.Formula, error) {
	t, err := ispl.Translate(nil, f)
	if err == nil && t.Dual {
		console.Note("this is exact on models without fairness in which the agents' actions always give one " +
			"successor; name a model to have that checked")
	}
	return t.Formula, err
}
