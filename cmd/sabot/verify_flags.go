package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"

	"sabot/logic/modelio"
)

// spellFlags returns the flags that make a model out of a graph. It leaves out --initial, as claims name their states,
// and --nodes, as a certificate may not choose the files that verify opens.
func spellFlags(o modelio.Options) (args []string) {
	add := func(given bool, flag string, value any) {
		if given {
			args = append(args, fmt.Sprint("--", flag, value))
		}
	}
	for _, rule := range o.Atoms {
		add(true, "atom=", fmt.Sprintf("%s=%s:%v", rule.Name, rule.Attribute, rule.Pattern))
	}
	add(o.Cost != "", "cost=", o.Cost)
	add(o.DefaultCost != 0, "default-cost=", o.DefaultCost.String())
	add(o.AbsentCost != 0, "absent-cost=", o.AbsentCost.String())
	add(o.Loops, "loops", "")
	add(o.Undirected, "undirected", "")
	add(o.Source != "", "source=", o.Source)
	add(o.Target != "", "target=", o.Target)
	return args
}

// adoptFlags makes f read the model with a certificate's flags. It accepts only what spellFlags writes.
func (f *modelFlags) adoptFlags(args []string) error {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Usage = func() {}
	recorded := addModelFlags(flags)
	if err := flags.Parse(args); err != nil || !slices.Equal(args, spellFlags(recorded.options)) {
		return errors.New("it records flags that check does not write: " + shorten(shellquote.Join(args...), formulaWidth))
	}
	o, given := &recorded.options, f.options
	o.Initial, o.Nodes, o.Format, o.MaxBytes, o.Note = given.Initial, given.Nodes, given.Format, given.MaxBytes, given.Note
	f.options = *o
	return nil
}
