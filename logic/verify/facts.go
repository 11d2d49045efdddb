package verify

import (
	"slices"

	"sabot/logic"
)

// A fact says that a formula has a truth value at a state. While a row of a refutation is checked, some facts are
// granted: they are assumed, like the literals of a cube.
type fact struct {
	*formula
	value bool
	state logic.State
}

// granted is the part of an assumption that only rows have.
type granted struct {
	facts     map[grant]bool
	path      *formula      // an unbounded path: where it is granted, its evaluation need go no further
	witnesses []logic.State // if there are any, only they can show that a count is high; see also isSplit
}

// A grant is a fact in a form that equivalent facts share.
type grant struct {
	meaning meaning
	state   logic.State
}

func (d *domain) grantOf(f fact) grant {
	key := grant{d.meanings.of(f.formula), f.state}
	if !f.value {
		key.meaning = -key.meaning
	}
	if f.isCount() {
		key.state = 0 // a count is the same at every state
	}
	return key
}

// grants reports whether it is granted that f has a truth value at s.
func (d *domain) grants(f *formula, value bool, s logic.State) bool {
	return d.granted.facts != nil && d.granted.facts[d.grantOf(fact{f, value, s})]
}

// grantsOutcome reports whether a game is that of the granted path, and its outcome at s is granted.
func (d *domain) grantsOutcome(g *pathGame, wins bool, s logic.State) bool {
	path := d.granted.path
	return path != nil && path.game == g && d.grants(path, wins != path.Quantifier.Dual, s)
}

// mayWitness reports whether s is worth looking at to show that a count is high.
func (d *domain) mayWitness(s logic.State) bool {
	return d.granted.witnesses == nil || slices.Contains(d.granted.witnesses, s)
}

// teamWins reports whether a fact about a path says that its team wins.
func (f fact) teamWins() bool { return f.value != f.Quantifier.Dual }

// saysPathExists reports whether a fact is an EF or an EU, or the failure of an AG, an AR or an AW.
func (f fact) saysPathExists() bool {
	isCTL := f.game != nil && f.game.budget == amounts{}
	return isCTL && !isOneRound(f.Op) && !f.teamWins() && !f.game.lasts(false)
}

// saysAlways reports whether a fact is an AG, or the failure of an EF, without a bound.
func (f fact) saysAlways() bool { return isAGOrEF(f.formula) && f.teamWins() }
