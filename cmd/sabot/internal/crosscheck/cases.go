package crosscheck

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/filename"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/usage"
	"sabot/logic/generate"
	"sabot/qbf/format"
)

// findCases returns the instances in the paths, which are of one kind. It leaves out what a saved game has beside it
// under the same name: the same game as the other tool got it.
func findCases(paths []string) ([]instance.File, error) {
	files, err := instance.Find(paths, console.Note)
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	isGame := map[string]bool{}
	for _, file := range files {
		if file.Kind == instance.Game {
			isGame[filename.Stem(file.Path)] = true
		}
	}
	files = slices.DeleteFunc(files, func(file instance.File) bool {
		return file.Kind != instance.Game && isGame[filename.Stem(file.Path)]
	})
	if len(files) == 0 {
		return nil, usage.Errorf("the files hold no case")
	}
	return files, nil
}

func (c *comparison) useFiles(files []instance.File) error {
	var cases []func() (instance.Instance, error)
	for _, file := range files {
		c.inputs = append(c.inputs, file.Path, file.FormulaPath)
		switch {
		case file.Formula != nil && file.Formula.Question() != nil:
			return fmt.Errorf("%s: a formula with ? has no verdict to compare", file.FormulaPath)
		case file.Kind != c.kind:
			return fmt.Errorf("%s is no %s; compare one kind of case at a time", file.Path, c.kind)
		case file.Kind == instance.ISPL:
			each, err := formulaByFormula(file)
			if err != nil {
				return err
			}
			cases = append(cases, each...)
		default:
			cases = append(cases, file.Load)
		}
	}
	c.Cases = len(cases)
	c.drawCase = func(i int) (instance.Instance, error) {
		loaded, err := cases[i]()
		if err == nil && c.unrolls() {
			loaded = c.unroller().bounded(loaded)
		}
		return loaded, err
	}
	return nil
}

func (c *comparison) useRandomQBFs(ctx context.Context) error {
	written, err := format.Named(cmp.Or(c.other.Format, "qdimacs"))
	qbfs := randomQBFs{Variables: c.Variables, Format: written, Timeout: c.Timeout}
	c.drawCase = func(i int) (instance.Instance, error) { return qbfs.Case(ctx, c.Seed, i+1) }
	return err
}

func (c *comparison) useRandomSystems(ctx context.Context) (err error) {
	own := c.Against == ""
	systems := randomSystems{logic: agentLogics[c.Logic], depth: c.Games.Depth, extensions: own || c.Extensions}
	if c.With == nil && own {
		c.With = []string{"all"}
	}
	if err := systems.add(c.With); err != nil {
		return err
	}
	systems.fragment, err = newFragment(generate.Mixed, "", c.Without)
	c.drawCase = func(i int) (instance.Instance, error) { return systems.Case(ctx, c.Seed, i+1) }
	return err
}

func (c *comparison) useRandomGames(ctx context.Context) (err error) {
	if c.other.HoldsFormulas() {
		c.Logic = cmp.Or(c.Logic, "ctl")
	}
	c.Games.Logic, err = generate.ParseLogic(cmp.Or(c.Logic, "mixed"))
	if err != nil {
		return fmt.Errorf("%w, qbf, atl, ltl, ctl*", err) // the error ends with a list of the logics
	}
	if c.other.HoldsFormulas() && c.Games.Logic != generate.CTL {
		return usage.Errorf("a graph in %s has no players, and so needs --logic ctl", c.other.Format)
	}
	if c.With == nil && c.Against == "" && c.Games.Logic == generate.Mixed {
		c.With = []string{"all"}
	}
	c.Games.Features, err = parseAdditions(c.With)
	if err != nil {
		return err
	}
	if c.other.HoldsFormulas() {
		c.Games.Features &^= generate.Gates // which SMV and ISPL cannot say
	}
	c.Games.Plain = c.Against != "" && !c.Extensions
	c.Games.fragment, err = newFragment(c.Games.Logic, c.other.Dialect, c.Without)
	c.drawCase = func(i int) (instance.Instance, error) {
		if c.unrolls() {
			return c.unroller().Case(ctx, c.Games, c.Seed, i+1), nil
		}
		return c.Games.Case(ctx, c.Seed, i+1), nil
	}
	return err
}
