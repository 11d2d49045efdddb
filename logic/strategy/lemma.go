package strategy

import (
	"cmp"

	"sabot/internal/game/position"
	"sabot/logic"
	"sabot/logic/cert"
)

// A lemma is a cert.Lemma with its references resolved.
type lemma struct {
	operator *operator
	rule     cert.Rule
	wins     bool
	state    logic.State // unless it has a region
	level    int64
	cube     cert.Cube
	counted  cert.Cube // of these switches, those that are off cost at most the slack
	slack    logic.Cost
	left     Budgets // of the totals: at least for the winner, at most for the loser
	move     []literal
	premises []*lemma
	replies  []reply
	plans    []statePlan
	region   map[logic.State]*statePlan // the plans by state, or nil
}

// A reply is the opponents' move and the traveller's step, with the lemma that they lead to.
type reply struct {
	move    []literal
	to      logic.State
	premise *lemma
}

// A statePlan is what happens at one state of a region.
type statePlan struct {
	state logic.State
	cuts  []literal
	rank  int
	way   *logic.Arc
}

func (l *lemma) listAt(s logic.State) { l.operator.lemmas[s] = append(l.operator.lemmas[s], l) }

func (l *lemma) covers(s logic.State) bool {
	if l.region != nil {
		return l.region[s] != nil
	}
	return l.state == s
}

// levelAt returns the bound with which the lemma holds at a state that it covers.
func (l *lemma) levelAt(s logic.State) int64 {
	if l.rule == cert.Trap && l.level != cert.Forever {
		return int64(l.region[s].rank)
	}
	return l.level
}

// roundsAt is levelAt, but closer for an escape in which every round goes down.
func (l *lemma) roundsAt(s logic.State) int64 {
	if l.rule == cert.Escape && l.level < cert.Eventually {
		return int64(l.region[s].rank)
	}
	return l.levelAt(s)
}

// servesBound reports whether the lemma gives its operator's outcome at s under a bound.
func (l *lemma) servesBound(s logic.State, bound int64) bool {
	switch {
	case l.operator.oneRound():
		return l.rule != cert.Operands // which speaks of the operand, not of the round
	case l.operator.lasts(l.wins):
		return l.levelAt(s) >= bound
	}
	return l.levelAt(s) <= bound
}

func (l *lemma) isWinner(p position.Player) bool {
	inTeam := *l.operator.team.of(p) > 0
	return inTeam == l.wins
}

// allows reports whether the lemma holds with so much left of the totals.
func (l *lemma) allows(left Budgets) bool {
	for _, p := range players {
		has := *left.of(p)
		asked := *l.left.of(p)
		if l.isWinner(p) && has < asked {
			return false
		}
		if !l.isWinner(p) && has > asked {
			return false
		}
	}
	return true
}

// playable reports whether the lemma says how to play a round.
func (l *lemma) playable() bool { return l.rule != cert.Operands && l.rule != cert.Instance }

// isUsedUp reports whether playing by the lemma leads to positions that it does not speak of, though it still wins
// there. The winner then keeps to it, and looks for no other.
func (l *lemma) isUsedUp() bool {
	switch l.rule {
	case cert.Attractor, cert.Connected:
		return true
	case cert.Invariant:
		return l.left != noTotals
	}
	return false
}

// byStrength puts first the lemma that holds out longer at s, or that gets there sooner. Ties go to the larger region,
// and then by the cube, so that different states list the same cases in the same order.
func byStrength(a, b *lemma, s logic.State) int {
	byRounds := cmp.Compare(a.roundsAt(s), b.roundsAt(s))
	if a.operator.lasts(a.wins) {
		byRounds = -byRounds
	}
	size := func(l *lemma) int {
		if l.rule == cert.Undo {
			return -1 // it applies beyond its cube, so a plan can list it only last
		}
		return len(l.plans)
	}
	return cmp.Or(byRounds, size(b)-size(a), cmp.Compare(b.cube, a.cube))
}

// lemma returns the lemma to play by, or nil. It is the strongest that applies, and the first among equals, so a winner
// who must make progress cannot go round in circles.
func (p Play) lemma() (best *lemma) {
	if p.begun != nil {
		return p.begun
	}
	for _, l := range p.operator.lemmas[p.twin] {
		if l.wins != p.wins || !l.playable() {
			continue
		}
		stronger := best == nil || byStrength(l, best, p.twin) < 0
		if stronger && p.applies(l) {
			best = l
		}
	}
	return best
}

// applies reports whether the winner can play by a lemma here.
func (p Play) applies(l *lemma) bool {
	here := p.here()
	switch l.rule {
	case cert.Undo:
		budgets := l.operator.team.min(p.totals)
		return l.allows(p.totals) && here.checkMove(l.operator, p.state, here.flipBack(l), budgets) == nil
	case cert.Attractor:
		return l.allows(p.totals) && here.attractorApplies(l)
	}
	return here.fits(l, p.twin, p.totals)
}

// attractorApplies reports whether the setting differs from an attractor's cube only as playing by it makes it differ:
// at a state whose way down is there, that way may have been added, and other arcs cut.
func (p *proof) attractorApplies(l *lemma) bool {
	for c := range p.literals(l.cube) {
		if p.holds(c) {
			continue
		}
		plan := l.region[p.arena.Ends(c.Switch).From]
		if plan == nil || plan.way == nil || !p.has(*plan.way) {
			return false
		}
		wasAdded := !c.on
		if wasAdded && c.Switch != plan.way.Own {
			return false
		}
	}
	return true
}

// flipBack returns the picks that make a lemma's cube true again.
func (p *proof) flipBack(l *lemma) (picks []literal) {
	for c := range p.literals(l.cube) {
		if !p.holds(c) {
			picks = append(picks, c)
		}
	}
	return picks
}

// premise returns the lemma of the operand of X or now that speaks of the next position, or nil.
func (p Play) premise(next Play) *lemma {
	l := p.lemma()
	if l == nil {
		return nil
	}
	there := next.here()
	speaksOfNext := func(premise *lemma) bool {
		isThere := premise.covers(next.state) || there.areTwins(l.operator, premise.state, next.state)
		return isThere && there.fits(premise, premise.state, noTotals)
	}
	for _, premise := range l.premises {
		if speaksOfNext(premise) {
			return premise
		}
	}
	for _, r := range l.replies {
		if speaksOfNext(r.premise) {
			return r.premise
		}
	}
	return nil
}

// areTwins reports whether an operator's operand cannot tell two states apart. Either they are the same; or each can
// only ever lead to one and the same state, and the operand of X begins with X on every branch.
func (p *proof) areTwins(op *operator, s, t logic.State) bool {
	if s == t {
		return true
	}
	if !op.isNext() || !p.shapes[op.right.ID].beginsWithNext {
		return false
	}
	first, firstIsOnly := p.onlyArc(s)
	second, secondIsOnly := p.onlyArc(t)
	return firstIsOnly && secondIsOnly && first.To == second.To
}
