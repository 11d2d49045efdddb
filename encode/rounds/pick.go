package rounds

import (
	"math/bits"
	"slices"

	"sabot/encode/internal/round"
	"sabot/logic"
	"sabot/qbf/frames"
)

// A picker is one side's abstraction of a round at one position: it looks for legal wishes that spoil every premise
// known to favour the other side. Budgets are mostly a few edges, so a short branching search answers in a fraction of
// the time that it takes to set up a SAT solver. When that search stalls, the solver takes over.
type picker struct {
	side     *side
	activity *activity
	threats  []threat
	chunks   []frames.Chunk // storage of the threats' cubes
	picked   []frames.Lit
	stuck    []logic.State // where seriality is part of the core
	solver   *satPicker
}

// A threat is a premise as a clause: the side must make a wish in wish, or not make one in forgo.
type threat struct {
	premise
	wish, forgo frames.Cube
	reason      frames.Cube // the clause is right in every position that fits this cube
	carried     *margin     // and meets this margin
	core        bool
}

// stands reports whether the chosen wishes leave the threat unanswered.
func (t *threat) stands(chosen frames.Bits) bool {
	return chosen.Covers(t.forgo) && !chosen.Meets(t.wish)
}

// branching is the scratch space of the search, which all pickers share.
type branching struct {
	chosen, banned frames.Bits
	open           []int32
	options        []rankedWish
	common         []frames.Chunk
	failures       int
}

func (w *worker) newPicker(s *side, a *activity) *picker {
	p := w.pickers.get()
	*p = picker{side: s, activity: a, threats: p.threats[:0], chunks: p.chunks[:0], picked: p.picked[:0], stuck: p.stuck[:0]}
	return p
}

// threaten adds a premise that held after a round in which the other side made the fixed wishes.
func (w *worker) threaten(p *picker, pr premise, needed frames.Cube, fixed *frames.Builder) *threat {
	n, at := len(needed), len(p.chunks)
	w.work += 4 + int64(n)/2
	if at+3*n > cap(p.chunks) {
		p.chunks, at = make([]frames.Chunk, 0, max(2*cap(p.chunks), 3*n, 256)), 0
	}
	p.chunks = p.chunks[:at+3*n]
	t := threat{premise: pr, wish: p.chunks[at:at], forgo: p.chunks[at+n : at+n], reason: p.chunks[at+2*n : at+2*n]}
	for _, chunk := range needed {
		i := chunk.Index
		wish, forgo, reason := round.Spoil(chunk.Mask, w.holds[i], fixed.Word(i), p.side.open[i])
		t.wish, t.forgo, t.reason = extend(t.wish, i, wish), extend(t.forgo, i, forgo), extend(t.reason, i, reason)
	}
	p.threats = append(p.threats, t)
	return &p.threats[len(p.threats)-1]
}

func extend(c frames.Cube, index int32, mask uint64) frames.Cube {
	if mask == 0 {
		return c
	}
	return append(c, frames.Chunk{Index: index, Mask: mask})
}

// pick leaves legal wishes that answer every threat in p.picked. If there are none, it marks the core.
func (w *worker) pick(p *picker) bool {
	b := &w.branching
	w.scratchWishes()
	p.picked, p.stuck, b.open, b.failures = p.picked[:0], p.stuck[:0], b.open[:0], 0
	for i := range p.threats {
		p.threats[i].core, b.open = false, append(b.open, int32(i))
	}
	if p.solver == nil {
		found := w.branch(p, 0, p.side.budget)
		for _, wish := range p.picked {
			b.chosen.Remove(wish)
		}
		if found || b.failures <= w.style.patience {
			return found
		}
	}
	return w.pickBySAT(p)
}

// answers reports whether some wishes answer every threat.
func (w *worker) answers(p *picker, wishes []frames.Lit) bool {
	chosen := w.scratchWishes()
	for _, wish := range wishes {
		chosen.Add(wish)
	}
	all := !slices.ContainsFunc(p.threats, func(t threat) bool { return t.stands(chosen) })
	for _, wish := range wishes {
		chosen.Remove(wish)
	}
	return all
}

// scratchWishes returns the empty set of chosen wishes, as wide as the board.
func (w *worker) scratchWishes() frames.Bits {
	b := &w.branching
	if more := len(w.holds) - len(b.chosen); more > 0 {
		b.chosen, b.banned = append(b.chosen, make(frames.Bits, more)...), append(b.banned, make(frames.Bits, more)...)
	}
	return b.chosen
}

// branch extends the chosen wishes to answer the threats in open[from:]. It takes the threat with the fewest answers,
// and tries each in turn, without the earlier ones. The threats that it branched on are a core.
func (w *worker) branch(p *picker, from int, left purse) bool {
	b := &w.branching
	reach, end := p.side.reach(left), len(b.open)
	best, fewest := int32(-1), 0
	w.work += int64(end-from) / 2
	for _, i := range b.open[from:end] {
		t := &p.threats[i]
		if b.chosen.Meets(t.wish) || b.banned.Meets(t.forgo) {
			continue
		}
		b.open = append(b.open, i)
		if !b.chosen.Covers(t.forgo) {
			continue
		}
		answers := 0
		for _, chunk := range t.wish {
			answers += bits.OnesCount64(chunk.Mask & reach.word(chunk.Index) &^ b.banned[chunk.Index])
		}
		if best < 0 || answers < fewest {
			if best, fewest = i, answers; answers == 0 {
				break
			}
		}
	}
	if best < 0 {
		return true
	}
	p.threats[best].core = true
	first := len(b.options)
	w.listAnswers(p, best, end, left, &reach)
	found, last := false, len(b.options)
	for i := first; i < last && !found && b.failures <= w.style.patience; i++ {
		wish, rest := b.options[i].wish, left
		if rest[wish&1] -= w.cost(pairOf(wish)); rest[wish&1] >= 0 && w.keepsSerial(p, wish) {
			b.chosen.Add(wish)
			p.picked = append(p.picked, wish)
			if found = w.branch(p, end, rest); !found {
				b.chosen.Remove(wish)
				p.picked = p.picked[:len(p.picked)-1]
				b.failures++
			}
		}
		b.banned.Add(wish)
	}
	for _, option := range b.options[first:last] {
		b.banned.Remove(option.wish)
	}
	b.options, b.open = b.options[:first], b.open[:end]
	return found
}

// listAnswers appends the wishes that answer one threat to the options, the most promising first. If the purse pays
// for only one more wish, that wish must answer all the threats that stand in open[from:].
func (w *worker) listAnswers(p *picker, best int32, from int, left purse, reach *reach) {
	b := &w.branching
	common := b.common[:0]
	for _, chunk := range p.threats[best].wish {
		common = extend(common, chunk.Index, chunk.Mask&reach.word(chunk.Index)&^b.banned[chunk.Index])
	}
	if len(common) > 0 && left[angel]/p.side.prices[0]+left[demon]/p.side.prices[0] == 1 {
		for _, i := range b.open[from:] {
			if t := &p.threats[i]; b.chosen.Covers(t.forgo) && !frames.Cube(common).SubsetOf(t.wish) {
				t.core, common = true, intersect(common, t.wish)
				if len(common) == 0 {
					break
				}
			}
		}
	}
	first := len(b.options)
	for _, chunk := range common {
		for ; chunk.Mask != 0; chunk.Mask &= chunk.Mask - 1 {
			b.options = append(b.options, rankedWish{chunk.First(), w.promise(p.activity, chunk.First())})
		}
	}
	b.common = common
	w.work += int64(len(b.options) - first)
	slices.SortFunc(b.options[first:], rankedWish.compare)
}

// intersect keeps in c the literals that d has too.
func intersect(c, d frames.Cube) frames.Cube {
	both, j := c[:0], 0
	for _, chunk := range c {
		for j < len(d) && d[j].Index < chunk.Index {
			j++
		}
		if j < len(d) && d[j].Index == chunk.Index {
			both = extend(both, chunk.Index, chunk.Mask&d[j].Mask)
		}
	}
	return both
}
