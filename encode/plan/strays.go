package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic"
)

// The members are split just if one is a stray: it is not the first, and has no path to an earlier one. See
// connected.go. A fact that a candidate is a stray has three kinds of rows: it is a member, so is some earlier
// candidate, and each path to such a one is blocked unless that is no member.

// A split is the system of the strays in one direction.
type split struct {
	web
	facts *part
}

func newSplit(p *problem, part *part) *split {
	g := part.goal
	return &split{web: newWeb(p, g, p.groundEverywhere(g.members, true), g.reversed), facts: part}
}

// splits returns the systems of the strays.
func (p *problem) splits() (splits []*split) {
	for part := range p.allParts() {
		if part.goal.kind == strays {
			splits = append(splits, part.system.(*split))
		}
	}
	return splits
}

func (s *split) constant(state logic.State) ilp.Lit {
	u := int(s.nodeOf[state]) - 1
	if u == 0 || u >= len(s.member) {
		return ilp.False
	}
	return unset
}

// strayAt returns the fact of a candidate that is not the first.
func (s *split) strayAt(u int32) ilp.Lit { return s.facts.byState[s.nodes[u].state] }

// evaluate sets only the fact of the first stray, as one is enough.
func (s *split) evaluate(point ilp.Point, facts []ilp.Var) {
	for _, v := range facts {
		point[v] = 0
	}
	u, found := s.firstStray(point, s.membersAt(point))
	if found {
		point[s.strayAt(u).Var()] = 1
	}
}

func (s *split) explain(point ilp.Point, facts []ilp.Var, visit func(ilp.Lit)) {
	visit(s.member[slices.IndexFunc(s.member, point.Has)])
	visit(s.member[s.nodeOfFact(facts[0])])
	s.searchOn(point, facts)
	s.barrier(point, visit)
}

func (s *split) separate(point ilp.Point, facts []ilp.Var, _ bool) (found bool) {
	for _, v := range facts {
		if point[v] <= slight || !s.tick(0) {
			continue
		}
		u := s.nodeOfFact(v)
		if s.cut(point, s.memberRow(u)) || s.cut(point, s.earlierRow(u)) || s.cutOpenPath(point, u) {
			found = true
		}
	}
	return found
}

// memberRow says that a stray is a member.
func (s *split) memberRow(u int32) *ilp.Row { return s.clause(s.strayAt(u), s.member[u:u+1]) }

// earlierRow says that a stray is not the first member.
func (s *split) earlierRow(u int32) *ilp.Row { return s.clause(s.strayAt(u), s.member[:u]) }

// isMemberIfThere reports whether a path that comes to a candidate has surely come to a member.
func (s *split) isMemberIfThere(u int32) bool {
	return s.member[u] == ilp.True || s.member[u] == s.nodes[u].gone.Not()
}

// cutOpenPath gives the solver the lightest path from a candidate to an earlier one, if a point breaks its row.
func (s *split) cutOpenPath(point ilp.Point, u int32) bool {
	s.clearLabels(point)
	for t := range u {
		if s.isMemberIfThere(t) {
			s.labelEnd(t, ilp.False)
		} else {
			s.labelEnd(t, s.member[t].Not())
		}
	}
	s.extendLabels()
	return s.best[u] != 0 && s.cut(point, s.clause(s.strayAt(u), s.pathLits(s.best[u]-1)))
}

// start returns where a flow from a candidate begins: past its own removal, if a member cannot be removed.
func (s *split) start(n *network, u int32) int32 {
	if s.member[u] == s.nodes[u].gone.Not() {
		return n.after(u)
	}
	return n.before(u)
}

// sweep sends a flow from each candidate to the earlier ones. It offers the minimum cuts, and rules out the strays that
// no better plan has.
func (s *split) sweep() {
	if len(s.facts.used) == 0 || s.solver.Done() {
		return
	}
	n := s.probeNetwork()
	var doubtful []int32
	for u := int32(1); int(u) < len(s.member) && !s.solver.Done(); u++ {
		if s.isMemberIfThere(u - 1) {
			n.Merge(n.after(u - 1))
		}
		if !s.isMemberIfThere(u) {
			continue
		}
		packing := s.packPaths(n, u, sink)
		if packing == nil || !s.solver.Refute(s.strayAt(u), packing, nil) {
			doubtful = append(doubtful, u)
		}
	}
	n.Unmerge()
	for _, u := range doubtful {
		if s.solver.Done() || !s.refuteByPairs(n, u) {
			return
		}
	}
}

// packPaths sends a flow from a candidate, and offers its minimum cut. If no better plan can block it all, it returns
// the rows of its paths.
func (s *split) packPaths(n *network, u, to int32) []ilp.Multiple {
	n.Drain()
	sent, cut := n.Push(s.start(n, u), to, s.solver.Spare()+1)
	if cut {
		s.solver.Offer(n.appendPlan(s.solver.Forced()))
	}
	if sent <= s.solver.Spare() || s.solver.Done() {
		return nil
	}
	if s.member[u] != ilp.True {
		s.solver.Require(s.memberRow(u))
	}
	return n.packing(s.start(n, u), to, s.strayAt(u))
}

// refuteByPairs rules out a stray by a flow to each earlier candidate alone, since one of them is a member. The first
// candidates need that: to remove all before them blocks their paths, but splits nothing.
func (s *split) refuteByPairs(n *network, u int32) bool {
	for t := range u {
		if !s.isMemberIfThere(t) || int(u) > maxPaired {
			return false
		}
		packing := s.packPaths(n, u, n.after(t))
		if packing == nil || !s.solver.RefuteBoth(s.strayAt(u), s.member[t], packing) {
			return false
		}
	}
	s.solver.Require(s.earlierRow(u))
	return s.solver.RefuteBySum(s.strayAt(u), nil)
}

// maxPaired bounds the candidates that get a flow to each earlier one.
const maxPaired = 256

// findCheapSplits looks, at the strays of some options, for cubes that split the members and have less than some
// capacity. It reports each with the two members that it parts. The options are in the order of their candidates.
func (s *split) findCheapSplits(
	options []option, capacity func(ilp.Lit) int64, tooMuch int64, report func([]ilp.Lit, ...logic.State),
) {
	if len(options) == 0 || slices.ContainsFunc(s.variable, s.isFact) {
		return
	}
	n := s.newNetwork(capacity, false)
	// try reports whether the flow to a node has shown all that it can: there is no cheap cut, or that is a split.
	try := func(o option, to int32) bool {
		u := s.nodeOfFact(o.fact)
		cube := append(slices.Clone(o.besides), s.member[u])
		need := tooMuch
		for _, l := range cube {
			need -= min(capacity(l), tooMuch)
		}
		n.Drain()
		_, thin := n.Push(s.start(n, u), to, need)
		if !thin {
			return true
		}
		cube = asSet(n.appendBarrier(cube, u))
		for t := range u {
			_, isDenied := slices.BinarySearch(cube, s.member[t].Not())
			if isDenied || n.SourceSide(n.after(t)) {
				continue
			}
			cube = asSet(append(cube, s.member[t]))
			if isConsistent(cube) {
				report(cube, s.nodes[u].state, s.nodes[t].state)
			}
			return true
		}
		return false
	}
	var doubtful []option
	for _, o := range options {
		n.Merge(n.after(s.nodeOfFact(o.fact) - 1))
		if s.tick(0) && !try(o, sink) {
			doubtful = append(doubtful, o)
		}
	}
	n.Unmerge()
	for _, o := range doubtful {
		for t := range min(s.nodeOfFact(o.fact), maxPaired) {
			if s.tick(0) {
				try(o, n.after(t))
			}
		}
	}
}
