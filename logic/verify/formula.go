package verify

import (
	"cmp"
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
	game        *game         // of a path
	memo        *memos        // of an equivalence or a count
	meaning     meaning       // 0 until it is asked for
}

// bound returns the rounds that a path looks at.
func (f *formula) bound() int64 {
	if f.Bounded {
		return int64(f.Bound)
	}
	return cert.Forever
}

// A game is a path, but for its bound. Paths that mean the same are one game, and share their lemmas.
type game struct {
	*formula // the first of them
	cast
	static bool // play leaves the model as it is, so the game has no lemmas
	twins  bool // see kin
	lemmas table[[]*lemma]
	memos  memos
}

// A cast says who plays a game.
type cast struct {
	budget   amounts // for each round
	total    amounts // Inf for a player without one
	inTeam   [2]bool
	obstruct bool
}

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

// value returns the truth value of the path when the team wins, or loses: [team] path is !<team> !path.
func (g *game) value(wins bool) bool { return wins != g.Quantifier.Dual }

// lasts reports whether an outcome needs no progress: that G, R or W is true, or that F or U is false.
func (g *game) lasts(wins bool) bool {
	return g.value(wins) != (g.Op == logic.Finally || g.Op == logic.Until)
}

// A reader looks up the names of a formula, and finds its games.
type reader struct {
	*graph
	meanings
	operators    []*game    // in the order of cert.Operators
	subformulas  []*formula // each before its operands
	games        map[meaning]*game
	equivalences map[meaning]*memos
	err          error
}

func (r *reader) read(from *logic.Formula) *formula {
	if from == nil {
		return nil
	}
	q := from.Quantifier
	if q.Demon.Asked || q.Demon.TotalAsked || q.Angel.Asked || q.Angel.TotalAsked || from.CountAsked {
		r.err = errors.New(`it has a "?"`)
	}
	f, operator := &formula{Formula: from}, len(r.operators)
	r.subformulas = append(r.subformulas, f)
	if f.Op.IsPath() {
		r.operators = append(r.operators, nil)
	}
	f.left, f.right = r.read(from.Left), r.read(from.Right)
	switch {
	case r.err != nil:
	case f.Op.IsPath():
		f.game = r.gameOf(f)
		r.operators[operator] = f.game
	case f.Op == logic.Atom:
		states, declared := r.model.Atom(f.Name)
		f.states, f.isRemoved = states, !declared
		if !declared && f.Name != logic.RemovedAtom {
			r.err = fmt.Errorf("the model has no atom %.100q", f.Name)
		}
	case f.Op == logic.At:
		s, err := r.model.Lookup(f.Name)
		f.states, r.err = []logic.State{s}, cmp.Or(r.err, err)
	case f.Op == logic.Attribute:
		states, err := r.model.Having(f.Name, f.Value)
		f.states, r.err = states, cmp.Or(r.err, err)
	case f.Op == logic.Iff:
		f.memo = cmp.Or(r.equivalences[r.of(f)], new(memos))
		r.equivalences[r.of(f)] = f.memo
	case f.Op == logic.AtMost, f.Op == logic.Everywhere, f.Op == logic.Somewhere:
		f.memo = new(memos)
	}
	return f
}

func (r *reader) gameOf(f *formula) *game {
	id := r.ofGame(f)
	g := r.games[id]
	if g == nil {
		g = &game{formula: f, cast: castOf(f.Formula), twins: f.Op == logic.Next && beginsWithNext(f.left)}
		g.static = g.obstruct || g.budget == amounts{}
		r.games[id] = g
	}
	if !g.obstruct {
		r.richest = amounts{max(r.richest[demon], g.budget[demon]), max(r.richest[angel], g.budget[angel])}
	}
	if f.Op == logic.Now && g.budget[demon] > 0 {
		r.makesLoop = true
	}
	if r.model.Gates() != nil && f.Op != logic.Now && !asksWhatIsGained(f, g) {
		r.err = errors.New("on a model with AND states, the only paths are EF, AG and now")
	}
	return g
}
