package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/internal/graph"
	"sabot/logic"
)

// An example is found by going down from a fact that has the wrong value to an operand that has too, as far as a
// system. An operand that the base lane gets right comes first, since the lane's own switch is then to blame.

// A blame finds the examples of the lanes.
type blame struct {
	*lanes
	wrong bool // the value of the literals that it goes down to
	found [baseLane + 1]*Example
}

// examples returns, by lane, why a literal has some value.
func (l *lanes) examples(root ilp.Lit, value bool) [baseLane + 1]*Example {
	b := &blame{lanes: l, wrong: value}
	turned := laneSet(1)<<len(l.turned) - 1
	left := b.descend(root, b.wrongIn(root)&(turned|1<<baseLane))
	b.record(left, l.goal, l.state)
	return b.found
}

func (b *blame) wrongIn(l ilp.Lit) laneSet {
	if b.wrong {
		return b.of(l)
	}
	return ^b.of(l)
}

// record gives some lanes the example that a goal has the wrong value at a state.
func (b *blame) record(lanes laneSet, g *goal, s logic.State) {
	for lane := range lanes.all() {
		b.found[lane] = &Example{State: s, Formula: g.formula, Holds: g.want == b.wrong}
	}
}

// descend finds examples for some lanes in which a literal is wrong. It returns those that only a switch explains.
func (b *blame) descend(l ilp.Lit, lanes laneSet) laneSet {
	if lanes == 0 || !b.isFact(l) {
		return lanes
	}
	f := b.fact(l.Var())
	if b.partOf(f.goal).system != nil || f.goal.formula.Op == logic.Connected {
		b.record(lanes, f.goal, f.state)
		for lane := range lanes.all() {
			b.detail(b.found[lane], l.Var(), lane)
		}
		return 0
	}
	for _, wrongInBase := range [...]bool{false, true} {
		for i := 0; i < len(f.operands) && lanes != 0; i++ {
			wrong := b.wrongIn(f.operands[i])
			if wrong.has(baseLane) != wrongInBase {
				continue
			}
			left := b.descend(f.operands[i], lanes&wrong)
			if f.goal.kind == counts {
				b.record(left, f.goal.left, f.states[i])
				left = 0
			}
			lanes = lanes&^wrong | left
		}
	}
	return lanes
}

// detail adds to the example of a system's fact what the system knows.
func (b *blame) detail(e *Example, v ilp.Var, lane int) {
	g := b.fact(v).goal
	if g.formula.Op == logic.Connected {
		b.detailConnected(e, g, lane)
		return
	}
	switch system := b.partOf(g).system.(type) {
	case *reach:
		e.CutOff = system.blocked == b.wrong
		if !e.CutOff {
			b.showWalk(e, system, v, lane)
		}
	case *attack:
		e.CutOff = system.blocked == b.wrong
		if !e.CutOff {
			b.load(lane)
			e.State, e.Walk = system.walkFrom(e.State)
		}
	case *nestedRound:
		b.load(lane)
		system.showReply(e, v)
	}
}

// detailConnected names two members that are apart. If all are connected, it shows a walk between two that are apart in
// the base lane.
func (b *blame) detailConnected(e *Example, g *goal, lane int) {
	split := lane
	if e.Holds {
		split = baseLane
	}
	for direction, w := range b.websOf(g) {
		b.load(split)
		members := w.membersAt(b.values)
		stray, found := w.firstStray(b.values, members)
		if !found {
			continue
		}
		isReversed := direction > 0
		if e.Holds {
			b.load(lane)
			e.State, e.Walk = w.walkBetween(stray, members[0], isReversed)
			return
		}
		e.CutOff = true
		e.State = w.nodes[stray].state
		e.From = w.nodes[members[0]].state
		if isReversed || w.isFirstCutOff(b.values, members, stray) {
			e.State, e.From = e.From, e.State
		}
		return
	}
}

// isFirstCutOff reports whether the first member has no path to a stray either, and is in the smaller part of the two.
// It needs the search that firstStray leaves.
func (w web) isFirstCutOff(point ilp.Point, members []int32, stray int32) bool {
	partSize := func() (size int) {
		for _, u := range members {
			if w.search.Reached(u) {
				size++
			}
		}
		return size
	}
	ofFirst := partSize()
	w.searchBack(point, stray)
	return !w.search.Reached(members[0]) && ofFirst < partSize()
}

// websOf returns the webs of a "connected": the one along the arcs, and unless they are links the one against them.
func (p *problem) websOf(g *goal) []web {
	if g.kind == joins {
		return p.partOf(g).system.(*join).webs
	}
	directions := []*goal{g.left}
	if g.left.kind == either {
		directions = []*goal{g.left.left, g.left.right}
	}
	return collect.Map(directions, func(strays *goal) web { return p.partOf(strays).system.(*split).web })
}

// walkBetween returns a walk that the problem's values leave open from one node to another, or in a reversed web from
// the other to the one. It is empty if there is none.
func (w web) walkBetween(u, to int32, isReversed bool) (from logic.State, walk []Step) {
	w.searchBack(w.values, to)
	if !w.search.Reached(u) {
		return w.nodes[u].state, nil
	}
	for at := u; at != to; at = w.search.Parent(at) {
		h := w.hops[w.search.Via(at)]
		end := h.to
		if isReversed {
			end = h.from
		}
		walk = append(walk, Step{Edge: w.switchOf(h.own), To: w.nodes[end].state})
	}
	if isReversed {
		slices.Reverse(walk)
		return w.nodes[to].state, walk
	}
	return w.nodes[u].state, walk
}

// showWalk gives an example a walk that is open in a lane: from the state of a fact, or of one that is as good.
func (l *lanes) showWalk(e *Example, r *reach, v ilp.Var, lane int) {
	var hops []int32
	if l.reopenings[r] != nil {
		hops = l.reopenings[r].walkIn(l, r.nodeOfFact(v), lane)
	}
	if hops == nil {
		l.load(lane)
		r.searchOn(l.values, []ilp.Var{v})
		order := r.search.Order()
		end := slices.IndexFunc(order, func(u int32) bool { return !l.values.Has(r.nodes[u].miss) })
		hops = hopsUpTo(&r.search, order[max(end, 0)]) // there is no end only if the lanes were stopped
	}
	for i, hop := range hops {
		h := r.hops[hop]
		if i == 0 {
			e.State = r.nodes[h.from].state
		}
		e.Walk = append(e.Walk, Step{Edge: r.switchOf(h.own), To: r.nodes[h.to].state})
	}
}

// walkFrom returns one branch of an attack that the problem's values leave open. It begins at the attacker's state if
// the attack needs that, and else at a fact.
func (a *attack) walkFrom(start logic.State) (from logic.State, walk []Step) {
	a.derive(a.values, start)
	a.derivation(a.reachedTargets(a.values)[0])
	from = start
	if !a.search.Reached(start) {
		order := a.search.Order()
		from = order[len(order)-1]
	}
	for s := from; a.search.Via(s) != graph.None; s = a.search.Parent(s) {
		walk = append(walk, Step{Edge: a.switchOf(a.arcs[a.search.Via(s)].own), To: a.search.Parent(s)})
	}
	return from, walk
}

// showReply makes an example that of the opponent's win, after the problem's values.
func (n *nestedRound) showReply(e *Example, v ilp.Var) {
	n.moveTo(n.values)
	reply := n.result(v)
	if !reply.Solved {
		return // the meter has stopped
	}
	n.inner.focus(e.State)
	after := newLanes(n.inner, reply.Plan)
	after.evaluate(nil)
	if n.tick(0) {
		*e = *after.examples(n.inner.root(e.State), true)[baseLane]
		e.Reply = n.inner.changesOf(asSet(reply.Plan))
	}
}
