package sabot_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"sabot"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/explicit"
	"sabot/logic/verify"
)

// attackGraph returns a random model with enough states for all of them to be labelled at once, and few switches.
func attackGraph(t *testing.T, rng *rand.Rand) *logic.Model {
	t.Helper()
	const size = 12
	gates := []logic.Gate{logic.OrGate, logic.OrGate, logic.OrGate, logic.AndGate, logic.AndGate}
	parts := logic.Parts{AbsentCost: logic.Inf, Atoms: map[string][]logic.State{"p": {1, 2}, "q": {3}}}
	for s := range logic.State(size) {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		parts.Gates = append(parts.Gates, gates[rng.IntN(len(gates))])
		parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
	}
	parts.Gates[size-1] = logic.FactGate
	parts.Gates[size-2] = logic.UnmetGate
	for i := range 20 {
		edge := logic.Edge{From: logic.State(rng.IntN(size)), To: logic.State(rng.IntN(size)), Cost: logic.Inf}
		if i < 7 {
			edge.Cost = logic.Unit
			edge.Absent = i < 3
		}
		parts.Edges = append(parts.Edges, edge)
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestGainsAtAllStatesAgreeWithTheExplicitEngine(t *testing.T) {
	formulas := []string{"EF p", "AG !q", "AG (p -> EF q)", "EF (q & !EF p)", "atmost 5 EF p", "<demon 1> now AG !p",
		"<angel 1> now EF q", "<demon 2> now atmost 4 EF p", "[angel 2] now atmost 5 EF q",
		"<demon 1 vs angel 1> now atmost 5 EF p"}
	for seed := range uint64(25) {
		m := attackGraph(t, rand.New(rand.NewPCG(seed, 8)))
		for _, text := range formulas {
			want, err := explicit.New(m).Eval(t.Context(), logic.MustParse(text), nil)
			if err != nil {
				t.Fatal(err)
			}
			result, err := sabot.Check(t.Context(), m, text, sabot.Options{AllStates: true, Certify: true, Jobs: 1})
			if err != nil {
				t.Fatal(err)
			}
			for s, answer := range result.States {
				if answer.Verdict != logic.VerdictOf(want[s]) {
					t.Fatalf("seed %d, %s: %v at state %d", seed, text, answer.Verdict, s)
				}
			}
			checkEachClaimLast(t, m, result.Certificate)
		}
	}
}

// checkEachClaimLast checks that a certificate is valid, and no longer once the opposite of a claim follows them all.
func checkEachClaimLast(t *testing.T, m *logic.Model, c *cert.Certificate) {
	t.Helper()
	err := verify.Certificate(t.Context(), m, c)
	if err != nil {
		t.Fatalf("%s: %v", c.Proofs[0].Formula, err)
	}
	for _, proof := range c.Proofs {
		claims := proof.Claims
		for _, claim := range claims {
			claim.Holds = !claim.Holds
			proof.Claims = append(claims, claim)
			if verify.Certificate(t.Context(), m, c) == nil {
				t.Fatalf("%s: the false claim %+v is accepted", proof.Formula, claim)
			}
		}
		proof.Claims = claims
	}
}
