package moves

import (
	"cmp"
	"iter"
	"slices"

	"sabot/encode/rounds/internal/lemma"
	"sabot/encode/rounds/internal/position"
	"sabot/internal/graph"
	"sabot/logic"
)

// A network is the flow network of the arcs that the traveller reaches from one state.
type network struct {
	graph.Network[logic.Cost]
	search graph.Search[logic.State] // its "via" is the state's node
	pipes  []pipe
}

type pipe struct {
	from logic.State
	arc  position.Arc
}

// The first two nodes of a network.
const sink, source = 0, 1

// build explores from a state. States that are Reached are the sink, and those that are Stopped lead nowhere. An arc at
// some distance from the start becomes a pipe if it has any capacity.
func (s *Solver) build(start logic.State, status func(logic.State) lemma.Status, capacity func(position.Arc, int) logic.Cost) *network {
	net := &s.network
	net.Tick = s.board.Tick
	net.Reset(2)
	net.pipes = net.pipes[:0]
	net.search.Start(s.board.NumStates())
	net.search.Visit(start, source)
	for u := range net.search.All() {
		for _, arc := range s.board.Out(u) {
			room, to := capacity(arc, net.search.Depth(u)), int32(sink)
			if room == 0 || status(arc.End) == lemma.Stopped {
				continue
			}
			if status(arc.End) == lemma.Undecided {
				net.search.Visit(arc.End, int32(source+len(net.search.Order())))
				to = net.search.Via(arc.End)
			}
			net.Add(net.search.Via(u), to, room)
			net.pipes = append(net.pipes, pipe{u, arc})
		}
	}
	return net
}

// MinimumCut returns the cheapest cuts by which a side keeps the traveller from the Reached states after her first
// step, if they are within a budget. If not, it returns paths there instead, each with a share of a flow above the
// budget. It applies where each switch serves one arc, and each arc needs one switch.
func (s *Solver) MinimumCut(start logic.State, status func(logic.State) lemma.Status, side *position.Side, budget logic.Cost) (
	cuts []position.Lit, paths iter.Seq2[[]position.Arc, logic.Cost]) {
	net := s.build(start, status, func(arc position.Arc, _ int) logic.Cost {
		if !s.board.Has(arc) {
			return 0
		}
		_, cost := side.CheapestCut(arc)
		return cost
	})
	if _, isCut := net.Push(source, sink, budget+1); isCut {
		for i := range net.Cut() {
			cuts = append(cuts, net.pipes[i].arc.Own.Off())
		}
		return cuts, nil
	}
	return nil, func(yield func([]position.Arc, logic.Cost) bool) {
		var path []position.Arc
		for steps, share := range net.Paths(source, sink) {
			path = path[:0]
			for _, step := range steps {
				path = append(path, net.pipes[step.Pipe].arc)
			}
			if !yield(path, share) {
				return
			}
		}
	}
}

// Blockade proposes cuts for the rounds to come, the most pressing first, or none if arcs that cannot be cut get
// through. Clauses come from the last few rounds of a lost play, and say little about what to cut long before. A minimum
// cut between the traveller and the Reached states does. An arc at distance d leaves d+1 rounds to pay for it, so its
// capacity is its cost divided by that.
func (s *Solver) Blockade(g *Game, start logic.State, status func(logic.State) lemma.Status) []position.Lit {
	net := s.build(start, status, func(arc position.Arc, distance int) logic.Cost {
		cut, cost := g.Team.CheapestCut(arc)
		switch {
		case !g.Foe.MayHave(arc):
			return 0
		case cost == logic.Inf || g.Foe.Open.Has(cut.Not()):
			return logic.Inf
		}
		return max(1, cost/logic.Cost(distance+1))
	})
	if _, isCut := net.Push(source, sink, logic.Inf/2); !isCut {
		return []position.Lit{}
	}
	type job struct {
		cut      position.Lit
		cost     logic.Cost
		from     logic.State
		deadline int
	}
	var jobs []job
	for i := range net.Cut() {
		p := net.pipes[i]
		cut, cost := g.Team.CheapestCut(p.arc)
		jobs = append(jobs, job{cut, cost, p.from, net.search.Depth(p.from)})
	}
	// What a state's own round can cut may wait. The rest must be done before the traveller arrives.
	slices.SortStableFunc(jobs, func(a, b job) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.cost, a.cost)) })
	var left logic.Cost
	for i, j := range jobs {
		if i == 0 || jobs[i-1].from != j.from {
			left = g.Team.Budget[position.Demon]
		}
		if j.cost <= left && j.from != start {
			jobs[i].deadline, left = j.deadline+s.board.NumStates(), left-j.cost
		}
	}
	slices.SortFunc(jobs, func(a, b job) int {
		return cmp.Or(cmp.Compare(a.deadline, b.deadline), cmp.Compare(b.cost, a.cost), cmp.Compare(a.cut, b.cut))
	})
	cuts := make([]position.Lit, len(jobs))
	for i, j := range jobs {
		cuts[i] = j.cut
	}
	return cuts
}
