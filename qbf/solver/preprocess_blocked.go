package solver

import (
	"slices"

	"sabot/qbf"
)

// A literal blocks a clause if all the clause's resolvents on it are tautologies, by a variable that is chosen no later.
// Where those variables leave the clause false, they satisfy every clause with the literal's negation. The literal's
// player can then choose it with an eye to this clause alone.

// dropBlocked removes each clause that an existential literal blocks, since its player can always satisfy it.
func (p *preprocessor) dropBlocked() {
	p.eachBlocked(qbf.Exists, func(l qbf.Lit, id int32) { p.remember(l, p.remove(id)) })
}

// dropBlockedLiterals removes each universal literal from the clauses that it blocks, since its player will falsify it
// wherever that matters.
func (p *preprocessor) dropBlockedLiterals() {
	p.eachBlocked(qbf.Forall, func(l qbf.Lit, id int32) {
		p.remember(l.Not(), p.clauses[id])
		p.strengthen(id, l)
	})
}

func (p *preprocessor) eachBlocked(q qbf.Quantifier, do func(l qbf.Lit, id int32)) {
	for l := qbf.Var(1).Lit(); int(l) < len(p.count) && p.spend(1); l++ {
		if !p.touched[l.Var()] || p.isExistential(l) != (q == qbf.Exists) || p.pairs(l) > 50*maxPairs {
			continue
		}
		others, work := p.with(l.Not()), 0
		clashes := func(m qbf.Lit) bool {
			return p.marks[m.Not()] && m != l.Not() && p.depth[m.Var()] <= p.depth[l.Var()]
		}
		for _, id := range p.with(l) {
			clause := p.clauses[id]
			work += len(clause)
			p.mark(clause, true)
			isBlocked := !slices.ContainsFunc(others, func(other int32) bool {
				work += len(p.clauses[other])
				return !slices.ContainsFunc(p.clauses[other], clashes)
			})
			p.mark(clause, false)
			if isBlocked {
				do(l, id)
			}
		}
		p.spend(work)
	}
}
