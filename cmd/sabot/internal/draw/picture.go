// Package draw chooses the part of a model that matters to a play, and draws it with Graphviz.
package draw

import (
	"sabot/cmd/sabot/internal/narrate"
	"sabot/internal/collect"
	"sabot/logic"
)

// A Picture is some of a model's states, and the arcs between them.
type Picture struct {
	Model  *logic.Model
	Title  string
	States []State
	Edges  []Edge
	Rounds []Snapshot  // after each round of the line of play
	Start  logic.State // or NoState
	Loops  bool        // every state has a loop that cannot be cut, which is not shown
	Placed bool        // the states have coordinates

	narrator    *narrate.Narrator
	routes      *router // nil without an explanation
	hasVerdicts bool
	undrawn     int                  // changes for which there was no room
	states      map[logic.State]int  // the index in States
	edges       map[logic.Switch]int // the index in Edges of what shows or skips an arc, by its own switch
}

// A State is a state in a picture.
type State struct {
	ID      logic.State
	Name    string
	Atoms   []string
	Gate    string // "AND" or "fact" in an attack graph
	Verdict logic.Verdict
	Hidden  int     // edges that leave it and are not shown
	X, Y    float64 // to the right and down, in any unit
	Faded   bool    // it is off the paths that matter
	Planned bool    // a plan removes it
	Removed []int   // the rounds in which the line of play does, counting from 1
}

// An Edge is an arc or a link in a picture, with the rounds in which the line of play touches it, counting from 1.
type Edge struct {
	logic.Arc
	Link, Absent bool
	Cost         logic.Cost
	Label        string // its kind or the switches that it needs, if it changes
	Skips        int    // if it stands for a path: how many states that has between its ends
	Faded        bool

	Cut, Added, Taken      []int
	PlannedCut, PlannedAdd bool
}

// Index returns where a state is in States, or -1.
func (p *Picture) Index(s logic.State) int {
	i, shown := p.states[s]
	if !shown {
		return -1
	}
	return i
}

func (p *Picture) isShown(s logic.State) bool { return p.Index(s) >= 0 }

// edgeIndex returns where the edge that shows or skips an arc is in Edges, or -1.
func (p *Picture) edgeIndex(arc logic.Arc) int {
	i, covered := p.edges[arc.Own]
	if !covered {
		return -1
	}
	return i
}

// covers reports whether an edge shows or skips an arc.
func (p *Picture) covers(arc logic.Arc) bool { return p.edgeIndex(arc) >= 0 }

// IDs returns the states shown.
func (p *Picture) IDs() []logic.State {
	return collect.Map(p.States, func(s State) logic.State { return s.ID })
}

// Colour gives the states their verdicts, in the order of IDs.
func (p *Picture) Colour(verdicts []logic.Verdict) {
	p.hasVerdicts = true
	for i, verdict := range verdicts {
		p.States[i].Verdict = verdict
	}
}
