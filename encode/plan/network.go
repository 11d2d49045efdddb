package plan

import (
	"cmp"
	"math"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/graph"
	"sabot/logic/cert"
)

// A network is the region of a reach with a capacity for each piece: the least of those of its blockers.
// A node that can be removed is two nodes of the network, with a pipe between them.
type network struct {
	graph.Network[int64]
	capacity
	reach    *reach
	reversed bool
	pieces   []piece // by pipe
}

// A piece is what a pipe stands for.
type piece struct {
	kind  pieceKind
	index int32 // of the hop, node, entry or fact
}

type pieceKind uint8

const (
	hopPiece pieceKind = iota
	nodePiece
	endPiece
	entryPiece
	factPiece // from the source to the state of a fact
)

const (
	sink, source = 0, 1
	infinite     = math.MaxInt64
	// full is the capacity of what is wholly there, in a network that weighs a point.
	full = 1 << 20
)

// before returns the node of the network at which paths come to a node of the reach.
func (n *network) before(u int32) int32 { return 2 + u }

// after returns the one at which they leave it.
func (n *network) after(u int32) int32 {
	if n.reach.nodes[u].gone == ilp.False {
		return n.before(u)
	}
	return 2 + int32(len(n.reach.nodes)) + u
}

// nodeAt returns the node of the reach that a node of the network is before or after.
func (n *network) nodeAt(at int32) int32 { return (at - 2) % int32(len(n.reach.nodes)) }

// newNetwork builds the network. A reversed one carries flow from the sink to the source.
func (r *reach) newNetwork(capacity capacity, reversed bool) *network {
	n := r.emptyNetwork(capacity, reversed, len(r.hops)+len(r.ends))
	for u := range int32(len(r.nodes)) {
		n.addNode(u)
	}
	for i := range int32(len(r.hops)) {
		n.addHop(i)
	}
	r.tick(4 * len(r.hops))
	return n
}

// networkWithin builds the network of some nodes, whose hops lead only to each other and to those that count as ends.
func (r *reach) networkWithin(nodes []int32, isEnd func(int32) bool, capacity capacity) *network {
	n := r.emptyNetwork(capacity, false, 3*len(nodes))
	for _, u := range nodes {
		if isEnd(u) {
			n.Merge(n.before(u))
			continue
		}
		n.addNode(u)
		for _, i := range r.out.Of(u) {
			to := r.hops[i].to
			if isEnd(to) {
				n.Merge(n.before(to))
				n.add(piece{hopPiece, i}, n.after(u), n.before(to), r.blockersOf(i)...)
			} else {
				n.addHop(i)
			}
		}
	}
	r.tick(4 * len(n.pieces))
	return n
}

func (r *reach) emptyNetwork(capacity capacity, reversed bool, pipes int) *network {
	n := &network{reach: r, capacity: capacity, reversed: reversed, pieces: make([]piece, 0, pipes)}
	n.Tick = r.tick
	if r.removal == nil {
		n.Reset(2 + len(r.nodes))
	} else {
		n.Reset(2 + 2*len(r.nodes))
	}
	n.Grow(pipes)
	return n
}

// addNode adds the pipes of a node's removal, and of the paths that end there.
func (n *network) addNode(u int32) {
	node := n.reach.nodes[u]
	if node.miss != ilp.True {
		n.add(piece{endPiece, u}, n.after(u), sink, node.miss)
	}
	if n.before(u) != n.after(u) {
		n.add(piece{nodePiece, u}, n.before(u), n.after(u), node.gone)
	}
}

// addHop adds the pipe of a hop. If it shares that with its opposite, only one of the two adds it.
func (n *network) addHop(i int32) {
	r := n.reach
	h := r.hops[i]
	if !r.sharesPipe(i) {
		n.add(piece{hopPiece, i}, n.after(h.from), n.before(h.to), r.blockersOf(i)...)
		return
	}
	_, room := n.cheapest(r.blockersOf(i))
	if room > 0 && h.from < h.to {
		n.AddUndirected(n.before(h.from), n.before(h.to), room)
		n.pieces = append(n.pieces, piece{hopPiece, i})
	}
}

// sharesPipe reports whether a hop has one pipe with the other direction of its link.
func (r *reach) sharesPipe(i int32) bool {
	opposite := r.opposites()
	return opposite != nil && opposite[i] != 0
}

// opposites gives each hop that can share a pipe with the other direction of its link that one's index, from 1.
func (r *reach) opposites() []int32 {
	if r.opposite != nil || !r.arena.HasLinks() {
		return r.opposite
	}
	r.opposite = make([]int32, len(r.hops))
	latest := make([]int32, len(r.on)) // by switch: the last hop that had it for its own, from 1
	for i, h := range r.hops {
		other := latest[h.own]
		latest[h.own] = int32(i + 1)
		endsStay := r.nodes[h.from].gone == ilp.False && r.nodes[h.to].gone == ilp.False
		if other != 0 && endsStay && slices.Equal(r.blockersOf(int32(i)), r.blockersOf(other-1)) {
			r.opposite[i] = other
			r.opposite[other-1] = int32(i + 1)
		}
	}
	return r.opposite
}

// add gives a piece a pipe, unless it has no capacity.
func (n *network) add(p piece, from, to int32, blockers ...ilp.Lit) {
	_, room := n.cheapest(blockers)
	if room > 0 {
		n.addPipe(p, from, to, room)
	}
}

func (n *network) addPipe(p piece, from, to int32, room int64) {
	if n.reversed {
		from, to = to, from
	}
	n.Add(from, to, room)
	n.pieces = append(n.pieces, p)
}

// allNodes lists the nodes in their order.
func (r *reach) allNodes() []int32 {
	nodes := make([]int32, len(r.nodes))
	for u := range nodes {
		nodes[u] = int32(u)
	}
	return nodes
}

// much is more than any flow, and can be doubled.
const much = infinite / 2

// outflows bounds from above the flow from some nodes, by looking a few hops ahead as if no paths ever met. The other
// nodes count as ends.
func (r *reach) outflows(nodes []int32, capacity capacity) []int64 {
	const lookahead = 4
	rooms := r.rooms(nodes, capacity)
	bounds := slices.Repeat([]int64{much}, len(r.nodes))
	for range lookahead {
		for _, u := range nodes {
			if r.nodes[u].miss != ilp.True {
				continue
			}
			var sum int64
			for _, i := range r.out.Of(u) {
				sum = min(sum+min(rooms[i], bounds[r.hops[i].to]), much)
			}
			_, room := capacity.cheapest([]ilp.Lit{r.nodes[u].gone})
			bounds[u] = min(room, sum)
		}
	}
	r.tick(2 * lookahead * len(nodes))
	return bounds
}

// rooms returns the capacity of each hop that leaves one of some nodes, and 0 for the others.
func (r *reach) rooms(nodes []int32, capacity capacity) []int64 {
	rooms := make([]int64, len(r.hops))
	for _, u := range nodes {
		for _, i := range r.out.Of(u) {
			_, rooms[i] = capacity.cheapest(r.blockersOf(i))
		}
	}
	return rooms
}

// A capacity says how much flow a blocker lets through.
type capacity func(ilp.Lit) int64

// cheapest returns the blocker with the least capacity, and among equals the last.
func (of capacity) cheapest(blockers []ilp.Lit) (best ilp.Lit, room int64) {
	room = infinite
	for _, l := range blockers {
		if l == ilp.False {
			continue
		}
		c := of(l)
		if c <= room {
			best = l
			room = c
		}
	}
	return best, room
}

// blockersOf returns the literals that block a pipe.
func (n *network) blockersOf(pipe int) []ilp.Lit {
	r := n.reach
	p := n.pieces[pipe]
	switch p.kind {
	case hopPiece:
		return r.blockersOf(p.index)
	case nodePiece:
		return []ilp.Lit{r.nodes[p.index].gone}
	case endPiece:
		return []ilp.Lit{r.nodes[p.index].miss}
	case entryPiece:
		return r.entries[p.index].blockers
	}
	return nil
}

// appendBarrier appends a blocker of each piece in the cut that Push has just reported from a node, even of those
// without capacity. Together they block all paths from it.
func (n *network) appendBarrier(lits []ilp.Lit, start int32) []ilp.Lit {
	r := n.reach
	lits = append(lits, r.nodes[start].miss) // a path without arcs does not need its state
	for _, at := range n.Side() {
		u := n.nodeAt(at)
		if at != n.after(u) {
			if !n.SourceSide(n.after(u)) {
				lits = append(lits, r.nodes[u].gone)
			}
			continue
		}
		if r.nodes[u].miss != ilp.True {
			lits = append(lits, r.nodes[u].miss)
		}
		for _, i := range r.out.Of(u) {
			if !n.SourceSide(n.before(r.hops[i].to)) {
				best, _ := n.cheapest(r.blockersOf(i))
				lits = append(lits, best)
			}
		}
	}
	return lits
}

// cutThinCuts finds the cuts that a point leaves less open than the facts ask. Once a state has been looked at, it
// counts as an end for the later ones, which ask no more. That keeps each flow near its source, and misses a thin cut
// only if it has found another.
func (r *reach) cutThinCuts(point ilp.Point, facts []ilp.Var, kind cert.RowKind) (found bool) {
	slices.SortFunc(facts, func(a, b ilp.Var) int {
		return cmp.Or(cmp.Compare(point[b], point[a]), cmp.Compare(r.nodeOfFact(a), r.nodeOfFact(b)))
	})
	n := r.newNetwork(func(l ilp.Lit) int64 { return int64(full * point.Of(l.Not())) }, false)
	for _, v := range facts {
		u := r.nodeOfFact(v)
		n.Drain()
		_, thin := n.Push(n.before(u), sink, int64(full*(point[v]-slight)))
		if thin {
			r.lits = n.appendBarrier(r.lits[:0], u)
			for i, l := range r.lits {
				r.lits[i] = l.Not()
			}
			if r.cut(point, withKind(kind, r.clause(v.Lit(), r.lits))) {
				found = true
			}
		}
		n.Merge(n.before(u))
		if !r.tick(0) {
			break
		}
	}
	return found
}
