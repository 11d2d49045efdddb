package verify

import (
	"slices"

	"sabot/logic"
)

// In an attack graph, AG φ says that φ holds in every state that is gained from here, and EF φ in some. More arcs gain
// more states. So the arcs that may be there bound the gains from above, and those that are surely there from below.

// asksWhatIsGained reports whether a path is AG or EF.
func asksWhatIsGained(f *formula, g *game) bool {
	isAG := f.Op == logic.Globally && !f.Quantifier.Dual
	isEF := f.Op == logic.Finally && f.Quantifier.Dual
	return (isAG || isEF) && !f.Bounded && g.budget == amounts{}
}

func (c *checker) decideByGains(g *game, wins bool, s logic.State) bool {
	if c.ctx.Err() != nil {
		return false
	}
	for _, t := range c.gains(s, wins) {
		if c.rightAgrees(g, wins, t) != wins {
			return !wins
		}
	}
	return wins
}

// gains returns the states that may be gained from s, or else those that surely are.
func (b *domain) gains(s logic.State, may bool) (gains []logic.State) {
	gates := b.model.Gates()
	gained, awaited := make([]bool, len(gates)), make([]int32, len(gates))
	gain := func(t logic.State) {
		if !gained[t] {
			gained[t], gains = true, append(gains, t)
		}
	}
	gain(s)
	var far []logic.State // the OR states to which no unnamed arc has led yet
	for t, gate := range gates {
		if gate == logic.FactGate {
			gain(logic.State(t))
		}
		if gate == logic.OrGate && may && b.dense {
			far = append(far, logic.State(t))
		}
	}
	edges := b.model.Edges()
	for i, e := range edges {
		if e.From != e.To && (i == 0 || edges[i-1].Pair() != e.Pair()) {
			awaited[e.To]++
		}
	}
	for i := 0; i < len(gains); i++ {
		u, last := gains[i], logic.NoState
		for _, a := range b.row(u).arcs {
			if a.to == u || a.to == last || !b.mayHave(a) || !may && !b.has(a) {
				continue
			}
			last = a.to // parallel arcs count once
			if b.arena.Kind(a.needs[0].id) == logic.EdgeSwitch {
				awaited[a.to]--
				if gates[a.to] == logic.AndGate && awaited[a.to] == 0 {
					gain(a.to)
				}
			}
			if gates[a.to] == logic.OrGate {
				gain(a.to)
			}
		}
		if b.hasUnnamed(u) {
			far = slices.DeleteFunc(far, func(t logic.State) bool {
				if !b.isNamed(u, t) {
					gain(t)
				}
				return gained[t]
			})
		}
	}
	return gains
}
