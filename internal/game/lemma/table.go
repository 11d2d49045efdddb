package lemma

import (
	"iter"
	"slices"

	"sabot/internal/game/position"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/logic/cert"
)

// A Table holds the lemmas of one operator. Subformulas that differ only in their bound share it.
type Table struct {
	Node    *term.Node
	Lasting bool // the value that no finite play refutes: true for R, false for U

	store    *Store
	totals   position.Purse // 0 for a player without one
	capacity int            // of a cache, whose lemmas have no levels
	sites    []*site
}

// A site is a table at one state.
type site struct {
	lost, won   list
	obligations list
}

func (at *site) of(value bool) *list {
	if value {
		return &at.won
	}
	return &at.lost
}

// NewTable returns an empty table for U or R.
func (st *Store) NewTable(n *term.Node) *Table {
	return &Table{Node: n, Lasting: n.Kind == term.Release, store: st, totals: totalsOf(n)}
}

func totalsOf(n *term.Node) position.Purse {
	return position.Purse{position.Angel: n.Rules.Angel.Total, position.Demon: n.Rules.Demon.Total}
}

// NewCache returns a table that keeps only so many lemmas of each value at a state. It is for lemmas that one round or
// one labelling gives back, where a long list costs more than it saves.
func (st *Store) NewCache(n *term.Node, capacity int) *Table {
	return &Table{Node: n, store: st, capacity: capacity}
}

// Board returns the board whose bits the cubes speak of.
func (t *Table) Board() *position.Board { return t.store.Board }

func (t *Table) site(s logic.State) *site {
	if t.sites == nil {
		t.sites = make([]*site, t.store.Board.NumStates())
	}
	if t.sites[s] == nil {
		t.sites[s] = new(site)
	}
	return t.sites[s]
}

// A Goal says with what an operator is asked: the rounds and the totals that are left. The latter are 0 for a player
// without a total.
type Goal struct {
	Bound Level
	Left  position.Purse
}

// A Status is what the operands of U or R say at one position.
type Status uint8

// The statuses.
const (
	Undecided Status = iota
	Reached          // U is won or R is lost, here and now
	Stopped          // U is lost or R is won, for good
)

// StatusOf returns the status of U or R, given the values of its operands. It asks for the left one only if it must.
func StatusOf(n *term.Node, right bool, left func() bool) Status {
	lasting := n.Kind == term.Release
	switch {
	case right != lasting:
		return Reached
	case left() == lasting:
		return Stopped
	}
	return Undecided
}

// Bound returns the level at which a subformula asks its operator.
func Bound(n *term.Node) Level {
	if n.Bound == term.Unbounded {
		return Forever
	}
	return Level(n.Bound)
}

// GoalOf returns the goal of a subformula.
func GoalOf(n *term.Node) Goal { return Goal{Bound(n), totalsOf(n)} }

// HasTotal reports whether a player's picks are limited over all rounds.
func (t *Table) HasTotal(p position.Player) bool { return t.totals[p] != 0 }

// HasTotals reports whether some player's are.
func (t *Table) HasTotals() bool { return t.totals != position.Purse{} }

// Wins reports whether a player is on the winning side when the operator has a value.
func (t *Table) Wins(p position.Player, value bool) bool {
	if p == position.Angel {
		return t.Node.Rules.Angel.Team == value
	}
	return t.Node.Rules.Demon.Team == value
}

// Decides reports whether a lemma gives the operator's value for a goal, wherever it fits.
func (t *Table) Decides(l *Lemma, g Goal) bool {
	switch {
	case t.capacity > 0:
		return true
	case t.HasTotals() && !t.allows(l, g.Left):
		return false
	case l.Value == t.Lasting:
		return l.Level >= g.Bound
	}
	return l.Level <= g.Bound
}

// allows reports whether a lemma holds with so much left of the totals.
func (t *Table) allows(l *Lemma, left position.Purse) bool {
	for p := range position.Player(len(left)) {
		if !t.HasTotal(p) {
			continue
		}
		wins := t.Wins(p, l.Value)
		if wins && left[p] < l.Left[p] || !wins && left[p] > l.Left[p] {
			return false
		}
	}
	return true
}

// Conclude makes a lemma that rests on a support, which it releases. The lemma holds whatever is left of the totals.
func (t *Table) Conclude(why *Support, s logic.State, value bool, level Level) *Lemma {
	l := &Lemma{Table: t, State: s, Value: value, Cube: why.Cube.Cube(), Level: level}
	l.Proof = Proof{Rule: cert.Operands, Operands: why.Operands}
	for p := range position.Player(len(l.Left)) {
		if t.HasTotal(p) && !t.Wins(p, value) {
			l.Left[p] = logic.Inf
		}
	}
	t.store.Board.Count(4 + len(l.Cube))
	t.store.Release(why)
	return l
}

// Recall returns a proved lemma that fits the position and decides the goal at s, or nil.
func (t *Table) Recall(s logic.State, g Goal) *Lemma {
	at := t.site(s)
	board := t.store.Board
	board.Count(2 + (len(at.lost)+len(at.won))/4)
	for _, lemmas := range [...]list{at.lost, at.won} {
		for i := lemmas.find(board.Holds, 0); i >= 0; i = lemmas.find(board.Holds, i+1) {
			l := lemmas[i].Lemma
			if t.Decides(l, g) && (l.Counting == nil || l.Counting.Spare(board) >= 0) {
				if !t.sortsBySize(l.Value) {
					lemmas.promote(i)
				}
				return l
			}
		}
	}
	return nil
}

// Learn keeps a proved lemma at a state, drops those that it subsumes, and returns it.
func (t *Table) Learn(l *Lemma, s logic.State) *Lemma {
	lemmas := t.site(s).of(l.Value)
	switch {
	case t.capacity > 0 && len(*lemmas) >= t.capacity:
		*lemmas = slices.Delete(*lemmas, t.capacity*3/4, len(*lemmas)) // the least used are last
	case t.capacity == 0 && l.Counting == nil && (l.Rule == cert.Round || l.Rule == cert.Operands):
		t.store.Board.Count(len(*lemmas))
		subsumed := func(old *Lemma) bool {
			return t.Decides(l, Goal{old.Level, old.Left}) && l.Cube.SubsetOf(old.Cube)
		}
		*lemmas = lemmas.without(subsumed)
	}
	if !t.store.KeepProofs {
		l.Proof = Proof{Rule: l.Rule}
	}
	if t.sortsBySize(l.Value) {
		*lemmas = lemmas.insertBySize(l)
		return l
	}
	*lemmas = append(*lemmas, entry{Lemma: l})
	lemmas.promote(len(*lemmas) - 1)
	return l
}

// sortsBySize reports whether the lemmas of a value are kept with the smallest cube first, and not the most used. The
// cube of a lost round is the union of its premises', so small ones pay at every round before them.
func (t *Table) sortsBySize(value bool) bool { return !value && t.capacity == 0 }

// Losses counts the lemmas at s that the team loses.
func (t *Table) Losses(s logic.State) int { return len(t.site(s).lost) }

// WonOrConjectured visits the lemmas at s that the team wins, and the obligations there.
func (t *Table) WonOrConjectured(s logic.State) iter.Seq[*Lemma] {
	return func(yield func(*Lemma) bool) {
		at := t.site(s)
		for _, lemmas := range [...]list{at.won, at.obligations} {
			for _, e := range lemmas {
				t.store.Board.Count(1)
				if !yield(e.Lemma) {
					return
				}
			}
		}
	}
}

// Copy gives an empty table another's lemmas of one value.
func (t *Table) Copy(from *Table, value bool) {
	for s, at := range from.sites {
		if at != nil && len(*at.of(value)) > 0 {
			*t.site(logic.State(s)).of(value) = slices.Clone(*at.of(value))
		}
	}
}
