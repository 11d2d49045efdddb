package tool

import (
	"cmp"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic/modelio"
	"sabot/qbf/external"
)

// A Syntax is the flags that say what a tool reads, and where its answer is. Those that were not given are empty.
type Syntax struct {
	Format, Dialect                          string
	ExitCodes                                string
	TruePattern, FalsePattern, StatesPattern string
}

// Words returns the flags that were given, as on a command line.
func (s Syntax) Words() external.Command {
	var words external.Command
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, value)
		}
	}
	add("--format", s.Format)
	add("--dialect", s.Dialect)
	add("--exit-codes", s.ExitCodes)
	add("--true-pattern", s.TruePattern)
	add("--false-pattern", s.FalsePattern)
	add("--states-pattern", s.StatesPattern)
	return words
}

// Tool returns the tool that a command line runs.
func (s Syntax) Tool(line string) (Tool, error) {
	command, err := external.Parse(line)
	if err != nil {
		return Tool{}, err
	}
	s = s.withConventions(command)
	if s.language().HoldsFormulas() && !namesQBF(command) && !command.Has("model") {
		command = append(command, "{model}")
	}
	t, err := newTool(command, s.Format)
	if err != nil {
		return t, err
	}
	t.Syntax = s
	t.Dialect, err = parseDialect(cmp.Or(s.Dialect, "sabot"))
	if err != nil {
		return t, err
	}
	t.Reading, err = newReading(s.ExitCodes, s.TruePattern, s.FalsePattern, s.StatesPattern)
	return t, err
}

// ToolFor is like Tool for one kind of instance. A multi-agent model is in ISPL, unless the tool reads another format.
func (s Syntax) ToolFor(kind instance.Kind, line string) (Tool, error) {
	t, err := s.Tool(line)
	if err != nil || kind != instance.ISPL || t.Syntax.Format != "" {
		return t, err
	}
	s.Format = string(modelio.ISPL)
	return s.Tool(line)
}
