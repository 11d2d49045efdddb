package verify

import (
	"cmp"
	"iter"
	"slices"

	"sabot/logic"
)

// An outgoing has the arcs that leave a state in some position, by target.
//
// Where an angel affords the unlisted pairs, it has only those of which the proof could say anything. The others are
// unnamed: each may be there, none is surely there, and no move in the proof touches them. So it is enough to count
// them.
type outgoing struct {
	arcs      []arc
	named     []logic.State // in order, the states to which no unnamed arc leads; nil if there are no unnamed arcs
	checkedIn int           // the last move that was seen to leave it an arc
}

// A graph is an arena as the players of one formula can change it. It is built as far as the proof looks.
type graph struct {
	arena     *logic.Arena
	model     *logic.Model
	richest   amounts       // the largest budgets for changes that last
	makesLoop bool          // some "now" has a demon
	targets   []logic.State // in order; if there are any, only the unlisted pairs that lead to them can be added
	dense     bool          // there can be unnamed arcs: some angel adds pairs, and there are no targets

	namedPairs map[logic.State][]logic.State // the unlisted pairs that the proof mentions
	removed    map[logic.State]bool          // the states whose switch the proof turns off, or says to be off

	listed   []*toggle // by id
	unlisted map[logic.Switch]*toggle
	spare    []toggle // allocated in bulk, and not in use yet
	outgoing table[outgoing]
	incoming [][]arc              // by state; see in
	oneArc   table[logic.Verdict] // the answers of hasOneArc
}

func newGraph(m *logic.Model) graph {
	return graph{
		arena:      m.Arena(),
		model:      m,
		namedPairs: map[logic.State][]logic.State{},
		removed:    map[logic.State]bool{},
		listed:     make([]*toggle, m.Arena().NumListed()),
		unlisted:   map[logic.Switch]*toggle{},
	}
}

// addsPairs reports whether some angel affords the unlisted pairs.
func (g *graph) addsPairs() bool { return g.model.AbsentCost() <= g.richest[angel] }

func (g *graph) isTarget(s logic.State) bool {
	_, found := slices.BinarySearch(g.targets, s)
	return found
}

// toggle returns the record of a switch.
func (g *graph) toggle(id logic.Switch) *toggle {
	if id < logic.Switch(len(g.listed)) {
		if g.listed[id] == nil {
			g.listed[id] = g.newToggle(id)
		}
		return g.listed[id]
	}
	if g.unlisted[id] == nil {
		g.unlisted[id] = g.newToggle(id)
	}
	return g.unlisted[id]
}

func (g *graph) newToggle(id logic.Switch) *toggle {
	if len(g.spare) == 0 {
		g.spare = make([]toggle, 64)
	}
	x := &g.spare[0]
	g.spare = g.spare[1:]
	x.id = id
	x.costs = amounts{g.arena.CutCost(id), g.arena.AddCost(id)}
	x.inFile = demon
	kind := g.arena.Kind(id)
	switch {
	case kind == logic.LoopSwitch:
		x.isLoop = true
		x.fixed = !g.mayGetLoop(g.arena.Ends(id).From)
	case kind == logic.PairSwitch && !g.admits(g.arena.Ends(id)):
		x.costs[angel] = logic.Inf
		x.fixed = true
	case g.arena.On(id):
		x.inFile = angel
		x.fixed = !g.richest.afford(x.off()) || g.holdsLastArc(id)
	default:
		x.fixed = !g.richest.afford(x.on())
	}
	return x
}

// admits reports whether the targets allow an unlisted pair.
func (g *graph) admits(p logic.Pair) bool {
	return g.targets == nil || g.isTarget(p.To) || g.model.Undirected() && g.isTarget(p.From)
}

// mayGetLoop reports whether "now" can leave a state without an arc.
func (g *graph) mayGetLoop(s logic.State) bool {
	if !g.makesLoop {
		return false
	}
	cuttable := func(id logic.Switch) bool { return g.arena.CutCost(id) <= g.richest[demon] }
	for a := range g.arena.Listed(s) {
		if g.arena.On(a.Own) && !cuttable(a.Own) && !slices.ContainsFunc(a.Shared, cuttable) {
			return false
		}
	}
	return true
}

// holdsLastArc reports whether a switch is needed by the only arc that some state can ever have.
func (g *graph) holdsLastArc(id logic.Switch) bool {
	for s := range g.sources(id) {
		known := g.oneArc.at(s)
		if *known == logic.Unknown {
			*known = logic.VerdictOf(g.hasOneArc(s))
		}
		if *known == logic.Holds {
			return true
		}
	}
	return false
}

// hasOneArc reports whether s has the same one arc in every position. No legal move can take that arc away.
func (g *graph) hasOneArc(s logic.State) bool {
	count := 0
	for a := range g.arena.Listed(s) {
		if g.isPossible(a) {
			count++
		}
		if count > 1 {
			return false
		}
	}
	for range g.pairs(s) {
		return false
	}
	return !g.makesLoop // under "now", a demon may cut last arcs
}

// isPossible reports whether a listed arc is there in some position. Its shared switches start on.
func (g *graph) isPossible(a logic.Arc) bool {
	return g.arena.On(a.Own) || g.arena.AddCost(a.Own) <= g.richest[angel]
}

// sources visits the states with a possible arc that needs a switch, and so might lose their last arc with it. A
// state's switch has none: where states can be removed, each has a loop that needs nothing.
func (g *graph) sources(id logic.Switch) iter.Seq[logic.State] {
	return func(yield func(logic.State) bool) {
		kind := g.arena.Kind(id)
		switch kind {
		case logic.EdgeSwitch, logic.PairSwitch:
			ends := g.arena.Ends(id)
			isLink := g.model.Undirected() || kind == logic.EdgeSwitch && g.model.Edges()[id].Link
			if yield(ends.From) && isLink {
				yield(ends.To)
			}
		case logic.NameSwitch:
			for _, i := range g.arena.Users(id) {
				a := g.arena.Arc(int(i))
				if g.isPossible(a) && !yield(a.From) {
					return
				}
			}
		}
	}
}

// pairs visits the unlisted arcs from s that some angel can add.
func (g *graph) pairs(s logic.State) iter.Seq[logic.Arc] {
	switch {
	case !g.addsPairs():
		return g.pairsTo(s, nil)
	case g.targets == nil || g.model.Undirected() && g.isTarget(s):
		return g.arena.Unlisted(s)
	}
	return g.pairsTo(s, g.targets)
}

// pairsTo visits the unlisted arcs from s to some states.
func (g *graph) pairsTo(s logic.State, targets []logic.State) iter.Seq[logic.Arc] {
	return func(yield func(logic.Arc) bool) {
		for _, t := range targets {
			p := logic.Pair{From: s, To: t}
			if !g.arena.IsListed(p) && !yield(g.arena.PairArc(p)) {
				return
			}
		}
	}
}

// out returns the arcs that may leave a state.
func (g *graph) out(s logic.State) *outgoing {
	out := g.outgoing.at(s)
	if out.arcs == nil {
		g.fill(out, s)
	}
	return out
}

// in returns the arcs that may enter a state, but for the unnamed ones.
func (g *graph) in(t logic.State) []arc {
	if g.incoming == nil {
		g.incoming = make([][]arc, g.model.NumStates())
		for s := range logic.State(g.model.NumStates()) {
			for _, a := range g.out(s).arcs {
				g.incoming[a.to] = append(g.incoming[a.to], a)
			}
		}
	}
	return g.incoming[t]
}

func (g *graph) fill(out *outgoing, s logic.State) {
	out.arcs = make([]arc, 0, len(g.model.Out(s)))
	for a := range g.arena.Listed(s) {
		if g.isPossible(a) {
			out.arcs = append(out.arcs, g.newArc(a))
		}
	}
	if g.addsPairs() || g.makesLoop {
		g.addUnlisted(out, s)
	}
}

// addUnlisted adds the arcs of the named pairs, and the loop that "now" may make.
func (g *graph) addUnlisted(out *outgoing, s logic.State) {
	pairs := g.pairs(s)
	if g.dense && !g.removed[s] {
		out.named = g.namedTargets(s)
		pairs = g.pairsTo(s, out.named)
	}
	for a := range pairs {
		out.arcs = append(out.arcs, g.newArc(a))
	}
	if g.mayGetLoop(s) {
		out.arcs = append(out.arcs, g.newArc(g.arena.LoopArc(s)))
	}
	if len(out.named) == g.model.NumStates() {
		out.named = nil
	}
	slices.SortStableFunc(out.arcs, func(a, b arc) int { return cmp.Compare(a.to, b.to) })
}

// namedTargets returns the states whose pair from s is listed, or is one that the proof could say something of.
func (g *graph) namedTargets(s logic.State) []logic.State {
	named := slices.Clone(g.namedPairs[s])
	for _, e := range g.model.Out(s) {
		named = append(named, e.To)
	}
	for t := range g.removed {
		named = append(named, t)
	}
	slices.Sort(named)
	return slices.Compact(named)
}

func (g *graph) newArc(a logic.Arc) arc {
	own := g.toggle(a.Own)
	if a.Own < logic.Switch(len(g.listed)) && len(a.Shared) == 0 {
		needs := g.listed[a.Own : a.Own+1] // which saves an allocation
		fixed := own.on().isCertain() && !own.inProof
		return arc{from: a.From, to: a.To, needs: needs, cost: own.costs[demon], fixed: fixed}
	}
	needs := []*toggle{own}
	for _, id := range a.Shared {
		needs = append(needs, g.toggle(id))
	}
	return arc{from: a.From, to: a.To, needs: needs, cost: own.costs[demon]}
}

// arcTo returns the first possible arc from s to t that has an own switch, or any if that is nil. It may return nil.
func (g *graph) arcTo(s, t logic.State, own *toggle) *arc {
	arcs := g.out(s).arcs
	i, _ := slices.BinarySearchFunc(arcs, t, func(a arc, t logic.State) int { return cmp.Compare(a.to, t) })
	for ; i < len(arcs) && arcs[i].to == t; i++ {
		if own == nil || arcs[i].own() == own {
			return &arcs[i]
		}
	}
	return nil
}

// arcOf returns the possible arc from s that has an own switch, or nil.
func (g *graph) arcOf(s logic.State, own *toggle) *arc {
	if own == nil {
		return nil
	}
	ends := g.arena.Ends(own.id)
	if ends.From != s {
		return g.arcTo(s, ends.From, own) // which only a link has
	}
	return g.arcTo(s, ends.To, own)
}
