package plan

import (
	"cmp"
	"errors"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/work"
	"sabot/logic"
)

var errNoPlan = errors.New("the changes are no plan that works")

// Why returns the changes of a plan that works with their reasons, those that protect the most first. If the formula
// has a "?", the plan must be one that answers it. With an error, some reasons may be missing.
func (r Request) Why(meter *work.Meter, changes []Change) ([]Change, error) {
	changes = slices.Clone(changes)
	err := work.Try(func() {
		l := r.newLister(meter, true)
		plan := l.variablesOf(changes)
		value := l.valueOf(plan)
		l.leaveEachOut(changes, plan, value)
		if l.question.asks() {
			l.refuseEach(changes, plan, value)
		}
	})
	protects := func(c Change) logic.Cost { return *cmp.Or(c.Protects, new(logic.Cost)) }
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(protects(b), protects(a)) })
	return changes, err
}

// valueOf returns a plan's value, as a candidate has it. It aborts unless the plan works.
func (l *lister) valueOf(plan []ilp.Var) int64 {
	isPick := !slices.ContainsFunc(plan, func(v ilp.Var) bool { return l.costs[v] == ilp.Never })
	if !isPick || len(asSet(slices.Clone(plan))) < len(plan) || l.costOf(plan) > l.limit {
		work.Abort(errNoPlan)
	}
	value, works := l.Evaluate(plan)
	l.goOn()
	if !works {
		work.Abort(errNoPlan)
	}
	if l.asked == nil {
		return -l.costOf(plan)
	}
	return value
}

// countsAmongConjuncts returns the goals of the atmost that has the "?", or else those of each atmost and everywhere
// that is a conjunct of the operand.
func (q *question) countsAmongConjuncts() (found []*goal) {
	if q.asksCount != nil {
		return []*goal{q.asksCount}
	}
	conjuncts := conjunctsOf(q.formula)
	for stack := []*goal{q.goal}; len(stack) > 0; {
		g := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		op := g.formula.Op
		if op == logic.And && g.kind == both {
			stack = append(stack, g.left, g.right)
		}
		isCount := g.kind == counts && (op == logic.AtMost || op == logic.Everywhere)
		if isCount && slices.Contains(conjuncts, g.formula) {
			found = append(found, g)
		}
	}
	return found
}

// leaveEachOut finds what each change protects, and its example.
func (l *lister) leaveEachOut(changes []Change, plan []ilp.Var, value int64) {
	if l.asked != nil {
		defer l.demandCount(value)()
	}
	measured := l.question.countsAmongConjuncts()
	without := newLanes(l.problem, plan)
	starts := l.required(l.root(l.state))
	for _, g := range measured {
		starts = append(starts, l.fact(l.partOf(g).all[0]).operands...)
	}
	without.reopenWhereApt(starts)
	for start := 0; start < len(plan); start += baseLane {
		batch := plan[start:min(start+baseLane, len(plan))]
		without.evaluate(batch)
		l.goOn()
		examples := without.examples(l.root(l.state), false)
		l.goOn()
		for lane := range batch {
			why := &changes[start+lane].Why
			why.Example = examples[lane]
			why.Protects = without.protects(measured, lane)
		}
	}
}

// protects returns the most that one of some counts suffers in a lane, or nil if there are none.
func (l *lanes) protects(measured []*goal, lane int) *logic.Cost {
	var harms []logic.Cost
	for _, g := range measured {
		totals := l.totals[l.partOf(g).all[0]]
		number := l.count(g, totals[lane])
		switch {
		case g.formula.Op == logic.Everywhere:
			harms = append(harms, number)
		case g.want:
			harms = append(harms, number-l.count(g, totals[baseLane]))
		default:
			harms = append(harms, l.count(g, totals[baseLane])-number)
		}
	}
	if harms == nil {
		return nil
	}
	return new(slices.Max(harms))
}

// refuseEach finds the answer to the "?" without each change. A plan that is as good as the first speaks for all the
// changes that it does without.
func (l *lister) refuseEach(changes []Change, plan []ilp.Var, value int64) {
	for i, extra := range l.extraCostsOfCut(plan) {
		changes[i].IfRefused = new(logic.Inf)
		if extra-value <= l.limit {
			changes[i].IfRefused = new(l.number(value - extra))
		}
	}
	for i, v := range plan {
		if changes[i].IfRefused != nil {
			continue
		}
		l.bar([]ilp.Var{v})
		other := l.best(&value)
		if !other.Solved {
			changes[i].IfRefused = new(logic.Inf)
			continue
		}
		changes[i].IfRefused = new(l.number(other.Value))
		l.flip(other.Plan)
		for k := i + 1; k < len(plan) && other.Value == value; k++ {
			if !l.values.Has(plan[k].Lit()) {
				changes[k].IfRefused = new(l.number(value))
			}
		}
	}
}

// extraCostsOfCut returns, for each switch of a plan, how much more the cheapest plan without it costs, or more than
// the budget leaves. It keeps one flow for all of them, and returns nil unless the plan is a minimum cut.
func (l *lister) extraCostsOfCut(plan []ilp.Var) []int64 {
	r, facts, spared := l.plainCut()
	if r == nil {
		return nil
	}
	n := r.newNetwork(func(blocker ilp.Lit) int64 {
		if spared[blocker] {
			return infinite
		}
		return l.price(blocker)
	}, len(facts) > len(r.ends))
	for _, v := range facts {
		n.addPipe(piece{factPiece, int32(v)}, source, n.before(r.nodeOfFact(v)), infinite)
	}
	from, to := n.terminals()
	cost := l.costOf(plan)
	sent, cut := n.Push(from, to, cost+1)
	if !cut || sent+l.costOf(l.forced) != cost {
		return nil
	}
	place := map[ilp.Var]int{}
	for i, v := range plan {
		place[v] = i
	}
	var pipes, places []int
	for pipe := range n.pieces {
		blocker, _ := n.cheapest(n.blockersOf(pipe))
		i, isCut := place[blocker.Var()]
		if isCut {
			pipes = append(pipes, pipe)
			places = append(places, i)
		}
	}
	extras := make([]int64, len(plan))
	for k, growth := range n.Widenings(from, to, pipes, l.limit-cost+1) {
		extras[places[k]] = max(extras[places[k]], growth)
	}
	l.goOn()
	return extras
}

// plainCut returns a reach if all that the operand asks is to cut off some facts of it, and to spare some switches.
// Each of its switches must belong to one state or one link.
func (l *lister) plainCut() (r *reach, facts []ilp.Var, spared map[ilp.Lit]bool) {
	spared = map[ilp.Lit]bool{}
	var g *goal
	for _, required := range l.required(l.root(l.state)) {
		if !l.isFact(required) && required.Negated() {
			spared[required.Not()] = true
			continue
		}
		if !l.isFact(required) || g != nil && l.fact(required.Var()).goal != g {
			return nil, nil, nil
		}
		g = l.fact(required.Var()).goal
		facts = append(facts, required.Var())
	}
	if g == nil || !g.blocksAllPaths() || l.player.angel {
		return nil, nil, nil
	}
	r = l.partOf(g).system.(*reach)
	if len(r.variable) > 0 || slices.ContainsFunc(r.blockers, l.isShared) {
		return nil, nil, nil
	}
	return r, facts, spared
}
