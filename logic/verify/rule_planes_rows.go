package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// clauseKinds are the kinds of rows that say: if the fact is true, one of the literals is.
var clauseKinds = []cert.RowKind{cert.ClauseRow, cert.SerialRow, cert.BeyondRow, cert.CutRow}

// checkRow returns the inequality that a row stands for, if the position after every winning move meets it.
func (r *refutation) checkRow(row cert.Row) (*inequality, error) {
	hasFact := row.Fact != 0
	switch {
	case slices.Contains(clauseKinds, row.Kind) && slices.ContainsFunc(row.Literals, r.isCertain):
		return clauseOf(row), nil
	case row.Kind == cert.ClauseRow, row.Kind == cert.SerialRow:
		return r.checkClause(row)
	case row.Kind == cert.BeyondRow && hasFact && len(row.Literals) > 0 && r.isFact(row.Literals[0]):
		return r.checkBeyond(row)
	case row.Kind == cert.CutRow && hasFact && r.fact(row.Fact).isConnected():
		return r.checkCutBetweenMembers(row)
	case row.Kind == cert.CutRow && hasFact:
		return r.checkCut(row)
	case row.Kind == cert.LinkRow && len(row.Literals) == 3:
		return r.checkLink(row)
	case row.Kind == cert.DistanceRow:
		return r.checkDistance(row)
	case row.Kind == cert.OnwardRow:
		return r.checkOnward(row)
	case row.Kind == cert.CountRow && hasFact:
		return r.checkCount(row)
	}
	// The other kinds add up prices.
	if row.Unit <= 0 || !r.areDifferentSwitches(row.Literals) {
		return nil, errors.New("it needs a unit, and switches that differ")
	}
	switch {
	case row.Kind == cert.BudgetRow:
		return r.checkBudget(row)
	case row.Kind == cert.ReplyRow && hasFact:
		return r.checkNestedReply(row)
	}
	return nil, fmt.Errorf("it is no row of the kind %.100q", row.Kind)
}

func (r *refutation) areDifferentSwitches(literals []cert.Literal) bool {
	for _, n := range literals {
		if !r.isSwitch(n) {
			return false
		}
	}
	variables := each(literals, variable)
	slices.Sort(variables)
	return len(slices.Compact(variables)) == len(literals)
}

// checkClause checks that with all the literals false, the move is illegal, or the fact is false, or the round is lost.
func (r *refutation) checkClause(row cert.Row) (*inequality, error) {
	r.deny(row.Literals...)
	r.granted.witnesses = r.statesOf(row)
	var shown bool
	switch {
	case row.Kind == cert.SerialRow && len(row.States) == 1 && r.lemma.game.Op == logic.Next:
		shown = r.isDeadEnd(r.states[row.States[0]])
	case row.Fact != 0:
		shown = r.shows(r.fact(-row.Fact))
	default:
		shown = r.roundIsLost()
	}
	if !shown {
		return nil, errors.New("its literals may all be false")
	}
	return clauseOf(row), nil
}

func (r *refutation) statesOf(row cert.Row) []logic.State {
	return each(row.States, func(i int) logic.State { return r.states[i] })
}

// shows reports whether a fact follows from what is granted. A path without a bound says the same after any number of
// steps, so its evaluation may stop at a state where it is granted.
func (r *refutation) shows(f fact) bool {
	if f.game != nil && !isOneRound(f.Op) && !f.Bounded {
		r.granted.path = f.formula
		if f.saysPathExists() && r.model.Gates() == nil && r.findsPath(f.game, f.state) {
			return true
		}
	}
	return r.holds(f.formula, f.value, f.state)
}

// findsPath reports whether the traveller surely has a path without a bound. It stops at the nearest end, where a
// fixpoint would follow all the arcs that nobody affords to cut, for row after row.
func (r *refutation) findsPath(g *pathGame, start logic.State) bool {
	w := newWalk(start)
	for s := range w.all() {
		ends, goesOn := r.operands(g, false, s)
		if ends {
			return true
		}
		if goesOn {
			r.stepFrom(w, s, along, false)
		}
	}
	return false
}

// roundIsLost reports whether the move has surely failed: under X, the traveller has a step that is good for her.
// A lemma with a region supposes a move that wins at any of its states, so it must have failed at them all.
func (r *refutation) roundIsLost() bool {
	g, s := r.lemma.game, r.lemma.state
	if g.Op == logic.Now {
		return r.rightAgreesThroughout(r.lemma)
	}
	return slices.ContainsFunc(r.out(s).arcs, func(a arc) bool { return r.has(a) && r.rightAgrees(g, false, a.to) })
}

// checkBeyond rests on this: where AG φ holds, it holds in every state that a path leads to. The fact is such a path,
// so the clause holds if, with all the literals false, AG φ fails wherever that path could end.
func (r *refutation) checkBeyond(row cert.Row) (*inequality, error) {
	path := r.fact(row.Fact)
	always := r.fact(-row.Literals[0])
	if !path.saysPathExists() || !always.saysAlways() || path.state != always.state {
		return nil, errors.New("it needs a path and an AG at one state")
	}
	r.deny(row.Literals...)
	for s := range logic.State(r.model.NumStates()) {
		isNoEnd := r.rightAgrees(path.game, true, s)
		if !isNoEnd && !r.holds(always.formula, !always.value, s) {
			return nil, fmt.Errorf("the path may end at %q", r.model.Name(s))
		}
	}
	return clauseOf(row), nil
}

// checkCount rests on this: a fact about a count needs states of some weight in which an operand has some value. A
// listed state can be one of them only if its literal is true. Any other is taken to be one, unless it surely is not.
// Rounding all amounts up to whole units keeps that so.
func (r *refutation) checkCount(row cert.Row) (*inequality, error) {
	f := r.fact(row.Fact)
	if !f.isCount() || len(row.States) != len(row.Literals) || row.Unit < 0 {
		return nil, errors.New("it needs a count, a state for each literal, and no negative unit")
	}
	needed, operand, value := f.needs()
	units := func(amount logic.Cost) int64 {
		if amount <= 0 {
			return 0
		}
		return (int64(amount)-1)/cmp.Or(row.Unit, int64(logic.Unit)) + 1
	}
	listed := make([]bool, len(f.weights))
	var terms []cert.Multiple
	for i, literal := range row.Literals {
		s := r.states[row.States[i]]
		r.deny(literal)
		if listed[s] || !r.holds(operand, !value, s) {
			return nil, fmt.Errorf("%q is repeated, or does not depend on its literal", r.model.Name(s))
		}
		listed[s] = true
		terms = append(terms, cert.Multiple{units(f.weights[s]), int64(literal)})
	}
	r.deny()
	for s, weight := range f.weights {
		if !listed[s] && weight > 0 && !r.holds(operand, !value, logic.State(s)) {
			needed -= weight
		}
	}
	q := atLeast(units(needed), row.Fact, nil, nil)
	q.terms = append(terms, q.terms...)
	return q, nil
}

// needs restates a fact about a count as: the states in which an operand has a value weigh at least so much.
func (f fact) needs() (least logic.Cost, operand *formula, value bool) {
	operand = f.left
	if f.Op == logic.Connected {
		operand = f.strays
	}
	counted := f.Op != logic.Everywhere // the value that the limit is on
	isWithinLimit := f.value != (f.Op == logic.Somewhere)
	if !isWithinLimit {
		return f.Limit() + 1, operand, counted
	}
	for _, weight := range f.weights {
		least += weight
	}
	return least - f.Limit(), operand, !counted
}

// checkBudget checks that each literal is true only if the player has paid for it. Then the true ones are within the
// budget, and rounding all amounts down to whole units keeps that so.
func (r *refutation) checkBudget(row cert.Row) (*inequality, error) {
	var total logic.Cost
	for _, n := range row.Literals {
		l := r.literal(n)
		if l.player != r.player || r.before[l.toggle] != l.not() {
			return nil, errors.New("a literal may be true without a pick")
		}
		total = total.Plus(l.cost())
	}
	most := int64(min(total, r.lemma.game.budget[r.player])) / row.Unit
	negatedPrice := func(n cert.Literal) int64 { return -int64(r.literal(n).cost()) / row.Unit }
	return atLeast(-most, 0, row.Literals, negatedPrice), nil // "at most", with both sides negated
}

// checkNestedReply checks that the nested round is won where all the literals are true. As it is lost, its player
// cannot afford the false ones. Rounding prices up, and capping each at what is too much, keeps that so. Nor can it
// afford a literal that is never true, whatever that would win.
func (r *refutation) checkNestedReply(row cert.Row) (*inequality, error) {
	f := r.fact(row.Fact)
	if f.Op != logic.Now || f.teamWins() || row.Paid < 0 || row.Paid > len(row.Literals) {
		return nil, errors.New("it needs the fact that a round of now is lost")
	}
	opponent, isLone := lonePlayer(f.game)
	opposites := negations(row.Literals)
	r.deny(opposites...)
	r.granted.witnesses = r.statesOf(row)
	isBeyondReach := slices.ContainsFunc(opposites, r.isCertain)
	wouldWin := isBeyondReach || r.rightAgrees(f.game, true, f.state)
	if !isLone || !wouldWin {
		return nil, errors.New("its literals do not win the nested round")
	}
	price := func(l literal, limit int64) int64 {
		if l.player != opponent || !f.game.budget.afford(l) {
			return limit
		}
		return min((int64(l.cost())-1)/row.Unit+1, limit)
	}
	tooMuch := int64(f.game.budget[opponent])/row.Unit + 1
	for _, n := range row.Literals[:row.Paid] { // these are charged whether they are false or not
		tooMuch -= price(r.literal(n), tooMuch)
	}
	weight := func(opposite cert.Literal) int64 { return price(r.literal(-opposite), tooMuch) }
	return atLeast(tooMuch, row.Fact, opposites[row.Paid:], weight), nil
}
