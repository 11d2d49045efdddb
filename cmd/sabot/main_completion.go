package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

var completionCommand = &command{
	name:    "completion",
	args:    "SHELL",
	verbs:   slices.Sorted(maps.Keys(shells)),
	summary: "print a script that completes commands and flags",
	about:   "SHELL is bash, zsh, fish or powershell.",
	examples: `source <(sabot completion bash)
sabot completion zsh > "${fpath[1]}/_sabot"
sabot completion fish > ~/.config/fish/completions/sabot.fish
sabot completion powershell | Out-String | Invoke-Expression`,
	setup: func(*pflag.FlagSet) runFunc {
		return func(_ context.Context, args []string) (exitCode, error) {
			if len(args) != 1 || shells[args[0]] == nil {
				return exitBadInput, usagef("name a shell: bash, zsh, fish or powershell")
			}
			shells[args[0]](stdout)
			return exitOK, nil
		}
	},
}

var shells = map[string]func(io.Writer){"bash": completeBash, "zsh": completeZsh, "fish": completeFish, "powershell": completePowerShell}

// documented is the list of commands, for those that are in it themselves.
var documented []*command

func init() { documented = commands }

// flags returns the flags that a command's help shows.
func (c *command) flags() (shown []*pflag.Flag) {
	flags := newFlagSet(c.name)
	c.setup(flags)
	flags.VisitAll(func(flag *pflag.Flag) { shown = append(shown, flag) })
	return shown
}

func takesValue(flag *pflag.Flag) bool { return flag.NoOptDefVal == "" }

func commandNames() []string { return each(documented, func(c *command) string { return c.name }) }

func (c *command) flagWords() []string {
	return append(each(c.flags(), func(flag *pflag.Flag) string { return "--" + flag.Name }), "--help")
}

func completeBash(w io.Writer) {
	fmt.Fprintf(w, `_sabot() {
	local word=${COMP_WORDS[COMP_CWORD]} flags= verbs= words=
	case ${COMP_WORDS[1]} in
	help) verbs='%s' ;;
`, strings.Join(commandNames(), " "))
	for _, c := range documented {
		fmt.Fprintf(w, "\t%s) flags='%s' verbs='%s' ;;\n", c.name, strings.Join(c.flagWords(), " "), strings.Join(c.verbs, " "))
	}
	fmt.Fprintf(w, `	esac
	if ((COMP_CWORD == 1)); then
		words='%s help'
	elif [[ $word == -* ]]; then
		words=$flags
	elif ((COMP_CWORD == 2)); then
		words=$verbs
	fi
	COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _sabot sabot
`, strings.Join(commandNames(), " "))
}

func completeZsh(w io.Writer) {
	quote := strings.NewReplacer(`'`, `'\''`, `\`, `\\`, "[", `\[`, "]", `\]`, ":", `\:`).Replace
	fmt.Fprint(w, "#compdef sabot\n\nif ((CURRENT == 2)); then\n\tlocal -a subcommands=(\n")
	for _, c := range documented {
		fmt.Fprintf(w, "\t\t'%s:%s'\n", c.name, quote(c.summary))
	}
	fmt.Fprint(w, "\t)\n\t_describe command subcommands\n\treturn\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n")
	for _, c := range documented {
		fmt.Fprintf(w, "%s)\n\t_arguments \\\n", c.name)
		for _, flag := range c.flags() {
			value, usage := pflag.UnquoteUsage(flag)
			many, equals, argument := "", "", ""
			if repeatable(flag) {
				many = "*"
			}
			if takesValue(flag) {
				equals, argument = "=", ":"+quote(value)+":_files"
			}
			fmt.Fprintf(w, "\t\t'%s--%s%s[%s]%s' \\\n", many, flag.Name, equals, quote(usage), argument)
		}
		if c.verbs != nil {
			fmt.Fprintf(w, "\t\t'1:word:(%s)' \\\n", strings.Join(c.verbs, " "))
		}
		fmt.Fprint(w, "\t\t'*:file:_files'\n\t;;\n")
	}
	fmt.Fprint(w, "esac\n")
}

func completeFish(w io.Writer) {
	quote := strings.NewReplacer(`'`, `\'`, `\`, `\\`).Replace
	for _, c := range documented {
		fmt.Fprintf(w, "complete -c sabot -n __fish_use_subcommand -f -a %s -d '%s'\n", c.name, quote(c.summary))
		within := fmt.Sprintf("complete -c sabot -n '__fish_seen_subcommand_from %s'", c.name)
		if c.verbs != nil {
			fmt.Fprintf(w, "%s -a '%s'\n", within, strings.Join(c.verbs, " "))
		}
		for _, flag := range c.flags() {
			_, usage := pflag.UnquoteUsage(flag)
			fmt.Fprintf(w, "%s -l %s -d '%s'", within, flag.Name, quote(usage))
			if flag.Shorthand != "" {
				fmt.Fprint(w, " -s ", flag.Shorthand)
			}
			if takesValue(flag) {
				fmt.Fprint(w, " -r")
			}
			fmt.Fprintln(w)
		}
	}
}

func completePowerShell(w io.Writer) {
	fmt.Fprint(w, "Register-ArgumentCompleter -Native -CommandName sabot -ScriptBlock {\n\tparam($word, $ast, $cursor)\n\t$after = @{\n")
	for _, c := range documented {
		fmt.Fprintf(w, "\t\t'%s' = '%s'\n", c.name, strings.Join(slices.Concat(c.verbs, c.flagWords()), " "))
	}
	fmt.Fprint(w, `	}
	$before = @($ast.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor })
	$words = if ($before.Count -le 1) { $after.Keys } else { -split $after["$($before[1])"] }
	$words | Where-Object { $_.StartsWith($word) -and ($word -or -not $_.StartsWith('-')) } | Sort-Object
}
`)
}
