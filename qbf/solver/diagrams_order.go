package solver

import (
	"cmp"
	"slices"

	"sabot/qbf"
)

const (
	// maxIndex is the most variables in a block that is taken for an index.
	maxIndex = 6
	// minPieces says when the last block falls apart: when no piece has more than one in so many of its variables.
	minPieces = 6
	// maxLastMove says that of a last block that falls apart, at most one in so many variables is a move.
	maxLastMove = 8
	// relaxations is how often the places of the inner variables are averaged.
	relaxations = 30
)

// roles splits the variables of a compact problem into three runs. Any such split is sound. A poor one makes the
// diagrams large.
type roles struct {
	moves int       // the variables up to this one are played out
	index []qbf.Var // the block before the last, or none
	inner []qbf.Var // the end of the last block, which is quantified away
}

// castRoles gives each variable its role.
//
// Where a preprocessor has expanded an index, the last block has a copy of the inner variables for each value. If the
// whole index is gone, the maker's last move has joined that block too. It ties the copies together, and so is better
// played than quantified away.
func castRoles(prefix qbf.Prefix, conjuncts []conjunct) roles {
	blocks := len(prefix)
	r := roles{moves: numVars(prefix)}
	if blocks == 1 {
		return r
	}
	r.inner = prefix[blocks-1].Vars
	lastMove := tyingVariables(r.inner, conjuncts)
	switch {
	case lastMove > 0 && lastMove <= len(r.inner)/maxLastMove:
		r.inner = r.inner[lastMove:]
	case blocks > 2 && len(prefix[blocks-2].Vars) <= maxIndex:
		r.index = prefix[blocks-2].Vars
	}
	r.moves -= len(r.index) + len(r.inner)
	return r
}

// tyingVariables returns how many variables must leave the start of the last block for the rest to fall apart into
// pieces that share no conjunct. It puts the variables back from the end, until a piece is too large.
func tyingVariables(block []qbf.Var, conjuncts []conjunct) int {
	readers := make([][]int, len(block))
	for i, c := range conjuncts {
		for _, v := range c.reads {
			if v >= block[0] {
				readers[v-block[0]] = append(readers[v-block[0]], i)
			}
		}
	}
	// The pieces are a union-find forest, each with its first variable as the root.
	parent := make([]int, len(block))
	size := make([]int, len(block))
	member := slices.Repeat([]int{-1}, len(conjuncts)) // one that the conjunct reads
	for v := len(block) - 1; v >= 0; v-- {
		parent[v] = v
		size[v] = 1
		for _, i := range readers[v] {
			for u := member[i]; u > v; {
				above := parent[u]
				if above == u {
					size[v] += size[u]
				}
				parent[u] = v
				u = above
			}
			member[i] = v
		}
		if size[v] > len(block)/minPieces {
			return v + 1
		}
	}
	return 0
}

// arrange orders the variables for the diagrams: first the index, and then the moves as they are played. Each inner
// variable goes among the moves that it has most to do with. To find these, every other node of the circuit moves again
// and again to the mean place of its neighbours, as in Aloul, Markov and Sakallah's FORCE.
func (c *compilation) arrange() []qbf.Var {
	circuit := c.f.Circuit
	place := make([]float64, circuit.Len()) // 0 until a neighbour has one
	for v := range c.moves + 1 {
		place[v] = float64(v)
	}
	uses := useCounts(circuit)
	sum := make([]float64, len(place))
	weight := make([]float64, len(place))
	pull := func(v, towards qbf.Var, strength float64) {
		if place[towards] > 0 {
			sum[v] += strength * place[towards]
			weight[v] += strength
		}
	}
	isJoint := conjunctsOf(circuit, goal(c.f, c.maker()))
	for range relaxations {
		c.spend(2 * circuit.NumArgs())
		clear(sum)
		clear(weight)
		for v := range qbf.Var(len(place)) {
			if isJoint[v.Lit()] { // its arguments have nothing to do with one another
				continue
			}
			args := circuit.Args(v)
			for _, l := range args {
				strength := 1 / (float64(len(args)) * float64(uses[l.Var()]))
				pull(v, l.Var(), strength)
				pull(l.Var(), v, strength)
			}
		}
		for v := c.moves + len(c.index) + 1; v < len(place); v++ {
			if weight[v] > 0 {
				place[v] = sum[v] / weight[v]
			}
		}
	}
	for _, v := range c.index {
		place[v] = -1
	}
	var order []qbf.Var
	for _, b := range c.f.Prefix {
		order = append(order, b.Vars...)
	}
	slices.SortStableFunc(order, func(v, w qbf.Var) int { return cmp.Compare(place[v], place[w]) })
	return order
}
