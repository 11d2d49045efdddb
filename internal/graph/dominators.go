package graph

import (
	"slices"

	"sabot/internal/collect"
)

// A node dominates those to which every path from the root leads through it. The method is Semi-NCA, by Georgiadis: it
// finds the semidominators as Lengauer and Tarjan do. A node's immediate dominator is then the nearest ancestor of its
// parent that does not come after its semidominator.

// A DominatorTree has the nodes that a root reaches.
type DominatorTree struct {
	Order  []int32 // the root first, and each node after those that dominate it
	Parent []int32 // by node: its immediate dominator; None for the root, and for a node that is not reached

	place, size []int32 // by node: its subtree is so many places of a preorder, from its own on
}

// Dominators returns the dominator tree of a graph.
func Dominators(nodes int, root int32, arcs []Arc) *DominatorTree {
	d := newDescent(nodes, arcs).from(root)
	semi := d.semidominators(arcs)
	t := &DominatorTree{Order: d.order, Parent: slices.Repeat([]int32{None}, nodes)}
	dominator := d.parent
	for i := 1; i < len(d.order); i++ {
		for dominator[i] > semi[i] {
			dominator[i] = dominator[dominator[i]]
		}
		t.Parent[d.order[i]] = d.order[dominator[i]]
	}
	t.layOut()
	return t
}

// Dominates reports whether every path to v leads through u. Both must have been reached.
func (t *DominatorTree) Dominates(u, v int32) bool {
	return t.place[u] <= t.place[v] && t.place[v] < t.place[u]+t.size[u]
}

// Reached reports whether some path leads from the root to a node.
func (t *DominatorTree) Reached(u int32) bool { return t.size[u] > 0 }

func (t *DominatorTree) layOut() {
	t.size = make([]int32, len(t.Parent))
	for _, u := range slices.Backward(t.Order) {
		t.size[u]++
		if t.Parent[u] != None {
			t.size[t.Parent[u]] += t.size[u]
		}
	}
	t.place = make([]int32, len(t.Parent))
	taken := make([]int32, len(t.Parent)) // by node: the places that its children have so far
	for _, u := range t.Order[1:] {
		parent := t.Parent[u]
		t.place[u] = t.place[parent] + 1 + taken[parent]
		taken[parent] += t.size[u]
	}
}

// semidominators returns, by number, the least number from which a path leads to the node through later ones only.
func (d *descent) semidominators(arcs []Arc) []int32 {
	into := collect.GroupBy(len(arcs), len(d.number), func(i int32) int32 { return arcs[i].To })
	into.Replace(func(i int32) int32 { return d.number[arcs[i].From] })
	semi := make([]int32, len(d.order))
	done := compressedForest{ancestor: slices.Clone(d.parent), least: make([]int32, len(d.order))}
	for i := int32(len(d.order)) - 1; i > 0; i-- {
		semi[i] = d.parent[i]
		for _, from := range into.Of(d.order[i]) {
			if from > i {
				from = done.leastAbove(from, i)
			}
			if from != None {
				semi[i] = min(semi[i], from)
			}
		}
		done.least[i] = semi[i]
	}
	return semi
}

// A compressedForest is the tree of a descent, with shortcuts over the nodes that have their semidominators.
type compressedForest struct {
	ancestor []int32
	least    []int32 // the least semidominator from the node up to its ancestor, but for that one's
	path     []int32
}

// leastAbove returns the least semidominator of u, and of its ancestors that come after a number.
func (f *compressedForest) leastAbove(u, after int32) int32 {
	f.path = f.path[:0]
	for v := u; f.ancestor[v] > after; v = f.ancestor[v] {
		f.path = append(f.path, v)
	}
	for _, v := range slices.Backward(f.path) {
		above := f.ancestor[v]
		f.least[v] = min(f.least[v], f.least[above])
		f.ancestor[v] = f.ancestor[above]
	}
	return f.least[u]
}
