package regions

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"sabot/encode/rounds/internal/schedule"
	"sabot/internal/collect"
	"sabot/internal/game/position"
	"sabot/internal/work"
)

// An annealer looks for a preparation's region by simulated annealing. A good region is one whose excess the team can
// cut, with what each round leaves over, before the traveller gets to it.
//
// It works on a small copy of the arena. Its nodes are in breadth-first order from the traveller, who is at node 0, and
// its costs are in rounds' budgets.
type annealer struct {
	nodes   []node
	grain   float64            // the cost of a cheap cut
	fitting [steps + 1]float64 // by spare budget: the part of all cuts, by cost, that it pays for
	random  *rand.Rand
	meter   *work.Meter

	walks   uint32                          // so far
	queue   collect.Queue[float64, arrival] // by what is spare after the node's own round
	reached []int32                         // by the last lateness
}

type node struct {
	depth     int
	out       []edge // the dearest first
	in        []int32
	detours   float64 // in a race against a bound: the cost of its arcs that do not go down
	needsDown bool    // it must keep an arc that goes down

	inside bool
	excess float64 // what must be cut before the traveller comes here
	spare  float64 // what the other exits leave of this round's budget, as far as other cuts are apt to fit it
	walk   uint32  // the last that came to it
}

type edge struct {
	arc  position.Arc
	node int32 // or lost
	down bool
	cost float64
}

const (
	lost       = schedule.Lost // stands for the states that are no nodes
	impossible = 1000          // the cost of an arc that cannot be cut, and of a missing way down
	rounding   = 1e-9
	steps      = 60 // into which a budget is divided
)

// weighCuts fills in fitting.
func (a *annealer) weighCuts() {
	for _, n := range a.nodes {
		for _, arc := range n.out {
			if arc.cost <= 1 {
				a.fitting[int(math.Ceil(arc.cost*steps-rounding))] += arc.cost
			}
		}
	}
	for i := range steps {
		a.fitting[i+1] += a.fitting[i]
	}
	for i := range a.fitting {
		a.fitting[i] /= max(a.fitting[steps], rounding)
	}
}

// update works out a node's excess and spare. Its own round pays for the dearest exits that it can.
func (a *annealer) update(i int32) {
	n := &a.nodes[i]
	n.excess = 0
	n.spare = 1
	stranded := n.needsDown
	for _, arc := range n.out {
		switch {
		case arc.node != lost && a.nodes[arc.node].inside:
			stranded = stranded && !arc.down
		case arc.cost <= n.spare+rounding:
			n.spare -= arc.cost
		default:
			n.excess += arc.cost
		}
	}
	n.spare *= a.fitting[int(n.spare*steps+rounding)]
	tooLate := i == 0 && n.excess > 0 // the traveller is here already
	if stranded || tooLate {
		n.excess += impossible
	}
	a.meter.Count(1 + len(n.out)/8)
}

// flip moves a node into or out of the region. Only the nodes inside are kept up to date.
func (a *annealer) flip(i int32) {
	n := &a.nodes[i]
	n.inside = !n.inside
	a.update(i)
	for _, from := range n.in {
		if a.nodes[from].inside {
			a.update(from)
		}
	}
}

// set makes the region consist of the nodes that have a property.
func (a *annealer) set(inside func(i int) bool) {
	for i := range a.nodes {
		a.nodes[i].inside = inside(i)
	}
	for i := range a.nodes {
		a.update(int32(i))
	}
}

// accepts reports whether annealing at a temperature takes a change for the worse.
func (a *annealer) accepts(change, temperature float64) bool {
	if change < rounding {
		return true
	}
	return change < 10*temperature && a.random.Float64() < math.Exp(-change/temperature)
}

// roughOut finds a region among the first nodes by a local measure: each node's excess, and some part of what its own
// round pays, over the rounds before the traveller can be there.
func (a *annealer) roughOut(first, sweeps int, part float64) {
	burden := func(n *node) float64 {
		if !n.inside {
			return 0
		}
		return (n.excess + part*(1-n.spare)) / (0.2 + float64(n.depth))
	}
	around := func(n *node) float64 {
		sum := burden(n)
		for _, from := range n.in {
			sum += burden(&a.nodes[from])
		}
		return sum
	}
	a.set(func(i int) bool { return i < first })
	for sweep := range sweeps {
		temperature := a.grain * max(0, 0.5-0.6*float64(sweep)/float64(sweeps))
		for i := int32(1); int(i) < first; i++ {
			n := &a.nodes[i]
			before := around(n)
			a.flip(i)
			if !a.accepts(around(n)-before, temperature/float64(n.depth)) {
				a.flip(i)
			}
		}
		a.meter.Poll()
	}
}

// polish anneals the region's score for some work, and returns the least that it met, with those nodes.
func (a *annealer) polish(effort int64) (least float64, best []int32) {
	current := a.score()
	reached := slices.Clone(a.reached)
	least = current
	best = slices.Clone(reached)
	for end := a.meter.Spent() + effort; a.meter.Spent() < end; a.meter.Poll() {
		a.meter.Count(1)
		i := a.randomSuccessor(reached)
		if i == 0 || i == lost {
			continue
		}
		a.flip(i)
		changed := a.score()
		temperature := 0.3 * a.grain * float64(end-a.meter.Spent()) / float64(effort)
		if !a.accepts(changed-current, temperature) {
			a.flip(i)
			continue
		}
		current = changed
		reached = append(reached[:0], a.reached...)
		if current < least {
			least = current
			best = append(best[:0], reached...)
		}
	}
	return least, best
}

// randomSuccessor draws one of some nodes, and then one of its edges. It returns where that leads, or lost.
func (a *annealer) randomSuccessor(nodes []int32) int32 {
	from := &a.nodes[nodes[a.random.IntN(len(nodes))]]
	if len(from.out) == 0 {
		return lost
	}
	return from.out[a.random.IntN(len(from.out))].node
}

// lateness says by what part of its budgets the team falls behind at worst, if it cuts the excess in the order of the
// walk, and how much excess there is.
func (a *annealer) lateness() (worst, due float64) {
	a.reached = a.reached[:0]
	for i, spare := range a.walk(0) {
		n := &a.nodes[i]
		due += n.excess
		worst = max(worst, (due-spare)/float64(1+n.depth))
		a.reached = append(a.reached, i)
	}
	return worst, due
}

// score adds to the lateness a little for all that has to be cut. That guides the annealing where the lateness stays
// the same.
func (a *annealer) score() float64 {
	worst, due := a.lateness()
	for _, i := range a.reached {
		due += a.nodes[i].detours
	}
	return 4*worst + due/16
}

// walk visits the nodes that the traveller reaches inside the region, each with the least budget that the team has had
// to spare on her way there, and in that order. It is Dijkstra's algorithm.
func (a *annealer) walk(start int32) iter.Seq2[int32, float64] {
	return func(yield func(int32, float64) bool) {
		a.walks++
		a.queue.Clear()
		a.arrive(start, 0)
		for a.queue.Len() > 0 {
			spareAfter, at := a.queue.Pop()
			if !yield(at.node, at.spare) {
				return
			}
			n := &a.nodes[at.node]
			a.meter.Count(2 + len(n.out)/4)
			for _, out := range n.out {
				if out.node != lost && a.nodes[out.node].inside && !a.walked(out.node) {
					a.arrive(out.node, spareAfter)
				}
			}
		}
	}
}

// walked reports whether the last walk came to a node.
func (a *annealer) walked(i int32) bool { return a.nodes[i].walk == a.walks }

func (a *annealer) arrive(i int32, spare float64) {
	a.nodes[i].walk = a.walks
	a.queue.Push(spare+a.nodes[i].spare, arrival{i, spare})
}

// An arrival is a node, with what the team has had to spare on the traveller's way there.
type arrival struct {
	node  int32
	spare float64
}
