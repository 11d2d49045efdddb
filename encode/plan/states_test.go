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
	return build(t, parts)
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

// ducted returns a ring with chords, in which one edge in so many needs switches that others nearby need too. If
// states are removable, some edges need a third state.
func ducted(t testing.TB, rng *rand.Rand, size, oneIn int, undirected, removable bool) *logic.Model {
	t.Helper()
	parts := logic.Parts{AbsentCost: logic.Inf, Undirected: undirected}
	price := func() logic.Cost { return logic.Cost(1+rng.IntN(4)) * logic.Unit }
	for s := range size {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		parts.Switches = append(parts.Switches, logic.NamedSwitch{Name: fmt.Sprint("d", s), Cost: price()})
		if removable {
			parts.RemovalCosts = append(parts.RemovalCosts, 2*logic.Unit+price())
		}
		for _, step := range []int{1, 2 + rng.IntN(4), 6 + rng.IntN(4)} {
			e := logic.Edge{From: logic.State(s), To: logic.State((s + step) % size), Cost: price()}
			e.ID = int32(len(parts.Needs) + 1)
			e.Link = undirected
			var needs []int32
			if rng.IntN(oneIn) == 0 {
				for i := range 1 + rng.IntN(2) {
					needs = append(needs, int32((s+2*i+rng.IntN(2))%size))
				}
			}
			var via []logic.State
			if removable && rng.IntN(4) == 0 {
				via = append(via, logic.State((s+size-1)%size))
			}
			parts.Edges = append(parts.Edges, e)
			if undirected {
				e.From, e.To = e.To, e.From
				parts.Edges = append(parts.Edges, e)
			}
			parts.Needs = append(parts.Needs, needs)
			parts.Via = append(parts.Via, via)
		}
		parts.Edges = append(parts.Edges, logic.Edge{From: logic.State(s), To: logic.State(s), Cost: logic.Inf})
	}
	return build(t, parts)
}

func TestAllStatesWithSharedSwitchesAgreeWithEachAlone(t *testing.T) {
	formulas := []string{"[demon ?] now EF @s0", "[demon 3] now EF @s0", "<demon ?> now AG !(@s0 | @s10 | @s20)",
		"[demon ?] now (removed | EF @s0)", "[demon ?] now (EF @s0 & EF @s20)", "[demon ?] now (EF @s0 | EF @s20)",
		"<demon ?> now (AG !@s0 & EF @s9)", "[demon ?] now EF<=4 @s0", "[demon ?] X EF @s0"}
	for seed := range uint64(8) {
		m := ducted(t, rand.New(rand.NewPCG(seed, 7)), 24, 1+int(seed/4), seed%2 == 0, seed%4 >= 2)
		states := allStates(m)
		for _, text := range formulas {
			f := parse(t, text)
			together := plan.Solve(t.Context(), m, f, states, false).Answers
			for _, s := range states {
				alone := plan.Solve(t.Context(), m, f, []logic.State{s}, false).Answers[0]
				if together[s] != alone {
					t.Fatalf("seed %d, %s at %d: %+v, but %+v alone", seed, text, s, together[s], alone)
				}
			}
		}
	}
}

func TestAllStatesWithSharedSwitchesThatAreCutShortKeepTrueBounds(t *testing.T) {
	m := ducted(t, rand.New(rand.NewPCG(3, 8)), 60, 2, true, false)
	f := parse(t, "[demon ?] now EF (@s0 | @s20 | @s40)")
	exact := plan.Solve(t.Context(), m, f, allStates(m), false).Answers
	for looks := 0; ; looks += 1 + looks/4 {
		answers := plan.Solve(&countdown{t.Context(), looks}, m, f, allStates(m), false).Answers
		for s, a := range answers {
			if a.Lower > exact[s].Lower || a.Upper < exact[s].Upper {
				t.Fatalf("at %d after %d looks: %+v, but the answer is %+v", s, looks, a, exact[s])
			}
		}
		if slices.Equal(answers, exact) {
			return
		}
	}
}

func BenchmarkAllStatesWithSharedSwitches(b *testing.B) {
	for _, size := range []int{400, 4000} {
		text := "[demon ?] now EF (@s0"
		for s := 100; s < size; s += 100 {
			text += fmt.Sprint(" | @s", s)
		}
		f, err := logic.Parse(text + ")")
		if err != nil {
			b.Fatal(err)
		}
		m := ducted(b, rand.New(rand.NewPCG(1, 9)), size, 4, true, false)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				plan.Solve(b.Context(), m, f, allStates(m), false)
			}
		})
	}
}
