package rounds

import (
	"cmp"
	"slices"

	"sabot/logic"
	"sabot/qbf/frames"
)

// Threats come from the last few rounds of a lost play, and say little about what to cut long before. A minimum cut
// between the traveller and the violations does. It only proposes moves, so it may be as rough as it likes.

// blockade returns the cuts of a minimum cut, the most pressing first, or none if edges that cannot be cut get through.
// An edge at distance d leaves d+1 rounds to pay for it, so its capacity is its cost divided by that.
func (w *worker) blockade(op *operator, s logic.State) []frames.Lit {
	known := &op.bounds.file
	net := w.buildNetwork(s, func(t logic.State) status {
		switch {
		case known.wins(op, t):
			return stopped
		case known.loses(op, t):
			return reached
		}
		return undecided
	}, func(e arc, distance int32) logic.Cost {
		switch {
		case op.foe.open.Has(e.pair.present()) || w.has(e.pair) && !op.team.open.Has(e.pair.absent()):
			return logic.Inf
		case !w.has(e.pair):
			return 0
		}
		return max(1, w.cost(e.pair)/logic.Cost(distance+1))
	})
	if !net.saturate(w, logic.Inf/2) {
		return []frames.Lit{}
	}
	// What a state's own round can cut may wait. The rest must be done before the traveller arrives.
	type job struct {
		cut      frames.Lit
		deadline int32
	}
	var jobs []job
	for u := int32(source); int(u) < len(net.states); u++ {
		first := len(jobs)
		for e := range net.crossing(u) {
			jobs = append(jobs, job{e.pair.absent(), net.distance[u]})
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
