package rounds

import (
	"slices"

	"sabot/encode/rounds/internal/moves"
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/logic/cert"
)

// concludeWin generalises a winning move. Its cube is what the premises need and the move does not provide, and what
// makes the move legal. Picks that no premise needs are dropped.
func (r *round) concludeWin() *lemma.Lemma {
	why := r.newSupport(true)
	needed := r.board.Builder()
	picks := r.board.Builder()
	defer r.board.Release(needed)
	defer r.board.Release(picks)
	why.Cube.AddCube(r.stuck.View())
	premises := r.gatherNeeds(needed)
	move := slices.DeleteFunc(slices.Clone(r.move), func(pick position.Lit) bool { return !needed.Has(pick) })
	needs := needed.View()
	move = r.team.Insure(&r.op.Operator, move, needs, &why.Cube)
	picks.AddAll(move)
	for _, chunk := range needs {
		i := chunk.Index
		_, _, reason := moves.Spoil(chunk.Mask, r.board.Holds[i], picks.Word(i), r.op.Foe.Open[i])
		why.Cube.AddWord(i, reason)
	}
	if !r.isNow() {
		r.search.solver.NoteLegal(&why.Cube, move, &r.op.TeamActivity)
	}
	return r.conclude(why, true, move, premises)
}

// gatherNeeds returns a win's premises, and adds the literals that must hold after the round: theirs, and the absence
// of the steps that they do not cover.
func (r *round) gatherNeeds(needed *position.Builder) []lemma.Premise {
	premises := make([]lemma.Premise, 0, len(r.covers))
	add := func(o outcome) {
		needed.AddCube(o.needs)
		if o.Lemma != nil {
			premises = append(premises, o.Premise)
		}
	}
	for _, o := range r.covers {
		add(o)
	}
	next := r.play(nil)
	for _, step := range r.steps(r.board.Possible) {
		off, blocked := r.op.Foe.Blocker(step)
		if !blocked {
			continue
		}
		o := r.coverAnyway(next, step)
		if o.Lemma != nil && o.Value {
			add(o)
		} else {
			r.board.Note(needed, off)
		}
	}
	r.board.Rewind(next.before)
	return premises
}

// coverAnyway looks up the target of an absent step, if the team's angel is apt to add that step on other lines of
// play. With a win there, the lemma serves those too.
func (r *round) coverAnyway(next sequel, step position.Arc) outcome {
	pick := step.Own.On()
	if !r.op.Foe.Idle || !r.op.Team.Open.Has(pick) || r.op.TeamActivity.Of(pick) == 0 {
		return outcome{}
	}
	return r.evaluate(next, step, quick)
}

// concludeLoss generalises the core of the team's abstraction: wherever its clauses are right, no move meets them all.
func (r *round) concludeLoss() *lemma.Lemma {
	why := r.newSupport(false)
	var counting *lemma.Counting
	if !r.board.Arena.HasShared() && !r.op.HasTotals() {
		counting = r.team.Outnumber()
	}
	var premises []lemma.Premise
	for _, c := range r.team.Clauses {
		if c.Core {
			why.Cube.AddCube(c.Reason)
		}
		if c.Core && c.Lemma != nil { // a clause of the order among interchangeable edges has no premise
			premises = append(premises, c.Premise)
			counting = counting.And(r.board, c.Counting)
		}
	}
	r.team.NoteStuck(&why.Cube)
	if !r.isNow() {
		for _, p := range premises {
			r.search.solver.NoteLegal(&why.Cube, p.Reply, &r.op.FoeActivity)
		}
	}
	proof := lemma.Proof{Premises: premises}
	if counting != nil && (proof.Conjectured() || counting.Slack < r.op.Team.Cheapest()) {
		// A conjecture has no condition, and one with less slack than any cut says no more than a cube.
		counting.Pin(r.board, &why.Cube)
		counting = nil
	}
	l := r.conclude(why, false, nil, premises)
	l.Counting = counting
	return l
}

// newSupport starts with what the operands must say for the round to be played at all.
func (r *round) newSupport(value bool) *lemma.Support {
	why := r.search.store.NewSupport()
	if r.op.isFixpoint() {
		r.search.operands.JustifyOperands(r.op.Node, r.state, value, why)
	}
	return why
}

func (r *round) conclude(why *lemma.Support, value bool, move []position.Lit, premises []lemma.Premise) *lemma.Lemma {
	l := r.op.Conclude(why, r.state, value, r.levelBefore(value, premises))
	l.Rule = cert.Round
	l.Move = move
	l.Premises = premises
	if r.op.HasTotals() {
		l.Left = r.leftBefore(l)
	}
	return l
}

// levelBefore returns the level of a lemma that one round leads from to the premises.
func (r *round) levelBefore(value bool, premises []lemma.Premise) lemma.Level {
	if !r.op.isFixpoint() {
		return 1
	}
	level := premises[0].Level
	for _, p := range premises[1:] {
		if value == r.op.Lasting {
			level = min(level, p.Level)
		} else {
			level = max(level, p.Level)
		}
	}
	return level.Next()
}

// leftBefore returns the totals for which a round's lemma holds: all that its loser has now, and just what its winner
// spends and then needs.
func (r *round) leftBefore(l *lemma.Lemma) (left position.Purse) {
	for who := range position.Player(len(left)) {
		if !r.op.HasTotal(who) {
			continue
		}
		if !r.op.Wins(who, l.Value) {
			left[who] = r.goal.Left[who]
			continue
		}
		for _, p := range l.Premises {
			spent := r.board.Price(l.Move)[who] + r.board.Price(p.Reply)[who]
			left[who] = max(left[who], spent+p.Left[who])
		}
	}
	return left
}
