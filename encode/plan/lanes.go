package plan

import (
	"iter"
	"math/bits"
	"slices"

	"sabot/encode/plan/internal/ilp"
)

// Plans that differ from one plan in a single switch are evaluated many at a time. Each variable is a word, with a bit
// for each plan: its lane. A search carries words along the hops, and so does once what the lanes have in common.

// baseLane has the plan itself. Those below it may each have one switch turned.
const baseLane = 63

// A laneSet has a bit for each lane.
type laneSet uint64

const allLanes = ^laneSet(0)

func (s laneSet) has(lane int) bool { return s>>lane&1 != 0 }

// likeBase returns all lanes if the set has the base lane, and else none.
func (s laneSet) likeBase() laneSet { return -(s >> baseLane) }

func (s laneSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint64(s); rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

// lanes evaluates the facts that are used at the problem's state. It does not ask whether a move is legal under X.
type lanes struct {
	*problem
	base, turned []ilp.Var
	words        []laneSet                        // by variable
	totals       map[ilp.Var]*[baseLane + 1]int64 // of the counts: what their true operands weigh
	reopenings   map[*reach]*reopening
	basins       []basin // by node, of the last flood
}

func newLanes(p *problem, base []ilp.Var) *lanes {
	l := &lanes{problem: p, base: base, words: make([]laneSet, len(p.costs))}
	l.totals = map[ilp.Var]*[baseLane + 1]int64{}
	l.reopenings = map[*reach]*reopening{}
	for _, v := range base {
		l.words[v] = allLanes
	}
	return l
}

// of returns the lanes in which a literal is true.
func (l *lanes) of(lit ilp.Lit) laneSet {
	if lit.Negated() {
		return ^l.words[lit.Var()]
	}
	return l.words[lit.Var()]
}

// evaluate turns each of at most baseLane switches in a lane of its own. The other lanes have the base.
func (l *lanes) evaluate(turned []ilp.Var) {
	for _, v := range l.turned {
		l.words[v] = l.words[v].likeBase()
	}
	l.turned = turned
	for lane, v := range turned {
		l.words[v] ^= 1 << lane
	}
	for _, part := range slices.Backward(l.parts) {
		switch {
		case part == nil || len(part.used) == 0:
		case part.goal.kind == paths:
			l.evaluatePaths(part.system.(*reach))
		case part.system != nil:
			l.evaluateEachLane(part)
		default:
			for _, v := range part.used {
				l.words[v] = l.meets(v)
			}
		}
	}
}

// meets returns the lanes in which enough operands of a connective or a count are true.
func (l *lanes) meets(v ilp.Var) (met laneSet) {
	f := l.fact(v)
	switch f.goal.kind {
	case both:
		return l.of(f.operands[0]) & l.of(f.operands[1])
	case either:
		return l.of(f.operands[0]) | l.of(f.operands[1])
	}
	totals := new([baseLane + 1]int64) // at first, how each lane differs from the base
	var common int64
	for i, operand := range f.operands {
		word := l.of(operand)
		weight := f.weight(i)
		if word.has(baseLane) {
			common += weight
			weight = -weight
		}
		for lane := range (word ^ word.likeBase()).all() {
			totals[lane] += weight
		}
	}
	for lane := range totals {
		totals[lane] += common
		if totals[lane] >= f.least || f.goal == l.asked {
			met |= 1 << lane
		}
	}
	l.totals[v] = totals
	l.tick(len(f.operands))
	return met
}

// evaluateEachLane is for a system that knows only points.
func (l *lanes) evaluateEachLane(part *part) {
	l.load(baseLane)
	part.system.evaluate(l.values, part.used)
	for _, v := range part.used {
		l.words[v] = -laneSet(l.values[v])
	}
	for lane := range l.turned {
		l.load(lane)
		part.system.evaluate(l.values, part.used)
		for _, v := range part.used {
			l.words[v] = l.words[v]&^(1<<lane) | laneSet(l.values[v])<<lane
		}
	}
}

// load makes a lane the problem's point of values.
func (l *lanes) load(lane int) {
	plan := l.base
	if lane < len(l.turned) {
		v := l.turned[lane]
		plan = slices.DeleteFunc(slices.Clone(plan), func(other ilp.Var) bool { return other == v })
		if l.words[v].has(lane) {
			plan = append(plan, v)
		}
	}
	l.flip(plan)
	for part := range l.allParts() {
		for _, v := range part.used {
			set(l.values, v, l.words[v].has(lane))
		}
	}
}

// A basin is a node in a flood, which is reach.searchBack in all lanes.
type basin struct {
	reached, gone laneSet
	coming        laneSet // reached in the present step
}

// A wave is the lanes that have just reached a node.
type wave struct {
	node  int32
	lanes laneSet
}

func (l *lanes) evaluatePaths(r *reach) {
	if l.reopenings[r] != nil {
		l.reopenings[r].evaluateIn(l)
		return
	}
	l.flood(r)
	for _, v := range r.used {
		l.words[v] = l.basins[r.nodeOfFact(v)].reached
		if r.blocked {
			l.words[v] = ^l.words[v]
		}
	}
}

func (l *lanes) flood(r *reach) {
	l.basins = slices.Grow(l.basins[:0], len(r.nodes))
	for _, n := range r.nodes {
		l.basins = append(l.basins, basin{gone: l.of(n.gone)})
	}
	var waves, next []wave
	for _, u := range r.ends {
		l.basins[u].reached = ^l.of(r.nodes[u].miss)
		waves = append(waves, wave{u, l.basins[u].reached})
	}
	for steps := 0; steps < r.bound && len(waves) > 0 && l.tick(4*len(waves)); steps++ {
		next = next[:0]
		for _, w := range waves {
			next = l.spread(r, w, next)
		}
		for i, w := range next {
			next[i].lanes = l.basins[w.node].coming
			l.basins[w.node].coming = 0
		}
		waves, next = next, waves
	}
}

// spread takes a wave back along the hops to its node. It appends the nodes that it is the first to reach in this step.
func (l *lanes) spread(r *reach, w wave, next []wave) []wave {
	passing := w.lanes &^ l.basins[w.node].gone
	for i := r.hopsTo[w.node]; i < r.hopsTo[w.node+1]; i++ {
		from := r.hops[i].from
		b := &l.basins[from]
		arriving := passing &^ (b.reached | b.gone)
		if arriving == 0 {
			continue
		}
		for _, blocker := range r.blockersOf(i) {
			arriving &^= l.of(blocker)
		}
		if arriving != 0 && b.coming == 0 {
			next = append(next, wave{node: from})
		}
		b.coming |= arriving
		b.reached |= arriving
	}
	return next
}
