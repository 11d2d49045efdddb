package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/family"
	"sabot/cmd/sabot/internal/instance"
	"sabot/logic"
	"sabot/logic/generate"
)

var generateCommand = &command{
	name:    "generate",
	args:    "FAMILY...",
	summary: "write seeded games, QBFs and charts",
	about: `A game is a model, and its formula in NAME.txt beside it. The same parameters and seed give the same
instance on every platform. Each parameter takes a list such as 3,5 or 4..12 or 1..6:0.5 or 4..64:x2.
'sabot generate --list' shows the families with their parameters.`,
	examples: `sabot generate grid --size 8 --seed 3 -o grid.json
sabot generate attack duel --size 10..40:10 --seeds 5 --dir games
sabot generate random --prefix a10e20 --density 4.5 -o random.qdimacs
sabot generate kbkf --size 4 --as sdl -o kbkf.dot
sabot generate memory 4 -o memory.puml`,
	setup: func(flags *pflag.FlagSet) runFunc {
		g := generation{sweep: addSweepFlags(flags)}
		flags.StringVar(&g.form, "as", "qbf", "write a QBF in this `FORM`: qbf, or reduced to an sdl or scl game")
		flags.StringVarP(&g.output, "output", "o", "", "write one instance to this `FILE`, whose extension gives the format (default: standard output)")
		flags.StringVar(&g.dir, "dir", "", "write each instance in this `FOLDER`, as FAMILY-SIZE-SEED")
		flags.StringVar(&g.format, "format", "", "a model `FORMAT`, or qdimacs or qcir (default: json or qdimacs)")
		list := flags.Bool("list", false, "list the families")
		return func(ctx context.Context, args []string) (exitCode, error) {
			if *list {
				printFamilies()
				return exitOK, nil
			}
			return exitOK, g.run(ctx, args)
		}
	},
}

func printFamilies() {
	for _, f := range family.All() {
		var defaults []string
		for _, p := range family.Params {
			if value := f.Defaults[p.Name]; value != "" {
				defaults = append(defaults, "--"+p.Name+" "+value)
			}
		}
		fmt.Fprintf(stdout, "%-11s %s\n%11s %s\n", f.Name, f.About, "", strings.Join(defaults, " "))
	}
	fmt.Fprintln(stdout, "\nNETWORK-RECIPE, such as ring-repair, asks a recipe on about n states. It takes --size, and --demon and --angel for its budgets.\nNetworks:")
	for _, network := range generate.Networks() {
		fmt.Fprintf(stdout, "  %-11s %s\n", network.Name, network.About)
	}
	fmt.Fprintln(stdout, "Recipes, where x is the state furthest from the traveller, and y is half as far:")
	for _, recipe := range generate.Recipes() {
		fmt.Fprintf(stdout, "  %-11s %s\n", recipe.Name, recipe.About)
	}
}

// sweepFlags are the lists of parameters and seeds that generate and bench share.
type sweepFlags struct {
	lists map[string][]string
	seeds []string
}

func addSweepFlags(flags *pflag.FlagSet) *sweepFlags {
	s := &sweepFlags{lists: map[string][]string{}}
	for _, p := range family.Params {
		flags.Func(p.Name, "`LIST`: "+p.About, func(text string) error {
			list, err := family.ParseList(strings.Join(append(s.lists[p.Name], text), ","))
			s.lists[p.Name] = list
			return err
		})
	}
	seed := func(text string) (err error) {
		s.seeds, err = family.ParseList(strings.Join(append(s.seeds, text), ","))
		return err
	}
	flags.Func("seed", "`LIST`: the seeds (default 1)", seed)
	flags.Func("seeds", "use the seeds 1 to `N`", func(text string) error {
		if !strings.ContainsAny(text, ".,") {
			text = "1.." + text
		}
		return seed(text)
	})
	return s
}

// specs returns the instances of the named families.
func (s *sweepFlags) specs(names []string) ([]family.Spec, error) {
	var families []family.Family
	for _, name := range names {
		if _, err := strconv.ParseUint(name, 10, 0); err == nil && families != nil { // "memory 4" is "memory --size 4"
			s.lists["size"] = append(s.lists["size"], name)
			continue
		}
		f, err := family.Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(families, func(g family.Family) bool { return g.Name == f.Name }) {
			families = append(families, f)
		}
	}
	if s.seeds == nil {
		return family.Sweep(families, s.lists, []string{"1"})
	}
	return family.Sweep(families, s.lists, s.seeds)
}

func checkForms(forms ...string) error {
	for _, form := range forms {
		if !slices.Contains(instance.Forms, form) {
			return usagef("--as takes qbf, sdl or scl, not %q", form)
		}
	}
	return nil
}

type generation struct {
	sweep                     *sweepFlags
	form, output, dir, format string
}

func (g generation) run(ctx context.Context, names []string) error {
	if len(names) == 0 {
		return usagef("name a family; 'sabot generate --list' shows them")
	}
	g.form = strings.ToLower(g.form)
	specs, err := g.sweep.specs(names)
	switch err = cmp.Or(err, checkForms(g.form)); {
	case err != nil:
		return err
	case g.dir != "" && g.output != "":
		return usagef("give --output or --dir, not both")
	case g.dir == "" && len(specs) > 1:
		return usagef("these are %d instances: name a folder for them with --dir", len(specs))
	}
	for _, spec := range specs {
		in, err := spec.Make()
		if err != nil {
			return err
		}
		if g.form != "qbf" && in.Kind() != instance.QBF {
			return usagef("--as is for QBFs, and %s is none", spec.Family)
		}
		if in, err = in.As(g.form); err != nil {
			return err
		}
		if err := g.write(ctx, in); err != nil {
			return err
		}
	}
	if g.dir != "" {
		note(fmt.Sprintf("wrote %s in %s", plural(len(specs), "instance"), g.dir))
	}
	return nil
}

func (g generation) write(ctx context.Context, in instance.Instance) error {
	path := g.output
	stem, extension := instance.Stem(path)
	format, err := in.Format(cmp.Or(g.format, strings.TrimPrefix(extension, ".")))
	if err != nil {
		return err
	}
	if g.dir != "" {
		stem = filepath.Join(g.dir, in.Name)
		path = stem + "." + format
		if err := os.MkdirAll(g.dir, 0o777); err != nil {
			return err
		}
	}
	if in.Charts != nil {
		return g.writeCharts(ctx, in, path)
	}
	write := func(w io.Writer) error { return in.Write(w, format) }
	if in.Formula == nil {
		return writeFile(ctx, path, write)
	}
	if path == "" || path == "-" || strings.HasPrefix(path, "/dev/") {
		note("its formula is " + in.Formula.String())
		return writeFile(ctx, path, write)
	}
	beside := stem + ".txt"
	if extension == ".txt" {
		beside = stem + ".formula"
	}
	// The user did not name this file, so it is replaced only if it is what an earlier run left.
	if old, err := os.ReadFile(beside); err == nil {
		if _, err := logic.Parse(string(old)); err != nil {
			return fmt.Errorf("the formula goes in %s, which holds something else; choose another name", beside)
		}
	}
	if err := writeFile(ctx, path, write); err != nil {
		return err
	}
	if g.dir == "" {
		note("its formula is in " + beside)
	}
	return writeFile(ctx, beside, func(w io.Writer) error { _, err := fmt.Fprintln(w, in.Formula); return err })
}
