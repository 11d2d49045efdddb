package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/completion"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/crosscheck"
	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/family"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/plot"
	"sabot/cmd/sabot/internal/usage"
	"sabot/internal/collect"
	"sabot/logic/modelio"
)

var completionCommand = &cli.Command{
	Name:    "completion",
	Args:    "SHELL",
	Summary: "print a script that completes commands, flags and their values",
	About:   "SHELL is bash, zsh, fish or powershell.",
	Examples: `source <(sabot completion bash)
sabot completion zsh > "${fpath[1]}/_sabot"
sabot completion fish > ~/.config/fish/completions/sabot.fish
sabot completion powershell | Out-String | Invoke-Expression`,
	Verbs:   completion.Shells(),
	NoFiles: true,
	Setup:   func(*pflag.FlagSet) cli.RunFunc { return cli.Simple(printCompletion) },
}

func printCompletion(_ context.Context, args []string) error {
	if len(args) != 1 || !slices.Contains(completion.Shells(), args[0]) {
		return usage.Errorf("name a shell: bash, zsh, fish or powershell")
	}
	completion.Write(console.Stdout, args[0], commands, flagChoices)
	return nil
}

// flagChoices returns the values of a flag that has a fixed set of them, or nil.
func flagChoices(command, flag string) []string {
	parameters := collect.Map(family.Params, func(p family.Param) string { return p.Name })
	switch flag {
	case "engine":
		if command == "charts" {
			return []string{"auto", "bdd", "qbf", "explicit"}
		}
		return []string{"auto", "rounds", "bdd", "qbf", "explicit"}
	case "input-format":
		return listedWords(formatNames(modelio.InputFormats()))
	case "format":
		return formatChoices(command)
	case "logic":
		if command == "reduce" {
			return []string{"sdl", "scl"}
		}
		return []string{"sdl", "scl", "sul", "ol", "ctl", "mixed", "qbf", "atl", "ltl", "ctlstar"}
	case "only":
		return []string{"tiny", "large"}
	case "as":
		return instance.Forms
	case "dialect":
		return []string{"sabot", "vitamin", "nusmv", "mcmas", "json"}
	case "value":
		return []string{"true", "false"}
	case "with":
		return listedWords(crosscheck.Additions + ", " + crosscheck.AgentAdditions + ", all, none")
	case "without":
		return listedWords(crosscheck.Features)
	case "x":
		return parameters
	case "by":
		return append(parameters, "instance", "family", "seed", "as", "solver", "status", "verdict", "timeout")
	}
	return nil
}

func formatChoices(command string) []string {
	qbfFormats := []string{"qcir", "qdimacs", "dimacs"}
	switch command {
	case "draw":
		return draw.Formats()
	case "plot":
		return plot.Formats
	case "encode":
		return qbfFormats
	}
	return append(listedWords(formatNames(modelio.OutputFormats())), qbfFormats...)
}

func listedWords(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }
