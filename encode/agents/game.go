// Package agents compiles an ISPL model to a game of package symbolic, and its formulas to terms. One step of a goal is
// a QBF over the agents' actions, whose prefix is the formula's own. A Checker adds what is particular to ISPL:
// explanations, uniform strategies, and the search for deadlocks and overflows.
package agents

import (
	"maps"
	"slices"

	"sabot/encode/symbolic"
	"sabot/logic/ispl"
	"sabot/qbf"
)

// A Word is a number in binary, least significant bit first.
type Word = symbolic.Word

// A Game is a model as a circuit. Its players are the agents. A variable holds its value less its minimum, and an
// action its index.
type Game struct {
	*symbolic.Game
	Model *ispl.Model

	live      qbf.Lit         // every agent has an action
	evolution []Update        // each variable belongs to one; Updates has their relations
	numbers   map[int]integer // the value of each variable of Now that arithmetic has read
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
	g := &Game{Game: symbolic.NewGame(), Model: m, numbers: map[int]integer{}}
	for _, v := range m.Variables {
		g.AddVariable(v.Name, v.Max-v.Min)
	}
	for _, agent := range m.Agents {
		g.AddPlayer(agent.Name, len(agent.Actions))
	}
	live := make([]qbf.Lit, len(m.Agents))
	for i, agent := range m.Agents {
		g.Protocol[i], live[i] = g.protocol(i)
		for _, update := range agent.Evolution {
			g.evolution = append(g.evolution, g.update(i, update))
		}
	}
	assigned := make([]bool, len(m.Variables))
	for _, u := range g.evolution {
		for _, v := range u.Variables {
			assigned[v] = true
		}
	}
	for i, v := range m.Variables {
		if !assigned[i] {
			g.evolution = append(g.evolution, Update{v.Agent, []int{i}, []Rule{{When: qbf.True, Total: true}}})
		}
	}
	for _, u := range g.evolution {
		g.Updates = append(g.Updates, g.relation(u))
	}
	g.live, g.Initial, g.Order = g.Circuit.And(live...), g.condition(m.Initial), order(g)
	return g
}

// protocol returns whether an agent's action is allowed, and whether any is.
func (g *Game) protocol(agent int) (allowed, some qbf.Lit) {
	var lines, conditions []qbf.Lit
	for _, line := range g.Model.Agents[agent].Protocol {
		if len(line.Actions) > 0 {
			when, actions := g.condition(line.When), slices.Sorted(slices.Values(line.Actions))
			lines = append(lines, g.Circuit.And(when, g.IsOneOf(g.Action[agent], slices.Compact(actions))))
			conditions = append(conditions, when)
		}
	}
	return g.Circuit.Or(lines...), g.Circuit.Or(conditions...)
}

func (g *Game) update(agent int, rules ispl.Update) Update {
	u := Update{Agent: agent}
	var enabled []qbf.Lit
	assigned := map[int]bool{}
	for _, rule := range rules {
		r := Rule{When: g.condition(rule.When), Total: true, Line: rule.Line}
		for _, a := range rule.Assigns {
			holds, total := g.assignment(a)
			r.Sets, r.Total = append(r.Sets, Set{a.Variable, holds}), r.Total && total
			assigned[a.Variable] = true
		}
		u.Rules, enabled = append(u.Rules, r), append(enabled, r.When)
	}
	u.Variables = slices.Sorted(maps.Keys(assigned))
	u.Rules = append(u.Rules, Rule{When: g.Circuit.Or(enabled...).Not(), Total: true})
	return u
}
