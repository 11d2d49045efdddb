package strategy

import (
	"slices"

	"sabot/logic"
)

// gains are the states that an attacker gains in a model with AND states.
type gains struct {
	order    []logic.State
	premises map[logic.State][]logic.State // of each, but for the start and the facts
}

func (b *playfield) gains(start logic.State) gains {
	gates, edges := b.model.Gates(), b.model.Edges()
	g, gained := gains{premises: map[logic.State][]logic.State{}}, make([]bool, len(gates))
	b.visited += len(edges)
	awaited := make([]int, len(gates))
	for i, e := range edges {
		if e.From != e.To && (i == 0 || edges[i-1].Pair() != e.Pair()) {
			awaited[e.To]++
		}
	}
	g.order, gained[start] = []logic.State{start}, true
	for s, gate := range gates {
		if gate == logic.FactGate && !gained[s] {
			g.order, gained[s] = append(g.order, logic.State(s)), true
		}
	}
	for i := 0; i < len(g.order); i++ {
		last := logic.NoState
		for a := range b.arcs(g.order[i]) {
			isPremise := gates[a.To] == logic.AndGate && b.arena.Kind(a.Own) == logic.EdgeSwitch && a.To != last
			if gained[a.To] || !isPremise && gates[a.To] != logic.OrGate {
				continue
			}
			last, g.premises[a.To] = a.To, append(g.premises[a.To], a.From)
			if !isPremise || len(g.premises[a.To]) == awaited[a.To] {
				g.order, gained[a.To] = append(g.order, a.To), true
			}
		}
	}
	return g
}

// attack returns what is gained on the way to one of the states, in order, and that state last.
func (g gains) attack(goal logic.State) []logic.State {
	needed := map[logic.State]bool{goal: true}
	for _, s := range slices.Backward(g.order) {
		for _, premise := range g.premises[s] {
			needed[premise] = needed[premise] || needed[s]
		}
	}
	return slices.DeleteFunc(slices.Clone(g.order), func(s logic.State) bool { return !needed[s] })
}
