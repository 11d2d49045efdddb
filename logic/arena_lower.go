package logic

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// newArena lowers a model whose edges are sorted, and checks the parts that go beyond the paper's model.
func newArena(m *Model) (*Arena, error) {
	if err := m.checkTables(); err != nil {
		return nil, err
	}
	p := &m.parts
	a := &Arena{model: m, edges: p.Edges}
	a.named = Switch(len(p.Edges))
	a.removal = a.named + Switch(len(p.Switches))
	a.loops = a.removal + Switch(len(p.RemovalCosts))
	a.pairs = a.loops + Switch(m.NumStates())
	for i := 1; i < len(p.Edges) && !a.parallel; i++ {
		a.parallel = p.Edges[i-1].Pair() == p.Edges[i].Pair()
	}
	if err := a.indexNames(); err != nil {
		return nil, err
	}
	if err := a.joinLinks(); err != nil {
		return nil, err
	}
	if p.RemovalCosts != nil || p.Needs != nil {
		a.listShared()
	}
	return a, nil
}

// checkTables checks the tables by state and by edge, and drops those that say nothing.
func (m *Model) checkTables() error {
	p := &m.parts
	p.AddCosts = unlessZero(p.AddCosts)
	p.RemovalCosts = unlessZero(p.RemovalCosts)
	p.Gates = unlessZero(p.Gates)
	if !slices.ContainsFunc(p.Needs, func(needs []int32) bool { return len(needs) > 0 }) {
		p.Needs = nil
	}
	coversStates := func(length int) bool { return length == 0 || length == m.NumStates() }
	if !coversStates(len(p.RemovalCosts)) || !coversStates(len(p.Gates)) {
		return errors.New("removal costs and gates must be given for every state, or for none")
	}
	negative := func(c Cost) bool { return c < 0 }
	if slices.ContainsFunc(p.AddCosts, negative) || slices.ContainsFunc(p.RemovalCosts, negative) {
		return errors.New("an add_cost or a removal_cost is negative")
	}
	for _, needs := range p.Needs {
		if slices.ContainsFunc(needs, func(i int32) bool { return i < 0 || int(i) >= len(p.Switches) }) {
			return errors.New("an edge needs a switch that is out of range")
		}
	}
	for _, via := range p.Via {
		if slices.ContainsFunc(via, func(s State) bool { return s < 0 || int(s) >= m.NumStates() }) {
			return errors.New("an edge leads via a state that is out of range")
		}
	}
	for s := range State(len(p.RemovalCosts)) {
		if !slices.ContainsFunc(m.Out(s), m.isLastingLoop) {
			return fmt.Errorf("states can be removed, so %s needs a loop of cost inf", m.Name(s))
		}
	}
	return nil
}

// indexNames checks the named switches, and indexes them.
func (a *Arena) indexNames() error {
	switches := a.model.parts.Switches
	a.byName = make(map[string]Switch, len(switches))
	a.standIns = map[Pair][]Switch{}
	for i, x := range switches {
		_, taken := a.byName[x.Name]
		if x.Cost <= 0 || taken {
			return fmt.Errorf("switch %q is listed twice, or its cost is not positive", x.Name)
		}
		e := x.StandsFor
		if min(e.From, e.To) < 0 || int(max(e.From, e.To)) >= a.NumStates() {
			return fmt.Errorf("switch %q stands for an edge that is out of range", x.Name)
		}
		a.byName[x.Name] = a.named + Switch(i)
		if e.ID != 0 {
			a.standIns[e.Pair()] = append(a.standIns[e.Pair()], a.named+Switch(i))
		}
	}
	return nil
}

// unlessZero returns a table, or nil if all its entries are zero.
func unlessZero[T comparable](table []T) []T {
	var zero T
	if slices.ContainsFunc(table, func(x T) bool { return x != zero }) {
		return table
	}
	return nil
}

// isLastingLoop reports whether an edge is a loop that is there whatever the players do.
func (m *Model) isLastingLoop(e Edge) bool {
	return e.From == e.To && e.Cost == Inf && !e.Absent && len(m.needs(e)) == 0 && len(m.via(e)) == 0
}

// needs returns the named switches that an edge needs, by their index.
func (m *Model) needs(e Edge) []int32 {
	if e.ID <= 0 || int(e.ID) > len(m.parts.Needs) {
		return nil
	}
	return m.parts.Needs[e.ID-1]
}

// via returns the states that an edge needs beside its ends.
func (m *Model) via(e Edge) []State {
	if e.ID <= 0 || int(e.ID) > len(m.parts.Via) {
		return nil
	}
	return m.parts.Via[e.ID-1]
}

func compareTarget(e Edge, t State) int { return cmp.Compare(e.To, t) }

// joinLinks gives the two directions of each link one switch. A loop has only one direction.
func (a *Arena) joinLinks() error {
	m := a.model
	var next []int32 // by state: where in its edges the search for an opposite begins
	for i, e := range a.edges {
		if e.From == e.To || !e.Link && !m.Undirected() {
			continue
		}
		if !e.Link || m.Gates() != nil {
			return fmt.Errorf("edge %s -> %s: an undirected graph has only links, and a graph with AND states none",
				m.Name(e.From), m.Name(e.To))
		}
		if a.own == nil {
			a.own = make([]int32, len(a.edges))
			next = slices.Clone(m.first)
			for j := range a.own {
				a.own[j] = int32(j)
			}
		}
		isClaimed := a.own[i] != int32(i)
		if isClaimed {
			continue
		}
		// The direction from the lower state comes first, so the other must have been claimed by now.
		if e.From > e.To || !a.claimOpposite(int32(i), &next[e.To]) {
			return fmt.Errorf("link %s -> %s lacks its opposite direction", m.Name(e.From), m.Name(e.To))
		}
	}
	return nil
}

// claimOpposite gives the switch of edge i to its opposite, which is not before next. The edges are sorted, so a
// state's opposites are claimed in order, and next only moves on.
func (a *Arena) claimOpposite(i int32, next *int32) bool {
	opposite := a.edges[i]
	opposite.From, opposite.To = opposite.To, opposite.From
	end := a.model.first[opposite.From+1]
	isPassed := func(j int32) bool { return a.edges[j].To < opposite.To || !a.edges[j].Link || a.own[j] != j }
	for *next < end && isPassed(*next) {
		*next++
	}
	for j := *next; j < end && a.edges[j].To == opposite.To; j++ {
		if a.edges[j] == opposite && a.own[j] == j {
			a.own[j] = i
			return true
		}
	}
	return false
}

// listShared lists for each edge, once each, the switches that it needs beside its own.
func (a *Arena) listShared() {
	a.sharedAt = make([]int32, len(a.edges)+1)
	lastUser := slices.Repeat([]int{-1}, int(a.loops-a.named)) // by named or state switch
	for i, e := range a.edges {
		need := func(x Switch) {
			if lastUser[x-a.named] != i {
				lastUser[x-a.named] = i
				a.shared = append(a.shared, x)
			}
		}
		for _, index := range a.model.needs(e) {
			need(a.named + Switch(index))
		}
		for _, s := range a.model.via(e) {
			x, removable := a.Removal(s)
			if removable && s != e.From && s != e.To {
				need(x)
			}
		}
		a.shared = a.appendRemovals(a.shared, e.Pair())
		a.sharedAt[i+1] = int32(len(a.shared))
	}
}

// appendRemovals appends the states' switches that an arc needs.
func (a *Arena) appendRemovals(switches []Switch, p Pair) []Switch {
	if p.From == p.To {
		return switches
	}
	for _, s := range [...]State{p.From, p.To} {
		x, removable := a.Removal(s)
		if removable {
			switches = append(switches, x)
		}
	}
	return switches
}
