// Package ctl evaluates formulas at the position of a board, and says what each value rests on. It labels states for
// all that leaves the model as it is: connectives, CTL, Obstruction Logic, counting, and what an attacker gains. For
// the operators that change the model it asks the search, or an oracle in its place.
package ctl

import (
	"slices"

	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/internal/game/term"
	"sabot/logic"
)

// Games returns a lemma that fits the position and decides, at a state, an operator that changes the model.
type Games func(*term.Node, logic.State) *lemma.Lemma

// An Evaluator evaluates terms.
type Evaluator struct {
	board *position.Board
	store *lemma.Store
	games Games
	nodes []node

	direct *Evaluator // of a caching evaluator: the one that it falls back on
	paths  pathFinder
}

// A node is what an evaluator keeps for one subformula.
type node struct {
	args []term.Term // of And, cheapest first
	tables

	// The last evaluation.
	stamp position.Stamp
	state logic.State
	result
}

// A result is a node's value, with what Justify needs of its evaluation.
type result struct {
	value   bool
	culprit int          // the false operand of And
	lemma   *lemma.Lemma // of an operator
}

// tables are the parts of a node that take memory for each state. They are made when first needed.
type tables struct {
	set    position.StateSet // where it holds, if it is not Temporal
	labels *labelling
	gains  *gains
	cache  *lemma.Table
}

// New returns an evaluator that labels anew at each position.
func New(store *lemma.Store, games Games) *Evaluator {
	return &Evaluator{board: store.Board, store: store, games: games}
}

// NewWithOracle returns an evaluator that gives values only, and never justifies them. In place of a search, it asks a
// function for the operators that change the model.
func NewWithOracle(board *position.Board, value func(*term.Node, logic.State) bool) *Evaluator {
	won := &lemma.Lemma{Value: true}
	lost := &lemma.Lemma{Value: false}
	return New(&lemma.Store{Board: board}, func(n *term.Node, s logic.State) *lemma.Lemma {
		if value(n, s) {
			return won
		}
		return lost
	})
}

// Caching returns an evaluator for use inside a game, where the same few switches decide an operand at position after
// position. It keeps the outermost operators' values as lemmas, and asks e when none fits.
func (e *Evaluator) Caching() *Evaluator {
	return &Evaluator{board: e.board, store: e.store, games: e.games, direct: e}
}

// Adopt prepares the nodes that a table of terms has gained.
func (e *Evaluator) Adopt(nodes []*term.Node) {
	for _, n := range nodes[len(e.nodes):] {
		var args []term.Term
		if n.Kind == term.And {
			args = slices.Clone(n.Args)
			slices.SortStableFunc(args, func(a, b term.Term) int { return effort(a) - effort(b) })
		}
		e.nodes = append(e.nodes, node{args: args})
	}
}

// effort orders terms by what it takes to evaluate them.
func effort(t term.Term) int {
	switch {
	case t.Dynamic:
		return 2
	case t.Temporal:
		return 1
	}
	return 0
}

// Tables counts the nodes that take memory for each state.
func (e *Evaluator) Tables() (count int) {
	for i := range e.nodes {
		n := &e.nodes[i]
		if n.labels != nil || n.gains != nil || n.cache != nil {
			count++
		}
	}
	return count
}

// Shed forgets all about the nodes that are not used.
func (e *Evaluator) Shed(used map[int]bool) {
	for id := range e.nodes {
		if !used[id] {
			e.nodes[id] = node{args: e.nodes[id].args}
		}
	}
}

// Value evaluates a term at s.
func (e *Evaluator) Value(t term.Term, s logic.State) bool {
	if !t.Temporal {
		return e.Set(t.Node).Has(s) != t.Negated
	}
	n := &e.nodes[t.ID]
	if t.IsCount() {
		s = 0 // it is the same at every state
	}
	if n.stamp != e.board.Stamp() || n.state != s {
		n.result = e.evaluate(t.Node, s)
		n.stamp = e.board.Stamp()
		n.state = s
	}
	return n.value != t.Negated
}

func (e *Evaluator) evaluate(n *term.Node, s logic.State) result {
	var found *lemma.Lemma
	switch {
	case n.Kind == term.And:
		for i, a := range e.nodes[n.ID].args {
			if !e.Value(a, s) {
				return result{value: false, culprit: i}
			}
		}
		return result{value: true}
	case n.Kind == term.Iff:
		return result{value: e.Value(n.Args[0], s) == e.Value(n.Args[1], s)}
	case n.Kind == term.Removed:
		return result{value: e.board.Holds.Has(e.removal(s).Off())}
	case !n.Rules.Static():
		found = e.games(n, s)
	case e.direct != nil:
		found = e.cached(n, s)
	default:
		return result{value: e.label(n, s)}
	}
	return result{value: found.Value, lemma: found}
}

// removal returns the bit of a state's switch, or else one that is always on.
func (e *Evaluator) removal(s logic.State) position.Bit {
	x, removable := e.board.Arena.Removal(s)
	if removable {
		return position.Bit(x)
	}
	return e.board.Stay(s).Own
}

// Justify adds to a support what a term's value at s rests on. A false conjunction rests on one operand.
func (e *Evaluator) Justify(t term.Term, s logic.State, why *lemma.Support) {
	if !t.Temporal || why.LemmasOnly && !t.Dynamic {
		return
	}
	value := e.Value(t, s) != t.Negated // of the node
	n := &e.nodes[t.ID]
	switch {
	case t.Kind == term.And && !value:
		e.Justify(n.args[n.culprit], s, why)
	case t.Kind == term.And || t.Kind == term.Iff:
		for _, a := range t.Args {
			e.Justify(a, s, why)
		}
	case t.Kind == term.Removed && value:
		e.board.Note(&why.Cube, e.removal(s).Off())
	case t.Kind == term.Removed:
		e.board.Note(&why.Cube, e.removal(s).On())
	case n.lemma == nil:
		e.justifyLabel(t.Node, s, value, why)
	case t.Rules.Static(): // a cached labelling, which is no lemma of the proof
		why.Cube.AddCube(n.lemma.Cube)
		why.Operands = append(why.Operands, n.lemma.Operands...)
	default:
		e.store.Use(why, n.lemma)
	}
}

// label evaluates an operator that leaves the model as it is.
func (e *Evaluator) label(n *term.Node, s logic.State) bool {
	switch n.Kind {
	case term.AtMost:
		return e.atMost(n)
	case term.Connected:
		return e.Split(n) == nil
	case term.Gained:
		return e.allGainedHold(n, s)
	case term.Next:
		return e.next(n, s)
	}
	attracted := e.fixpoint(n, s).within(s, lemma.Bound(n))
	if n.Kind == term.Until {
		return attracted
	}
	return !attracted // to a violation of R
}

func (e *Evaluator) justifyLabel(n *term.Node, s logic.State, value bool, why *lemma.Support) {
	switch n.Kind {
	case term.AtMost, term.Connected:
		e.justifyCount(n, value, why)
	case term.Gained:
		e.justifyGained(n, s, why)
	case term.Next:
		e.justifyNext(n, s, value, why)
	default:
		e.justifyFixpoint(n, s, value, why)
	}
}

// cacheSize is how many lemmas of each value a caching evaluator keeps for an operator at a state.
const cacheSize = 8

// cached returns a lemma for an operator that leaves the model as it is.
func (e *Evaluator) cached(n *term.Node, s logic.State) *lemma.Lemma {
	at := &e.nodes[n.ID]
	if at.cache == nil {
		at.cache = e.store.NewCache(n, cacheSize)
	}
	known := at.cache.Recall(s, lemma.Goal{})
	if known != nil {
		return known
	}
	why := e.store.NewSupport()
	value := false
	if !e.direct.refuteByPath(n, s, why) {
		value = e.direct.label(n, s)
		e.direct.justifyLabel(n, s, value, why)
	}
	return at.cache.Learn(at.cache.Conclude(why, s, value, 0), s)
}

// Status returns what the operands of U or R say at s.
func (e *Evaluator) Status(n *term.Node, s logic.State) lemma.Status {
	return lemma.StatusOf(n, e.Value(n.Args[1], s), func() bool { return e.Value(n.Args[0], s) })
}

// lasts reports whether a value of U or R is the one that needs no progress: a true R, or a false U.
func lasts(n *term.Node, value bool) bool { return value == (n.Kind == term.Release) }

// JustifyOperands adds to a support what U or R needs of its operands to have a value at s, and returns their status.
func (e *Evaluator) JustifyOperands(n *term.Node, s logic.State, value bool, why *lemma.Support) lemma.Status {
	status := e.Status(n, s)
	lasting := lasts(n, value)
	if status != lemma.Undecided || lasting {
		e.Justify(n.Args[1], s, why)
	}
	if status == lemma.Stopped || status == lemma.Undecided && !lasting {
		e.Justify(n.Args[0], s, why)
	}
	return status
}
