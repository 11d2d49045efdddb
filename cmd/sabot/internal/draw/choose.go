package draw

import (
	"cmp"
	"iter"

	"sabot/cmd/sabot/internal/narrate"
	"sabot/logic"
)

const (
	// DefaultStates is about as many states as a picture can show and still be read.
	DefaultStates = 60
	// mostStates is how far a picture grows beyond that, unless it is told not to, so as to show every change.
	mostStates = 200
	// leastStates is how far the paths that matter are filled up with the states around them, unless more are
	// asked for.
	leastStates = 20
	// edgesPerState bounds the edges of a picture in which none matters more than another.
	edgesPerState = 6
	// clearEdges is as many edges as can be told apart without fading some.
	clearEdges = 25
)

// New shows all of a model that has at most limit states. Of a larger one it shows the changes, the paths that they
// matter to, and a few states around them; or, without an explanation, the states nearest to the initial one.
// A limit of 0 is DefaultStates, or more if the changes need them.
func New(m *logic.Model, e *narrate.Explanation, limit int) *Picture {
	p := &Picture{
		Model:  m,
		Start:  m.Initial(),
		Loops:  hasLastingLoops(m),
		states: map[logic.State]int{},
		edges:  map[logic.Switch]int{},
	}
	if e != nil {
		p.Start = logic.NoState
		if e.HasTraveller() {
			p.Start = e.Start
		}
		p.narrator = e.Narrator
	} else {
		p.narrator = narrate.New(m)
	}
	p.choose(e, cmp.Or(limit, DefaultStates), cmp.Or(limit, mostStates))
	if e != nil {
		p.mark(e)
	}
	p.describeStates()
	p.place()
	return p
}

// hasLastingLoops reports whether every state has a loop that cannot be cut.
func hasLastingLoops(m *logic.Model) bool {
	for s := range logic.State(m.NumStates()) {
		loop := m.Edge(logic.Pair{From: s, To: s})
		if loop.Cost != logic.Inf || loop.Absent {
			return false
		}
	}
	return true
}

// choose picks the states and the edges: first those of the story, if there is one, and then some around them.
// Only to show a change may the states pass limit, up to changesLimit.
func (p *Picture) choose(e *narrate.Explanation, limit, changesLimit int) {
	whole := p.Model.NumStates() <= limit
	if whole || p.Start != logic.NoState {
		p.show(max(p.Start, 0), limit)
	}
	if whole {
		p.spread(limit)
	}
	if e != nil {
		p.showStory(e, changesLimit, limit)
	}
	if len(p.States) == 0 {
		p.show(0, limit)
	}
	storyEdges := len(p.Edges)
	maxEdges := max(limit, DefaultStates) * edgesPerState
	switch {
	case storyEdges > 0 && whole:
		maxEdges = storyEdges + maxEdges/2
	case storyEdges > 0 && limit <= DefaultStates:
		p.surround(min(limit, leastStates))
		maxEdges = min(len(p.Edges)+len(p.States)/2, 2*len(p.States), 2*DefaultStates)
	default:
		p.spread(limit)
	}
	p.fillIn(maxEdges)
	if storyEdges > 0 && (len(p.Edges) > clearEdges || !whole) {
		p.fadeFrom(storyEdges)
	}
}

// show adds a state if fewer than limit are shown, and reports whether it is there.
func (p *Picture) show(s logic.State, limit int) bool {
	if !p.isShown(s) && len(p.States) < limit {
		p.states[s] = len(p.States)
		p.States = append(p.States, State{ID: s})
	}
	return p.isShown(s)
}

// showArc adds an arc, if both its ends are shown.
func (p *Picture) showArc(arc logic.Arc) {
	arena := p.Model.Arena()
	shownAlready := p.covers(arc) && p.Edges[p.edgeIndex(arc)].Skips == 0
	if shownAlready || !p.isShown(arc.From) || !p.isShown(arc.To) {
		return
	}
	e := Edge{Arc: arc, Link: p.narrator.IsLink(arc.Own), Absent: !arena.On(arc.Own), Cost: arena.CutCost(arc.Own)}
	if e.Absent {
		e.Cost = arena.AddCost(arc.Own)
	}
	p.edges[arc.Own] = len(p.Edges)
	p.Edges = append(p.Edges, e)
}

// background visits the arcs from s that are worth showing even if nothing happens to them.
func (p *Picture) background(s logic.State) iter.Seq[logic.Arc] {
	arena := p.Model.Arena()
	return func(yield func(logic.Arc) bool) {
		for arc := range arena.Listed(s) {
			if !arena.IsMerePair(arc.Own) && !yield(arc) {
				return
			}
		}
	}
}

// spread shows the states nearest to those that are shown.
func (p *Picture) spread(limit int) {
	all := p.Model.NumStates()
	// Go on into other components if the whole model fits, or if nothing says where to start.
	beyondReach := all <= limit || p.Start == logic.NoState
	var next logic.State // the states before it are shown
	for i := 0; i < len(p.States); i++ {
		for arc := range p.background(p.States[i].ID) {
			p.show(arc.To, limit)
		}
		for beyondReach && i == len(p.States)-1 && len(p.States) < min(limit, all) {
			p.show(next, limit)
			next++
		}
	}
}

// surround gives the states shown a few of their successors, each by one edge.
func (p *Picture) surround(limit int) {
	const perState = 3
	for i := 0; i < len(p.States); i++ {
		most := min(limit, len(p.States)+perState)
		for arc := range p.background(p.States[i].ID) {
			if !p.isShown(arc.To) && !p.covers(arc) && p.show(arc.To, most) {
				p.showArc(arc)
			}
		}
	}
}

// fillIn adds the other listed arcs between the states while there is room, and counts the edges that are left out.
func (p *Picture) fillIn(maxEdges int) {
	arena := p.Model.Arena()
	for _, s := range p.States {
		for arc := range p.background(s.ID) {
			if len(p.Edges) < maxEdges && !p.leavesOutLoop(arc.From, arc.To) {
				p.showArc(arc)
			}
		}
	}
	for i, s := range p.States {
		for arc := range arena.Listed(s.ID) {
			if !p.covers(arc) && arena.On(arc.Own) && !p.leavesOutLoop(arc.From, arc.To) {
				p.States[i].Hidden++
			}
		}
	}
}

// leavesOutLoop reports whether an arc is one of the loops that every state has.
func (p *Picture) leavesOutLoop(from, to logic.State) bool { return p.Loops && from == to }

// fadeFrom fades the edges from that index on, and the states that only they touch.
func (p *Picture) fadeFrom(first int) {
	for i := range p.States {
		p.States[i].Faded = p.States[i].ID != p.Start
	}
	for _, e := range p.Edges[:first] {
		p.States[p.Index(e.From)].Faded = false
		p.States[p.Index(e.To)].Faded = false
	}
	for i := first; i < len(p.Edges); i++ {
		p.Edges[i].Faded = true
	}
}

var gateNames = [...]string{logic.AndGate: "AND", logic.FactGate: "fact", logic.UnmetGate: "AND"}

// describeStates gives the states their names, gates and atoms.
func (p *Picture) describeStates() {
	gates := p.Model.Gates()
	for i := range p.States {
		s := &p.States[i]
		s.Name = p.narrator.Name(s.ID)
		if gates != nil {
			s.Gate = gateNames[gates[s.ID]]
		}
	}
	for _, atom := range p.Model.Atoms() {
		states, _ := p.Model.Atom(atom)
		for _, s := range states {
			i := p.Index(s)
			if i >= 0 {
				p.States[i].Atoms = append(p.States[i].Atoms, atom)
			}
		}
	}
}
