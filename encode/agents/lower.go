package agents

import (
	"slices"

	"sabot/encode/symbolic"
	"sabot/logic/ispl"
	"sabot/qbf"
)

// A Term is a set of states.
type Term = symbolic.Term

type lowering struct {
	conditions []*Term // of fairness
	fair       *Term
	sources    map[*Term]source
}

// A source is a formula that a term stands for, or whose negation it is.
type source struct {
	formula *ispl.Formula
	negated bool
}

// Lower returns a term that holds where f does, and where no fair path starts. f must not be Unsupported.
func (g *Game) Lower(f *ispl.Formula) *Term { return g.Or(g.Not(g.Fair()), g.lower(f)) }

// Fair returns the term for the states where a fair path starts: all of them, if the model has no fairness.
func (g *Game) Fair() *Term {
	if g.fair != nil {
		return g.fair
	}
	g.sources = map[*Term]source{}
	g.fair = g.Leaf(qbf.True)
	var conditions []*Term
	for _, f := range g.Model.Fairness {
		conditions = append(conditions, g.lower(f))
	}
	if g.conditions = conditions; len(conditions) > 0 {
		g.fair = g.always(g.SomePath(), g.fair)
	}
	return g.fair
}

func (g *Game) lower(f *ispl.Formula) *Term {
	args := make([]*Term, len(f.Args))
	for i, arg := range f.Args {
		args[i] = g.lower(arg)
	}
	t := g.operator(f, args)
	if named := t; f.Kind >= ispl.All {
		if t.Op == symbolic.Not {
			named = t.Args[0]
		}
		g.sources[named] = source{f, named != t}
	}
	return t
}

func (g *Game) operator(f *ispl.Formula, args []*Term) *Term {
	switch f.Kind {
	case ispl.True, ispl.False:
		return g.Leaf(qbf.Const(f.Kind == ispl.True))
	case ispl.Proposition, ispl.Red:
		return g.Leaf(g.condition(g.Model.Condition(f)))
	case ispl.Not:
		return g.Not(args[0])
	case ispl.And:
		return g.And(args...)
	case ispl.Or:
		return g.Or(args...)
	case ispl.Implies:
		return g.Or(g.Not(args[0]), args[1])
	case ispl.Exists:
		return g.somePath(f.Path, args)
	case ispl.All, ispl.Coalition, ispl.Strategic:
		return g.goal(g.stepOf(f), f.Path, args)
	}
	return g.Not(g.possible(f, g.And(g.fair, g.Not(args[0]))))
}

// possible returns the negation of a formula of knowledge or obligation, given where its argument fails.
func (g *Game) possible(f *ispl.Formula, fails *Term) *Term {
	var views [][]int
	for _, agents := range g.observers(f) {
		views = append(views, g.view(agents...))
	}
	switch f.Kind {
	case ispl.Obliged:
		red := g.Leaf(g.condition(g.Model.Agents[g.Model.AgentIndex(f.Name)].Red))
		return g.Possible(views, g.And(fails, g.Not(red)))
	case ispl.Common:
		return g.Linked(views, fails, g.fair)
	}
	return g.Possible(views, fails)
}

// observers returns the groups of agents, each pooling what it sees, whose knowledge a formula is about.
func (g *Game) observers(f *ispl.Formula) (groups [][]int) {
	switch f.Kind {
	case ispl.Knows:
		return [][]int{{g.Model.AgentIndex(f.Name)}}
	case ispl.Distributed:
		return [][]int{g.Model.Members(f.Group)}
	case ispl.Obliged: // to nobody, all states look the same
		return [][]int{{}}
	}
	for _, agent := range g.Model.Members(f.Group) {
		groups = append(groups, []int{agent})
	}
	return groups
}

// view returns the variables that any of agents sees.
func (g *Game) view(agents ...int) (variables []int) {
	for _, agent := range agents {
		variables = slices.Concat(variables, g.Model.Observable, g.Model.Agents[agent].Local)
	}
	slices.Sort(variables)
	return slices.Compact(variables)
}

func (g *Game) somePath(path ispl.Path, args []*Term) *Term {
	step, last := g.SomePath(), g.And(args[len(args)-1], g.fair)
	if path == ispl.Globally {
		return g.always(step, last)
	}
	return g.reach(step, path, args[0], last)
}

// reach returns the term for X, F or U. Only U reads hold.
func (g *Game) reach(step *symbolic.Step, path ispl.Path, hold, goal *Term) *Term {
	switch path {
	case ispl.Next:
		return g.Into(step, goal)
	case ispl.Finally:
		hold = g.Leaf(qbf.True)
	}
	return g.Until(step, hold, goal, symbolic.Unbounded)
}

// always returns the term for keeping hold for ever, and fairly.
func (g *Game) always(step *symbolic.Step, hold *Term) *Term {
	return g.Recur(step, g.And(hold, g.fair), g.conditions...)
}

func (g *Game) goal(team *symbolic.Step, path ispl.Path, args []*Term) *Term {
	last := args[len(args)-1]
	switch {
	case len(g.conditions) > 0:
		return g.Not(g.fairlySpoilt(team.Dual(), path, args[0], g.And(g.fair, g.Not(last))))
	case path == ispl.Globally:
		return g.always(team, last)
	}
	return g.reach(team, path, args[0], last)
}

// fairlySpoilt returns where the opponents refute a goal under fairness, given where its last argument is missed.
// These are MCMAS's fixpoints: to spoil X, F or U, the opponents must also see to it that the play stays fair.
func (g *Game) fairlySpoilt(opponents *symbolic.Step, path ispl.Path, first, missed *Term) *Term {
	switch path {
	case ispl.Globally:
		return g.reach(opponents, ispl.Until, g.fair, missed)
	case ispl.Finally:
		return g.always(opponents, missed)
	}
	spoilt := g.And(missed, g.always(opponents, g.fair))
	if path == ispl.Next {
		return g.reach(opponents, ispl.Next, nil, spoilt)
	}
	return g.Or(g.reach(opponents, ispl.Until, missed, g.And(g.Not(first), spoilt)), g.always(opponents, missed))
}
