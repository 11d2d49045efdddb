package symbolic

import (
	"slices"

	"sabot/qbf"
	"sabot/qbf/bdd"
)

// enclose returns a set that has the initial states and that no step leaves, without a search of all bits at once. It
// is the states that look reachable in each view: that of the part with the most bits, together with one other part.
func (m *interleaving) enclose(parts [][]qbf.Lit) bdd.Node {
	hub := slices.MaxFunc(parts, func(x, y []qbf.Lit) int { return len(x) - len(y) })
	states := bdd.True
	mark := m.Mark()
	for _, part := range parts {
		states = m.And(states, m.reachIn(m.Vars(hub, part)))
		m.Release(mark, states)
	}
	return states
}

// reachIn returns the values that some bits can reach, if the others may have any value before each step.
func (m *interleaving) reachIn(view []bdd.Var) bdd.Node {
	hidden := slices.Clone(m.action)
	for i, v := range m.now {
		if !slices.Contains(view, v) {
			hidden = append(hidden, v, m.next[i])
		}
	}
	hiddenSet := m.NewSet(hidden)
	relation := m.Exists(hiddenSet, m.whole)
	reached := m.Exists(hiddenSet, m.Initial())
	mark := m.Mark()
	for frontier := reached; frontier != bdd.False; {
		frontier = m.And(m.Twin(m.AndExists(m.nowSet, relation, frontier)), reached.Not())
		reached = m.Or(reached, frontier)
		m.Release(mark, reached, frontier)
	}
	return reached
}
