package rounds

import (
	"iter"

	"sabot/logic"
)

// A network is the flow network of the edges that the traveller reaches, and the scratch space of Dinic's algorithm.
type network struct {
	node     []int32 // per state, its index in states, or 0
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
	arc      arc
	room     logic.Cost
}

// The first two nodes of a network.
const sink, source = 0, 1

// buildNetwork explores from s. States that are reached are the sink, and those that are stopped lead nowhere. An arc
// at some distance from s becomes a pipe if it has room.
func (w *worker) buildNetwork(s logic.State, status func(logic.State) status, room func(e arc, distance int32) logic.Cost) *network {
	net := &w.network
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
			capacity, status, v := room(e, net.distance[u]), status(e.other), net.node[e.other]
			switch {
			case capacity == 0 || status == stopped:
				continue
			case status == reached:
				v = sink
			case v == 0:
				v = int32(len(net.states))
				net.node[e.other], net.states = v, append(net.states, e.other)
				net.distance, net.first = append(net.distance, net.distance[u]+1), append(net.first, -1)
			}
			i := int32(len(net.pipes))
			net.pipes = append(net.pipes, pipe{v, net.first[u], e, capacity}, pipe{to: u})
			net.first[u] = i
			net.pipes[i+1].next, net.first[v] = net.first[v], i+1
		}
	}
	return net
}

// augment sends flow along one path after another, and yields each amount, until the total is most or there is no more.
func (net *network) augment(w *worker, most logic.Cost) iter.Seq[logic.Cost] {
	return func(yield func(logic.Cost) bool) {
		for most > 0 && net.stratify(w) {
			net.current = append(net.current[:0], net.first...)
			for flow := net.push(source, most); flow > 0; flow = net.push(source, most) {
				if most -= flow; !yield(flow) || most == 0 {
					return
				}
			}
		}
	}
}

// saturate sends all the flow it can, and reports whether that is less than most. Then crossing gives a minimum cut.
func (net *network) saturate(w *worker, most logic.Cost) bool {
	for flow := range net.augment(w, most) {
		most -= flow
	}
	return most > 0
}

// crossing visits the arcs by which a minimum cut leaves a node.
func (net *network) crossing(u int32) iter.Seq[arc] {
	return func(yield func(arc) bool) {
		for i := net.first[u]; i >= 0 && net.layer[u] >= 0; i = net.pipes[i].next {
			if p := net.pipes[i]; i&1 == 0 && net.layer[p.to] < 0 && !yield(p.arc) {
				return
			}
		}
	}
}

// paths takes the flow apart. It yields each path from the source to the sink with its amount, and reuses the slice.
func (net *network) paths(w *worker) iter.Seq2[[]arc, logic.Cost] {
	return func(yield func([]arc, logic.Cost) bool) {
		for i := 0; i < len(net.pipes); i += 2 {
			net.pipes[i].room, net.pipes[i+1].room = net.pipes[i+1].room, 0
		}
		var path []arc
		for flow := range net.augment(w, logic.Inf) {
			path = path[:0]
			for u := int32(source); u != sink; u = net.pipes[net.current[u]].to {
				path, net.pipes[net.current[u]^1].room = append(path, net.pipes[net.current[u]].arc), 0
			}
			if !yield(path, flow) {
				return
			}
		}
	}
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
func (net *network) push(u int32, limit logic.Cost) logic.Cost {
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
