package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/internal/graph"
)

// To leave one cut out of a large plan opens the same large parts of the graph again and again. Nodes that reach one
// another after the whole plan do so in every lane, and so do those that reach an end. So they are contracted once, and
// the lanes flood what is left. A walk that is then open is pieced together from two searches that all lanes share.

// A reopening evaluates a reach in lanes that have only more open hops than their base.
type reopening struct {
	*reach
	class     []int32 // by node: the one that stands for it, or ended
	ended     int32   // the class of the nodes that reach an end in the base lane
	crossings []crossing
	into      collect.Groups // the crossings by target
	reached   []laneSet      // by class
	queued    []bool         // by class

	hopsOf     map[ilp.Var][]int32 // by switch of the base: the hops that it blocks
	toEnd      graph.Search[int32] // in the base lane
	fromStarts graph.Search[int32] // likewise, from the facts that are starts
}

// A crossing is a hop between two classes.
type crossing struct {
	hop, from int32
	isOpen    bool // in the base lane
}

// reopenWhereApt makes the lanes quicker for the reaches that allow it. From then on only switches of the base may be
// turned. The starts are facts of which any may stand in for another in an example.
func (l *lanes) reopenWhereApt(starts []ilp.Lit) {
	l.flip(l.base)
	for _, r := range l.toBlock() {
		if !r.isBounded() && len(r.variable) == 0 && !l.player.angel {
			l.reopenings[r] = newReopening(r, starts)
		}
	}
}

// newReopening takes the problem's values for the base.
func newReopening(r *reach, starts []ilp.Lit) *reopening {
	o := &reopening{reach: r, ended: int32(len(r.nodes)), hopsOf: map[ilp.Var][]int32{}}
	r.searchBack(r.values)
	o.toEnd, r.search = r.search, o.toEnd
	var open []graph.Arc
	for i, h := range r.hops {
		if o.toEnd.Reached(h.from) {
			continue
		}
		if r.isOpen(r.values, int32(i)) {
			open = append(open, graph.Arc{From: h.from, To: h.to})
			continue
		}
		r.lits = r.appendHop(r.lits[:0], int32(i))
		for _, blocker := range r.lits {
			if r.values.Has(blocker) {
				o.hopsOf[blocker.Var()] = append(o.hopsOf[blocker.Var()], int32(i))
			}
		}
	}
	o.contract(open)
	o.searchFrom(starts)
	r.tick(16 * len(r.hops))
	return o
}

func (o *reopening) contract(open []graph.Arc) {
	o.class = graph.Components(len(o.nodes), open)
	for _, u := range o.toEnd.Order() {
		o.class[u] = o.ended
	}
	for i, h := range o.hops {
		from := o.class[h.from]
		if from != o.ended && from != o.class[h.to] {
			o.crossings = append(o.crossings, crossing{int32(i), from, o.isOpen(o.values, int32(i))})
		}
	}
	o.into = collect.GroupBy(len(o.crossings), len(o.nodes)+1, func(i int32) int32 {
		return o.class[o.hops[o.crossings[i].hop].to]
	})
	o.reached = make([]laneSet, len(o.nodes)+1)
	o.queued = make([]bool, len(o.nodes)+1)
}

// searchFrom follows the open paths from those starts that are facts of this reach, and are cut off.
func (o *reopening) searchFrom(starts []ilp.Lit) {
	var facts []ilp.Var
	for _, l := range starts {
		if o.isFact(l) && o.fact(l.Var()).goal == o.part.goal && !o.toEnd.Reached(o.nodeOfFact(l.Var())) {
			facts = append(facts, l.Var())
		}
	}
	o.searchOn(o.values, facts)
	o.fromStarts, o.search = o.search, o.fromStarts
}

// openIn returns the lanes in which a hop is open.
func (o *reopening) openIn(l *lanes, hop int32) laneSet {
	open := allLanes
	o.lits = o.appendHop(o.lits[:0], hop)
	for _, blocker := range o.lits {
		open &^= l.of(blocker)
	}
	return open
}

func (o *reopening) evaluateIn(l *lanes) {
	clear(o.reached)
	o.reached[o.ended] = allLanes
	queue := []int32{o.ended}
	for next := 0; next < len(queue); next++ {
		to := queue[next]
		o.queued[to] = false
		for _, i := range o.into.Of(to) {
			c := o.crossings[i]
			arriving := o.reached[to] &^ o.reached[c.from]
			if arriving != 0 && !c.isOpen {
				arriving &= o.openIn(l, c.hop)
			}
			o.reached[c.from] |= arriving
			if arriving != 0 && !o.queued[c.from] {
				o.queued[c.from] = true
				queue = append(queue, c.from)
			}
		}
	}
	for _, v := range o.used {
		l.words[v] = ^o.reached[o.class[o.nodeOfFact(v)]]
	}
	o.tick(4*len(queue) + len(o.used))
}

// walkIn returns the hops of a walk from a start to an end that is open in a lane. It returns nil unless the given node
// is a start, and one or two hops of the lane's own switch join the two searches.
func (o *reopening) walkIn(l *lanes, start int32, lane int) []int32 {
	if lane >= len(l.turned) || o.fromStarts.Depth(start) != 0 {
		return nil
	}
	var entry, exit int32 = graph.None, graph.None // the hops that leave the one search, and come to the other
	before := func(i int32) int { return o.fromStarts.Depth(o.hops[i].from) }
	after := func(i int32) int { return o.toEnd.Depth(o.hops[i].to) }
	length := len(o.nodes)
	for _, i := range o.hopsOf[l.turned[lane]] {
		if before(i) == graph.None || !o.openIn(l, i).has(lane) {
			continue
		}
		last := o.exitAfter(l, i, lane)
		if last != graph.None && before(i)+after(last) < length {
			entry, exit = i, last
			length = before(i) + after(last)
		}
	}
	if entry == graph.None {
		return nil
	}
	hops := append(hopsUpTo(&o.fromStarts, o.hops[entry].from), entry, exit)
	for u := o.hops[exit].to; o.toEnd.Via(u) != graph.None; u = o.toEnd.Parent(u) {
		hops = append(hops, o.toEnd.Via(u))
	}
	return slices.Compact(hops)
}

// exitAfter returns a hop that is open in a lane, and leads to a node that reaches an end in the base lane: the given
// one, or one that follows it, as when the lane has a state back. It may be None.
func (o *reopening) exitAfter(l *lanes, hop int32, lane int) int32 {
	to := o.hops[hop].to
	if o.toEnd.Reached(to) {
		return hop
	}
	out := o.out.Of(to)
	i := slices.IndexFunc(out, func(i int32) bool { return o.toEnd.Reached(o.hops[i].to) && o.openIn(l, i).has(lane) })
	if i < 0 {
		return graph.None
	}
	return out[i]
}

// hopsUpTo returns the hops by which a search along them has come to a node.
func hopsUpTo(search *graph.Search[int32], u int32) (hops []int32) {
	for ; search.Via(u) != graph.None; u = search.Parent(u) {
		hops = append(hops, search.Via(u))
	}
	slices.Reverse(hops)
	return hops
}
