package strategy

import (
	"cmp"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/internal/lemmas"
)

// lemma returns the lemma to play by, or nil. It is the strongest that fits, and the first among equals, so a winner
// who must make progress cannot go round in circles.
func (p Play) lemma() (best *lemma) {
	if p.siege != nil {
		return p.siege // its level counts from where it began
	}
	b := p.board()
	for _, l := range p.game().At(p.twin) {
		if playable(l, p.wins) && (best == nil || byStrength(l, best, p.twin) < 0) && fits(b, l) {
			best = l
		}
	}
	return best
}

func playable(l *lemma, wins bool) bool {
	return l.Wins == wins && l.Rule != cert.Operands && l.Rule != cert.Instance
}

// byStrength puts first the lemma that holds out longer at s, or that gets there sooner. Ties go to the larger region,
// and then by the cube, so that different states list the same cases in the same order.
func byStrength(a, b *lemma, s logic.State) int {
	order := cmp.Compare(level(a, s), level(b, s))
	if a.Game.Lasts(a.Wins) {
		order = -order
	}
	return cmp.Or(order, len(b.Plans)-len(a.Plans), cmp.Compare(b.Cube, a.Cube))
}

func level(l *lemma, s logic.State) int64 {
	if l.Rule == cert.Escape && l.Level < cert.Eventually {
		return int64(l.Region[s].Rank) // every round goes down
	}
	return l.LevelAt(s)
}

// fits reports whether a lemma speaks of the board's position. A siege uses up its own cube: once a state has its way
// down, the state's other edges need not be there.
func fits(b *lemmas.Proof, l *lemma) bool {
	for c := range b.Literals(l.Cube) {
		if b.Sure(c) {
			continue
		}
		plan := l.Region[c.From]
		if l.Rule != cert.Attractor || plan == nil || plan.Way == nil || !b.Has(plan.Way) || !c.Present && c.Pair != plan.Way {
			return false
		}
	}
	return l.Margin == nil || b.AtRisk(l.Margin, nil) <= l.Margin.Slack
}

// premise returns the lemma of X's operand that speaks of the next position, or nil.
func (p Play) premise(next Play) *lemma {
	l := p.lemma()
	if l == nil {
		return nil
	}
	b, premises := next.board(), slices.Clip(l.Premises)
	for _, r := range l.Replies {
		premises = append(premises, r.Premise)
	}
	for _, premise := range premises {
		if b.Kin(l.Game, premise.State) == b.Kin(l.Game, next.state) && fits(b, premise) {
			return premise
		}
	}
	return nil
}

// covered reports whether the strategy knows how to go on.
func (p Play) covered() bool {
	if p.ending == Decided {
		return true
	}
	if p.game().Static() || p.ending == Expired {
		return p.board().Proves(lemmas.Term{Node: p.node}, p.wins, p.state)
	}
	l := p.lemma()
	return l != nil && (!p.lasting() || level(l, p.state) >= p.left)
}

// effective returns the wishes that change something.
func (p Play) effective(wishes []literal) []literal {
	return slices.DeleteFunc(slices.Clone(wishes), p.board().Sure)
}

// move returns the wishes of a team that wins.
func (p Play) move() []literal {
	if p.game().Static() {
		return p.obstruct()
	}
	switch l := p.lemma(); {
	case l == nil:
		return nil
	case l.Rule == cert.Invariant:
		return p.effective(l.Region[p.state].Cuts)
	case l.Rule == cert.Attractor:
		b := p.board()
		move, spare := besiege(b, l, p.state, b.Has)
		if move = p.effective(move); len(move) == 0 && len(spare) > 0 {
			return spare[:1]
		}
		return move
	default:
		return p.effective(l.Move)
	}
}

// besiege returns a siege's wishes at s, and the cuts of which it makes one if they change nothing, highest first.
func besiege(b *lemmas.Proof, l *lemma, s logic.State, there func(*pair) bool) (move, spare []literal) {
	plan := l.Region[s]
	for e := range b.Out(s) {
		switch target := l.Region[e.To]; {
		case !there(e):
		case target == nil:
			move = append(move, e.Missing())
		case target.Rank >= plan.Rank:
			spare = append(spare, e.Missing())
		}
	}
	if len(move)+len(spare) > 0 {
		move = append(move, plan.Way.Present())
	}
	slices.SortStableFunc(spare, func(a, b literal) int { return l.Region[b.To].Rank - l.Region[a.To].Rank })
	return move, spare
}

// answer completes the turn of a team that loses. Its step is NoState if no lemma says how.
func (p Play) answer(move []literal) turn {
	t := turn{move: move, to: logic.NoState}
	if p.game().Static() {
		t.to = p.evade(move)
		return t
	}
	switch l := p.lemma(); {
	case l == nil:
	case l.Rule == cert.Round:
		return p.answerRound(l, t)
	case l.Rule == cert.Pursuit:
		t.to = p.pursue(l, move)
	default:
		step := p.stayInside(l, move)
		t.reply, t.to = p.effective([]literal{step.Present()}), step.To
		if slices.Contains(move, step.Present()) {
			t.reply = nil
		}
	}
	return t
}

func (p Play) answerRound(l *lemma, t turn) turn {
	var best *lemma
	unopposed := p.edges.with(t.move)
	for _, r := range l.Replies {
		if best != nil && (p.lasting() || p.node.Op == logic.Next || level(r.Premise, r.To) >= level(best, t.to)) {
			continue
		}
		var reply []literal
		if len(r.Move) > 0 {
			reply = p.effective(r.Move)
		}
		if b := p.strategy.at(unopposed.with(reply)); b.Has(b.Pair(p.state, r.To)) && fits(b, r.Premise) {
			best, t.reply, t.to = r.Premise, reply, r.To
		}
	}
	return t
}

// stayInside returns the traveller's edge in a trap or a breach. It may have to be added.
func (p Play) stayInside(l *lemma, move []literal) *pair {
	b, plan := p.strategy.at(p.edges.with(move)), l.Region[p.state]
	var lowest *pair
	for e := range b.Out(p.state) {
		if target := l.Region[e.To]; b.Has(e) && target != nil && (lowest == nil || target.Rank < l.Region[lowest.To].Rank) {
			lowest = e
		}
	}
	switch {
	case plan.Way == nil, l.Rule == cert.Escape && lowest != nil && l.Region[lowest.To].Rank < plan.Rank:
		return lowest
	case !slices.Contains(move, plan.Way.Missing()):
		return plan.Way
	case lowest != nil:
		return lowest
	}
	kept := inCube(b, l)
	for e := range b.Out(p.state) {
		if l.Covers(e.To) && l.Game.Foe.CanAdd(e) && !kept.Has(e.Missing()) && !slices.Contains(move, e.Missing()) {
			return e
		}
	}
	return plan.Way // not in a valid proof
}

func inCube(b *lemmas.Proof, l *lemma) lemmas.Wishes {
	set := lemmas.Wishes{}
	for c := range b.Literals(l.Cube) {
		set.Add(c)
	}
	return set
}

// pursue returns the first step towards the nearest state where the operand fails.
func (p Play) pursue(l *lemma, move []literal) logic.State {
	b := p.strategy.at(p.edges.with(move))
	path, _ := shortestPath(b, p.state, 1<<62, b.Has, func(s logic.State) bool { return b.Proves(l.Game.Right, false, s) })
	if path == nil {
		return logic.NoState
	}
	return path[0].To
}
