package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/encode/rounds"
	"sabot/internal/collect"
	"sabot/internal/work"
	"sabot/logic"
)

// A list of plans must take any operand. A subformula that has no rows of its own is opaque: the rounds engine decides
// it after each plan, and says which switches the value rests on. Where that is the wrong value, one of them must be
// different. This is logic-based Benders decomposition. Such rows have no rule of proof, so verdicts do not use them.

// read returns the goal that a subformula has a truth value. With an oracle, it declines nothing in the player's own
// round.
func (r *reader) read(f *logic.Formula, want bool, at setting) *goal {
	before := *r
	budgets := [...]logic.Cost{r.demonBudget, r.angelBudget}
	mayBeOpaque := r.oracle != nil && at.mayNest && f.Question() == nil
	if !mayBeOpaque || !isTooLarge(f) {
		g := r.readRows(f, want, at)
		if g.formula == nil {
			g.formula = f
		}
		if !mayBeOpaque || !r.declined {
			return g
		}
	}
	*r = before
	r.demonBudget = budgets[0]
	r.angelBudget = budgets[1]
	r.places++
	return &goal{kind: opaque, place: before.places, want: want, formula: f, oracle: r.oracle}
}

// An opaquePart is the system of an opaque goal.
type opaquePart struct {
	*problem
	*part
}

func (o opaquePart) constant(logic.State) ilp.Lit { return unset }

func (o opaquePart) operands(func(ilp.Lit)) {}

// decide asks the oracle about some facts at a whole point. It aborts if there is no answer.
func (o opaquePart) decide(point ilp.Point, facts []ilp.Var, visit func(ilp.Var, rounds.Finding)) {
	var turned []logic.Switch
	for v := range ilp.Var(len(o.on)) {
		if point.Has(v.Lit()) {
			turned = append(turned, o.switchOf(v))
		}
	}
	g := o.part.goal
	states := collect.Map(facts, func(v ilp.Var) logic.State { return o.fact(v).state })
	err := g.oracle.Decide(o.meter, g.formula, turned, states, func(i int, f rounds.Finding) { visit(facts[i], f) })
	if err != nil {
		work.Abort(err)
	}
}

func (o opaquePart) evaluate(point ilp.Point, facts []ilp.Var) {
	o.decide(point, facts, func(v ilp.Var, f rounds.Finding) { set(point, v, f.Holds == o.part.goal.want) })
}

func (o opaquePart) separate(point ilp.Point, facts []ilp.Var, whole bool) (found bool) {
	if !whole {
		return false
	}
	facts = slices.DeleteFunc(slices.Clone(facts), func(v ilp.Var) bool { return point[v] < slight })
	o.decide(point, facts, func(v ilp.Var, f rounds.Finding) {
		if f.Holds == o.part.goal.want {
			return
		}
		var differences []ilp.Lit
		for _, x := range f.RestsOn() {
			differs := o.variableOf(x).Lit()
			if point.Has(differs) {
				differs = differs.Not()
			}
			differences = append(differences, differs)
		}
		if o.cut(point, o.clause(v.Lit(), differences)) {
			found = true
		}
	})
	return found
}

func (o opaquePart) explain(ilp.Point, []ilp.Var, func(ilp.Lit)) {
	panic("plan: an opaque goal has no proof")
}

// variableOf returns the variable of a switch, or 0 for one that no player of the question can turn.
func (b *arcSet) variableOf(x logic.Switch) ilp.Var {
	if 0 <= x && int(x) < b.arena.NumListed() {
		return ilp.Var(x + 1)
	}
	i, found := slices.BinarySearch(b.pairs, x)
	if !found {
		return 0
	}
	return ilp.Var(1 + b.arena.NumListed() + i)
}
