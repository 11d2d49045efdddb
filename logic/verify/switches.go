package verify

import (
	"cmp"
	"iter"
	"slices"

	"sabot/logic"
)

// A player is the demon, who turns switches off, or the angel, who turns them on.
type player uint8

const (
	demon player = iota
	angel
)

var players = [...]player{demon, angel}

// amounts are a cost for each player.
type amounts [2]logic.Cost

// afford reports whether these budgets are enough to make a literal true.
func (a amounts) afford(l literal) bool { return l.cost() <= a[l.player] }

// A toggle is one of the arena's switches, with what is known of it.
type toggle struct {
	id      logic.Switch
	costs   amounts
	inFile  player // as whom it is set in the file
	fixed   bool   // it is as in the file in every position that play can reach
	isLoop  bool
	inProof bool // the proof lists it

	assumed   player // as whom the cube sets it, if assumedIn is the domain's epoch
	status    [2]status
	assumedIn int
	wishedIn  [2]int // the last move in which each player picks it
}

// A literal says that a switch is as a player would set it. In a move, it is that player's pick.
type literal struct {
	*toggle
	player player
}

func (x *toggle) on() literal      { return literal{x, angel} }
func (x *toggle) off() literal     { return literal{x, demon} }
func (l literal) not() literal     { return literal{l.toggle, demon + angel - l.player} }
func (l literal) cost() logic.Cost { return l.costs[l.player] }

// An arc is there when all the switches that it needs are on. The first is its own.
type arc struct {
	from, to logic.State
	needs    []*toggle
	cost     logic.Cost // of cutting its own switch
	fixed    bool       // if set, it is there in every position, and no assumption speaks of it
}

// A row has the arcs that leave a state in some position, by target.
//
// Where an angel affords the unlisted pairs, a row has only those of which the proof could say anything. The others are
// unnamed: each may be there, none is surely there, and no move in the proof touches them. So it is enough to count them.
type row struct {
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
	dense     bool          // there can be unnamed arcs: some angel affords the unlisted pairs, and there are no targets

	namedPairs map[logic.State][]logic.State // the unlisted pairs that the proof mentions
	removed    map[logic.State]bool          // the states whose switch the proof turns off, or says to be off

	listed   []*toggle
	unlisted map[logic.Switch]*toggle
	spare    []toggle
	rows     table[row]
	lastArc  table[logic.Verdict]
}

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
	x.id, x.costs = id, amounts{g.arena.CutCost(id), g.arena.AddCost(id)}
	switch kind := g.arena.Kind(id); {
	case kind == logic.LoopSwitch:
		x.isLoop, x.fixed = true, !g.mayGetLoop(g.arena.Ends(id).From)
	case kind == logic.PairSwitch && !g.admits(g.arena.Ends(id)):
		x.costs[angel], x.fixed = logic.Inf, true
	case g.arena.On(id):
		x.inFile, x.fixed = angel, !g.richest.afford(x.off()) || g.holdsLastArc(id)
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
		known := g.lastArc.at(s)
		if *known == logic.Unknown {
			*known = logic.VerdictOf(g.hasOneArc(s))
		}
		if *known == logic.Holds {
			return true
		}
	}
	return false
}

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
	return !g.makesLoop
}

// isPossible reports whether a listed arc is there in some position. Its shared switches start on.
func (g *graph) isPossible(a logic.Arc) bool {
	return g.arena.On(a.Own) || g.arena.AddCost(a.Own) <= g.richest[angel]
}

// sources visits the states with a possible arc that needs a switch, and so might lose their last arc with it. A state's
// switch has none: where states can be removed, each has a loop that needs nothing.
func (g *graph) sources(id logic.Switch) iter.Seq[logic.State] {
	return func(yield func(logic.State) bool) {
		switch kind := g.arena.Kind(id); kind {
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
	case g.model.AbsentCost() > g.richest[angel]:
		return g.pairsTo(s, nil)
	case g.targets == nil || g.model.Undirected() && g.isTarget(s):
		return g.arena.Unlisted(s)
	}
	return g.pairsTo(s, g.targets)
}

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

func (g *graph) row(s logic.State) *row {
	r := g.rows.at(s)
	if r.arcs == nil {
		g.fill(r, s)
	}
	return r
}

func (g *graph) fill(r *row, s logic.State) {
	r.arcs = make([]arc, 0, len(g.model.Out(s)))
	for a := range g.arena.Listed(s) {
		if g.isPossible(a) {
			r.arcs = append(r.arcs, g.newArc(a))
		}
	}
	if g.model.AbsentCost() <= g.richest[angel] || g.makesLoop {
		g.addUnlisted(r, s)
	}
}

func (g *graph) addUnlisted(r *row, s logic.State) {
	pairs := g.pairs(s)
	if g.dense && !g.removed[s] {
		r.named = g.namedTargets(s)
		pairs = g.pairsTo(s, r.named)
	}
	for a := range pairs {
		r.arcs = append(r.arcs, g.newArc(a))
	}
	if g.mayGetLoop(s) {
		r.arcs = append(r.arcs, g.newArc(g.arena.LoopArc(s)))
	}
	if len(r.named) == g.model.NumStates() {
		r.named = nil
	}
	slices.SortStableFunc(r.arcs, func(a, b arc) int { return cmp.Compare(a.to, b.to) })
}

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
		return arc{a.From, a.To, g.listed[a.Own : a.Own+1], own.costs[demon], own.fixed && own.inFile == angel && !own.inProof} // which saves an allocation
	}
	needs := []*toggle{own}
	for _, id := range a.Shared {
		needs = append(needs, g.toggle(id))
	}
	return arc{from: a.From, to: a.To, needs: needs, cost: own.costs[demon]}
}

// arcTo returns the first possible arc from s to t that has an own switch, or any if that is nil. It may return nil.
func (g *graph) arcTo(s, t logic.State, own *toggle) *arc {
	arcs := g.row(s).arcs
	i, _ := slices.BinarySearchFunc(arcs, t, func(a arc, t logic.State) int { return cmp.Compare(a.to, t) })
	for ; i < len(arcs) && arcs[i].to == t; i++ {
		if own == nil || arcs[i].needs[0] == own {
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
