package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic"
	"sabot/logic/cert"
)

// Where every plan must give some states a path, the angel faces a Steiner tree problem. The simplex method is slow to
// get going on those. So shortest paths first give a plan (trees.go), dual ascent gives a bound and rows (ascent.go),
// and the two together rule out most of the links (detours.go). Where the paths are few and long, cuts take very many
// rounds to close in on the bound. Flows reach it sooner (shares.go), and have a search of their own (junctions.go).

// A grove has the spans of the present state.
type grove struct {
	*problem
	spans []*span
	nursery
}

// A span is a region in which each of some nodes needs a path to an end. It sees only what the hops cost, and takes
// whatever else may block them to be open. So its bounds hold, while its plans may be rejected.
type span struct {
	*reach // with ways for its links, if it has any

	grove       *grove
	orientation *orientation // or nil
	starts      []start
	ends        []int32
	origins     []int32 // the nodes that may need a path, which include the starts
	isLoose     bool    // it ignores a bound on the steps

	needs  []ilp.Lit // by hop: its way, or the switch that it lacks, or True
	buys   []ilp.Var // by hop: that switch, or 0
	closed []bool    // by hop: no better plan has it

	tree
}

// A start is a node that needs a path because of a fact, of which its rows may name some states.
type start struct {
	node   int32
	fact   ilp.Lit
	states []logic.State
	prize  int64 // unless it is 0, a plan may do without the path, and gains so much by it; see harvest.go
}

// trySpans gives the solver the plans and bounds of the spans, and then their rows to start from.
func (p *problem) trySpans() {
	if !p.player.angel || p.solver.Done() {
		return
	}
	g := &grove{problem: p}
	g.findSpans()
	if g.spans == nil {
		return
	}
	p.grove = g
	g.plant()
	if p.asked != nil {
		g.harvest()
		return
	}
	only := g.spans[0]
	if len(g.spans) == 1 && len(only.starts) == 1 {
		only.share(nil) // a shortest path is its own bound
	}
	best := g.narrow()
	if len(g.spans) == 1 && best != nil && only.hasLongPaths() {
		only.share(best.heights)
	}
	if p.solver.Done() {
		return
	}
	if !g.isRejected() {
		p.solver.LeavePlans()
	}
	best.keepRows()
}

// findSpans lists the spans that the settled facts give.
func (g *grove) findSpans() {
	for _, r := range g.toKeep() {
		g.addPaths(r)
	}
	for part := range g.allParts() {
		if part.goal.kind != joins || len(part.used) == 0 || !g.solver.Settled(part.used[0].Lit()) {
			continue
		}
		for _, w := range part.system.(*join).webs {
			g.addMembers(w, part.used[0].Lit())
		}
	}
}

func (g *grove) addPaths(r *reach) {
	isLoose := r.loose != nil && g.asked == nil
	if isLoose {
		r = r.loose
	}
	s := &span{reach: r, ends: r.ends, isLoose: isLoose}
	for _, v := range r.used {
		u := r.nodeOfFact(v)
		switch {
		case r.nodes[u].miss != ilp.True:
		case g.solver.Settled(v.Lit()):
			s.starts = append(s.starts, start{node: u, fact: v.Lit()})
		case g.prize(g.fact(v)) > 0:
			s.starts = append(s.starts, start{node: u, fact: v.Lit(), prize: g.prize(g.fact(v))})
		}
	}
	for _, v := range r.all {
		s.origins = append(s.origins, r.nodeOfFact(v))
	}
	g.add(s)
}

// addMembers leads the sure members to the first candidate, if that is one of them.
func (g *grove) addMembers(w web, fact ilp.Lit) {
	first := w.candidates[0]
	s := &span{reach: w.reach, ends: []int32{first}, origins: w.candidates}
	for _, u := range w.candidates[1:] {
		if w.member[first] == ilp.True && w.member[u] == ilp.True {
			states := []logic.State{w.nodes[u].state, w.nodes[first].state}
			s.starts = append(s.starts, start{node: u, fact: fact, states: states})
		}
	}
	g.add(s)
}

// add completes a span and lists it, unless it has no starts.
func (g *grove) add(s *span) {
	if len(s.starts) == 0 {
		return
	}
	s.grove = g
	s.orientation = s.oriented
	if s.orientation != nil {
		s.reach = &s.orientation.reach
	}
	if s.orientation != nil && g.asked == nil { // for a count, no sum needs the ways
		s.orientation.tieAll()
	}
	s.needs = slices.Repeat([]ilp.Lit{ilp.True}, len(s.hops))
	s.buys = make([]ilp.Var, len(s.hops))
	s.closed = make([]bool, len(s.hops))
	for i, h := range s.hops {
		if !s.on[h.own] {
			s.needs[i] = s.blockersOf(int32(i))[0].Not()
			s.buys[i] = h.own
		}
	}
	s.close()
	g.spans = append(g.spans, s)
}

// cost returns what a better plan has yet to pay for a hop that is not closed.
func (s *span) cost(i int32) int64 {
	if s.solver.Holds(s.buys[i].Lit()) {
		return 0
	}
	return max(s.costs[s.buys[i]], 0)
}

// close notes the hops that the solver has ruled out, and returns how many are left.
func (s *span) close() (open int) {
	for i, l := range s.needs {
		s.closed[i] = s.solver.Holds(l.Not())
		if !s.closed[i] {
			open++
		}
	}
	s.tick(len(s.needs))
	return open
}

func (g *grove) close() (open int) {
	for _, s := range g.spans {
		open += s.close()
	}
	return open
}

// cutRow says that a start needs one of some literals, which are those of a cut.
func (s *span) cutRow(from start, lits []ilp.Lit) *ilp.Row {
	kind := cert.ClauseRow
	if s.orientation != nil {
		kind = cert.CutRow
	}
	return withKind(kind, s.clause(from.fact, lits), from.states...)
}

// narrow ascends again for as long as that rules out many hops, since fewer hops give a better bound. It returns the
// ascent with the best bound, or nil if there was nothing to do.
func (g *grove) narrow() (best *ascent) {
	open := g.close()
	for round, futile := 0, 0; futile < 2 && !g.solver.Done(); round++ {
		a := g.ascend(round%2 == 1)
		if best == nil || a.bound > best.bound {
			best = a
		}
		g.growAlong(a)
		g.solver.Bound(a.sum(), 1)
		before := open
		open = g.close()
		futile++
		if 10*open < 9*before {
			futile = 0
		}
	}
	return best
}
