package verify

import (
	"slices"

	"sabot/logic"
)

// memos are what has been worked out for a formula being false, and being true.
type memos [2]memo

func (m *memos) of(value bool) *memo {
	if value {
		return &m[1]
	}
	return &m[0]
}

// A memo is what has been worked out for one truth value of a formula. Each entry is good for its own epoch only.
type memo struct {
	cells table[cell]
	turns table[fixpointCell]
	epoch int    // in which the whole was last worked on
	bad   census // of the states at which the operand of a static X is not shown, in that epoch

	asked    int    // of a path in an attack graph: at how many states, in that epoch
	triggers []bool // see decideByGains
}

// A cell is a memo at one state.
type cell struct {
	epoch    int
	shown    bool
	doubtful []arc // see nextByDoubtfulArcs
}

// holds reports whether f has a truth value at s in every position of the domain. So false means only "not shown".
// Operators that change the model need a lemma; everything else is evaluated.
func (c *checker) holds(f *formula, value bool, s logic.State) bool {
	if c.grants(f, value, s) {
		return true
	}
	switch f.Op {
	case logic.True:
		return value
	case logic.False:
		return !value
	case logic.Atom, logic.At, logic.Attribute:
		if f.isRemoved {
			return c.isRemoved(value, s)
		}
		_, found := slices.BinarySearch(f.states, s)
		return found == value
	case logic.Not:
		return c.holds(f.left, !value, s)
	case logic.And:
		if value {
			return c.holds(f.left, true, s) && c.holds(f.right, true, s)
		}
		return c.holds(f.left, false, s) || c.holds(f.right, false, s)
	case logic.Or:
		return c.either(f.left, f.right, value, s)
	case logic.Implies:
		if value {
			return c.holds(f.left, false, s) || c.holds(f.right, true, s)
		}
		return c.holds(f.left, true, s) && c.holds(f.right, false, s)
	case logic.Iff:
		return c.equivalent(f, value, s)
	case logic.AtMost, logic.Everywhere, logic.Somewhere, logic.Connected:
		if f.stray != nil {
			return !value && c.isNoStray(f.stray, s)
		}
		return c.count(f, value)
	}
	wins := value != f.Quantifier.Dual
	if f.game.static {
		return c.decides(f.game, wins, s, f.bound())
	}
	return c.hasLemma(f.game, wins, s, f.bound())
}

// either is holds for "a | b".
func (c *checker) either(a, b *formula, value bool, s logic.State) bool {
	if value {
		return c.holds(a, true, s) || c.holds(b, true, s)
	}
	return c.holds(a, false, s) && c.holds(b, false, s)
}

// isRemoved is holds for the atom that says that the switch of s is off.
func (c *checker) isRemoved(value bool, s logic.State) bool {
	id, removable := c.arena.Removal(s)
	switch {
	case c.model.IsRemoved(s):
		return value
	case !removable:
		return !value
	case value:
		return c.sure(c.toggle(id).off())
	}
	return c.sure(c.toggle(id).on())
}

// equivalent is holds for "a <-> b". It keeps its answers, since it asks each operand twice.
func (c *checker) equivalent(f *formula, value bool, s logic.State) bool {
	known := f.memo.of(value).cells.at(s)
	if known.epoch != c.epoch {
		known.epoch = c.epoch
		byTrueLeft := c.holds(f.left, true, s) && c.holds(f.right, value, s)
		known.shown = byTrueLeft || c.holds(f.left, false, s) && c.holds(f.right, !value, s)
	}
	return known.shown
}

// count is holds for a formula that looks at all the states.
func (c *checker) count(f *formula, value bool) bool {
	if c.severed != nil || c.epoch == anyPosition {
		return false // a count looks beyond the states that can be reached, and may take long
	}
	known := f.memo.of(value).cells.at(0)
	if known.epoch == c.epoch {
		return known.shown
	}
	switch {
	case f.Op == logic.Connected && value:
		known.shown = c.isConnected(f.left)
	case f.Op == logic.Connected:
		known.shown = c.isSplit(f.left)
	case f.Op == logic.Somewhere:
		known.shown = c.atMost(f, true, !value)
	default:
		known.shown = c.atMost(f, f.Op == logic.AtMost, value)
	}
	known.epoch = c.epoch
	return known.shown
}

// atMost is holds for "the states where the operand of f has the value counted weigh no more than its limit".
func (c *checker) atMost(f *formula, counted, value bool) bool {
	var sum logic.Cost // to show "at most", of the states that may count; to refute it, of those that surely do
	for s := logic.State(0); int(s) < c.model.NumStates() && sum <= f.Limit(); s++ {
		mayCount := value && !c.holds(f.left, !counted, s)
		mustCount := !value && c.mayWitness(s) && c.holds(f.left, counted, s)
		if mayCount || mustCount {
			sum += f.weights[s]
		}
	}
	return (sum <= f.Limit()) == value
}

// hasLemma reports whether one of the lemmas in use gives a game an outcome. The game starts with its full totals.
func (c *checker) hasLemma(g *pathGame, wins bool, s logic.State, bound int64) bool {
	candidates := *g.lemmas.at(s)
	if len(c.uses) < len(candidates) {
		candidates = c.uses
	}
	for _, l := range candidates {
		isUsable := l.usableIn == c.epoch && l.counting == nil // a counting condition is met only by an instance
		saysSo := isUsable && l.game == g && l.wins == wins && l.shows(s, bound)
		if saysSo && l.holdsWith(g.total) {
			return true
		}
	}
	return false
}

// Every path over several rounds is (φ U ψ) or (φ R ψ): F ψ has true for φ, G ψ has false, and (a W b) is
// (b R (a | b)).

// leftAgrees reports whether φ surely has the value that the path has with this outcome.
func (c *checker) leftAgrees(g *pathGame, wins bool, s logic.State) bool {
	switch g.Op {
	case logic.Finally:
		return g.value(wins)
	case logic.Globally:
		return !g.value(wins)
	case logic.WeakUntil:
		return c.holds(g.right, g.value(wins), s)
	}
	return c.holds(g.left, g.value(wins), s)
}

// rightAgrees reports whether ψ, or the operand of X or now, surely has the value that the path has with this outcome.
func (c *checker) rightAgrees(g *pathGame, wins bool, s logic.State) bool {
	switch g.Op {
	case logic.Until, logic.Release:
		return c.holds(g.right, g.value(wins), s)
	case logic.WeakUntil:
		return c.either(g.left, g.right, g.value(wins), s)
	}
	return c.holds(g.left, g.value(wins), s)
}

// operands says whether they give a path over several rounds an outcome at s, and whether they at least allow it.
//
// (φ R ψ) is true at once if both are true, and may become so if ψ is. (φ U ψ) is true at once if ψ is, and may become
// so if φ is. The outcome "false" of each is the outcome "true" of the other, with both operands negated.
func (c *checker) operands(g *pathGame, wins bool, s logic.State) (decide, allow bool) {
	if c.grantsOutcome(g, wins, s) {
		return true, true
	}
	right := c.rightAgrees(g, wins, s)
	if g.lasts(wins) {
		return right && c.leftAgrees(g, wins, s), right
	}
	return right, right || c.leftAgrees(g, wins, s)
}
