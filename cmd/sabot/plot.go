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
	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/plot"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/usage"
)

var plotKinds = slices.Concat(plot.Kinds, []string{"table", "csv"})

var plotCommand = &cli.Command{
	Name:    "plot",
	Args:    "cactus|scatter|scaling|phase|table|csv RESULTS...",
	Summary: "chart and tabulate the results of sweeps",
	About: `  cactus    how many instances each solver decides within each time
  scatter   two solvers' times against each other, instance by instance
  scaling   the median time against a parameter, in a band between the quartiles
  phase     the share of true instances against a parameter, above the median time
  table     how many instances each solver decides, and its PAR-2 score
  csv       every run, with all its columns

A chart is SVG, PNG or PDF, or CSV for its points. With --y it shows another measure than time.
A table is Markdown, LaTeX or CSV. Of repeated runs the last counts.
The exit code is 1 if two verdicts in the results contradict each other, and else 0.`,
	Examples: `sabot plot cactus results.jsonl -o cactus.svg
sabot plot scatter results.jsonl --where solver=solve,depqbf -o scatter.pdf
sabot plot phase part*.jsonl --x density --y work -o phase.png
sabot plot table results.jsonl --by solver,family -o scores.tex`,
	Verbs: plotKinds,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc { return addPlotFlags(flags).run },
}

type plotFlags struct {
	plot.Options
	output, format string
	conditions     []string
	cpu            bool
}

func addPlotFlags(flags *pflag.FlagSet) *plotFlags {
	p := new(plotFlags)
	flags.StringVarP(&p.output, "output", "o", "",
		"write to this `FILE`, whose extension gives the format (default: standard output)")
	flags.StringVar(&p.format, "format", "",
		"write this `FORMAT`: svg, png, pdf or csv (the default); for a table, md (the default), tex or csv")
	flags.StringArrayVar(&p.conditions, "where", nil,
		"keep the rows with `COLUMN=LIST`, such as size=4..8; repeatable")
	flags.StringVar(&p.X, "x", "",
		"the `COLUMN` along a scaling or phase chart (default: size, depth, or the one parameter that varies)")
	flags.StringVar(&p.Y, "y", "", "show this `MEASURE`: "+strings.Join(plot.Measures(), ", ")+
		" (default: seconds, or cpu_seconds if a run had a --cpu-limit)")
	flags.StringSliceVar(&p.By, "by", nil,
		"the `COLUMNS` that tell series apart (default: the solver, and what else varies)")
	flags.BoolVar(&p.cpu, "cpu", false, "the same as --y cpu_seconds")
	flags.BoolVar(&p.LogX, "log-x", false, "make the horizontal axis logarithmic")
	flags.StringVar(&p.Title, "title", "", "the `TITLE` of the chart or the table")
	return p
}

func (p *plotFlags) run(ctx context.Context, args []string) (process.Code, error) {
	if len(args) < 2 || !slices.Contains(plotKinds, args[0]) {
		return process.BadInput, usage.Errorf("name a kind of chart, and then the results")
	}
	kind := args[0]
	paths := args[1:]
	format, err := p.formatFor(kind)
	if err != nil {
		return process.BadInput, err
	}
	if p.cpu && p.Y != "" {
		return process.BadInput, usage.Errorf("give --cpu or --y, not both")
	}
	if p.cpu {
		p.Y = "cpu_seconds"
	}
	rows, err := plot.ReadResults(paths)
	if err != nil {
		return process.BadInput, err
	}
	code := process.OK
	for _, conflict := range bench.Conflicts(rows) {
		code = process.Fails
		fmt.Fprintln(os.Stderr, "DISAGREEMENT:", phrase.Printable(conflict))
	}
	for _, condition := range p.conditions {
		rows, err = plot.Where(rows, condition)
		if err != nil {
			return process.BadInput, err
		}
	}
	write, err := p.writer(kind, format, rows)
	if err != nil {
		return process.BadInput, err
	}
	return code, output.Write(ctx, p.output, write, paths...)
}

// formatFor returns the format in which a kind of output is to be written.
func (p *plotFlags) formatFor(kind string) (string, error) {
	format := strings.ToLower(cmp.Or(p.format, filename.Extension(p.output)))
	switch {
	case kind == "table" && format == "":
		return "md", nil
	case format == "" || format == "csv":
		return "csv", nil
	case kind == "csv":
		return "", usage.Errorf("the runs are written as csv, not %s; 'sabot plot table' sums them up", format)
	case kind == "table" && !slices.Contains(plot.TableFormats, format):
		return "", usage.Errorf("a table is written as md, tex or csv, not %s", format)
	case kind != "table" && !slices.Contains(plot.Formats, format):
		return "", usage.Errorf("a chart is written as svg, png, pdf or csv, not %s", format)
	}
	return format, nil
}

func (p *plotFlags) writer(kind, format string, rows []bench.Row) (func(io.Writer) error, error) {
	switch kind {
	case "csv":
		return func(w io.Writer) error { return plot.WriteRows(w, rows) }, nil
	case "table":
		table, err := plot.NewTable(rows, p.Options)
		if err != nil {
			return nil, err
		}
		console.Notes(false, table.Notes...)
		return func(w io.Writer) error { return table.Write(w, format) }, nil
	}
	chart, err := plot.New(kind, rows, p.Options)
	return func(w io.Writer) error { return chart.Write(w, format) }, err
}
