package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/facts"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/usage"
	"sabot/logic/ispl"
	"sabot/logic/modelio"
	"sabot/qbf/format"
)

var infoCommand = &cli.Command{
	Name:    "info",
	Args:    "MODEL [FORMULA...]",
	Summary: "describe a model, and what can be asked of it, or a QBF",
	About: `It shows the model as check sees it under the same flags, and the attributes of the file that
--atom and --cost could use. For each formula it also gives brDepth: the number of rounds after
which the bounded operators agree with the unbounded ones.

For a file in QDIMACS, QCIR or DIMACS, it gives the blocks, and the size of the clauses or gates.`,
	Examples: `sabot info testdata/access.dot
sabot info Geant2012.graphml --initial UK --json
sabot info testdata/access.dot '<demon 2> G !admin'
sabot info game.qdimacs`,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc {
		i := &infoFlags{flags: flags}
		flags.BoolVar(&i.json, "json", false, "print one JSON object")
		i.reader = addModelFlags(flags)
		return withinMemory(i.reader.Memory, i.run)
	},
}

type infoFlags struct {
	flags  *pflag.FlagSet
	reader *input.ModelReader
	json   bool
}

func (i *infoFlags) run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return usage.Errorf("info needs a model")
	}
	instance, err := i.reader.QBF(args[0])
	if err != nil {
		return err
	}
	if instance != nil {
		return i.describeQBF(instance, args[1:])
	}
	system, err := readISPL(i.reader, args[0], i.flags)
	if err != nil {
		return err
	}
	if system != nil {
		return i.describeAgents(ctx, system, args[1:])
	}
	return i.describeGraph(args[0], args[1:])
}

func (i *infoFlags) describeQBF(instance *format.Instance, texts []string) error {
	if len(texts) > 0 {
		return usage.Errorf("info takes one QBF, and no formula with it")
	}
	if err := refuseModelFlags(i.flags, "--initial", i.flags.Changed("initial")); err != nil {
		return err
	}
	i.reader.Note(instance.Notes...)
	return facts.Write(console.Stdout, facts.OfQBF(instance), i.json)
}

func (i *infoFlags) describeAgents(ctx context.Context, m *ispl.Model, texts []string) (err error) {
	formulas := m.Formulas
	if len(texts) > 0 {
		formulas, err = input.AgentFormulas(m, texts, nil)
		if err != nil {
			return err
		}
	}
	found, err := facts.OfAgents(ctx, m, formulas, i.reader.Quiet)
	if err != nil {
		return err
	}
	return facts.Write(console.Stdout, found, i.json)
}

func (i *infoFlags) describeGraph(path string, texts []string) (err error) {
	var questions []input.Question
	if len(texts) > 0 {
		questions, err = input.Questions(texts, nil)
		if err != nil {
			return err
		}
	}
	file, err := i.reader.Graph(path)
	if err != nil {
		return err
	}
	m, err := file.Model(i.reader.Limited())
	if err != nil {
		return err
	}
	found := facts.OfGraph(file, m)
	for _, q := range questions {
		if err := found.AddFormula(q); err != nil {
			return err
		}
	}
	err = facts.Write(console.Stdout, found, i.json)
	if err != nil || errors.Is(m.PriceError(), modelio.ErrUnchosenPrices) {
		return err
	}
	return m.PriceError() // the costs were asked for, and the file has a fault in them
}
