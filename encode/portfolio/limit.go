package portfolio

import (
	"cmp"
	"errors"
	"slices"

	"sabot/logic"
)

// The search for a threshold ends at logic.MaxCost, the largest budget that can be written. Where the prices add up to
// more, a verdict that has not turned by then may still turn. It never does only if a player without any limit fails
// too.

// ErrAboveLimit is the Reason of a "?" that is not answered by any number that can be written.
var ErrAboveLimit = errors.New(
	"the threshold, if there is one, is above 10^12, the limit; give the costs in a larger unit")

// doubtBeyondLimit makes the thresholds unknown that may lie above logic.MaxCost.
func (c *check) doubtBeyondLimit(answers []Answer) error {
	if !slices.ContainsFunc(answers, neverTurns) {
		return nil
	}
	player := askedPlayer(c.formula.Question())
	if player.HasTotal && !player.TotalAsked {
		return nil // a budget above that total buys nothing
	}
	copies, err := payments(c.model, c.formula)
	if err != nil || !c.mayPassLimit(copies) {
		return err
	}
	unlimited, err := c.answersWithoutLimit()
	if err != nil {
		return err
	}
	for i := range answers {
		a := &answers[i]
		if neverTurns(*a) && unlimited[i].Verdict != a.Verdict {
			a.Threshold.Lower = logic.MaxCost + 1
			a.Verdict = logic.Unknown
			c.reason = cmp.Or(c.reason, c.meter.Err(), ErrAboveLimit)
		}
	}
	return nil
}

// mayPassLimit reports whether paying each price so many times may take more than logic.MaxCost.
func (c *check) mayPassLimit(copies map[logic.Cost]int64) bool {
	return c.model.Overflows() || costOfAll(copies) == logic.Inf
}

func neverTurns(a Answer) bool { return a.Threshold != nil && a.Threshold.Lower == logic.Inf }

// answersWithoutLimit decides the formula for a player who affords any pick in place of the "?". The verdicts are
// Unknown if no game within the limit says that.
func (c *check) answersWithoutLimit() ([]Answer, error) {
	m := c.model
	question := c.formula.Question()
	if askedPlayer(question).Asked && c.mayPassLimit(priceCopies(m, question)) {
		if m.Overflows() || countBudgets(c.formula) > 1 {
			return make([]Answer, len(c.states)), nil
		}
		var err error
		m, err = withLeastPrices(m)
		if err != nil {
			return nil, err
		}
	}
	options := c.options
	options.Certify = false
	unlimited := &check{Portfolio: New(m, options), meter: c.meter, formula: c.formula}
	return unlimited.decide(withoutTotal(c.formula), c.states)
}

// countBudgets returns how often a player in f has something to spend.
func countBudgets(f *logic.Formula) int {
	count := 0
	for g := range f.Subformulas() {
		for _, p := range []logic.Player{g.Quantifier.Demon, g.Quantifier.Angel} {
			if p.Most() > 0 {
				count++
			}
		}
	}
	return count
}

// withLeastPrices returns the model with a millionth in place of each finite price.
func withLeastPrices(m *logic.Model) (*logic.Model, error) {
	parts := m.Parts()
	for price := range parts.Prices() {
		*price = 1
	}
	return logic.NewModel(parts)
}
