package rounds

import (
	"iter"
	"slices"

	"sabot/logic"
	"sabot/qbf/frames"
)

// A block is one round's pair of quantifiers at one position: some move of the team, for all replies and steps. It is
// solved by refinement. The team proposes a move, the opponents look for a reply and a step that no winning lemma
// covers, and the next position is evaluated. A loss there is a threat to the team; a win is one to the opponents.
type block struct {
	state  logic.State
	next   goal // what is asked after the round
	op     *operator
	team   *picker
	move   []frames.Lit
	covers []premise      // the wins that cover the move so far
	reason frames.Builder // what makes them cover it, apart from their cubes
	plan   []frames.Lit   // the minimum cut, once worked out
	found  []*lemma       // per arc of the state
}

// A goal is an operator to be decided under a bound.
type goal struct {
	op    *operator
	bound frames.Level
}

// playRound decides the operator at s, given how to evaluate the next position. The hint is a move to try first; the
// last move tried replaces it.
func (w *worker) playRound(op *operator, s logic.State, next goal, hint *[]frames.Lit) *lemma {
	b := w.blocks.get()
	b.state, b.next, b.op, b.team, b.move = s, next, op, w.newPicker(op.team, &op.activity), b.move[:0]
	b.plan = nil
	w.scout(b, quick)
	won, barrier, flowAt := false, op.barrier, w.work+w.style.flowAfter*int64(len(w.edges))
	for first := true; !won; first = false {
		if barrier != nil && w.work >= flowAt {
			lost, cut := w.outflows(b, barrier)
			if barrier = nil; lost {
				break
			}
			b.move, *hint = b.move[:0], cut
		} else if first && len(*hint) > 0 && w.answers(b.team, *hint) {
			b.move = append(b.move[:0], *hint...)
		} else if w.pick(b.team) {
			b.move = append(b.move[:0], b.team.picked...)
		} else {
			break
		}
		w.tick(8)
		w.fill(b, *hint)
		won = w.scout(b, thorough) && w.withstand(b)
	}
	*hint = append((*hint)[:0], b.move...)
	var l *lemma
	if won {
		l = w.concludeWin(b)
	} else {
		l = w.concludeLoss(b)
	}
	w.remember(b)
	w.pickers.put(b.team)
	w.blocks.put(b)
	return l
}

// scout plays the move with no reply and looks at each successor, up to some effort. It reports whether none is
// lost. All that is cheap to know is found out before any successor gets a search of its own.
func (w *worker) scout(b *block, most effort) bool {
	before := w.play(b.move)
	arcs := w.out(b.state)
	b.found = append(b.found[:0], make([]*lemma, len(arcs))...)
	lost := false
	w.work += 4 * int64(len(arcs))
	for effort := quick; effort <= most && !lost; effort++ {
		for i := range w.stepOrder(b, arcs, effort) {
			if e := arcs[i]; b.found[i] == nil && w.has(e.pair) {
				b.found[i] = w.evaluate(b.next, e.other, effort)
				if lost = lost || b.found[i] != nil && !b.found[i].value; lost && effort == thorough {
					break
				}
			}
		}
	}
	w.undo(b.move, before)
	b.covers = b.covers[:0]
	b.reason.Reset()
	for i, l := range b.found {
		switch {
		case l == nil:
		case l.value:
			b.covers = append(b.covers, premise{lemma: l, step: arcs[i]})
		default:
			w.refute(b, premise{lemma: l, step: arcs[i]})
		}
	}
	return !lost
}

// stepOrder visits the arcs by index. Before a search, those that the team cannot cut come first: a loss there says most.
func (w *worker) stepOrder(b *block, arcs []arc, effort effort) iter.Seq[int] {
	return func(yield func(int) bool) {
		if effort == thorough {
			for i, e := range arcs {
				if !b.op.team.open.Has(e.pair.absent()) && !yield(i) {
					return
				}
			}
		}
		for i := range arcs {
			if !yield(i) {
				return
			}
		}
	}
}

// withstand reports whether a move that wins with no reply wins against every reply.
func (w *worker) withstand(b *block) bool {
	if b.op.foe.idle {
		return true
	}
	fixed := w.gatherWishes(b.move)
	defer w.release(fixed)
	byPair := func(p premise, pair pair) int { return int(p.step.pair - pair) }
	unopposed := slices.Clone(b.covers)
	slices.SortFunc(unopposed, func(p, q premise) int { return byPair(p, q.step.pair) })
	b.covers = b.covers[:0]
	for _, step := range w.possible(b.state) {
		first := premise{step: step}
		if i, ok := slices.BinarySearchFunc(unopposed, step.pair, byPair); ok {
			first = unopposed[i]
		} else if !b.op.foe.open.Has(step.pair.present()) {
			continue
		}
		if !w.withstandStep(b, first, fixed) {
			return false
		}
	}
	return true
}

// withstandStep runs through the opponents' replies for one step, starting from the premise that covers no reply.
func (w *worker) withstandStep(b *block, cover premise, fixed *frames.Builder) bool {
	foe, step := w.newPicker(b.op.foe, &b.op.foeActivity), cover.step
	defer w.pickers.put(foe)
	for {
		w.threaten(foe, cover, w.needs(cover), fixed)
		if !w.pick(foe) {
			break
		}
		w.tick(8)
		cover = premise{step: step}
		before := w.play(b.move)
		between := w.play(foe.picked)
		for effort := quick; w.has(step.pair) && cover.lemma == nil; effort++ {
			cover.lemma = w.evaluate(b.next, step.other, effort)
		}
		w.undo(foe.picked, between)
		w.undo(b.move, before)
		if cover.lemma != nil && !cover.value {
			cover.reply = slices.Clone(foe.picked)
			w.refute(b, cover)
			return false
		}
	}
	for _, t := range foe.threats {
		if t.core {
			b.covers = append(b.covers, t.premise)
		}
	}
	w.noteStuck(&b.reason, foe)
	return true
}

// needs returns the literals that a premise of a win needs after the round.
func (w *worker) needs(p premise) frames.Cube {
	if p.lemma != nil {
		return p.cube
	}
	word, mask := p.step.pair.absent().Word()
	return extend(nil, word, mask&w.volatile[word])
}

// refute tells the team that its move loses to a reply and a step. It must spoil the lemma, or take the step away.
func (w *worker) refute(b *block, loss premise) {
	var carried *margin
	if loss.margin != nil {
		if len(loss.reply) == 0 {
			carried = w.carry(loss.margin, b.op.team.budget[demon])
		}
		if carried == nil {
			before := w.play(b.move)
			between := w.play(loss.reply)
			loss.lemma = w.instance(loss.lemma)
			w.undo(loss.reply, between)
			w.undo(b.move, before)
		}
	}
	needed := w.builders.get()
	needed.AddCube(loss.cube)
	w.note(needed, loss.step.pair.present())
	loss.reply = slices.DeleteFunc(loss.reply, func(wish frames.Lit) bool { return !needed.Has(wish) })
	fixed := w.gatherWishes(loss.reply)
	if w.scratch = fixed.Append(w.scratch[:0]); len(w.scratch) > 0 {
		w.bump(&b.op.foeActivity, w.scratch)
	}
	w.scratch = needed.Append(w.scratch[:0])
	t := w.threaten(b.team, loss, w.scratch, fixed)
	t.carried = carried
	w.bump(&b.op.activity, t.wish)
	w.release(needed)
	w.release(fixed)
}

// remember keeps the wishes that mattered in a block, for later moves at its state.
func (w *worker) remember(b *block) {
	if len(b.team.threats) == 0 || !w.style.greedy {
		return
	}
	at, hot := w.site(b.op, b.state), w.builders.get()
	hot.AddCube(at.hot)
	for _, t := range b.team.threats {
		hot.AddCube(t.wish)
	}
	at.hot = hot.Append(at.hot[:0])
	w.release(hot)
}
