package plan

import (
	"cmp"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/logic"
	"sabot/logic/cert"
)

// The members of "connected φ" are the states where φ holds. Take them in the order of cert.Turn. They are connected
// just if each but the first has a path to an earlier one, and a path from one (Even, 1975). So no member is a hub, and
// yet one flow for each will do, which is short as earlier members are near.
//
// This file has what both players' aims share, and the aim to join the members. strays.go has that to split them.

// A web is a region with a node for each state, and the arcs or their opposites for hops. It has no ends and no facts
// of its own.
type web struct {
	*reach
	member     []ilp.Lit // by node
	candidates []int32   // the nodes that may be members, in their order
}

// newWeb takes for each state the literal that says that it is a member.
func newWeb(p *problem, g *goal, member []ilp.Lit, reversed bool) web {
	noFacts := &part{goal: g, byState: slices.Repeat([]ilp.Lit{ilp.False}, len(member))}
	w := web{reach: &reach{problem: p, part: noFacts, blocked: g.kind == strays, bound: unbounded}, member: member}
	var turns []uint64 // each with its node in the lower half
	for s, l := range member {
		if l != ilp.False {
			turns = append(turns, uint64(cert.Turn(logic.State(s)))<<32|uint64(s))
		}
		if isVariable(l) {
			w.variable = append(w.variable, l)
		}
	}
	slices.Sort(turns)
	w.candidates = collect.Map(turns, func(turn uint64) int32 { return int32(turn) })
	w.layOutAll(reversed)
	return w
}

func (w web) layOutAll(reversed bool) {
	states := int32(len(w.member))
	w.nodes = make([]node, states)
	w.nodeOf = make([]int32, states)
	for u := range states {
		w.nodes[u] = node{state: logic.State(u), miss: ilp.True, gone: w.gone(logic.State(u))}
		w.nodeOf[u] = u + 1
	}
	w.hops = make([]hop, 0, len(w.arcs))
	w.blockers = make([]ilp.Lit, 0, len(w.arcs))
	w.hopsTo = make([]int32, states+1)
	for u := range states {
		add := func(i int32, from logic.State) {
			if int32(from) != u {
				w.addHop(i, from, u)
			}
		}
		if reversed {
			for i := w.first[u]; i < w.first[u+1]; i++ {
				add(i, w.arcs[i].to)
			}
		} else {
			for _, i := range w.into.Of(u) {
				add(i, w.arcs[i].from)
			}
		}
		w.hopsTo[u+1] = int32(len(w.hops))
	}
	w.groupHops()
	w.tick(len(w.arcs))
}

// compareTurns orders nodes as the candidates are.
func compareTurns(u, t int32) int {
	return cmp.Compare(cert.Turn(logic.State(u)), cert.Turn(logic.State(t)))
}

// earlier returns the candidates before one.
func (w web) earlier(u int32) []int32 {
	i, _ := slices.BinarySearchFunc(w.candidates, u, compareTurns)
	return w.candidates[:i]
}

// membersAt returns the candidates that a point makes members.
func (w web) membersAt(point ilp.Point) []int32 {
	return slices.DeleteFunc(slices.Clone(w.candidates), func(u int32) bool { return !point.Has(w.member[u]) })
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
	along.orient(len(along.candidates) - 1)
	if p.model.Undirected() {
		return &join{[]web{along}}
	}
	return &join{[]web{along, newWeb(p, g, member, true)}}
}

func (j *join) constant(logic.State) ilp.Lit {
	if len(j.webs[0].candidates) < 2 {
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
		// Ways lead to the first member, so their rows need to know it.
		isOriented := w.oriented != nil && members[0] == w.candidates[0]
		cut := false
		if isOriented {
			cut = web{&w.oriented.reach, w.member, w.candidates}.cutThinCuts(point, v, members, cert.CutRow)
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
