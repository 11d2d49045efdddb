package plan

import (
	"math"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
)

// A sum of rows leaves a better plan some slack, and says how much of it each variable would use up. That rules out few
// ways by itself. But a way is chosen only on a path from an origin to an end, all of whose ways and switches are there
// too. So it is ruled out if even the lightest such path through it uses up more than the slack.

// Implied implements ilp.Problem. Its reason is an orientation.
func (p *problem) Implied(loss func(ilp.Var) int64, slack int64) (lits []ilp.Lit, why any) {
	if p.grove == nil || p.asked != nil || p.meter.Stopped() {
		return nil, nil
	}
	for _, s := range p.grove.spans {
		if s.orientation == nil {
			continue
		}
		lits = s.detours(loss, slack)
		if lits != nil {
			return lits, s.orientation
		}
	}
	return nil, nil
}

// detours returns the negations of the ways that lie on no path within the slack.
func (s *span) detours(loss func(ilp.Var) int64, slack int64) (lits []ilp.Lit) {
	lengths := make([]int64, len(s.hops))
	for i, l := range s.needs {
		lengths[i] = loss(s.buys[i])
		if s.isFact(l) {
			lengths[i] += min(loss(l.Var()), math.MaxInt64-lengths[i])
		}
	}
	var fromOrigins, toEnds distances
	fromOrigins.find(s, s.origins, lengths, slack+1)
	toEnds.backwards = true
	toEnds.find(s, s.ends, lengths, slack+1)
	for i, h := range s.hops {
		isOpenWay := s.isFact(s.needs[i]) && !s.solver.Holds(s.needs[i].Not())
		if isOpenWay && lengths[i] > slack-fromOrigins.of[h.from]-toEnds.of[h.to] {
			lits = append(lits, s.needs[i].Not())
		}
	}
	return lits
}

// distances are those of the nodes from some others, or backwards to them.
type distances struct {
	backwards bool
	of        []int64 // by node
	near      []int32 // the nodes below the limit, the nearest first
	queue     collect.Queue[int64, int32]
}

// find is Dijkstra's algorithm. All that is at a limit or beyond gets that for its distance.
func (d *distances) find(s *span, from []int32, lengths []int64, limit int64) {
	d.of = slices.Grow(d.of[:0], len(s.nodes))[:len(s.nodes)]
	for u := range d.of {
		d.of[u] = limit
	}
	d.near = d.near[:0]
	arrive := func(u int32, distance, more int64) {
		if more < d.of[u]-distance {
			d.of[u] = distance + more
			d.queue.Push(d.of[u], u)
		}
	}
	for _, u := range from {
		arrive(u, 0, 0)
	}
	for d.queue.Len() > 0 {
		distance, u := d.queue.Pop()
		if distance > d.of[u] {
			continue
		}
		d.near = append(d.near, u)
		s.meter.Count(20 + 2*len(s.out.Of(u)))
		if d.backwards {
			for i := s.hopsTo[u]; i < s.hopsTo[u+1]; i++ {
				arrive(s.hops[i].from, distance, lengths[i])
			}
			continue
		}
		for _, i := range s.out.Of(u) {
			arrive(s.hops[i].to, distance, lengths[i])
		}
	}
	s.tick(len(s.nodes) / 4)
}
