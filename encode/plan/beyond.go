package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic"
	"sabot/logic/cert"
)

// Where a path leads from a state that is cut off, the path's end is cut off too. Rows of paths and of cuts imply that
// only for whole points. Without it, the relaxation of "AG !x & EF y" cuts nearly all that leaves the start, and keeps a
// sliver for y.

// maxEnds bounds the ends for which that is worth saying.
const maxEnds = 64

// A consequence says that if two facts of one state are true, a path and the lack of another, so is one of the ends.
type consequence struct {
	path, cutOff ilp.Lit
	ends         []ilp.Lit
}

// findConsequences must come before the regions are laid out, since it adds facts.
func (p *problem) findConsequences(s logic.State) (found []consequence) {
	for _, cutOff := range p.reaches(true) {
		if cutOff.byState[s] <= ilp.True || cutOff.stops != nil || cutOff.part.goal.bound != unbounded {
			continue
		}
		for _, path := range p.reaches(false) {
			order := path.toEnd.Order()
			if path.byState[s] <= ilp.True || len(order) > maxEnds && path.toEnd.Depth(order[maxEnds]) == 0 {
				continue
			}
			c := consequence{path: path.byState[s], cutOff: cutOff.byState[s]}
			for _, t := range order[:min(len(order), maxEnds)] {
				if path.toEnd.Depth(t) == 0 {
					c.ends = append(c.ends, p.ground(cutOff.part.goal, t))
				}
			}
			if !slices.Contains(c.ends, ilp.True) && !slices.Contains(c.ends, c.cutOff) {
				found = append(found, c)
			}
		}
	}
	return found
}

func (p *problem) consequenceRow(c consequence) *ilp.Row {
	lits := appendLits([]ilp.Lit{c.cutOff.Not()}, c.ends...)
	row := ilp.Clause(append(lits, c.path.Not())...)
	row.Why = &reason{kind: cert.BeyondRow, fact: c.path, lits: lits}
	return row
}
