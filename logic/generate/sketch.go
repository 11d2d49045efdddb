package generate

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"sabot/logic"
)

// A sketch is a model being drawn. Its initial state is 0, and its costs are whole numbers.
type sketch struct {
	*rand.Rand
	states int
	edges  []logic.Edge
	atoms  map[string][]logic.State
	more   logic.Parts // whatever else the model has
}

func (b *sketch) model() (*logic.Model, error) {
	names := make([]string, b.states)
	for s := range names {
		names[s] = "s" + strconv.Itoa(s)
	}
	parts := b.more
	parts.Names, parts.Atoms, parts.Edges = names, b.atoms, b.edges
	return logic.NewModel(parts)
}

// loop lets the traveller wait at a state for ever.
func (b *sketch) loop(s int) {
	b.edges = append(b.edges, logic.Edge{From: logic.State(s), To: logic.State(s), Cost: logic.Inf})
}

// between draws a number from least to most.
func (b *sketch) between(least, most int) int { return least + b.IntN(most-least+1) }

func (b *sketch) chance(percent int) bool { return b.IntN(100) < percent }

func (b *sketch) oneOf(choices ...int) int { return choices[b.IntN(len(choices))] }

func (b *sketch) edge(from, to, cost int) {
	b.edges = append(b.edges, logic.Edge{From: logic.State(from), To: logic.State(to), Cost: logic.Cost(cost) * logic.Unit})
}

func (b *sketch) mark(atom string, s int) { b.atoms[atom] = append(b.atoms[atom], logic.State(s)) }

// distinct draws a few different numbers below n.
func (b *sketch) distinct(count, n int) []int {
	drawn := make([]int, 0, count)
	for len(drawn) < count {
		if x := b.IntN(n); !slices.Contains(drawn, x) {
			drawn = append(drawn, x)
		}
	}
	return drawn
}

// scatter puts an atom on count states, at least one, other than the initial one and those that have an atom.
func (b *sketch) scatter(atom string, count int) {
	taken := make([]bool, b.states)
	for _, states := range b.atoms {
		for _, s := range states {
			taken[s] = true
		}
	}
	for len(b.atoms[atom]) < max(count, 1) {
		if s := 1 + b.IntN(b.states-1); !taken[s] {
			taken[s] = true
			b.mark(atom, s)
		}
	}
}

// lattice draws an n by n grid whose neighbours are joined both ways.
func (b *sketch) lattice(n, maxCost int) {
	b.states = n * n
	join := func(s, t int) {
		b.edge(s, t, 1+b.IntN(maxCost))
		b.edge(t, s, 1+b.IntN(maxCost))
	}
	for s := range b.states {
		if s%n < n-1 {
			join(s, s+1)
		}
		if s/n < n-1 {
			join(s, s+n)
		}
	}
}

// sparse draws n states, each with degree or degree+1 edges to anywhere.
func (b *sketch) sparse(n, degree, maxCost int) {
	b.states = n
	for s := range n {
		for _, t := range b.distinct(degree+b.IntN(2), n) {
			b.edge(s, t, 1+b.IntN(maxCost))
		}
	}
}

// offer prices count absent pairs for the angel. The sketch must have that many free.
func (b *sketch) offer(count, maxCost int) {
	listed := make(map[logic.Pair]bool, len(b.edges)+count)
	for _, e := range b.edges {
		listed[e.Pair()] = true
	}
	for count > 0 {
		from, to := b.IntN(b.states), b.IntN(b.states)
		if p := (logic.Pair{From: logic.State(from), To: logic.State(to)}); !listed[p] {
			listed[p] = true
			b.edge(from, to, 1+b.IntN(maxCost))
			b.edges[len(b.edges)-1].Absent = true
			count--
		}
	}
}
