package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/bench"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/plot"
)

var plotCommand = &command{
	name:    "plot",
	args:    "cactus|scatter|scaling|phase|csv RESULTS...",
	verbs:   []string{"cactus", "scatter", "scaling", "phase", "csv"},
	summary: "chart the results of sweeps",
	about: `  cactus    how many instances each solver decides within each time
  scatter   two solvers' times against each other, instance by instance
  scaling   the median time against a parameter, in a band between the quartiles
  phase     the share of true instances against a parameter, above the median time
  csv       every run, as a table

A chart is SVG, PNG or PDF, or CSV for its points. Of repeated runs the last counts.
The exit code is 1 if two verdicts in the results contradict each other, and else 0.`,
	examples: `sabot plot cactus results.jsonl -o cactus.svg
sabot plot scatter results.jsonl --where solver=solve,depqbf -o scatter.pdf
sabot plot phase part*.jsonl --x density -o phase.png`,
	setup: func(flags *pflag.FlagSet) runFunc {
		var p plotting
		flags.StringVarP(&p.output, "output", "o", "", "write to this `FILE`, whose extension gives the format (default: CSV on standard output)")
		flags.StringVar(&p.format, "format", "", "write this `FORMAT`: svg, png, pdf or csv")
		flags.StringArrayVar(&p.conditions, "where", nil, "keep the rows with `COLUMN=LIST`, such as size=4..8; repeatable")
		flags.StringVar(&p.X, "x", "", "the `PARAMETER` along a scaling or phase chart (default: size, or the one that varies)")
		flags.StringSliceVar(&p.By, "by", nil, "the `COLUMNS` that tell series apart (default: the solver, and what else varies)")
		flags.BoolVar(&p.CPU, "cpu", false, "show CPU time, not time on the clock")
		flags.BoolVar(&p.LogX, "log-x", false, "make the horizontal axis logarithmic")
		flags.StringVar(&p.Title, "title", "", "the chart's `TITLE`")
		return p.run
	},
}

type plotting struct {
	plot.Options
	output, format string
	conditions     []string
}

func (p *plotting) run(ctx context.Context, args []string) (exitCode, error) {
	if len(args) < 2 || args[0] != "csv" && !slices.Contains(plot.Kinds, args[0]) {
		return exitBadInput, usagef("name a kind of chart, and then the results")
	}
	kind, paths := args[0], args[1:]
	_, extension := instance.Stem(p.output)
	format := strings.ToLower(cmp.Or(p.format, strings.TrimPrefix(extension, "."), "csv"))
	switch {
	case kind == "csv" && format != "csv":
		return exitBadInput, usagef("the table is written as csv, not %s", format)
	case !slices.Contains(plot.Formats, format):
		return exitBadInput, usagef("a chart is written as svg, png, pdf or csv, not %s", format)
	}
	rows, err := readResults(paths)
	if err != nil {
		return exitBadInput, err
	}
	code := exitOK
	var referee bench.Referee
	for _, row := range rows {
		if conflict := referee.See(row); conflict != "" {
			code = exitFails
			fmt.Fprintln(os.Stderr, "DISAGREEMENT:", printable(conflict))
		}
	}
	for _, condition := range p.conditions {
		if rows, err = plot.Where(rows, condition); err != nil {
			return exitBadInput, err
		}
	}
	write := func(w io.Writer) error { return plot.WriteTable(w, rows) }
	if kind != "csv" {
		chart, err := plot.New(kind, rows, p.Options)
		if err != nil {
			return exitBadInput, err
		}
		write = func(w io.Writer) error { return chart.Write(w, format) }
	}
	return code, writeFile(ctx, p.output, write, paths...)
}

func readResults(paths []string) ([]bench.Row, error) {
	var all []bench.Row
	for _, path := range paths {
		rows, torn, err := bench.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if torn > 0 {
			note(fmt.Sprintf("%s: left out %s cut short", path, plural(torn, "row")))
		}
		all = append(all, rows...)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("there are no results in %s", strings.Join(paths, ", "))
	}
	return bench.Latest(all), nil
}
