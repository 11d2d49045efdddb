package verify

import (
	"fmt"
	"strconv"

	"sabot/logic"
	"sabot/logic/cert"
)

// A term is a subformula without sugar, or its negation.
type term struct {
	*node
	negated bool
}

func (t term) not() term { return term{t.node, !t.negated} }

// A node is an atom, a conjunction, an equivalence, or a game with a bound.
type node struct {
	id             int
	op             logic.Op // Atom, And, Iff, or that of the game
	holds          map[logic.State]bool
	args           []term
	game           *game
	bound          int64
	temporal       bool
	beginsWithNext bool      // on every branch
	proofs         [2]proofs // by value
}

// A game is <team> X left, <team> (left U right) or <team> (left R right).
type game struct {
	op          logic.Op
	left, right term
	team, foe   players
	obstruct    bool
}

// static reports whether play leaves the model as it is.
func (g *game) static() bool { return g.obstruct || g.team == players{} && g.foe == players{} }

// lasts reports whether a value is the one that needs no progress: a won R, or a lost U.
func (g *game) lasts(wins bool) bool { return wins == (g.op == logic.Release) }

// A formula is a term with its games. Equal subformulas are one node, so they share lemmas.
type formula struct {
	root    term
	nodes   map[string]*node
	games   map[game]*game
	byPath  map[*logic.Formula]*game
	budgets players
}

// normalise converts a formula that is valid on the model.
func (f *formula) normalise(m *logic.Model, source *logic.Formula) term {
	sub := func(source *logic.Formula) term { return f.normalise(m, source) }
	switch source.Op {
	case logic.True:
		return f.and()
	case logic.False:
		return f.and().not()
	case logic.Atom:
		states, _ := m.Atom(source.Name)
		return f.atom("'"+source.Name, states)
	case logic.At:
		s, _ := m.Lookup(source.Name)
		return f.atom("@"+source.Name, []logic.State{s})
	case logic.Not:
		return sub(source.Left).not()
	case logic.And:
		return f.and(f.chain(m, nil, source, logic.And)...)
	case logic.Or:
		return f.or(f.chain(m, nil, source, logic.Or)...)
	case logic.Implies:
		return f.or(sub(source.Left).not(), sub(source.Right))
	case logic.Iff:
		return f.intern("<->", node{op: logic.Iff, args: []term{sub(source.Left), sub(source.Right)}})
	}
	g := game{op: source.Op, left: sub(source.Left)}
	switch source.Op {
	case logic.Next:
		g.right = g.left
	case logic.Finally:
		g.op, g.left, g.right = logic.Until, f.and(), g.left
	case logic.Globally:
		g.op, g.left, g.right = logic.Release, f.and().not(), g.left
	case logic.WeakUntil:
		right := sub(source.Right)
		g.op, g.left, g.right = logic.Release, right, f.or(g.left, right)
	default:
		g.right = sub(source.Right)
	}
	return f.path(source, g)
}

func (f *formula) chain(m *logic.Model, args []term, source *logic.Formula, op logic.Op) []term {
	if source.Op != op {
		return append(args, f.normalise(m, source))
	}
	return f.chain(m, f.chain(m, args, source.Left, op), source.Right, op)
}

// path casts the players, and turns [team] path into !<team> !path.
func (f *formula) path(source *logic.Formula, g game) term {
	q := source.Quantifier
	side := func(p logic.Player) *players {
		if p.Side == logic.Team {
			return &g.team
		}
		return &g.foe
	}
	side(q.Demon).demon, side(q.Angel).angel = q.Demon.Budget, q.Angel.Budget
	g.obstruct = q.Obstruct && q.Demon.Budget > 0
	if !q.Obstruct {
		f.budgets = players{max(f.budgets.demon, q.Demon.Budget), max(f.budgets.angel, q.Angel.Budget)}
	}
	if q.Dual {
		g.left, g.right = g.left.not(), g.right.not()
		if g.op != logic.Next {
			g.op = logic.Until + logic.Release - g.op
		}
	}
	if f.games[g] == nil {
		f.games[g] = &g
	}
	n := node{op: g.op, game: f.games[g], bound: cert.Forever, temporal: true, beginsWithNext: g.op == logic.Next}
	if source.Bounded {
		n.bound = int64(source.Bound)
	}
	f.byPath[source] = n.game
	return term{f.intern(fmt.Sprintf("%p %d", n.game, n.bound), n).node, q.Dual}
}

func (f *formula) atom(key string, states []logic.State) term {
	if n := f.nodes[key]; n != nil {
		return term{node: n}
	}
	holds := make(map[logic.State]bool, len(states))
	for _, s := range states {
		holds[s] = true
	}
	return f.intern(key, node{op: logic.Atom, holds: holds})
}

func (f *formula) and(args ...term) term { return f.intern("&", node{op: logic.And, args: args}) }

func (f *formula) or(args ...term) term {
	for i := range args {
		args[i] = args[i].not()
	}
	return f.and(args...).not()
}

func (f *formula) intern(name string, n node) term {
	key := []byte(name)
	n.beginsWithNext = n.beginsWithNext || n.op == logic.And || n.op == logic.Iff
	for _, a := range n.args {
		key = strconv.AppendBool(strconv.AppendInt(key, int64(a.id), 10), a.negated)
		n.temporal, n.beginsWithNext = n.temporal || a.temporal, n.beginsWithNext && a.beginsWithNext
	}
	if f.nodes[string(key)] == nil {
		n.id = len(f.nodes)
		f.nodes[string(key)] = &n
	}
	return term{node: f.nodes[string(key)]}
}
