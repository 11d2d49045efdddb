package plan

import (
	"cmp"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic"
	"sabot/logic/cert"
)

// A reason says why a row holds, as cert.Row does.
type reason struct {
	kind    cert.RowKind
	fact    ilp.Lit // True for "the move wins"
	lits    []ilp.Lit
	states  []logic.State
	unit    logic.Cost
	paid    int
	weights []int64
}

// prepare grounds the goal for some states. Only those can then be solved.
func (p *problem) prepare(states []logic.State) {
	for _, s := range states {
		p.demandsAt(s)
	}
	p.consequences = map[logic.State][]consequence{}
	if len(p.toKeep()) > 0 {
		for _, s := range states {
			p.consequences[s] = p.findConsequences(s)
		}
	}
	for _, r := range append(p.toBlock(), p.toKeep()...) {
		r.layOut()
	}
	p.solver = ilp.New(p, p.costs, p.meter)
	p.solver.Proves = p.proves
	p.values = make(ilp.Point, len(p.costs), cap(p.costs))
}

// solve finds the best plan at a state, or with anyWill the first.
func (p *problem) solve(s logic.State, anyWill bool) ilp.Result {
	p.solver.AnyWill = anyWill
	p.solver.Reset(p.limit, &reason{kind: cert.BudgetRow, unit: p.unit})
	for _, o := range p.orientations {
		clear(o.tied)
	}
	p.grove = nil
	p.focus(s)
	singles := p.rankSingles()
	if singles != nil && !p.proves {
		return singles.best()
	}
	p.requireRows()
	p.requireRestriction()
	p.solver.Propagate()
	if !p.solver.Done() {
		p.solver.Offer(nil)
		p.solver.Offer(p.solver.Forced())
		p.solver.Offer(p.hint)
	}
	if singles != nil {
		singles.prove()
	}
	if p.asked != nil && !p.player.angel {
		p.solver.LeavePlans() // to the floods
	}
	p.tryFlows()
	p.trySpans()
	return p.solver.Solve()
}

// focus makes a state the one that Evaluate and explain speak of.
func (p *problem) focus(s logic.State) {
	p.state = s
	p.demands = p.demandsAt(s)
	for part := range p.allParts() {
		part.used = part.used[:0]
	}
	start := slices.Concat(p.demands...)
	for _, c := range p.consequences[s] {
		start = append(start, c.path, c.cutOff)
		start = append(start, c.ends...)
	}
	use := func(part *part, facts []ilp.Var, visit func(ilp.Lit)) {
		part.used = append(part.used, facts...)
		if part.system != nil {
			part.system.operands(visit)
		}
		for _, v := range facts {
			for _, l := range p.fact(v).operands {
				visit(l)
			}
		}
	}
	p.walk(start, use, func(ilp.Lit) {})
}

// requireRows gives the solver the rows that can be listed: the demands, the connectives and the counts.
func (p *problem) requireRows() {
	p.entries = p.entries[:0]
	p.counts = p.counts[:0]
	p.maximiseAskedCount()
	for _, c := range p.consequences[p.state] {
		p.solver.Require(p.consequenceRow(c))
	}
	for _, lits := range p.demands {
		row := p.clause(ilp.True, lits)
		p.solver.Require(row)
		last := len(lits) - 1
		if last > 0 && p.isFact(lits[last]) {
			p.entries = append(p.entries, entry{fact: lits[last].Var(), blockers: lits[:last], row: row})
		}
	}
	for part := range p.allParts() {
		if part.system != nil || part.goal == p.asked {
			continue
		}
		for _, v := range part.used {
			p.requireOperands(v)
		}
	}
}

// maximiseAskedCount makes the count that has the "?" the objective, if the demands depend on it.
func (p *problem) maximiseAskedCount() {
	if p.asked == nil || p.asked.place >= len(p.parts) {
		return
	}
	used := p.partOf(p.asked).used
	if len(used) == 0 {
		return
	}
	v := used[0]
	row := p.countRow(v, 0)
	p.solver.Require(p.clause(ilp.True, []ilp.Lit{v.Lit()}))
	p.solver.Propagate() // the proof must have the fact before it uses the count
	p.solver.Maximise(row)
	p.counts = append(p.counts, count{v, row})
}

// requireOperands says that the fact of a connective or a count is true only if enough of its operands are.
func (p *problem) requireOperands(v ilp.Var) {
	f := p.fact(v)
	switch f.goal.kind {
	case both:
		p.solver.Require(p.clause(v.Lit(), f.operands[:1]))
		p.solver.Require(p.clause(v.Lit(), f.operands[1:]))
	case either:
		p.solver.Require(p.clause(v.Lit(), f.operands))
	case counts:
		row := p.countRow(v, f.least)
		p.solver.Require(row)
		p.counts = append(p.counts, count{v, row})
	}
}

// clause returns the row that says that if a fact is true, one of the literals is.
func (p *problem) clause(fact ilp.Lit, lits []ilp.Lit) *ilp.Row {
	lits = appendLits(make([]ilp.Lit, 0, len(lits)+1), lits...)
	lits = asSet(lits)
	row := ilp.Clause(append(lits, fact.Not())...)
	if p.proves {
		row.Why = &reason{kind: cert.ClauseRow, fact: fact, lits: lits}
	}
	return row
}

// withKind says that a clause holds for another reason, which may speak of some states.
func withKind(kind cert.RowKind, clause *ilp.Row, states ...logic.State) *ilp.Row {
	why, ok := clause.Why.(*reason)
	if ok {
		why.kind = kind
		why.states = states
	}
	return clause
}

func (p *problem) countRow(v ilp.Var, least int64) *ilp.Row {
	f := p.fact(v)
	why := &reason{kind: cert.CountRow, fact: v.Lit(), lits: f.operands, states: f.states}
	if f.goal.scale.Unit != logic.Unit {
		why.unit = f.goal.scale.Unit
	}
	row := &ilp.Row{Why: why}
	for i, l := range f.operands {
		row.Add(l, f.weight(i))
	}
	row.Add(v.Lit(), -least)
	return row
}

// cut gives the solver a row if a point breaks it, and reports whether it does.
func (p *problem) cut(point ilp.Point, row *ilp.Row) bool {
	broken := row.Breaks(point)
	if broken {
		p.solver.Cut(row)
	}
	return broken
}

// Evaluate implements ilp.Problem. It leaves the value of every fact that is used in p.values.
func (p *problem) Evaluate(plan []ilp.Var) (value int64, ok bool) {
	if !p.allows(plan) {
		return 0, false
	}
	p.flip(plan)
	if len(plan) > 0 && p.cutIllegal(p.values, func(*ilp.Row) bool { return true }) {
		return 0, false
	}
	for _, part := range slices.Backward(p.parts) {
		if part == nil || len(part.used) == 0 {
			continue
		}
		if part.system != nil {
			part.system.evaluate(p.values, part.used)
			continue
		}
		isAsked := part.goal == p.asked
		for _, v := range part.used {
			f := p.fact(v)
			met := p.trueOperands(f)
			set(p.values, v, isAsked || met >= f.least)
			if isAsked {
				value = met
			}
		}
	}
	isUnmet := func(lits []ilp.Lit) bool { return !slices.ContainsFunc(lits, p.values.Has) }
	if slices.ContainsFunc(p.demands, isUnmet) {
		return value, false
	}
	return value, p.tick(0) // an evaluation that was stopped shows nothing
}

// flip gives the switches in p.values the values of a plan.
func (p *problem) flip(plan []ilp.Var) {
	for _, v := range p.flipped {
		p.values[v] = 0
	}
	p.flipped = append(p.flipped[:0], plan...)
	for _, v := range plan {
		p.values[v] = 1
	}
}

func (p *problem) trueOperands(f *fact) (weight int64) {
	for i, l := range f.operands {
		if p.values.Has(l) {
			weight += f.weight(i)
		}
	}
	return weight
}

func set(point ilp.Point, v ilp.Var, value bool) {
	point[v] = 0
	if value {
		point[v] = 1
	}
}

// Separate implements ilp.Problem.
func (p *problem) Separate(point ilp.Point, whole bool) {
	if !whole && p.grove != nil {
		p.grove.growNear(point)
	}
	p.cutIllegal(point, func(row *ilp.Row) bool { return p.cut(point, row) })
	for part := range p.allParts() {
		if part.system != nil && len(part.used) > 0 {
			part.system.separate(point, part.used, whole)
		}
	}
}

// Core implements ilp.Problem. Nested rounds and subformulas without rows take too long to explain.
func (p *problem) Core() (plan []ilp.Var) {
	for part := range p.allParts() {
		if part.goal.kind == survives || part.goal.kind == opaque {
			return nil
		}
	}
	var met []ilp.Lit
	for _, lits := range p.demands {
		met = append(met, p.strongest(p.values, lits))
	}
	for _, l := range p.explain(met) {
		if !l.Negated() {
			plan = append(plan, l.Var())
		}
	}
	return plan
}

// explain returns literals of switches that are true in the plan that was evaluated last, and that make some true
// literals true in any position.
func (p *problem) explain(start []ilp.Lit) (cube []ilp.Lit) {
	explainPart := func(part *part, facts []ilp.Var, visit func(ilp.Lit)) {
		if part.system != nil {
			part.system.explain(p.values, facts, visit)
			return
		}
		for _, v := range facts {
			f := p.fact(v)
			missing := f.least
			for i, l := range f.operands {
				isNeeded := missing > 0 || f.goal == p.asked // the value of the asked count rests on all
				if isNeeded && p.values.Has(l) {
					visit(l)
					missing -= f.weight(i)
				}
			}
		}
	}
	p.walk(start, explainPart, func(l ilp.Lit) { cube = append(cube, l) })
	return asSet(cube)
}

// asSet sorts a list in place, and drops what repeats.
func asSet[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}
