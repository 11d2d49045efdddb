package plan

import (
	"cmp"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic"
	"sabot/logic/cert"
)

// The members of "connected φ" are the states where φ holds. Take them in the order of cert.Turn. They are connected
// just if each but the first has a path to an earlier one, and a path from one (Even, 1975). So no member is a hub, and
// yet one flow for each will do, which is short as earlier members are near.
//
// This file has what both players' aims share, and the aim to join the members. strays.go has that to split them.

// A web is a region of all the states, with the arcs or their opposites for hops. It has no ends and no facts of its
// own. Its first nodes are the candidates, which may be members, in their order.
type web struct {
	*reach
	member []ilp.Lit // by candidate
}

// newWeb takes for each state the literal that says that it is a member.
func newWeb(p *problem, g *goal, member []ilp.Lit, reversed bool) web {
	noFacts := &part{goal: g, byState: slices.Repeat([]ilp.Lit{ilp.False}, len(member))}
	w := web{reach: &reach{problem: p, part: noFacts, blocked: g.kind == strays, bound: unbounded}}
	var candidates, others []logic.State
	for s, l := range member {
		if l == ilp.False {
			others = append(others, logic.State(s))
		} else {
			candidates = append(candidates, logic.State(s))
		}
	}
	slices.SortFunc(candidates, func(s, t logic.State) int { return cmp.Compare(cert.Turn(s), cert.Turn(t)) })
	w.member = make([]ilp.Lit, len(candidates))
	for u, s := range candidates {
		w.member[u] = member[s]
	}
	w.variable = slices.DeleteFunc(slices.Clone(w.member), func(l ilp.Lit) bool { return !isVariable(l) })
	w.layOutAll(append(candidates, others...), reversed)
	return w
}

func (w web) layOutAll(states []logic.State, reversed bool) {
	w.nodes = make([]node, len(states))
	w.nodeOf = make([]int32, len(states))
	for u, s := range states {
		w.nodes[u] = node{state: s, miss: ilp.True, gone: w.gone(s)}
		w.nodeOf[s] = int32(u + 1)
	}
	w.hops = make([]hop, 0, len(w.arcs))
	w.blockers = make([]ilp.Lit, 0, len(w.arcs))
	w.hopsTo = make([]int32, len(states)+1)
	for u, s := range states {
		add := func(i int32, from logic.State) {
			if from != s {
				w.addHop(i, from, int32(u))
			}
		}
		if reversed {
			for i := w.first[s]; i < w.first[s+1]; i++ {
				add(i, w.arcs[i].to)
			}
		} else {
			for _, i := range w.into.Of(int32(s)) {
				add(i, w.arcs[i].from)
			}
		}
		w.hopsTo[u+1] = int32(len(w.hops))
	}
	w.groupHops()
	w.tick(len(w.arcs))
}

// membersAt returns the candidates that a point makes members.
func (w web) membersAt(point ilp.Point) (members []int32) {
	for u, l := range w.member {
		if point.Has(l) {
			members = append(members, int32(u))
		}
	}
	return members
}

// firstStray returns the first of some members from which no open path leads to the first of all, if there is one.
// It leaves the search of those paths.
func (w web) firstStray(point ilp.Point, members []int32) (int32, bool) {
	if len(members) < 2 {
		return 0, false
	}
	w.searchBack(point, members[0])
	for _, u := range members {
		if !w.search.Reached(u) {
			return u, true
		}
	}
	return 0, false
}

// A join is the system of the goal that the members are connected. It has one fact.
type join struct {
	webs []web // along the arcs, and unless they are links against them
}

func newJoin(p *problem, g *goal) *join {
	member := p.groundEverywhere(g.left, false)
	along := newWeb(p, g, member, false)
	along.orient(len(along.member) - 1)
	if p.model.Undirected() {
		return &join{[]web{along}}
	}
	return &join{[]web{along, newWeb(p, g, member, true)}}
}

func (j *join) constant(logic.State) ilp.Lit {
	if len(j.webs[0].member) < 2 {
		return ilp.True
	}
	return unset
}

func (j *join) operands(visit func(ilp.Lit)) { j.webs[0].operands(visit) }

func (j *join) evaluate(point ilp.Point, facts []ilp.Var) {
	members := j.webs[0].membersAt(point)
	isSplit := slices.ContainsFunc(j.webs, func(w web) bool {
		_, found := w.firstStray(point, members)
		return found
	})
	set(point, facts[0], !isSplit)
}

func (j *join) explain(point ilp.Point, _ []ilp.Var, visit func(ilp.Lit)) {
	for _, l := range j.webs[0].member {
		if !point.Has(l) {
			visit(l.Not())
		}
	}
	members := j.webs[0].membersAt(point)
	if len(members) < 2 {
		return
	}
	for _, w := range j.webs {
		w.searchBack(point, members[0])
		done := map[int32]bool{}
		for _, u := range members {
			w.explainPath(u, done, visit)
		}
	}
}

func (j *join) separate(point ilp.Point, facts []ilp.Var, whole bool) (found bool) {
	v := facts[0]
	members := j.webs[0].membersAt(point)
	if point[v] < slight || len(members) < 2 {
		return false
	}
	for _, w := range j.webs {
		isOriented := w.oriented != nil && members[0] == 0 // ways lead to the first member, so that must be known
		cut := false
		if isOriented {
			cut = web{&w.oriented.reach, w.member}.cutThinCuts(point, v, members, cert.CutRow)
			w.oriented.tie()
		}
		if !cut && (!isOriented || whole) {
			cut = w.cutThinCuts(point, v, members, cert.ClauseRow)
		}
		found = found || cut
	}
	return found
}

// cutThinCuts finds the cuts between the first member and each other that a point leaves less open than the fact asks.
// It sweeps the members as reach.cutThinCuts does.
func (w web) cutThinCuts(point ilp.Point, v ilp.Var, members []int32, kind cert.RowKind) (found bool) {
	n := w.newNetwork(func(l ilp.Lit) int64 { return int64(full * point.Of(l.Not())) }, false)
	first := members[0]
	n.Merge(n.after(first))
	for _, u := range members[1:] {
		asked := point[v] - point.Of(w.member[first].Not()) - point.Of(w.member[u].Not())
		n.Drain()
		_, thin := n.Push(n.before(u), sink, int64(full*(asked-slight)))
		if thin {
			w.lits = n.appendBarrier(append(w.lits[:0], w.member[first], w.member[u]), u)
			for i, l := range w.lits {
				w.lits[i] = l.Not()
			}
			if w.cut(point, withKind(kind, w.clause(v.Lit(), w.lits), w.nodes[u].state, w.nodes[first].state)) {
				found = true
			}
		}
		n.Merge(n.before(u))
		if !w.tick(0) {
			break
		}
	}
	return found
}
