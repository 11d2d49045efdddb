package rounds

import (
	"slices"

	"sabot/logic"
	"sabot/qbf/frames"
)

// The least move that answers the known threats leaves budget over. How that is spent decides how many positions the
// search meets, but never what it concludes.

// A filler adds wishes to a block's move for as long as it stays legal and answers the threats.
type filler struct {
	*worker
	*block
	left purse
}

// fill spends what is left of the team's budget.
func (w *worker) fill(b *block, hint []frames.Lit) {
	f := filler{w, b, b.op.team.budget}
	w.scratchWishes()
	for _, wish := range b.move {
		w.branching.chosen.Add(wish)
		f.left[wish&1] -= w.cost(pairOf(wish))
	}
	f.tryAll(hint)
	if !b.op.foe.idle {
		f.mend()
	}
	if b.op.lasting {
		f.aim()
	}
	if w.style.planned && b.op.lasting && b.op.bounds.file.lost && b.op.team.class(f.left[demon]) >= 0 {
		if b.plan == nil {
			b.plan = w.blockade(b.op, b.state)
		}
		f.tryAll(b.plan)
	}
	if w.style.greedy {
		f.fillGreedily()
	}
	for _, wish := range b.move {
		w.branching.chosen.Remove(wish)
	}
}

func (f *filler) spent() bool { return f.op.team.class(max(f.left[angel], f.left[demon])) < 0 }

func (f *filler) try(wish frames.Lit) {
	chosen, cost := f.branching.chosen, f.cost(pairOf(wish))
	if cost > f.left[wish&1] || chosen.Has(wish) || f.holds.Has(wish) || !f.keepsSerial(f.team, wish) {
		return
	}
	chosen.Add(wish)
	for i := range f.team.threats {
		if t := &f.team.threats[i]; len(t.forgo) > 0 && t.stands(chosen) {
			chosen.Remove(wish)
			return
		}
	}
	f.left[wish&1] -= cost
	f.move = append(f.move, wish)
}

func (f *filler) tryAll(wishes []frames.Lit) {
	for _, wish := range wishes {
		f.try(wish)
	}
}

// mend undoes what the opponents have changed, which leads back to positions already seen.
func (f *filler) mend() {
	f.scratch = f.changes.Append(f.scratch[:0])
	for change := range f.scratch.Lits() {
		if f.op.foe.open.Has(change) && f.op.team.open.Has(change.Not()) {
			f.try(change.Not())
		}
	}
}

// aim makes the wishes by which a successor that nothing covers comes to fit a lemma or conjecture.
func (f *filler) aim() {
	for _, e := range f.out(f.state) {
		if f.spent() {
			return
		}
		before := f.play(f.move)
		var nearest frames.Cube
		if f.has(e.pair) {
			nearest = f.nearest(f.site(f.op, e.other))
		}
		f.undo(f.move, before)
		for _, chunk := range nearest {
			for chunk.Mask &^= f.holds[chunk.Index]; chunk.Mask != 0; chunk.Mask &= chunk.Mask - 1 {
				f.try(chunk.First())
			}
		}
	}
}

// nearest returns the cube of a win that costs least to bring about, or nil if one fits or none is affordable.
func (f *filler) nearest(at *site) (cube frames.Cube) {
	reach, cheapest := f.op.team.reach(f.left), logic.Inf
	for _, list := range [...]*frames.List[*lemma]{&at.lemmas[index(true)], &at.claims} {
		for i := range list.Len() {
			f.work++
			l := list.At(i)
			switch cost := f.shortfall(l.cube, &reach); {
			case l.level < f.next.bound:
			case cost == 0:
				return nil
			case cost < cheapest:
				cube, cheapest = l.cube, cost
			}
		}
	}
	return cube
}

// shortfall returns what the wishes cost that make a cube fit, or Inf if what is left does not pay for them.
func (f *filler) shortfall(cube frames.Cube, reach *reach) (total logic.Cost) {
	left := f.left
	for _, chunk := range cube {
		if chunk.Mask &^= f.holds[chunk.Index]; chunk.Mask&^reach.word(chunk.Index) != 0 {
			return logic.Inf
		}
		for ; chunk.Mask != 0; chunk.Mask &= chunk.Mask - 1 {
			wish := chunk.First()
			cost := f.cost(pairOf(wish))
			if left[wish&1] -= cost; left[wish&1] < 0 || f.branching.chosen.Has(wish.Not()) {
				return logic.Inf
			}
			total += cost
		}
	}
	return total
}

// fillGreedily makes the most promising of the wishes that have mattered at this state.
func (f *filler) fillGreedily() {
	if f.spent() {
		return
	}
	reach, candidates := f.op.team.reach(f.left), f.builders.get()
	defer f.release(candidates)
	add := func(wishes frames.Cube) {
		for _, chunk := range wishes {
			candidates.AddWord(chunk.Index, chunk.Mask&reach.word(chunk.Index)&^f.holds[chunk.Index])
		}
	}
	add(f.site(f.op, f.state).hot)
	for _, t := range f.team.threats {
		add(t.wish)
	}
	f.scratch, f.ranked = candidates.Append(f.scratch[:0]), f.ranked[:0]
	for wish := range f.scratch.Lits() {
		f.ranked = append(f.ranked, rankedWish{wish, f.promise(&f.op.activity, wish)})
	}
	f.work += 4 * int64(len(f.ranked))
	slices.SortFunc(f.ranked, rankedWish.compare)
	for i := 0; i < len(f.ranked) && !f.spent(); i++ {
		f.try(f.ranked[i].wish)
	}
}
