package strategy

import (
	"math"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// Each rule of a certificate is checked by going through a strategy, which docs/internals/certificates.md gives beside
// the rule. The winner plays that strategy, for the lemma that Play.lemma chooses.

// move returns the picks of a team that wins.
func (p Play) move() []literal {
	if p.operator.static() {
		return p.obstruct()
	}
	l := p.lemma()
	if l == nil {
		return nil
	}
	here := p.here()
	switch l.rule {
	case cert.Invariant:
		return here.effective(l.region[p.state].cuts)
	case cert.Undo:
		return here.flipBack(l)
	case cert.Attractor:
		move, spare := attract(l, p.state, slices.Collect(here.board.Present(p.state)))
		move = here.effective(move)
		if len(move) == 0 && len(spare) > 0 {
			return spare[:1]
		}
		return move
	}
	return here.effective(l.move)
}

// attract returns an attractor's picks at a state with some arcs: it cuts the exits, and adds the way down. If those
// change nothing, the team makes one of the spare cuts, which are of the arcs that do not go down, the highest first.
func attract(l *lemma, s logic.State, arcs []logic.Arc) (move, spare []literal) {
	plan := l.region[s]
	var upward []logic.Arc
	for _, a := range arcs {
		target := l.region[a.To]
		if target == nil {
			move = append(move, off(a.Own))
		} else if target.rank >= plan.rank {
			upward = append(upward, a)
		}
	}
	allGoDown := len(move)+len(upward) == 0
	if !allGoDown && plan.way != nil {
		move = append(move, on(plan.way.Own))
	}
	slices.SortStableFunc(upward, func(a, b logic.Arc) int { return l.region[b.To].rank - l.region[a.To].rank })
	for _, a := range upward {
		spare = append(spare, off(a.Own))
	}
	return move, spare
}

// answer completes the turn of a team that loses. Its step is NoState if no lemma says how.
func (p Play) answer(move []literal) turn {
	if p.operator.static() {
		return turn{move: move, to: p.evade(move)}
	}
	l := p.lemma()
	if l == nil {
		return turn{move: move, to: logic.NoState}
	}
	switch l.rule {
	case cert.Round:
		return p.answerRound(l, move)
	case cert.CuttingPlanes:
		return turn{move: move, to: p.refute(move)}
	case cert.Pursuit, cert.Connected:
		return turn{move: move, to: p.pursue(l, move)}
	}
	reply, to := p.stayInside(l, move)
	return turn{move: move, reply: reply, to: to}
}

// answerRound takes one of a lost round's replies that the move has not spoilt: the one that gets there soonest if the
// winner must make progress, and otherwise the first.
func (p Play) answerRound(l *lemma, move []literal) turn {
	best := turn{move: move, to: logic.NoState}
	var bestRounds int64
	unopposed := p.outcome(move)
	for _, r := range l.allReplies() {
		if best.to != logic.NoState && r.premise.roundsAt(r.to) >= bestRounds {
			continue
		}
		t := turn{move: move, to: r.to}
		after := unopposed
		if len(r.move) > 0 {
			t.reply = p.here().effective(r.move)
			after = p.outcome(t.picks())
		}
		if !p.leadsTo(r.premise, t, after) {
			continue
		}
		if p.lasting() || p.operator.oneRound() {
			return t
		}
		best = t
		bestRounds = r.premise.roundsAt(r.to)
	}
	return best
}

// leadsTo reports whether a turn's step is there in the setting after it, and a premise fits.
func (p Play) leadsTo(premise *lemma, t turn, after *setting) bool {
	there := p.proof.at(after)
	left := p.totals.less(there.cost(t.move)).less(there.cost(t.reply))
	if !there.fits(premise, t.to, left) {
		return false
	}
	_, canStep := there.arcTo(p.state, t.to)
	return canStep || p.operator.isNow()
}

// refute returns where the operand of a single round fails after the team's move.
func (p Play) refute(move []literal) logic.State {
	if p.operator.isNow() {
		return p.state
	}
	there := p.proof.at(p.outcome(move))
	for a := range there.board.Present(p.state) {
		if there.proves(p.operator.right, false, a.To) {
			return a.To
		}
	}
	return logic.NoState
}

// stayInside returns the angel's reply and the traveller's step in a trap or an escape.
func (p Play) stayInside(l *lemma, move []literal) ([]literal, logic.State) {
	there := p.proof.at(p.outcome(move))
	plan := l.region[p.state]
	lowest := there.lowestSuccessor(l, p.state)
	goesDown := lowest != logic.NoState && l.region[lowest].rank < plan.rank
	switch {
	case plan.way == nil, l.rule == cert.Escape && goesDown:
		return nil, lowest
	case !isCut(*plan.way, move):
		return there.effective(additionsFor(*plan.way)), plan.way.To
	case lowest != logic.NoState:
		return nil, lowest
	}
	return there.buildRefuge(l, p.state)
}

// lowestSuccessor returns the state of least rank in a region that an arc from s leads to, or NoState.
func (p *proof) lowestSuccessor(l *lemma, s logic.State) logic.State {
	lowest := logic.NoState
	for a := range p.board.Present(s) {
		if !l.covers(a.To) {
			continue
		}
		if lowest == logic.NoState || l.region[a.To].rank < l.region[lowest].rank {
			lowest = a.To
		}
	}
	return lowest
}

// buildRefuge returns the angel's picks for an arc from s that stays in a region, and its target. The demon cannot cut
// that arc, and adding it leaves the cube whole.
func (p *proof) buildRefuge(l *lemma, s logic.State) ([]literal, logic.State) {
	cube := p.literalSet(l.cube)
	team := l.operator.team.min(l.left)
	unfit := func(x logic.Switch) bool { return cube[off(x)] || p.affords(team, off(x)) }
	for a := range p.possibleArcs(s) {
		if !l.covers(a.To) || needsAny(a, unfit) {
			continue
		}
		reply := p.effective(additionsFor(a))
		if l.operator.opponents.cover(p.cost(reply)) {
			return reply, a.To
		}
	}
	return nil, logic.NoState
}

// pursue returns the first step through the region towards the nearest state where the operand fails.
func (p Play) pursue(l *lemma, move []literal) logic.State {
	there := p.proof.at(p.outcome(move))
	fails := func(s logic.State) bool { return there.proves(l.operator.right, false, s) }
	path, _ := there.shortestPath(pathQuery{
		from:     p.state,
		arcs:     there.board.Present,
		usable:   func(a logic.Arc) bool { return l.covers(a.To) || l.rule == cert.Pursuit && fails(a.To) },
		isTarget: fails,
		maxArcs:  math.MaxInt,
	})
	if path == nil {
		return logic.NoState
	}
	return path[0].To
}
