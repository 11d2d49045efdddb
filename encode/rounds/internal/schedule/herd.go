package schedule

import (
	"slices"

	"sabot/internal/collect"
)

// In a region with cycles, the traveller need never come to an end. The demon then herds her in two phases. While the
// schedule keeps her in, the spare budget goes to what a descent needs. In the descent, she is left only arcs that lead
// nearer to an end.

// descends reports whether an arc within the region brings the traveller nearer to an end.
func (s *Schedule) descends(a int32) bool {
	return s.follows(a) && s.heights[s.Arcs[a].To] < s.heights[s.Arcs[a].From]
}

// burden estimates the grains that are cut before the descent: the exits, and the other arcs that do not descend, as
// far as their node's own round does not pay for them.
func (s *Schedule) burden() (weight int) {
	budget := int(s.Budget / s.grain)
	for _, v := range s.order {
		detours := 0
		for a := s.first[v]; a < s.first[v+1]; a++ {
			switch {
			case s.Gone[a] || s.descends(a):
			case s.follows(a):
				detours += int(s.weights[a])
			default:
				weight += int(s.weights[a])
			}
		}
		weight += max(0, detours-budget)
	}
	s.meter.Count(len(s.order))
	return weight
}

// Descend turns the schedule into its descent, which has a row for each node of the region. It returns all that those
// need, the lowest first.
func (s *Schedule) Descend() (agenda []int32) {
	s.cyclic = false
	for _, v := range s.order {
		for a := s.first[v]; a < s.first[v+1]; a++ {
			s.shut[a] = !s.descends(a)
		}
	}
	slices.SortStableFunc(s.order, func(v, w int32) int { return int(s.heights[v] - s.heights[w]) })
	top := s.heights[s.order[len(s.order)-1]]
	for i, v := range s.order {
		s.rowOf[v] = int32(i)
		s.depths[v] = top - s.heights[v]
	}
	s.tabulate()
	listed := collect.NewBits[int32](len(s.exits))
	for i := range s.rows {
		for exit := range s.needs(i).All() {
			if !listed.Has(exit) {
				listed.Add(exit)
				agenda = append(agenda, s.exits[exit])
			}
		}
	}
	return agenda
}

// Opening returns the cuts for the round at the root, the most pressing first: its move, and then those of an agenda
// that still matter.
func (s *Schedule) Opening(agenda []int32) []int32 {
	cuts := s.Move(s.root)
	for _, a := range agenda {
		if !s.Gone[a] && s.rowOf[s.Arcs[a].From] != unseen {
			cuts = append(cuts, a)
		}
	}
	return cuts
}
