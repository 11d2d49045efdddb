// Package symmetry finds the edges that a game cannot tell apart.
//
// Let a demon play R against the traveller alone, over operands that do not depend on the edges. Two edges from one
// state are interchangeable if each ends at a violation, costs the same to cut, and has a switch to itself. Swapping
// them changes the value of no position. So the demon loses nothing by cutting such edges in a fixed order, and a proof
// that it loses need not answer its other moves.
package symmetry

import (
	"sabot/internal/game/round"
	"sabot/internal/game/term"
	"sabot/logic"
)

// Classes are the classes of interchangeable edges in one operator. They are found when they are first asked for.
type Classes struct {
	arena       *logic.Arena
	isViolation func(logic.State) bool
	arcs        map[logic.State][]logic.Arc
	classes     map[logic.Switch][]logic.Switch
}

// New returns the classes of an operator, or nil if it is not of the kind that has any. The function evaluates terms
// that do not depend on the switches.
func New(a *logic.Arena, n *term.Node, value func(term.Term, logic.State) bool) *Classes {
	demonAlone := round.Rules{Demon: round.Player{Budget: n.Rules.Demon.Budget, Team: true}}
	if n.Kind != term.Release || n.Rules != demonAlone || n.Args[0].Temporal || n.Args[1].Temporal {
		return nil
	}
	return &Classes{
		arena:       a,
		isViolation: func(s logic.State) bool { return !value(n.Args[1], s) },
		arcs:        map[logic.State][]logic.Arc{},
		classes:     map[logic.Switch][]logic.Switch{},
	}
}

// Of returns the switches that are interchangeable with x, itself among them, or nil if x is in no class. They are in
// the order of the state's arcs, and the demon cuts the last first.
func (c *Classes) Of(x logic.Switch) []logic.Switch {
	if c.arena.Kind(x) != logic.EdgeSwitch {
		return nil
	}
	c.Arcs(c.arena.Ends(x).From)
	return c.classes[x]
}

// Arcs returns the arcs from a state that are in some class.
func (c *Classes) Arcs(s logic.State) []logic.Arc {
	arcs, known := c.arcs[s]
	if known {
		return arcs
	}
	byCost := map[logic.Cost][]logic.Switch{}
	for arc := range c.arena.Listed(s) {
		edge, _ := c.arena.Edge(arc.Own)
		if len(arc.Shared) == 0 && !edge.Link && !edge.Absent && c.isViolation(arc.To) {
			cost := c.arena.CutCost(arc.Own)
			byCost[cost] = append(byCost[cost], arc.Own)
			arcs = append(arcs, arc)
		}
	}
	for _, arc := range arcs {
		c.classes[arc.Own] = byCost[c.arena.CutCost(arc.Own)]
	}
	c.arcs[s] = arcs
	return arcs
}
