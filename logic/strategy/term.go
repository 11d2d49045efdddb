package strategy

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

// A node is an atom, a conjunction, an equivalence, a count, or a game with a bound.
type node struct {
	op       logic.Op // Atom, And, Iff, AtMost, or that of the game
	args     []term
	game     *game
	bound    int64 // of a count; or of a game, and then perhaps cert.Forever
	temporal bool
	changes  bool          // its value depends on the switches
	states   []logic.State // where an atom holds, in order
	removed  bool          // it is the atom that reads the state's switch

	id             int
	beginsWithNext bool    // on every branch
	memos          [2]memo // by value
}

// A game is <team> now right, <team> X right, <team> (left U right) or <team> (left R right).
type game struct {
	rules
	source *logic.Formula // the first path in the formula that is played this way
	id     int
	lemmas map[logic.State][]*lemma
}

// rules are what tells games apart.
type rules struct {
	op          logic.Op
	left, right term
	team, foe   Budgets // for each round
	totals      Budgets // Inf for a player without one
	obstructs   bool
}

var noTotals = Budgets{logic.Inf, logic.Inf}

// static reports whether play leaves the model as it is.
func (g *game) static() bool { return g.obstructs || g.team == Budgets{} && g.foe == Budgets{} }

func (r rules) oneRound() bool { return r.op == logic.Next || r.op == logic.Now }

// lasts reports whether an outcome is one that needs no progress: a won R, or a lost U.
func (g *game) lasts(wins bool) bool { return !g.oneRound() && wins == (g.op == logic.Release) }

// A normaliser makes terms. Equal subformulas are one node, so they share lemmas.
type normaliser struct {
	*playfield
	nodes map[string]*node
	games map[rules]*game
	paths map[*logic.Formula]*game
}

// term converts a formula that is valid on the model.
func (n *normaliser) term(f *logic.Formula) term {
	switch f.Op {
	case logic.True:
		return n.and()
	case logic.False:
		return n.and().not()
	case logic.Atom:
		states, declared := n.model.Atom(f.Name)
		return n.intern("'"+f.Name, node{op: logic.Atom, states: states, removed: !declared, changes: !declared})
	case logic.At:
		s, _ := n.model.Lookup(f.Name)
		return n.intern("@"+f.Name, node{op: logic.Atom, states: []logic.State{s}})
	case logic.Attribute:
		states, _ := n.model.Having(f.Name, f.Value)
		return n.intern(fmt.Sprintf("%q=%q", f.Name, f.Value), node{op: logic.Atom, states: states})
	case logic.Not:
		return n.term(f.Left).not()
	case logic.And:
		return n.and(n.chain(nil, f, logic.And)...)
	case logic.Or:
		return n.or(n.chain(nil, f, logic.Or)...)
	case logic.Implies:
		return n.or(n.term(f.Left).not(), n.term(f.Right))
	case logic.Iff:
		return n.intern("<->", node{op: logic.Iff, args: []term{n.term(f.Left), n.term(f.Right)}})
	case logic.AtMost:
		return n.atMost(f.Count, n.term(f.Left))
	case logic.Everywhere:
		return n.atMost(0, n.term(f.Left).not())
	case logic.Somewhere:
		return n.atMost(0, n.term(f.Left)).not()
	}
	r := rules{op: f.Op, left: n.term(f.Left)}
	switch f.Op {
	case logic.Next, logic.Now:
		r.right = r.left
	case logic.Finally:
		r.op, r.left, r.right = logic.Until, n.and(), r.left
	case logic.Globally:
		r.op, r.left, r.right = logic.Release, n.and().not(), r.left
	case logic.WeakUntil:
		right := n.term(f.Right)
		r.op, r.left, r.right = logic.Release, right, n.or(r.left, right)
	default:
		r.right = n.term(f.Right)
	}
	return n.path(f, r)
}

func (n *normaliser) chain(args []term, f *logic.Formula, op logic.Op) []term {
	if f.Op != op {
		return append(args, n.term(f))
	}
	return n.chain(n.chain(args, f.Left, op), f.Right, op)
}

// cast gives a player's budget to its side, and notes its total.
func (r *rules) cast(p logic.Player, angel bool) {
	side, budget := &r.foe, p.Budget
	if p.Side == logic.Team {
		side = &r.team
	}
	if p.HasTotal {
		budget = min(budget, p.Total)
	}
	*side.of(angel), *r.totals.of(angel) = budget, logic.Inf
	if p.HasTotal && budget > 0 && !r.oneRound() {
		*r.totals.of(angel) = p.Total
	}
}

// path casts the players, and turns [team] path into !<team> !path.
func (n *normaliser) path(f *logic.Formula, r rules) term {
	q := f.Quantifier
	r.cast(q.Demon, false)
	r.cast(q.Angel, true)
	both := r.team.max(r.foe)
	if r.op == logic.Now && both == (Budgets{}) {
		return r.right
	}
	r.obstructs = q.Obstruct && both.Demon > 0
	if !q.Obstruct {
		n.richest = n.richest.max(both)
	}
	n.makesLoops = n.makesLoops || r.op == logic.Now && both.Demon > 0
	if q.Dual {
		r.left, r.right = r.left.not(), r.right.not()
		if !r.oneRound() {
			r.op = logic.Until + logic.Release - r.op
		}
	}
	g := n.games[r]
	if g == nil {
		g = &game{rules: r, source: f, id: len(n.games), lemmas: map[logic.State][]*lemma{}}
		n.games[r] = g
	}
	n.paths[f] = g
	played := node{op: g.op, game: g, bound: cert.Forever, temporal: true, changes: true, beginsWithNext: g.op == logic.Next}
	if f.Bounded {
		played.bound = int64(f.Bound)
	}
	return term{n.intern(fmt.Sprint(g.id, played.bound), played).node, q.Dual}
}

func (n *normaliser) and(args ...term) term { return n.intern("&", node{op: logic.And, args: args}) }

func (n *normaliser) or(args ...term) term {
	for i := range args {
		args[i] = args[i].not()
	}
	return n.and(args...).not()
}

func (n *normaliser) atMost(count int, t term) term {
	return n.intern(fmt.Sprintf("#%d ", count), node{op: logic.AtMost, args: []term{t}, bound: int64(count)})
}

func (n *normaliser) intern(name string, made node) term {
	key := []byte(name)
	made.beginsWithNext = made.beginsWithNext || made.op == logic.And || made.op == logic.Iff
	for _, a := range made.args {
		key = strconv.AppendBool(strconv.AppendInt(key, int64(a.id), 10), a.negated)
		made.temporal, made.changes = made.temporal || a.temporal, made.changes || a.changes
		made.beginsWithNext = made.beginsWithNext && a.beginsWithNext
	}
	if n.nodes[string(key)] == nil {
		made.id = len(n.nodes)
		n.nodes[string(key)] = new(made)
	}
	return term{node: n.nodes[string(key)]}
}
