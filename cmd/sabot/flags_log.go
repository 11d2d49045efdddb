package main

import (
	"slices"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/usage"
	"sabot/logic/charts"
)

func addLogFlags(flags *pflag.FlagSet, f *charts.LogFormat) {
	flags.StringVar(&f.From, "from", "", "monitor: the `MEMBER` of a JSON line that has the sender (default from)")
	flags.StringVar(&f.To, "to", "", "monitor: the `MEMBER` that has the receiver (default to)")
	flags.StringVar(&f.Message, "message", "", "monitor: the `MEMBER` that has the message (default message)")
	flags.StringVar(&f.Session, "session", "", "monitor: check each value of this `MEMBER` as a trace of its own")
}

func checkLogFlags(flags *pflag.FlagSet, verb string) error {
	names := []string{"from", "to", "message", "session"}
	if verb != "monitor" && slices.ContainsFunc(names, flags.Changed) {
		return usage.Errorf("--from, --to, --message and --session are for monitor")
	}
	for _, name := range names {
		if flags.Changed(name) && flags.Lookup(name).Value.String() == "" {
			return usage.Errorf("--%s needs the name of a member", name)
		}
	}
	return nil
}
