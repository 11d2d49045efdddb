package plan

import (
	"math"
	"slices"

	"sabot/internal/graph"
)

// Share out the cost of each hop among the starts. A plan then costs at least what the starts' shortest paths add up
// to, each by its own shares. The best shares give the bound of all the cuts together, for they are the dual of this:
// send a unit of flow from each start to the ends, and pay for the largest flow through each hop.
//
// That program is solved here by the primal-dual hybrid gradient method, with reflection, Halpern's anchor and
// restarts. A step takes one pass over the hops, and needs no basis. Each source of flow has a height for each node,
// and its share of a hop is how far that leads down. The heights may ask too much of a hop, so they are only advice.

// A sharing is the state of that method, on the hops that were open when it was made.
type sharing struct {
	sources int // the values of all the sources lie side by side
	pipes   []pipe
	joints  []joint

	now, anchor iterate
	next        iterate   // one plain step from the last iterate
	excess      []float64 // by joint and source: what the flow leaves there
	steps       int       // since the last restart
	weight      float64   // of the heights against the flows
}

// A pipe is an open hop.
type pipe struct {
	hop, from, to int32 // the last two are joints
	isBusy        bool  // it has had some flow since the last restart
	cost          float64
	level         float64 // the largest flow
}

// A joint is a node with open hops. The first ones are the sources, in their order.
type joint struct {
	node   int32
	isBusy bool    // it is a source, or has a busy pipe
	give   float64 // how readily its heights move: 1 over the number of its pipes, or at an end 0
}

type iterate struct {
	flows   []float64 // by pipe and source
	heights []float64 // by joint and source
}

func (x iterate) clone() iterate { return iterate{slices.Clone(x.flows), slices.Clone(x.heights)} }

func (h *sharing) of(values []float64, i int32) []float64 {
	return values[int(i)*h.sources:][:h.sources]
}

// newSharing returns a sharing without flows or heights, and the joint of each node, or None.
func (s *span) newSharing(sources []int32) (*sharing, []int32) {
	h := &sharing{sources: len(sources)}
	jointOf := slices.Repeat([]int32{graph.None}, len(s.nodes))
	join := func(u int32) int32 {
		if jointOf[u] == graph.None {
			jointOf[u] = int32(len(h.joints))
			h.joints = append(h.joints, joint{node: u})
		}
		h.joints[jointOf[u]].give++
		return jointOf[u]
	}
	for _, u := range sources {
		h.joints[join(u)].give = 0
	}
	for i := range int32(len(s.hops)) {
		if !s.closed[i] {
			from := join(s.hops[i].from)
			h.pipes = append(h.pipes, pipe{hop: i, from: from, to: join(s.hops[i].to), cost: float64(s.cost(i))})
		}
	}
	for i := range h.joints {
		h.joints[i].give = 1 / max(h.joints[i].give, 1)
	}
	for _, u := range s.ends {
		if jointOf[u] != graph.None {
			h.joints[jointOf[u]].give = 0
		}
	}
	h.next = iterate{make([]float64, len(h.pipes)*h.sources), make([]float64, len(h.joints)*h.sources)}
	h.excess = make([]float64, len(h.next.heights))
	s.tick(len(s.hops) + 2*len(h.next.flows))
	return h, jointOf
}

// firstSharing starts from the best tree, and from heights by node and start, which may be nil.
func (s *span) firstSharing(sources []int32, heights []float64) *sharing {
	h, _ := s.newSharing(sources)
	costs := []float64{1}
	pipeOf := map[int32]int32{}
	for i, p := range h.pipes {
		if p.cost > 0 {
			costs = append(costs, p.cost)
		}
		if s.next != nil && s.next[s.hops[p.hop].from] == p.hop {
			pipeOf[p.hop] = int32(i)
		}
	}
	slices.Sort(costs)
	h.weight = 5 * costs[len(costs)/2]
	for t, u := range sources {
		for ; s.next != nil && s.next[u] != graph.None; u = s.hops[s.next[u]].to {
			i, isOpen := pipeOf[s.next[u]]
			if isOpen {
				h.of(h.next.flows, i)[t] = 1
			}
		}
	}
	if heights != nil {
		for i, j := range h.joints {
			copy(h.of(h.next.heights, int32(i)), h.of(heights, j.node))
		}
	}
	h.restart()
	return h
}

// renew returns a sharing that goes on from another, on the hops that are still open, and perhaps with more sources.
func (s *span) renew(old *sharing, sources []int32) *sharing {
	h, jointOf := s.newSharing(sources)
	h.weight = old.weight
	for i, j := range old.joints {
		if jointOf[j.node] != graph.None {
			copy(h.of(h.next.heights, jointOf[j.node]), old.of(old.next.heights, int32(i)))
		}
	}
	kept := int32(0)
	for i, p := range old.pipes {
		if !s.closed[p.hop] {
			copy(h.of(h.next.flows, kept), old.of(old.next.flows, int32(i)))
			kept++
		}
	}
	h.restart()
	return h
}

// shelve keeps only what renew reads, since a search holds a sharing for each case that it is within.
func (h *sharing) shelve() {
	h.now = iterate{}
	h.anchor = iterate{}
	h.excess = nil
}

// restart makes the last plain step the anchor.
func (h *sharing) restart() {
	h.now = h.next.clone()
	h.anchor = h.next.clone()
	h.steps = 0
	for i := range h.joints {
		h.joints[i].isBusy = i < h.sources
	}
	for i := range h.pipes {
		p := &h.pipes[i]
		p.level = slices.Max(h.of(h.next.flows, int32(i)))
		p.isBusy = false
		if p.level > 0 {
			h.wake(p)
		}
	}
}

func (h *sharing) wake(p *pipe) {
	p.isBusy = true
	h.joints[p.from].isBusy = true
	h.joints[p.to].isBusy = true
}

// reweigh takes the bound that the heights have proved, and its gap to the best plan. A high weight lets the heights
// rise fast, but they then claim much more than they prove. So the weight is steered to keep that a part of the gap.
func (h *sharing) reweigh(bound, gap float64) {
	unproved := -bound
	for t := range h.sources {
		unproved += h.of(h.next.heights, int32(t))[t]
	}
	h.weight *= min(max(math.Sqrt(gap/5/max(unproved, 1e-9)), 0.5), 2)
}

// leak returns how much flow the last plain step has lost or gained on the way, for each source.
func (h *sharing) leak() (leak float64) {
	for t := range h.sources {
		h.of(h.excess, int32(t))[t]++
	}
	for i, p := range h.pipes {
		for t, f := range h.of(h.next.flows, int32(i)) {
			h.of(h.excess, p.from)[t] -= f
			h.of(h.excess, p.to)[t] += f
		}
	}
	for i, excess := range h.excess {
		if h.joints[i/h.sources].give > 0 {
			leak += math.Abs(excess)
		}
	}
	clear(h.excess)
	return leak / float64(h.sources)
}

// step takes one step, and returns its work.
func (h *sharing) step() (work int) {
	h.steps++
	pull := 1 / float64(h.steps+1)
	for t := range h.sources {
		h.of(h.excess, int32(t))[t]++
	}
	for i := range h.pipes {
		p := &h.pipes[i]
		if p.isBusy || h.isOverdrawn(p) {
			h.wake(p)
			h.moveFlows(int32(i), pull)
			work += 4
		}
	}
	for i, j := range h.joints {
		if j.isBusy {
			h.moveHeights(int32(i), pull)
			work++
		}
	}
	return (work + len(h.pipes)) * (h.sources + 4) / 4
}

// isOverdrawn reports whether the shares of a pipe add up to more than its cost. Only then does a flow begin.
func (h *sharing) isOverdrawn(p *pipe) bool {
	above := h.of(h.now.heights, p.from)
	below := h.of(h.now.heights, p.to)[:len(above)]
	twice := 0.0
	for t, height := range above {
		drop := height - below[t]
		twice += drop + math.Abs(drop)
	}
	return twice > 2*p.cost
}

// moveFlows lets the flows of a pipe follow the heights, and shaves the largest by its cost.
func (h *sharing) moveFlows(i int32, pull float64) {
	p := &h.pipes[i]
	stride := 0.5 / h.weight
	flows := h.of(h.now.flows, i)
	next := h.of(h.next.flows, i)[:len(flows)]
	above := h.of(h.now.heights, p.from)[:len(flows)]
	below := h.of(h.now.heights, p.to)[:len(flows)]
	for t, f := range flows {
		moved := f + stride*(above[t]-below[t])
		next[t] = (moved + math.Abs(moved)) / 2
	}
	level := levelOf(next, stride*p.cost, p.level)
	p.level = level
	anchor := h.of(h.anchor.flows, i)[:len(flows)]
	left := h.of(h.excess, p.from)[:len(flows)]
	come := h.of(h.excess, p.to)[:len(flows)]
	for t, f := range flows {
		next[t] = min(next[t], level)
		reflected := 2*next[t] - f
		left[t] -= reflected
		come[t] += reflected
		flows[t] = reflected + pull*(anchor[t]-reflected)
	}
}

// moveHeights raises a joint for the sources whose flow is stuck there.
func (h *sharing) moveHeights(i int32, pull float64) {
	heights := h.of(h.now.heights, i)
	next := h.of(h.next.heights, i)[:len(heights)]
	anchor := h.of(h.anchor.heights, i)[:len(heights)]
	excess := h.of(h.excess, i)[:len(heights)]
	stride := h.weight * h.joints[i].give
	for t, height := range heights {
		next[t] = height + stride*excess[t]
		reflected := 2*next[t] - height
		heights[t] = reflected + pull*(anchor[t]-reflected)
		excess[t] = 0
	}
}

// levelOf returns the level above which some values have so much in all, or 0 if they have less. This is Newton's
// method from a guess. After its first step it only rises.
func levelOf(values []float64, much, level float64) float64 {
	if much == 0 {
		return slices.Max(values)
	}
	for before := -1; ; {
		sum := 0.0
		count := 0
		for _, x := range values {
			isAbove := int64(math.Float64bits(level-x)) >> 63 // all ones or none: a branch would be hard to predict
			sum += math.Float64frombits(math.Float64bits(x) & uint64(isAbove))
			count -= int(isAbove)
		}
		next := max(sum-much, 0) / float64(max(count, 1))
		if next == level || before >= 0 && (count == before || next < level) {
			return level
		}
		before = count
		level = next
	}
}
