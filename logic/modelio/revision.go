package modelio

import (
	"fmt"
	"slices"

	"sabot/logic"
)

// A revision makes a model from another, by changing its switches or their prices.
//
// An edge's own switch may start off, so a cut edge is an absent one, which an angel can add again. A state's switch
// and a named one always start on. Turning those off makes the edges that need them absent for good.
type revision struct {
	model   *logic.Model
	arena   *logic.Arena
	options Options

	parts   logic.Parts                  // whose edges are the model's, in the same order, until finish
	rows    int32                        // the highest ID in use
	edited  map[logic.Switch]*pricedEdge // by the own switch of an edge, or of an unlisted pair
	pairs   []logic.Switch               // the unlisted ones among those, in order of first use
	gone    map[logic.Switch]bool        // the named switches that are off
	removed []logic.State                // in this revision
}

// A pricedEdge is an edge with what the angel pays for it.
type pricedEdge struct {
	logic.Edge
	addCost logic.Cost
}

// newRevision begins to revise a model whose file has so many rows of edges.
func newRevision(m *logic.Model, rows int, o Options) *revision {
	r := &revision{model: m, arena: m.Arena(), options: o, parts: m.Parts(), rows: int32(rows)}
	r.edited = map[logic.Switch]*pricedEdge{}
	r.gone = map[logic.Switch]bool{}
	r.parts.FirstPairID = r.rows + 1
	for _, e := range m.Edges() {
		r.rows = max(r.rows, e.ID)
	}
	return r
}

// edge returns the edge of a switch, to be changed. An unlisted pair gets one.
func (r *revision) edge(x logic.Switch) *pricedEdge {
	if r.edited[x] != nil {
		return r.edited[x]
	}
	e, isListed := r.arena.Edge(x)
	if !isListed {
		e = r.model.Edge(r.arena.Ends(x))
		r.pairs = append(r.pairs, x)
		r.rows++
		e.ID = r.rows
	}
	r.edited[x] = &pricedEdge{e, r.arena.AddCost(x)}
	return r.edited[x]
}

// turn turns a switch that is no state's. A named one can only go off.
func (r *revision) turn(x logic.Switch, on bool) {
	if r.arena.Kind(x) != logic.NameSwitch {
		r.edge(x).Absent = !on
		return
	}
	r.gone[x] = true
	r.forbid(x, false)
}

// forbid makes it impossible to turn a switch on, or off. It is no state's.
func (r *revision) forbid(x logic.Switch, on bool) {
	if r.arena.Kind(x) == logic.NameSwitch {
		r.parts.Switches[int(x)-len(r.model.Edges())].Cost = logic.Inf
		return
	}
	e := r.edge(x)
	neverChanges := e.Absent == on // so the other price is of no use either
	if on || neverChanges {
		e.addCost = logic.Inf
	}
	if !on || neverChanges {
		e.Cost = logic.Inf
	}
}

// remove takes a state away for good.
func (r *revision) remove(s logic.State) {
	r.removed = append(r.removed, s)
	r.parts.RemovalCosts = padded(r.parts.RemovalCosts, r.model.NumStates())
	r.parts.RemovalCosts[s] = logic.Inf
}

func (r *revision) forbidRemoval(s logic.State) {
	_, isRemovable := r.arena.Removal(s)
	if isRemovable {
		r.parts.RemovalCosts[s] = logic.Inf
	}
}

// finish returns the revised model.
func (r *revision) finish() (*logic.Model, error) {
	if err := r.closeOff(); err != nil {
		return nil, err
	}
	p := &r.parts
	p.Removed = append(p.Removed, r.removed...)
	for i := range p.Edges {
		edited := r.edited[r.arena.Own(i)]
		if edited != nil {
			p.Edges[i].Absent = edited.Absent
			p.Edges[i].Cost = edited.Cost
			r.setAddCost(edited)
		}
	}
	for _, x := range r.pairs {
		e := r.edited[x]
		switch {
		case !mayList(p, e.To):
			continue
		case p.Undirected:
			p.AddLink(e.Edge)
		default:
			p.Edges = append(p.Edges, e.Edge)
		}
		r.setAddCost(e)
	}
	r.addLoops()
	return logic.NewModel(*p)
}

func (r *revision) setAddCost(e *pricedEdge) {
	r.parts.AddCosts = padded(r.parts.AddCosts, int(e.ID))
	r.parts.AddCosts[e.ID-1] = e.addCost
	if e.addCost == e.Cost {
		r.parts.AddCosts[e.ID-1] = 0
	}
}

// maxClosedPairs bounds the unlisted pairs that have to be listed, since one of their states is removed.
const maxClosedPairs = 2_000_000

// closeOff takes away for good each edge, and each unlisted pair, that needs a removed state or a switch that is gone.
func (r *revision) closeOff() error {
	isRemoved := make([]bool, r.model.NumStates())
	for _, s := range r.removed {
		isRemoved[s] = true
	}
	touches := func(s logic.State) bool { return isRemoved[s] }
	isGone := func(x logic.Switch) bool { return r.gone[x] }
	for i, e := range r.model.Edges() {
		needsState := e.From != e.To && (isRemoved[e.From] || isRemoved[e.To])
		leadsVia := e.ID > 0 && int(e.ID) <= len(r.parts.Via) && slices.ContainsFunc(r.parts.Via[e.ID-1], touches)
		if needsState || leadsVia || slices.ContainsFunc(r.arena.Arc(i).Shared, isGone) {
			r.close(r.arena.Own(i))
		}
	}
	for _, x := range r.pairs {
		ends := r.arena.Ends(x)
		if ends.From != ends.To && (isRemoved[ends.From] || isRemoved[ends.To]) {
			r.close(x)
		}
	}
	if r.model.AbsentCost() == logic.Inf {
		return nil
	}
	if 2*len(r.removed)*r.model.NumStates() > maxClosedPairs {
		return fmt.Errorf("%w: with an absent_cost, each pair with a removed state is listed, and the limit is %d "+
			"such pairs; --absent-cost inf lets the angel add only listed edges", ErrTooLarge, maxClosedPairs)
	}
	for _, s := range r.removed {
		r.closePairsOf(s)
	}
	return nil
}

// closePairsOf keeps the angel from joining a state to the others.
func (r *revision) closePairsOf(s logic.State) {
	for t := range logic.State(r.model.NumStates()) {
		for _, pair := range []logic.Pair{{From: s, To: t}, {From: t, To: s}} {
			if s != t && !r.arena.IsListed(pair) {
				r.close(r.arena.PairArc(pair).Own)
			}
		}
	}
}

func (r *revision) close(x logic.Switch) {
	r.edge(x).Absent = true
	r.forbid(x, true)
}

// addLoops gives a loop that cannot be cut to each dead end, and to each state if the first is being removed. As in a
// file, it replaces the state's listed loops.
func (r *revision) addLoops() {
	p := &r.parts
	lacksLoop := slices.Repeat([]bool{true}, len(p.Names))
	everyStateNeeds := len(r.removed) > 0
	for _, e := range p.Edges {
		isLasting := e.ID == 0 && e.From == e.To
		if !e.Absent && (isLasting || !everyStateNeeds) {
			lacksLoop[e.From] = false
		}
	}
	p.Edges = slices.DeleteFunc(p.Edges, func(e logic.Edge) bool { return e.From == e.To && lacksLoop[e.From] })
	for i, lacks := range lacksLoop {
		if lacks {
			p.Edges = append(p.Edges, logic.Edge{From: logic.State(i), To: logic.State(i), Cost: logic.Inf})
		}
	}
}
