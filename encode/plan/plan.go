// Package plan decides and optimises formulas whose outermost operator is one player's single round: which switches to
// flip now, so that the operand holds. docs/planning.md says which operands it takes.
//
// The operand becomes a program over 0 and 1, with a variable for each switch and for each subformula at a state. Its
// rows say that every path is blocked, that every cut is left open, or that an opponent cannot afford some reply. There
// are too many to list, so each is found when a solution breaks it. Flows give the first rows, plans and bounds.
package plan

import (
	"context"
	"time"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/work"
	"sabot/logic"
)

// An Answer is what was found out at one state.
type Answer struct {
	// Verdict is that of the formula, with 0 in place of any "?".
	Verdict logic.Verdict
	// For a "?", the least number that gives the other verdict is from Lower to Upper, where logic.Inf is none.
	// Counts are sums of logic.Model.Weights.
	Lower, Upper logic.Cost
}

// A Solution has the answers for a formula, and can prove them.
type Solution struct {
	Answers []Answer // in the order of the states

	*question
	problem *problem
	results map[logic.State]ilp.Result
}

// step is the nominal time of one step on the planner's meter: about one number looked at.
const step = 4 * time.Nanosecond

// An effort is what all the problems of one question share.
type effort struct {
	meter  *work.Meter
	proves bool
}

// tick counts some steps, and reports whether to go on. A call is a step too.
func (e *effort) tick(steps int) bool { return e.meter.Spend(steps + 1) }

// Solve answers a valid formula, which may have a "?", at some states. It returns nil if it does not take the formula.
// When ctx is done it returns what it has found so far. Only with certify can the solution give proofs.
func Solve(ctx context.Context, m *logic.Model, f *logic.Formula, states []logic.State, certify bool) *Solution {
	return SolveUnder(work.New(ctx), m, f, states, certify)
}

// SolveUnder is Solve under a work meter.
func SolveUnder(meter *work.Meter, m *logic.Model, f *logic.Formula, states []logic.State, certify bool) *Solution {
	q := readQuestion(m, f, nil)
	if q == nil {
		return nil
	}
	p, err := q.newProblem(m, &effort{meter: meter.In(step), proves: certify})
	if err != nil {
		return nil
	}
	p.prepare(states)
	solution := &Solution{question: q, problem: p, results: p.solveAll(states, !q.asks())}
	if solution.results == nil {
		return nil
	}
	solution.Answers = make([]Answer, len(states))
	for i, s := range states {
		solution.Answers[i] = solution.answer(solution.results[s])
	}
	return solution
}

// newProblem returns the problem of the outermost round, unless that is too large.
func (q *question) newProblem(m *logic.Model, e *effort) (*problem, error) {
	arcs := newArcSet(m, q.demonBudget, q.angelBudget)
	if arcs == nil {
		return nil, errTooManyPairs
	}
	p := newProblem(arcs, e, arcs.inFile, q.player, q.goal, q.steps)
	if p == nil || !arcs.setUnits(q.goal) {
		return nil, errTooManyUnits
	}
	p.asked = q.asksCount
	return p, nil
}

func (s *Solution) verdict(won bool) logic.Verdict { return logic.VerdictOf(won == s.holdsIfWon) }

func (s *Solution) answer(r ilp.Result) Answer {
	switch {
	case s.asksBudget:
		return s.answerBudget(r)
	case s.asksCount != nil:
		return s.answerCount(r)
	case r.Solved || r.Complete:
		return Answer{Verdict: s.verdict(r.Solved)}
	}
	return Answer{}
}

func (s *Solution) answerBudget(r ilp.Result) Answer {
	a := Answer{Verdict: s.verdict(false), Lower: s.cost(r.Ceiling), Upper: logic.Inf}
	if r.Solved {
		a.Upper = s.cost(r.Value)
	}
	switch {
	case a.Upper == 0:
		return neverTurns(s.verdict(true))
	case r.Complete:
		a.Lower = a.Upper
	case a.Lower == 0:
		a.Verdict = logic.Unknown
	}
	return a
}

// neverTurns is the answer that no number gives the other verdict.
func neverTurns(v logic.Verdict) Answer {
	return Answer{Verdict: v, Lower: logic.Inf, Upper: logic.Inf}
}

// cost returns what a plan with some value costs, where the cheapest is the best.
func (s *Solution) cost(value int64) logic.Cost { return logic.Cost(-value) * s.problem.unit }

func (s *Solution) answerCount(r ilp.Result) Answer {
	if !r.Solved {
		return Answer{Upper: logic.Inf}
	}
	wantsFew := s.asksCount.want
	a := Answer{Lower: s.count(r.Value), Upper: s.count(r.Ceiling)}
	if wantsFew {
		a.Lower, a.Upper = a.Upper, a.Lower
	}
	if a.Upper == 0 {
		return neverTurns(s.verdict(wantsFew))
	}
	if a.Lower > 0 {
		a.Verdict = s.verdict(!wantsFew)
	}
	return a
}

// count returns what the atmost with the "?" adds up to, after a plan with some value.
func (s *Solution) count(value int64) logic.Cost { return s.problem.count(s.asksCount, value) }

// count returns the number of an atmost whose fact has true operands of some weight. For an everywhere it is the number
// of states that fail.
func (p *problem) count(g *goal, value int64) logic.Cost {
	alwaysMet := g.least - p.fact(p.partOf(g).all[0]).least // the states that grounding has left out
	met := logic.Cost(value+alwaysMet) * g.scale.Unit
	if g.want {
		return g.scale.Total - met
	}
	return met
}

// Planned returns the number for the "?" with which the best plan found at a state wins the round, if there is a plan
// and some number.
func (s *Solution) Planned(state logic.State) (logic.Cost, bool) {
	r := s.results[state]
	switch {
	case !r.Solved:
		return 0, false
	case s.asksCount == nil:
		return s.cost(r.Value), true
	case s.asksCount.want:
		return s.count(r.Value), true
	}
	return s.count(r.Value) - s.asksCount.scale.Unit, s.count(r.Value) > 0
}
