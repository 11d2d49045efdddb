package crosscheck

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic"
	"sabot/logic/ispl"
	"sabot/logic/ispl/explicit"
	"sabot/logic/ispl/generate"
	"sabot/logic/ltl"
)

// agentLogics gives, for each value of --logic that draws ISPL, the word with which its formulas begin.
var agentLogics = map[string]string{"atl": "", "ltl": "LTL", "ctl*": "CTL*", "ctlstar": "CTL*"}

// AgentAdditions names what multi-agent cases may have beyond their logic. "red" is red states, and O.
const AgentAdditions = "knowledge, fairness, red"

// randomSystems draws multi-agent models with one formula each.
type randomSystems struct {
	logic                    string // as in [ispl.Formula]
	depth                    int    // of nested temporal operators, at most
	knowledge, fairness, red bool
	extensions               bool // what MCMAS does not read, and ~
	fragment                 fragment
}

// add takes in names of AgentAdditions, "all" or "none".
func (g *randomSystems) add(names []string) error {
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(strings.Split(AgentAdditions+", all, none", ", "), name) {
			return fmt.Errorf("for ISPL, --with takes all, none, or some of %s; not %q", AgentAdditions, name)
		}
		g.knowledge = g.knowledge || name == "knowledge" || name == "all"
		g.fairness = g.fairness || name == "fairness" || name == "all"
		g.red = g.red || name == "red" || name == "all"
	}
	return nil
}

// A mistake rewrites the text of a random model to what a faulty checker would take it for.
type mistake struct {
	pattern *regexp.Regexp
	as      string
}

var (
	coalition = regexp.MustCompile(`<g\d> `)
	// wrongTeams take a coalition for all the agents, and for none.
	wrongTeams     = []*mistake{{coalition, "E"}, {coalition, "A"}}
	wrongSemantics = &mistake{regexp.MustCompile(`SingleAssignment`), "MultiAssignment"}
	noFairness     = &mistake{regexp.MustCompile(`(?s)\nFairness.*end Fairness`), ""}
)

// Case returns the i-th case of a seed. Many random formulas have one value in all reachable states, and so say little
// of a checker. The cases take turns: one is not aimed, two have a formula whose value differs by state, and one is for
// each mistake, which changes its verdict.
func (g randomSystems) Case(ctx context.Context, seed uint64, i int) (instance.Instance, error) {
	turns := []*mistake{nil, nil, nil, wrongSemantics}
	if g.logic == "" {
		turns = append(turns, wrongTeams...)
	}
	if g.fairness {
		turns = append(turns, noFairness)
	}
	turn := i % len(turns)
	r := seeded(seed, i)
	for draws := range 10 * maxDraws {
		options := generate.RandomOptions{
			Agents: oneOf(r, 1, 2, 2, 3), Paths: g.logic != "", Teams: g.logic == "", Extras: g.extensions,
			NoRedStates: !g.red, NoComplement: !g.extensions,
		}
		c := instance.Instance{Name: caseName(seed, i), Program: generate.Random(r.Uint64(), options)}
		aimed := turn != 0 && draws < maxDraws
		n := g.choose(ctx, c.Program, aimed, turns[turn])
		if n >= 0 {
			return c.Only(n + 1), nil
		}
		if ctx.Err() != nil {
			return c, context.Cause(ctx)
		}
	}
	return instance.Instance{}, errors.New("--without and --depth leave too few formulas of this logic")
}

// choose returns the index of a formula of a model that makes a case, or -1. The mistake may be nil.
func (g randomSystems) choose(ctx context.Context, text string, aimed bool, wrong *mistake) int {
	hasUnwantedFairness := !g.fairness && noFairness.pattern.MatchString(text)
	if hasUnwantedFairness || aimed && wrong != nil && !wrong.pattern.MatchString(text) {
		return -1
	}
	m, graph := explore(ctx, text)
	if graph == nil {
		return -1
	}
	shows := func(i int) bool {
		values, _ := graph.Label(ctx, m.Formulas[i])
		return slices.Contains(values, logic.Holds) && slices.Contains(values, logic.Fails)
	}
	if aimed && wrong != nil {
		mistaken, otherGraph := explore(ctx, wrong.pattern.ReplaceAllString(text, wrong.as))
		if otherGraph == nil {
			return -1
		}
		shows = func(i int) bool {
			holds, _ := graph.Check(ctx, m.Formulas[i])
			other, _ := otherGraph.Check(ctx, mistaken.Formulas[i])
			return holds != other
		}
	}
	for i, f := range m.Formulas {
		if g.takes(f) && (!aimed || shows(i)) {
			return i
		}
	}
	return -1
}

// explore returns a model and its reachable states, or a nil graph if they are too many to list.
func explore(ctx context.Context, text string) (*ispl.Model, *explicit.Graph) {
	m, err := ispl.Parse("", text)
	if err != nil {
		return nil, nil
	}
	graph, err := explicit.Explore(ctx, m)
	if err != nil {
		return nil, nil
	}
	return m, graph
}

func (g randomSystems) takes(f *ispl.Formula) bool {
	depth := nesting(f)
	return f.Logic == g.logic && 0 < depth && depth <= g.depth && !f.Has(g.lacks)
}

// lacks reports whether the outermost operator of f is one that the cases do without.
func (g randomSystems) lacks(f *ispl.Formula) bool {
	switch f.Kind {
	case ispl.Red, ispl.Obliged:
		return !g.red
	case ispl.Knows, ispl.Everybody, ispl.Distributed, ispl.Common:
		return !g.knowledge
	case ispl.Implies:
		return g.fragment.lacks(logic.Implies)
	case ispl.Iff:
		return g.fragment.lacks(logic.Iff)
	case ispl.All, ispl.Exists, ispl.Coalition:
		isCTL := f.Kind != ispl.Coalition
		return isCTL && g.fragment.without["ctl"] || g.fragment.lacks(logic.Next+logic.Op(f.Path))
	}
	return f.Linear != nil && g.lacksOnPath(f.Linear)
}

// pathOps gives the operators of LTL that --without can name.
var pathOps = map[ltl.Op]logic.Op{
	ltl.Next: logic.Next, ltl.Finally: logic.Finally, ltl.Globally: logic.Globally, ltl.Until: logic.Until,
	ltl.Release: logic.Release, ltl.WeakUntil: logic.WeakUntil, ltl.Implies: logic.Implies, ltl.Iff: logic.Iff,
}

func (g randomSystems) lacksOnPath(path *ltl.Formula) bool {
	op, named := pathOps[path.Op]
	return named && g.fragment.lacks(op) || slices.ContainsFunc(path.Args, g.lacksOnPath)
}

// nesting returns how deep the temporal operators of f nest.
func nesting(f *ispl.Formula) (depth int) {
	if f.Linear != nil {
		return nestingOnPath(f.Linear, f.Args)
	}
	for _, arg := range f.Args {
		depth = max(depth, nesting(arg))
	}
	if ispl.All <= f.Kind && f.Kind <= ispl.Strategic {
		depth++
	}
	return depth
}

func nestingOnPath(path *ltl.Formula, atoms []*ispl.Formula) (depth int) {
	if path.Op == ltl.Atom {
		return nesting(atoms[path.Atom])
	}
	for _, arg := range path.Args {
		depth = max(depth, nestingOnPath(arg, atoms))
	}
	if pathOps[path.Op].IsPath() {
		depth++
	}
	return depth
}

// formulaByFormula returns a case for each formula of a multi-agent model in a file.
func formulaByFormula(file instance.File) ([]func() (instance.Instance, error), error) {
	whole, err := file.Load()
	if err != nil {
		return nil, err
	}
	m, err := ispl.Parse(file.Path, whole.Program)
	if err != nil {
		return nil, err
	}
	if len(m.Formulas) == 0 {
		return nil, fmt.Errorf("%s holds no formula", file.Path)
	}
	var cases []func() (instance.Instance, error)
	for i, f := range m.Formulas {
		cases = append(cases, func() (instance.Instance, error) {
			c := whole.Only(i + 1)
			if whole.NumFormulas() != len(m.Formulas) { // one of LDL has a semicolon inside
				c = whole.Asking(f.String())
			}
			if len(m.Formulas) > 1 {
				c.Name = fmt.Sprintf("%s#%d", file.Name, i+1)
			}
			return c, nil
		})
	}
	return cases, nil
}
