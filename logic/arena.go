package logic

import (
	"iter"
	"slices"
	"sync"
)

// An Arena is a model as the players see it: states, priced switches, and arcs that are there when all the switches
// that they need are on. The demon turns switches off and the angel turns them on. It is immutable.
type Arena struct {
	model *Model
	edges []Edge

	own      []int32  // by edge: the first edge of its link; nil if there are no links
	shared   []Switch // what the edges need beside their own switches
	sharedAt []int32  // by edge: where its part of shared begins; nil if no edge needs any
	parallel bool

	// The first switch of each kind. Those before named are the edges' own.
	named, removal, loops, pairs Switch

	byName    map[string]Switch // the named switches
	standIns  map[Pair][]Switch // those that stand for edges, by their ends
	usersOnce sync.Once
	users     [][]int32 // by named or state switch: the edges that need it
}

// A Switch numbers one of an arena's switches. The edge at index i of Model.Edges has switch i for its own, unless it
// is the second direction of a link: then that number is not used.
type Switch int64

// A SwitchKind says what a switch belongs to.
type SwitchKind uint8

// The kinds of switches.
const (
	EdgeSwitch  SwitchKind = iota // a listed edge's own
	NameSwitch                    // one that edges need by name
	StateSwitch                   // a state's: every arc into, out of or via it needs it, but for its loop
	LoopSwitch                    // no player picks it: it comes on for good when "now" leaves its state without an arc
	PairSwitch                    // an unlisted pair's
)

// RemovedAtom holds where the state's switch is off, and in [Model.Removed], unless the model has an atom of that name.
const RemovedAtom = "removed"

// An Arc is a step that the traveller can take when its switches are all on. Its source and Own identify it.
type Arc struct {
	From, To State
	Own      Switch   // which only the opposite direction of a link shares
	Shared   []Switch // the named ones, and those of its ends and of Parts.Via; do not modify it
}

// Model returns the model, which has the names and the atoms.
func (a *Arena) Model() *Model { return a.model }

// NumStates returns the number of states.
func (a *Arena) NumStates() int { return a.model.NumStates() }

// NumListed bounds the switches of edges, names and states, which are numbered from 0. The others come after them.
func (a *Arena) NumListed() int { return int(a.loops) }

// HasLinks reports whether the two directions of some edge or unlisted pair share a switch.
func (a *Arena) HasLinks() bool { return a.own != nil || a.model.Undirected() }

// HasShared reports whether some arc needs a named switch or a state's.
func (a *Arena) HasShared() bool { return a.sharedAt != nil }

// Plain reports whether this is the paper's model: each pair of states has one switch with one cost, and nothing else.
func (a *Arena) Plain() bool {
	return !a.HasLinks() && !a.HasShared() && !a.parallel && a.model.parts.AddCosts == nil && a.model.Gates() == nil
}

// IsVia reports whether a switch that an arc needs is a state's, and not that of one of its ends.
func (a *Arena) IsVia(arc Arc, x Switch) bool {
	if a.Kind(x) != StateSwitch {
		return false
	}
	s := a.Ends(x).From
	return s != arc.From && s != arc.To
}

// Own returns the own switch of the edge at an index of Model.Edges.
func (a *Arena) Own(i int) Switch {
	if a.own == nil {
		return Switch(i)
	}
	return Switch(a.own[i])
}

// Arc returns the arc of the edge at an index of Model.Edges.
func (a *Arena) Arc(i int) Arc {
	arc := Arc{From: a.edges[i].From, To: a.edges[i].To, Own: a.Own(i)}
	if a.sharedAt != nil {
		arc.Shared = slices.Clip(a.shared[a.sharedAt[i]:a.sharedAt[i+1]])
	}
	return arc
}

// Listed visits the arcs of the listed edges that leave s, there or not, in the order of their targets.
func (a *Arena) Listed(s State) iter.Seq[Arc] {
	return func(yield func(Arc) bool) {
		for i := a.model.FirstOut(s); i < a.model.FirstOut(s+1); i++ {
			if !yield(a.Arc(i)) {
				return
			}
		}
	}
}

// Unlisted visits the arcs from s to the states to which no edge is listed. They cost Model.AbsentCost.
func (a *Arena) Unlisted(s State) iter.Seq[Arc] {
	return func(yield func(Arc) bool) {
		listed := a.model.Out(s)
		for t := range State(a.NumStates()) {
			for len(listed) > 0 && listed[0].To < t {
				listed = listed[1:]
			}
			if len(listed) > 0 && listed[0].To == t {
				continue
			}
			if !yield(a.PairArc(Pair{s, t})) {
				return
			}
		}
	}
}

// IsListed reports whether some edge is listed for a pair.
func (a *Arena) IsListed(p Pair) bool {
	_, found := slices.BinarySearchFunc(a.model.Out(p.From), p.To, compareTarget)
	return found
}

// IsMerePair reports whether a switch's edge is absent, and is listed only to give its pair a price of its own.
func (a *Arena) IsMerePair(x Switch) bool {
	e, isListed := a.Edge(x)
	first := a.model.parts.FirstPairID
	return isListed && e.Absent && first != 0 && e.ID >= first
}

// Parallels returns the switches of the listed edges from one state to another. Where a named switch stands for one,
// it is that switch.
func (a *Arena) Parallels(p Pair) (switches []Switch) {
	out := a.model.Out(p.From)
	start, _ := slices.BinarySearchFunc(out, p.To, compareTarget)
	end, _ := slices.BinarySearchFunc(out, p.To+1, compareTarget)
	for i := start; i < end; i++ {
		switches = append(switches, a.Own(a.model.FirstOut(p.From)+i))
	}
	for _, x := range a.standIns[p] {
		e, _ := a.Edge(x)
		own := slices.IndexFunc(out[start:end], func(listed Edge) bool { return listed.ID == e.ID })
		if own < 0 {
			switches = append(switches, x)
		} else {
			switches[own] = x
		}
	}
	return switches
}

// PairArc returns the arc of a pair that is not listed.
func (a *Arena) PairArc(p Pair) Arc {
	arc := Arc{From: p.From, To: p.To, Shared: a.appendRemovals(nil, p)}
	if a.model.Undirected() && p.From > p.To {
		p = Pair{p.To, p.From}
	}
	arc.Own = a.pairs + Switch(p.From)*Switch(a.NumStates()) + Switch(p.To)
	return arc
}

// LoopArc returns the loop that s gets when "now" leaves it without an arc.
func (a *Arena) LoopArc(s State) Arc { return Arc{From: s, To: s, Own: a.loops + Switch(s)} }

// Removal returns a state's switch, if it has one.
func (a *Arena) Removal(s State) (Switch, bool) {
	costs := a.model.parts.RemovalCosts
	return a.removal + Switch(s), costs != nil && costs[s] != 0
}

// Named returns the switch with a name, if there is one.
func (a *Arena) Named(name string) (Switch, bool) {
	x, found := a.byName[name]
	return x, found
}

// Switches visits the switches of edges, names and states, each once.
func (a *Arena) Switches() iter.Seq[Switch] {
	return func(yield func(Switch) bool) {
		for x := range a.loops {
			secondDirection := x < a.named && a.own != nil && Switch(a.own[x]) != x
			irremovable := x >= a.removal && a.model.parts.RemovalCosts[x-a.removal] == 0
			if !secondDirection && !irremovable && !yield(x) {
				return
			}
		}
	}
}

// Kind says what a switch belongs to.
func (a *Arena) Kind(x Switch) SwitchKind {
	switch {
	case x < a.named:
		return EdgeSwitch
	case x < a.removal:
		return NameSwitch
	case x < a.loops:
		return StateSwitch
	case x < a.pairs:
		return LoopSwitch
	}
	return PairSwitch
}

// Ends returns the states of an edge's or a pair's switch. For a state's or a loop's, both are that state.
func (a *Arena) Ends(x Switch) Pair {
	n := Switch(a.NumStates())
	switch a.Kind(x) {
	case EdgeSwitch:
		return a.edges[x].Pair()
	case StateSwitch:
		return Pair{State(x - a.removal), State(x - a.removal)}
	case LoopSwitch:
		return Pair{State(x - a.loops), State(x - a.loops)}
	case PairSwitch:
		return Pair{State((x - a.pairs) / n), State((x - a.pairs) % n)}
	}
	return Pair{NoState, NoState}
}

// Name returns the name of a NameSwitch.
func (a *Arena) Name(x Switch) string { return a.model.parts.Switches[x-a.named].Name }

// Edge returns the listed edge whose own switch x is, or which it stands for, if there is one.
func (a *Arena) Edge(x Switch) (Edge, bool) {
	switch a.Kind(x) {
	case EdgeSwitch:
		return a.edges[x], true
	case NameSwitch:
		e := a.model.parts.Switches[x-a.named].StandsFor
		return e, e.ID != 0
	}
	return Edge{}, false
}

// On reports whether a switch is on in the file.
func (a *Arena) On(x Switch) bool {
	if x < a.named {
		return !a.edges[x].Absent
	}
	return x < a.loops
}

// CutCost returns what the demon pays to turn a switch off.
func (a *Arena) CutCost(x Switch) Cost {
	switch a.Kind(x) {
	case EdgeSwitch:
		return a.edges[x].Cost
	case NameSwitch:
		return a.model.parts.Switches[x-a.named].Cost
	case StateSwitch:
		cost := a.model.parts.RemovalCosts[x-a.removal]
		if cost != 0 {
			return cost
		}
	case PairSwitch:
		return a.model.AbsentCost()
	}
	return Inf
}

// AddCost returns what the angel pays to turn a switch on.
func (a *Arena) AddCost(x Switch) Cost {
	costs := a.model.parts.AddCosts
	if costs == nil {
		return a.CutCost(x)
	}
	e, _ := a.Edge(x)
	row := int(e.ID) - 1
	if 0 <= row && row < len(costs) && costs[row] != 0 {
		return costs[row]
	}
	return a.CutCost(x)
}

// Users returns the edges that need a NameSwitch or a StateSwitch, by their index in Model.Edges. Do not modify it.
func (a *Arena) Users(x Switch) []int32 {
	a.usersOnce.Do(func() {
		a.users = make([][]int32, a.loops-a.named)
		for i := range a.edges {
			for _, needed := range a.Arc(i).Shared {
				a.users[needed-a.named] = append(a.users[needed-a.named], int32(i))
			}
		}
	})
	return a.users[x-a.named]
}
