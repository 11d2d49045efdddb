package moves

import (
	"math/bits"
	"slices"

	"sabot/internal/game/position"
)

// The branching search is complete because some pick must meet each unmet clause: it tries them all. It is quick
// because a budget pays for few picks, so the tree is shallow.

// branchWithin looks for picks that meet the clauses which a move within an allowance does not meet by its cost alone.
func (a *Abstraction) branchWithin(allowance position.Purse) bool {
	s := a.solver
	s.choose(nil)
	a.Picked = a.Picked[:0]
	s.open = s.open[:0]
	s.failures = 0
	for i := range a.Clauses {
		if a.Clauses[i].Spend.Within(allowance) {
			s.open = append(s.open, int32(i))
		}
	}
	found := a.branch(0, allowance)
	s.unchoose(a.Picked)
	return found
}

// branch extends the chosen picks to meet the clauses in open[from:]. It takes the clause with the fewest ways to be
// met, and tries each in turn, without the earlier ones. The clauses that it branched on are a core.
func (a *Abstraction) branch(from int, left position.Purse) bool {
	s := a.solver
	reach := a.Side.Reach(left)
	stillOpen := len(s.open) // where tightest lists the clauses for the next level
	tightest := a.tightest(from, &reach)
	if tightest == nil {
		return true
	}
	tightest.Core = true
	first := len(s.options)
	a.listOptions(tightest, stillOpen, left, &reach)
	end := len(s.options)
	found := false
	for i := first; i < end && !found && s.failures <= s.patience; i++ {
		pick := s.options[i].pick
		found = a.branchWith(pick, stillOpen, left)
		s.banned.Add(pick)
		if !found && len(a.Picked) == 0 && s.failures <= s.patience {
			a.hopeless = append(a.hopeless, pick)
		}
	}
	for _, option := range s.options[first:end] {
		s.banned.Remove(option.pick)
	}
	s.options = s.options[:first]
	s.open = s.open[:stillOpen]
	return found
}

// branchWith makes a pick and branches on. It takes the pick back if that fails.
func (a *Abstraction) branchWith(pick position.Lit, from int, left position.Purse) bool {
	s := a.solver
	left[pick.Player()] -= s.board.Cost(pick)
	if left[pick.Player()] < 0 || !a.chooseIfLegal(pick) {
		return false
	}
	a.Picked = append(a.Picked, pick)
	if a.branch(from, left) {
		return true
	}
	s.chosen.Remove(pick)
	a.Picked = a.Picked[:len(a.Picked)-1]
	s.failures++
	return false
}

// tightest returns the unmet clause in open[from:] that the fewest picks meet, or nil. It appends to open those that
// more picks could still leave unmet.
func (a *Abstraction) tightest(from int, reach *position.Reach) (best *Clause) {
	s := a.solver
	s.board.Count((len(s.open) - from) / 2)
	fewest := 0
	for _, i := range s.open[from:] {
		c := &a.Clauses[i]
		if s.chosen.Meets(c.Make) || s.banned.Meets(c.Forgo) {
			continue
		}
		s.open = append(s.open, i)
		if !s.chosen.Covers(c.Forgo) {
			continue
		}
		ways := 0
		for _, chunk := range c.Make {
			ways += bits.OnesCount64(chunk.Mask & reach.Word(chunk.Index) &^ s.banned[chunk.Index])
		}
		if ways == 0 {
			return c
		}
		if best == nil || ways < fewest {
			best = c
			fewest = ways
		}
	}
	return best
}

// listOptions appends the picks that meet one clause to the options, the most promising first. If the purse pays for
// only one more pick, that pick must meet all the unmet clauses in open[from:].
func (a *Abstraction) listOptions(c *Clause, from int, left position.Purse, reach *position.Reach) {
	s := a.solver
	common := s.scratch[:0]
	for _, chunk := range c.Make {
		common = common.With(chunk.Index, chunk.Mask&reach.Word(chunk.Index)&^s.banned[chunk.Index])
	}
	mostPicks := left[position.Angel]/a.Side.Cheapest() + left[position.Demon]/a.Side.Cheapest()
	if mostPicks == 1 {
		for _, i := range s.open[from:] {
			other := &a.Clauses[i]
			if s.chosen.Covers(other.Forgo) && !common.SubsetOf(other.Make) {
				other.Core = true
				common = common.Intersect(other.Make)
			}
			if len(common) == 0 {
				break
			}
		}
	}
	first := len(s.options)
	s.scratch = common
	s.options = a.Activity.rank(s.board, s.options, common)
	slices.SortFunc(s.options[first:], ranked.compare)
}
