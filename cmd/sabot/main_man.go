package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"
)

var manCommand = &command{
	name:     "man",
	summary:  "print the help of all the commands as a man page",
	examples: "sabot man > sabot.1 && man ./sabot.1",
	setup: func(*pflag.FlagSet) runFunc {
		return func(_ context.Context, args []string) (exitCode, error) {
			if len(args) > 0 {
				return exitBadInput, usagef("man takes no arguments")
			}
			writeManPage(stdout)
			return exitOK, nil
		}
	},
}

// roff makes a text print as it is, wherever it stands.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "^", `\(ha`, "~", `\(ti`, "\n", "\n\\&").Replace(text)
}

func writeManPage(w io.Writer) {
	fmt.Fprintf(w, `.TH SABOT 1 "" "sabot %s"
.nh
.ad l
.SH NAME
sabot \- decide games on graphs that change while they are played
.SH SYNOPSIS
.B sabot
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
Results go to standard output, and notes and progress to standard error.
The manual is in the folder docs of the release.
.SH COMMANDS
`, release)
	for _, c := range documented {
		fmt.Fprintf(w, ".SS %s\n.B %s\n.PP\n%s.\n", c.name, roff(strings.TrimSpace("sabot "+c.name+" "+c.args)), roff(capital(c.summary)))
		for paragraph := range strings.SplitSeq(c.about, "\n\n") {
			switch {
			case strings.HasPrefix(paragraph, " "):
				fmt.Fprintf(w, ".PP\n.EX\n%s\n.EE\n", roff(paragraph))
			case paragraph != "":
				fmt.Fprintf(w, ".PP\n%s\n", roff(paragraph))
			}
		}
		for _, flag := range c.flags() {
			value, usage := pflag.UnquoteUsage(flag)
			names := "--" + flag.Name
			if flag.Shorthand != "" {
				names = "-" + flag.Shorthand + ", " + names
			}
			if !takesValue(flag) {
				value = ""
			}
			if takesValue(flag) && !strings.Contains("0 []", flag.DefValue) {
				usage += " (default " + flag.DefValue + ")"
			}
			fmt.Fprintf(w, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff(names), roff(value), roff(usage))
		}
		if c.examples != "" {
			fmt.Fprintf(w, ".PP\nExamples:\n.PP\n.EX\n%s\n.EE\n", roff(c.examples))
		}
	}
}
