package position

import (
	"slices"

	"sabot/logic"
)

// layOut numbers the switches that are known in advance, and lists their arcs.
func (b *Board) layOut(powers Powers) {
	a, model := b.Arena, b.Arena.Model()
	b.edges, b.always = model.Edges(), Bit(a.NumListed())
	b.grow(b.always)
	b.File.Add(b.always.On())
	for x := range b.always {
		b.enter(x, powers.Most)
	}
	if a.HasShared() {
		b.shared = make([][]Bit, b.always+1)
	}
	b.outs, b.outAt = make([]Arc, 0, len(b.edges)), make([]int32, 1, a.NumStates()+1)
	numbered := map[logic.Switch]Bit{}
	for s := range logic.State(a.NumStates()) {
		for i := model.FirstOut(s); i < model.FirstOut(s+1); i++ {
			arc := a.Arc(i)
			b.addArc(arc, Bit(arc.Own))
		}
		for _, arc := range narrowedArcs(a, s, powers.Targets) {
			if numbered[arc.Own] == 0 {
				numbered[arc.Own] = b.number(arc.Own)
				b.enter(numbered[arc.Own], powers.Most)
			}
			b.addArc(arc, numbered[arc.Own])
		}
		row := b.outs[b.outAt[s]:]
		if powers.DeadEnds && !slices.ContainsFunc(row, b.lasts) {
			loop := b.number(a.LoopArc(s).Own)
			b.File.Add(loop.Off())
			b.setVolatile(loop)
			b.addArc(a.LoopArc(s), loop)
		}
		if len(row) == 1 && !powers.DeadEnds && !b.unlisted.affordable {
			b.fix(row[0]) // the demon must leave it
		}
		b.outAt = append(b.outAt, int32(len(b.outs)))
	}
}

// narrowedArcs returns the arcs from s of the unlisted pairs that lead to targets, one way or the other if they are links.
func narrowedArcs(a *logic.Arena, s logic.State, targets []logic.State) (arcs []logic.Arc) {
	if a.Model().Undirected() && slices.Contains(targets, s) {
		return slices.Collect(a.Unlisted(s))
	}
	for _, t := range targets {
		pair := logic.Pair{From: s, To: t}
		if !a.IsListed(pair) {
			arcs = append(arcs, a.PairArc(pair))
		}
	}
	return arcs
}

// grow makes room for a bit.
func (b *Board) grow(x Bit) {
	room := make(Bits, max(0, int(x)/32+1-len(b.File)))
	b.File, b.Volatile = append(b.File, room...), append(b.Volatile, room...)
}

// number gives the next bit to a switch that is not listed.
func (b *Board) number(x logic.Switch) Bit {
	b.extra = append(b.extra, x)
	bit := b.always + Bit(len(b.extra))
	b.grow(bit)
	if b.shared != nil {
		b.shared = append(b.shared, nil)
	}
	return bit
}

// enter records how a switch starts, and whether anybody affords to change that.
func (b *Board) enter(x Bit, most Purse) {
	start := x.Off()
	if b.Arena.On(b.Switch(x)) {
		start = x.On()
	}
	b.File.Add(start)
	change := start.Not()
	if b.Cost(change) <= most[change.Player()] {
		b.setVolatile(x)
	}
}

func (b *Board) setVolatile(x Bit) {
	b.Volatile.Add(x.On())
	b.Volatile.Add(x.Off())
}

func (b *Board) addArc(arc logic.Arc, own Bit) {
	b.outs = append(b.outs, Arc{arc.To, own})
	if len(arc.Shared) > 0 && b.shared[own] == nil {
		b.shared[own] = asBits(arc.Shared)
	}
}

func asBits(listed []logic.Switch) []Bit {
	bits := make([]Bit, len(listed))
	for i, x := range listed {
		bits[i] = Bit(x)
	}
	return bits
}

// lasts reports whether an arc is there at every position.
func (b *Board) lasts(arc Arc) bool {
	for x := range b.Needs(arc) {
		if b.Volatile.Has(x.On()) || !b.File.Has(x.On()) {
			return false
		}
	}
	return true
}

func (b *Board) fix(arc Arc) {
	for x := range b.Needs(arc) {
		b.Volatile.Remove(x.On())
		b.Volatile.Remove(x.Off())
	}
}

// Switch returns the arena's number for a bit.
func (b *Board) Switch(x Bit) logic.Switch {
	switch {
	case x < b.always:
		return logic.Switch(x)
	case int(x-b.always) <= len(b.extra):
		return b.extra[x-b.always-1]
	}
	return b.Arena.PairArc(b.unlistedEnds(x)).Own
}

// Cost returns what a pick costs.
func (b *Board) Cost(pick Lit) logic.Cost {
	if pick.Player() == Demon && int(pick.Bit()) < len(b.edges) {
		return b.edges[pick.Bit()].Cost
	}
	return b.otherCost(pick)
}

func (b *Board) otherCost(pick Lit) logic.Cost {
	switch x := pick.Bit(); {
	case int(x-b.always) > len(b.extra):
		return b.Arena.Model().AbsentCost()
	case pick.Player() == Demon:
		return b.Arena.CutCost(b.Switch(x))
	default:
		return b.Arena.AddCost(b.Switch(x))
	}
}

// Price returns what each player pays for some picks.
func (b *Board) Price(picks []Lit) (price Purse) {
	for _, pick := range picks {
		price[pick.Player()] = price[pick.Player()].Plus(b.Cost(pick))
	}
	return price
}
