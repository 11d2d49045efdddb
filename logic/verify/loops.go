package verify

import (
	"slices"
)

// spoilLoop is spoil for a state's loop under "now", which is on afterwards if it was on or the state has no other arc.
//
// So it may be off afterwards only if it may have been off, and no switch of some arc is surely off. It may be on
// afterwards only if it may have been on, or else if every arc may lack a switch and some switch was cut.
func (c *choice) spoilLoop(cl *clause, l literal) bool {
	s := c.arena.Ends(l.id).From
	arcs := slices.DeleteFunc(slices.Clone(c.row(s).arcs), func(a arc) bool { return a.needs[0].isLoop })
	if l.player == angel {
		if c.sure(l) {
			return true
		}
		for _, a := range arcs {
			var there []clause
			for _, x := range a.needs {
				there = c.require(there, x.off())
			}
			cl.allow(there)
		}
		return !c.hasUnnamed(s)
	}
	var deadEnd []clause
	var cuts clause
	winnerCuts := false
	for _, a := range arcs {
		deadEnd = c.require(deadEnd, each(a.needs, (*toggle).on)...)
		if c.mayHave(a) {
			winnerCuts = winnerCuts || c.isCut(a)
			cuts.picks = append(cuts.picks, each(a.needs, (*toggle).off)...)
		}
	}
	cutsUnnamed := c.hasUnnamed(s) && c.model.AbsentCost() <= c.budgets[demon]
	if !winnerCuts && !cutsUnnamed {
		cuts.picks = slices.DeleteFunc(cuts.picks, func(cut literal) bool { return !c.budgets.afford(cut) })
		deadEnd = append(deadEnd, cuts)
	}
	cl.allow(deadEnd)
	return c.sure(l)
}

// require adds to a group the clause that one of some literals may be false after the round.
func (c *choice) require(group []clause, literals ...literal) []clause {
	var cl clause
	for _, l := range literals {
		if !c.spoil(&cl, l) {
			return group
		}
	}
	return append(group, cl)
}

// allow lets a clause be met by a group, unless nothing meets the group.
func (cl *clause) allow(group []clause) {
	if !slices.ContainsFunc(group, func(member clause) bool { return member.empty() }) {
		cl.groups = append(cl.groups, group)
	}
}
