package solver

import (
	"slices"

	"sabot/qbf"
)

const (
	// maxPairs is the most pairs of clauses that are resolved for one variable.
	maxPairs = 2000
	// maxResolvent is the length of the longest clause that elimination makes.
	maxResolvent = 24
)

// pairs returns the number of pairs of clauses that resolve on a literal's variable.
func (p *preprocessor) pairs(l qbf.Lit) int { return int(p.count[l]) * int(p.count[l.Not()]) }

// dropBlocked removes each clause with an existential literal l on which all its resolvents are tautologies, by a
// variable that is chosen no later than l. If those variables leave the clause false, setting l satisfies it and breaks no other.
func (p *preprocessor) dropBlocked() {
	for l := qbf.Var(1).Lit(); int(l) < len(p.count) && p.spend(1); l++ {
		if !p.touched[l.Var()] || !p.isExistential(l) || p.pairs(l) > 50*maxPairs {
			continue
		}
		others, work := p.with(l.Not()), 0
		clashes := func(m qbf.Lit) bool {
			return p.marks[m.Not()] && m != l.Not() && p.depth[m.Var()] <= p.depth[l.Var()]
		}
		for _, id := range p.with(l) {
			clause := p.clauses[id]
			p.mark(clause, true)
			if !slices.ContainsFunc(others, func(other int32) bool {
				work += len(clause) + len(p.clauses[other])
				return !slices.ContainsFunc(p.clauses[other], clashes)
			}) {
				p.remember(l, p.remove(id))
			}
			p.mark(clause, false)
		}
		p.spend(work)
	}
}

// eliminate replaces the clauses of an existential variable by their resolvents, if those are no more, and if the
// variable is the innermost of each clause: its value can then wait until all the others are known.
func (p *preprocessor) eliminate() {
	var candidates []qbf.Lit
	for v, touched := range p.touched {
		if l := qbf.Var(v).Lit(); touched && p.isExistential(l) && p.pairs(l) > 0 && p.pairs(l) <= maxPairs {
			candidates = append(candidates, l)
		}
	}
	clear(p.touched)
	slices.SortStableFunc(candidates, func(l, m qbf.Lit) int { return p.pairs(l) - p.pairs(m) })
	for _, l := range candidates {
		if !p.spend(1) {
			return
		}
		both := slices.Concat(p.with(l), p.with(l.Not()))
		if p.pairs(l) > maxPairs || slices.ContainsFunc(both, func(id int32) bool {
			return slices.ContainsFunc(p.clauses[id], func(m qbf.Lit) bool { return p.depth[m.Var()] > p.depth[l.Var()] })
		}) {
			continue
		}
		resolvents, ok := p.resolvents(l, len(both))
		if !ok {
			continue
		}
		for _, id := range both {
			clause := p.remove(id)
			p.remember(l.NotIf(!slices.Contains(clause, l)), clause)
		}
		for _, clause := range resolvents {
			p.add(clause)
		}
		p.propagate()
	}
}

// resolvents returns the resolvents on l that are no tautologies, unless one is long or there are more than limit.
func (p *preprocessor) resolvents(l qbf.Lit, limit int) ([][]qbf.Lit, bool) {
	var pairs [][2][]qbf.Lit
	for _, id := range p.with(l) {
		clause, long := p.clauses[id], false
		p.mark(clause, true)
		for _, other := range p.with(l.Not()) {
			size, clashes := len(clause)-1, 0
			for _, m := range p.clauses[other] {
				if p.marks[m.Not()] {
					clashes++
				} else if !p.marks[m] {
					size++
				}
			}
			if clashes == 1 {
				pairs, long = append(pairs, [2][]qbf.Lit{clause, p.clauses[other]}), long || size > maxResolvent
			}
		}
		p.mark(clause, false)
		if p.spend(8 * int(p.count[l.Not()])); long || len(pairs) > limit {
			return nil, false
		}
	}
	resolvents := make([][]qbf.Lit, len(pairs))
	for i, pair := range pairs {
		resolvents[i] = slices.DeleteFunc(slices.Concat(pair[:]...), func(m qbf.Lit) bool { return m.Var() == l.Var() })
	}
	return resolvents, true
}
