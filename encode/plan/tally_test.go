package plan_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"sabot/logic"
)

// tangle returns a sparse graph in which most states reach each other, and s0 by a few edges. To cut off all of them
// is then a bargain that no small budget affords, which leaves the first flood's bound far too high.
func tangle(t *testing.T, seed uint64, states int) *logic.Model {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 5))
	parts := logic.Parts{Undirected: seed%4 == 1}
	add := func(from, to logic.State, cost int) {
		edge := logic.Edge{From: from, To: to, Cost: logic.Cost(cost) * logic.Unit}
		if parts.Undirected {
			parts.AddLink(edge)
		} else {
			parts.Edges = append(parts.Edges, edge)
		}
	}
	for s := range logic.State(states) {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
		removalCost := logic.Inf
		if seed%4 == 2 && s > 0 && rng.IntN(3) > 0 {
			removalCost = logic.Cost(2+rng.IntN(5)) * logic.Unit
		}
		parts.RemovalCosts = append(parts.RemovalCosts, removalCost)
		for range 1 + rng.IntN(2) {
			to := logic.State(1 + rng.IntN(states-1))
			if s > 0 && to != s {
				add(s, to, 1+rng.IntN(4))
			}
		}
	}
	for _, s := range rng.Perm(states - 1)[:5] {
		add(logic.State(s+1), 0, 4)
	}
	return build(t, parts)
}

// The verifier is the second opinion: it accepts proofs on both sides only of the true threshold.
func TestCountsOfStatesCutOffAreProved(t *testing.T) {
	formulas := []string{
		"<demon 5> now atmost ? EF @s0",
		"[demon 9] now atmost ? !EF @s0",
		"<demon ?> now atmost 45 EF @s0",
		"<demon 8> now atmost ? EF (@s0 | (@s1 | @s2) & !removed)",
		"<demon ?> now (EF @s0 & atmost 52 EF @s0)",
		"<demon ?> X atmost 50 EF @s0",
	}
	for seed := *firstSeed; seed < *firstSeed+3**seeds; seed++ {
		m := tangle(t, seed, 60)
		for _, text := range formulas {
			t.Run(fmt.Sprint(seed, text), func(t *testing.T) {
				if !checkProofs(t, m, parse(t, text), []logic.State{7}, func(*logic.Formula, logic.State, logic.Verdict) {}) {
					t.Error("it was declined")
				}
			})
		}
	}
}
