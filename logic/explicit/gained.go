package explicit

import (
	"slices"

	"sabot/logic"
)

// onGates evaluates EF or AG in an attack graph with AND states: the operand holds in some, or in every, gained state.
func (e *Engine) onGates(f *logic.Formula, p *position) truth {
	operand, some := e.eval(f.Left, p), f.Op == logic.Finally
	return e.where(func(s logic.State) bool {
		for t, gained := range e.gained(p, s) {
			if gained && operand[t] == some {
				return some
			}
		}
		return !some
	})
}

// gained returns the least set that has s and the facts, and is closed under the gates.
func (e *Engine) gained(p *position, s logic.State) truth {
	gates := e.model.Gates()
	gained := e.where(func(t logic.State) bool { return t == s || gates[t] == logic.FactGate })
	for {
		e.spend(0)
		entered := make(truth, len(gained)) // by an arc from a gained state
		usable := map[logic.Pair]bool{}
		for _, a := range p.arcs {
			if gained[a.From] {
				usable[a.Pair], entered[a.To] = true, true
			}
		}
		premises, met := make([]int, len(gained)), make([]int, len(gained))
		for _, listed := range e.model.Edges() {
			if listed.From == listed.To {
				continue
			}
			premises[listed.To]++
			if usable[listed.Pair()] {
				met[listed.To]++
			}
		}
		more := e.where(func(t logic.State) bool {
			byAnd := gates[t] == logic.AndGate && premises[t] > 0 && met[t] == premises[t]
			return gained[t] || byAnd || gates[t] == logic.OrGate && entered[t]
		})
		if slices.Equal(more, gained) {
			return gained
		}
		gained = more
	}
}
