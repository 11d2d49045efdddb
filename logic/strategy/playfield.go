package strategy

import (
	"iter"
	"slices"

	"sabot/internal/graph"
	"sabot/logic"
)

// A literal says that a switch is on, or off. In a move it is a wish for that.
type literal struct {
	logic.Switch
	on bool
}

func on(x logic.Switch) literal  { return literal{x, true} }
func off(x logic.Switch) literal { return literal{x, false} }
func (l literal) not() literal   { return literal{l.Switch, !l.on} }

// needs returns the switches that an arc needs.
func needs(a logic.Arc) []logic.Switch { return append([]logic.Switch{a.Own}, a.Shared...) }

// A playfield is an arena in one position at a time.
type playfield struct {
	model      *logic.Model
	arena      *logic.Arena
	name       func(logic.State) string // in errors
	richest    Budgets                  // the formula's largest for changes that last
	makesLoops bool                     // some "now" has a demon
	targets    []logic.State            // if there are any, the winner adds only the unlisted pairs that lead to them

	setting *setting
	epoch   int                         // tells the setting from earlier ones
	turned  []bool                      // by listed switch
	added   map[logic.Switch]bool       // the loops and unlisted pairs that are on
	extra   map[logic.State][]logic.Arc // their arcs
	search  graph.Search[logic.State]
	visited int // arcs so far, as a measure of work
}

func newPlayfield(m *logic.Model) *playfield {
	return &playfield{
		model: m, arena: m.Arena(), name: m.Name, setting: new(setting), epoch: 1, turned: make([]bool, m.Arena().NumListed()),
		added: map[logic.Switch]bool{}, extra: map[logic.State][]logic.Arc{},
	}
}

// at sets the switches, and returns the playfield.
func (b *playfield) at(next *setting) *playfield {
	if b.setting == next {
		return b
	}
	clear(b.added)
	clear(b.extra)
	for _, change := range b.setting.changes {
		if b.isListed(change.Switch) {
			b.turned[change.Switch] = false
		}
	}
	for _, change := range next.changes {
		if b.isListed(change.Switch) {
			b.turned[change.Switch] = true
			continue
		}
		b.added[change.Switch] = true
		for s := range b.sources(change.Switch) {
			b.extra[s] = append(b.extra[s], b.arcOf(s, change.Switch))
		}
	}
	b.setting, b.epoch = next, b.epoch+1
	return b
}

func (b *playfield) isListed(x logic.Switch) bool { return x < logic.Switch(len(b.turned)) }

func (b *playfield) isOn(x logic.Switch) bool {
	if b.isListed(x) {
		return b.arena.On(x) != b.turned[x]
	}
	return b.added[x]
}

func (b *playfield) isOff(x logic.Switch) bool { return !b.isOn(x) }

func (b *playfield) holds(l literal) bool { return b.isOn(l.Switch) == l.on }

func (b *playfield) inFile(l literal) bool { return b.arena.On(l.Switch) == l.on }

func (b *playfield) has(a logic.Arc) bool {
	return b.isOn(a.Own) && !slices.ContainsFunc(a.Shared, b.isOff)
}

// arcOf returns the arc from s that has an own switch.
func (b *playfield) arcOf(s logic.State, own logic.Switch) logic.Arc {
	ends := b.arena.Ends(own)
	if ends.From != s {
		ends = logic.Pair{From: s, To: ends.From}
	}
	switch b.arena.Kind(own) {
	case logic.LoopSwitch:
		return b.arena.LoopArc(s)
	case logic.PairSwitch:
		return b.arena.PairArc(ends)
	}
	a := b.arena.Arc(int(own))
	a.From, a.To = ends.From, ends.To // both directions of a link need the same
	return a
}

// arcs visits the arcs that leave s and are there.
func (b *playfield) arcs(s logic.State) iter.Seq[logic.Arc] {
	return func(yield func(logic.Arc) bool) {
		for a := range b.arena.Listed(s) {
			b.visited++
			if b.has(a) && !yield(a) {
				return
			}
		}
		for _, a := range b.extra[s] {
			if b.has(a) && !yield(a) {
				return
			}
		}
	}
}

// arcTo returns an arc from s to t that is there, if there is one.
func (b *playfield) arcTo(s, t logic.State) (logic.Arc, bool) {
	for a := range b.arcs(s) {
		if a.To == t {
			return a, true
		}
	}
	return logic.Arc{}, false
}

func (b *playfield) isDeadEnd(s logic.State) bool {
	for range b.arcs(s) {
		return false
	}
	return true
}

// possibleArcs visits the arcs that leave s in the file, those that some angel of the formula can add, and the loop that
// "now" has left.
func (b *playfield) possibleArcs(s logic.State) iter.Seq[logic.Arc] {
	return func(yield func(logic.Arc) bool) {
		for a := range b.arena.Listed(s) {
			if (b.arena.On(a.Own) || b.affords(b.richest, on(a.Own))) && !yield(a) {
				return
			}
		}
		loop := b.arena.LoopArc(s)
		if b.isOn(loop.Own) && !yield(loop) || b.model.AbsentCost() > b.richest.Angel {
			return
		}
		if b.targets == nil || b.model.Undirected() && slices.Contains(b.targets, s) {
			b.arena.Unlisted(s)(yield)
			return
		}
		for _, t := range b.targets {
			p := logic.Pair{From: s, To: t}
			if !b.arena.IsListed(p) && !yield(b.arena.PairArc(p)) {
				return
			}
		}
	}
}

// onlyArc returns the arc of a state that can never have another, if it is such a state.
func (b *playfield) onlyArc(s logic.State) (only logic.Arc, found bool) {
	for a := range b.possibleArcs(s) {
		if found {
			return only, false
		}
		only, found = a, true
	}
	cuttable := func(x logic.Switch) bool { return b.affords(b.richest, off(x)) }
	return only, !b.makesLoops || !slices.ContainsFunc(needs(only), cuttable)
}

// isFixed reports whether no play changes a switch.
func (b *playfield) isFixed(x logic.Switch) bool {
	if b.arena.Kind(x) == logic.LoopSwitch {
		return !b.makesLoops
	}
	if !b.affords(b.richest, literal{x, !b.arena.On(x)}) {
		return true
	}
	for s := range b.sources(x) {
		only, found := b.onlyArc(s)
		if found && slices.Contains(needs(only), x) {
			return true
		}
	}
	return false
}

// sources visits the states with an arc that needs a switch. It skips those of a state's switch, which keep their loops.
func (b *playfield) sources(x logic.Switch) iter.Seq[logic.State] {
	return func(yield func(logic.State) bool) {
		switch kind := b.arena.Kind(x); kind {
		case logic.StateSwitch:
		case logic.NameSwitch:
			for _, i := range b.arena.Users(x) {
				if !yield(b.model.Edges()[i].From) {
					return
				}
			}
		default:
			ends := b.arena.Ends(x)
			isLink := b.model.Undirected() || kind == logic.EdgeSwitch && b.model.Edges()[x].Link
			if yield(ends.From) && isLink && ends.From != ends.To {
				yield(ends.To)
			}
		}
	}
}

// maxSearch is how many arcs a search for a route looks at. Where an angel affords every pair, there are very many.
const maxSearch = 4_000_000

// shortestPath returns a path of one step or more from s to a target, or nil. It reports whether it looked everywhere.
// The arcs from a state and the targets may be found by evaluating formulas, but not by another search for a path.
func (b *playfield) shortestPath(s logic.State, limit int, arcs func(logic.State) iter.Seq[logic.Arc], usable func(logic.Arc) bool, target func(logic.State) bool) ([]logic.Arc, bool) {
	var taken []logic.Arc
	b.search.Start(b.model.NumStates(), s)
	for u := range b.search.All() {
		for a := range arcs(u) {
			limit--
			b.visited++
			if limit < 0 {
				return nil, false
			}
			if !usable(a) || !b.search.Visit(a.To, int32(len(taken))) && a.To != s {
				continue
			}
			taken = append(taken, a)
			if !target(a.To) {
				continue
			}
			path := []logic.Arc{a}
			for ; u != s; u = b.search.Parent(u) {
				path = append(path, taken[b.search.Via(u)])
			}
			slices.Reverse(path)
			return path, true
		}
	}
	return nil, true
}
