package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"sabot"
	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/export"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/usage"
	"sabot/encode/unroll"
	"sabot/qbf/format"
)

var encodeCommand = &cli.Command{
	Name:    "encode",
	Args:    "MODEL FORMULA [--depth K] --format qcir|qdimacs|dimacs [-o FILE]",
	Summary: "write a game as a QBF or SAT instance",
	About: `Writes the instance that is true exactly when the formula holds at the initial state with <=K on every unbounded
F, G, U, R and W. Without --depth, K is brDepth, and the instance is equivalent to the formula.
Comments in the file say which round, player and edge each variable stands for.
For an ISPL model, the instance speaks of all initial states, and K defaults to the number of reachable states.
For Live Sequence Charts, write a command of 'sabot charts' in place of MODEL FORMULA. K is then a number of events.

DIMACS has no universal variables: they are expanded, which only small games allow.`,
	Examples: `sabot encode net.dot '<demon 2> G !admin' --depth 6 --format qcir -o net.qcir
sabot encode net.dot '<angel 1> F exit' --depth 4 --format qdimacs | depqbf
sabot encode charts check spec.puml server.dot --depth 20 -o fault.cnf`,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc {
		e := addEncodeFlags(flags)
		return withinMemory(e.reader.Memory, e.run)
	},
}

type encodeFlags struct {
	flags          *pflag.FlagSet
	reader         *input.ModelReader
	files          []string // of formulas
	cast           input.Cast
	unrolling      export.Unrolling
	format, output string
}

func addEncodeFlags(flags *pflag.FlagSet) *encodeFlags {
	e := &encodeFlags{flags: flags}
	flags.IntVar(&e.unrolling.Depth, "depth", 0, "unroll unbounded paths for `K` rounds (default brDepth)")
	flags.StringVar(&e.format, "format", "",
		"write this `FORMAT`: qcir, qdimacs or dimacs (default: by the output's extension)")
	flags.StringVarP(&e.output, "output", "o", "", "write to this `FILE` (default standard output)")
	flags.StringArrayVarP(&e.files, "file", "f", nil, "read the formula from this `FILE`")
	flags.IntVar(&e.unrolling.MaxGates, "max-gates", unroll.DefaultMaxGates,
		"refuse an instance of more than about `N` gates; expanding for dimacs may add a tenth as many")
	e.reader = addModelFlags(flags)
	flags.Lookup("plain").Usage += "; in charts realize, let the system send events that no chart asks for"
	addCastFlags(flags, &e.cast)
	return e
}

// mostGates keeps a circuit's arguments countable in 32 bits.
const mostGates = 500_000_000

func (e *encodeFlags) run(ctx context.Context, args []string) error {
	if !e.flags.Changed("depth") {
		e.unrolling.Depth = unroll.Full
	}
	to, err := e.outputFormat()
	switch {
	case len(args) == 0:
		return usage.Errorf("name a model and a formula")
	case err != nil:
		return usage.Mark(err)
	case e.unrolling.Depth < 0:
		return usage.Errorf("--depth is a number of rounds, from 0 up")
	case e.unrolling.MaxGates < 1 || e.unrolling.MaxGates > mostGates:
		return usage.Errorf("--max-gates is from 1 to %d", mostGates)
	}
	inputs := append(e.reader.Paths(args[0]), e.files...)
	if isAboutCharts(args) {
		inputs = append(inputs, args[2:]...)
	}
	if err := cmp.Or(input.OneStandardInput(inputs), output.Check(e.output, inputs...)); err != nil {
		return err
	}
	in, err := e.unroll(ctx, args)
	if err == nil && to == format.DIMACS {
		err = e.unrolling.ExpandUniversals(in)
	}
	if err != nil {
		return err
	}
	write := func(w io.Writer) error { return format.Write(w, in.Formula, to, in.Comments) }
	return output.Write(ctx, e.output, write, inputs...)
}

func (e *encodeFlags) outputFormat() (format.Format, error) {
	if e.format != "" {
		return format.Named(e.format)
	}
	to, isKnown := input.QBFFormat(filename.Extension(e.output))
	if !isKnown {
		return to, errors.New("choose a format: --format qcir, qdimacs or dimacs")
	}
	return to, nil
}

// isAboutCharts reports whether the arguments are "charts COMMAND FILE...".
func isAboutCharts(args []string) bool {
	return len(args) >= 2 && args[0] == "charts" && slices.Contains(input.ChartVerbs, args[1])
}

func (e *encodeFlags) unroll(ctx context.Context, args []string) (*export.Instance, error) {
	if isAboutCharts(args) {
		return e.unrollCharts(ctx, args[1:])
	}
	if e.flags.Changed("env") || e.flags.Changed("role") {
		return nil, usage.Errorf("--env and --role are for charts")
	}
	system, err := readISPL(e.reader, args[0], e.flags)
	if err != nil {
		return nil, err
	}
	if system != nil {
		f, err := onlyFormula(input.AgentFormulas(system, args[1:], e.files))
		if err != nil {
			return nil, err
		}
		return e.unrolling.Agents(ctx, system, f)
	}
	q, err := onlyFormula(input.Questions(args[1:], e.files))
	if err != nil {
		return nil, err
	}
	m, err := e.reader.Model(args[0])
	if err != nil {
		return nil, err
	}
	return e.unrolling.Graph(ctx, args[0], m, q)
}

// onlyFormula takes the result of reading formulas, and refuses more than one.
func onlyFormula[F any](formulas []F, err error) (F, error) {
	if err == nil && len(formulas) > 1 {
		err = usage.Errorf("an instance holds one formula, not %d", len(formulas))
	}
	if err != nil {
		var none F
		return none, err
	}
	return formulas[0], nil
}

func (e *encodeFlags) unrollCharts(ctx context.Context, args []string) (*export.Instance, error) {
	job, err := input.NewChartJob(args)
	switch {
	case err != nil:
		return nil, err
	case job.Verb == "monitor":
		return nil, usage.Errorf("monitor has nothing to unroll")
	case !e.flags.Changed("depth"):
		return nil, usage.Errorf("charts need --depth K, the number of events to unroll")
	}
	plain, err := e.flags.GetBool("plain")
	if err != nil {
		return nil, err
	}
	if err := job.Load(e.cast, sabot.ChartOptions{Plain: plain}); err != nil {
		return nil, err
	}
	return e.unrolling.Charts(ctx, job)
}
