package strategy

import (
	"cmp"
	"math"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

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

func (l *lemma) isWinner(angel bool) bool { return (*l.game.team.of(angel) > 0) == l.wins }

// allows reports whether the lemma holds with so much left of the totals.
func (l *lemma) allows(left Budgets) bool {
	for _, angel := range []bool{false, true} {
		has, asked := *left.of(angel), *l.left.of(angel)
		if l.isWinner(angel) && has < asked || !l.isWinner(angel) && has > asked {
			return false
		}
	}
	return true
}

func (l *lemma) playable(wins bool) bool {
	return l.wins == wins && l.rule != cert.Operands && l.rule != cert.Instance
}

// isUsedUp reports whether playing by the lemma leads to positions that it does not speak of, though it still wins there.
func (l *lemma) isUsedUp() bool {
	return l.rule == cert.Attractor || l.rule == cert.Connected || l.rule == cert.Invariant && l.left != noTotals
}

// byStrength puts first the lemma that holds out longer at s, or that gets there sooner. Ties go to the larger region,
// and then by the cube, so that different states list the same cases in the same order.
func byStrength(a, b *lemma, s logic.State) int {
	order := cmp.Compare(a.roundsAt(s), b.roundsAt(s))
	if a.game.lasts(a.wins) {
		order = -order
	}
	size := func(l *lemma) int {
		if l.rule == cert.Undo {
			return -1 // it applies beyond its cube, so a plan can list it only last
		}
		return len(l.plans)
	}
	return cmp.Or(order, size(b)-size(a), cmp.Compare(b.cube, a.cube))
}

// lemma returns the lemma to play by, or nil. It is the strongest that applies, and the first among equals, so a winner
// who must make progress cannot go round in circles.
func (p Play) lemma() (best *lemma) {
	if p.begun != nil {
		return p.begun
	}
	for _, l := range p.game().lemmas[p.twin] {
		if l.playable(p.wins) && (best == nil || byStrength(l, best, p.twin) < 0) && p.applies(l) {
			best = l
		}
	}
	return best
}

// applies reports whether the winner can play by a lemma here.
func (p Play) applies(l *lemma) bool {
	b := p.playfield()
	switch l.rule {
	case cert.Undo:
		return l.allows(p.totals) && b.checkMove(l.game, p.state, b.flipBack(l), l.game.team.min(p.totals)) == nil
	case cert.Attractor:
		// Once a state has its way down, its other arcs need not be there.
		for c := range b.literals(l.cube) {
			if b.holds(c) {
				continue
			}
			plan := l.region[b.arena.Ends(c.Switch).From]
			if plan == nil || plan.way == nil || !b.has(*plan.way) || !c.on && c.Switch != plan.way.Own {
				return false
			}
		}
		return l.allows(p.totals)
	}
	return b.fits(l, p.twin, p.totals)
}

// flipBack returns the wishes that make a lemma's cube true again.
func (p *proof) flipBack(l *lemma) (wishes []literal) {
	for c := range p.literals(l.cube) {
		if !p.holds(c) {
			wishes = append(wishes, c)
		}
	}
	return wishes
}

// premise returns the lemma of the operand of X or now that speaks of the next position, or nil.
func (p Play) premise(next Play) *lemma {
	l := p.lemma()
	if l == nil {
		return nil
	}
	b, premises := next.playfield(), slices.Clip(l.premises)
	for _, r := range l.replies {
		premises = append(premises, r.premise)
	}
	for _, premise := range premises {
		if b.areTwins(l.game, premise.state, next.state) && b.fits(premise, premise.state, noTotals) {
			return premise
		}
	}
	return nil
}

// areTwins reports whether the operand of a game cannot tell two states apart: they are the same, or each can only ever
// lead to one and the same state, and it begins with X on every branch.
func (b *playfield) areTwins(g *game, s, t logic.State) bool {
	if s == t || g.op != logic.Next || !g.right.beginsWithNext {
		return s == t
	}
	first, firstIsOnly := b.onlyArc(s)
	second, secondIsOnly := b.onlyArc(t)
	return firstIsOnly && secondIsOnly && first.To == second.To
}

// covered reports whether the strategy knows how to go on.
func (p Play) covered() bool {
	if p.ending == Decided {
		return true
	}
	if p.game().static() || p.ending == Expired {
		return p.playfield().proves(term{node: p.node}, p.wins, p.state)
	}
	l := p.lemma()
	return l != nil && (!p.lasting() || l.roundsAt(p.state) >= p.rounds)
}

// move returns the picks of a team that wins.
func (p Play) move() []literal {
	if p.game().static() {
		return p.obstruct()
	}
	l, b := p.lemma(), p.playfield()
	switch {
	case l == nil:
		return nil
	case l.rule == cert.Invariant:
		return b.effective(l.region[p.state].cuts)
	case l.rule == cert.Undo:
		return b.flipBack(l)
	case l.rule == cert.Attractor:
		move, spare := attract(l, p.state, slices.Collect(b.arcs(p.state)))
		move = b.effective(move)
		if len(move) == 0 && len(spare) > 0 {
			return spare[:1]
		}
		return move
	}
	return b.effective(l.move)
}

// attract returns an attractor's wishes at a state with some arcs, and the cuts of which it makes one if they change
// nothing, highest first.
func attract(l *lemma, s logic.State, arcs []logic.Arc) (move, spare []literal) {
	plan := l.region[s]
	var upward []logic.Arc
	for _, a := range arcs {
		switch target := l.region[a.To]; {
		case target == nil:
			move = append(move, off(a.Own))
		case target.rank >= plan.rank:
			upward = append(upward, a)
		}
	}
	if len(move)+len(upward) > 0 && plan.way != nil {
		move = append(move, on(plan.way.Own))
	}
	slices.SortStableFunc(upward, func(a, b logic.Arc) int { return l.region[b.To].rank - l.region[a.To].rank })
	return move, each(upward, func(a logic.Arc) literal { return off(a.Own) })
}

// answer completes the turn of a team that loses. Its step is NoState if no lemma says how.
func (p Play) answer(move []literal) turn {
	t := turn{move: move, to: logic.NoState}
	if p.game().static() {
		t.to = p.evade(move)
		return t
	}
	switch l := p.lemma(); {
	case l == nil:
	case l.rule == cert.Round:
		return p.answerRound(l, t)
	case l.rule == cert.CuttingPlanes:
		t.to = p.refute(move)
	case l.rule == cert.Pursuit, l.rule == cert.Connected:
		t.to = p.pursue(l, move)
	default:
		t.reply, t.to = p.stayInside(l, move)
	}
	return t
}

func (p Play) answerRound(l *lemma, t turn) turn {
	var best *lemma
	g, b := p.game(), p.strategy.proof
	unopposed := p.outcome(t.move)
	for _, r := range l.replies {
		if best != nil && (p.lasting() || g.oneRound() || r.premise.roundsAt(r.to) >= best.roundsAt(t.to)) {
			continue
		}
		var reply []literal
		after, picks := unopposed, t.move
		if len(r.move) > 0 {
			reply = p.playfield().effective(r.move)
			picks = slices.Concat(t.move, reply)
			after = p.outcome(picks)
		}
		b.at(after)
		if !b.fits(r.premise, r.to, p.totals.less(b.cost(picks))) {
			continue
		}
		_, canStep := b.arcTo(p.state, r.to)
		if canStep || g.op == logic.Now {
			best, t.reply, t.to = r.premise, reply, r.to
		}
	}
	return t
}

// refute returns where the operand of a single round fails after the team's move.
func (p Play) refute(move []literal) logic.State {
	if p.game().op == logic.Now {
		return p.state
	}
	b := p.strategy.at(p.outcome(move))
	for a := range b.arcs(p.state) {
		if b.proves(p.game().right, false, a.To) {
			return a.To
		}
	}
	return logic.NoState
}

// stayInside returns the angel's reply and the traveller's step in a trap or an escape.
func (p Play) stayInside(l *lemma, move []literal) ([]literal, logic.State) {
	b, plan := p.strategy.at(p.outcome(move)), l.region[p.state]
	lowest := logic.NoState
	for a := range b.arcs(p.state) {
		if l.covers(a.To) && (lowest == logic.NoState || l.region[a.To].rank < l.region[lowest].rank) {
			lowest = a.To
		}
	}
	switch {
	case plan.way == nil, l.rule == cert.Escape && lowest != logic.NoState && l.region[lowest].rank < plan.rank:
		return nil, lowest
	case !isCut(*plan.way, move):
		return b.effective(each(needs(*plan.way), on)), plan.way.To
	case lowest != logic.NoState:
		return nil, lowest
	}
	// The angel builds a refuge that the demon cannot cut, and that leaves the cube whole.
	kept := b.inCube(l)
	unfit := func(x logic.Switch) bool { return kept[off(x)] || b.affords(l.game.team.min(l.left), off(x)) }
	for a := range b.possibleArcs(p.state) {
		reply := b.effective(each(needs(a), on))
		if l.covers(a.To) && l.game.foe.cover(b.cost(reply)) && !slices.ContainsFunc(needs(a), unfit) {
			return reply, a.To
		}
	}
	return nil, logic.NoState
}

func (p *proof) inCube(l *lemma) map[literal]bool {
	set := map[literal]bool{}
	for c := range p.literals(l.cube) {
		set[c] = true
	}
	return set
}

// pursue returns the first step through the region towards the nearest state where the operand fails.
func (p Play) pursue(l *lemma, move []literal) logic.State {
	b := p.strategy.at(p.outcome(move))
	fails := func(s logic.State) bool { return b.proves(l.game.right, false, s) }
	usable := func(a logic.Arc) bool { return l.covers(a.To) || l.rule == cert.Pursuit && fails(a.To) }
	path, _ := b.shortestPath(p.state, math.MaxInt, b.arcs, usable, fails)
	if path == nil {
		return logic.NoState
	}
	return path[0].To
}
