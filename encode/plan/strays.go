package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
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
	if s.member[state] == ilp.False || int32(state) == s.candidates[0] {
		return ilp.False
	}
	return unset
}

// strayAt returns the fact of a candidate that is not the first.
func (s *split) strayAt(u int32) ilp.Lit { return s.facts.byState[u] }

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
	visit(s.member[s.membersAt(point)[0]])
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
func (s *split) earlierRow(u int32) *ilp.Row {
	return s.clause(s.strayAt(u), collect.Map(s.earlier(u), func(t int32) ilp.Lit { return s.member[t] }))
}

// isMemberIfThere reports whether a path that comes to a candidate has surely come to a member.
func (s *split) isMemberIfThere(u int32) bool {
	return s.member[u] == ilp.True || s.member[u] == s.nodes[u].gone.Not()
}

// cutOpenPath gives the solver the lightest path from a candidate to an earlier one, if a point breaks its row.
func (s *split) cutOpenPath(point ilp.Point, u int32) bool {
	s.clearLabels(point)
	for _, t := range s.earlier(u) {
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

// end returns where a flow to a candidate ends if that is supposed to be a member: short of its removal, if a member
// cannot be removed.
func (s *split) end(n *network, t int32) int32 {
	if s.member[t] == s.nodes[t].gone.Not() {
		return n.before(t)
	}
	return n.after(t)
}

// sweep sends a flow from each candidate to the earlier ones. It offers the minimum cuts, and rules out the strays that
// no better plan has.
func (s *split) sweep() {
	if len(s.facts.used) == 0 || s.solver.Done() {
		return
	}
	n := s.probeNetwork()
	var doubtful []int32
	// Where no switch is shared, a flow is what it takes to block its paths, and only a proof needs their rows.
	trustsFlows := !s.proves && !slices.ContainsFunc(s.blockers, s.isShared)
	for i, u := range s.candidates {
		if s.solver.Done() {
			return
		}
		if i > 0 && s.isLeftOut(u) {
			s.solver.Require(s.memberRow(u))
			s.solver.Propagate()
		}
		if !s.isMemberIfThere(u) || s.isLeftOut(u) {
			continue
		}
		if i > 0 && !s.refuteByFlow(n, u, trustsFlows) {
			doubtful = append(doubtful, u)
		}
		n.Merge(n.after(u))
	}
	n.Unmerge()
	for _, u := range doubtful {
		if s.solver.Done() || !s.refuteByPairs(n, u) {
			return
		}
	}
}

// isLeftOut reports whether it is known that no better plan has a candidate for a member.
func (s *split) isLeftOut(u int32) bool { return s.solver.Settled(s.member[u].Not()) }

// refuteByFlow rules out a stray by a flow to the candidates that have been merged.
func (s *split) refuteByFlow(n *network, u int32, trustsFlow bool) bool {
	if !s.outflowsBudget(n, u, sink) {
		return false
	}
	// The switches that a list pins have no pipes. Any other that is forced would be paid for twice.
	if trustsFlow && s.costOf(s.solver.Forced()) == s.costOf(s.forced) {
		s.solver.Require(ilp.Clause(s.strayAt(u).Not()))
		s.solver.Propagate()
		return true
	}
	return s.solver.Refute(s.strayAt(u), s.pathRows(n, u, sink), nil)
}

// outflowsBudget sends a flow from a candidate, and offers its minimum cut. It reports whether the flow is more than a
// better plan can pay for.
func (s *split) outflowsBudget(n *network, u, to int32) bool {
	n.Drain()
	sent, cut := n.Push(s.start(n, u), to, s.solver.Spare()+1)
	if cut {
		s.solver.Offer(n.appendPlan(s.solver.Forced()))
	}
	return sent > s.solver.Spare() && !s.solver.Done()
}

// pathRows takes the flow from a candidate apart. The solver gets the row that makes it a member, too.
func (s *split) pathRows(n *network, u, to int32) []ilp.Multiple {
	if s.member[u] != ilp.True {
		s.solver.Require(s.memberRow(u))
	}
	return n.packing(s.start(n, u), to, s.strayAt(u))
}

// refuteByPairs rules out a stray by a flow to each earlier candidate alone, since one of them is a member. The first
// candidates need that: to remove all before them blocks their paths, but splits nothing.
func (s *split) refuteByPairs(n *network, u int32) bool {
	earlier := s.earlier(u)
	if len(earlier) > maxPaired {
		return false
	}
	for _, t := range earlier {
		if s.isLeftOut(t) {
			continue
		}
		if !s.isMemberIfThere(t) || !s.outflowsBudget(n, u, s.end(n, t)) {
			return false
		}
		if !s.solver.RefuteBoth(s.strayAt(u), s.member[t], s.pathRows(n, u, s.end(n, t))) {
			return false
		}
	}
	s.solver.Require(s.earlierRow(u))
	return s.solver.RefuteBySum(s.strayAt(u), nil)
}

// maxPaired bounds the candidates that get a flow to each earlier one.
const maxPaired = 256

// A cheapSplits looks for cubes that split the members, and that a nested round's player can afford.
type cheapSplits struct {
	*split
	network *network
	tooMuch int64 // capacity
	report  func(cube []ilp.Lit, parted ...logic.State)
}

// find sweeps the strays of some options as split.sweep does.
func (c cheapSplits) find(options []option) {
	slices.SortFunc(options, func(a, b option) int { return compareTurns(c.nodeOfFact(a.fact), c.nodeOfFact(b.fact)) })
	n := c.network
	n.Merge(n.after(c.candidates[0]))
	var doubtful []option
	for _, o := range options {
		if c.tick(0) && !c.try(o, sink) {
			doubtful = append(doubtful, o)
		}
		n.Merge(n.after(c.nodeOfFact(o.fact)))
	}
	n.Unmerge()
	for _, o := range doubtful {
		earlier := c.earlier(c.nodeOfFact(o.fact))
		for i := 0; i < min(len(earlier), maxPaired) && c.tick(0); i++ {
			c.try(o, n.after(earlier[i]))
		}
	}
}

// try sends a flow for an option. It returns false if there is a cheap cut, which leaves no earlier member beyond it.
func (c cheapSplits) try(o option, to int32) bool {
	n := c.network
	u := c.nodeOfFact(o.fact)
	cube := append(slices.Clone(o.besides), c.member[u])
	need := c.tooMuch
	for _, l := range cube {
		need -= min(n.capacity(l), c.tooMuch)
	}
	n.Drain()
	_, thin := n.Push(c.start(n, u), to, need)
	if !thin {
		return true
	}
	cube = asSet(n.appendBarrier(cube, u))
	for _, t := range c.earlier(u) {
		_, isDenied := slices.BinarySearch(cube, c.member[t].Not())
		if isDenied || n.SourceSide(n.after(t)) {
			continue
		}
		cube = asSet(append(cube, c.member[t]))
		if isConsistent(cube) {
			c.report(cube, logic.State(u), logic.State(t))
		}
		return true
	}
	return false
}
