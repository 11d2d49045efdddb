package verify

import (
	"slices"

	"sabot/logic"
)

// In an attack graph, AG φ says that φ holds in every state that is gained from here, and EF φ in some. More arcs gain
// more states. So the arcs that may be there bound the gains from above, and those that are surely there from below.

// fewSearches is how many states get a search of their own in one epoch, before all states are decided at once.
const fewSearches = 4

// decideByGains is decides for AG and EF in an attack graph. The team wins if every state that may be gained is good
// for it, and loses if some state that is surely gained is good for the traveller.
func (c *checker) decideByGains(g *pathGame, wins bool, s logic.State) bool {
	m := g.memos.of(wins)
	if m.epoch != c.epoch {
		m.epoch = c.epoch
		m.asked = 0
		m.triggers = nil
	}
	m.asked++
	if c.ctx.Err() != nil {
		return false
	}
	isTarget := func(t logic.State) bool { return c.rightAgrees(g, wins, t) != wins }
	if m.asked <= fewSearches || c.meetsUnnamed(g, wins) {
		at := c.newAttack(wins, isTarget)
		gainsTarget := at.extend(append(at.facts, s)...)
		return gainsTarget != wins
	}
	if m.triggers == nil {
		m.triggers = c.triggers(wins, isTarget)
	}
	return m.triggers != nil && m.triggers[s] != wins
}

// triggers returns, by state, whether a target may be gained from it, or else whether one surely is. It leaves out the
// unnamed arcs, and returns nil if it is cut short.
//
// Whoever gains a trigger is one, so they are sought from the targets backwards. If several states together gain no
// target, none does alone, so what has been gained in vain is kept until some search finds a target.
func (c *checker) triggers(may bool, isTarget stateSet) []bool {
	isTrigger := make([]bool, c.model.NumStates())
	ancestors := &walk{reached: map[logic.State]bool{}}
	for t := range logic.State(len(isTrigger)) {
		if isTarget(t) {
			isTrigger[t] = true
			ancestors.visit(t)
		}
	}
	for t := range ancestors.all() {
		c.stepFrom(ancestors, t, against, may)
	}
	at := c.newAttack(may, func(t logic.State) bool { return isTrigger[t] })
	for t := range logic.State(len(isTrigger)) {
		at.isGained[t] = !ancestors.reached[t] // no search need enter a state that has no path to a target
	}
	if at.extend(at.facts...) {
		return slices.Repeat([]bool{true}, len(isTrigger))
	}
	at.gained = nil // what the facts gain is never retracted
	at.counted = nil
	for _, s := range ancestors.order {
		if c.ctx.Err() != nil {
			return nil
		}
		if isTrigger[s] || !at.extend(s) {
			continue
		}
		at.retract()
		if at.extend(s) {
			isTrigger[s] = true
			at.retract()
		}
	}
	return isTrigger
}

// An attack is the search for what is gained.
type attack struct {
	*domain
	may      bool // it follows the arcs that may be there, and not only those that surely are
	isTarget stateSet
	gates    []logic.Gate
	facts    []logic.State
	gained   []logic.State
	isGained []bool
	awaited  []int32       // by state: how many of its listed predecessors have not led to it yet
	counted  []logic.State // a state for each that has
	far      []logic.State // the OR states to which an unnamed arc may yet lead
}

func (d *domain) newAttack(may bool, isTarget stateSet) *attack {
	gates := d.model.Gates()
	at := &attack{domain: d, may: may, isTarget: isTarget, gates: gates, isGained: make([]bool, len(gates))}
	at.awaited = countPredecessors(d.model)
	for t, gate := range gates {
		if gate == logic.FactGate {
			at.facts = append(at.facts, logic.State(t))
		}
		if gate == logic.OrGate && may && d.dense {
			at.far = append(at.far, logic.State(t))
		}
	}
	return at
}

// extend gains some states and what follows. It reports whether that includes a target, and then stops halfway.
func (at *attack) extend(states ...logic.State) bool {
	first := len(at.gained)
	for _, s := range states {
		at.gain(s)
	}
	for i := first; i < len(at.gained); i++ { // the list grows meanwhile
		if at.isTarget(at.gained[i]) {
			return true
		}
		at.followArcs(at.gained[i])
		at.followUnnamedArcs(at.gained[i])
	}
	return false
}

// retract takes back what extend has done by named arcs.
func (at *attack) retract() {
	for _, s := range at.gained {
		at.isGained[s] = false
	}
	for _, s := range at.counted {
		at.awaited[s]++
	}
	at.gained = at.gained[:0]
	at.counted = at.counted[:0]
}

// countPredecessors returns for each state how many others have a listed edge to it.
func countPredecessors(m *logic.Model) []int32 {
	counts := make([]int32, m.NumStates())
	edges := m.Edges()
	for i, e := range edges {
		isParallel := i > 0 && edges[i-1].Pair() == e.Pair()
		if e.From != e.To && !isParallel {
			counts[e.To]++
		}
	}
	return counts
}

func (at *attack) gain(s logic.State) {
	if !at.isGained[s] {
		at.isGained[s] = true
		at.gained = append(at.gained, s)
	}
}

func (at *attack) followArcs(s logic.State) {
	last := logic.NoState // the target of the arc before, so that parallel arcs count once
	for _, a := range at.out(s).arcs {
		if a.to == s || a.to == last || !at.counts(a, at.may) {
			continue
		}
		last = a.to
		if at.gates[a.to] == logic.OrGate {
			at.gain(a.to)
		}
		if at.gates[a.to] == logic.AndGate && at.arena.Kind(a.own().id) == logic.EdgeSwitch {
			at.awaited[a.to]--
			at.counted = append(at.counted, a.to)
			if at.awaited[a.to] == 0 {
				at.gain(a.to)
			}
		}
	}
}

func (at *attack) followUnnamedArcs(s logic.State) {
	if !at.hasUnnamed(s) {
		return
	}
	stillFar := at.far[:0]
	for _, t := range at.far {
		if !at.isNamed(s, t) {
			at.gain(t)
		}
		if !at.isGained[t] {
			stillFar = append(stillFar, t)
		}
	}
	at.far = stillFar
}
