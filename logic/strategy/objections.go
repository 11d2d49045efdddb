package strategy

import (
	"slices"

	"sabot/logic"
)

// A single round may be proved without a word on what the loser could try. The loser then looks at what the winner would
// show next. A demon cuts into the traveller's walk, or into the attack among AND states. An angel builds the walk that
// is said not to exist.

// Limits on that search in one round.
const (
	maxObjectionArcs  = 500_000 // that it looks at before it starts no further try
	maxObjectionDepth = 3       // of single rounds within single rounds
)

// objections returns the loser's wishes that go against what follows a single round, and the length of the winner's walk.
func (r *resistance) objections(t turn) (wishes []literal, length int64) {
	if r.strategy.proof.visited > r.lastVisit {
		return nil, 0
	}
	p := r.after(t)
	var cuts []logic.Switch // of later rounds, which the loser cannot undo
	for range maxObjectionDepth {
		if len(p.claims) == 0 {
			break
		}
		p = p.Challenge(p.mostTelling())
		switch g := p.game(); {
		case g.obstructs, !g.static() && !g.oneRound():
			return nil, 0
		case g.static() && p.wins:
			return p.missingWalk(r.loser(), cuts), 0
		case g.static():
			walk := p.walk()
			for _, a := range walk {
				wishes = append(wishes, each(needs(a), off)...)
			}
			return wishes, int64(len(walk))
		}
		unopposed := p.resistance(nil).against(nil)
		if unopposed.to == logic.NoState {
			break
		}
		p, cuts = p.after(unopposed), append(cuts, moveOf(unopposed.picks()).Cut...)
	}
	return nil, 0
}

// walk returns the arcs by which the traveller, or the attacker among AND states, wins an operator of CTL.
func (p Play) walk() (walk []logic.Arc) {
	gained := map[logic.State]bool{}
	for _, s := range slices.Backward(p.attack) {
		for a := range p.playfield().arcs(s) {
			if gained[a.To] {
				walk = append(walk, a)
			}
		}
		gained[s] = true
	}
	for p.ending == Playing && !p.lasting() && len(walk) < maxRounds {
		t := p.answer(nil)
		a, found := p.playfield().arcTo(p.state, t.to)
		if !found {
			break
		}
		walk, p = append(walk, a), p.after(t)
	}
	return walk
}

// missingWalk returns what an angel would add for the shortest walk that breaks an operator of CTL which holds on all walks.
func (p Play) missingWalk(budgets Budgets, cuts []logic.Switch) (wishes []literal) {
	if budgets.Angel == 0 || !p.lasting() || p.ending != Playing {
		return nil
	}
	b := p.playfield()
	staysOff := func(x logic.Switch) bool {
		return b.isOff(x) && (!b.affords(budgets, on(x)) || slices.Contains(cuts, x))
	}
	usable := func(a logic.Arc) bool { return !slices.ContainsFunc(needs(a), staysOff) }
	breaks := func(s logic.State) bool { return !b.proves(p.game().right, true, s) }
	walk, _ := b.shortestPath(p.state, maxObjectionArcs, b.possibleArcs, usable, breaks)
	for _, a := range walk {
		wishes = append(wishes, each(needs(a), on)...)
	}
	return wishes
}
