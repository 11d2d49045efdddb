package plan_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sabot/encode/plan"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/generate"
	"sabot/logic/modelio"
	"sabot/logic/verify"
)

var (
	seeds     = flag.Uint64("seeds", 4, "games of each family")
	firstSeed = flag.Uint64("seed", 0, "the first seed")
)

func allStates(m *logic.Model) []logic.State {
	states := make([]logic.State, m.NumStates())
	for s := range states {
		states[s] = logic.State(s)
	}
	return states
}

// numbersToTry returns the numbers on both sides of an answer's threshold.
func numbersToTry(f *logic.Formula, a plan.Answer) []logic.Cost {
	switch {
	case f.Question() == nil:
		return []logic.Cost{0}
	case a.Upper == logic.Inf:
		return []logic.Cost{0, logic.MaxCost}
	}
	return []logic.Cost{0, a.Upper - 1, a.Upper}
}

// checkProofs verifies a solution's proof of each verdict that its answers imply, and passes the verdict on.
func checkProofs(t *testing.T, m *logic.Model, f *logic.Formula, states []logic.State, each func(*logic.Formula, logic.State, logic.Verdict)) bool {
	t.Helper()
	solution := plan.Solve(t.Context(), m, f, states, true)
	if solution == nil {
		return false
	}
	if unproved := plan.Solve(t.Context(), m, f, states, false); !slices.Equal(unproved.Answers, solution.Answers) {
		t.Fatalf("%v: the answers are %v with proofs, and %v without", f, solution.Answers, unproved.Answers)
	}
	for i, a := range solution.Answers {
		if a.Verdict == logic.Unknown || a.Lower != a.Upper {
			t.Fatalf("%v at %d: no exact answer: %+v", f, states[i], a)
		}
		for _, number := range numbersToTry(f, a) {
			verdict := a.Verdict
			if f.Question() != nil && number >= a.Upper {
				verdict = logic.Holds + logic.Fails - verdict
			}
			each(logic.WithBudget(f, number), states[i], verdict)
			if number == 0 && f.Question() != nil && !f.Question().CountAsked {
				continue
			}
			proof := solution.Proof(number, states[i:i+1])
			if proof == nil || proof.Claims[0].Holds != (verdict == logic.Holds) {
				t.Fatalf("%v at %d with %v: the proof is %+v, want one of %v", f, states[i], number, proof, verdict)
			}
			if err := verify.Certificate(t.Context(), m, cert.New(m, proof)); err != nil {
				t.Fatalf("%v at %d with %v: %v", f, states[i], number, err)
			}
		}
	}
	return true
}

// Beyond brute force, the verifier is the second opinion: it accepts proofs on both sides only of the true threshold.
func TestLargerAnswersAreProved(t *testing.T) {
	formulas := map[string][]string{
		"cut":      {"<demon ?> X everywhere (owned -> AG !da)", "<demon ?> now atmost 8 (user & EF da)"},
		"hops":     {"<demon 3> now atmost ? (user & EF<=6 da)"},
		"patch":    {"<demon 5> now atmost ? (user & EF da)", "[demon 4] now atmost ? (user & AG !da)"},
		"exploits": {"<demon 9> now atmost ? EF goal"},
		"ducts": {"<demon ?> now (AG !@s3 & EF @s20)", "[demon ?] now everywhere EF @s0", "[demon 20] now atmost ? !EF @s0",
			"<demon ?> X AG<=3 !@s25", "<demon ?> now everywhere ((@s1 -> AG !(@s2 | @s9)) & (@s2 -> AG !@s9))"},
		"build": {"<angel ?> now [demon 2] now EF @s20", "<angel ?> now [demon 1] now atmost 2 !EF @s0", "<angel ?> now everywhere EF<=3 @s0",
			"<angel ?> now [demon 1] now everywhere EF<=14 @s0", "[demon ?] now everywhere EF<=12 @s0",
			"<angel 20> now atmost ? !EF<=2 @s0", "<angel ?> now everywhere E(!(@s1 | @s2 | @s3) U (@s0 | @s1 | @s2 | @s3 | @s9))"},
	}
	sizes := map[string]int{"exploits": 60, "ducts": 30, "build": 40}
	for _, family := range generate.Plans() {
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			m, f := game(t, family, cmp.Or(sizes[family.Name], 400), seed)
			for _, text := range append(formulas[family.Name], f.String()) {
				t.Run(fmt.Sprint(family.Name, seed, text), func(t *testing.T) {
					if !checkProofs(t, m, parse(t, text), []logic.State{m.Initial()}, func(*logic.Formula, logic.State, logic.Verdict) {}) {
						t.Error("it was declined")
					}
				})
			}
		}
	}
}

func game(t testing.TB, family generate.Family, size int, seed uint64) (*logic.Model, *logic.Formula) {
	t.Helper()
	g, err := family.Game(size, seed)
	if err != nil {
		t.Fatal(err)
	}
	return g.Model, g.Formula
}

// Without proofs, each state builds on those before it.
func TestAllStatesAgreeWithEachAlone(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 3))
		var parts logic.Parts
		for s := range logic.State(200) {
			parts.Names, parts.Edges = append(parts.Names, fmt.Sprint("s", s)), append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
			parts.RemovalCosts = append(parts.RemovalCosts, logic.Cost(int(seed%2)*(4+rng.IntN(9)))*logic.Unit)
			for range 2 + rng.IntN(3) {
				if to := (s + 190 + logic.State(rng.IntN(20))) % 200; to != s {
					parts.Edges = append(parts.Edges, logic.Edge{From: s, To: to, Cost: logic.Cost(1+rng.IntN(4)) * logic.Unit})
				}
			}
		}
		m, err := logic.NewModel(parts)
		if err != nil {
			t.Fatal(err)
		}
		f := parse(t, [...]string{"[demon ?] now EF @s0", "[demon 4] now EF @s0", "[demon ?] X EF (@s0 | @s90)"}[seed%3])
		for s, together := range plan.Solve(t.Context(), m, f, allStates(m), false).Answers {
			if alone := plan.Solve(t.Context(), m, f, []logic.State{logic.State(s)}, false).Answers[0]; together != alone {
				t.Fatalf("seed %d, state %d: %+v among all, and %+v alone", seed, s, together, alone)
			}
		}
	}
}

// The cheapest links that join all sites are a minimum spanning tree, which Prim's algorithm finds.
func TestJoiningAllSitesCostsASpanningTree(t *testing.T) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 2))
		n, parts := 5+rng.IntN(40), logic.Parts{Undirected: true, AbsentCost: logic.Inf}
		for s := range logic.State(n) {
			parts.Names, parts.Edges = append(parts.Names, fmt.Sprint("s", s)), append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
			for _, to := range rng.Perm(int(s))[:min(s, 3)] {
				parts.AddLink(logic.Edge{From: s, To: logic.State(to), Cost: logic.Cost(1+rng.IntN(20)) * logic.Unit, Absent: true})
			}
		}
		m, err := logic.NewModel(parts)
		if err != nil {
			t.Fatal(err)
		}
		var tree logic.Cost
		for joined := (map[logic.State]bool{0: true}); len(joined) < n; {
			next := logic.Edge{Cost: logic.Inf}
			for _, e := range m.Edges() {
				if joined[e.From] && !joined[e.To] && e.Cost < next.Cost {
					next = e
				}
			}
			joined[next.To], tree = true, tree+next.Cost
		}
		checkProofs(t, m, parse(t, "<angel ?> now everywhere EF @s0"), []logic.State{0}, func(f *logic.Formula, _ logic.State, v logic.Verdict) {
			if want := logic.VerdictOf(f.Quantifier.Angel.Budget >= tree); v != want {
				t.Errorf("seed %d: %v is %v, want %v", seed, f, v, want)
			}
		})
	}
}

func parse(t *testing.T, text string) *logic.Formula {
	t.Helper()
	f, err := logic.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// A countdown is a context that is done once it has been asked so often.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestSearchThatIsCutShortBracketsTheAnswerAndProvesItsPlan(t *testing.T) {
	plans := 0
	for _, family := range generate.Plans() {
		size := map[string]int{"exploits": 300, "ducts": 50, "build": 1000}[family.Name]
		m, f := game(t, family, cmp.Or(size, 1500), 1)
		states := []logic.State{m.Initial()}
		exact := plan.Solve(t.Context(), m, f, states, false).Answers[0]
		threshold := exact.Upper
		if threshold == logic.Inf && f.Question().CountAsked {
			threshold = 0
		}
		for looks := 0; ; looks += 1 + looks/2 {
			solution := plan.Solve(&countdown{t.Context(), looks}, m, f, states, true)
			a := solution.Answers[0]
			if a == exact {
				break
			}
			if a.Lower > threshold || a.Upper < threshold || a.Verdict != logic.Unknown && a.Verdict != exact.Verdict {
				t.Fatalf("%s after %d looks: %+v, but the answer is %+v", family.Name, looks, a, exact)
			}
			if number, planned := solution.Planned(states[0]); planned {
				plans++
				if err := verify.Certificate(t.Context(), m, cert.New(m, solution.Proof(number, states))); err != nil {
					t.Fatalf("%s after %d looks: %v", family.Name, looks, err)
				}
			}
		}
	}
	if plans < 5 {
		t.Errorf("only %d searches were cut short with a plan", plans)
	}
}

// The relaxation has no plan for long, so the first one takes nearly every link on offer.
func TestEarlyPlanTakesEachLinkOnce(t *testing.T) {
	families := generate.Plans()
	family := families[slices.IndexFunc(families, func(f generate.Family) bool { return f.Name == "build" })]
	m, _ := game(t, family, 300, 1)
	f := parse(t, "<angel ?> now [demon 1] now everywhere EF<=9 @s0")
	states := []logic.State{m.Initial()}
	for looks := 1 << 16; looks < 1<<20; looks *= 2 {
		solution := plan.Solve(&countdown{t.Context(), looks}, m, f, states, true)
		number, planned := solution.Planned(states[0])
		if !planned {
			continue
		}
		requireValid(t, m, solution.Proof(number, states))
		return
	}
	t.Error("there is no plan")
}

// The nested demon wins by two states, of which one is lost in any case.
func TestReplyThatRestsOnAConstantStateIsProved(t *testing.T) {
	m, err := logic.NewModel(logic.Parts{Names: []string{"hub", "a", "b"}, Edges: []logic.Edge{
		{From: 0, To: 0, Cost: logic.Inf}, {From: 1, To: 0, Cost: logic.Unit}, {From: 2, To: 2, Cost: logic.Inf},
		{From: 1, To: 0, Cost: 2 * logic.Unit, Absent: true},
	}})
	if err != nil {
		t.Fatal(err)
	}
	checkProofs(t, m, parse(t, "<angel ?> now [demon 1] now atmost 1 !EF @hub"), []logic.State{0}, func(f *logic.Formula, _ logic.State, v logic.Verdict) {
		if want := logic.VerdictOf(f.Quantifier.Angel.Budget >= 2*logic.Unit); v != want {
			t.Errorf("%v is %v, want %v", f, v, want)
		}
	})
}

func readDOT(t *testing.T, text string) *logic.Model {
	t.Helper()
	m, err := modelio.Read(strings.NewReader(text), modelio.DOT, modelio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// expectThreshold checks the proofs of a "?" for a budget at the initial state, and that it turns true there.
func expectThreshold(t *testing.T, m *logic.Model, formula string, threshold logic.Cost) {
	t.Helper()
	taken := checkProofs(t, m, parse(t, formula), []logic.State{m.Initial()}, func(f *logic.Formula, _ logic.State, v logic.Verdict) {
		budget := max(f.Quantifier.Demon.Budget, f.Quantifier.Angel.Budget)
		if want := logic.VerdictOf(budget >= threshold); v != want {
			t.Errorf("%v is %v, want %v", f, v, want)
		}
	})
	if !taken {
		t.Errorf("%s was declined", formula)
	}
}

// A probe that fails leaves a fact in the solver which the demands do not depend on.
func TestFactsThatProbesLeaveBehindGetTheirRows(t *testing.T) {
	m := readDOT(t, `graph { initial=a; b [atoms=p]; c [atoms=q]; f [atoms=q]
		c -- a; a -- c; d -- b [needs=duct]; b -- d [needs=duct]; b -- d
		a -- e [needs=duct]; e -- d; d -- e [needs=duct]; a -- d; f -- d }`)
	expectThreshold(t, m, "<demon ?> now (AG !p & EF q)", 2*logic.Unit)
}

// The refutation is found with every edge affordable, and checked with a budget for which some do not exist.
func TestRefutationMaySpeakOfAnEdgeBeyondTheBudget(t *testing.T) {
	m := readDOT(t, `digraph { initial=home; shop [atoms=p]; pit [atoms=q]
		home -> lane; pit -> lane; home -> pit [cost=5, absent=true]; pit -> shop [cost=1, absent=true]
		lane -> shop [cost=5, absent=true] }`)
	expectThreshold(t, m, "<angel ?> now (EF p & AG !q)", 5*logic.Unit)
	expectThreshold(t, m, "<angel ?> now (EF p & [demon 1] now AG !q)", 5*logic.Unit)
}

// With two sets to cut off, the cut around one of them fails, and is found again from state after state.
func TestAllStatesOfNetworksWithTwoTargets(t *testing.T) {
	f := parse(t, "<demon ?> now (AG !x & AG !y)")
	recipes := generate.Recipes()
	service := recipes[slices.IndexFunc(recipes, func(r generate.Recipe) bool { return r.Name == "service" })]
	for _, network := range generate.Networks() {
		family := service.On(network)
		m, _ := game(t, family, 100, 1)
		together := plan.Solve(t.Context(), m, f, allStates(m), false).Answers
		if proved := plan.Solve(t.Context(), m, f, allStates(m), true).Answers; !slices.Equal(together, proved) {
			t.Errorf("%s: the answers are %v with proofs, and %v without", family.Name, proved, together)
		}
	}
}

// Once the start is known to stay and not to be cut off, later flows may end behind its switch.
func TestFlowMayEndBehindTheSwitchOfAState(t *testing.T) {
	m := readDOT(t, `graph { initial=b; hub [atoms=q]; b [removal_cost=1]; c [removal_cost=20]
		b -- hub [cost=9]; c -- hub [cost=9]; d -- c [cost=2]; d -- b [cost=9] }`)
	expectThreshold(t, m, "<demon ?> now (!removed & somewhere AG !q)", 11*logic.Unit)
	checkProofs(t, m, parse(t, "<demon 2> now (!removed & somewhere AG !q)"), []logic.State{m.Initial()},
		func(f *logic.Formula, _ logic.State, v logic.Verdict) {
			if v != logic.Fails {
				t.Errorf("%v is %v", f, v)
			}
		})
}
