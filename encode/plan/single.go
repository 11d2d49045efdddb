package plan

import (
	"cmp"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic"
)

// A demon who can pay for just one switch has few plans, and the relaxation is at its worst: it takes a little of each.
// So those plans are ranked without it. One pass over the graph bounds what each switch adds to a count (gains.go), and
// the switches are then evaluated from the highest bound down, until no bound is left that could beat those in hand.

// A single is a plan of one switch, or with the variable 0 of none.
type single struct {
	variable    ilp.Var
	value, cost int64 // the value is that of the asked count, or 0
}

// compareSingles puts the better first.
func compareSingles(a, b single) int {
	if a.value != b.value {
		return cmp.Compare(b.value, a.value)
	}
	return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(a.variable, b.variable))
}

func (s single) plan() []ilp.Var {
	if s.variable == 0 {
		return nil
	}
	return []ilp.Var{s.variable}
}

// A ranking has the singles that work, in order. If the empty plan works, it may lack those that come after that.
type ranking struct {
	*lanes
	root  ilp.Lit
	count ilp.Var  // the fact whose operands the bounds are about
	known []single // that were evaluated
	open  []single // the others, with a bound for a value
}

// rankSingles returns nil unless the plans at the present state are singles, and are judged by a count.
func (p *problem) rankSingles() *ranking {
	if p.steps || p.player.angel || p.limit >= 2*p.cheapest {
		return nil
	}
	root := p.root(p.state)
	if p.ranking != nil && p.ranking.root == root {
		return p.ranking
	}
	for part := range p.allParts() {
		if part.system != nil && part.goal.kind != paths {
			return nil // the lanes would take it one plan at a time
		}
	}
	required := p.required(root)
	count := slices.IndexFunc(required, func(l ilp.Lit) bool { return p.isFact(l) && p.fact(l.Var()).goal == p.asked })
	if p.asked == nil {
		count = slices.IndexFunc(required, p.needsSeveral)
	}
	if count < 0 {
		return nil
	}
	p.ranking = &ranking{lanes: newLanes(p, nil), root: root, count: required[count].Var()}
	p.ranking.listCandidates(required)
	return p.ranking
}

// required returns literals that are all true just if a literal is, and are no conjunctions.
func (p *problem) required(l ilp.Lit) []ilp.Lit { return p.appendRequired(nil, l) }

func (p *problem) appendRequired(lits []ilp.Lit, l ilp.Lit) []ilp.Lit {
	if !p.isFact(l) || !p.needsAll(p.fact(l.Var())) {
		return append(lits, l)
	}
	for _, operand := range p.fact(l.Var()).operands {
		lits = p.appendRequired(lits, operand)
	}
	return lits
}

// needsAll reports whether a fact is true just if all its operands are.
func (p *problem) needsAll(f *fact) bool {
	if f.goal.kind != counts || f.goal == p.asked || f.goal.formula.Op == logic.Connected {
		return f.goal.kind == both
	}
	var total int64
	for i := range f.operands {
		total += f.weight(i)
	}
	return total == f.least
}

// needsSeveral reports whether a literal is a count for which not every operand is enough.
func (p *problem) needsSeveral(l ilp.Lit) bool {
	return p.isFact(l) && p.fact(l.Var()).goal.kind == counts && p.fact(l.Var()).least > 1
}

// listCandidates evaluates the empty plan, and bounds the others.
func (r *ranking) listCandidates(required []ilp.Lit) {
	r.evaluate(nil)
	r.keep(single{}, baseLane)
	emptyWorks := len(r.known) > 0
	gains := r.weighCount(r.count).bounds()
	mends := gains // of one thing that the empty plan lacks
	lacking := slices.IndexFunc(required, func(l ilp.Lit) bool { return !r.of(l).has(baseLane) })
	if !emptyWorks && required[lacking].Var() != r.count {
		mends = r.weighLiteral(required[lacking]).bounds()
	}
	for _, l := range required {
		if l.Negated() && !r.isFact(l) {
			mends[l.Var()] = 0
		}
	}
	for v, cost := range r.costs[:len(r.on)] {
		if cost <= 0 || mends[v] == 0 {
			continue
		}
		bound := r.totals[r.count][baseLane] + gains[v]
		if r.asked != nil {
			r.open = append(r.open, single{ilp.Var(v), bound, cost})
		} else if bound >= r.fact(r.count).least {
			r.open = append(r.open, single{ilp.Var(v), 0, cost})
		}
	}
	slices.SortFunc(r.open, compareSingles)
}

// keep ranks the single of a lane, if it works.
func (r *ranking) keep(s single, lane int) {
	if !r.of(r.root).has(lane) {
		return
	}
	if r.asked != nil {
		s.value = r.totals[r.count][lane]
	}
	i, _ := slices.BinarySearchFunc(r.known, s, compareSingles)
	r.known = slices.Insert(r.known, i, s)
}

// at returns the result that has the single of a rank, from 0. It is complete unless the meter has stopped.
func (r *ranking) at(rank int) ilp.Result {
	isSettled := func() bool {
		return len(r.open) == 0 || rank < len(r.known) && compareSingles(r.known[rank], r.open[0]) < 0
	}
	for !isSettled() && r.tick(0) {
		batch := r.open[:min(len(r.open), baseLane)]
		r.open = r.open[len(batch):]
		var turned []ilp.Var
		for _, s := range batch {
			turned = append(turned, s.variable)
		}
		r.evaluate(turned)
		for lane, s := range batch {
			r.keep(s, lane)
		}
	}
	if !r.tick(0) {
		return ilp.Result{} // an evaluation that was stopped shows nothing
	}
	if rank >= len(r.known) {
		return ilp.Result{Complete: true}
	}
	s := r.known[rank]
	if r.asked == nil {
		s.value = -s.cost
	}
	return ilp.Result{Solved: true, Plan: s.plan(), Value: s.value, Ceiling: s.value, Complete: true}
}

// best returns the result that has the best single that is not barred.
func (r *ranking) best() ilp.Result {
	for rank := 0; ; rank++ {
		result := r.at(rank)
		if !result.Solved || r.allows(result.Plan) {
			return result
		}
	}
}
