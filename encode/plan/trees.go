package plan

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/internal/graph"
)

// A tree grows from the ends, each time by a shortest path from the nearest start that it lacks (Takahashi and
// Matsuyama, 1980). Other lengths than the costs steer it: towards the hops that an ascent has paid off, or that the
// relaxation takes. Local search takes a piece out of the best tree, and grows it again with the rest for free.

const (
	localShare   = 4        // for each step of local search, at least so many go to the bound
	maxHeadStart = 20 << 20 // of local search, in steps
)

// A tree is the best way that is known to give all the starts of a span their paths.
type tree struct {
	next     []int32   // by node: its hop towards the ends, or None; nil if there is no tree yet
	switches []ilp.Var // that it needs
	worth    worth

	isStart  []bool
	prizes   []int64 // by node
	distance []float64
	via      []int32
}

// A nursery has what the trees of a grove share.
type nursery struct {
	owners []int32 // by switch: the trees that need it
	cost   int64   // of all those switches

	allowance int64   // what the trees may cost together, or noLimit if they must join all their starts
	rate      float64 // under an allowance: the length of path that a prize of 1 justifies

	credit     int64 // the work that local search may still do
	futile     int64 // the local searches since one has found something
	lastSearch int64 // the meter's count when that last ended

	random *rand.Rand
	isKept []bool // by switch; scratch space
	queue  collect.Queue[float64, int32]
}

// plant grows the first trees.
func (g *grove) plant() {
	g.random = rand.New(rand.NewPCG(1, 1))
	g.lastSearch = g.meter.Spent()
	g.allowance = noLimit
	g.owners = make([]int32, len(g.on))
	g.isKept = make([]bool, len(g.on))
	for _, s := range g.spans {
		s.isStart = make([]bool, len(s.nodes))
		s.prizes = make([]int64, len(s.nodes))
		for _, from := range s.starts {
			s.isStart[from.node] = true
			s.prizes[from.node] = from.prize
		}
		s.distance = make([]float64, len(s.nodes))
		s.via = make([]int32, len(s.nodes))
		s.growAnew()
	}
	g.offer()
	twiceEachStart := int64(2 * len(g.spans[0].starts))
	g.credit = min(twiceEachStart*(g.meter.Spent()-g.lastSearch), maxHeadStart)
}

// own adds so many to the owners of some switches.
func (g *grove) own(switches []ilp.Var, owners int32) {
	for _, v := range switches {
		if g.owners[v] == 0 {
			g.cost += g.costs[v]
		}
		g.owners[v] += owners
		if g.owners[v] == 0 {
			g.cost -= g.costs[v]
		}
	}
}

func (s *span) growAnew() { s.grow(func(_ int32, price float64) float64 { return price }) }

// grow grows a tree by some lengths of the hops. It keeps it if it is worth more, or as much without making the grove
// dearer. The price of a hop is what it adds to the other trees.
func (s *span) grow(length func(hop int32, price float64) float64) {
	g := s.grove
	before := g.cost
	g.own(s.switches, -1)
	next := s.shortestPaths(length)
	var switches []ilp.Var
	for _, i := range next {
		if i != graph.None && s.buys[i] != 0 {
			switches = append(switches, s.buys[i])
		}
	}
	g.own(switches, 1)
	if next != nil {
		w := s.worthOf(next)
		gain := cmp.Or(w.needed-s.worth.needed, cmp.Compare(w.prizes, s.worth.prizes), cmp.Compare(before, g.cost))
		if s.next == nil || gain >= 0 {
			s.next = next
			s.switches = switches
			s.worth = w
			return
		}
	}
	g.own(switches, -1)
	g.own(s.switches, 1)
}

// shortestPaths returns the hops of a tree by node, or nil if there is none. It may use closed hops of the best tree.
func (s *span) shortestPaths(length func(hop int32, price float64) float64) []int32 {
	queue := &s.grove.queue
	queue.Clear()
	next := slices.Repeat([]int32{graph.None}, len(s.nodes))
	for u := range s.distance {
		s.distance[u] = math.Inf(1)
	}
	arrive := func(u, via int32, distance float64) {
		if distance < s.distance[u] || via == graph.None {
			s.distance[u] = distance
			s.via[u] = via
			queue.Push(distance, u)
		}
	}
	for _, u := range s.ends {
		arrive(u, graph.None, 0)
	}
	left := s.grove.allowance - s.grove.cost
	for missing := len(s.starts); missing > 0; {
		if queue.Len() == 0 && s.asked != nil {
			break
		}
		if queue.Len() == 0 || !s.tick(20) {
			return nil
		}
		distance, u := queue.Pop()
		if distance > s.distance[u] {
			continue
		}
		if s.isStart[u] && s.via[u] != graph.None {
			price, ok := s.takes(u, left)
			if ok {
				missing--
				left -= price
				for ; s.via[u] != graph.None; u = s.hops[next[u]].to {
					next[u] = s.via[u]
					arrive(u, graph.None, 0)
				}
				continue
			}
		}
		s.meter.Count(2 * int(s.hopsTo[u+1]-s.hopsTo[u]))
		for i := s.hopsTo[u]; i < s.hopsTo[u+1]; i++ {
			from := s.hops[i].from
			mayTake := !s.closed[i] || s.next != nil && s.next[from] == i
			if mayTake && s.distance[from] > distance {
				arrive(from, i, distance+length(i, s.priceOf(i)))
			}
		}
	}
	s.tick(len(s.nodes))
	return next
}

func (s *span) priceOf(i int32) float64 {
	if s.buys[i] == 0 || s.grove.owners[s.buys[i]] > 0 {
		return 0
	}
	return float64(s.costs[s.buys[i]])
}

// offer offers the trees as one plan, alone and with what the solver has fixed.
func (g *grove) offer() {
	var plan []ilp.Var
	for _, s := range g.spans {
		plan = append(plan, s.switches...)
	}
	plan = asSet(plan)
	g.solver.Offer(plan)
	g.solver.Offer(asSet(append(plan, g.solver.Forced()...)))
}

// isRejected reports whether the trees, which have been offered, would be a better plan if they were one.
func (g *grove) isRejected() bool {
	return g.asked == nil && g.spans[0].next != nil && g.cost <= g.solver.Limit()
}

// A guide says how much of a hop's price counts, from 0 to 1.
type guide func(s *span, hop int32) float64

// growAlong grows trees on the hops that an ascent has paid off.
func (g *grove) growAlong(a *ascent) {
	g.improve(func(s *span, i int32) float64 { return float64(a.left(s, i)) / float64(max(s.cost(i), 1)) })
}

// growNear grows trees in which a hop costs only as far as a point lacks it.
func (g *grove) growNear(point ilp.Point) {
	g.close()
	g.improve(func(s *span, i int32) float64 { return max(1-point.Of(s.needs[i]), 0) })
}

// improve grows the trees afresh by a guide, and then searches near them for as long as its share of the work lasts.
// It offers what it finds.
func (g *grove) improve(guide guide) {
	g.credit += (g.meter.Spent() - g.lastSearch) / min(localShare+g.futile, 4*localShare)
	begin := g.meter.Spent()
	before := g.cost
	if g.credit > 0 {
		for _, s := range g.spans {
			s.grow(func(i int32, price float64) float64 { return price * (guide(s, i) + 0.001) })
		}
		g.offer()
	}
	if !g.isRejected() && !g.solver.IsOver() {
		for g.meter.Spent() < begin+g.credit && g.tick(0) {
			s := g.spans[g.random.IntN(len(g.spans))]
			s.chooseRate()
			s.regrow(guide)
		}
		g.offer()
	}
	g.lastSearch = g.meter.Spent()
	g.credit -= g.lastSearch - begin
	g.futile++
	if g.cost < before {
		g.futile = 0
	}
}

// regrow replaces a random piece of the tree. A guide, or noise in the lengths, leads it to other paths than before.
func (s *span) regrow(guide guide) {
	g := s.grove
	if len(s.switches) == 0 {
		return
	}
	hops := slices.DeleteFunc(slices.Clone(s.next), func(i int32) bool { return i == graph.None })
	for _, v := range s.switches {
		g.isKept[v] = true
	}
	centre := hops[g.random.IntN(len(hops))]
	paths := 2 + g.random.IntN(16)
	size := 1 + g.random.IntN(min(len(hops), paths*len(hops)/len(s.starts)+1))
	s.search.Start(len(s.nodes), s.hops[centre].from)
	drop := func(i, other int32) {
		g.isKept[s.buys[i]] = false
		s.search.Visit(other, graph.None)
	}
	for u := range s.search.All() {
		if len(s.search.Order()) > size {
			break
		}
		if s.next[u] != graph.None {
			drop(s.next[u], s.hops[s.next[u]].to)
		}
		for i := s.hopsTo[u]; i < s.hopsTo[u+1]; i++ {
			if s.next[s.hops[i].from] == i {
				drop(i, s.hops[i].from)
			}
		}
	}
	noise := float64(s.costs[s.switches[g.random.IntN(len(s.switches))]]) * g.random.Float64() / 2
	trust := max(g.random.Float64()*2-1, 0)
	noise *= 1 - trust
	s.grow(func(i int32, price float64) float64 {
		if g.isKept[s.buys[i]] {
			return 0
		}
		return price*(1-trust+trust*guide(s, i)) + min(price, noise)*g.random.Float64()
	})
	clear(g.isKept)
}
