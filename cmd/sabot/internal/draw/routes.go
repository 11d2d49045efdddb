package draw

import (
	"cmp"
	"slices"

	"sabot/cmd/sabot/internal/narrate"
	"sabot/internal/graph"
	"sabot/logic"
)

// mostTargets is how many of a formula's names get their paths.
const mostTargets = 3

// A router finds the paths that show why the changes of a story are made: from where the traveller sets out, through
// a change, to a state that the formula names. Where it can, such a path keeps clear of the other cuts.
type router struct {
	arena   *logic.Arena
	arcs    []logic.Arc // those of the file that are there, and those that the story adds
	out, in [][]int32   // by state
	cut     []bool      // by arc

	fromSources searches
	targets     []target
	toTargets   []searches // for each of them
}

// A target is the states of a name in the formula. The winner wants them within reach, or out of it.
type target struct {
	states []logic.State
	wanted bool
}

type search = graph.Search[logic.State]

// searches are two from the same states: the first keeps clear of the cuts, and the second passes through them.
type searches [2]*search

func newRouter(e *narrate.Explanation, changes []logic.Switch) *router {
	m := e.Model()
	r := &router{arena: m.Arena(), out: make([][]int32, m.NumStates()), in: make([][]int32, m.NumStates())}
	r.addArcs(changes)
	sources := r.readFormula(m, e.Formula, position{wanted: e.Holds})
	switch {
	case sources == nil && e.HasTraveller():
		sources = []logic.State{e.Start}
	case r.targets == nil && !e.HasTraveller():
		sources = nil // no walk of the formula's begins at them
	}
	r.fromSources = r.searchFrom(sources, false)
	for _, target := range r.targets {
		r.toTargets = append(r.toTargets, r.searchFrom(target.states, true))
	}
	return r
}

// addArcs lists the arcs that are there before or after the changes, but for loops.
func (r *router) addArcs(changes []logic.Switch) {
	changed := map[logic.Switch]bool{}
	for _, x := range changes {
		changed[x] = true
	}
	add := func(arc logic.Arc) {
		ownIsCut := changed[arc.Own] && r.arena.On(arc.Own)
		sharedIsCut := slices.ContainsFunc(arc.Shared, func(x logic.Switch) bool { return changed[x] })
		index := int32(len(r.arcs))
		r.arcs = append(r.arcs, arc)
		r.cut = append(r.cut, ownIsCut || sharedIsCut)
		r.out[arc.From] = append(r.out[arc.From], index)
		r.in[arc.To] = append(r.in[arc.To], index)
	}
	for i := range r.arena.Model().Edges() {
		arc := r.arena.Arc(i)
		if arc.From != arc.To && (r.arena.On(arc.Own) || changed[arc.Own]) {
			add(arc)
		}
	}
	for _, x := range changes {
		if r.arena.Kind(x) == logic.PairSwitch {
			for _, arc := range r.pairArcs(x) {
				add(arc)
			}
		}
	}
}

// pairArcs returns the arc of a pair that the model does not list and, in an undirected graph, its opposite.
func (r *router) pairArcs(x logic.Switch) []logic.Arc {
	ends := r.arena.Ends(x)
	arcs := []logic.Arc{r.arena.PairArc(ends)}
	if r.arena.Model().Undirected() {
		arcs = append(arcs, r.arena.PairArc(logic.Pair{From: ends.To, To: ends.From}))
	}
	return arcs
}

// A position is where a subformula stands: in a counting word, in a path, and so that the winner wants it true.
type position struct{ counted, inPath, wanted bool }

// readFormula takes the names within paths for targets. It returns the states of those that pick, for a counting word,
// where the paths start: "owned" in "everywhere (owned -> AG !x)".
func (r *router) readFormula(m *logic.Model, f *logic.Formula, at position) (sources []logic.State) {
	if f == nil {
		return nil
	}
	states, named := m.Where(f)
	switch {
	case named && at.inPath && len(r.targets) < mostTargets:
		r.targets = append(r.targets, target{states, at.wanted})
	case named && at.counted && !at.inPath:
		return states
	}
	at.counted = at.counted || f.Op.IsCount()
	at.inPath = at.inPath || f.Op > logic.Now
	left := at
	left.wanted = at.wanted != f.Op.NegatesLeft()
	return slices.Concat(r.readFormula(m, f.Left, left), r.readFormula(m, f.Right, at))
}

// searchFrom searches breadth first from some states, along the arcs or against them.
func (r *router) searchFrom(sources []logic.State, backwards bool) (both searches) {
	for i, throughCuts := range []bool{false, true} {
		s := new(search)
		s.Start(r.arena.NumStates(), sources...)
		for u := range s.All() {
			arcs := r.out[u]
			if backwards {
				arcs = r.in[u]
			}
			for _, a := range arcs {
				next := r.arcs[a].To
				if backwards {
					next = r.arcs[a].From
				}
				if throughCuts || !r.cut[a] {
					s.Visit(next, a)
				}
			}
		}
		both[i] = s
	}
	return both
}

// trace returns the arcs by which the first search that reached a state did so, from that state back.
func (r *router) trace(both searches, state logic.State) (path []logic.Arc, reached bool) {
	i := slices.IndexFunc(both[:], func(s *search) bool { return s.Reached(state) })
	if i < 0 {
		return nil, false
	}
	s := both[i]
	for s.Depth(state) > 0 {
		path = append(path, r.arcs[s.Via(state)])
		state = s.Parent(state)
	}
	return path, true
}

// pathTo returns a path from the sources to a state, or nil.
func (r *router) pathTo(s logic.State) []logic.Arc {
	path, _ := r.trace(r.fromSources, s)
	slices.Reverse(path)
	return path
}

// pathOn returns a path from a state to the first target that it has one to, or nil.
func (r *router) pathOn(s logic.State) []logic.Arc {
	for _, both := range r.toTargets {
		path, reached := r.trace(both, s)
		if reached {
			return path
		}
	}
	return nil
}

// witnesses returns a path to each target that the cuts leave within reach.
func (r *router) witnesses() (paths [][]logic.Arc) {
	uncut := r.fromSources[0]
	byDepth := func(a, b logic.State) int { return cmp.Compare(uncut.Depth(a), uncut.Depth(b)) }
	for _, target := range r.targets {
		reached := slices.DeleteFunc(slices.Clone(target.states), func(s logic.State) bool { return !uncut.Reached(s) })
		if len(reached) > 0 {
			paths = append(paths, r.pathTo(slices.MinFunc(reached, byDepth)))
		}
	}
	return paths
}

// arcsOf returns the arcs to show for a switch: its own, in the direction that leads away from the sources, or a few of
// those that need it, the most direct from a source to a target first.
func (r *router) arcsOf(x logic.Switch) []logic.Arc {
	if r.arena.Kind(x) == logic.NameSwitch {
		return r.mostDirect(r.needing(x), arcsPerSwitch)
	}
	return r.mostDirect(r.needing(x), 1)
}

// needing returns the arcs that need a switch, unless that is a state's.
func (r *router) needing(x logic.Switch) (arcs []logic.Arc) {
	switch r.arena.Kind(x) {
	case logic.EdgeSwitch:
		arcs = append(arcs, r.arena.Arc(int(x)))
		for back := range r.arena.Listed(arcs[0].To) {
			if back.Own == x {
				arcs = append(arcs, back)
			}
		}
	case logic.PairSwitch:
		arcs = r.pairArcs(x)
	case logic.NameSwitch:
		for _, i := range r.arena.Users(x) {
			arcs = append(arcs, r.arena.Arc(int(i)))
		}
	}
	return arcs
}

// mostDirect sorts arcs by their detours, and returns the first few.
func (r *router) mostDirect(arcs []logic.Arc, most int) []logic.Arc {
	slices.SortStableFunc(arcs, func(a, b logic.Arc) int { return cmp.Compare(r.detour(a), r.detour(b)) })
	return arcs[:min(len(arcs), most)]
}

// detour is the length of the paths to and from an arc, where one that needs a cut arc is longer than any other.
func (r *router) detour(arc logic.Arc) int {
	length := func(both searches, s logic.State) int {
		switch {
		case both[0].Reached(s):
			return both[0].Depth(s)
		case both[1].Reached(s):
			return r.arena.NumStates() + both[1].Depth(s)
		}
		return 4 * r.arena.NumStates() // more than two paths through cuts
	}
	if r.toTargets == nil {
		return length(r.fromSources, arc.From)
	}
	return length(r.fromSources, arc.From) + length(r.toTargets[0], arc.To)
}
