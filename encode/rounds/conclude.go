package rounds

import (
	"math"
	"slices"

	"sabot/encode/internal/round"
	"sabot/encode/internal/term"
	"sabot/qbf/frames"
)

// concludeWin generalises a winning move. Its cube is what the premises need and the move does not provide, and what
// makes the move legal. Wishes that no premise needs are dropped, and the budget so freed goes on needs that already
// hold, which then leave the cube: a wish means the same in positions where it has something to change.
func (w *worker) concludeWin(b *block) *lemma {
	why, needed := w.newSupport(), w.builders.get()
	defer w.release(needed)
	w.justifyRound(b, true, why)
	why.cube.AddCube(b.reason.Append(w.scratch[:0]))
	premises := w.gatherNeeds(b, needed)
	move := slices.DeleteFunc(slices.Clone(b.move), func(wish frames.Lit) bool { return !needed.Has(wish) })
	needs := needed.Append(w.scratch[:0])
	w.scratch = needs
	w.tick(20 + len(w.possible(b.state))/2 + len(needs)*(len(premises)+4)/3)
	move = w.spend(b, move, needs, &why.cube)
	fixed := w.gatherWishes(move)
	defer w.release(fixed)
	for _, chunk := range needs {
		i := chunk.Index
		_, _, reason := round.Spoil(chunk.Mask, w.holds[i], fixed.Word(i), b.op.foe.open[i])
		why.cube.AddWord(i, reason)
	}
	w.noteSurvivors(&why.cube, move, &b.op.activity)
	l := w.conclude(why, b.op, b.state, true, b.op.levelAfter(true, premises))
	l.rule, l.move, l.premises = byRound, move, premises
	return l
}

// gatherNeeds returns a win's premises, and adds the literals that must hold after the round: theirs, and the absence
// of the steps that they do not cover.
func (w *worker) gatherNeeds(b *block, needed *frames.Builder) []premise {
	premises := make([]premise, 0, len(b.covers))
	for _, p := range b.covers {
		needed.AddCube(w.needs(p))
		if p.lemma != nil {
			premises = append(premises, p)
		}
	}
	before := w.play(b.move)
	for _, e := range w.possible(b.state) {
		if w.has(e.pair) || b.op.foe.open.Has(e.pair.present()) {
			continue
		}
		if l := w.coverAnyway(b, e); l != nil {
			needed.AddCube(l.cube)
			premises = append(premises, premise{lemma: l, step: e})
		} else {
			w.note(needed, e.pair.absent())
		}
	}
	w.undo(b.move, before)
	return premises
}

// coverAnyway returns a known win at the target of an absent pair, if the team's angel is apt to add that pair on other
// lines of play. The lemma then serves those too.
func (w *worker) coverAnyway(b *block, e arc) *lemma {
	wish := e.pair.present()
	if !b.op.foe.idle || !b.op.team.open.Has(wish) || b.op.activity.of(wish) == 0 {
		return nil
	}
	if l := w.evaluate(b.next, e.other, quick); l != nil && l.value {
		return l
	}
	return nil
}

// spend adds wishes for needs that hold now but may not elsewhere: play has brought them about, or the opponents can
// undo them. The least active go first, as the others are needed on most lines of play, and so are provided earlier.
func (w *worker) spend(b *block, move []frames.Lit, needs frames.Cube, kept *frames.Builder) []frames.Lit {
	left := b.op.team.budget
	for _, wish := range move {
		left[wish&1] -= w.cost(pairOf(wish))
	}
	reach, ranked := b.op.team.reach(left), w.ranked[:0]
	for _, chunk := range needs {
		i := chunk.Index
		doubtful := ^w.file[i] | frames.Opposite(b.op.foe.open[i])
		chunk.Mask &= w.holds[i] & doubtful & reach.word(i) &^ kept.Word(i) &^ frames.Opposite(chunk.Mask)
		for ; chunk.Mask != 0; chunk.Mask &= chunk.Mask - 1 {
			wish := chunk.First()
			promise := w.promise(&b.op.activity, wish)
			if w.file.Has(wish) {
				promise = math.MaxFloat32 // last: only a reply can have undone it
			}
			ranked = append(ranked, rankedWish{wish, promise})
		}
	}
	w.ranked = ranked
	slices.SortFunc(ranked, rankedWish.compare)
	for _, r := range slices.Backward(ranked) {
		if cost := w.cost(pairOf(r.wish)); cost <= left[r.wish&1] {
			left[r.wish&1], move = left[r.wish&1]-cost, append(move, r.wish)
		}
	}
	return move
}

// concludeLoss generalises the core of the team's picker: wherever its threats stand, no move answers them all.
func (w *worker) concludeLoss(b *block) *lemma {
	why := w.newSupport()
	w.justifyRound(b, false, why)
	counted, proved := w.outnumber(b.team), true
	var premises []premise
	for _, t := range b.team.threats {
		if t.core {
			why.cube.AddCube(t.reason)
			premises, counted, proved = append(premises, t.premise), w.merge(counted, t.carried), proved && t.claim == nil
		}
	}
	w.noteStuck(&why.cube, b.team)
	for _, p := range premises {
		w.noteSurvivors(&why.cube, p.reply, &b.op.foeActivity)
	}
	if counted != nil && (!proved || counted.slack < b.op.team.prices[0]) {
		w.pin(&why.cube, counted)
		counted = nil
	}
	l := w.conclude(why, b.op, b.state, false, b.op.levelAfter(false, premises))
	l.rule, l.premises, l.margin = byRound, premises, counted
	return l
}

// justifyRound adds what the operands must say for the round to be played at all.
func (w *worker) justifyRound(b *block, value bool, why *support) {
	if b.op.node.Kind != term.Next {
		w.justifyOperands(b.op.node, b.state, value, why)
	}
}

// levelAfter returns the level of a lemma that one round leads from to the premises.
func (op *operator) levelAfter(value bool, premises []premise) frames.Level {
	if op.node.Kind == term.Next {
		return 1
	}
	level := premises[0].level
	for _, p := range premises[1:] {
		if value == op.lasting {
			level = min(level, p.level)
		} else {
			level = max(level, p.level)
		}
	}
	return level.Next()
}
