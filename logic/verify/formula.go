package verify

import (
	"errors"
	"fmt"

	"sabot/logic"
	"sabot/logic/cert"
)

// A formula is a logic.Formula as it is written, with the names in it looked up.
type formula struct {
	*logic.Formula
	left, right *formula
	states      []logic.State // where an atom, a state's name or an attribute holds, in order
	isRemoved   bool          // it is the atom that reads the state's switch
	game        *pathGame     // of a path
	memo        *memos        // of an equivalence or a count
	weights     []logic.Cost  // of a count, by state
	strays      *formula      // of connected: it holds in some state just if that fails
	stray       *stray        // unless it is nil, this is a part of such a formula, and is written nowhere
	meaning     meaning       // 0 until it is asked for
}

// bound returns the rounds that a path looks at.
func (f *formula) bound() int64 {
	if f.Bounded {
		return int64(f.Bound)
	}
	return cert.Forever
}

// A pathGame is the game of a path: all of the path but its bound. Paths that mean the same have one game, and share
// their lemmas.
type pathGame struct {
	*formula // the first of them
	cast
	static bool // play leaves the model as it is, so the game has no lemmas
	twins  bool // see twinClass
	lemmas table[[]*lemma]
	memos  memos

	earlier map[*toggle]*toggle // remembers earlierEdge; nil if the game has no interchangeable edges
}

// A cast says who plays a game.
type cast struct {
	budget   amounts // for each round
	total    amounts // Inf for a player without one
	inTeam   [2]bool
	obstruct bool
}

// castOf leaves out what makes no difference: a player who can spend nothing, and a total for a single round.
func castOf(f *logic.Formula) cast {
	q := f.Quantifier
	c := cast{total: amounts{logic.Inf, logic.Inf}}
	for i, p := range [...]logic.Player{demon: q.Demon, angel: q.Angel} {
		c.budget[i] = min(p.Budget, logic.MaxCost)
		if p.HasTotal {
			c.budget[i] = min(c.budget[i], p.Total)
		}
		if p.HasTotal && c.budget[i] > 0 && !isOneRound(f.Op) {
			c.total[i] = p.Total
		}
		c.inTeam[i] = p.Side == logic.Team && c.budget[i] > 0
	}
	c.obstruct = q.Obstruct && c.budget[demon] > 0
	return c
}

func isOneRound(op logic.Op) bool { return op == logic.Next || op == logic.Now }

// isCount reports whether f looks at all the states, and so has the same value at each.
func (f *formula) isCount() bool {
	switch f.Op {
	case logic.AtMost, logic.Everywhere, logic.Somewhere:
		return true
	}
	return f.isConnected()
}

// value returns the truth value of the path when the team wins, or loses: [team] path is !<team> !path.
func (g *pathGame) value(wins bool) bool { return wins != g.Quantifier.Dual }

// lasts reports whether an outcome needs no progress: that G, R or W is true, or that F or U is false.
func (g *pathGame) lasts(wins bool) bool {
	if g.Op == logic.Finally || g.Op == logic.Until {
		return !g.value(wins)
	}
	return g.value(wins)
}

// A reader looks up the names of a formula, and finds its games.
type reader struct {
	*graph
	meanings
	subformulas  []*formula // each before its operands
	games        map[meaning]*pathGame
	equivalences map[meaning]*memos
}

func (r *reader) read(from *logic.Formula) (*formula, error) {
	if from == nil {
		return nil, nil
	}
	q := from.Quantifier
	if q.Demon.Asked || q.Demon.TotalAsked || q.Angel.Asked || q.Angel.TotalAsked || from.CountAsked {
		return nil, errors.New(`it has a "?"`)
	}
	f := &formula{Formula: from}
	r.subformulas = append(r.subformulas, f)
	if f.Op == logic.Connected {
		r.addStrays(f)
	}
	var err error
	f.left, err = r.read(from.Left)
	if err != nil {
		return nil, err
	}
	f.right, err = r.read(from.Right)
	if err != nil {
		return nil, err
	}
	if f.Op.IsPath() {
		return f, r.readPath(f)
	}
	return f, r.readConnective(f)
}

// readConnective completes a formula that is no path.
func (r *reader) readConnective(f *formula) (err error) {
	switch f.Op {
	case logic.Atom:
		states, declared := r.model.Atom(f.Name)
		if !declared && f.Name != logic.RemovedAtom {
			return fmt.Errorf("the model has no atom %.100q", f.Name)
		}
		f.states = states
		f.isRemoved = !declared
	case logic.At:
		f.states = make([]logic.State, 1)
		f.states[0], err = r.model.Lookup(f.Name)
	case logic.Attribute:
		f.states, err = r.model.Matching(f.Formula)
	case logic.Iff:
		if r.equivalences[r.of(f)] == nil {
			r.equivalences[r.of(f)] = new(memos)
		}
		f.memo = r.equivalences[r.of(f)]
	case logic.AtMost, logic.Everywhere, logic.Somewhere, logic.Connected:
		f.memo = new(memos)
		f.weights, err = r.model.Weights(f.Formula)
		if f.Op == logic.Connected && r.model.Gates() != nil {
			return errors.New("on a model with AND states, nothing is connected")
		}
	}
	return err
}

// readPath gives a path its game, and tells the graph what the players of that game can change.
func (r *reader) readPath(f *formula) error {
	id := r.ofGame(f)
	if r.games[id] == nil {
		r.games[id] = newPathGame(f)
	}
	g := r.games[id]
	f.game = g
	if !g.obstruct {
		r.richest = amounts{max(r.richest[demon], g.budget[demon]), max(r.richest[angel], g.budget[angel])}
	}
	if f.Op == logic.Now && g.budget[demon] > 0 {
		r.makesLoop = true
	}
	if r.model.Gates() != nil && f.Op != logic.Now && !isAGOrEF(f) {
		return errors.New("on a model with AND states, the only paths are EF, AG and now")
	}
	return nil
}

func newPathGame(f *formula) *pathGame {
	g := &pathGame{formula: f, cast: castOf(f.Formula)}
	g.static = g.obstruct || g.budget == amounts{}
	g.twins = f.Op == logic.Next && beginsWithNext(f.left)
	if hasInterchangeableEdges(g) {
		g.earlier = map[*toggle]*toggle{}
	}
	return g
}

// isAGOrEF reports whether a formula is one of these two paths of CTL, without a bound.
func isAGOrEF(f *formula) bool {
	isAG := f.Op == logic.Globally && !f.Quantifier.Dual
	isEF := f.Op == logic.Finally && f.Quantifier.Dual
	return (isAG || isEF) && !f.Bounded && f.game.budget == amounts{}
}
