package graph

// Gather is Push for a source with pipes to very many nodes. A phase of Push serves only those that are nearest to the
// sink. Here each phase finds the distances back from the sink, and serves them all.
func (n *Network[Amount]) Gather(source, sink int32, most Amount) (sent Amount, cut bool) {
	n.ready(source, sink, most)
	n.transpose()
	for sent < most {
		work := n.layerFromSinks(source, sink)
		before := sent
		for _, h := range n.halves[n.first[source]:n.first[source+1]] {
			last := &n.halves[h.opposite]
			if last.room == 0 || !n.layers.Reached(h.to) {
				continue
			}
			amount := n.block(h.to, Amount(min(last.room, uint64(most-sent))))
			if amount > 0 {
				n.send([]int32{h.opposite}, uint64(amount))
				sent += amount
			}
		}
		cut = sent == before
		if !n.tick(2*work) || cut {
			break
		}
	}
	n.transpose()
	if cut {
		n.layer(source, sink)
	}
	return sent, cut
}

// transpose turns the residual graph round.
func (n *Network[Amount]) transpose() {
	for _, h := range n.forward {
		along := &n.halves[h]
		back := &n.halves[along.opposite]
		along.room, back.room = back.room, along.room
	}
}

// layerFromSinks finds the distances from the sink and the merged nodes to all but the source. It returns the work.
func (n *Network[Amount]) layerFromSinks(source, sink int32) (work int) {
	n.layers.Start(n.nodes, sink)
	for u := range int32(min(len(n.merged), n.nodes)) {
		if u != source && n.isSink(u, sink) {
			n.layers.Visit(u, None)
		}
	}
	for u := range n.layers.All() {
		n.current[u] = n.first[u]
		for _, h := range n.halves[n.first[u]:n.first[u+1]] {
			if h.room > 0 && h.to != source {
				n.layers.Visit(h.to, None)
			}
		}
		work += 1 + int(n.first[u+1]-n.first[u])
	}
	return work + int(n.first[source+1]-n.first[source])
}
