package sabot

import "sabot/logic"

// A Threshold is where the verdict turns as the budget written "?" grows. It turns at most once: a player with more
// to spend keeps every move that she had.
type Threshold struct {
	AtZero logic.Verdict // the verdict with a budget of 0
	// Budget is the least budget that was shown to give the other verdict, or logic.Inf if none was.
	Budget logic.Cost
	// Lower is the least budget that could give the other verdict. It is Budget unless the search was cut short.
	Lower logic.Cost
}

// Exact reports whether the search finished: the verdict turns at Budget, or never if that is logic.Inf.
func (t *Threshold) Exact() bool { return t.Lower == t.Budget }

func (t *Threshold) verdict() logic.Verdict {
	if !t.Exact() {
		return logic.Unknown
	}
	return logic.VerdictOf((t.AtZero == logic.Holds) == (t.Budget == logic.Inf))
}

// thresholds finds the threshold at each state. States that are still in the same interval share each run.
func thresholds(f *logic.Formula, budgets ladder, states []logic.State, decide decider) ([]Answer, error) {
	answers := make([]Answer, len(states))
	// The verdict at each of the members is known to turn above the rung low, and at the rung high or below.
	var narrow func(members []int, low, high int64) error
	narrow = func(members []int, low, high int64) error {
		for _, i := range members {
			t := answers[i].Threshold
			t.Lower, t.Budget = budgets.at(low+1), budgets.at(high)
			answers[i].Verdict = t.verdict()
		}
		if len(members) == 0 || low+1 == high {
			return nil
		}
		rung, asked := budgets.between(low, high), make([]logic.State, len(members))
		for j, i := range members {
			asked[j] = states[i]
		}
		outcomes, err := decide(logic.WithBudget(f, budgets.at(rung)), asked)
		if err != nil {
			return err
		}
		var same, turned []int
		for j, i := range members {
			a, verdict := &answers[i], outcomes[j].Verdict
			a.Depth = max(a.Depth, outcomes[j].Depth)
			if rung == 0 {
				a.Threshold.AtZero = verdict
			}
			switch verdict {
			case logic.Unknown:
			case a.Threshold.AtZero:
				same = append(same, i)
			default:
				turned = append(turned, i)
			}
		}
		if err := narrow(turned, low, rung); err != nil {
			return err
		}
		return narrow(same, rung, high)
	}
	members := make([]int, len(states))
	for i := range members {
		members[i], answers[i].Threshold = i, &Threshold{}
	}
	return answers, narrow(members, -1, budgets.rungs)
}

// commonThreshold is the threshold of "the formula holds at every state". If it does at 0, it stops when the first
// state turns. If not, it starts when the last failing state has turned.
func commonThreshold(answers []Answer) *Threshold {
	atZero := logic.Holds
	for _, a := range answers {
		atZero = both(atZero, a.Threshold.AtZero)
	}
	all := &Threshold{AtZero: atZero, Budget: logic.Inf}
	switch atZero {
	case logic.Holds:
		all.Lower = logic.Inf
		for _, a := range answers {
			all.Lower, all.Budget = min(all.Lower, a.Threshold.Lower), min(all.Budget, a.Threshold.Budget)
		}
	case logic.Fails:
		all.Budget = 0
		for _, a := range answers {
			if a.Threshold.AtZero != logic.Holds {
				all.Lower, all.Budget = max(all.Lower, a.Threshold.Lower), max(all.Budget, a.Threshold.Budget)
			}
		}
	}
	return all
}
