package rounds

import (
	"slices"

	"sabot/qbf/frames"
)

// The least move that answers the known threats wastes the rest of the budget, and then loses to the next threat.
// A full move wins more often, and when it loses, the lemma is about a position that is better for the team.

// fill spends what is left of the team's budget: first on the hint, then on the wishes that have mattered most.
func (w *worker) fill(b *block, hint []frames.Lit) {
	chosen, left := w.branching.chosen, b.op.team.budget
	for _, wish := range b.move {
		chosen.Add(wish)
		left[wish&1] -= w.cost(pairOf(wish))
	}
	try := func(wish frames.Lit) {
		cost := w.cost(pairOf(wish))
		if cost > left[wish&1] || chosen.Has(wish) || w.holds.Has(wish) || !w.keepsSerial(b.team, wish) {
			return
		}
		chosen.Add(wish)
		for i := range b.team.threats {
			if t := &b.team.threats[i]; len(t.forgo) > 0 && chosen.Covers(t.forgo) && !chosen.Meets(t.wish) {
				chosen.Remove(wish)
				return
			}
		}
		left[wish&1] -= cost
		b.move = append(b.move, wish)
	}
	for _, wish := range hint {
		try(wish)
	}
	if !b.op.foe.idle {
		w.scratch = w.changes.Append(w.scratch[:0])
		for change := range w.scratch.Lits() {
			if b.op.foe.open.Has(change) && b.op.team.open.Has(change.Not()) {
				try(change.Not())
			}
		}
	}
	if w.style.planned && b.op.lasting && b.op.bounds.file.lost && b.op.team.class(left[demon]) >= 0 && b.op.team.budget[demon] > 0 {
		if !b.planned {
			b.plan, b.planned = w.blockade(b.op, b.state), true
		}
		for _, wish := range b.plan {
			try(wish)
		}
	}
	if w.style.greedy {
		w.fillGreedily(b, &left, try)
	}
	for _, wish := range b.move {
		chosen.Remove(wish)
	}
}

func (w *worker) fillGreedily(b *block, left *purse, try func(frames.Lit)) {
	reach := b.op.team.reach(*left)
	if reach.angelMask|reach.demonMask == 0 {
		return
	}
	candidates := w.builders.get()
	defer w.release(candidates)
	add := func(wishes frames.Cube) {
		for _, chunk := range wishes {
			candidates.AddWord(chunk.Index, chunk.Mask&reach.word(chunk.Index)&^w.holds[chunk.Index])
		}
	}
	add(w.site(b.op, b.state).hot)
	for _, t := range b.team.threats {
		add(t.wish)
	}
	w.scratch = candidates.Append(w.scratch[:0])
	ranked := w.ranked[:0]
	for wish := range w.scratch.Lits() {
		ranked = append(ranked, rankedWish{wish, w.promise(&b.op.activity, wish)})
	}
	w.ranked = ranked
	w.work += int64(len(ranked))
	for tries := 0; len(ranked) > 0 && b.op.team.class(max(left[angel], left[demon])) >= 0; tries++ {
		if tries == 8 {
			slices.SortFunc(ranked, func(x, y rankedWish) int { return -x.compare(y) })
		}
		best := 0
		for i := 1; tries < 8 && i < len(ranked); i++ {
			if ranked[i].promise > ranked[best].promise {
				best = i
			}
		}
		try(ranked[best].wish)
		ranked[best] = ranked[0]
		ranked = ranked[1:]
	}
}

type rankedWish struct {
	wish    frames.Lit
	promise float32
}

func (x rankedWish) compare(y rankedWish) int {
	switch {
	case x.promise < y.promise:
		return -1
	case x.promise > y.promise:
		return 1
	}
	return int(y.wish - x.wish)
}
