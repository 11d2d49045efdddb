package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/inquiry"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/usage"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/ispl"
	"sabot/logic/modelio"
)

// addModelFlags declares the flags that fit a graph file to sabot, --max-memory and --quiet.
func addModelFlags(flags *pflag.FlagSet) *input.ModelReader {
	r := new(input.ModelReader)
	o := &r.Options
	o.Note = func(text string) { r.Note(text) }
	flags.StringVar(&o.Initial, "initial", "", "start at this `STATE`: an id, a label, or ATTR=value")
	cli.RepeatableFunc(flags, "atom",
		"`NAME=ATTR:REGEXP` makes NAME hold where a state's attribute, or id, contains a match; repeatable",
		cli.Append(&o.Atoms, modelio.ParseAtomRule))
	addPriceFlags(flags, o)
	addShapeFlags(flags, o)
	flags.StringArrayVar(&o.Apply, "apply", nil, "first make the changes in this `FILE` of --plan; repeatable")
	flags.StringArrayVar(&o.Keep, "keep", nil, "nobody may make the changes in this `FILE` of --plan; repeatable")
	flags.BoolVar(&o.AllowEmpty, "allow-empty", false,
		"a rule or an ATTR=value that matches nothing is a note, and no error")
	flags.StringVar(&o.Source, "source", "", "the CSV `COLUMN` where an edge starts")
	flags.StringVar(&o.Target, "target", "", "the CSV `COLUMN` where an edge ends")
	flags.StringVar(&o.Nodes, "nodes", "", "a CSV `FILE` of the states' attributes")
	flags.StringVar(&o.Encoding, "encoding", "",
		"the model's text is in this `ENCODING`, such as windows-1252, and not in UTF-8")
	flags.Func("input-format", "read the model as this `FORMAT`: "+formatNames(modelio.InputFormats()),
		cli.Set(&o.Format, modelio.ParseInputFormat))
	r.Memory = addMemoryFlag(flags)
	flags.BoolVarP(&r.Quiet, "quiet", "q", false, "print no notes")
	return r
}

// addPriceFlags declares the flags that say what can be changed, and at what cost.
func addPriceFlags(flags *pflag.FlagSet, o *modelio.Options) {
	price := func(cost *logic.Cost, name, help string) { flags.Func(name, help, cli.Set(cost, modelio.ParsePrice)) }
	flags.StringVar(&o.Cost, "cost", "", "each edge costs this `ATTR`, or this number")
	price(&o.DefaultCost, "default-cost", "an edge whose cost is missing or 0 costs `N`")
	cli.RepeatableFunc(flags, "cost-where",
		"`ATTR:REGEXP=N` prices the edges that match; repeatable, and the last match wins",
		cli.Append(&o.CostRules, modelio.ParsePriceRule))
	flags.Func("absent-cost", "each pair that is not listed costs `N`: a number, inf, or its length as distance or km",
		o.SetAbsentCost)
	flags.StringVar(&o.AddCost, "add-cost", "", "the angel pays this `ATTR`, or this number, for a listed edge")
	flags.StringVar(&o.RemovalCost, "removal-cost", "", "each state can be removed for this `ATTR`, or this number")
	cli.RepeatableFunc(flags, "removal-cost-where",
		"`ATTR:REGEXP=N` prices removing the states that match; repeatable",
		cli.Append(&o.RemovalRules, modelio.ParsePriceRule))
	flags.StringArrayVar(&o.Switches, "switch", nil,
		"edges with the same value of this `ATTR` share a switch; repeatable")
	price(&o.SwitchCost, "switch-cost", "a named switch that the file does not price costs `N`")
}

// addShapeFlags declares the flags that say which states and edges there are.
func addShapeFlags(flags *pflag.FlagSet, o *modelio.Options) {
	rule := func(rules *[]modelio.Rule, name, help string) {
		cli.RepeatableFunc(flags, name, help+"; repeatable", cli.Append(rules, modelio.ParseRule))
	}
	rule(&o.DropEdges, "drop-edges", "leave out the edges that match `ATTR:REGEXP`")
	rule(&o.DropStates, "drop-states", "leave out the states that match `ATTR:REGEXP`")
	rule(&o.And, "and", "the states that match `ATTR:REGEXP` need all their predecessors")
	rule(&o.Facts, "fact", "the attacker has the states that match `ATTR:REGEXP` from the start")
	flags.BoolVar(&o.Loops, "loops", false,
		"give every state a self-loop that cannot be cut, so that the traveller may wait or be walled in")
	flags.BoolVar(&o.Undirected, "undirected", false, "read every edge as a link, which goes both ways")
	flags.BoolVar(&o.Directed, "directed", false, "read every edge as one arc, from source to target")
	flags.BoolVar(&o.Reverse, "reverse", false, "read every edge as one arc, from target to source")
	flags.BoolVar(&o.Plain, "plain", false, "read the paper's model: a link is two arcs, and parallel edges are one")
	flags.BoolVar(&o.AllEdges, "all-edges", false, "read a BloodHound graph raw: walk every edge, and derive none")
}

func formatNames(formats []modelio.Format) string {
	return strings.Join(collect.Map(formats, func(f modelio.Format) string { return string(f) }), ", ")
}

func addUniformFlag(flags *pflag.FlagSet, uniform *bool) {
	flags.BoolVar(uniform, "uniform", false, "for ISPL: let each agent of a team choose only by what it sees now")
}

// Of the flags of all commands, the first suit only a multi-agent model, and the second any model. The rest are for
// graphs.
var (
	agentFlagNames  = []string{"uniform", "strategy"}
	commonFlagNames = []string{
		"file", "all-states", "json", "timeout", "max-depth", "jobs", "engine", "solver", "explain", "max-memory",
		"quiet", "encoding", "depth", "format", "output", "max-gates", "max-states", "stats",
	}
)

// readISPL returns the multi-agent model at path, or nil if the file is a graph. It refuses the flags that only the
// other kind of model can use.
func readISPL(reader *input.ModelReader, path string, flags *pflag.FlagSet) (*ispl.Model, error) {
	text, err := reader.ISPLText(path)
	if err != nil {
		return nil, err
	}
	if text == nil {
		for _, name := range agentFlagNames {
			if flags.Changed(name) {
				return nil, usage.Errorf("--%s is for ISPL models", name)
			}
		}
		return nil, nil
	}
	flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(commonFlagNames, flag.Name) && !slices.Contains(agentFlagNames, flag.Name) {
			err = usage.Errorf("--%s is for graphs, and %s is an ISPL model", flag.Name, text.Name())
		}
	})
	if err != nil {
		return nil, err
	}
	return ispl.Parse(text.Name(), text.String())
}

const roleUsage = "in charts, give a role its number of members: `NAME=N`"

// addCastFlags declares the flags that say who the agents of charts are.
func addCastFlags(flags *pflag.FlagSet, cast *input.Cast) {
	flags.Func("env", "in charts, these `AGENTS` are the environment, in place of the actors: a,b", cast.AddEnvironment)
	flags.Func("role", roleUsage, cast.AddRoles)
}

// addShowingFlags declares the flags of the commands that show one formula's strategy.
func addShowingFlags(flags *pflag.FlagSet, s *inquiry.Showing, l *limits.Limits) {
	flags.StringArrayVarP(&s.FormulaFiles, "file", "f", nil, "read the formula from this `FILE`")
	addJobsFlag(flags, &s.Jobs, threadsUsage)
	addTimeoutFlag(flags, &l.Timeout)
	s.Reader = addModelFlags(flags)
	l.Memory = s.Reader.Memory
}
