package main

import (
	"errors"
	"slices"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/ruling"
	"sabot/cmd/sabot/internal/usage"
)

// readingFlags returns, of the flags that were given, those that say how a file becomes a model. A certificate
// records them.
func readingFlags(given *pflag.FlagSet) (args []string) {
	model := cli.NewFlagSet("")
	addModelFlags(model)
	model.VisitAll(func(flag *pflag.Flag) {
		if !isRecorded(flag) {
			return
		}
		for _, value := range cli.Given(given.Lookup(flag.Name)) {
			if value == "true" && !cli.TakesValue(flag) {
				args = append(args, "--"+flag.Name)
			} else {
				args = append(args, "--"+flag.Name+"="+value)
			}
		}
	})
	return args
}

// isRecorded reports whether a certificate records a flag of addModelFlags. It has no use for --initial, as claims
// name their states, and it may not choose the files that verify opens.
func isRecorded(flag *pflag.Flag) bool {
	valueName, _ := pflag.UnquoteUsage(flag)
	unrecorded := []string{"initial", "input-format", "max-memory", "quiet"}
	return valueName != "FILE" && !slices.Contains(unrecorded, flag.Name)
}

// adoptFlags adds a certificate's flags to those of the user. It accepts only what readingFlags returns.
func adoptFlags(flags *pflag.FlagSet, recorded []string) error {
	trial := cli.NewFlagSet("")
	addModelFlags(trial)
	if cli.Parse(trial, recorded) != nil || !ruling.SameFlags(recorded, readingFlags(trial)) {
		shown := phrase.Shorten(ruling.FlagsText(recorded), phrase.FormulaWidth)
		return errors.New("it records flags that check does not write: " + shown)
	}
	return cli.Parse(flags, recorded)
}

// refuseModelFlags is for a command that was given a QBF. It refuses the readingFlags, those that name a model's
// other files, and one more if it is given.
func refuseModelFlags(flags *pflag.FlagSet, other string, otherIsGiven bool) error {
	given := readingFlags(flags)
	for _, name := range []string{"nodes", "apply", "keep"} {
		if flags.Changed(name) {
			given = append(given, "--"+name)
		}
	}
	if otherIsGiven {
		given = append(given, other)
	}
	if given != nil {
		return usage.Errorf("%s is for models, and not for a QBF", given[0])
	}
	return nil
}
