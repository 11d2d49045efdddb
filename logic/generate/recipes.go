package generate

import (
	"slices"

	"sabot/internal/graph"
	"sabot/logic"
)

// A Network is a kind of graph that one meets in practice. Its edges are arcs; all but attack have both directions.
type Network struct {
	Name, About string
	seeded      bool
	draw        func(b *sketch, n int)
}

// Networks returns the graphs on which the recipes are asked.
func Networks() []Network {
	return []Network{
		{"grid", "a square grid", false, func(b *sketch, n int) { b.lattice(roundedRoot(n), 1) }},
		{"ring", "a ring in which each state is joined to the next two", false, ring},
		{"geo", "points in a square, joined when they are close, about 7 to each", true, geometric},
		{"scalefree", "each new state is joined to 3 older ones, and prefers the well connected", true, scaleFree},
		{"attack", "layers of hosts, with exploits of cost 1 to 3 forwards and sideways, and one target", true, layered},
	}
}

// A Recipe is a question about a network. Its atom x holds in the state furthest from the start, and y half as far.
type Recipe struct {
	Name, About  string
	formula      string
	demon, angel logic.Cost
	needs        needs
}

// needs are what a recipe adds to its network.
type needs uint8

const (
	loops       needs = 1 << iota // the traveller may wait
	anyPair                       // every missing pair costs 1
	manyTargets                   // x also holds in one state in twenty
)

// Recipes returns the questions that are asked of the networks.
func Recipes() []Recipe {
	const u = logic.Unit
	return []Recipe{
		{"guard", "keep the traveller from x", "<demon $d> G !x", u, 0, loops},
		{"guardmany", "the same, with x in one state in twenty", "<demon $d> G !x", u, 0, loops | manyTargets},
		{"leastguard", "the least budget that keeps her from x", "<demon ?> G !x", 0, 0, loops},
		{"cut", "cut her off from x in one round", "<demon $d> X AG !x", 3 * u, 0, loops},
		{"leastcut", "the least such cut", "<demon ?> X AG !x", 0, 0, loops},
		{"robust", "y stays reachable after any one round of failures", "[demon $d] X EF y", 2 * u, 0, loops},
		{"leastrobust", "the least failure that cuts y off", "[demon ?] X EF y", 0, 0, loops},
		{"service", "keep her from x, and y reachable", "<demon $d> G (!x & E(!x U y))", 2 * u, 0, loops},
		{"drive", "drive her to y", "<demon $d> F y", u, 0, 0},
		{"deadline", "drive her to y within 30 rounds", "<demon $d> F<=30 y", 2 * u, 0, 0},
		{"repair", "a crew that mends edges keeps y reachable", "<angel $a vs demon $d> G EF y", u, u, 0},
		{"repairany", "the same, for a crew that may also build", "<angel $a vs demon $d> G EF y", u, u, anyPair},
		{"duel", "keep her from x while the angel mends", "<demon $d vs angel $a> G !x", 2 * u, u, loops},
		{"escort", "both players steer her past x to y", "<angel $a, demon $d> (!x U y)", u, u, anyPair},
		{"obstruct", "keep her from x with cuts that last for one step", "<obstruct $d> G !x", 2 * u, 0, loops},
	}
}

// On returns the family NETWORK-RECIPE, whose size is about its number of states.
func (r Recipe) On(network Network) Family {
	return Family{
		Name: network.Name + "-" + r.Name, About: r.About + ", in " + network.About,
		Size: 16, MinSize: 5, MaxSize: 1_000_000,
		Demon: r.demon, Angel: r.angel, Seeded: network.seeded || r.needs&manyTargets != 0,
		formula: r.formula,
		draw: func(b *sketch, n int) {
			network.draw(b, n)
			r.furnish(b)
		},
	}
}

// furnish gives a network its atoms, and what the recipe needs. A network may have marked x itself.
func (r Recipe) furnish(b *sketch) {
	order := nearestFirst(new(graph.Search[logic.State]), b.successors(), 0)
	b.atoms["y"] = []logic.State{order[len(order)/2]}
	if b.atoms["x"] == nil {
		b.atoms["x"] = []logic.State{order[len(order)-1]}
	}
	if r.needs&manyTargets != 0 {
		far := order[len(order)/4:]
		for _, i := range b.Perm(len(far))[:len(order)/20] {
			b.atoms["x"] = append(b.atoms["x"], far[i])
		}
	}
	for s, next := range b.successors() {
		if r.needs&loops != 0 || next == nil {
			b.loop(s)
		}
	}
	b.more.AbsentCost = logic.Inf
	if r.needs&anyPair != 0 {
		b.more.AbsentCost = logic.Unit
	}
}

func (b *sketch) successors() [][]logic.State {
	next := make([][]logic.State, b.states)
	for _, e := range b.edges {
		next[e.From] = append(next[e.From], e.To)
	}
	return next
}

// nearestFirst returns the states that can be reached from one. The result lasts until the search is used again.
func nearestFirst(search *graph.Search[logic.State], successors [][]logic.State, from logic.State) []logic.State {
	search.Start(len(successors), from)
	for s := range search.All() {
		for _, t := range successors[s] {
			search.Visit(t, graph.None)
		}
	}
	return search.Order()
}

func (b *sketch) both(s, t int) {
	b.edge(s, t, 1)
	b.edge(t, s, 1)
}

func ring(b *sketch, n int) {
	b.states = n
	for s := range n {
		b.both(s, (s+1)%n)
		b.both(s, (s+2)%n)
	}
}

// geometric keeps the largest component. Its points are found through cells as wide as the radius.
func geometric(b *sketch, n int) {
	radius := root(7 * side * side / 22 * 7 / int64(n)) // π is about 22/7
	points, cells := b.points(n), map[point][]int{}
	near := make([][]logic.State, n)
	for s, p := range points {
		cell := point{p.x / radius, p.y / radius}
		for i := range int64(9) {
			for _, t := range cells[point{cell.x + i/3 - 1, cell.y + i%3 - 1}] {
				if p.squaredDistance(points[t]) <= radius*radius {
					near[s], near[t] = append(near[s], logic.State(t)), append(near[t], logic.State(s))
				}
			}
		}
		cells[cell] = append(cells[cell], s)
	}
	var search graph.Search[logic.State]
	var largest []logic.State
	number := slices.Repeat([]int{-1}, n) // within the state's component
	for s := range n {
		if number[s] >= 0 {
			continue
		}
		component := nearestFirst(&search, near, logic.State(s))
		for i, t := range component {
			number[t] = i
		}
		if len(component) > len(largest) {
			largest = slices.Clone(component)
		}
	}
	b.states = len(largest)
	for _, s := range largest {
		for _, t := range near[s] {
			b.edge(number[s], number[t], 1)
		}
	}
}

// scaleFree is the model of Barabási and Albert. The traveller starts at the newest state.
func scaleFree(b *sketch, n int) {
	const degree = 3
	b.states = n
	var ends []int // each state as often as it has edges
	for s := n - 2; s >= 0; s-- {
		var older []int
		for len(older) < min(degree, n-1-s) {
			t := s + 1 + len(older)
			if n-1-s > degree {
				t = b.oneOf(ends...)
			}
			if !slices.Contains(older, t) {
				older = append(older, t)
			}
		}
		for _, t := range older {
			b.both(s, t)
			ends = append(ends, s, t)
		}
	}
}

func layered(b *sketch, n int) {
	width := max(3, roundedRoot(n))
	target := 1 + width*max(2, (n-2)/width)
	b.states = target + 1
	b.mark("x", target)
	exploit := func(from, first int) {
		for _, host := range b.distinct(3, width) {
			b.edge(from, first+host, b.between(1, 3))
		}
	}
	exploit(0, 1)
	for s := 1; s < target; s++ {
		host := (s - 1) % width
		if next := s - host + width; next < target {
			exploit(s, next)
		} else {
			b.edge(s, target, b.between(1, 3))
		}
		b.edge(s, s-host+(host+b.between(1, width-1))%width, b.between(1, 3))
	}
}
