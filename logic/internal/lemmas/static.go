package lemmas

import (
	"sabot/logic"
	"sabot/logic/cert"
)

// step reports whether one round of a static game surely leads from s to a good state: by the team's disabling the
// other edges if it wins, and in spite of it otherwise.
func (p *Proof) step(g *Game, wins bool, s logic.State, good func(logic.State) bool) bool {
	var sureGood, maybeBad logic.Cost
	for e := range p.Out(s) {
		switch {
		case !p.counts(g, wins, e):
			if p.MayHave(e) {
				maybeBad = logic.Inf
			}
		case !good(e.To):
			maybeBad = maybeBad.Plus(e.Cost)
		case p.Has(e):
			sureGood = sureGood.Plus(e.Cost)
		}
		if wins && maybeBad > g.Team.Demon || !wins && sureGood > g.Team.Demon {
			return !wins
		}
	}
	return maybeBad == 0 || wins && sureGood > 0
}

// counts reports whether a step looks along an edge. A path of CTL is made of edges that are surely there.
func (p *Proof) counts(g *Game, wins bool, e *Pair) bool {
	if !wins && !g.Obstruct {
		return p.Has(e)
	}
	return p.MayHave(e)
}

// next is step for a static X. One AX is often asked at one state for lemma after lemma. From the second time on it
// looks only at the doubtful edges: those that do not lead to its operand in every model.
func (p *Proof) next(g *Game, wins bool, s logic.State, c *cell) bool {
	if c.epoch == 0 || g.Obstruct || g.Left.farsighted || p.severed || p.dense() {
		return p.step(g, wins, s, func(to logic.State) bool { return p.Proves(g.Left, wins, to) })
	}
	if c.doubtful == nil {
		c.doubtful = p.doubtful(g.Left, s)
	}
	for _, e := range c.doubtful {
		if p.counts(g, wins, e) && p.Proves(g.Left, wins, e.To) != wins {
			return !wins
		}
	}
	return wins
}

func (p *Proof) doubtful(t Term, s logic.State) []*Pair {
	assumed, all := p.assumption, p.all
	p.assumption, p.all = assumption{epoch: -1}, false
	edges := []*Pair{}
	for e := range p.Out(s) {
		if p.MayHave(e) && !p.Proves(t, true, e.To) {
			edges = append(edges, e)
		}
	}
	p.assumption, p.all = assumed, all
	return edges
}

// Flipped returns the least bound with which a static U or R stops having a lasting value at s, or starts to have the
// other. It is Forever if there is none.
func (p *Proof) Flipped(n *Node, value bool, s logic.State) int64 {
	memo := n.memo(value)
	c := memo.cells.at(s)
	if c.epoch != p.epoch {
		p.iterate(n.Game, value, memo, s)
	}
	return c.flipped
}

// iterate computes a static fixpoint round by round, on the states that s reaches the first time, and on all states if
// it is asked again. The lasting value starts out true and is given up; the other starts out false and is gained.
func (p *Proof) iterate(g *Game, value bool, memo *memo, s logic.State) {
	lasts, cells := g.Lasts(value), &memo.cells
	var states, layer []logic.State
	enter := func(s logic.State) {
		decided, open := p.Operands(g, value, s)
		c := cells.at(s)
		*c = cell{epoch: p.epoch, open: open && !decided, flipped: cert.Forever, sources: c.sources[:0]}
		if states = append(states, s); lasts && !open || !lasts && decided {
			c.flipped = 0
		}
	}
	if memo.epoch != p.epoch {
		enter(s)
	} else {
		for s := range logic.State(p.Model.NumStates()) {
			enter(s)
		}
	}
	memo.epoch = p.epoch
	for i := 0; i < len(states); i++ {
		u := states[i]
		if !cells.at(u).open {
			continue
		}
		layer = append(layer, u)
		for e := range p.Out(u) {
			if p.counts(g, value, e) {
				c := cells.at(e.To)
				if c.epoch != p.epoch {
					enter(e.To)
				}
				c.sources = append(c.sources, u)
			}
		}
	}
	for round := int64(1); len(layer) > 0; round++ {
		good := func(t logic.State) bool { return cells.at(t).flipped < round != lasts }
		var next []logic.State
		for _, u := range layer {
			if c := cells.at(u); c.flipped == cert.Forever && c.visited != round {
				if c.visited = round; p.step(g, value, u, good) != lasts {
					c.flipped, next = round, append(next, c.sources...)
				}
			}
		}
		layer = next
	}
}
