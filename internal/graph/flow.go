package graph

import (
	"iter"
	"math"
	"slices"
)

// Dinic's algorithm works in phases. Each finds the distances from the source through pipes with room left, and fills
// all the shortest paths, so that the next phase's are longer. When no path is left, the nodes that were reached are
// one side of a minimum cut.

// A Network is a flow network, with the storage of Dinic's algorithm. Nodes are numbered from 0 by the caller, and
// pipes from 0 in the order in which they are added. Any capacity from 0 to the largest int64 is allowed.
type Network[Amount ~int64] struct {
	// Tick, if set, is told of the work done, in pipes looked at. When it returns false, Push and Paths stop early. It
	// may also unwind them, as a meter's Poll does: a caller who does that never has to reckon with half a flow.
	Tick func(work int) bool

	pipes []pipe[Amount]
	nodes int

	// The residual graph, which is laid out again after pipes have been added.
	first   []int32 // the halves that leave u are halves[first[u]:first[u+1]]
	halves  []half
	forward []int32 // by pipe: its half in its own direction
	used    []int32 // the halves that flow was sent along, perhaps repeatedly; see remember
	current []int32 // by node: the first half that may still lead on
	path    []int32
	layers  Search[int32]

	merged []Amount // by node: see Merge
	wanted Amount   // by the last Push
}

type pipe[Amount ~int64] struct {
	from, to    int32
	along, back Amount
}

// A half is one direction of a pipe. Its room is unsigned, since it may come to twice the capacity.
type half struct {
	to, opposite int32
	room         uint64
	pipe         int32
}

// A Step is a pipe on a path. Only an undirected pipe is ever taken backwards.
type Step struct {
	Pipe      int
	Backwards bool
}

// Reset removes all pipes. The network then has so many nodes, and any more that pipes mention.
func (n *Network[Amount]) Reset(nodes int) {
	n.pipes = n.pipes[:0]
	n.nodes = nodes
	n.first = n.first[:0]
	n.forward = n.forward[:0]
	n.used = n.used[:0]
	n.Unmerge()
}

// Grow makes room for so many more pipes.
func (n *Network[Amount]) Grow(pipes int) { n.pipes = slices.Grow(n.pipes, pipes) }

// Merge makes a node part of the sink: flow ends there, and so do paths. The network should have no flow at the next
// Push.
func (n *Network[Amount]) Merge(u int32) { n.MergeUpTo(u, math.MaxInt64) }

// MergeUpTo is Merge for each Push of at most some amount.
func (n *Network[Amount]) MergeUpTo(u int32, upTo Amount) {
	n.merged = append(n.merged, make([]Amount, max(0, int(u)+1-len(n.merged)))...)
	n.merged[u] = upTo
}

// Unmerge undoes every Merge.
func (n *Network[Amount]) Unmerge() { n.merged = n.merged[:0] }

func (n *Network[Amount]) isSink(u, sink int32) bool {
	isMerged := int(u) < len(n.merged) && n.merged[u] >= n.wanted
	return u == sink || isMerged
}

// Add adds a pipe that carries flow one way, and returns its number. The flow so far stays.
func (n *Network[Amount]) Add(from, to int32, capacity Amount) int {
	return n.add(pipe[Amount]{from, to, capacity, 0})
}

// AddUndirected adds a pipe that carries flow either way, and returns its number.
func (n *Network[Amount]) AddUndirected(from, to int32, capacity Amount) int {
	return n.add(pipe[Amount]{from, to, capacity, capacity})
}

func (n *Network[Amount]) add(p pipe[Amount]) int {
	n.pipes = append(n.pipes, p)
	n.nodes = max(n.nodes, int(p.from)+1, int(p.to)+1)
	return len(n.pipes) - 1
}

// SetCapacity gives a pipe other capacities, along it and back. The network must have no flow.
func (n *Network[Amount]) SetCapacity(pipe int, along, back Amount) {
	n.layOut()
	n.pipes[pipe].along = along
	n.pipes[pipe].back = back
	n.setFlow(pipe, 0)
}

// Ends returns the nodes of a pipe.
func (n *Network[Amount]) Ends(pipe int) (from, to int32) {
	return n.pipes[pipe].from, n.pipes[pipe].to
}

// flow returns what a pipe carries. It is negative if that goes backwards.
func (n *Network[Amount]) flow(pipe int) Amount {
	if pipe >= len(n.forward) {
		return 0
	}
	return n.pipes[pipe].along - Amount(n.halves[n.forward[pipe]].room)
}

// Drain takes all flow away and keeps the pipes. It takes time for the pipes that carried some.
func (n *Network[Amount]) Drain() {
	for _, h := range n.used {
		n.setFlow(int(n.halves[h].pipe), 0)
	}
	n.used = n.used[:0]
}

// Save returns a function that brings back the flow as it is after a Push. No pipe may be added in between.
func (n *Network[Amount]) Save() (restore func()) {
	halves := slices.Clone(n.halves)
	used := slices.Clone(n.used)
	return func() {
		copy(n.halves, halves)
		n.used = append(n.used[:0], used...)
		n.tick(len(n.pipes))
	}
}

func (n *Network[Amount]) setFlow(pipe int, flow Amount) {
	h := &n.halves[n.forward[pipe]]
	p := n.pipes[pipe]
	h.room = uint64(p.along) - uint64(flow)
	n.halves[h.opposite].room = uint64(p.back) + uint64(flow)
}

// layOut builds the residual graph, unless it is up to date.
func (n *Network[Amount]) layOut() {
	if len(n.forward) == len(n.pipes) && len(n.first) == n.nodes+1 {
		return
	}
	flows := make([]Amount, len(n.forward))
	for i := range flows {
		flows[i] = n.flow(i)
	}
	n.first = resized(n.first, n.nodes+1)
	n.current = resized(n.current, n.nodes)
	n.halves = resized(n.halves, 2*len(n.pipes))
	n.forward = resized(n.forward, len(n.pipes))
	clear(n.first)
	for _, p := range n.pipes {
		n.first[p.from+1]++
		n.first[p.to+1]++
	}
	for u := range n.nodes {
		n.current[u] = n.first[u]
		n.first[u+1] += n.first[u]
	}
	for i, p := range n.pipes {
		along := n.current[p.from]
		n.current[p.from]++
		back := n.current[p.to]
		n.current[p.to]++
		n.halves[along] = half{p.to, back, uint64(p.along), int32(i)}
		n.halves[back] = half{p.from, along, uint64(p.back), int32(i)}
		n.forward[i] = along
	}
	n.used = n.used[:0]
	for i, flow := range flows {
		if flow != 0 {
			n.setFlow(i, flow)
			n.used = append(n.used, n.forward[i])
		}
	}
}

func resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// Push sends more flow from the source to another node, the sink, but no more than most, and returns how much.
// If it reports a cut, no more fits, and SourceSide and Cut give the minimum cut that is nearest to the source.
// If not, it has sent most, or Tick has stopped it.
func (n *Network[Amount]) Push(source, sink int32, most Amount) (sent Amount, cut bool) {
	n.ready(source, sink, most)
	for sent < most {
		nearest, work := n.layer(source, sink)
		if nearest == None {
			n.tick(work)
			return sent, true
		}
		for _, u := range n.layers.Order()[nearest:] {
			if n.isSink(u, sink) {
				sent += n.block(u, most-sent)
			}
		}
		if !n.tick(2 * work) {
			break
		}
	}
	return sent, false
}

func (n *Network[Amount]) ready(source, sink int32, most Amount) {
	n.nodes = max(n.nodes, int(source)+1, int(sink)+1)
	n.wanted = max(most, 1)
	n.layOut()
}

func (n *Network[Amount]) tick(work int) bool { return n.Tick == nil || n.Tick(work) }

// layer finds the distances from the source through halves with room, as far as the sink. It returns where the
// first part of the sink is in their order, or None, and the work done.
func (n *Network[Amount]) layer(source, sink int32) (nearest, work int) {
	n.layers.Start(n.nodes, source)
	nearest = None
	enough := math.MaxInt
	for u := range n.layers.All() {
		if work >= enough {
			break
		}
		if nearest != None && n.isSink(u, sink) {
			continue
		}
		for _, h := range n.halves[n.first[u]:n.first[u+1]] {
			if h.room > 0 && n.layers.Visit(h.to, None) && nearest == None && n.isSink(h.to, sink) {
				nearest = len(n.layers.Order()) - 1
			}
		}
		work += 1 + int(n.first[u+1]-n.first[u])
		if nearest != None && enough == math.MaxInt {
			enough = work
			if len(n.merged) > 0 {
				enough = 2 * work // as much work again may serve many merged nodes in one phase
			}
		}
	}
	for _, u := range n.layers.Order() {
		n.current[u] = n.first[u]
	}
	return nearest, work
}

// block sends flow along shortest paths until none is left, or most is sent. It walks back from the sink, since every
// node in the layers can be reached from the source, while few of them may lead to the sink.
func (n *Network[Amount]) block(sink int32, most Amount) (sent Amount) {
	path := n.path[:0] // its halves lead from u to the sink, the last of them first
	u := sink
	for sent < most {
		if n.layers.Depth(u) == 0 {
			amount := uint64(most - sent)
			for _, h := range path {
				amount = min(amount, n.halves[h].room)
			}
			n.send(path, amount)
			sent += Amount(amount)
			path = path[:0]
			u = sink
			continue
		}
		if n.advance(u) {
			h := n.halves[n.current[u]]
			path = append(path, h.opposite)
			u = h.to
			continue
		}
		if u == sink {
			break
		}
		// No path leads to u, so step back towards the sink and pass over the half that led here.
		last := len(path) - 1
		u = n.halves[path[last]].to
		path = path[:last]
		n.current[u]++
	}
	n.path = path
	return sent
}

func (n *Network[Amount]) send(path []int32, amount uint64) {
	for _, h := range path {
		n.halves[h].room -= amount
		n.halves[n.halves[h].opposite].room += amount
	}
	n.remember(path)
}

// advance moves current[u] to a half whose opposite has room and comes from the layer before, if there is one.
func (n *Network[Amount]) advance(u int32) bool {
	before := n.layers.Depth(u) - 1
	for ; n.current[u] < n.first[u+1]; n.current[u]++ {
		h := &n.halves[n.current[u]]
		if n.layers.Depth(h.to) == before && n.halves[h.opposite].room > 0 {
			return true
		}
	}
	return false
}

// remember notes halves for Drain. Once the list is long, it is replaced by that of all pipes.
func (n *Network[Amount]) remember(path []int32) {
	n.used = append(n.used, path...)
	if len(n.used) > 2*len(n.forward) {
		n.used = append(n.used[:0], n.forward...)
	}
}

// SourceSide reports whether a node lies before the cut that Push has just reported.
func (n *Network[Amount]) SourceSide(u int32) bool { return n.layers.Reached(u) }

// Side returns the nodes before the cut that Push has just reported. Do not modify it.
func (n *Network[Amount]) Side() []int32 { return n.layers.Order() }

// Cut visits the pipes of the cut that Push has just reported, but for those of capacity 0.
func (n *Network[Amount]) Cut() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, u := range n.layers.Order() {
			for h := n.first[u]; h < n.first[u+1]; h++ {
				leaves := !n.layers.Reached(n.halves[h].to) && n.carried(h) > 0
				if leaves && !yield(int(n.halves[h].pipe)) {
					return
				}
			}
		}
	}
}

// carried returns the flow in the direction of a half.
func (n *Network[Amount]) carried(h int32) Amount {
	pipe := int(n.halves[h].pipe)
	if n.forward[pipe] == h {
		return n.flow(pipe)
	}
	return -n.flow(pipe)
}

// Paths takes apart the flow that Push has sent from the source to the sink. It yields paths that repeat no node, each
// with its amount, which it takes out of the network. It reuses the slice. SourceSide and Cut stay as they were only
// until it runs.
func (n *Network[Amount]) Paths(source, sink int32) iter.Seq2[[]Step, Amount] {
	return n.PathsFrom([]int32{source}, sink)
}

// PathsFrom is Paths for the flows from several sources.
func (n *Network[Amount]) PathsFrom(sources []int32, sink int32) iter.Seq2[[]Step, Amount] {
	return func(yield func([]Step, Amount) bool) {
		if len(n.used) == 0 {
			return
		}
		for _, h := range n.used {
			for _, u := range [...]int32{n.halves[h].to, n.halves[n.halves[h].opposite].to} {
				n.current[u] = n.first[u]
			}
		}
		var steps []Step
		for _, source := range sources {
			n.current[source] = n.first[source]
			for n.trace(source, sink) {
				steps = steps[:0]
				for _, h := range n.path {
					pipe := n.halves[h].pipe
					steps = append(steps, Step{int(pipe), n.forward[pipe] != h})
				}
				if !yield(steps, n.withdraw(n.path)) || !n.tick(len(steps)) {
					return
				}
			}
		}
	}
}

// trace follows the flow from the source to the sink into n.path, and takes out the cycles that it meets.
// It reports whether there was any flow.
func (n *Network[Amount]) trace(source, sink int32) bool {
	n.path = n.path[:0]
	n.layers.Start(n.nodes, source)
	for u := source; u == source || !n.isSink(u, sink); {
		for n.current[u] < n.first[u+1] && n.carried(n.current[u]) <= 0 {
			n.current[u]++
		}
		if n.current[u] == n.first[u+1] {
			return false
		}
		n.path = append(n.path, n.current[u])
		u = n.halves[n.current[u]].to
		if n.layers.Visit(u, int32(len(n.path))) {
			continue
		}
		cycle := n.path[max(0, n.layers.Via(u)):] // a node's "via" is the length of the path to it
		n.withdraw(cycle)
		n.path = n.path[:0]
		u = source
		n.layers.Start(n.nodes, source)
	}
	return true
}

// withdraw takes away as much flow as runs along all the halves, and returns the amount.
func (n *Network[Amount]) withdraw(halves []int32) Amount {
	amount := n.carried(halves[0])
	for _, h := range halves {
		amount = min(amount, n.carried(h))
	}
	for _, h := range halves {
		n.halves[h].room += uint64(amount)
		n.halves[n.halves[h].opposite].room -= uint64(amount)
	}
	return amount
}
