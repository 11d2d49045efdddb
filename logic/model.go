// Package logic holds the formulas of SDL, SCL, SUL, Obstruction Logic and CTL, and the models they speak of.
package logic

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// A State is an index into a model's states, which are numbered in file order.
type State int32

// NoState is the initial state of a model that names none.
const NoState State = -1

// A Pair is an ordered pair of states, which may or may not be an edge.
type Pair struct{ From, To State }

// An Edge is a listed arc with the cost of its own switch. An absent one is priced for the angel but is not there yet.
type Edge struct {
	From, To State
	Cost     Cost
	Absent   bool
	Link     bool  // it is one direction of an undirected edge; the opposite Edge has the same ID, and the same switch
	ID       int32 // from 1, its row in the tables of Parts that speak of edges; 0 if it has none
}

// Pair returns the edge's endpoints.
func (e Edge) Pair() Pair { return Pair{e.From, e.To} }

// A NamedSwitch is something that several edges may need: a duct, a patch, a kind of right. It starts on.
type NamedSwitch struct {
	Name string
	Cost Cost
	// StandsFor has an ID if turning the switch off is revoking that edge, on which other edges depend. The edge need
	// not be one of the model's. Its ID gives the switch its attributes, and its entry in AddCosts.
	StandsFor Edge
}

// A Gate says when an attacker gains a state of an attack graph.
type Gate uint8

// The gates.
const (
	OrGate    Gate = iota // by any edge from a gained state
	AndGate               // by the edges from all its predecessors
	FactGate              // from the start
	UnmetGate             // never: it is an AndGate with a premise that is not in the model
)

// Parts are what a model is made from. Those after AbsentCost may be left out, which gives the paper's model.
type Parts struct {
	Names      []string           // one distinct id per state
	Labels     map[string][]State // other names, which may be shared
	Atoms      map[string][]State // where each atom holds; one that holds nowhere is still declared
	Edges      []Edge             // in any order; parallel edges have a switch each
	Initial    State              // or NoState
	AbsentCost Cost               // of each pair that is not listed; 0 if the model does not say

	Undirected   bool          // every edge but a loop is a link, and so is each pair that is not listed
	AddCosts     []Cost        // by Edge.ID-1: what the angel pays; the edge's Cost where this is 0 or too short
	Switches     []NamedSwitch // with distinct names
	Needs        [][]int32     // by Edge.ID-1: the Switches that the edge needs, by index; may be too short
	RemovalCosts []Cost        // by state, 0 for no switch; if there are any, each state must have a loop of cost Inf
	Removed      []State       // the states that are gone for good: "removed" holds there, whatever their switches are
	Via          [][]State     // by Edge.ID-1: the states that the edge needs beside its ends; may be too short
	Gates        []Gate        // by state; nil unless the model is an attack graph with AND states or facts

	// FirstPairID, if not 0, is the least ID of the edges that are listed only to give a pair a price of its own.
	FirstPairID int32

	StateAttributes Attributes // by state
	EdgeAttributes  Attributes // by Edge.ID-1

	AllowEmpty bool  // an ATTR=value that no state has is false everywhere, and no error
	Overflows  bool  // some cost of Inf stands for a sum above MaxCost
	PriceError error // if not nil, why the prices are not known; the costs above then only stand in for them
}

// AddLink lists both directions of an undirected edge, which must have an ID if it is parallel to another.
func (p *Parts) AddLink(e Edge) {
	e.Link = e.From != e.To
	p.Edges = append(p.Edges, e)
	if e.Link {
		e.From, e.To = e.To, e.From
		p.Edges = append(p.Edges, e)
	}
}

// A Model is a serial directed graph with atoms on its states and a cost on every pair.
// Its memory follows the listed edges. It is immutable, and so safe for concurrent use.
type Model struct {
	parts Parts
	first []int32 // the edges of s are parts.Edges[first[s]:first[s+1]]
	ids   nameIndex
	arena *Arena

	scanned sync.Map // see scanOnce
}

// NewModel checks the parts and takes ownership of them.
func NewModel(p Parts) (*Model, error) {
	n := State(len(p.Names))
	if n == 0 {
		return nil, errors.New("the model has no states")
	}
	if p.Initial < NoState || p.Initial >= n {
		return nil, fmt.Errorf("initial state %d is out of range", p.Initial)
	}
	if p.AbsentCost < 0 {
		return nil, fmt.Errorf("absent_cost %v is not positive", p.AbsentCost)
	}
	for _, sets := range []map[string][]State{p.Atoms, p.Labels} {
		if err := sortSets(sets, n); err != nil {
			return nil, err
		}
	}
	removed := map[string][]State{RemovedAtom: p.Removed}
	if err := sortSets(removed, n); err != nil {
		return nil, err
	}
	p.Removed = removed[RemovedAtom]
	m := &Model{parts: p}
	if err := m.index(); err != nil {
		return nil, err
	}
	arena, err := newArena(m)
	if err != nil {
		return nil, err
	}
	m.arena = arena
	return m, nil
}

// sortSets puts each set in order, with each state once, and checks that it is among the first n.
func sortSets(sets map[string][]State, n State) error {
	for name, states := range sets {
		slices.Sort(states)
		if len(states) > 0 && (states[0] < 0 || states[len(states)-1] >= n) {
			return fmt.Errorf("%q names a state that is out of range", name)
		}
		sets[name] = slices.Compact(states)
	}
	return nil
}

// index sorts the edges by source, then target, and checks each state's row.
func (m *Model) index() error {
	n := State(m.NumStates())
	m.first = make([]int32, n+1)
	for _, e := range m.parts.Edges {
		if e.From < 0 || e.From >= n || e.To < 0 || e.To >= n {
			return fmt.Errorf("edge %d -> %d is out of range", e.From, e.To)
		}
		m.first[e.From+1]++
	}
	for s := range n {
		m.first[s+1] += m.first[s]
	}
	bySource := func(a, b Edge) int { return cmp.Compare(a.From, b.From) }
	if !slices.IsSortedFunc(m.parts.Edges, bySource) {
		next := slices.Clone(m.first)
		sorted := make([]Edge, len(m.parts.Edges))
		for _, e := range m.parts.Edges {
			sorted[next[e.From]] = e
			next[e.From]++
		}
		m.parts.Edges = sorted
	}
	for s := range n {
		slices.SortStableFunc(m.Out(s), func(a, b Edge) int { return cmp.Compare(a.To, b.To) })
		if err := m.checkRow(s); err != nil {
			return err
		}
	}
	return nil
}

// checkRow checks that a state's edges have costs, and that one of them is there.
func (m *Model) checkRow(s State) error {
	isSerial := false
	for _, e := range m.Out(s) {
		if e.Cost <= 0 {
			return fmt.Errorf("edge %s -> %s: cost %v is not positive", m.Name(s), m.Name(e.To), e.Cost)
		}
		isSerial = isSerial || !e.Absent
	}
	if !isSerial {
		return fmt.Errorf("state %s has no outgoing edge", m.Name(s))
	}
	return nil
}

// NumStates returns the number of states.
func (m *Model) NumStates() int { return len(m.parts.Names) }

// Name returns a state's id.
func (m *Model) Name(s State) string { return m.parts.Names[s] }

// Initial returns the state that is checked, or NoState.
func (m *Model) Initial() State { return m.parts.Initial }

// Start returns the initial state. In a model without one it is the first, which will do for any formula that does not
// depend on the state.
func (m *Model) Start() State { return max(m.Initial(), 0) }

// Edges returns every listed pair, present or absent, sorted by source and then target. Do not modify it.
func (m *Model) Edges() []Edge { return m.parts.Edges }

// Out returns the listed pairs that leave s, sorted by target. Do not modify it.
func (m *Model) Out(s State) []Edge { return m.parts.Edges[m.first[s]:m.first[s+1]] }

// FirstOut returns the index in Edges at which Out(s) begins.
func (m *Model) FirstOut(s State) int { return int(m.first[s]) }

// Edge returns any pair, listed or not, with its cost and whether it is absent. Of parallel edges it is the first.
func (m *Model) Edge(p Pair) Edge {
	row := m.Out(p.From)
	i, ok := slices.BinarySearchFunc(row, p.To, compareTarget)
	if ok {
		return row[i]
	}
	return Edge{From: p.From, To: p.To, Cost: m.AbsentCost(), Absent: true}
}

// AbsentCost returns the cost of each pair that is not listed: Inf if the model does not say.
func (m *Model) AbsentCost() Cost { return cmp.Or(m.parts.AbsentCost, Inf) }

// HasAbsentCost reports whether the model says what unlisted pairs cost, even if it says inf.
func (m *Model) HasAbsentCost() bool { return m.parts.AbsentCost != 0 }

// PriceError returns nil, or why the model's prices are not known. Its costs then only stand in for them, and
// [Model.Validate] refuses every formula with a budget.
func (m *Model) PriceError() error { return m.parts.PriceError }

// Overflows reports whether some cost of Inf stands for a sum above MaxCost, which a player without a limit could pay.
func (m *Model) Overflows() bool { return m.parts.Overflows }

// Undirected reports whether every edge is a link, and so is each pair that is not listed.
func (m *Model) Undirected() bool { return m.parts.Undirected }

// Gates returns the gate of each state, or nil unless the model is an attack graph with AND states or facts.
// Do not modify it.
func (m *Model) Gates() []Gate { return m.parts.Gates }

// Removed returns the states that are gone for good, in order. Do not modify it.
func (m *Model) Removed() []State { return m.parts.Removed }

// IsRemoved reports whether a state is gone for good.
func (m *Model) IsRemoved(s State) bool {
	_, found := slices.BinarySearch(m.parts.Removed, s)
	return found
}

// Arena returns the game that is played on the model.
func (m *Model) Arena() *Arena { return m.arena }

// Atom returns the states where an atom holds, in order, and whether the model uses or declares it.
func (m *Model) Atom(name string) ([]State, bool) {
	states, ok := m.parts.Atoms[name]
	return states, ok
}

// Atoms returns the names of the atoms that the model uses or declares, sorted.
func (m *Model) Atoms() []string { return slices.Sorted(maps.Keys(m.parts.Atoms)) }

// Parts returns a copy of what the model is made from, to build a variant of it.
func (m *Model) Parts() Parts {
	p := m.parts
	p.Names = slices.Clone(p.Names)
	p.Labels = cloneSets(p.Labels)
	p.Atoms = cloneSets(p.Atoms)
	p.Edges = slices.Clone(p.Edges)
	p.AddCosts = slices.Clone(p.AddCosts)
	p.Switches = slices.Clone(p.Switches)
	p.Needs = cloneRows(p.Needs)
	p.RemovalCosts = slices.Clone(p.RemovalCosts)
	p.Removed = slices.Clone(p.Removed)
	p.Via = cloneRows(p.Via)
	p.Gates = slices.Clone(p.Gates)
	return p
}

func cloneRows[T any](rows [][]T) [][]T {
	clone := slices.Clone(rows)
	for i, row := range clone {
		clone[i] = slices.Clone(row)
	}
	return clone
}

func cloneSets(sets map[string][]State) map[string][]State {
	clone := make(map[string][]State, len(sets))
	for name, states := range sets {
		clone[name] = slices.Clone(states)
	}
	return clone
}
