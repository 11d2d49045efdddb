package plan

import (
	"errors"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/encode/rounds"
	"sabot/internal/collect"
	"sabot/internal/limit"
	"sabot/internal/work"
	"sabot/logic"
)

// The next plan of a list is the best one that contains no earlier plan. None of its subsets is as good, or that would
// have been found, being cheaper. And what contains an earlier plan is no better than that, so it is never listed.
//
// So each plan that is listed adds one row, which bars making all its changes, and the problem is solved again. The
// rows that the search has found stay, and it ends as soon as it meets the last plan's value. To refuse a change is to
// bar it alone.

var (
	errNotNow = errors.New(`plans are for a formula that begins with one player's now, as in <demon ?> now AG !x`)
	errAsked  = errors.New(`plans are ranked by a "?" that is the player's budget, or the number of an atmost; ` +
		"that must be the operand of now, or under angle brackets one of its conjuncts")
	errTooManyPairs = limit.Errorf("the angel's unlisted pairs are too many for a list of plans, " +
		"in a model of over 1,024 states: list the ones he may add")
	errTooManyUnits = limit.Errorf("the prices or weights add up to 2^52 times their greatest common divisor, " +
		"which is too much for a list of plans: round them")
)

// CanList returns nil if a formula has a list of plans, and else why not.
func CanList(f *logic.Formula) error {
	if f.Op != logic.Now || pickerOf(f) == nil {
		return errNotNow
	}
	question := f.Question()
	asksCount := question != nil && question.CountAsked && slices.Contains(conjunctsOf(f), question)
	asksBudget := question == f && (pickerOf(f).Asked || pickerOf(f).TotalAsked)
	if question != nil && !asksCount && !asksBudget {
		return errAsked
	}
	return nil
}

// pickerOf returns the one player who picks in a round, or nil.
func pickerOf(f *logic.Formula) *logic.Player {
	picker, other := &f.Quantifier.Demon, &f.Quantifier.Angel
	if other.Side == logic.Team && (picker.Side != logic.Team || other.Most() > 0) {
		picker, other = other, picker
	}
	if picker.Side != logic.Team || other.Most() > 0 || f.Quantifier.Obstruct {
		return nil
	}
	return picker
}

// conjunctsOf returns the conjuncts of a round's operand. Under square brackets that is the operand alone.
func conjunctsOf(f *logic.Formula) (conjuncts []*logic.Formula) {
	for stack := []*logic.Formula{f.Left}; len(stack) > 0; {
		g := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if g.Op == logic.And && !f.Quantifier.Dual {
			stack = append(stack, g.Right, g.Left)
		} else {
			conjuncts = append(conjuncts, g)
		}
	}
	return conjuncts
}

// A Request is a valid formula that CanList takes, at a state.
type Request struct {
	Model    *logic.Model
	Formula  *logic.Formula
	State    logic.State
	MaxDepth int // rounds that the operand may look ahead, or negative for no limit
}

// A lister is the problem of a request. Its methods abort when the work cannot go on.
type lister struct {
	*problem
	question *question
	optimum  *ilp.Result // of the problem with nothing barred, if that is known

	listed     [][]ilp.Var
	partition  *partition // if that finds the plans after the first
	emptyValue *int64     // see valueOfEmpty
}

// newLister keeps the facts of the counts that are conjuncts, if they are to be measured.
func (r Request) newLister(meter *work.Meter, measures bool) *lister {
	// The player's round is read with some budget, since without any it would be no round at all.
	round := *r.Formula
	picker := pickerOf(&round)
	budget := picker.Most()
	if budget == 0 {
		*picker = logic.Player{Side: logic.Team, Budget: 1}
	}
	q := readQuestion(r.Model, &round, rounds.NewOracle(r.Model, logic.WithBudget(&round, logic.MaxCost), r.MaxDepth))
	if q == nil {
		work.Abort(errTooManyUnits) // of an attribute
	}
	q.player.budget = budget
	for _, g := range q.countsAmongConjuncts() {
		g.measured = measures
	}
	p, err := q.newProblem(r.Model, &effort{meter: meter.In(step)})
	if err != nil {
		work.Abort(err)
	}
	p.prepare([]logic.State{r.State})
	p.focus(r.State)
	return &lister{problem: p, question: q}
}

// List returns at most so many plans. With tellComplete it looks for one more, to find out whether those are all.
// If a solution of the same formula is given, it goes on from there.
func (r Request) List(meter *work.Meter, most int, tellComplete bool, solved *Solution) (list List) {
	list.Reason = work.Try(func() {
		l := solved.lister(meter, r.State)
		if l == nil {
			l = r.newLister(meter, false)
		}
		var last *candidate
		for len(list.Plans) < most {
			last = l.next(last)
			if last == nil {
				list.Complete = true
				return
			}
			list.Plans = append(list.Plans, l.planOf(last))
			l.listed = append(l.listed, last.plan)
		}
		list.Complete = tellComplete && !l.hasNext()
	})
	return list
}

// lister returns nil unless the solution's problem can be solved again. A proof needs it as it is.
func (s *Solution) lister(meter *work.Meter, state logic.State) *lister {
	if s == nil || s.problem.proves || len(s.results) > 1 {
		return nil
	}
	s.problem.meter.ChargeTo(meter, step)
	l := &lister{problem: s.problem, question: s.question}
	if s.asks() {
		l.optimum = new(s.results[state])
	}
	return l
}

// Adopt makes a plan the one that the solution's proofs play at a state. It must be as good as the solution's own.
func (s *Solution) Adopt(state logic.State, plan Plan) {
	result := s.results[state]
	result.Plan = s.problem.variablesOf(plan.Changes)
	s.results[state] = result
}

// A candidate is a plan with the value of the asked count, or else with its cost negated.
type candidate struct {
	plan  []ilp.Var
	value int64
}

// next returns the plan that follows those that are listed, or nil. The last of them may be nil.
func (l *lister) next(last *candidate) *candidate {
	if last != nil && len(last.plan) == 0 {
		return nil
	}
	if l.partition != nil {
		return l.partition.next()
	}
	ranked := l.rankSingles()
	var best ilp.Result
	switch {
	case ranked != nil:
		best = l.finished(ranked.at(len(l.listed)))
	case last != nil:
		l.bar(l.listed...)
		best = l.best(&last.value)
	case l.optimum != nil:
		best = l.finished(*l.optimum)
	default:
		best = l.best(nil)
	}
	if !best.Solved || l.asked != nil && best.Value <= l.valueOfEmpty() {
		return nil
	}
	if l.asked != nil && ranked == nil {
		best.Plan = l.cheapestLike(best, last)
	}
	found := &candidate{asSet(slices.Clone(best.Plan)), best.Value}
	if last == nil && l.asked == nil && ranked == nil && !l.solver.HasRelaxed() {
		l.partition = newPartition(l, found.plan)
	}
	return found
}

func (l *lister) bar(plans ...[]ilp.Var) {
	l.barred = plans
	l.pin()
}

// hasNext reports whether next would find a plan. It need not find the best.
func (l *lister) hasNext() bool {
	last := l.listed[len(l.listed)-1]
	if len(last) == 0 || l.partition != nil || l.rankSingles() != nil {
		return l.next(&candidate{plan: last}) != nil
	}
	enough := -l.limit
	if l.asked != nil {
		enough = l.valueOfEmpty() + 1
	}
	l.bar(l.listed...)
	found := l.best(&enough)
	return found.Solved && found.Value >= enough
}

// best solves the problem again, or until a plan has a value that is enough.
func (l *lister) best(enough *int64) ilp.Result {
	l.kept = l.solver.Learnt()
	l.solver.Enough = enough
	return l.finished(l.solve(l.state, false))
}

// finished aborts if a result may have been cut short.
func (l *lister) finished(result ilp.Result) ilp.Result {
	l.goOn()
	return result
}

func (l *lister) goOn() {
	if !l.tick(0) {
		work.Abort(l.meter.Err())
	}
}

// valueOfEmpty returns the value of the asked count with no change, or -1 if the rest of the operand is then not met.
func (l *lister) valueOfEmpty() int64 {
	if l.emptyValue == nil {
		value, works := l.Evaluate(nil)
		l.goOn()
		if !works {
			value = -1
		}
		l.emptyValue = &value
	}
	return *l.emptyValue
}

// cheapestLike returns the cheapest plan that gives the asked count the value of the best.
func (l *lister) cheapestLike(best ilp.Result, last *candidate) []ilp.Var {
	enough := -l.cheapest
	if last != nil && last.value == best.Value {
		enough = -l.costOf(last.plan)
	}
	defer l.demandCount(best.Value)()
	l.hint = best.Plan
	return l.best(&enough).Plan
}

// demandCount makes the asked count one that must have a value, until the function that it returns is called.
func (p *problem) demandCount(value int64) (undo func()) {
	asked := p.asked
	v := p.partOf(asked).all[0]
	rise := value - p.fact(v).least
	p.asked = nil
	p.fact(v).least += rise
	asked.least += rise
	return func() {
		p.asked = asked
		p.fact(v).least -= rise
		asked.least -= rise
		p.ranking = nil
	}
}

func (p *problem) costOf(plan []ilp.Var) (cost int64) {
	for _, v := range plan {
		cost += p.costs[v]
	}
	return cost
}

func (l *lister) planOf(c *candidate) Plan {
	return Plan{Changes: l.changesOf(c.plan), Cost: logic.Cost(l.costOf(c.plan)) * l.unit, Value: l.number(c.value)}
}

// number returns the answer to the "?" that a value stands for. Without a "?" it is the cost.
func (l *lister) number(value int64) logic.Cost {
	if l.asked != nil {
		return l.count(l.asked, value)
	}
	return logic.Cost(-value) * l.unit
}

func (p *problem) changesOf(plan []ilp.Var) []Change {
	return collect.Map(plan, func(v ilp.Var) Change {
		return Change{Switch: p.switchOf(v), On: !p.on[v], Cost: logic.Cost(p.costs[v]) * p.unit}
	})
}

func (p *problem) variablesOf(changes []Change) []ilp.Var {
	return collect.Map(changes, func(c Change) ilp.Var { return p.variableOf(c.Switch) })
}
