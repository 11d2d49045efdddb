package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
)

// A restriction is what a list of plans adds to a problem before it solves it again. Its sets of switches are sorted.
type restriction struct {
	barred [][]ilp.Var // no plan may contain one of these
	forced []ilp.Var   // every plan must contain these
	kept   []*ilp.Row  // from the last search
	hint   []ilp.Var   // a plan to try first

	pinned collect.Bits[ilp.Lit] // the literals that those make true by themselves; nil if there was never one
}

// pin must follow each change to what is barred or forced. The flows then know which switches are fixed.
func (p *problem) pin() {
	p.pinned = collect.NewBits[ilp.Lit](2 * len(p.on))
	for _, plan := range p.barred {
		if len(plan) == 1 {
			p.pinned.Add(plan[0].Lit().Not())
		}
	}
	for _, v := range p.forced {
		p.pinned.Add(v.Lit())
	}
	for _, r := range p.toBlock() {
		r.probes = nil
	}
	for _, s := range p.splits() {
		s.probes = nil
	}
}

// isPinned takes a literal of a switch.
func (r *restriction) isPinned(l ilp.Lit) bool { return r.pinned != nil && r.pinned.Has(l) }

// allows reports whether a plan keeps to the restriction.
func (r *restriction) allows(plan []ilp.Var) bool {
	if len(r.barred) == 0 {
		return true
	}
	plan = asSet(slices.Clone(plan))
	isContained := func(barred []ilp.Var) bool { return contains(plan, barred) }
	return contains(plan, r.forced) && !slices.ContainsFunc(r.barred, isContained)
}

// contains reports whether a sorted plan has all of some switches.
func contains(plan, switches []ilp.Var) bool {
	return !slices.ContainsFunc(switches, func(v ilp.Var) bool {
		_, found := slices.BinarySearch(plan, v)
		return !found
	})
}

// requireRestriction gives the solver the rows of the restriction.
func (p *problem) requireRestriction() {
	for _, plan := range p.barred {
		p.solver.Require(ilp.Clause(collect.Map(plan, func(v ilp.Var) ilp.Lit { return v.Lit().Not() })...))
	}
	for _, v := range p.forced {
		p.solver.Require(ilp.Clause(v.Lit()))
	}
	for _, row := range p.kept {
		p.solver.Cut(row)
	}
}
