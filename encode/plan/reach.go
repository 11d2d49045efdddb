package plan

import (
	"math"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/internal/graph"
	"sabot/logic"
	"sabot/logic/cert"
)

// unbounded is the bound of a path that may be of any length.
const unbounded = math.MaxInt32

// A reach is the system of a goal about paths. Each piece of a path, be it an arc, a state or the path's end, has
// literals that block it. A player who wants no path must make one of them true on every path, and one who wants a path
// must leave some piece of every cut without a true one.
//
// It works on the region of the states and arcs that lie on some path from a fact's state, within the bound. Its nodes
// are numbered by their distance from the ends.
type reach struct {
	*problem
	*part
	blocked bool // as in the part's goal
	bound   int  // likewise

	misses []ilp.Lit // by state: the path cannot end there
	stops  []ilp.Lit // by state: the path cannot go on from there; nil if it always can
	toEnd  graph.Search[logic.State]

	// The region.
	nodes    []node
	nodeOf   []int32        // by state, from 1
	ends     []int32        // the nodes where a path may end
	hops     []hop          // by target
	hopsTo   []int32        // by node: the first hop to it
	out      collect.Groups // the hops by source
	blockers []ilp.Lit      // of all hops
	variable []ilp.Lit      // the operands' literals that are not constant

	// Scratch space.
	search graph.Search[int32]
	lits   []ilp.Lit

	labelling               // see paths.go
	opposite   []int32      // see opposites
	experience *experience  // see states.go
	oriented   *orientation // see orient.go
	loose      *reach       // see loosen
	probes     *network     // see probeNetwork
}

func (r *reach) isBounded() bool { return r.bound != unbounded }

// A node is a state of the region.
type node struct {
	state logic.State
	miss  ilp.Lit // a path cannot end here
	gone  ilp.Lit // the state is removed
}

// A hop is an arc of the region.
type hop struct {
	from, to    int32
	own         ilp.Var
	blockersEnd int32
}

func newReach(p *problem, part *part) *reach {
	g := part.goal
	r := &reach{problem: p, part: part, blocked: g.blocked, bound: g.bound}
	r.misses = p.groundEverywhere(g.right, g.blocked)
	if g.left != nil {
		r.stops = p.groundEverywhere(g.left, g.blocked)
	}
	r.searchFromEnds()
	return r
}

// searchFromEnds finds the states from which some plan may leave a path within the bound.
func (r *reach) searchFromEnds() {
	r.toEnd.Start(len(r.misses))
	for s, miss := range r.misses {
		if miss != ilp.True {
			r.toEnd.Visit(logic.State(s), graph.None)
		}
	}
	for t := range r.toEnd.All() {
		if r.toEnd.Depth(t) >= r.bound {
			break
		}
		for _, i := range r.into.Of(int32(t)) {
			s := r.arcs[i].from
			if r.stop(s) != ilp.True {
				r.toEnd.Visit(s, i)
			}
		}
	}
}

func (r *reach) stop(s logic.State) ilp.Lit {
	if r.stops == nil {
		return ilp.False
	}
	return r.stops[s]
}

func (r *reach) constant(s logic.State) ilp.Lit {
	alwaysEndsHere := r.misses[s] == ilp.False
	if !alwaysEndsHere && r.toEnd.Reached(s) {
		return unset
	}
	hasPath := alwaysEndsHere
	if hasPath == r.blocked {
		return ilp.False
	}
	return ilp.True
}

// layOut builds the region, once all facts are known.
func (r *reach) layOut() {
	var fromFacts graph.Search[logic.State]
	fromFacts.Start(len(r.misses))
	for _, v := range r.all {
		fromFacts.Visit(r.fact(v).state, graph.None)
	}
	hops := 0
	for s := range fromFacts.All() {
		for _, a := range r.arcs[r.first[s]:r.first[s+1]] {
			if r.isOnAPath(a, &fromFacts) {
				fromFacts.Visit(a.to, graph.None)
				hops++
			}
		}
	}
	r.layOutNodes(&fromFacts)
	r.layOutHops(&fromFacts, hops)
	r.tick(len(r.arcs))
	r.orient(len(r.all))
	r.loosen()
}

// loosen gives an angel who must join many states within a bound the same reach without it. A path within the bound is
// one of those, so their rows hold. They have ways and shares, which make their bound far better unless the paths must
// be short.
func (r *reach) loosen() {
	if !r.isBounded() || !r.joinsMany(len(r.all)) {
		return
	}
	r.loose = &reach{problem: r.problem, part: r.part, bound: unbounded, misses: r.misses, stops: r.stops}
	r.loose.searchFromEnds()
	r.loose.layOut()
}

// isOnAPath reports whether a path from a fact's state, having come to an arc, may need it to end within the bound.
func (r *reach) isOnAPath(a arc, fromFacts *graph.Search[logic.State]) bool {
	if a.from == a.to || !r.toEnd.Reached(a.to) {
		return false
	}
	goesOn := r.misses[a.from] != ilp.False && r.stop(a.from) != ilp.True
	return goesOn && fromFacts.Depth(a.from)+1+r.toEnd.Depth(a.to) <= r.bound
}

func (r *reach) layOutNodes(fromFacts *graph.Search[logic.State]) {
	r.nodeOf = make([]int32, len(r.misses))
	r.nodes = make([]node, 0, len(fromFacts.Order()))
	for _, s := range r.toEnd.Order() {
		if !fromFacts.Reached(s) {
			continue
		}
		if r.misses[s] != ilp.True {
			r.ends = append(r.ends, int32(len(r.nodes)))
		}
		r.nodes = append(r.nodes, node{state: s, miss: r.misses[s], gone: r.gone(s)})
		r.nodeOf[s] = int32(len(r.nodes))
		for _, l := range [...]ilp.Lit{r.misses[s], r.stop(s)} {
			if isVariable(l) {
				r.variable = append(r.variable, l)
			}
		}
	}
}

func (r *reach) layOutHops(fromFacts *graph.Search[logic.State], count int) {
	r.hops = make([]hop, 0, count)
	r.blockers = make([]ilp.Lit, 0, count)
	r.hopsTo = make([]int32, len(r.nodes)+1)
	for to, n := range r.nodes {
		for _, i := range r.into.Of(int32(n.state)) {
			a := r.arcs[i]
			if r.nodeOf[a.from] == 0 || !r.isOnAPath(a, fromFacts) {
				continue
			}
			r.addHop(i, a.from, int32(to))
		}
		r.hopsTo[to+1] = int32(len(r.hops))
	}
	r.groupHops()
}

// addHop adds a hop for an arc, from one of its states to a node.
func (r *reach) addHop(i int32, from logic.State, to int32) {
	for _, v := range r.needsOf(i) {
		r.blockers = append(r.blockers, r.off(v))
	}
	r.blockers = appendLits(r.blockers, r.stop(from))
	h := hop{from: r.nodeOf[from] - 1, to: to, own: r.arcs[i].own, blockersEnd: int32(len(r.blockers))}
	r.hops = append(r.hops, h)
}

func (r *reach) groupHops() {
	r.out = collect.GroupBy(len(r.hops), len(r.nodes), func(i int32) int32 { return r.hops[i].from })
}

func (r *reach) operands(visit func(ilp.Lit)) {
	for _, l := range r.variable {
		visit(l)
	}
}

func (r *reach) nodeOfFact(v ilp.Var) int32 { return r.nodeOf[r.fact(v).state] - 1 }

// blockersOf returns the literals that block a hop, but for those of its nodes.
func (r *reach) blockersOf(i int32) []ilp.Lit {
	start := int32(0)
	if i > 0 {
		start = r.hops[i-1].blockersEnd
	}
	return r.blockers[start:r.hops[i].blockersEnd]
}

// appendHop appends all the literals that block a hop.
func (r *reach) appendHop(lits []ilp.Lit, i int32) []ilp.Lit {
	return appendLits(append(lits, r.blockersOf(i)...), r.nodes[r.hops[i].from].gone, r.nodes[r.hops[i].to].gone)
}

// isOpen reports whether a whole point leaves a hop unblocked.
func (r *reach) isOpen(point ilp.Point, i int32) bool {
	for _, l := range r.blockersOf(i) {
		if point.Has(l) {
			return false
		}
	}
	if r.removal == nil {
		return true
	}
	return !point.Has(r.nodes[r.hops[i].from].gone) && !point.Has(r.nodes[r.hops[i].to].gone)
}

// searchBack finds the nodes from which an open path leads to an end, or to one of some more nodes.
func (r *reach) searchBack(point ilp.Point, more ...int32) {
	r.search.Start(len(r.nodes), more...)
	for _, u := range r.ends {
		if !point.Has(r.nodes[u].miss) {
			r.search.Visit(u, graph.None)
		}
	}
	for u := range r.search.All() {
		if r.search.Depth(u) >= r.bound {
			break
		}
		for i := r.hopsTo[u]; i < r.hopsTo[u+1]; i++ {
			from := r.hops[i].from
			if !r.search.Reached(from) && r.isOpen(point, i) {
				r.search.Visit(from, i)
			}
		}
	}
	r.tick(4 * len(r.search.Order()))
}

// searchOn follows the open paths from the states of some facts, and reports whether one comes to an end.
func (r *reach) searchOn(point ilp.Point, facts []ilp.Var) bool {
	r.search.Start(len(r.nodes))
	for _, v := range facts {
		r.search.Visit(r.nodeOfFact(v), graph.None)
	}
	defer func() { r.tick(4 * len(r.search.Order())) }()
	for u := range r.search.All() {
		if !point.Has(r.nodes[u].miss) {
			return true
		}
		for _, i := range r.out.Of(u) {
			to := r.hops[i].to
			if !r.search.Reached(to) && r.inTime(u, to) && r.isOpen(point, i) {
				r.search.Visit(to, i)
			}
		}
	}
	return false
}

// inTime reports whether a path that searchOn has followed to a node can go on to another and end within the bound.
func (r *reach) inTime(from, to int32) bool {
	return !r.isBounded() || r.search.Depth(from)+1+r.toEnd.Depth(r.nodes[to].state) <= r.bound
}

func (r *reach) evaluate(point ilp.Point, facts []ilp.Var) {
	if r.recall(point, facts) {
		return
	}
	if len(facts) == 1 {
		set(point, facts[0], r.searchOn(point, facts) != r.blocked)
		return
	}
	r.searchBack(point)
	for _, v := range facts {
		set(point, v, r.search.Reached(r.nodeOfFact(v)) != r.blocked)
	}
}

// barrier visits true literals that block all paths from the states of some facts, after searchOn has found none open.
func (r *reach) barrier(point ilp.Point, visit func(ilp.Lit)) {
	for _, u := range r.search.Order() {
		visit(r.nodes[u].miss)
		for _, i := range r.out.Of(u) {
			to := r.hops[i].to
			isShorter := r.isBounded() && r.search.Depth(u)+1 < r.search.Depth(to)
			wouldGain := !r.search.Reached(to) || isShorter
			if wouldGain && r.inTime(u, to) {
				r.lits = r.appendHop(r.lits[:0], i)
				visit(r.strongest(point, r.lits))
			}
		}
	}
}

func (r *reach) explain(point ilp.Point, facts []ilp.Var, visit func(ilp.Lit)) {
	if r.blocked {
		r.searchOn(point, facts)
		r.barrier(point, visit)
		return
	}
	r.searchBack(point)
	done := map[int32]bool{}
	for _, v := range facts {
		r.explainPath(r.nodeOfFact(v), done, visit)
	}
}

// explainPath visits the literals that keep open the path which searchBack has found from a node, up to one that is
// done.
func (r *reach) explainPath(u int32, done map[int32]bool, visit func(ilp.Lit)) {
	for ; u != graph.None && !done[u]; u = r.search.Parent(u) {
		done[u] = true
		r.lits = append(r.lits[:0], r.nodes[u].miss)
		i := r.search.Via(u)
		if i != graph.None {
			r.lits = r.appendHop(r.lits[:0], i)
		}
		for _, l := range r.lits {
			visit(l.Not())
		}
	}
}

func (r *reach) separate(point ilp.Point, facts []ilp.Var, whole bool) bool {
	if r.blocked {
		return r.cutOpenPaths(point)
	}
	facts = slices.DeleteFunc(slices.Clone(facts), func(v ilp.Var) bool { return point[v] < slight })
	found := r.oriented != nil && r.oriented.cutThinCuts(point, facts)
	if !found && (r.oriented == nil || whole) {
		found = r.cutThinCuts(point, facts, cert.ClauseRow)
	}
	if found && !r.isBounded() {
		return true
	}
	if r.loose != nil && r.loose.oriented != nil && r.loose.oriented.cutThinCuts(point, facts) {
		found = true
	}
	return r.cutBarriers(point, facts) || found
}

// cutBarriers rounds a point, and says of each fact that then has no path within the bound that its barrier must open.
// Unlike a flow, it sees the bound.
func (r *reach) cutBarriers(point ilp.Point, facts []ilp.Var) (found bool) {
	r.searchBack(point)
	facts = slices.DeleteFunc(facts, func(v ilp.Var) bool { return r.search.Reached(r.nodeOfFact(v)) })
	for _, v := range facts[:min(len(facts), maxRowsAtOnce)] {
		var opened []ilp.Lit
		r.searchOn(point, []ilp.Var{v})
		r.barrier(point, func(l ilp.Lit) { opened = append(opened, l.Not()) })
		if r.cut(point, r.clause(v.Lit(), opened)) {
			found = true
		}
	}
	return found
}
