package strategy

import (
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// The operators of CTL and <obstruct> have no lemmas. They are played from a labelling of the states.

// step reports whether the winner of a static game can make one round lead from s to a good state.
func (b *playfield) step(g *game, wins bool, s logic.State, good func(logic.State) bool) bool {
	if g.obstructs {
		_, blocks := b.obstruct(s, g.team.Demon, func(t logic.State) bool { return good(t) != wins })
		return blocks == wins
	}
	for a := range b.arcs(s) {
		if good(a.To) != wins {
			return !wins
		}
	}
	return wins
}

// turnsAt returns the least bound with which a static U or R stops having a lasting value at s, or starts to have the
// other. It is Forever if there is none.
func (p *proof) turnsAt(n *node, value bool, s logic.State) int64 {
	m := n.memo(value)
	c := m.at(s)
	if c.epoch != p.epoch {
		p.iterate(n.game, value, m, s)
	}
	return c.turnsAt
}

// iterate computes a static fixpoint round by round, on the states that s reaches the first time, and on all states if
// it is asked again. The lasting value starts out true and is given up; the other starts out false and is gained.
func (p *proof) iterate(g *game, value bool, m *memo, s logic.State) {
	lasts := g.lasts(value)
	var layer []logic.State
	enter := func(s logic.State) {
		decide, allow := p.decides(g, value, s)
		c := m.at(s)
		*c = cell{epoch: p.epoch, turnsAt: cert.Forever, sources: c.sources[:0]}
		switch {
		case allow && !decide:
			layer = append(layer, s)
		case decide != lasts:
			c.turnsAt = 0
		}
	}
	if m.epoch != p.epoch {
		enter(s)
	} else {
		for s := range logic.State(p.model.NumStates()) {
			enter(s)
		}
	}
	m.epoch = p.epoch
	for i := 0; i < len(layer); i++ {
		for a := range p.arcs(layer[i]) {
			c := m.at(a.To)
			if c.epoch != p.epoch {
				enter(a.To)
			}
			c.sources = append(c.sources, a.From)
		}
	}
	for round := int64(1); len(layer) > 0; round++ {
		good := func(t logic.State) bool { return (m.at(t).turnsAt < round) != lasts }
		var next []logic.State
		for _, u := range layer {
			c := m.at(u)
			if c.turnsAt != cert.Forever || c.checked == round {
				continue
			}
			c.checked = round
			if p.step(g, value, u, good) != lasts {
				c.turnsAt, next = round, append(next, c.sources...)
			}
		}
		layer = next
	}
}

// good reports whether a step to s keeps the winner's claim, and brings it nearer if it must be reached.
func (p Play) good(s logic.State) bool {
	switch {
	case p.node.op == logic.Next:
		return p.playfield().proves(p.game().right, p.wins, s)
	case p.lasting():
		return p.rank(s) >= p.rounds
	}
	return p.rank(s) < p.rank(p.state)
}

// rank returns how many rounds it takes from s until the winner gets there, or can no longer hold out.
func (p Play) rank(s logic.State) int64 {
	if p.node.op == logic.Next {
		return 0
	}
	return p.playfield().turnsAt(p.node, p.wins, s)
}

// obstruct returns the cuts of a team that wins. In CTL there are none.
func (p Play) obstruct() []literal {
	cuts, _ := p.playfield().obstruct(p.state, p.game().team.Demon, func(t logic.State) bool { return !p.good(t) })
	return cuts
}

// evade returns the step of a traveller who wins.
func (p Play) evade(cuts []literal) logic.State {
	best := logic.NoState
	for a := range p.playfield().arcs(p.state) {
		if !isCut(a, cuts) && p.good(a.To) && (best == logic.NoState || p.rank(a.To) < p.rank(best)) {
			best = a.To
		}
	}
	return best
}

func isCut(a logic.Arc, move []literal) bool {
	return slices.ContainsFunc(move, func(l literal) bool { return !l.on && (l.Switch == a.Own || slices.Contains(a.Shared, l.Switch)) })
}
