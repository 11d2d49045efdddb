package sabot

import (
	"fmt"
	"slices"

	"sabot/logic"
)

// Notes tells, a line each, of what may make the verdicts of valid formulas mean less than they seem to: an atom or a
// state that the traveller can never reach, and edges that the demon can afford but may not cut.
func (c *Checker) Notes(formulas ...*logic.Formula) []string {
	var demon, angel logic.Cost
	var names []*logic.Formula
	seen := [...]map[string]bool{logic.Atom: {}, logic.At: {}}
	for _, f := range formulas {
		for g := range f.Subformulas() {
			demon, angel = max(demon, most(g.Quantifier.Demon)), max(angel, most(g.Quantifier.Angel))
			if (g.Op == logic.Atom || g.Op == logic.At) && !seen[g.Op][g.Name] {
				seen[g.Op][g.Name], names = true, append(names, g)
			}
		}
	}
	order, reached := c.reachable(angel)
	var unreached []*logic.Formula
	for _, name := range names {
		states, _ := c.model.Atom(name.Name)
		if name.Op == logic.At {
			s, err := c.model.Lookup(name.Name)
			if err != nil {
				continue
			}
			states = []logic.State{s}
		}
		if !slices.ContainsFunc(states, func(s logic.State) bool { return reached[s] }) {
			unreached = append(unreached, name)
		}
	}
	const shown = 5
	var notes []string
	for _, name := range unreached[:min(shown, len(unreached))] {
		notes = append(notes, fmt.Sprintf("%v holds in no reachable state", name))
	}
	if len(unreached) > shown {
		notes = append(notes, fmt.Sprintf("%d more atoms hold in no reachable state", len(unreached)-shown))
	}
	for _, s := range order {
		if last, ok := c.lastEdge(s, demon); ok {
			return append(notes, fmt.Sprintf("the demon can afford every edge out of %s but must leave it a last one, such as "+
				"%[1]s -> %s; with --loops the traveller may wait, and can be walled in", c.model.Name(s), c.model.Name(last.To)))
		}
	}
	return notes
}

// most is the largest budget that a player may be given.
func most(p logic.Player) logic.Cost {
	if p.Asked {
		return logic.MaxCost
	}
	return p.Budget
}

// reachable returns the states that the traveller could get to with an angel's help, nearest first, and as a set.
func (c *Checker) reachable(angel logic.Cost) (order []logic.State, reached []bool) {
	reached = make([]bool, c.model.NumStates())
	visit := func(s logic.State) {
		if !reached[s] {
			reached[s], order = true, append(order, s)
		}
	}
	for _, s := range c.states {
		visit(s)
	}
	for s := 0; angel >= c.model.AbsentCost() && s < len(reached); s++ {
		visit(logic.State(s))
	}
	for i := 0; i < len(order); i++ {
		for _, e := range c.model.Out(order[i]) {
			if !e.Absent || e.Cost <= angel {
				visit(e.To)
			}
		}
	}
	return order, reached
}

// lastEdge returns an edge of s if only seriality keeps the demon from cutting them all. A state with a self-loop has
// none: the traveller can be walled in there already.
func (c *Checker) lastEdge(s logic.State, demon logic.Cost) (last logic.Edge, ok bool) {
	var cost logic.Cost
	for _, e := range c.model.Out(s) {
		if e.Absent {
			continue
		}
		if last, cost = e, cost.Plus(e.Cost); cost > demon || e.To == s {
			return last, false
		}
	}
	return last, true
}
