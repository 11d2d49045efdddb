package report

import (
	"fmt"
	"math"

	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/logic"
)

// A frame is a line of the story, and the picture that goes with it.
type frame struct {
	Text string `json:"text"`
	draw.Snapshot
	Place string `json:"place,omitempty"` // the traveller's state, if the box that she is in stands for several

	state logic.State // where she is
}

// rules returns how the winner plays, in full.
func rules(e *narrate.Explanation) (lines []string) {
	if len(e.Plans) == 0 {
		return []string{e.WithoutPlan()}
	}
	one := e.Unabridged()
	for i := range e.Plans {
		one.Plans = e.Plans[i : i+1]
		lines = append(lines, one.PlanText(math.MaxInt-1)...)
	}
	return lines
}

// frames returns the line of play: its start, each round, and what is told between the rounds. If the first move is
// tabled, a long one is not listed again.
func frames(p *draw.Picture, brief *narrate.Explanation, tabled bool) (all []frame) {
	e := brief.Unabridged()
	// A line between rounds leaves the picture as the last round did, but for what an obstruction has blocked.
	var lasting draw.Snapshot
	between := func(text string, at logic.State) {
		still := draw.Snapshot{At: p.Index(at), Step: -1, Cut: lasting.Cut, Added: lasting.Added, Removed: lasting.Removed}
		all = append(all, frame{Text: text, Snapshot: still, state: at})
	}
	if e.HasTraveller() {
		between("The traveller starts at "+e.State(e.Start), e.Start)
	} else {
		between("The model before any change", e.Start)
	}
	round := 0
	for i, scene := range e.Line {
		if e.Nested(scene.Goal) {
			between(e.Opening(i), scene.Start.State)
		}
		for _, r := range scene.Rounds {
			text := e.Round(scene.Goal, r)
			if tabled && round == 0 && r.Reply.Empty() && brief.Round(scene.Goal, r) != text {
				text = brief.Round(scene.Goal, r) + "; the table has every change"
			}
			all = append(all, frame{Text: fmt.Sprintf("%d. %s", round+1, text), Snapshot: p.Rounds[round], state: r.To})
			if !scene.Formula.Quantifier.Obstruct {
				lasting = p.Rounds[round]
			}
			round++
		}
		for _, s := range scene.Attack {
			between(e.Gain(s), s)
		}
		if e.Closes(i) {
			between(e.Closing(scene), narrate.End(scene))
		}
	}
	return all
}

// hideTraveller is for a story in which she has no part.
func (s *Section) hideTraveller() {
	for i := range s.Frames {
		s.Frames[i].At = -1
	}
}

// addStandIns gives the traveller a box wherever she is at a state that the picture leaves out. A shortened path that
// she walks gets one in its middle, and one more stands for all other states.
func (s *Section) addStandIns(n *narrate.Narrator) {
	halves := map[int]int{}        // for a shortened path, the edge that leaves its box
	boxes := map[logic.State]int{} // for the states on such paths
	for _, f := range s.Frames {
		if f.At >= 0 || f.Step < 0 {
			continue
		}
		_, isSplit := halves[f.Step]
		if !isSplit {
			halves[f.Step] = s.split(f.Step)
		}
		boxes[f.state] = s.Edges[f.Step].To
	}
	elsewhere := -1
	for i := range s.Frames {
		f := &s.Frames[i]
		second, isSplit := halves[f.Step]
		switch {
		case isSplit && f.At == s.Edges[second].To:
			f.Step = second
		case isSplit && s.Frames[i-1].At != s.Edges[f.Step].From:
			f.Step = -1 // she moves within the box
		}
		if f.At >= 0 {
			continue
		}
		box, isOnPath := boxes[f.state]
		if !isOnPath && elsewhere < 0 {
			elsewhere = s.addStandIn("a state that is not shown", s.States[0], s.States[len(s.States)-1])
		}
		if !isOnPath {
			box = elsewhere
		}
		f.At = box
		f.Place = draw.Shown(n.Name(f.state), draw.MaxName)
	}
}

// split leads a shortened path into a new box, and returns the new edge that goes on from there.
func (s *Section) split(path int) int {
	first := &s.Edges[path]
	box := s.addStandIn(first.Label, s.States[first.From], s.States[first.To])
	first.Label = ""
	second := *first
	first.To = box
	second.From = box
	s.Edges = append(s.Edges, second)
	return len(s.Edges) - 1
}

// addStandIn adds a box between two states, and returns its index.
func (s *Section) addStandIn(name string, a, b state) int {
	box := state{Name: name, Verdict: logic.Unknown.String(), X: (a.X + b.X) / 2, Y: (a.Y + b.Y) / 2, StandIn: true}
	s.States = append(s.States, box)
	return len(s.States) - 1
}
