package verify

import (
	"container/heap"
	"errors"
	"iter"
	"math"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// The chosen arcs from a start form a path to an end that repeats no state: see rule_planes_ways.go. Each of its arcs
// has its way true and its own switch on, and no two of them have a way or a switch in common. So if those variables
// have lengths, none negative, then the true ones add up to at least the length of that path. And that is no shorter
// than the shortest path through all the arcs that may be there.

// far stands for every length that is too great to count. To round down to it is safe.
const far = math.MaxInt64

func plus(a, b int64) int64 { return a + min(b, far-a) }

// A routing has the arcs that the paths of one subformula may take.
type routing struct {
	*refutation
	starts, ends []logic.State
	blocked      []bool                // by state: no path goes on from there
	legs         map[direction][][]leg // by state
	ways         []int64               // the subformula's variables
}

// A leg is a named arc, seen from one of its states. Its variables are 0 if the refutation has none.
type leg struct {
	other   logic.State
	way, on int64
}

// routingOf returns nil unless a subformula is about a path, or is a "connected" with a sure first member.
// It leaves nothing assumed.
func (r *refutation) routingOf(path *formula) *routing {
	r.deny()
	if r.routings[path] != nil {
		return r.routings[path]
	}
	g := &routing{refutation: r, blocked: make([]bool, r.model.NumStates())}
	if !g.findMembers(path) && !g.findEnds(path) {
		return nil
	}
	g.findLegs(path)
	r.routings[path] = g
	return g
}

func (g *routing) findMembers(path *formula) bool {
	if !path.isConnected() {
		return false
	}
	for s := range logic.State(len(g.blocked)) {
		if g.holds(path.left, false, s) {
			continue
		}
		g.starts = append(g.starts, s)
		if g.ends == nil || cert.Turn(s) < cert.Turn(g.ends[0]) {
			g.ends = []logic.State{s}
		}
	}
	return g.ends != nil && g.holds(path.left, true, g.ends[0])
}

func (g *routing) findEnds(path *formula) bool {
	isPath := fact{formula: path, value: true}.saysPathExists() || fact{formula: path}.saysPathExists()
	if !isPath || g.model.Gates() != nil {
		return false
	}
	for _, f := range g.facts {
		if f.formula == path {
			g.starts = append(g.starts, f.state)
		}
	}
	for s := range logic.State(len(g.blocked)) {
		blocksPath, isNoEnd := g.operands(path.game, true, s)
		isSureEnd, _ := g.operands(path.game, false, s)
		g.blocked[s] = blocksPath || isSureEnd
		if !isNoEnd {
			g.ends = append(g.ends, s)
		}
	}
	return true
}

func (g *routing) findLegs(path *formula) {
	ways := map[way]int64{}
	switches := map[*toggle]int64{}
	for i, x := range g.switches {
		switches[x] = int64(i + 1)
	}
	for i := range g.lemma.source.Refutation.Ways {
		n := cert.Literal(1 + len(g.switches) + len(g.facts) + i)
		if g.way(n).path == path && ways[g.way(n)] == 0 {
			ways[g.way(n)] = int64(n)
			g.ways = append(g.ways, int64(n))
		}
	}
	g.legs = map[direction][][]leg{along: make([][]leg, len(g.blocked)), against: make([][]leg, len(g.blocked))}
	for s := range logic.State(len(g.blocked)) {
		for _, a := range g.out(s).arcs {
			if !g.blocked[s] && g.mayHave(a) {
				chosen := ways[way{path, s, a.own()}]
				g.legs[along][s] = append(g.legs[along][s], leg{a.to, chosen, switches[a.own()]})
				g.legs[against][a.to] = append(g.legs[against][a.to], leg{s, chosen, switches[a.own()]})
			}
		}
	}
}

// legsAt visits the arcs that lead from a state, or to it. The unnamed ones have no variables.
func (g *routing) legsAt(s logic.State, dir direction) iter.Seq[leg] {
	return func(yield func(leg) bool) {
		for _, l := range g.legs[dir][s] {
			if !yield(l) {
				return
			}
		}
		for t := logic.State(0); g.dense && int(t) < len(g.blocked); t++ {
			from, to := s, t
			if dir == against {
				from, to = t, s
			}
			if !g.blocked[from] && !g.isNamed(from, to) && !yield(leg{other: t}) {
				return
			}
		}
	}
}

// nearest visits the states by their distance from some, or against the arcs to them. This is Dijkstra's algorithm.
func (g *routing) nearest(from []logic.State, dir direction, length func(int64) int64) iter.Seq2[logic.State, int64] {
	return func(yield func(logic.State, int64) bool) {
		best := map[logic.State]int64{}
		var queue arrivals
		arrive := func(s logic.State, distance int64) {
			before, isKnown := best[s]
			if distance < far && (!isKnown || distance < before) {
				best[s] = distance
				heap.Push(&queue, arrival{s, distance})
			}
		}
		for _, s := range from {
			arrive(s, 0)
		}
		for len(queue) > 0 {
			next := heap.Pop(&queue).(arrival)
			if next.distance > best[next.state] {
				continue
			}
			if !yield(next.state, next.distance) {
				return
			}
			for l := range g.legsAt(next.state, dir) {
				arrive(l.other, plus(next.distance, plus(length(l.way), length(l.on))))
			}
		}
	}
}

// checkDistance returns the inequality that a row's true literals are as long as the shortest path that its fact needs.
func (r *refutation) checkDistance(row cert.Row) (*inequality, error) {
	if row.Fact == 0 || !hasWeights(row) {
		return nil, errors.New("it needs a fact, and for each literal a weight that is not negative")
	}
	f := r.fact(row.Fact)
	g := r.routingOf(f.formula)
	if g == nil || !f.saysPathExists() && !(f.isConnected() && f.value) {
		return nil, errors.New("it needs the fact that a path exists, or that members are connected")
	}
	start, ends := f.state, g.ends
	if f.isConnected() {
		members := r.statesOf(row)
		if len(members) != 2 || !r.holds(f.left, true, members[0]) || !r.holds(f.left, true, members[1]) {
			return nil, errors.New("it needs two sure members")
		}
		if members[1] != g.ends[0] && slices.ContainsFunc(row.Literals, r.isWay) {
			return nil, errors.New("ways lead only to the first member")
		}
		start, ends = members[0], members[1:]
	}
	terms, least := g.measure(row, start, ends)
	q := atLeast(least, row.Fact, nil, nil)
	q.terms = append(terms, q.terms...)
	return q, nil
}

// checkOnward is checkDistance for the path that a true way begins. A state has at most one true way, so the length can
// be asked of each that the row lists.
func (r *refutation) checkOnward(row cert.Row) (*inequality, error) {
	if len(row.Literals) == 0 || !r.isWay(row.Literals[0]) || !hasWeights(row) {
		return nil, errors.New("it needs a way first, and for each literal a weight that is not negative")
	}
	first := r.way(row.Literals[0])
	g := r.routingOf(first.path)
	if g == nil {
		return nil, errNoRouting
	}
	terms, least := g.measure(row, first.from, g.ends)
	asked := map[way]bool{}
	for _, n := range row.Literals {
		if r.isWay(n) && r.way(n).path == first.path && r.way(n).from == first.from && !asked[r.way(n)] {
			asked[r.way(n)] = true
			terms = append(terms, cert.Multiple{-least, int64(n)})
		}
	}
	return &inequality{terms: terms}, nil
}

var errNoRouting = errors.New("its subformula must be about paths, or have a sure first member")

func hasWeights(row cert.Row) bool {
	isNegative := func(weight int64) bool { return weight < 0 }
	return len(row.Weights) == len(row.Literals) && !slices.ContainsFunc(row.Weights, isNegative)
}

// measure returns a row's literals with their weights, and by those the distance from a state to some sorted ends.
func (g *routing) measure(row cert.Row, start logic.State, ends []logic.State) (terms []cert.Multiple, least int64) {
	weights := map[int64]int64{}
	for i, n := range row.Literals {
		weights[int64(n)] = row.Weights[i]
		terms = append(terms, cert.Multiple{row.Weights[i], int64(n)})
	}
	for s, distance := range g.nearest([]logic.State{start}, along, func(v int64) int64 { return weights[v] }) {
		_, isEnd := slices.BinarySearch(ends, s)
		if isEnd {
			return terms, distance
		}
	}
	return terms, far
}

// detours returns the ways of a subformula that must be false, because on each path through one from a start to an
// end, the variables lose more than some slack by being true.
func (r *refutation) detours(subformula int, loss func(int64) int64, slack int64) ([]int64, error) {
	g := r.routingOf(r.subformulas[subformula])
	if g == nil {
		return nil, errNoRouting
	}
	toEnd := slices.Repeat([]int64{far}, len(g.blocked))
	for s, distance := range g.nearest(g.ends, against, loss) {
		toEnd[s] = distance
	}
	mayBeTrue := map[int64]bool{}
	for s, distance := range g.nearest(g.starts, along, loss) {
		for _, l := range g.legs[along][s] {
			through := plus(plus(distance, toEnd[l.other]), plus(loss(l.way), loss(l.on)))
			if through <= slack {
				mayBeTrue[l.way] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(g.ways), func(v int64) bool { return mayBeTrue[v] }), nil
}

// arrivals are a heap with the least distance on top.
type arrivals []arrival

type arrival struct {
	state    logic.State
	distance int64
}

func (h arrivals) Len() int           { return len(h) }
func (h arrivals) Less(i, j int) bool { return h[i].distance < h[j].distance }
func (h arrivals) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *arrivals) Push(a any)        { *h = append(*h, a.(arrival)) }

func (h *arrivals) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
