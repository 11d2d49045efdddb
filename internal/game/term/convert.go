package term

import (
	"errors"
	"fmt"

	"sabot/internal/game/round"
	"sabot/logic"
)

var errAsked = errors.New(`a "?" must be given a value first`)

// A converter turns one formula into a term, and remembers the first error.
type converter struct {
	*Table
	seen   map[*logic.Formula]Term
	seeAll bool // else it leaves out the small subformulas, which are sooner converted again than looked up
	err    error
}

func (c *converter) convert(f *logic.Formula) Term {
	if !c.seeAll && isSmall(f) {
		return c.desugar(f)
	}
	t, ok := c.seen[f]
	if !ok {
		t = c.desugar(f)
		c.seen[f] = t
	}
	return t
}

// isSmall reports whether f is an atom under a few unary operators. An attribute does not count as one, since
// converting it takes a pass over the states.
func isSmall(f *logic.Formula) bool {
	for range 4 {
		if f.Left == nil || f.Right != nil {
			return f.Left == nil && f.Op != logic.Attribute
		}
		f = f.Left
	}
	return false
}

func (c *converter) desugar(f *logic.Formula) Term {
	switch f.Op {
	case logic.True:
		return c.and()
	case logic.False:
		return c.and().Not()
	case logic.Atom:
		return c.atom(f.Name)
	case logic.At:
		s, err := c.model.Lookup(f.Name)
		if err != nil {
			return c.fail(err)
		}
		return c.intern(Node{Kind: Atom, States: []logic.State{s}}, "@"+f.Name)
	case logic.Attribute:
		states, err := c.model.Matching(f)
		if err != nil {
			return c.fail(err)
		}
		return c.intern(Node{Kind: Atom, States: states}, fmt.Sprintf("%v%q%q", f.Relation, f.Name, f.Value))
	case logic.AtMost:
		if f.CountAsked {
			return c.fail(errAsked)
		}
		return c.atMost(f, c.convert(f.Left))
	case logic.Everywhere:
		return c.atMost(f, c.convert(f.Left).Not())
	case logic.Somewhere:
		return c.atMost(f, c.convert(f.Left)).Not()
	case logic.Connected:
		return c.intern(Node{Kind: Connected, Args: []Term{c.convert(f.Left)}}, "")
	case logic.Not:
		return c.convert(f.Left).Not()
	case logic.And:
		return c.and(c.chain(nil, f, logic.And)...)
	case logic.Or:
		return c.or(c.chain(nil, f, logic.Or)...)
	case logic.Implies:
		return c.or(c.convert(f.Left).Not(), c.convert(f.Right))
	case logic.Iff:
		return c.intern(Node{Kind: Iff, Args: []Term{c.convert(f.Left), c.convert(f.Right)}}, "")
	}
	return c.operator(f)
}

// atom reads "removed" as the state's switch, unless the model has an atom of that name.
func (c *converter) atom(name string) Term {
	states, declared := c.model.Atom(name)
	switch {
	case declared:
		return c.intern(Node{Kind: Atom, States: states}, "'"+name)
	case name == logic.RemovedAtom && len(c.model.Removed()) > 0:
		forGood := c.intern(Node{Kind: Atom, States: c.model.Removed()}, "'"+name)
		return c.or(forGood, c.intern(Node{Kind: Removed}, ""))
	case name == logic.RemovedAtom:
		return c.intern(Node{Kind: Removed}, "")
	}
	return c.fail(fmt.Errorf("unknown atom %q", name))
}

// chain appends the operands of a run of one connective.
func (c *converter) chain(args []Term, f *logic.Formula, op logic.Op) []Term {
	if f.Op != op {
		return append(args, c.convert(f))
	}
	return c.chain(c.chain(args, f.Left, op), f.Right, op)
}

func (c *converter) atMost(f *logic.Formula, t Term) Term {
	scale, err := NewScale(c.model, f)
	if err != nil {
		return c.fail(err)
	}
	return c.intern(Node{Kind: AtMost, Args: []Term{t}, Scale: scale}, "")
}

// operator rewrites a path to now, X, U or R, and [team] path to !<team> !path.
func (c *converter) operator(f *logic.Formula) Term {
	q := f.Quantifier
	if q.Demon.Asked || q.Angel.Asked || q.Demon.TotalAsked || q.Angel.TotalAsked {
		return c.fail(errAsked)
	}
	n := Node{Rules: round.Of(q), Bound: Unbounded}
	if f.Op == logic.Now && n.Rules.Static() {
		return c.convert(f.Left)
	}
	if f.Bounded {
		n.Bound = f.Bound
	}
	n.Kind, n.Args = c.path(f)
	if q.Dual {
		n.Kind = n.Kind.dual()
		n.Args = negated(n.Args)
	}
	if n.Kind == Now || n.Kind == Next { // in a single round, a total is only a budget
		n.Rules.Demon.Total = 0
		n.Rules.Angel.Total = 0
	}
	if c.model.Gates() != nil && n.Kind != Now { // Validate has let only AG and EF through
		n = Node{Kind: Gained, Args: n.Args[len(n.Args)-1:]}
	}
	return c.intern(n, "").NegatedIf(q.Dual)
}

// path returns the kind and the operands of f's path, whatever its quantifier.
func (c *converter) path(f *logic.Formula) (Kind, []Term) {
	left := c.convert(f.Left)
	switch f.Op {
	case logic.Now:
		return Now, []Term{left}
	case logic.Next:
		return Next, []Term{left}
	case logic.Finally:
		return Until, []Term{c.and(), left}
	case logic.Globally:
		return Release, []Term{c.and().Not(), left}
	case logic.Until:
		return Until, []Term{left, c.convert(f.Right)}
	case logic.Release:
		return Release, []Term{left, c.convert(f.Right)}
	}
	right := c.convert(f.Right) // p W q is q R (p | q)
	return Release, []Term{right, c.or(left, right)}
}

// dual returns the kind that the negation of a path has, over the negated operands.
func (k Kind) dual() Kind {
	switch k {
	case Until:
		return Release
	case Release:
		return Until
	}
	return k
}

func (c *converter) fail(err error) Term {
	if c.err == nil {
		c.err = err
	}
	return c.and()
}
