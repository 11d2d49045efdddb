package strategy

import (
	"slices"

	"sabot/logic"
)

// The operators of CTL and <obstruct> have no lemmas. They are played from a labelling of the states.

// good reports whether a step to s keeps the winner's claim, and brings it nearer if it must be reached.
func (p Play) good(s logic.State) bool {
	b := p.board()
	switch {
	case p.node.Op == logic.Next:
		return b.Proves(p.game().Left, p.wins, s)
	case p.lasting():
		return p.rank(s) >= p.left
	}
	return p.rank(s) < p.rank(p.state)
}

// rank returns how many rounds it takes from s until the winner gets there, or can no longer hold out.
func (p Play) rank(s logic.State) int64 {
	if p.node.Op == logic.Next {
		return 0
	}
	return p.board().Flipped(p.node, p.wins, s)
}

// obstruct returns the cuts of a team that wins. In CTL there are none.
func (p Play) obstruct() (cuts []literal) {
	b := p.board()
	for e := range b.Out(p.state) {
		if b.Has(e) && !p.good(e.To) {
			cuts = append(cuts, e.Missing())
		}
	}
	return cuts
}

// evade returns the step of a traveller who wins.
func (p Play) evade(cuts []literal) logic.State {
	b, best := p.board(), logic.NoState
	for e := range b.Out(p.state) {
		if b.Has(e) && !slices.Contains(cuts, e.Missing()) && p.good(e.To) && (best == logic.NoState || p.rank(e.To) < p.rank(best)) {
			best = e.To
		}
	}
	return best
}
