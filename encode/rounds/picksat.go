package rounds

import (
	"slices"

	"sabot/encode/internal/round"
	"sabot/logic"
	"sabot/qbf/frames"
	"sabot/sat"
	"sabot/sat/budget"
)

// A satPicker holds a picker's threats in an incremental SAT solver, each behind a selector so that cores name them.
type satPicker struct {
	solver    *sat.Solver
	wishes    map[frames.Lit]sat.Lit
	order     []frames.Lit
	selectors []sat.Lit // of the threats so far
	serial    map[logic.State]sat.Lit
	states    []logic.State
}

func (w *worker) pickBySAT(p *picker) bool {
	if p.solver == nil {
		p.solver = &satPicker{solver: sat.New(), wishes: map[frames.Lit]sat.Lit{}, serial: map[logic.State]sat.Lit{}}
	}
	s := p.solver
	for _, t := range p.threats[len(s.selectors):] {
		selector := s.solver.NewLit()
		clause := []sat.Lit{selector.Not()}
		for wish := range t.wish.Lits() {
			clause = append(clause, w.wishVariable(p, wish))
		}
		for wish := range t.forgo.Lits() {
			clause = append(clause, w.wishVariable(p, wish).Not())
		}
		s.solver.Add(clause...)
		s.selectors = append(s.selectors, selector)
	}
	assumptions := slices.Clone(s.selectors)
	for _, state := range s.states {
		assumptions = append(assumptions, s.serial[state])
	}
	for {
		w.tick(10 * int(s.solver.MaxVar()))
		switch s.solver.Solve(w.ctx, assumptions...) {
		case sat.Unknown:
			panic(halt{})
		case sat.Unsat:
			s.markCore(p)
			return false
		}
		if w.readWishes(p) {
			return true
		}
		w.price(p)
	}
}

// wishVariable returns the variable of a wish. A cut brings in its state's seriality.
func (w *worker) wishVariable(p *picker, wish frames.Lit) sat.Lit {
	s := p.solver
	if v, ok := s.wishes[wish]; ok {
		return v
	}
	v := s.solver.NewLit()
	s.wishes[wish], s.order = v, append(s.order, wish)
	if state := w.endpoints(pairOf(wish)).From; isCut(wish) && s.serial[state] == 0 {
		selector := s.solver.NewLit()
		s.serial[state], s.states = selector, append(s.states, state)
		var before, cut []sat.Lit
		for _, e := range w.out(state) {
			before, cut = append(before, sat.True.Is(w.has(e.pair))), append(cut, sat.False)
			if w.has(e.pair) && p.side.open.Has(e.pair.absent()) {
				cut[len(cut)-1] = w.wishVariable(p, e.pair.absent())
			}
		}
		s.solver.Add(selector.Not(), round.Serial(satGates{s.solver}, before, cut))
	}
	return v
}

// readWishes takes the wishes of the solver's model that some threat needs, and reports whether they are affordable.
func (w *worker) readWishes(p *picker) bool {
	s, chosen := p.solver, w.branching.chosen
	p.picked = p.picked[:0]
	for again := true; again; {
		again = false
		for _, t := range p.threats {
			if !t.stands(chosen) {
				continue
			}
			for wish := range t.wish.Lits() {
				if s.solver.Value(s.wishes[wish]) {
					chosen.Add(wish)
					p.picked, again = append(p.picked, wish), true
					break
				}
			}
		}
	}
	var spent purse
	for _, wish := range p.picked {
		chosen.Remove(wish)
		spent[wish&1] = spent[wish&1].Plus(w.cost(pairOf(wish)))
	}
	return spent[angel] <= p.side.budget[angel] && spent[demon] <= p.side.budget[demon]
}

// price bounds the cost of all wishes so far. It is called only when a model overspends, since new wishes keep coming.
func (w *worker) price(p *picker) {
	s := p.solver
	var terms [2][]budget.Term[sat.Lit]
	for _, wish := range s.order {
		terms[wish&1] = append(terms[wish&1], budget.Term[sat.Lit]{Lit: s.wishes[wish], Weight: int64(w.cost(pairOf(wish)))})
	}
	for player, limit := range p.side.budget {
		budget.Require(s.solver, terms[player], int64(limit))
	}
}

func (s *satPicker) markCore(p *picker) {
	core := map[sat.Lit]bool{}
	for _, l := range s.solver.Core() {
		core[l] = true
	}
	for i, selector := range s.selectors {
		p.threats[i].core = core[selector]
	}
	p.stuck = p.stuck[:0]
	for _, state := range s.states {
		if core[s.serial[state]] {
			p.stuck = append(p.stuck, state)
		}
	}
}

// satGates defines gates in a solver, folding constants.
type satGates struct{ solver *sat.Solver }

func (satGates) Not(l sat.Lit) sat.Lit { return l.Not() }

func (g satGates) And(args ...sat.Lit) sat.Lit {
	args = slices.DeleteFunc(slices.Clone(args), func(l sat.Lit) bool { return l == sat.True })
	switch {
	case slices.Contains(args, sat.False):
		return sat.False
	case len(args) == 0:
		return sat.True
	case len(args) == 1:
		return args[0]
	}
	gate := g.solver.NewLit()
	for i, l := range args {
		g.solver.Add(gate.Not(), l)
		args[i] = l.Not()
	}
	g.solver.Add(append(args, gate)...)
	return gate
}

func (g satGates) Or(args ...sat.Lit) sat.Lit {
	negated := make([]sat.Lit, len(args))
	for i, l := range args {
		negated[i] = l.Not()
	}
	return g.And(negated...).Not()
}

func (g satGates) Ite(cond, then, otherwise sat.Lit) sat.Lit {
	return g.Or(g.And(cond, then), g.And(cond.Not(), otherwise))
}
