package rounds

import (
	"cmp"
	"math"
	"slices"

	"sabot/logic"
	"sabot/qbf/frames"
)

// Threats come from the last few rounds of a lost play, and say little about what to cut long before. A minimum cut
// between the traveller and the violations does. It only proposes moves, so it may be as rough as it likes.

// A network is the flow network of the edges that the traveller reaches, and the scratch space of Dinic's algorithm.
type network struct {
	node     []int32 // per state, one more than its index in states
	states   []logic.State
	distance []int32
	pipes    []pipe // pipe i^1 is the reverse of pipe i
	first    []int32
	current  []int32
	layer    []int32
	queue    []int32
}

type pipe struct {
	to, next int32
	pair     pair
	room     float64
}

// The first two nodes of a network.
const sink, source = 0, 1

// blockade returns the cuts of a minimum cut, the most pressing first, or none if edges that cannot be cut get through.
// An edge at distance d leaves d+1 rounds to pay for it, so its capacity is its cost divided by that.
func (w *worker) blockade(op *operator, s logic.State) []frames.Lit {
	net := &w.network
	w.buildNetwork(op, s)
	for net.stratify(w) {
		copy(net.current, net.first)
		for {
			flow := net.push(source, math.Inf(1))
			if math.IsInf(flow, 1) {
				return []frames.Lit{}
			} else if flow == 0 {
				break
			}
		}
	}
	// What a state's own round can cut may wait. The rest must be done before the traveller arrives.
	type job struct {
		cut      frames.Lit
		deadline int32
	}
	var jobs []job
	for u := int32(source); int(u) < len(net.states); u++ {
		if net.layer[u] < 0 {
			continue
		}
		first := len(jobs)
		for i := net.first[u]; i >= 0; i = net.pipes[i].next {
			if p := net.pipes[i]; i&1 == 0 && net.layer[p.to] < 0 {
				jobs = append(jobs, job{p.pair.absent(), net.distance[u]})
			}
		}
		own, left := jobs[first:], op.team.budget[demon]
		slices.SortStableFunc(own, func(a, b job) int { return cmp.Compare(w.cost(pairOf(b.cut)), w.cost(pairOf(a.cut))) })
		for i := range own {
			if cost := w.cost(pairOf(own[i].cut)); cost <= left && u != source {
				own[i].deadline, left = own[i].deadline+int32(len(net.states)), left-cost
			}
		}
	}
	slices.SortFunc(jobs, func(a, b job) int {
		return cmp.Or(cmp.Compare(a.deadline, b.deadline), cmp.Compare(w.cost(pairOf(b.cut)), w.cost(pairOf(a.cut))), cmp.Compare(a.cut, b.cut))
	})
	cuts := make([]frames.Lit, len(jobs))
	for i, j := range jobs {
		cuts[i] = j.cut
	}
	return cuts
}

// buildNetwork explores from s. The states that the file's bounds lose are the sink, and those they win lead nowhere.
func (w *worker) buildNetwork(op *operator, s logic.State) {
	net, known := &w.network, &op.bounds.file
	if net.node == nil {
		net.node = make([]int32, w.model.NumStates())
	}
	for _, old := range net.states {
		net.node[old] = 0
	}
	net.states, net.distance = append(net.states[:0], s, s), append(net.distance[:0], 0, 0)
	net.pipes, net.first, net.node[s] = net.pipes[:0], append(net.first[:0], -1, -1), source
	for u := int32(source); int(u) < len(net.states); u++ {
		for _, e := range w.out(net.states[u]) {
			mended := op.foe.open.Has(e.pair.present())
			if !w.has(e.pair) && !mended || known.wins(op, e.other) {
				continue
			}
			v := net.node[e.other]
			if v == 0 && !known.loses(op, e.other) {
				v = int32(len(net.states))
				net.node[e.other], net.states = v, append(net.states, e.other)
				net.distance, net.first = append(net.distance, net.distance[u]+1), append(net.first, -1)
			}
			room := math.Inf(1)
			if op.team.open.Has(e.pair.absent()) && !mended {
				room = float64(w.cost(e.pair)) / float64(net.distance[u]+1)
			}
			i := int32(len(net.pipes))
			net.pipes = append(net.pipes, pipe{v, net.first[u], e.pair, room}, pipe{to: u})
			net.first[u] = i
			net.pipes[i+1].next, net.first[v] = net.first[v], i+1
		}
	}
	net.current = append(net.current[:0], net.first...)
}

// stratify layers the nodes by their distance from the source through pipes with room, and reports whether the sink is
// among them. Those that are not get layer -1.
func (net *network) stratify(w *worker) bool {
	w.tick(len(net.pipes))
	net.layer = append(net.layer[:0], net.first...)
	for u := range net.layer {
		net.layer[u] = -1
	}
	net.layer[source], net.queue = 0, append(net.queue[:0], source)
	for next := 0; next < len(net.queue) && net.layer[sink] < 0; next++ {
		u := net.queue[next]
		for i := net.first[u]; i >= 0; i = net.pipes[i].next {
			if p := &net.pipes[i]; p.room > 0 && net.layer[p.to] < 0 {
				net.layer[p.to], net.queue = net.layer[u]+1, append(net.queue, p.to)
			}
		}
	}
	return net.layer[sink] >= 0
}

// push sends up to limit from u to the sink along one path through the layers, and returns how much.
func (net *network) push(u int32, limit float64) float64 {
	if u == sink {
		return limit
	}
	for i := &net.current[u]; *i >= 0; *i = net.pipes[*i].next {
		if p := &net.pipes[*i]; p.room > 0 && net.layer[p.to] == net.layer[u]+1 {
			if flow := net.push(p.to, min(limit, p.room)); flow > 0 {
				p.room -= flow
				net.pipes[*i^1].room += flow
				return flow
			}
		}
	}
	return 0
}
