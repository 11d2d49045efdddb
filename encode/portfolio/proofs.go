package portfolio

import (
	"cmp"
	"maps"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// prove proves the answers that have just been found.
func (c *check) prove(answers []Answer) ([]*cert.Proof, error) {
	if c.formula.Question() == nil {
		return c.last.proofs(c.meter)
	}
	t := answers[0].Threshold
	if !t.Exact() && t.Turns() && c.turning.proofs != nil {
		return c.turning.proofs, nil
	}
	return c.proveThresholds(answers)
}

func appendProof(proofs []*cert.Proof, proof *cert.Proof) []*cert.Proof {
	if proof == nil {
		return proofs
	}
	return append(proofs, proof)
}

// A turning follows the search for one state's threshold. If that is cut short, there is no time left for a proof.
type turning struct {
	atZero logic.Verdict
	proofs []*cert.Proof // of the last question with the other verdict, which had the least number so far
}

// keepTurning makes a decider keep c.turning up to date.
func (c *check) keepTurning(decide decider) decider {
	if !c.options.Certify || len(c.states) > 1 {
		return decide
	}
	return func(f *logic.Formula, states []logic.State) ([]Answer, error) {
		answers, err := decide(f, states)
		if err != nil || len(states) == 0 || answers[0].Verdict == logic.Unknown {
			return answers, err
		}
		c.turning.atZero = cmp.Or(c.turning.atZero, answers[0].Verdict)
		if answers[0].Verdict != c.turning.atZero {
			c.turning.proofs, err = c.last.proofs(c.meter)
		}
		if c.meter.Stopped() {
			return answers, nil
		}
		return answers, err
	}
}

func (c *check) proveThresholds(answers []Answer) (proofs []*cert.Proof, err error) {
	question := c.formula.Question()
	endless := paysAgain(question)
	asked := c.tellingBudgets(answers, endless)
	if endless && slices.ContainsFunc(answers, neverTurns) {
		proofs, err = c.proveEndlessTotal(answers, asked)
		if err != nil {
			return nil, err
		}
	}
	for _, budget := range slices.Sorted(maps.Keys(asked)) {
		if c.optimum != nil && (budget > 0 || question.CountAsked) { // with no budget there is no round to plan
			proofs = appendProof(proofs, c.optimum.Proof(budget, asked[budget]))
			continue
		}
		more, err := c.decideAndProve(logic.WithBudget(c.formula, budget), asked[budget])
		if err != nil {
			return nil, err
		}
		proofs = append(proofs, more...)
	}
	return proofs, nil
}

func (c *check) decideAndProve(f *logic.Formula, states []logic.State) ([]*cert.Proof, error) {
	_, err := c.decide(f, states)
	if err != nil || c.meter.Stopped() {
		return nil, cmp.Or(err, c.meter.Err())
	}
	return c.last.proofs(c.meter)
}

// proveEndlessTotal stands in for the proof at the largest total, which could take a lemma for each round that it pays
// for. It proves the game without a total where that has the verdict at 0. For the other states it asks for a proof at
// the largest total that can matter.
func (c *check) proveEndlessTotal(answers []Answer, asked map[logic.Cost][]logic.State) ([]*cert.Proof, error) {
	numbers, err := candidates(c.model, c.formula)
	if err != nil {
		return nil, err
	}
	largest := numbers.at(numbers.length - 1)
	endless := withoutTotal(c.formula)
	unlimited, err := c.decide(endless, c.states)
	if err != nil {
		return nil, err
	}
	var same []logic.State
	for i, a := range answers {
		if !neverTurns(a) {
			continue
		}
		if unlimited[i].Verdict == a.Threshold.AtZero {
			same = append(same, c.states[i])
		} else {
			asked[largest] = append(asked[largest], c.states[i])
		}
	}
	if same == nil {
		return nil, nil
	}
	return c.decideAndProve(endless, same)
}

// tellingBudgets returns the states to ask at each number so as to prove the thresholds.
func (c *check) tellingBudgets(answers []Answer, endless bool) map[logic.Cost][]logic.State {
	asked := map[logic.Cost][]logic.State{}
	for i, a := range answers {
		for _, number := range c.tellingNumbers(a.Threshold, c.states[i], endless) {
			asked[number] = append(asked[number], c.states[i])
		}
	}
	return asked
}

// tellingNumbers returns the numbers whose verdicts show what is known of one threshold. An endless total is one that
// may pay for a switch again and again; proveEndlessTotal deals with one that never turns the verdict.
func (c *check) tellingNumbers(t *Threshold, state logic.State, endless bool) []logic.Cost {
	passedLimit := t.Lower == logic.MaxCost+1
	switch {
	case !t.Exact() && !passedLimit:
		return c.bestPlanned(state)
	case t.Turns():
		return []logic.Cost{t.Budget - 1, t.Budget} // no number lies between these
	case t.Count:
		return []logic.Cost{0, logic.MaxCost}
	case endless:
		return nil
	}
	return []logic.Cost{logic.MaxCost}
}

// bestPlanned returns the number with which the planner's best plan at a state wins, if it has found one.
func (c *check) bestPlanned(state logic.State) []logic.Cost {
	if c.optimum == nil {
		return nil
	}
	planned, ok := c.optimum.Planned(state)
	if !ok {
		return nil
	}
	return []logic.Cost{planned}
}
