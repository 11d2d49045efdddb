package modelio

import (
	"slices"
	"strings"

	"sabot/logic"
)

// gateNames are the values of a state's attribute "logic".
var gateNames = []string{logic.OrGate: "or", logic.AndGate: "and", logic.FactGate: "fact", logic.UnmetGate: "unmet"}

// gates returns the gate of each state, or nil unless some are AND states or facts.
func (g *Graph) gates(o Options) ([]logic.Gate, error) {
	if !g.nodes.has("logic") && len(o.And)+len(o.Facts) == 0 {
		return nil, nil
	}
	gates, err := g.statedGates(o)
	if err != nil {
		return nil, err
	}
	for s, isLost := range g.lostPremise {
		if isLost && gates[s] == logic.AndGate {
			gates[s] = logic.UnmetGate
		}
	}
	if !slices.ContainsFunc(gates, func(gate logic.Gate) bool { return gate != logic.OrGate }) {
		return nil, nil
	}
	for i, l := range g.links {
		if l.twoWay(o) {
			return nil, g.edgeError(i, "it is undirected, but a graph with AND states or facts has arcs "+
				"from premise to conclusion; see --directed")
		}
	}
	return gates, nil
}

// statedGates returns the gate that the options give each state, or else the file.
func (g *Graph) statedGates(o Options) ([]logic.Gate, error) {
	and, err := g.picked(stateRows, o.And, "--and", o)
	if err != nil {
		return nil, err
	}
	facts, err := g.picked(stateRows, o.Facts, "--fact", o)
	if err != nil {
		return nil, err
	}
	gates := make([]logic.Gate, len(g.ids))
	values := g.nodes.values("logic", len(g.ids))
	for s := range gates {
		value := at(values, s)
		written := slices.Index(gateNames, strings.ToLower(strings.TrimSpace(value)))
		switch {
		case and[s] && facts[s]:
			return nil, g.rowError(stateRows, s, "both --and and --fact match it")
		case and[s]:
			gates[s] = logic.AndGate
		case facts[s]:
			gates[s] = logic.FactGate
		case written >= 0:
			gates[s] = logic.Gate(written)
		case !isMissing(value):
			return nil, g.rowError(stateRows, s,
				"its logic is %.40q, and not and, or or fact; --plain ignores the attribute", value)
		}
	}
	return gates, nil
}
