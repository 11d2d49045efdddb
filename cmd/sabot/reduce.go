package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/pflag"

	"sabot/encode/reduce"
	"sabot/logic/modelio"
	"sabot/qbf/format"
)

var reduceCommand = &command{
	name:    "reduce",
	args:    "QBF-FILE --logic sdl|scl --model OUT.json --formula OUT.txt",
	summary: "turn a QBF into a game with the same truth value",
	about: `Reads QDIMACS, DIMACS or QCIR, with any prefix, and writes a model and a formula that holds at its initial state
exactly when the QBF is true. In round k the demon (sdl) or the angel (scl) sets the k-th variable of the prefix.`,
	examples: `sabot reduce hard.qdimacs --logic sdl --model game.json --formula game.txt
sabot check game.json -f game.txt`,
	setup: func(flags *pflag.FlagSet) runFunc {
		target := flags.String("logic", "", "the `LOGIC` of the game: sdl or scl")
		model := flags.String("model", "", "write the model to this `FILE`, in the format of its extension, or else JSON")
		formula := flags.String("formula", "", "write the formula to this `FILE`")
		return func(ctx context.Context, args []string) (exitCode, error) {
			switch {
			case len(args) != 1:
				return exitBadInput, usagef("name one QBF file")
			case *target == "" || *model == "" || *formula == "":
				return exitBadInput, usagef("--logic, --model and --formula are all needed")
			}
			l, err := reduce.ParseLogic(*target)
			if err != nil {
				return exitBadInput, usageError{err}
			}
			return exitOK, reduceFile(ctx, args[0], l, *model, *formula)
		}
	},
}

func reduceFile(ctx context.Context, input string, target reduce.Logic, modelPath, formulaPath string) error {
	a, _ := filepath.Abs(modelPath)
	if b, _ := filepath.Abs(formulaPath); a == b && modelPath != "-" {
		return usagef("--model and --formula name the same file")
	}
	if err := cmp.Or(checkOutput(modelPath, input, formulaPath), checkOutput(formulaPath, input)); err != nil {
		return err
	}
	instance, err := format.ReadFile(input, defaultMemory()/bytesPerQBFByte)
	if err != nil {
		return err
	}
	for _, text := range instance.Notes {
		note(text)
	}
	m, f, err := reduce.Game(instance.Formula(), target)
	if err != nil {
		return fmt.Errorf("%s: %w", input, err)
	}
	kind := cmp.Or(modelio.FormatOf(modelPath), modelio.JSON)
	if err := writeFile(ctx, modelPath, func(w io.Writer) error { return modelio.Write(w, m, kind) }, input); err != nil {
		return err
	}
	return writeFile(ctx, formulaPath, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, f)
		return err
	}, input, modelPath)
}
