package lemmas

import (
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A memo is what has been worked out for one node and value.
type memo struct {
	epoch int // in which a fixpoint was last computed
	cells table[cell]
}

// A cell is a memo at one state.
type cell struct {
	epoch  int
	proved bool // of X or an equivalence

	open    bool  // U or R depends on the next step
	flipped int64 // the round from which the fixpoint's iteration gave up its starting value, or Forever
	visited int64
	sources []logic.State

	doubtful []*Pair // see next
}

func (n *Node) memo(value bool) *memo {
	if value {
		return &n.memos[1]
	}
	return &n.memos[0]
}

// Proves reports whether t has the value at s in every model of the board. Operators that change the model need a
// lemma for that; the rest is evaluated.
func (p *Proof) Proves(t Term, value bool, s logic.State) bool {
	value = value != t.Negated
	switch {
	case t.Op == logic.Atom:
		_, holds := slices.BinarySearch(t.holds, s)
		return holds == value
	case t.Op == logic.And:
		for _, a := range t.Args {
			if p.Proves(a, value, s) != value {
				return !value
			}
		}
		return value
	case t.Op != logic.Iff && !t.Game.Static():
		return p.hasLemma(t.Node, value, s)
	case t.Op != logic.Iff && t.Op != logic.Next:
		flipped := p.Flipped(t.Node, value, s)
		return (flipped != cert.Forever && flipped <= t.Bound) != t.Game.Lasts(value)
	}
	c := t.memo(value).cells.at(s)
	if c.epoch != p.epoch {
		if t.Op == logic.Next {
			c.proved = p.next(t.Game, value, s, c)
		} else {
			a, b := t.Args[0], t.Args[1]
			c.proved = p.Proves(a, true, s) && p.Proves(b, value, s) || p.Proves(a, false, s) && p.Proves(b, !value, s)
		}
		c.epoch = p.epoch
	}
	return c.proved
}

func (p *Proof) hasLemma(n *Node, wins bool, s logic.State) bool {
	candidates := n.Game.At(s)
	if !p.all && len(p.uses) < len(candidates) {
		candidates = p.uses
	}
	for _, l := range candidates {
		if !p.all && l.usable != p.epoch || l.Game != n.Game || l.Wins != wins || l.Margin != nil || !l.Covers(s) {
			continue
		}
		deep := l.Rule != cert.Operands
		if level := l.LevelAt(s); n.Op != logic.Next {
			deep = level == n.Bound || level > n.Bound == n.Game.Lasts(wins)
		}
		if deep && p.Fits(l.Cube) {
			return true
		}
	}
	return false
}

// Operands says whether the operands of U or R give it the value at s, or else leave that to the next round.
func (p *Proof) Operands(g *Game, value bool, s logic.State) (decided, open bool) {
	right := p.Proves(g.Right, value, s)
	if g.Lasts(value) {
		return right && p.Proves(g.Left, value, s), right
	}
	return right, right || p.Proves(g.Left, value, s)
}
