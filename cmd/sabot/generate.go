package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/family"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/usage"
	"sabot/logic"
)

var generateCommand = &cli.Command{
	Name:    "generate",
	Args:    "FAMILY...",
	Summary: "write seeded games, QBFs and charts",
	About: `A game is a model, and its formula in NAME.txt beside it. The same parameters and seed give the same
instance on every platform. Each parameter takes a list such as 3,5 or 4..12 or 1..6:0.5 or 4..64:x2.
'sabot generate --list' shows the families with their parameters.

In the format qdimacs, qcir or dimacs a game is unrolled, for --depth rounds or else to brDepth. A comment
at the top of the file has the verdict of that bounded game, to which 'sabot bench' holds every solver.`,
	Examples: `sabot generate grid --size 8 --seed 3 -o grid.json
sabot generate attack duel --size 10..40:10 --seeds 5 --dir games
sabot generate escort duel --size 20,30 --depth 4..8:2 --seeds 3 --format qdimacs --dir set
sabot generate random --prefix a10e20 --density 4.5 -o random.qdimacs
sabot generate kbkf --size 4 --as sdl -o kbkf.dot
sabot generate memory 4 -o memory.puml`,
	Words:   family.Names,
	NoFiles: true,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc {
		g := addGenerateFlags(flags)
		return withinMemory(g.memory, g.run)
	},
}

type generateFlags struct {
	selection family.Selection
	form      string
	to        instance.Destination
	list      bool
	timeout   time.Duration
	memory    *limits.Memory
}

func addGenerateFlags(flags *pflag.FlagSet) *generateFlags {
	g := &generateFlags{timeout: time.Minute}
	addSelectionFlags(flags, &g.selection)
	flags.StringVar(&g.form, "as", "qbf", "write a QBF in this `FORM`: qbf, or reduced to an sdl or scl game")
	flags.StringVarP(&g.to.Path, "output", "o", "",
		"write one instance to this `FILE`, whose extension gives the format (default: standard output)")
	flags.StringVar(&g.to.Dir, "dir", "", "write each instance in this `FOLDER`, as FAMILY-SIZE-SEED")
	flags.StringVar(&g.to.Format, "format", "",
		"a model `FORMAT`, or qdimacs, qcir or dimacs, which unroll a game (default: json or qdimacs)")
	flags.Func("timeout", "leave the verdict of an unrolled game unknown after this `TIME` (default 1m)",
		cli.Set(&g.timeout, limits.ParseTime))
	g.memory = addMemoryFlag(flags)
	flags.BoolVar(&g.list, "list", false, "list the families")
	return g
}

func (g *generateFlags) run(ctx context.Context, names []string) error {
	if g.list {
		family.WriteList(console.Stdout)
		return nil
	}
	if len(names) == 0 {
		return usage.Errorf("name a family; 'sabot generate --list' shows them")
	}
	g.form = strings.ToLower(g.form)
	specs, err := g.selection.Specs(names)
	if err := cmp.Or(err, instance.CheckForms(g.form)); err != nil {
		return err
	}
	hasDepth := func(spec family.Spec) bool { return spec.Depth() != nil }
	switch {
	case g.selection.Depths() != nil && !slices.ContainsFunc(specs, hasDepth):
		return usage.Errorf("--depth is for games on graphs, and no family named is one")
	case g.to.Dir != "" && g.to.Path != "":
		return usage.Errorf("give --output or --dir, not both")
	case g.to.Dir == "" && len(specs) > 1:
		return usage.Errorf("these are %d instances: name a folder for them with --dir", len(specs))
	}
	var census instance.Census
	if len(specs) > 1 {
		census, err = g.rehearse(ctx, specs)
		if err != nil {
			return err
		}
	}
	for _, spec := range specs {
		if err := g.generate(ctx, spec); err != nil {
			return err
		}
	}
	if g.to.Dir != "" {
		console.Note(fmt.Sprintf("wrote %s in %s", phrase.Plural(len(specs), "instance"), g.to.Dir))
	}
	console.Notes(false, census.Notes()...)
	return nil
}

// rehearse makes every instance and saves none, so that one that cannot be written leaves no partial set.
func (g *generateFlags) rehearse(ctx context.Context, specs []family.Spec) (census instance.Census, err error) {
	for _, spec := range specs {
		_, written, err := g.build(ctx, spec)
		if err := cmp.Or(context.Cause(ctx), err); err != nil {
			return census, err
		}
		if err := census.Add(written, g.to.FormatName()); err != nil {
			return census, err
		}
	}
	return census, nil
}

func (g *generateFlags) generate(ctx context.Context, spec family.Spec) error {
	posed, written, err := g.build(ctx, spec)
	if err == nil && written.Kind() != posed.Kind() {
		written, err = g.label(ctx, spec, posed, written)
	}
	if err != nil {
		return err
	}
	return g.to.Save(ctx, written)
}

// build returns an instance in its form, and as it is written: unrolled, if it is a game and the format is of QBFs.
func (g *generateFlags) build(ctx context.Context, spec family.Spec) (posed, written instance.Instance, err error) {
	posed, err = spec.Make()
	if err != nil {
		return posed, written, err
	}
	if g.form != "qbf" && posed.Kind() != instance.QBF {
		return posed, written, usage.Errorf("--as is for QBFs, and %s is none", spec.Family)
	}
	posed, err = posed.As(g.form)
	to, isQBF := input.QBFFormat(strings.ToLower(g.to.FormatName()))
	if err != nil || !isQBF || posed.Kind() != instance.Game {
		return posed, posed, err
	}
	written, err = posed.Unrolled(ctx, to)
	return posed, written, err
}

// label returns an unrolled game with the game's verdict.
func (g *generateFlags) label(
	ctx context.Context, spec family.Spec, game, unrolled instance.Instance,
) (instance.Instance, error) {
	deciding, stop := limits.Limits{Timeout: g.timeout, Memory: g.memory}.Apply(ctx)
	defer stop()
	verdict, err := game.Decide(deciding)
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return unrolled, err
	}
	if verdict == logic.Unknown {
		console.Note(fmt.Sprintf("the verdict of %s is unknown; a higher --timeout may find it", game.Name))
	}
	origin, err := json.Marshal(spec)
	return unrolled.Labelled(instance.Label{Spec: origin, Verdict: verdict}), err
}
