package lemmas

import (
	"strconv"

	"sabot/logic"
	"sabot/logic/cert"
)

// A Term is a subformula without sugar, or its negation.
type Term struct {
	*Node
	Negated bool
}

func (t Term) not() Term { return Term{t.Node, !t.Negated} }

// A Node is an atom, a conjunction, an equivalence, or a game with a bound.
type Node struct {
	Op       logic.Op // Atom, And, Iff, or that of the game
	Args     []Term
	Game     *Game
	Bound    int64 // or cert.Forever
	Temporal bool

	id             int
	holds          []logic.State // of an atom, in order
	beginsWithNext bool          // on every branch
	farsighted     bool          // it contains U or R
	memos          [2]memo       // by value
}

// A Game is <team> X Left, <team> (Left U Right) or <team> (Left R Right).
type Game struct {
	Rules
	Source *logic.Formula // the first path in the formula that is played this way

	id int
	at table[[]*Lemma]
}

// Rules are what tells games apart.
type Rules struct {
	Op          logic.Op
	Left, Right Term
	Team, Foe   Budgets
	Obstruct    bool
}

// Static reports whether play leaves the model as it is.
func (g *Game) Static() bool { return g.Obstruct || g.Team == Budgets{} && g.Foe == Budgets{} }

// Lasts reports whether an outcome is the one that needs no progress: a won R, or a lost U.
func (g *Game) Lasts(wins bool) bool { return wins == (g.Op == logic.Release) }

// A normaliser makes terms. Equal subformulas are one node, so they share lemmas.
type normaliser struct {
	model *logic.Model
	nodes map[string]*Node
	games map[Rules]*Game
	paths map[*logic.Formula]*Node
	most  Budgets
	asks  bool
}

// term converts a formula that is valid on the model.
func (n *normaliser) term(f *logic.Formula) Term {
	switch f.Op {
	case logic.True:
		return n.and()
	case logic.False:
		return n.and().not()
	case logic.Atom:
		states, _ := n.model.Atom(f.Name)
		return n.intern("'"+f.Name, Node{Op: logic.Atom, holds: states})
	case logic.At:
		s, _ := n.model.Lookup(f.Name)
		return n.intern("@"+f.Name, Node{Op: logic.Atom, holds: []logic.State{s}})
	case logic.Not:
		return n.term(f.Left).not()
	case logic.And:
		return n.and(n.chain(nil, f, logic.And)...)
	case logic.Or:
		return n.or(n.chain(nil, f, logic.Or)...)
	case logic.Implies:
		return n.or(n.term(f.Left).not(), n.term(f.Right))
	case logic.Iff:
		return n.intern("<->", Node{Op: logic.Iff, Args: []Term{n.term(f.Left), n.term(f.Right)}})
	}
	r := Rules{Op: f.Op, Left: n.term(f.Left)}
	switch f.Op {
	case logic.Next:
		r.Right = r.Left
	case logic.Finally:
		r.Op, r.Left, r.Right = logic.Until, n.and(), r.Left
	case logic.Globally:
		r.Op, r.Left, r.Right = logic.Release, n.and().not(), r.Left
	case logic.WeakUntil:
		right := n.term(f.Right)
		r.Op, r.Left, r.Right = logic.Release, right, n.or(r.Left, right)
	default:
		r.Right = n.term(f.Right)
	}
	return n.path(f, r)
}

func (n *normaliser) chain(args []Term, f *logic.Formula, op logic.Op) []Term {
	if f.Op != op {
		return append(args, n.term(f))
	}
	return n.chain(n.chain(args, f.Left, op), f.Right, op)
}

// path casts the players, and turns [team] path into !<team> !path.
func (n *normaliser) path(f *logic.Formula, r Rules) Term {
	q := f.Quantifier
	side := func(p logic.Player) *Budgets {
		if p.Side == logic.Team {
			return &r.Team
		}
		return &r.Foe
	}
	side(q.Demon).Demon, side(q.Angel).Angel = q.Demon.Budget, q.Angel.Budget
	r.Obstruct, n.asks = q.Obstruct && q.Demon.Budget > 0, n.asks || q.Asks()
	if !q.Obstruct {
		n.most = Budgets{max(n.most.Demon, q.Demon.Budget), max(n.most.Angel, q.Angel.Budget)}
	}
	if q.Dual {
		r.Left, r.Right = r.Left.not(), r.Right.not()
		if r.Op != logic.Next {
			r.Op = logic.Until + logic.Release - r.Op
		}
	}
	g := n.games[r]
	if g == nil {
		g = &Game{Rules: r, Source: f, id: len(n.games)}
		n.games[r] = g
	}
	node := Node{
		Op: g.Op, Game: g, Bound: cert.Forever, Temporal: true,
		beginsWithNext: g.Op == logic.Next, farsighted: g.Op != logic.Next || g.Left.farsighted,
	}
	if f.Bounded {
		node.Bound = int64(f.Bound)
	}
	n.paths[f] = n.intern(strconv.Itoa(g.id)+" "+strconv.FormatInt(node.Bound, 10), node).Node
	return Term{n.paths[f], q.Dual}
}

func (n *normaliser) and(args ...Term) Term { return n.intern("&", Node{Op: logic.And, Args: args}) }

func (n *normaliser) or(args ...Term) Term {
	for i := range args {
		args[i] = args[i].not()
	}
	return n.and(args...).not()
}

func (n *normaliser) intern(name string, node Node) Term {
	key := []byte(name)
	node.beginsWithNext = node.beginsWithNext || node.Op == logic.And || node.Op == logic.Iff
	for _, a := range node.Args {
		key = strconv.AppendBool(strconv.AppendInt(key, int64(a.id), 10), a.Negated)
		node.Temporal, node.farsighted = node.Temporal || a.Temporal, node.farsighted || a.farsighted
		node.beginsWithNext = node.beginsWithNext && a.beginsWithNext
	}
	if n.nodes[string(key)] == nil {
		node.id = len(n.nodes)
		n.nodes[string(key)] = new(node)
	}
	return Term{Node: n.nodes[string(key)]}
}

// angelsServe reports whether every angel in t who affords a cost is on the side that wants t to have a value. If t has
// that value while they forgo some moves, it has it all the more with them.
func angelsServe(t Term, value bool, cost logic.Cost, seen map[Term]bool) bool {
	value = value != t.Negated
	if seen[Term{t.Node, value}] {
		return true
	}
	seen[Term{t.Node, value}] = true
	args := t.Args
	if g := t.Game; g != nil {
		if value && g.Foe.Angel >= cost || !value && g.Team.Angel >= cost {
			return false
		}
		args = []Term{g.Left, g.Right}
	}
	for _, a := range args {
		if !angelsServe(a, value, cost, seen) || t.Op == logic.Iff && !angelsServe(a, !value, cost, seen) {
			return false
		}
	}
	return true
}
