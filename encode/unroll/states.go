package unroll

import (
	"fmt"
	"math/bits"
	"strconv"

	"sabot/internal/game/envelope"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/qbf"
)

// Counting and the gains of an attack graph speak of all states at once, wherever the traveller is.

// atEveryState returns whether t holds at each state in the setting of p. Unless gates can label the states, that
// takes a copy of t's unrolling for each.
func (u *unroller) atEveryState(t term.Term, p *position, negative bool) []qbf.Lit {
	if !t.Temporal || u.isLabelled(t.Node) {
		return u.label(t, u.wholeView(p.setting))
	}
	values := make([]qbf.Lit, u.model.NumStates())
	for s := 0; s < len(values) && u.meter.Spend(1); s++ {
		at := &position{setting: p.setting, locations: surelyAt(logic.State(s)), level: p.level, nested: true}
		values[s] = u.value(t, at, negative)
	}
	return values
}

// choosesState reports whether a count is encoded by letting its opponent name a state: one copy then does for all.
func (u *unroller) choosesState(n *term.Node) bool {
	return n.Kind == term.AtMost && n.Scale.AllowsNone() && n.Args[0].Temporal && !u.isLabelled(n)
}

// count returns whether an AtMost or a Connected holds at p. The gates of Connected read their operand with both signs,
// but their value only ever falls as it rises, and that is all that its quantifiers need.
func (u *unroller) count(n *term.Node, p *position, negative bool) qbf.Lit {
	if n.Kind == term.AtMost && n.Scale.AllowsAll() {
		return qbf.True
	}
	if !u.choosesState(n) {
		return u.countOf(n, p.setting, u.atEveryState(n.Args[0], p, !negative))
	}
	u.operators++
	op := &operator{Node: n, id: u.operators}
	chooser := qbf.Forall.DualIf(negative)
	if u.named {
		u.legend = append(u.legend, fmt.Sprintf("op%d is everywhere or somewhere: %s for the state", op.id, chooser))
	}
	at := &position{setting: p.setting, level: p.level.For(chooser), nested: true}
	number := make([]qbf.Lit, bits.Len(uint(u.model.NumStates()-1)))
	for i := range number {
		number[i] = u.choice(op, 0, at.level, "state bit", strconv.Itoa(i))
	}
	for s, there := range u.decode(number, u.model.NumStates()) {
		at.locations = append(at.locations, location{logic.State(s), there})
	}
	return u.value(n.Args[0].Not(), at, negative)
}

// countOf returns whether a count holds in a setting, given its operand by state.
func (u *unroller) countOf(n *term.Node, in *setting, operand []qbf.Lit) qbf.Lit {
	if n.Kind == term.Connected {
		return envelope.Connected(u.meter, u.Envelope, u.gates, u.presentIn(in), operand)
	}
	most := n.Scale.Limit
	var open []qbf.Weighted
	for s, l := range operand {
		weight := n.Scale.Weights[s]
		if l == qbf.True {
			most -= weight
		} else if l != qbf.False && weight > 0 {
			open = append(open, qbf.Weighted{Lit: l, Weight: int64(weight)})
		}
	}
	if most < 0 {
		return qbf.False
	}
	return u.AtMost(open, int64(most))
}

// allGained returns whether the operand, given by state, holds in all that is gained from the traveller's state.
func (u *unroller) allGained(in *setting, from []location, operand []qbf.Lit) qbf.Lit {
	start := make([]qbf.Lit, len(operand))
	for _, at := range from {
		start[at.state] = at.there
	}
	return envelope.NewGains(u.Envelope, u.gates, u.presentIn(in)).All(u.meter, start, operand)
}

func (u *unroller) presentIn(in *setting) func(logic.State) []qbf.Lit {
	return func(s logic.State) []qbf.Lit { return u.present(in, s) }
}
