package moves

import (
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/logic"
)

// minCounted is the fewest steps that are worth a pseudo-Boolean lemma.
const minCounted = 4

// Outnumber looks among the clauses of a lost round for those that only cutting their own step meets. If these steps
// cost more than two rounds' budgets, it makes them the core and returns the condition that enough of them are there.
// It applies where no switch is shared and nobody has a total.
func (a *Abstraction) Outnumber() *lemma.Counting {
	board := a.solver.board
	steps := board.Builder()
	total := logic.Cost(0)
	defer board.Release(steps)
	var counted []*Clause
	for i := range a.Clauses {
		c := &a.Clauses[i]
		if len(c.Make) == 0 && len(c.Forgo) == 0 {
			return nil // one clause is enough
		}
		if c.onlyCuttingTheStepMeets() && !steps.Has(c.Step.Own.On()) && total <= 4*logic.MaxCost {
			steps.Add(c.Step.Own.On())
			total += board.Cost(c.Step.Own.Off())
			counted = append(counted, c)
		}
	}
	budget := a.Budget[position.Demon]
	if total <= 2*budget || len(counted) < minCounted {
		return nil
	}
	a.clearCore()
	for _, c := range counted {
		// The condition takes the place of the reason that this very step is there.
		word, on := c.Step.Own.On().Word()
		for j := range c.Reason {
			if c.Reason[j].Index == word {
				c.Reason[j].Mask &^= on
			}
		}
		c.Core = true
	}
	return &lemma.Counting{Switches: steps.Cube(), Slack: min(total-budget-1, logic.MaxCost)}
}

func (c *Clause) onlyCuttingTheStepMeets() bool {
	word, cut := c.Step.Own.Off().Word()
	demandsTheCut := len(c.Make) == 1 && c.Make[0] == position.Chunk{Index: word, Mask: cut} && len(c.Forgo) == 0
	return demandsTheCut && len(c.Reply) == 0 && c.Obligation == nil && !c.Cube.Has(c.Step.Own.On())
}
