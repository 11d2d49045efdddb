package plan

import (
	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/logic"
)

// Grounding turns a goal at a state into a literal. It folds what no plan can change into True or False, so that only
// the rest gets a fact.

// ground returns a literal that says that a goal is met at a state.
func (p *problem) ground(g *goal, s logic.State) ilp.Lit {
	switch g.kind {
	case plain:
		if g.met[s] {
			return ilp.True
		}
		return ilp.False
	case removed:
		gone := p.gone(s)
		if p.model.IsRemoved(s) {
			gone = ilp.True
		}
		if g.want {
			return gone
		}
		return gone.Not()
	case both, either:
		return p.groundConnective(g, s)
	case counts:
		return p.groundCount(g)
	case joins:
		s = 0 // it is the same at every state
	}
	part := p.partOf(g)
	if part.byState[s] == unset {
		part.byState[s] = part.system.constant(s)
	}
	if part.byState[s] == unset {
		part.byState[s] = p.newFact(fact{goal: g, state: s})
	}
	return part.byState[s]
}

func (p *problem) groundConnective(g *goal, s logic.State) ilp.Lit {
	decisive := ilp.True // an operand with this value settles the connective
	least := int64(1)
	if g.kind == both {
		decisive = ilp.False
		least = 2
	}
	first, second := g.left, g.right
	if second.kind == plain {
		first, second = second, first // it may spare the other its fact
	}
	a := p.ground(first, s)
	if a == decisive {
		return a
	}
	b := p.ground(second, s)
	switch {
	case b == decisive, a == decisive.Not():
		return b
	case b == decisive.Not():
		return a
	}
	return p.newFact(fact{goal: g, state: s, operands: []ilp.Lit{a, b}, least: least})
}

// groundCount returns the one literal that a count has for all states.
func (p *problem) groundCount(g *goal) ilp.Lit {
	known := &p.partOf(g).byState[0]
	if *known != unset {
		return *known
	}
	f := fact{goal: g, least: g.least}
	var most int64
	for s := range logic.State(p.model.NumStates()) {
		if g.weight(s) == 0 {
			continue
		}
		l := p.ground(g.left, s)
		if l == ilp.True {
			f.least -= g.weight(s)
		} else if l != ilp.False {
			most += g.weight(s)
			f.operands = append(f.operands, l)
			f.states = append(f.states, s)
		}
	}
	mayFold := g != p.asked && !g.measured
	switch {
	case mayFold && f.least <= 0:
		*known = ilp.True
	case mayFold && f.least > most:
		*known = ilp.False
	default:
		*known = p.newFact(f)
	}
	return *known
}

// groundEverywhere returns, by state, the literal that keeps a path from ending there or from passing.
func (p *problem) groundEverywhere(g *goal, blocked bool) []ilp.Lit {
	lits := make([]ilp.Lit, p.model.NumStates())
	for s := range lits {
		lits[s] = p.ground(g, logic.State(s))
		if !blocked {
			lits[s] = lits[s].Not()
		}
	}
	return lits
}

// demandsAt returns clauses that say that the round is won at a state, if the move is legal. Under X there is one for
// each arc: it is blocked, or the operand is met at its target, which is the last literal. Under now, a win at one
// of the peers does as well.
func (p *problem) demandsAt(s logic.State) [][]ilp.Lit {
	if !p.steps {
		return [][]ilp.Lit{append(collect.Map(p.peers, p.root), p.root(s))}
	}
	var clauses [][]ilp.Lit
	for i := p.first[s]; i < p.first[s+1]; i++ {
		met := p.root(p.arcs[i].to)
		if met != ilp.True {
			clauses = append(clauses, append(p.appendBlockers(nil, i), met))
		}
	}
	return clauses
}

// root returns the literal of the whole operand at a state.
func (p *problem) root(s logic.State) ilp.Lit {
	l, known := p.roots[s]
	if !known {
		l = p.ground(p.goal, s)
		p.roots[s] = l
	}
	return l
}
