// Package agents turns an ISPL model into a circuit, and a formula about it into fixpoints over that circuit. One step
// of a goal is a QBF over the agents' actions, whose prefix is the formula's own. The engines are its sub-packages;
// Unroll writes several steps as one QBF.
package agents

import (
	"maps"
	"math/bits"
	"slices"

	"sabot/logic/ispl"
	"sabot/qbf"
)

// A Word is a number in binary, least significant bit first.
type Word []qbf.Lit

// A Game is a model as a circuit, whose inputs are a state, the agents' actions and the next state.
type Game struct {
	Model   *ispl.Model
	Circuit *qbf.Circuit
	// Now and Next hold each variable's value less its minimum, and Action the index of each agent's action.
	Now, Next, Action []Word

	Valid    qbf.Lit   // every variable of Now is in its range
	Initial  qbf.Lit   // implies Valid
	Live     qbf.Lit   // every agent has an action
	Protocol []qbf.Lit // each agent's action is allowed
	Updates  []Update  // each variable belongs to one

	numbers map[int]integer // the value of each variable of Now that arithmetic has read
	steps   map[string]*Step
	lowering
}

// An Update relates some variables of Next to Now and the actions.
type Update struct {
	Agent     int
	Variables []int
	Rules     []Rule // the last is enabled when no other is, and changes nothing
}

// A Rule leaves the other variables of its Update as they are.
type Rule struct {
	When  qbf.Lit
	Sets  []Set
	Total bool // in every valid state, the values fit
	Line  int
}

// Changes reports whether r sets a variable.
func (r Rule) Changes(variable int) bool {
	return slices.ContainsFunc(r.Sets, func(s Set) bool { return s.Variable == variable })
}

// A Set is an assignment, as a condition on its variable of Next.
type Set struct {
	Variable int
	Holds    qbf.Lit
}

// Compile returns the circuit of m.
func Compile(m *ispl.Model) *Game {
	g := &Game{Model: m, Circuit: new(qbf.Circuit), numbers: map[int]integer{}, steps: map[string]*Step{}}
	c := g.Circuit
	for _, v := range m.Variables {
		g.Now, g.Next = append(g.Now, g.inputs(v.Max-v.Min)), append(g.Next, g.inputs(v.Max-v.Min))
	}
	for _, agent := range m.Agents {
		g.Action = append(g.Action, g.inputs(int64(len(agent.Actions)-1)))
	}
	var valid, live []qbf.Lit
	for i := range m.Variables {
		valid = append(valid, g.inRange(i, g.Now[i]))
	}
	for i, agent := range m.Agents {
		allowed, some := g.protocol(i)
		g.Protocol, live = append(g.Protocol, allowed), append(live, some)
		for _, update := range agent.Evolution {
			g.Updates = append(g.Updates, g.update(i, update))
		}
	}
	assigned := make([]bool, len(m.Variables))
	for _, u := range g.Updates {
		for _, v := range u.Variables {
			assigned[v] = true
		}
	}
	for i, v := range m.Variables {
		if !assigned[i] {
			g.Updates = append(g.Updates, Update{v.Agent, []int{i}, []Rule{{When: qbf.True, Total: true}}})
		}
	}
	g.Valid, g.Live = c.And(valid...), c.And(live...)
	g.Initial = c.And(g.Valid, g.condition(m.Initial))
	return g
}

// inputs returns a word of new inputs that can count up to most.
func (g *Game) inputs(most int64) Word {
	w := make(Word, bits.Len64(uint64(most)))
	for i := range w {
		w[i] = g.Circuit.Input()
	}
	return w
}

// protocol returns whether an agent's action is allowed, and whether any is.
func (g *Game) protocol(agent int) (allowed, some qbf.Lit) {
	var lines, conditions []qbf.Lit
	for _, line := range g.Model.Agents[agent].Protocol {
		if len(line.Actions) > 0 {
			when, actions := g.condition(line.When), slices.Sorted(slices.Values(line.Actions))
			lines = append(lines, g.Circuit.And(when, g.isOneOf(g.Action[agent], slices.Compact(actions))))
			conditions = append(conditions, when)
		}
	}
	return g.Circuit.Or(lines...), g.Circuit.Or(conditions...)
}

func (g *Game) update(agent int, rules ispl.Update) Update {
	u := Update{Agent: agent}
	var enabled []qbf.Lit
	setBy := map[int]int{} // the latest rule, from 1
	for i, rule := range rules {
		r := Rule{When: g.condition(rule.When), Total: true, Line: rule.Line}
		for _, a := range rule.Assigns {
			holds, total := g.assignment(a)
			r.Sets, r.Total = append(r.Sets, Set{a.Variable, holds}), r.Total && total && setBy[a.Variable] != i+1
			setBy[a.Variable] = i + 1
		}
		u.Rules, enabled = append(u.Rules, r), append(enabled, r.When)
	}
	u.Variables = slices.Sorted(maps.Keys(setBy))
	u.Rules = append(u.Rules, Rule{When: g.Circuit.Or(enabled...).Not(), Total: true})
	return u
}

// Value returns the number that a word of inputs holds.
func (w Word) Value(input func(qbf.Var) bool) (value int64) {
	for i, bit := range w {
		if input(bit.Var()) {
			value |= 1 << i
		}
	}
	return value
}

// State returns the state that Now holds.
func (g *Game) State(input func(qbf.Var) bool) ispl.State {
	s := make(ispl.State, len(g.Now))
	for i, w := range g.Now {
		s[i] = g.Model.Variables[i].Min + w.Value(input)
	}
	return s
}
