package plan_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"sabot/encode/plan"
	"sabot/internal/work"
	"sabot/logic"
)

// field returns a square grid of links on offer, in which about one state in twelve is a site.
func field(t *testing.T, side int, seed uint64) *logic.Model {
	rng := rand.New(rand.NewPCG(seed, 11))
	parts := logic.Parts{Undirected: true, AbsentCost: logic.Inf, Atoms: map[string][]logic.State{}}
	link := func(from, to int) {
		cost := logic.Cost(1+rng.IntN(9)) * logic.Unit
		parts.AddLink(logic.Edge{From: logic.State(from), To: logic.State(to), Cost: cost, Absent: true})
	}
	for s := range side * side {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		parts.Edges = append(parts.Edges, logic.Edge{From: logic.State(s), To: logic.State(s), Cost: logic.Inf})
		if rng.IntN(12) == 0 {
			parts.Atoms["site"] = append(parts.Atoms["site"], logic.State(s))
		}
		if s%side > 0 {
			link(s-1, s)
		}
		if s >= side {
			link(s-side, s)
		}
	}
	return build(t, parts)
}

// answerSoon returns the answer at the first state after a fixed amount of work, nominally a fifth of a second.
func answerSoon(t *testing.T, m *logic.Model, formula string) (a plan.Answer) {
	meter := work.New(t.Context())
	meter.Within(200e6, func() { a = plan.SolveUnder(meter, m, parse(t, formula), []logic.State{0}, false).Answers[0] })
	return a
}

// A tree for some of the sites shows what a budget can buy at least.
func TestEarlyPlanOfACountJoinsWhatTheBudgetAffords(t *testing.T) {
	for seed := range uint64(2) {
		parts := field(t, 20, seed).Parts()
		sites := parts.Atoms["site"]
		for _, left := range [...]int{0, len(sites) / 2} {
			parts.Atoms["some"] = sites[:len(sites)-left]
			m := build(t, parts)
			budget := answerSoon(t, m, "<angel ?> now everywhere (some -> EF @s0)").Upper + 2*logic.Unit
			a := answerSoon(t, m, fmt.Sprintf("<angel %v> now atmost ? (site & !EF @s0)", budget))
			if a.Verdict != logic.Holds && a.Upper > logic.Cost(left)*logic.Unit {
				t.Errorf("seed %d: %+v, but %v leaves out only %d sites", seed, a, budget, left)
			}
		}
	}
}

func TestBoundOnTheStepsKeepsTheLowerBoundWithoutIt(t *testing.T) {
	m := field(t, 20, 1)
	want := answerSoon(t, m, "<angel ?> now everywhere (site -> EF @s0)")
	got := answerSoon(t, m, "<angel ?> now everywhere (site -> EF<=150 @s0)")
	if want.Lower != want.Upper || got != want {
		t.Errorf("with a loose bound it is %+v, and without %+v", got, want)
	}
	got = answerSoon(t, m, "<angel ?> now everywhere (site -> EF<=38 @s0)")
	if got.Lower < want.Lower-want.Lower/100 { // it has yet to branch
		t.Errorf("with a tight bound it is %+v, and without %+v", got, want)
	}
}

// The verifier is the second opinion, also where the trees see only a part of the operand.
func TestCountsOfStatesJoinedAreProved(t *testing.T) {
	operands := []string{
		"atmost ? (start & !EF end)",
		"atmost ? (!EF<=2 end)",
		"(EF z & atmost ? (start & !E(!bad U end)))",
		"(connected (end | z) & atmost ? (start & !(EF end & EF bad)))",
		"!atmost ? (start & EF end)",
	}
	taken := uint64(0)
	cases := 10 * *seeds
	for seed := *firstSeed; seed < *firstSeed+cases; seed++ {
		rng := rand.New(rand.NewPCG(seed, 12))
		parts := roughTerrain(rng)
		budget := parts.Switches[0].Cost * logic.Cost(2+rng.IntN(4))
		f := parse(t, fmt.Sprintf("<angel %v> now %s", budget, operands[seed%uint64(len(operands))]))
		if checkProofs(t, build(t, parts), f, []logic.State{0, 3}, func(*logic.Formula, logic.State, logic.Verdict) {}) {
			taken++
		}
	}
	if 2*taken < cases {
		t.Errorf("only %d of %d questions were taken", taken, cases)
	}
}
