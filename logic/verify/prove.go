package verify

import (
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// proofs are what has been worked out for one node and value under the assumption of some epoch.
type proofs struct {
	epoch  int
	state  logic.State // the last one asked of an equivalence
	proved bool
	cells  []cell // per state, for a static game
}

type cell struct {
	epoch   int
	open    bool  // the value depends on the next step
	flipped int64 // the round from which the fixpoint's iteration gave up its starting value, or Forever
	visited int64
	sources []logic.State
}

func index(value bool) int {
	if value {
		return 1
	}
	return 0
}

// proves reports whether t has the value at s in every model of the board. Operators that change the model need a
// lemma for that; the rest is evaluated.
func (v *checker) proves(t term, value bool, s logic.State) bool {
	value = value != t.negated
	memo := &t.proofs[index(value)]
	switch {
	case t.op == logic.Atom:
		return t.holds[s] == value
	case t.op == logic.And:
		for _, a := range t.args {
			if v.proves(a, value, s) != value {
				return !value
			}
		}
		return value
	case t.op == logic.Iff:
		if memo.epoch != v.epoch || memo.state != s {
			a, b := t.args[0], t.args[1]
			proved := v.proves(a, true, s) && v.proves(b, value, s) || v.proves(a, false, s) && v.proves(b, !value, s)
			memo.epoch, memo.state, memo.proved = v.epoch, s, proved
		}
		return memo.proved
	case !t.game.static():
		return v.hasLemma(t.node, value, s)
	}
	if memo.cells == nil {
		memo.cells = make([]cell, v.model.NumStates())
	}
	c := &memo.cells[s]
	if t.op == logic.Next {
		if c.epoch != v.epoch {
			c.epoch, c.open = v.epoch, v.step(t.game, value, s, func(to logic.State) bool { return v.proves(t.game.left, value, to) })
		}
		return c.open
	}
	if c.epoch != v.epoch {
		v.iterate(t.game, value, memo, s)
	}
	return (c.flipped != cert.Forever && c.flipped <= t.bound) != t.game.lasts(value)
}

func (v *checker) hasLemma(n *node, wins bool, s logic.State) bool {
	candidates := v.at[site{n.game, s}]
	if len(v.uses) < len(candidates) {
		candidates = v.uses
	}
	return slices.ContainsFunc(candidates, func(l *lemma) bool {
		deep := l.rule != cert.Operands
		if n.op != logic.Next {
			deep = l.level == n.bound || l.level > n.bound == n.game.lasts(wins)
		}
		return l.usable == v.epoch && l.game == n.game && l.wins == wins && deep && l.holdsAt(s) && l.margin == nil && v.fits(l.cube)
	})
}

// operands says whether the operands of U or R give it the value at s, or else leave that to the next round.
func (v *checker) operands(g *game, value bool, s logic.State) (decided, open bool) {
	right := v.proves(g.right, value, s)
	if g.lasts(value) {
		return right && v.proves(g.left, value, s), right
	}
	return right, right || v.proves(g.left, value, s)
}

// step reports whether one round of a static game surely leads from s to a good state: by the team's disabling the
// other edges if it wins, and in spite of it otherwise.
func (v *checker) step(g *game, wins bool, s logic.State, good func(logic.State) bool) bool {
	var sureGood, maybeBad logic.Cost
	row, budget := v.row(s), g.team.demon
	for i := range row {
		switch e := &row[i]; {
		case !v.counts(g, wins, e):
			if v.maybePresent(e) {
				maybeBad = logic.Inf
			}
		case !good(e.To):
			maybeBad = maybeBad.Plus(e.Cost)
		case v.surelyPresent(e):
			sureGood = sureGood.Plus(e.Cost)
		}
		if wins && maybeBad > budget || !wins && sureGood > budget {
			return !wins
		}
	}
	return maybeBad == 0 || wins && sureGood > 0
}

// counts reports whether a step looks along an edge. A path of CTL is made of edges that are surely there.
func (v *checker) counts(g *game, wins bool, e *pair) bool {
	if !wins && !g.obstruct {
		return v.surelyPresent(e)
	}
	return v.maybePresent(e)
}

// iterate computes a static fixpoint round by round, on the states that s reaches the first time, and on all states if
// it is asked again. The lasting value starts out true and is given up; the other starts out false and is gained.
func (v *checker) iterate(g *game, value bool, memo *proofs, s logic.State) {
	lasts, cells := g.lasts(value), memo.cells
	var states, layer []logic.State
	enter := func(s logic.State) {
		decided, open := v.operands(g, value, s)
		cells[s] = cell{epoch: v.epoch, open: open && !decided, flipped: cert.Forever, sources: cells[s].sources[:0]}
		if states = append(states, s); lasts && !open || !lasts && decided {
			cells[s].flipped = 0
		}
	}
	if memo.epoch != v.epoch {
		enter(s)
	} else {
		for s := range logic.State(len(cells)) {
			enter(s)
		}
	}
	memo.epoch = v.epoch
	for i := 0; i < len(states); i++ {
		u := states[i]
		if !cells[u].open {
			continue
		}
		layer = append(layer, u)
		for j, row := 0, v.row(u); j < len(row); j++ {
			if e := &row[j]; v.counts(g, value, e) {
				if cells[e.To].epoch != v.epoch {
					enter(e.To)
				}
				cells[e.To].sources = append(cells[e.To].sources, u)
			}
		}
	}
	for round := int64(1); len(layer) > 0; round++ {
		good := func(t logic.State) bool { return cells[t].flipped < round != lasts }
		var next []logic.State
		for _, u := range layer {
			if c := &cells[u]; c.flipped == cert.Forever && c.visited != round {
				if c.visited = round; v.step(g, value, u, good) != lasts {
					c.flipped, next = round, append(next, c.sources...)
				}
			}
		}
		layer = next
	}
}
