// Package draw chooses the part of a model that matters to a play, and draws it with Graphviz.
package draw

import (
	"fmt"
	"slices"

	"sabot/cmd/sabot/internal/narrate"
	"sabot/logic"
)

// DefaultStates is about as many states as a picture can show and still be read.
const DefaultStates = 60

const (
	// leastStates is how far a line of play is filled up with the states around it, unless more are asked for.
	leastStates = 20
	// edgesPerState bounds the edges that play does not touch.
	edgesPerState = 6
)

// A Picture is some of a model's states, and the pairs between them.
type Picture struct {
	Model  *logic.Model
	Title  string
	States []State
	Edges  []Edge
	Start  logic.State // or NoState
	Loops  bool        // every state has a loop that cannot be cut, which is not shown

	coloured bool
	states   map[logic.State]int
	edges    map[logic.Pair]int
}

// A State is a state in a picture.
type State struct {
	ID      logic.State
	Name    string // its label, or its id
	Atoms   []string
	Verdict logic.Verdict
	Hidden  int // edges that leave it and are not shown
}

// An Edge is a pair in a picture, with the rounds in which the line of play touches it, counting from 1.
type Edge struct {
	logic.Edge
	Cut, Added, Taken []int
	PlannedCut        bool
	PlannedAdd        bool
}

// Index returns where a state is in States, or -1.
func (p *Picture) Index(s logic.State) int { return p.states[s] - 1 }

// EdgeIndex returns where a pair is in Edges, or -1.
func (p *Picture) EdgeIndex(pair logic.Pair) int { return p.edges[pair] - 1 }

// IDs returns the states shown.
func (p *Picture) IDs() []logic.State {
	ids := make([]logic.State, len(p.States))
	for i, s := range p.States {
		ids[i] = s.ID
	}
	return ids
}

// Colour gives the states their verdicts, in the order of IDs.
func (p *Picture) Colour(verdicts []logic.Verdict) {
	p.coloured = true
	for i, verdict := range verdicts {
		p.States[i].Verdict = verdict
	}
}

// New shows all of a model that has at most limit states. Of a larger one it shows the line of play and some states
// around it, or without an explanation the states nearest to the initial one.
func New(m *logic.Model, e *narrate.Explanation, limit int) *Picture {
	p := &Picture{Model: m, Start: m.Initial(), Loops: true, states: map[logic.State]int{}, edges: map[logic.Pair]int{}}
	if e != nil {
		p.Start = e.Start
	}
	for s := range logic.State(m.NumStates()) {
		loop := m.Edge(logic.Pair{From: s, To: s})
		p.Loops = p.Loops && loop.Cost == logic.Inf && !loop.Absent
	}
	p.chooseStates(e, limit)
	if e != nil {
		p.mark(e)
	}
	p.fillIn(max(len(p.States), DefaultStates) * edgesPerState)
	labels := m.Labels()
	for i := range p.States {
		s := &p.States[i]
		if s.Name = labels[s.ID]; s.Name == "" {
			s.Name = m.Name(s.ID)
		}
	}
	for _, atom := range m.Atoms() {
		states, _ := m.Atom(atom)
		for _, s := range states {
			if i := p.Index(s); i >= 0 {
				p.States[i].Atoms = append(p.States[i].Atoms, atom)
			}
		}
	}
	return p
}

func (p *Picture) chooseStates(e *narrate.Explanation, limit int) {
	show := func(states ...logic.State) {
		for _, s := range states {
			if len(p.States) < limit && p.Index(s) < 0 {
				p.States = append(p.States, State{ID: s})
				p.states[s] = len(p.States)
			}
		}
	}
	show(max(p.Start, 0))
	whole := p.Model.NumStates() <= limit
	if e != nil && !whole {
		for _, scene := range e.Line {
			for _, r := range scene.Rounds {
				changes := r.Changes()
				show(r.To)
				for _, pair := range slices.Concat(changes.Cut, changes.Add) {
					show(pair.From, pair.To)
				}
			}
		}
		if limit <= DefaultStates {
			limit = min(limit, leastStates)
		}
	}
	for i, next := 0, logic.State(0); i < len(p.States); i++ {
		for _, edge := range p.Model.Out(p.States[i].ID) {
			show(edge.To)
		}
		// Go on into another component, if the whole model fits or nothing says where to start.
		for ; (whole || p.Start == logic.NoState) && i+1 == len(p.States) && len(p.States) < min(limit, p.Model.NumStates()); next++ {
			show(next)
		}
	}
}

// edge returns a pair's entry, which it makes if need be. A pair with an end that is not shown gets a spare one.
func (p *Picture) edge(pair logic.Pair) *Edge {
	if p.Index(pair.From) < 0 || p.Index(pair.To) < 0 {
		return new(Edge)
	}
	if p.EdgeIndex(pair) < 0 {
		p.Edges = append(p.Edges, Edge{Edge: p.Model.Edge(pair)})
		p.edges[pair] = len(p.Edges)
	}
	return &p.Edges[p.EdgeIndex(pair)]
}

func (p *Picture) mark(e *narrate.Explanation) {
	round := 0
	for _, scene := range e.Line {
		for _, r := range scene.Rounds {
			round++
			changes := r.Changes()
			for _, pair := range changes.Cut {
				edge := p.edge(pair)
				edge.Cut = append(edge.Cut, round)
			}
			for _, pair := range changes.Add {
				edge := p.edge(pair)
				edge.Added = append(edge.Added, round)
			}
			step := p.edge(logic.Pair{From: r.From, To: r.To})
			step.Taken = append(step.Taken, round)
		}
	}
	for _, plan := range e.Plans {
		for _, rule := range plan.Rules {
			for _, pair := range slices.Concat(rule.Move.Cut, rule.Spare) {
				p.edge(pair).PlannedCut = true
			}
			for _, pair := range rule.Move.Add {
				p.edge(pair).PlannedAdd = true
			}
		}
	}
}

// fillIn adds the other listed pairs between the states, and counts the edges that are left out.
func (p *Picture) fillIn(limit int) {
	for i, s := range p.States {
		for _, e := range p.Model.Out(s.ID) {
			switch {
			case p.EdgeIndex(e.Pair()) >= 0, p.Loops && e.From == e.To:
			case p.Index(e.To) >= 0 && len(p.Edges) < limit:
				p.edge(e.Pair())
			case !e.Absent:
				p.States[i].Hidden++
			}
		}
	}
}

// UniformCost reports whether all the edges shown cost the same, but for the loops that cannot be cut.
func (p *Picture) UniformCost() (cost logic.Cost, uniform bool) {
	for _, e := range p.Edges {
		if e.From == e.To && e.Cost == logic.Inf {
			continue
		}
		if cost != 0 && cost != e.Cost {
			return 0, false
		}
		cost = e.Cost
	}
	return cost, true
}

// Notes says what the picture leaves out.
func (p *Picture) Notes() (notes []string) {
	if n := p.Model.NumStates(); len(p.States) < n {
		notes = append(notes, fmt.Sprintf("%d of %d states are shown", len(p.States), n))
	}
	if slices.ContainsFunc(p.States, func(s State) bool { return s.Hidden > 0 }) {
		notes = append(notes, "+N counts a state's edges that are not shown")
	}
	if cost, uniform := p.UniformCost(); uniform && cost != 0 {
		notes = append(notes, fmt.Sprintf("edges cost %v", cost))
	}
	if p.coloured && slices.ContainsFunc(p.States, func(s State) bool { return s.Verdict == logic.Unknown }) {
		notes = append(notes, "white states were not decided in time")
	}
	if p.Loops {
		notes = append(notes, "every state has a loop that cannot be cut")
	}
	return notes
}
