package plan

import (
	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/logic"
)

// maxPairs bounds the unlisted pairs that an angel may choose from, since each is a variable.
const maxPairs = 1 << 20

// An arcSet has the arcs that can be there while a question is played, and a variable for each switch. Switches that no
// player of the question can turn off are left out of what the arcs need.
type arcSet struct {
	model *logic.Model
	arena *logic.Arena

	arcs    []arc          // by source, and the listed ones of a source by target
	first   []int32        // by state: its first arc
	into    collect.Groups // the arcs by target
	needs   []ilp.Var      // own and named switches, and those of the states that an arc leads via
	removal []ilp.Var      // by state, or 0; nil if no state has a switch
	pairs   []logic.Switch // the unlisted ones, whose variables follow those of the listed switches
	inFile  []bool         // by variable: the switch is on
}

type arc struct {
	from, to logic.State
	own      ilp.Var
	needsEnd int32 // its needs begin where those of the arc before end
}

// newArcSet takes the largest budgets of the two players. It returns nil if there are too many pairs.
func newArcSet(m *logic.Model, demon, angel logic.Cost) *arcSet {
	n := m.NumStates()
	arena := m.Arena()
	withPairs := m.AbsentCost() <= angel
	if withPairs && n*n > maxPairs {
		return nil
	}
	b := &arcSet{model: m, arena: arena, first: make([]int32, n+1), inFile: make([]bool, 1+arena.NumListed())}
	b.arcs = make([]arc, 0, len(m.Edges()))
	b.needs = make([]ilp.Var, 0, len(m.Edges()))
	for x := range logic.Switch(arena.NumListed()) {
		b.inFile[x+1] = arena.On(x)
	}
	links := map[logic.Switch]ilp.Var{}
	for s := range logic.State(n) {
		for i := m.FirstOut(s); i < m.FirstOut(s+1); i++ {
			a := arena.Arc(i)
			if arena.On(a.Own) || arena.AddCost(a.Own) <= angel {
				b.addArc(a, ilp.Var(a.Own+1), demon)
			}
		}
		if withPairs {
			b.addPairs(s, links, demon)
		}
		b.first[s+1] = int32(len(b.arcs))
		x, removable := arena.Removal(s)
		if removable && arena.CutCost(x) <= demon {
			if b.removal == nil {
				b.removal = make([]ilp.Var, n)
			}
			b.removal[s] = ilp.Var(x + 1)
		}
	}
	b.into = collect.GroupBy(len(b.arcs), n, func(i int32) int32 { return int32(b.arcs[i].to) })
	return b
}

func (b *arcSet) addPairs(s logic.State, links map[logic.Switch]ilp.Var, demon logic.Cost) {
	for a := range b.arena.Unlisted(s) {
		own := links[a.Own]
		if own == 0 {
			own = ilp.Var(len(b.inFile))
			b.pairs = append(b.pairs, a.Own)
			b.inFile = append(b.inFile, false)
			if b.model.Undirected() {
				links[a.Own] = own
			}
		}
		b.addArc(a, own, demon)
	}
}

func (b *arcSet) addArc(a logic.Arc, own ilp.Var, demon logic.Cost) {
	if !b.inFile[own] || b.arena.CutCost(a.Own) <= demon {
		b.needs = append(b.needs, own)
	}
	for _, x := range a.Shared {
		ofNoEnd := b.arena.Kind(x) == logic.NameSwitch || b.arena.IsVia(a, x)
		if ofNoEnd && b.arena.CutCost(x) <= demon {
			b.needs = append(b.needs, ilp.Var(x+1))
		}
	}
	b.arcs = append(b.arcs, arc{a.From, a.To, own, int32(len(b.needs))})
}

// needsOf returns the switches of an arc, but for those of its ends.
func (b *arcSet) needsOf(i int32) []ilp.Var {
	start := int32(0)
	if i > 0 {
		start = b.arcs[i-1].needsEnd
	}
	return b.needs[start:b.arcs[i].needsEnd]
}

// isSwitch reports whether a variable is a switch's. Variable 0 is no switch, and facts come after them.
func (b *arcSet) isSwitch(v ilp.Var) bool { return v > 0 && int(v) < len(b.inFile) }

// isUnused reports whether a switch's variable only holds the place of a link's second direction.
func (b *arcSet) isUnused(v ilp.Var) bool {
	x := b.switchOf(v)
	return b.arena.Kind(x) == logic.EdgeSwitch && b.arena.Own(int(x)) != x
}

func (b *arcSet) switchOf(v ilp.Var) logic.Switch {
	pair := int(v) - 1 - b.arena.NumListed()
	if pair >= 0 {
		return b.pairs[pair]
	}
	return logic.Switch(v - 1)
}

func (b *arcSet) isListed(i int32) bool { return int(b.arcs[i].own) <= b.arena.NumListed() }
