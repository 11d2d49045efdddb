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

	fromSources [2]*search   // clear of the cuts, and through them
	toTargets   [][2]*search // likewise, for each name
	targets     [][]logic.State
}

type search = graph.Search[logic.State]

func newRouter(e *narrate.Explanation, changes []logic.Switch) *router {
	m := e.Model()
	r := &router{arena: m.Arena(), out: make([][]int32, m.NumStates()), in: make([][]int32, m.NumStates())}
	changed := map[logic.Switch]bool{}
	add := func(arc logic.Arc) {
		cut := changed[arc.Own] && r.arena.On(arc.Own) || slices.ContainsFunc(arc.Shared, func(x logic.Switch) bool { return changed[x] })
		r.out[arc.From], r.in[arc.To] = append(r.out[arc.From], int32(len(r.arcs))), append(r.in[arc.To], int32(len(r.arcs)))
		r.arcs, r.cut = append(r.arcs, arc), append(r.cut, cut)
	}
	for _, x := range changes {
		changed[x] = true
	}
	for i := range m.Edges() {
		if arc := r.arena.Arc(i); arc.From != arc.To && (r.arena.On(arc.Own) || changed[arc.Own]) {
			add(arc)
		}
	}
	for _, x := range changes {
		if ends := r.arena.Ends(x); r.arena.Kind(x) == logic.PairSwitch {
			add(r.arena.PairArc(ends))
			if m.Undirected() {
				add(r.arena.PairArc(logic.Pair{From: ends.To, To: ends.From}))
			}
		}
	}

	sources := r.readFormula(m, e.Formula, false, false)
	if sources == nil {
		sources = []logic.State{e.Start}
	}
	r.fromSources = r.searches(sources, false)
	for _, target := range r.targets {
		r.toTargets = append(r.toTargets, r.searches(target, true))
	}
	return r
}

// readFormula takes the names within paths for targets. It returns the states of those that pick, for a counting word,
// where the paths start: "owned" in "everywhere (owned -> AG !x)".
func (r *router) readFormula(m *logic.Model, f *logic.Formula, counted, inPath bool) (sources []logic.State) {
	if f == nil {
		return nil
	}
	states, named := m.Where(f)
	switch {
	case named && inPath && len(r.targets) < mostTargets:
		r.targets = append(r.targets, states)
	case named && counted && !inPath:
		return states
	}
	counted = counted || f.Op == logic.AtMost || f.Op == logic.Everywhere || f.Op == logic.Somewhere
	inPath = inPath || f.Op > logic.Now
	return slices.Concat(r.readFormula(m, f.Left, counted, inPath), r.readFormula(m, f.Right, counted, inPath))
}

func (r *router) searches(sources []logic.State, backwards bool) (both [2]*search) {
	for i, throughCuts := range []bool{false, true} {
		s := new(search)
		s.Start(r.arena.NumStates(), sources...)
		for u := range s.All() {
			arcs := r.out[u]
			if backwards {
				arcs = r.in[u]
			}
			for _, a := range arcs {
				if arc := r.arcs[a]; throughCuts || !r.cut[a] {
					s.Visit(arc.From+arc.To-u, a) // its other end
				}
			}
		}
		both[i] = s
	}
	return both
}

// trace returns the arcs by which the first search that reached a state did so, from that state back.
func (r *router) trace(searches []*search, state logic.State) (path []logic.Arc, reached bool) {
	i := slices.IndexFunc(searches, func(s *search) bool { return s.Reached(state) })
	if i < 0 {
		return nil, false
	}
	for s := searches[i]; s.Depth(state) > 0; state = s.Parent(state) {
		path = append(path, r.arcs[s.Via(state)])
	}
	return path, true
}

// pathTo returns a path from the sources to a state, or nil.
func (r *router) pathTo(s logic.State) []logic.Arc {
	path, _ := r.trace(r.fromSources[:], s)
	slices.Reverse(path)
	return path
}

// pathOn returns a path from a state to the first target that it has one to, or nil.
func (r *router) pathOn(s logic.State) []logic.Arc {
	for _, searches := range r.toTargets {
		if path, reached := r.trace(searches[:], s); reached {
			return path
		}
	}
	return nil
}

// witnesses returns a path to each target that the cuts leave within reach.
func (r *router) witnesses() (paths [][]logic.Arc) {
	clear := r.fromSources[0]
	for _, target := range r.targets {
		reached := slices.DeleteFunc(slices.Clone(target), func(s logic.State) bool { return !clear.Reached(s) })
		if len(reached) > 0 {
			paths = append(paths, r.pathTo(slices.MinFunc(reached, func(a, b logic.State) int { return clear.Depth(a) - clear.Depth(b) })))
		}
	}
	return paths
}

// arcsOf returns the arcs to show for a switch: its own, in the direction that leads away from the sources, or a few of
// those that need it, the most direct from a source to a target first.
func (r *router) arcsOf(x logic.Switch) (arcs []logic.Arc) {
	switch r.arena.Kind(x) {
	case logic.EdgeSwitch:
		arcs = append(arcs, r.arena.Arc(int(x)))
		for back := range r.arena.Listed(arcs[0].To) {
			if back.Own == x {
				arcs = append(arcs, back)
			}
		}
	case logic.PairSwitch:
		ends := r.arena.Ends(x)
		if arcs = append(arcs, r.arena.PairArc(ends)); r.arena.Model().Undirected() {
			arcs = append(arcs, r.arena.PairArc(logic.Pair{From: ends.To, To: ends.From}))
		}
	case logic.NameSwitch:
		for _, i := range r.arena.Users(x) {
			arcs = append(arcs, r.arena.Arc(int(i)))
		}
	}
	slices.SortStableFunc(arcs, func(a, b logic.Arc) int { return cmp.Compare(r.detour(a), r.detour(b)) })
	if r.arena.Kind(x) == logic.NameSwitch {
		return arcs[:min(len(arcs), arcsPerSwitch)]
	}
	return arcs[:min(len(arcs), 1)]
}

// detour is the length of the paths to and from an arc, where one that needs a cut arc is longer than any other.
func (r *router) detour(arc logic.Arc) int {
	length := func(searches [2]*search, s logic.State) int {
		for i, search := range searches {
			if search.Reached(s) {
				return i*r.arena.NumStates() + search.Depth(s)
			}
		}
		return 4 * r.arena.NumStates()
	}
	if r.toTargets == nil {
		return length(r.fromSources, arc.From)
	}
	return length(r.fromSources, arc.From) + length(r.toTargets[0], arc.To)
}
