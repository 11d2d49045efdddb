package main

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

func newFlagSet(name string) *pflag.FlagSet {
	flags := pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	// Attributes are spelt absent_cost, and users carry that over to the flags.
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	return flags
}

// givenValues is the annotation of a flag that holds its values as they were typed.
const givenValues = "values"

// parseFlags refuses two values for a flag that takes one, where the last would silently win.
func parseFlags(flags *pflag.FlagSet, args []string) error {
	return flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		earlier := flag.Annotations[givenValues]
		if len(earlier) > 0 && earlier[0] != value && !repeatable(flag) {
			return fmt.Errorf("--%s takes one value, and was given both %q and %q", flag.Name, earlier[0], value)
		}
		if err := flags.Set(flag.Name, value); err != nil {
			return err
		}
		return flags.SetAnnotation(flag.Name, givenValues, append(earlier, value))
	})
}

// repeatable reports whether a flag collects its values: it is a slice, or its help says so.
func repeatable(flag *pflag.Flag) bool {
	_, slice := flag.Value.(pflag.SliceValue)
	return slice || strings.Contains(flag.Usage, "repeatable") || strings.Contains(flag.Usage, "`LIST`")
}
