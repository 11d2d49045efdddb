package solver

import (
	"slices"
)

// What a Growing learns are lemmas: "at every position that fits this cube, the predicate has this value". The value
// that lasts holds up to the lemma's level, and the other from its level on.
//
// A lemma for the lasting value was proved from some lemmas of the depth before, its supports. They lead down to depth
// 0, where the value is granted. But a lemma that is proved again at a greater depth takes the place of the old one,
// and so supports can come to form cycles. Lemmas from which no chain of supports leads to depth 0 prove one another
// at every depth: they are a fixpoint, and hold for ever.

// A Bit is one bit of a position. Bits should be numbered from 0 with few gaps.
type Bit int32

// A position has the bits that are true. Those past its end are false.
type position []uint64

func (p position) has(b Bit) bool { return int(b>>6) < len(p) && p[b>>6]>>(b&63)&1 == 1 }

func (p *position) set(b Bit, value bool) {
	if p.has(b) != value {
		*p = grown(*p, int(b>>6)+1)
		(*p)[b>>6] ^= 1 << (b & 63)
	}
}

// A fact is a bit and its value: twice the bit, plus one if it is true.
type fact int32

func factOf(b Bit, value bool) fact {
	if value {
		return fact(2*b + 1)
	}
	return fact(2 * b)
}

func (f fact) bit() Bit    { return Bit(f >> 1) }
func (f fact) value() bool { return f&1 == 1 }

// A cube stands for the positions in which all its facts hold. It is sorted.
type cube []fact

func (c cube) covers(p position) bool {
	for _, f := range c {
		if p.has(f.bit()) != f.value() {
			return false
		}
	}
	return true
}

// includes reports whether c covers every position that d does.
func (c cube) includes(d cube) bool {
	for _, f := range c {
		for len(d) > 0 && d[0] < f {
			d = d[1:]
		}
		if len(d) == 0 || d[0] != f {
			return false
		}
	}
	return true
}

type lemma struct {
	cube        cube
	value       bool
	lasts       bool // the value is the predicate's lasting one
	level       int
	supports    []*lemma // if it lasts
	replacement *lemma   // if one has come that says all that this does
}

// latest returns the lemma that stands in the place of l.
func (l *lemma) latest() *lemma {
	latest := l
	for latest.replacement != nil {
		latest = latest.replacement
	}
	if latest != l {
		l.replacement = latest
	}
	return latest
}

func (l *lemma) holdsAt(depth int) bool {
	if l.lasts {
		return depth <= l.level
	}
	return depth >= l.level
}

// restOn gives a new lemma the level that follows from its supports.
func (l *lemma) restOn(supports []*lemma) {
	if !l.lasts {
		l.level = 1
		for _, s := range supports {
			l.level = max(l.level, s.level+1)
		}
		return
	}
	l.level = Forever
	for _, s := range supports {
		if s.level < Forever {
			l.level = min(l.level, s.level+1)
			l.supports = append(l.supports, s)
		}
	}
}

// lookUp returns the lemma that covers a position at a depth and at most others, or nil.
func (g *Growing) lookUp(p *Predicate, at position, depth int) (best *lemma) {
	if p.lemmas == nil {
		p.lemmas = []*lemma{{value: p.Lasting, lasts: true}}
	}
	g.spend(8 + len(p.lemmas))
	for _, l := range p.lemmas {
		isBetter := best == nil || l.holdsAt(best.level)
		if isBetter && l.holdsAt(depth) && l.cube.covers(at) {
			best = l
		}
	}
	return best
}

// learn adds a lemma, in the place of those that it makes needless.
func (g *Growing) learn(p *Predicate, l *lemma) {
	g.spend(2 * len(p.lemmas))
	p.lemmas = slices.DeleteFunc(p.lemmas, func(old *lemma) bool {
		if old.value != l.value || !l.holdsAt(old.level) || !l.cube.includes(old.cube) {
			return false
		}
		if old.level > 0 { // the one for depth 0 was not learnt
			g.lemmas--
		}
		old.replacement = l
		old.supports = nil
		return true
	})
	p.lemmas = append(p.lemmas, l)
	g.learnt++
	g.lemmas++
}

// promote raises the level of a lasting lemma, and of all that it rests on, to the length of the shortest chain of
// supports that leads from it to depth 0. Without such a chain, the level is Forever.
func (g *Growing) promote(root *lemma) {
	dependants := map[*lemma][]*lemma{root: nil}
	var frontier []*lemma
	for stack := []*lemma{root}; len(stack) > 0; {
		l := pop(&stack)
		if l.level == 0 {
			frontier = append(frontier, l)
		}
		g.turn.meter.Count(20 * (1 + len(l.supports)))
		for _, s := range l.supports {
			s = s.latest()
			if s.level == Forever {
				continue
			}
			if _, isMet := dependants[s]; !isMet {
				stack = append(stack, s)
			}
			dependants[s] = append(dependants[s], l)
		}
	}
	for l := range dependants {
		if l.level > 0 {
			l.level = Forever
		}
	}
	for i := 0; i < len(frontier); i++ {
		for _, l := range dependants[frontier[i]] {
			if l.level == Forever {
				l.level = frontier[i].level + 1
				frontier = append(frontier, l)
			}
		}
	}
}
