package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/export"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/usage"
	"sabot/logic"
	"sabot/logic/modelio"
	"sabot/qbf/format"
)

var convertCommand = &cli.Command{
	Name:    "convert",
	Args:    "MODEL [OUTPUT]",
	Summary: "write a model in another format",
	About: `The output's extension, or --format, chooses the format; without OUTPUT the model goes to standard
output. The flags that fit the model are applied, so the result needs none of them. The edges
stay in the file's order, and the states and edges keep their other attributes. A VITAMIN matrix
has no links or switches: for a model that has, give --plain.

The formats smv and ispl are the languages of NuSMV and MCMAS. They get the graph without its
prices, and the formulas of CTL that --formula gives.

A QBF or SAT instance goes between the formats qcir, qdimacs and dimacs (.cnf).`,
	Examples: `sabot convert network.graphml network.json
sabot convert flights.csv flights.dot --initial JFK --cost count --atom 'hawaii=id:^(HNL|OGG)$'
sabot convert testdata/access.dot --format gml
sabot convert testdata/access.dot edges.csv --nodes-output nodes.csv
sabot convert testdata/access.dot access.smv --formula 'EF admin'
sabot convert game.qcir game.qdimacs`,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc {
		c := addConvertFlags(flags)
		return withinMemory(c.reader.Memory, c.run)
	},
}

type convertFlags struct {
	flags               *pflag.FlagSet
	reader              *input.ModelReader
	output, nodesOutput string
	formulas            []string
	// --format sets one of these.
	modelFormat modelio.Format
	qbfFormat   string
}

func addConvertFlags(flags *pflag.FlagSet) *convertFlags {
	c := &convertFlags{flags: flags}
	flags.StringVarP(&c.output, "output", "o", "", "write to this `FILE`; the same as OUTPUT")
	flags.Func("format", "write this `FORMAT`: "+formatNames(modelio.OutputFormats())+"; or qcir, qdimacs, dimacs",
		c.setFormat)
	flags.StringArrayVar(&c.formulas, "formula", nil, "for smv and ispl, put this `FORMULA` of CTL in the file")
	flags.StringVar(&c.nodesOutput, "nodes-output", "",
		"for CSV and TSV, write the states as a table of their own to this `FILE`")
	c.reader = addModelFlags(flags)
	return c
}

func (c *convertFlags) setFormat(name string) (err error) {
	_, isQBF := input.QBFFormat(name)
	if isQBF {
		c.qbfFormat = name
	} else {
		c.modelFormat, err = modelio.ParseOutputFormat(name)
	}
	return err
}

func (c *convertFlags) run(ctx context.Context, args []string) error {
	if len(args) == 2 && c.output == "" {
		c.output = args[1]
		args = args[:1]
	}
	if len(args) != 1 {
		return usage.Errorf("convert takes one model and one output")
	}
	to, isQBF := input.QBFFormat(cmp.Or(c.qbfFormat, string(c.modelFormat), filename.Extension(c.output)))
	modelFormat, _ := modelio.ParseOutputFormat(cmp.Or(string(c.modelFormat), filename.Extension(c.output)))
	switch {
	case c.formulas != nil && (isQBF || !modelFormat.HoldsFormulas()):
		return usage.Errorf("--formula is for the formats smv and ispl")
	case isQBF:
		return c.convertQBF(ctx, args[0], to)
	}
	return c.convertModel(ctx, args[0], modelFormat)
}

func (c *convertFlags) convertQBF(ctx context.Context, path string, to format.Format) error {
	if err := refuseModelFlags(c.flags, "--nodes-output", c.nodesOutput != ""); err != nil {
		return err
	}
	instance, err := input.QBF(path, c.reader.Memory)
	if err != nil {
		return err
	}
	return output.Write(ctx, c.output, func(w io.Writer) error { return export.Convert(w, instance, to) }, path)
}

func (c *convertFlags) convertModel(ctx context.Context, path string, to modelio.Format) error {
	switch {
	case to == "":
		return usage.Errorf("give the output an extension, or --format: %s", formatNames(modelio.OutputFormats()))
	case c.nodesOutput != "" && to != modelio.CSV && to != modelio.TSV:
		return usage.Errorf("--nodes-output is for CSV and TSV")
	case c.nodesOutput != "" && filename.Same(c.nodesOutput, cmp.Or(c.output, "-")):
		return usage.Errorf("the edges and the states need a file each")
	case to.HoldsFormulas():
		return c.convertForChecker(ctx, path, to)
	}
	g, err := c.reader.Graph(path)
	if err != nil {
		return err
	}
	fitted, err := g.Export(c.reader.Limited())
	if err != nil {
		return err
	}
	inputs := c.reader.Paths(path)
	return output.Write(ctx, c.output, func(w io.Writer) error {
		if c.nodesOutput == "" {
			return fitted.Write(w, to)
		}
		writeTables := func(nodes io.Writer) error { return fitted.WriteTables(w, nodes, to) }
		return output.Write(ctx, c.nodesOutput, writeTables, inputs...)
	}, inputs...)
}

func (c *convertFlags) convertForChecker(ctx context.Context, path string, to modelio.Format) error {
	var formulas []*logic.Formula
	for _, text := range c.formulas {
		f, err := logic.Parse(text)
		if err != nil {
			return fmt.Errorf("--formula %.100q: %w", text, err)
		}
		formulas = append(formulas, f)
	}
	m, err := c.reader.Model(path)
	if err != nil {
		return err
	}
	write := func(w io.Writer) error { return modelio.WriteKripke(w, m, to, formulas...) }
	return output.Write(ctx, c.output, write, c.reader.Paths(path)...)
}
