package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"sabot/logic"
)

// helpWidth is the column at which the descriptions of flags wrap.
const helpWidth = 110

func overview() string {
	var b strings.Builder
	b.WriteString("sabot decides games on graphs that change while they are played.\n\n")
	b.WriteString("Usage: sabot COMMAND [ARGUMENTS]\n\nCommands:\n")
	for _, c := range commands {
		fmt.Fprintf(&b, "  %-11s %s\n", c.name, c.summary)
	}
	b.WriteString(`
Examples:
  sabot check testdata/access.dot '<demon 2> G !admin'
  sabot check testdata/access.dot '<demon ?> G !admin'

Run 'sabot COMMAND --help' for a command's flags and examples.
`)
	return b.String()
}

func (c *command) usage() string { return strings.TrimSpace("Usage: sabot " + c.name + " " + c.args) }

func (c *command) help(flags *pflag.FlagSet) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n%s.\n", c.usage(), capital(c.summary))
	if c.about != "" {
		fmt.Fprintf(&b, "\n%s\n", strings.TrimSpace(c.about))
	}
	if flags.HasAvailableFlags() {
		const booleanValue = "[=true|false]" // pflag shows it after every switch
		usages := strings.ReplaceAll(flags.FlagUsagesWrapped(helpWidth), booleanValue, strings.Repeat(" ", len(booleanValue)))
		fmt.Fprintf(&b, "\nFlags:\n%s", usages)
	}
	if c.examples != "" {
		fmt.Fprintf(&b, "\nExamples:\n  %s\n", strings.ReplaceAll(strings.TrimSpace(c.examples), "\n", "\n  "))
	}
	return b.String()
}

func unknownCommand(name string) error {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return fmt.Errorf("the command comes first: sabot check %s FORMULA", name)
	}
	var names []string
	for _, c := range commands {
		names = append(names, c.name)
	}
	if near, ok := logic.Nearest(name, names); ok {
		return fmt.Errorf("unknown command %q; did you mean %s?", name, near)
	}
	return fmt.Errorf("unknown command %q; the commands are %s", name, strings.Join(names, ", "))
}

// flagError turns an error of the flag parser into a usageError that suggests the nearest flag.
func flagError(err error, flags *pflag.FlagSet) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		flags.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		typed := unknown.GetSpecifiedShortnames()
		if typed == "" {
			typed = unknown.GetSpecifiedName()
		}
		if near, ok := logic.Nearest(typed, names); ok {
			return usagef("%v; did you mean --%s?", err, near)
		}
	}
	return usageError{err}
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
