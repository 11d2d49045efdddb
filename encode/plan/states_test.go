package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/encode/plan"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/verify"
)

// ring returns states in a circle. Each has edges to its neighbours, and to so many random states nearby.
func ring(t *testing.T, rng *rand.Rand, size, chords int, removable bool) *logic.Model {
	t.Helper()
	parts := logic.Parts{AbsentCost: logic.Inf}
	for s := range logic.State(size) {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
		if removable {
			parts.RemovalCosts = append(parts.RemovalCosts, logic.Cost(2+rng.IntN(2))*logic.Unit)
		}
		steps := []int{1, size - 1}
		for range rng.IntN(chords + 1) {
			steps = append(steps, 2+rng.IntN(8))
		}
		for _, step := range steps {
			to := logic.State((int(s) + step) % size)
			parts.Edges = append(parts.Edges, logic.Edge{From: s, To: to, Cost: logic.Cost(1+rng.IntN(2)) * logic.Unit})
		}
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func requireValid(t *testing.T, m *logic.Model, proof *cert.Proof) {
	t.Helper()
	err := verify.Certificate(t.Context(), m, cert.New(m, proof))
	if err != nil {
		t.Fatalf("%s: %v", proof.Formula, err)
	}
}

func TestOneProofServesAllStates(t *testing.T) {
	formulas := []string{"[demon ?] now EF @s0", "[demon 3] now EF @s0", "[demon ?] now (removed | EF @s0)",
		"<demon ?> now AG !(@s0 | @s20)", "[demon ?] now E(!@s9 U @s0)", "[demon ?] now EF<=9 @s0",
		"[demon ?] X EF @s0",
		"[demon ?] now (EF @s0 & EF @s20)", "[demon ?] now (!removed & EF @s0)", "[demon ?] now (EF @s0 | EF @s20)",
		"[demon 3] now (removed | EF @s0 & EF @s20)", "[demon ?] now ((removed | EF @s0) & (removed | EF @s9))"}
	for seed := range uint64(6) {
		m := ring(t, rand.New(rand.NewPCG(seed, 4)), 40, int(seed%3), seed%2 == 0)
		states := allStates(m)
		for _, text := range formulas {
			f := parse(t, text)
			solution := plan.Solve(t.Context(), m, f, states, true)
			for _, s := range states {
				alone := plan.Solve(t.Context(), m, f, []logic.State{s}, false).Answers[0]
				if solution.Answers[s] != alone {
					t.Fatalf("seed %d, %s at %d: %+v, but %+v alone", seed, text, s, solution.Answers[s], alone)
				}
			}
			for number := logic.Unit; number <= 5*logic.Unit; number += logic.Unit {
				proof := solution.Proof(number, states)
				if len(proof.Claims) != len(states) {
					t.Fatalf("seed %d, %s: %d claims", seed, proof.Formula, len(proof.Claims))
				}
				requireValid(t, m, proof)
			}
		}
	}
}

func TestRefutationsOnARingAreNearlyLinear(t *testing.T) {
	const size = 1000
	m := ring(t, rand.New(rand.NewPCG(1, 5)), size, 0, true)
	questions := map[string][]logic.State{
		"[demon 1] now everywhere (removed | EF @s0)": {0},
		"[demon 1] now EF @s0":                        allStates(m),
	}
	for text, states := range questions {
		proof := plan.Solve(t.Context(), m, parse(t, text), states, true).Proof(0, states)
		requireValid(t, m, proof)
		literals := 0
		for _, l := range proof.Lemmas {
			for _, row := range l.Refutation.Rows {
				literals += len(row.Literals)
			}
		}
		if literals > 60*size {
			t.Errorf("%s: the rows have %d literals", text, literals)
		}
	}
}

func TestAllStatesThatAreCutShortClaimOnlyWhatIsProved(t *testing.T) {
	m := ring(t, rand.New(rand.NewPCG(2, 6)), 400, 2, false)
	states := allStates(m)
	for _, text := range []string{"[demon ?] now EF @s0", "[demon 3] now EF @s0"} {
		exact := plan.Solve(t.Context(), m, parse(t, text), states, false).Answers
		for looks := 0; ; looks += 1 + looks/4 {
			solution := plan.Solve(&countdown{t.Context(), looks}, m, parse(t, text), states, true)
			for s, a := range solution.Answers {
				isWrong := a.Verdict != logic.Unknown && a.Verdict != exact[s].Verdict
				if isWrong || a.Lower > exact[s].Lower || a.Upper < exact[s].Upper {
					t.Fatalf("%s at %d after %d looks: %+v, but the answer is %+v", text, s, looks, a, exact[s])
				}
			}
			proof := solution.Proof(3*logic.Unit, states)
			if proof != nil {
				requireValid(t, m, proof)
			}
			if slices.Equal(solution.Answers, exact) {
				break
			}
		}
	}
}
