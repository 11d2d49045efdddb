package verify

import (
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// CTL and obstruct leave the model as it is, so they are evaluated on the domain. In CTL the team is empty: it wins if
// all paths satisfy the formula, which is judged by the arcs that may be there, and it loses if some path does not,
// which is judged by the arcs that are surely there.

// decides reports whether a static game with a bound surely has an outcome at s.
func (c *checker) decides(g *game, wins bool, s logic.State, bound int64) bool {
	if g.Op == logic.Now {
		return c.rightAgrees(g, wins, s)
	}
	if g.Op != logic.Next && c.model.Gates() == nil {
		return c.decidesByFixpoint(g, wins, s, bound)
	}
	known := g.memos.of(wins).cells.at(s)
	switch {
	case known.epoch == c.epoch:
	case g.Op == logic.Next:
		known.epoch, known.shown = c.epoch, c.next(g, wins, s, known)
	default:
		known.epoch, known.shown = c.epoch, c.decideByGains(g, wins, s)
	}
	return known.shown
}

func (c *checker) decidesByFixpoint(g *game, wins bool, s logic.State, bound int64) bool {
	if c.epoch == anyPosition {
		return false // it may take long, and is not needed
	}
	known := g.memos.of(wins).turns.at(s)
	if known.epoch != c.epoch {
		c.iterate(g, wins, s)
	}
	turned := known.turnsAt != cert.Forever && known.turnsAt <= bound
	return turned != g.lasts(wins)
}

// next is step for a static X. One AX is often asked at one state for lemma after lemma, so it looks only at the
// doubtful arcs. The others lead to its operand in any position: they are never bad for the team, nor good for the traveller.
func (c *checker) next(g *game, wins bool, s logic.State, known *cell) bool {
	if g.obstruct || c.severed != nil || c.asInFile || c.dense {
		good := func(t logic.State) bool { return c.rightAgrees(g, wins, t) }
		m := g.memos.of(wins)
		if c.meetsUnnamed(g, wins) && m.epoch != c.epoch {
			m.epoch, m.count = c.epoch, c.takeCensus(good)
		}
		return c.step(g, wins, s, good, m.count)
	}
	if known.doubtful == nil {
		assumed := c.assumption
		c.assumption = assumption{epoch: anyPosition}
		known.doubtful = slices.DeleteFunc(slices.Clone(c.row(s).arcs), func(a arc) bool { return c.rightAgrees(g, true, a.to) })
		c.assumption = assumed
	}
	for _, a := range known.doubtful {
		counts := wins && c.mayHave(a) || !wins && c.has(a)
		if counts && c.holds(g.left, g.value(wins), a.to) != wins {
			return !wins
		}
	}
	return wins
}

// anyPosition is the epoch of the assumption that says nothing.
const anyPosition = -1

// step reports whether the winner of a static game can surely make one round lead from s to a good state.
// Every state has an arc, so it is enough that none can lead to a bad one.
func (c *checker) step(g *game, wins bool, s logic.State, good func(logic.State) bool, bad census) bool {
	arcs := c.row(s).arcs
	if !wins && !g.obstruct {
		for _, a := range arcs {
			if c.has(a) && good(a.to) {
				return true
			}
		}
		return !c.hasUnnamed(s) && !slices.ContainsFunc(arcs, c.mayHave) // no position has a dead end
	}
	unnamedBad := c.countBad(s, good, bad)
	if g.obstruct {
		return c.stepObstructed(g, wins, arcs, good, unnamedBad)
	}
	for _, a := range arcs {
		if c.mayHave(a) && !good(a.to) {
			return false
		}
	}
	return unnamedBad == 0
}

// A census counts the states that are not good: all of them, and those in the region of a severed domain.
type census struct{ all, inside int }

// meetsUnnamed reports whether unnamed arcs bear on a step.
func (c *checker) meetsUnnamed(g *game, wins bool) bool {
	return (wins || g.obstruct) && c.dense && !c.asInFile
}

func (c *checker) takeCensus(good func(logic.State) bool) (bad census) {
	for t := range logic.State(c.model.NumStates()) {
		if good(t) {
			continue
		}
		bad.all++
		if c.severed != nil && c.severed.covers(t) {
			bad.inside++
		}
	}
	return bad
}

// countBad returns how many unnamed arcs may lead from s to states that are not good.
func (c *checker) countBad(s logic.State, good func(logic.State) bool, bad census) int {
	if c.severed != nil && c.severed.isOpen(s) {
		return c.countUnnamed(s, bad.inside, func(t logic.State) bool { return c.severed.covers(t) && !good(t) })
	}
	return c.countUnnamed(s, bad.all, func(t logic.State) bool { return !good(t) })
}

// A fixpointCell is what iterate knows of a state.
type fixpointCell struct {
	epoch     int
	turnsAt   int64 // the least bound with which a lasting outcome is no longer shown, or the other one is; or Forever
	checkedIn int64 // the last round
	lastArc   int   // the last of the inbound arcs that lead here, or 0
}

// An inbound arc is one that iterate follows backwards. Those into one state form a list, which 0 ends.
type inbound struct {
	from     logic.State
	previous int
}

// iterate computes a fixpoint round by round. A lasting outcome starts out shown and is given up, and the other one
// starts out not shown and is gained. A state is looked at again when one of its successors has turned.
func (c *checker) iterate(g *game, wins bool, s logic.State) {
	lasts, cells, unnamed := g.lasts(wins), &g.memos.of(wins).turns, c.meetsUnnamed(g, wins)
	open, arcs := c.explore(g, wins, s)
	oneSuffices := wins == lasts && !g.obstruct && !unnamed // as in AG and EF, a state turns when any successor has
	for round, layer := int64(1), open; len(layer) > 0; round++ {
		good := func(t logic.State) bool { return (cells.at(t).turnsAt < round) != lasts }
		var bad census
		if unnamed {
			bad = c.takeCensus(good)
		}
		var next []logic.State
		for _, u := range layer {
			known := cells.at(u)
			if known.turnsAt != cert.Forever || known.checkedIn == round {
				continue
			}
			known.checkedIn = round
			if (round == 1 || !oneSuffices) && c.step(g, wins, u, good, bad) == lasts {
				continue
			}
			known.turnsAt, next = round, append(next, u)
			for i := known.lastArc; i != 0; i = arcs[i].previous {
				next = append(next, arcs[i].from)
			}
		}
		layer = next
		if unnamed && len(next) > 0 {
			layer = open
		}
	}
}

// explore applies the operands to the states that s reaches, or to all states if it has been asked before or unnamed
// arcs lead anywhere. It returns those that they leave open, and the arcs from them that count.
func (c *checker) explore(g *game, wins bool, s logic.State) (open []logic.State, arcs []inbound) {
	m, lasts := g.memos.of(wins), g.lasts(wins)
	enter := func(s logic.State) {
		decide, allow := c.operands(g, wins, s)
		known := m.turns.at(s)
		*known = fixpointCell{epoch: c.epoch, turnsAt: cert.Forever}
		switch {
		case allow && !decide:
			open = append(open, s)
		case decide != lasts:
			known.turnsAt = 0
		}
	}
	if m.epoch == c.epoch || c.meetsUnnamed(g, wins) {
		for t := range logic.State(c.model.NumStates()) {
			enter(t)
		}
	} else {
		enter(s)
	}
	m.epoch, arcs = c.epoch, make([]inbound, 1, 1+4*len(open))
	for i := 0; i < len(open); i++ {
		for _, a := range c.row(open[i]).arcs {
			if !c.mayHave(a) || !wins && !g.obstruct && !c.has(a) {
				continue
			}
			target := m.turns.at(a.to)
			if target.epoch != c.epoch {
				enter(a.to)
			}
			arcs = append(arcs, inbound{a.from, target.lastArc})
			target.lastArc = len(arcs) - 1
		}
	}
	return open, arcs
}
