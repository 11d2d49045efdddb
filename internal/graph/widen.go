package graph

import (
	"cmp"
	"math"
	"slices"
)

// If one pipe gets all the room that it wants, more flow must come from the source to its start, and go on from its end
// to the sink. A maximum flow leaves the two ways no node in common. So the flow grows by the lesser of two flows
// through the room that is left, each within its own bank of the minimum cuts.
//
// The flows of a bank learn from one another. A node that can send so much is as good as the sink to any flow of no
// more. And a cut that stops one node stops all those on the same side of it.

// Widenings returns, for each of some pipes, by how much the flow could grow if that pipe alone had no limit, but no
// more than most. The network must have a maximum flow. The result means nothing if Tick has stopped it.
func (n *Network[Amount]) Widenings(source, sink int32, pipes []int, most Amount) []Amount {
	type crossing struct {
		index    int
		from, to int32
	}
	near := n.newBank(source, func(h half) uint64 { return h.room })
	far := n.newBank(sink, func(h half) uint64 { return n.halves[h.opposite].room })
	var crossings []crossing
	for i, number := range pipes {
		p := n.pipes[number]
		if near.Reached(p.from) && far.Reached(p.to) {
			crossings = append(crossings, crossing{i, p.from, p.to})
		} else if p.back > 0 && near.Reached(p.to) && far.Reached(p.from) {
			crossings = append(crossings, crossing{i, p.to, p.from})
		}
	}
	growths := make([]Amount, len(pipes))
	byStart := func(a, b crossing) int { return cmp.Compare(near.Depth(a.from), near.Depth(b.from)) }
	slices.SortStableFunc(crossings, byStart)
	for _, c := range crossings {
		growths[c.index] = near.flow(c.from, min(most, far.upper[c.to]))
	}
	byEnd := func(a, b crossing) int { return cmp.Compare(far.Depth(a.to), far.Depth(b.to)) }
	slices.SortStableFunc(crossings, byEnd)
	for _, c := range crossings {
		growths[c.index] = far.flow(c.to, growths[c.index])
	}
	return growths
}

// A bank has the nodes that room joins to the source, or to the sink. That is its mouth, and its pipes lead there.
type bank[Amount ~int64] struct {
	Search[int32]
	network      Network[Amount]
	mouth        int32
	lower, upper []Amount // by node: bounds on its flow to the mouth
}

// newBank takes the room between the ends of a half, for flow that passes its own node nearer to the mouth.
func (n *Network[Amount]) newBank(mouth int32, room func(half) uint64) *bank[Amount] {
	b := &bank[Amount]{mouth: mouth, lower: make([]Amount, n.nodes), upper: make([]Amount, n.nodes)}
	b.network.Tick = n.Tick
	b.network.Reset(n.nodes)
	b.Start(n.nodes, mouth)
	for u := range b.All() {
		for _, h := range n.halves[n.first[u]:n.first[u+1]] {
			capacity := Amount(min(room(h), math.MaxInt64))
			if capacity > 0 && h.to != mouth {
				b.Visit(h.to, None)
				b.network.Add(h.to, u, capacity)
				b.upper[h.to] += min(capacity, math.MaxInt64-b.upper[h.to])
			}
		}
	}
	b.lower[mouth] = math.MaxInt64
	b.upper[mouth] = math.MaxInt64
	n.tick(len(n.halves))
	return b
}

// flow returns what a node can send to the mouth, but no more than most.
func (b *bank[Amount]) flow(u int32, most Amount) Amount {
	most = min(most, b.upper[u])
	if b.lower[u] >= most || !b.network.tick(0) {
		return most
	}
	b.network.Drain()
	sent, cut := b.network.Push(u, b.mouth, most)
	b.lower[u] = sent
	b.network.MergeUpTo(u, sent)
	if cut {
		for _, v := range b.network.Side() {
			b.upper[v] = min(b.upper[v], sent)
		}
	}
	return sent
}
