package agents

import (
	"errors"
	"fmt"
	"slices"

	"sabot/logic/ispl"
	"sabot/qbf"
)

// ErrDepth is an engine's error for a fixpoint that needs more rounds than it was given.
var ErrDepth = errors.New("a fixpoint needs more rounds")

// An Op is the operator of a Term.
type Op uint8

// The operators.
const (
	Leaf   Op = iota // Lit, a condition on Now
	Not              // of a term that is no Leaf and no Not
	And              // with at most one Leaf, which is first
	Next             // Step into Args[0]
	Until            // μZ. Args[1] ∨ Args[0] ∧ Step into Z
	Recur            // Step keeps Args[0], and meets each of the other arguments again and again
	Doubt            // Args[0] holds in a reachable state that looks the same in one of Views
	Rumour           // the same along a chain of such states, which are all in Args[1]
)

// A Term is a formula in the few operators that the engines know. Equal terms of a Game are one.
type Term struct {
	Op    Op
	Lit   qbf.Lit
	Args  []*Term
	Step  *Step
	Views [][]int // each is a group of agents who pool what they see
	// Source is a formula that this term stands for, or whose negation it is. It may be nil.
	Source  *ispl.Formula
	Negated bool

	id     int
	global bool
}

type lowering struct {
	terms      map[string]*Term
	conditions []*Term // of fairness
	fair       *Term
}

// Lower returns a term that holds where f does, and where no fair path starts. f must not be Unsupported.
func (g *Game) Lower(f *ispl.Formula) *Term { return g.or(g.not(g.Fair()), g.lower(f)) }

// Fair returns the term for the states where a fair path starts: all of them, if the model has no fairness.
func (g *Game) Fair() *Term {
	if g.fair != nil {
		return g.fair
	}
	g.terms = map[string]*Term{}
	g.fair = g.leaf(qbf.True)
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
		if t.Op == Not {
			named = t.Args[0]
		}
		named.Source, named.Negated = f, named != t
	}
	return t
}

func (g *Game) operator(f *ispl.Formula, args []*Term) *Term {
	switch f.Kind {
	case ispl.True, ispl.False:
		return g.leaf(qbf.Const(f.Kind == ispl.True))
	case ispl.Proposition, ispl.Red:
		return g.leaf(g.condition(g.Model.Condition(f)))
	case ispl.Not:
		return g.not(args[0])
	case ispl.And:
		return g.and(args...)
	case ispl.Or:
		return g.or(args...)
	case ispl.Implies:
		return g.or(g.not(args[0]), args[1])
	case ispl.Exists:
		return g.somePath(f.Path, args)
	case ispl.All, ispl.Coalition, ispl.Strategic:
		return g.goal(g.stepOf(f), f.Path, args)
	}
	return g.not(g.doubt(f, g.and(g.fair, g.not(args[0]))))
}

// doubt returns the negation of a formula of knowledge or obligation, given where its argument fails.
func (g *Game) doubt(f *ispl.Formula, fails *Term) *Term {
	t := Term{Op: Doubt, Args: []*Term{fails}}
	switch f.Kind {
	case ispl.Knows:
		t.Views = [][]int{{g.Model.AgentIndex(f.Name)}}
	case ispl.Distributed:
		t.Views = [][]int{g.Model.Members(f.Group)}
	case ispl.Obliged: // to nobody, all states look the same
		red := g.leaf(g.condition(g.Model.Agents[g.Model.AgentIndex(f.Name)].Red))
		t.Views, t.Args[0] = [][]int{{}}, g.and(fails, g.not(red))
	case ispl.Common:
		t.Op, t.Args = Rumour, append(t.Args, g.fair)
		fallthrough
	default:
		for _, agent := range g.Model.Members(f.Group) {
			t.Views = append(t.Views, []int{agent})
		}
	}
	return g.intern(t)
}

func (g *Game) somePath(path ispl.Path, args []*Term) *Term {
	step, last := g.SomePath(), g.and(args[len(args)-1], g.fair)
	if path == ispl.Globally {
		return g.always(step, last)
	}
	return g.reach(step, path, args[0], last)
}

// reach returns the term for X, F or U. Only U reads hold.
func (g *Game) reach(step *Step, path ispl.Path, hold, goal *Term) *Term {
	switch path {
	case ispl.Next:
		return g.intern(Term{Op: Next, Step: step, Args: []*Term{goal}})
	case ispl.Finally:
		hold = g.leaf(qbf.True)
	}
	return g.intern(Term{Op: Until, Step: step, Args: []*Term{hold, goal}})
}

// always returns the term for keeping hold for ever, and fairly.
func (g *Game) always(step *Step, hold *Term) *Term {
	if len(g.conditions) == 0 {
		return g.not(g.reach(step.dual, ispl.Finally, nil, g.not(hold)))
	}
	return g.intern(Term{Op: Recur, Step: step, Args: append([]*Term{g.and(hold, g.fair)}, g.conditions...)})
}

func (g *Game) goal(team *Step, path ispl.Path, args []*Term) *Term {
	last := args[len(args)-1]
	switch {
	case len(g.conditions) > 0:
		return g.not(g.fairlySpoilt(team.dual, path, args[0], g.and(g.fair, g.not(last))))
	case path == ispl.Globally:
		return g.always(team, last)
	}
	return g.reach(team, path, args[0], last)
}

// fairlySpoilt returns where the opponents refute a goal under fairness, given where its last argument is missed.
// These are MCMAS's fixpoints: to spoil X, F or U, the opponents must also see to it that the play stays fair.
func (g *Game) fairlySpoilt(opponents *Step, path ispl.Path, first, missed *Term) *Term {
	switch path {
	case ispl.Globally:
		return g.reach(opponents, ispl.Until, g.fair, missed)
	case ispl.Finally:
		return g.always(opponents, missed)
	}
	spoilt := g.and(missed, g.always(opponents, g.fair))
	if path == ispl.Next {
		return g.reach(opponents, ispl.Next, nil, spoilt)
	}
	return g.or(g.reach(opponents, ispl.Until, missed, g.and(g.not(first), spoilt)), g.always(opponents, missed))
}

func (g *Game) intern(t Term) *Term {
	key := fmt.Append(nil, t.Op, t.Lit, t.Views)
	if t.Step != nil {
		key = fmt.Append(key, t.Step.id)
	}
	for _, arg := range t.Args {
		key = fmt.Append(key, " ", arg.id)
	}
	if g.terms[string(key)] == nil {
		t.id = len(g.terms)
		t.global = t.Op > Until || slices.ContainsFunc(t.Args, func(arg *Term) bool { return arg.global })
		g.terms[string(key)] = &t
	}
	return g.terms[string(key)]
}

func (g *Game) leaf(l qbf.Lit) *Term { return g.intern(Term{Op: Leaf, Lit: l}) }

func (g *Game) not(t *Term) *Term {
	switch t.Op {
	case Leaf:
		return g.leaf(t.Lit.Not())
	case Not:
		return t.Args[0]
	}
	return g.intern(Term{Op: Not, Args: []*Term{t}})
}

func (g *Game) and(args ...*Term) *Term {
	var lits []qbf.Lit
	var others []*Term
	for _, arg := range args {
		if arg.Op == Leaf {
			lits = append(lits, arg.Lit)
		} else {
			others = append(others, arg)
		}
	}
	switch lit := g.Circuit.And(lits...); {
	case lit == qbf.False, len(others) == 0:
		return g.leaf(lit)
	case lit != qbf.True:
		others = slices.Insert(others, 0, g.leaf(lit))
	}
	if others = slices.Compact(others); len(others) == 1 {
		return others[0]
	}
	return g.intern(Term{Op: And, Args: others})
}

func (g *Game) or(args ...*Term) *Term {
	negated := make([]*Term, len(args))
	for i, arg := range args {
		negated[i] = g.not(arg)
	}
	return g.not(g.and(negated...))
}
