package plan

import (
	"sabot/encode/plan/internal/ilp"
	"sabot/logic"
	"sabot/logic/cert"
)

// Under X the demon must leave every state an arc. So if one switch is chosen from each arc of a state, one of them stays on.

// protectLastArcs takes from the player the switches that a state's only arc needs.
func (p *problem) protectLastArcs() {
	for s := range p.model.NumStates() {
		if p.first[s+1]-p.first[s] == 1 {
			for _, v := range p.needsOf(p.first[s]) {
				p.costs[v] = ilp.Never
			}
		}
	}
}

// cutIllegal offers a row for each state that a point leaves less than one arc, and reports whether any was taken.
func (p *problem) cutIllegal(point ilp.Point, take func(*ilp.Row) bool) (taken bool) {
	if !p.steps || p.player.angel {
		return false
	}
	var blockers, spared []ilp.Lit
	for s := range logic.State(p.model.NumStates()) {
		left := 0.0
		spared = spared[:0]
		for i := p.first[s]; i < p.first[s+1] && left < 1; i++ {
			blockers = p.appendBlockers(blockers[:0], i)
			l := p.strongest(point, blockers).Not()
			spared, left = append(spared, l), left+point.Of(l)
		}
		if left < 1 {
			row := p.clause(ilp.True, spared)
			if why, ok := row.Why.(*reason); ok {
				why.kind, why.states = cert.SerialRow, []logic.State{s}
			}
			taken = take(row) || taken
		}
	}
	p.tick(len(p.arcs))
	return taken
}

// sparedArcs returns literals that are true in the plan that was evaluated last, and that show that it is legal.
func (p *problem) sparedArcs() (cube []ilp.Lit) {
	if !p.steps || p.player.angel {
		return nil
	}
	var blockers []ilp.Lit
	for s := range p.model.NumStates() {
		touched, spared := false, int32(-1)
		for i := p.first[s]; i < p.first[s+1]; i++ {
			blockers = p.appendBlockers(blockers[:0], i)
			if p.values.Has(p.strongest(p.values, blockers)) {
				touched = true
			} else {
				spared = i
			}
		}
		if touched {
			for _, l := range p.appendBlockers(blockers[:0], spared) {
				cube = append(cube, l.Not())
			}
		}
	}
	return cube
}
