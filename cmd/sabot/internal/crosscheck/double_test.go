package crosscheck

import (
	"math/bits"
	"slices"

	"sabot/logic"
)

// A fault is planted in a double.
type fault string

const (
	noFault        fault = "none"
	fleetingCuts   fault = "cuts do not last"
	lastEdgeCut    fault = "a last edge is cut"
	angelSecond    fault = "the angel moves after the demon"
	angelSees      fault = "the angel knows the demon's move"
	angelUndoes    fault = "the angel undoes a cut within the round"
	angelFirst     fault = "an edge added in the round makes a cut legal"
	budgetOver     fault = "budgets are one too large"
	budgetUnder    fault = "budgets are one too small"
	nestedOnOrigin fault = "operands are read on the unchanged model"
	roundsAsStates fault = "a fixpoint stops after as many rounds as there are states"
	twoPicks       fault = "a move has at most two picks"
)

// A double checks unbounded formulas on models of up to 8 states, written apart from sabot's engines.
type double struct {
	m      *logic.Model
	fault  fault
	n      int
	origin edges
	memo   map[position]states
	cutOff map[countdown]states
}

type (
	edges    uint64 // bit 8s+t
	states   uint8
	position struct {
		f *logic.Formula
		g edges
	}
	countdown struct {
		position
		rounds int
	}
)

func doubleVerdict(m *logic.Model, f *logic.Formula, planted fault) bool {
	d := double{m: m, fault: planted, n: m.NumStates(), memo: map[position]states{}, cutOff: map[countdown]states{}}
	for _, e := range m.Edges() {
		if !e.Absent {
			d.origin |= 1 << (8*e.From + e.To)
		}
	}
	return d.eval(f, d.origin)>>m.Initial()&1 == 1
}

func (d *double) eval(f *logic.Formula, g edges) states {
	if f == nil {
		return 0
	}
	if f.Op.IsPath() {
		if _, ok := d.memo[position{f, g}]; !ok {
			d.path(f, g)
		}
		return d.memo[position{f, g}]
	}
	var atom states
	holders, _ := d.m.Atom(f.Name)
	for _, s := range holders {
		atom |= 1 << s
	}
	a, b := d.eval(f.Left, g), d.eval(f.Right, g)
	return [...]states{logic.True: 255, logic.Atom: atom, logic.Not: ^a, logic.And: a & b, logic.Or: a | b, logic.Implies: ^a | b, logic.Iff: ^(a ^ b)}[f.Op]
}

func (d *double) path(f *logic.Formula, start edges) {
	operand := func(f *logic.Formula, g edges) states {
		if d.fault == nestedOnOrigin {
			g = d.origin
		}
		return d.eval(f, g)
	}
	if f.Op == logic.Next {
		d.memo[position{f, start}] = d.force(f.Quantifier, start, func(g edges) states { return operand(f.Left, g) })
		return
	}
	if d.fault == roundsAsStates {
		d.memo[position{f, start}] = d.within(f, start, d.n)
		return
	}
	var first states
	if f.Op == logic.Globally || f.Op == logic.Release {
		first = 255
	}
	value, graphs := map[edges]states{start: first}, []edges{start}
	later := func(g edges) states {
		if _, ok := value[g]; !ok {
			value[g], graphs = first, append(graphs, g)
		}
		return value[g]
	}
	for changed := true; changed; {
		changed = false
		for i := 0; i < len(graphs); i++ {
			g := graphs[i]
			a, b, next := operand(f.Left, g), operand(f.Right, g), d.force(f.Quantifier, g, later)
			now := unfold(f.Op, a, b, next)
			changed, value[g] = changed || now != value[g], now
		}
	}
	for g, v := range value {
		d.memo[position{f, g}] = v
	}
}

// within is the value of a path that looks at the present position and so many more.
func (d *double) within(f *logic.Formula, g edges, rounds int) states {
	key := countdown{position{f, g}, rounds}
	if value, ok := d.cutOff[key]; ok {
		return value
	}
	var next states
	if rounds > 0 {
		next = d.force(f.Quantifier, g, func(g edges) states { return d.within(f, g, rounds-1) })
	} else if f.Op == logic.Globally || f.Op == logic.Release {
		next = 255
	}
	d.cutOff[key] = unfold(f.Op, d.eval(f.Left, g), d.eval(f.Right, g), next)
	return d.cutOff[key]
}

func unfold(op logic.Op, a, b, next states) states {
	return [...]states{logic.Finally: a | next, logic.Globally: a & next, logic.Until: b | a&next, logic.Release: b & (a | next)}[op]
}

// picks returns the subsets of some pairs that a player can afford.
func (d *double) picks(p logic.Player, from edges) []edges {
	if p.Side != logic.Unnamed {
		p.Budget += map[fault]logic.Cost{budgetOver: logic.Unit, budgetUnder: -logic.Unit}[d.fault]
	}
	picks, costs := []edges{0}, []logic.Cost{0}
	for ; from != 0; from &= from - 1 {
		bit := bits.TrailingZeros64(uint64(from))
		if bit/8 >= d.n || bit%8 >= d.n {
			continue
		}
		price := d.m.Edge(logic.Pair{From: logic.State(bit / 8), To: logic.State(bit % 8)}).Cost
		for i := range picks {
			if d.fault == twoPicks && bits.OnesCount64(uint64(picks[i])) == 2 {
				continue
			}
			if cost := costs[i].Plus(price); cost <= p.Budget {
				picks, costs = append(picks, picks[i]|1<<bit), append(costs, cost)
			}
		}
	}
	return picks
}

func (d *double) serial(g edges) bool {
	for s := range d.n {
		if states(g>>(8*s)) == 0 {
			return d.fault == lastEdgeCut
		}
	}
	return true
}

// choose is ∃ for the team and ∀ for the others.
func choose(p logic.Player, picks []edges, value func(edges) states) states {
	some, all := states(0), states(255)
	for _, pick := range picks {
		v := value(pick)
		some, all = some|v, all&v
	}
	if p.Side == logic.Team {
		return some
	}
	return all
}

func (d *double) force(q logic.Quantifier, g edges, goal func(edges) states) states {
	var flip states
	if q.Dual {
		flip = 255
	}
	step := func(cut, add edges) (wins states) {
		during, after := g&^cut|add, g&^cut|add
		if q.Obstruct || d.fault == fleetingCuts {
			after = g | add
		}
		good := goal(after) ^ flip
		for s := range d.n {
			if states(during>>(8*s))&^good == 0 {
				wins |= 1 << s
			}
		}
		return wins
	}
	cuts := func(add edges) []edges {
		return slices.DeleteFunc(d.picks(q.Demon, g), func(cut edges) bool { return !d.serial(g&^cut | add) })
	}
	angelOutside := q.Angel.Side == logic.Team && d.fault != angelSecond && d.fault != angelSees && d.fault != angelUndoes
	if angelOutside || d.fault == angelFirst && q.Demon.Side != logic.Team {
		return flip ^ choose(q.Angel, d.picks(q.Angel, ^g), func(add edges) states {
			counted := map[fault]edges{angelFirst: add}[d.fault]
			return choose(q.Demon, cuts(counted), func(cut edges) states { return step(cut, add) })
		})
	}
	if d.fault == angelUndoes && q.Angel.Side == logic.Team {
		return flip ^ choose(q.Angel, d.picks(q.Angel, ^edges(0)), func(add edges) states {
			return choose(q.Demon, cuts(0), func(cut edges) states { return step(cut, add) })
		})
	}
	return flip ^ choose(q.Demon, cuts(0), func(cut edges) states {
		absent := ^g
		if d.fault == angelSecond || d.fault == angelUndoes {
			absent |= cut
		}
		return choose(q.Angel, d.picks(q.Angel, absent), func(add edges) states { return step(cut, add) })
	})
}
