package solver

import (
	"slices"

	"sabot/qbf"
)

// searchCNF decides f by search. The prefix must have variables, numbered in order from 1.
//
// The negation of a CNF propagates next to nothing, so the universal player starts without clauses. It gets one from each
// play that satisfies the matrix.
func searchCNF(t *turn, f clausal) answer {
	of := &problem{qbf.Formula{Prefix: f.Prefix}, f.provenance}
	if t.wantsStrategy {
		of = f.circuit()
	}
	s := newSearch(t, of)
	for clause := range f.Clauses() {
		if !s.add(qbf.Exists, clause) {
			return s.lost(qbf.Exists, clause)
		}
	}
	for ref := clauseRef(headerWords); int(ref) < len(s.store.words); ref += headerWords + clauseRef(len(s.store.lits(ref))) {
		s.matrix.Add(s.store.lits(ref)...) // the deepest literal comes first
	}
	t.spend(40 * f.NumClauses())
	return s.run()
}

// cover returns the negations of a few true literals that satisfy the matrix. The innermost block's cost nothing, since
// they are reduced away. Of the others, existential ones are preferred: their player is free to repeat them.
func (s *search) cover() []qbf.Lit {
	a, innermost := &s.analysis, s.depths[len(s.vars)-1]&^1
	a.marks = grown(a.marks, len(s.value))
	a.uncovered, a.cover = a.uncovered[:0], a.cover[:0]
	take := func(l qbf.Lit) {
		if a.marks[l] == absent {
			a.marks[l], a.cover = present, append(a.cover, l.Not())
		}
	}
	for i := range s.matrix.NumClauses() {
		clause := s.matrix.Clause(i)
		first := 0
		for s.value[clause[first]] < 0 {
			first++
		}
		switch l := clause[first]; {
		case s.depth(l) == innermost && innermost > 0 || a.marks[l] == present:
		case !slices.ContainsFunc(clause[first+1:], func(l qbf.Lit) bool { return s.value[l] > 0 }):
			take(l)
		default:
			a.uncovered = append(a.uncovered, clause[first:])
		}
	}
	s.work += 3 * s.matrix.NumClauses()
	for _, clause := range a.uncovered {
		if slices.ContainsFunc(clause, func(l qbf.Lit) bool { return a.marks[l] == present }) {
			continue
		}
		best := clause[0]
		for _, l := range clause[1:] {
			if s.value[l] > 0 && s.owner(best) == qbf.Forall && (s.owner(l) == qbf.Exists || s.vars[l.Var()].level < s.vars[best.Var()].level) {
				best = l
			}
		}
		take(best)
	}
	if s.proof != nil {
		s.deriveCover()
	}
	for _, l := range a.cover {
		a.marks[l.Not()] = absent
	}
	return a.cover
}

// deriveCover tells the proof of a cover, whose literals are marked, and of the innermost ones that it leaves out.
func (s *search) deriveCover() {
	s.settle()
	p, marks := s.proof, s.analysis.marks
	for clause := range s.matrix.Clauses() {
		if !slices.ContainsFunc(clause, func(l qbf.Lit) bool { return marks[l] == present }) {
			l := clause[slices.IndexFunc(clause, func(l qbf.Lit) bool { return s.value[l] > 0 })]
			marks[l], p.move = present, append(p.move, l)
		}
	}
	for _, l := range p.derive(s.analysis.cover).move {
		marks[l] = absent
	}
	s.citeUnits(qbf.Forall, s.analysis.cover)
}
