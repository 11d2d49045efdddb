package ilp

import "slices"

// Solve searches until the best plan is known, or the meter stops.
func (s *Solver) Solve() Result {
	s.search()
	return s.Result()
}

// search returns with a conflict, once no better plan fits what is supposed, or when it has to halt.
func (s *Solver) search() {
	for s.bound() {
		l, ok := s.chooseBranch()
		if !ok {
			s.settleLeaf()
			continue
		}
		s.suppose(Clause(l))
		s.search()
		s.conclude()
	}
}

// bound solves the relaxation, and adds the rows that it breaks for as long as that pays. It reports whether the
// search must branch.
func (s *Solver) bound() bool {
	s.nodes++
	var progress progress
	for {
		s.whittle()
		s.Propagate()
		if s.conflict || s.halted() {
			return false
		}
		s.trusted = s.solveRelaxation()
		s.learnBranch()
		if !s.trusted {
			return !s.conflict && !s.halted()
		}
		s.noteCeiling()
		isWhole, planIsWhole := s.wholeness()
		if planIsWhole && s.Offer(s.support(0.5)) {
			progress.cut = false
			continue
		}
		if isWhole && progress.repeats(s) {
			return s.enforceCuts()
		}
		if s.addRows(&progress, isWhole) {
			continue
		}
		if !planIsWhole && !progress.rounded && (s.atRoot() || s.nodes%16 == 0) {
			s.roundOff()
			progress.rounded = true
		}
		s.useMultipliers(true)
		s.propagate()
		if !s.conflict && s.pointFitsTheTrail() && !s.isWorthRebuilding() {
			return !s.halted()
		}
	}
}

// addRows looks for rows that the point breaks, and reports whether there are any. A whole point must have them found.
// For a fractional one it is only tried while the bound rises.
func (s *Solver) addRows(progress *progress, isWhole bool) bool {
	stalled := progress.stalled(s.program.Objective(), s.cutoff(), s.atRoot())
	if isWhole || (!stalled && !progress.exhausted) {
		s.problem.Separate(s.point, isWhole)
		progress.exhausted = len(s.pending) == 0
	}
	if len(s.pending) == 0 && !isWhole && !stalled && s.nodes == 1 {
		s.addGomoryCuts()
	}
	progress.cut = len(s.pending) > 0
	if progress.cut && progress.rose {
		s.forget(10) // only then, so that the same rows cannot come and go for ever
	}
	return progress.cut
}

// progress follows the bound over the rounds at one node.
type progress struct {
	history   []float64 // the bound after each round
	rose      bool      // in the last round
	cut       bool      // the last round added rows
	exhausted bool      // the problem had no rows when it was last asked
	rounded   bool      // a point has been rounded off
	last      []float64 // the last whole point, by column
}

// repeats reports whether a whole point is the same as the last. Then the rows that it breaks have such large numbers
// that floating point takes them for met.
func (p *progress) repeats(s *Solver) bool {
	before := p.last
	p.last = make([]float64, len(s.columns))
	for i, c := range s.columns {
		p.last[i] = s.point[c.variable]
	}
	return before != nil && slices.Equal(before, p.last) && p.cut
}

// stalled reports whether the last rounds have closed too little of the gap to go on.
func (p *progress) stalled(bound, cutoff float64, atRoot bool) bool {
	p.rose = len(p.history) == 0 || bound > p.history[len(p.history)-1]+1e-3
	p.history = append(p.history, bound)
	patience := 2
	share := 0.1
	if atRoot {
		patience = 25
		share = 0.01
	}
	if len(p.history) <= patience {
		return false
	}
	gap := min(max(cutoff-bound, 0.1), 1+max(bound, -bound))
	return bound-p.history[len(p.history)-1-patience] < share*gap
}

// settleLeaf makes progress without floating point, when every active variable is fixed: the plan is the best so far,
// or a row that it breaks is a conflict or has new variables.
func (s *Solver) settleLeaf() {
	for _, r := range s.rows {
		if r.slack < 0 {
			s.derive([]Multiple{{r, 1}})
			return
		}
	}
	var cost int64
	for _, v := range s.active {
		s.point[v] = s.vars[v].lowest()
		cost += s.costs[v] * int64(s.point[v])
	}
	if s.evaluate(s.support(0.5), cost) {
		return
	}
	s.enforceCuts()
	if len(s.pending) == 0 && s.tick(0) {
		panic("ilp: a point that is no solution breaks no row")
	}
}

// enforceCuts draws exactly what follows from each row that a whole point breaks. It reports whether the search must
// branch.
func (s *Solver) enforceCuts() bool {
	s.problem.Separate(s.point, true)
	for _, r := range s.pending {
		if !s.conflict {
			s.derive([]Multiple{{r, 1}})
		}
	}
	return !s.conflict && !s.halted()
}
