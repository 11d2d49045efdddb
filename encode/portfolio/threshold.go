package portfolio

import "sabot/logic"

// A Threshold is where the verdict turns as the number written "?" grows, be it a budget, a total or the count of
// atmost. It turns at most once: a player with more to spend keeps every move.
type Threshold struct {
	AtZero logic.Verdict // the verdict at 0
	// Budget is the least number that was shown to give the other verdict, or logic.Inf if none was.
	// A count that never turns the verdict is 0 instead: 0 is then as good as any other.
	// While AtZero is unknown, a count from which on the verdict is that of large counts may stand here.
	Budget logic.Cost
	// Lower is the least number that could give the other verdict. It is Budget unless the search was cut short,
	// or has passed logic.MaxCost.
	Lower logic.Cost
	// Count says that the "?" is that of atmost. The numbers are then sums of logic.Model.Weights.
	Count bool
}

// Exact reports whether the search finished, so that Budget is the answer.
func (t *Threshold) Exact() bool { return t.Lower == t.Budget }

// Turns reports whether some number was shown to give another verdict than 0 does.
func (t *Threshold) Turns() bool {
	return t.AtZero != logic.Unknown && t.Budget != logic.Inf && t.Budget != 0
}

// IsBounded reports whether anything was shown of where the verdict turns. Without the verdict at 0, only a count has a
// bound that says something: the formula alone tells which verdict large counts give.
func (t *Threshold) IsBounded() bool {
	return t.AtZero != logic.Unknown || t.Count && t.Budget != logic.Inf
}

// bracket records that the verdict turns from lower to upper, where logic.Inf is never.
func (t *Threshold) bracket(lower, upper logic.Cost) {
	if t.Count && lower == logic.Inf {
		lower, upper = 0, 0
	}
	t.Lower = lower
	t.Budget = upper
}

// bounds returns what bracket was given.
func (t *Threshold) bounds() (lower, upper logic.Cost) {
	if t.Budget == 0 {
		return logic.Inf, logic.Inf
	}
	return t.Lower, t.Budget
}

func (t *Threshold) verdict() logic.Verdict {
	if !t.Exact() {
		return logic.Unknown
	}
	if t.Turns() {
		return logic.VerdictOf(t.AtZero == logic.Fails)
	}
	return t.AtZero
}

// commonThreshold is the threshold of "the formula holds at every state". If it does at 0, it stops when the first
// state turns. If not, it starts when the last failing state has turned.
func commonThreshold(answers []Answer) *Threshold {
	all := &Threshold{AtZero: logic.Holds, Budget: logic.Inf, Count: answers[0].Threshold.Count}
	for _, a := range answers {
		all.AtZero = both(all.AtZero, a.Threshold.AtZero)
	}
	if all.AtZero == logic.Unknown {
		all.Budget = commonSettling(answers)
		return all
	}
	var lower, upper logic.Cost
	if all.AtZero == logic.Holds {
		lower, upper = logic.Inf, logic.Inf
	}
	for _, a := range answers {
		from, to := a.Threshold.bounds()
		if all.AtZero == logic.Holds {
			lower = min(lower, from)
			upper = min(upper, to)
		} else if a.Threshold.AtZero != logic.Holds {
			lower = max(lower, from)
			upper = max(upper, to)
		}
	}
	all.bracket(lower, upper)
	return all
}

// commonSettling returns a count from which on no state's verdict changes, or logic.Inf if none is known.
func commonSettling(answers []Answer) (count logic.Cost) {
	for _, a := range answers {
		t := a.Threshold
		if !t.Count || t.Budget == 0 {
			return logic.Inf
		}
		count = max(count, t.Budget)
	}
	return count
}
