package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/encode/plan"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/generate"
	"sabot/logic/verify"
)

// linked returns a network with links for its arcs. With removal, each state fails for 1.
func linked(t testing.TB, name string, size int, removal bool) *logic.Model {
	t.Helper()
	networks := generate.Networks()
	network := networks[slices.IndexFunc(networks, func(n generate.Network) bool { return n.Name == name })]
	g, err := generate.Recipes()[0].On(network).Game(size, 1)
	if err != nil {
		t.Fatal(err)
	}
	parts := logic.Parts{Names: g.Model.Parts().Names, Undirected: true}
	for _, e := range g.Model.Edges() {
		if e.From <= e.To {
			parts.AddLink(e)
		}
	}
	if removal {
		parts.RemovalCosts = slices.Repeat([]logic.Cost{logic.Unit}, len(parts.Names))
	}
	return build(t, parts)
}

func build(t testing.TB, parts logic.Parts) *logic.Model {
	t.Helper()
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// withSafeHub returns a model in which one state cannot be removed, as the formulas with a hub need.
func withSafeHub(t testing.TB, m *logic.Model, hub int) *logic.Model {
	parts := m.Parts()
	if parts.RemovalCosts != nil {
		parts.RemovalCosts[hub] = 0
	}
	return build(t, parts)
}

func planModel(t testing.TB, family string, size int, seed uint64) *logic.Model {
	families := generate.Plans()
	m, _ := game(t, families[slices.IndexFunc(families, func(f generate.Family) bool { return f.Name == family })], size, seed)
	return m
}

// offers returns the family "build", in which one state in five is an office. Unless kept, its links are on offer too.
func offers(t testing.TB, size int, seed uint64, kept, removal bool) *logic.Model {
	parts := planModel(t, "build", size, seed).Parts()
	parts.Atoms = map[string][]logic.State{}
	rng := rand.New(rand.NewPCG(seed, 0))
	for i := range parts.AddCosts {
		if !kept {
			parts.AddCosts[i] += logic.Cost(1+rng.IntN(9)) * logic.Unit
		}
	}
	for i := range parts.Edges {
		parts.Edges[i].Absent = parts.Edges[i].Absent || !kept
	}
	for s := range logic.State(size) {
		parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
		if s%5 == 0 {
			parts.Atoms["office"] = append(parts.Atoms["office"], s)
		}
	}
	if removal {
		parts.RemovalCosts = slices.Repeat([]logic.Cost{logic.Unit}, size)
	}
	return build(t, parts)
}

// Beyond brute force, the second opinions are the verifier, and the formula with a hub, tried with each hub.
func TestConnectedIsTheWorstOfAllHubs(t *testing.T) {
	threshold := func(m *logic.Model, formula string) logic.Cost {
		return plan.Solve(t.Context(), m, parse(t, formula), []logic.State{0}, false).Answers[0].Upper
	}
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 5))
		parts := logic.Parts{Undirected: seed%2 == 0}
		price := func(most int) logic.Cost { return logic.Cost(1+rng.IntN(most)) * logic.Unit }
		const states = 24
		for s := range logic.State(states) {
			parts.Names = append(parts.Names, fmt.Sprint("s", s))
			parts.RemovalCosts = append(parts.RemovalCosts, price(3))
			parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
			for _, step := range [...]int{0, 1 + rng.IntN(3), 1 + rng.IntN(20)} {
				e := logic.Edge{From: s, To: (s + 1 + logic.State(step)) % states, Cost: price(5)}
				if parts.Undirected {
					parts.AddLink(e)
				} else {
					parts.Edges = append(parts.Edges, e)
				}
			}
		}
		m := build(t, parts)
		want := logic.Inf
		for hub := range states {
			formula := fmt.Sprintf("[demon ?] now everywhere (removed | EF @s%d)", hub)
			want = min(want, threshold(withSafeHub(t, m, hub), formula))
		}
		expectThreshold(t, m, "<demon ?> now !connected !removed", want)
	}
}

func TestQuestionsOfAnOperatorAreTakenAndProved(t *testing.T) {
	withDemand := offers(t, 60, 1, true, true).Parts()
	demand := make([][]string, 60)
	for s := range demand {
		demand[s] = []string{fmt.Sprint(s%7, ".25")}
	}
	withDemand.StateAttributes = logic.Table{"demand": demand}
	for formula, m := range map[string]*logic.Model{
		"[demon ?] now connected !removed":               linked(t, "scalefree", 300, true),
		"<angel ?> now [demon 2] now connected !removed": offers(t, 40, 1, true, true),
		"<angel ?> now connected office":                 offers(t, 100, 1, false, false),
		"[demon 2] now atmost ? by demand !EF @s0":       build(t, withDemand),
	} {
		if !checkProofs(t, m, parse(t, formula), []logic.State{0}, func(*logic.Formula, logic.State, logic.Verdict) {}) {
			t.Errorf("%s was declined", formula)
		}
	}
}

// A row names the two members that it parts. They say nothing of a count in the operand.
func TestMembersThatACountDecides(t *testing.T) {
	m := readDOT(t, `digraph { initial=a; a -> b [absent=true]; b -> a; b -> x; x [atoms=p]; x -> x }`)
	expectThreshold(t, m, "<angel ?> now connected (!p & somewhere (p & EF p))", logic.Unit)
}

// BenchmarkConnected puts each question beside the formula with a hub. With proofs, it also verifies them.
func BenchmarkConnected(b *testing.B) {
	const links, linksByHub = "[demon ?] now connected true", "[demon ?] now everywhere EF @s0"
	compare := func(name string, m *logic.Model, connected, hub string) {
		for _, proves := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/proves=%v/connected", name, proves), func(b *testing.B) { solve(b, m, connected, proves) })
			b.Run(fmt.Sprintf("%s/proves=%v/hub", name, proves), func(b *testing.B) { solve(b, withSafeHub(b, m, 0), hub, proves) })
		}
	}
	for _, network := range []string{"grid", "ring", "geo", "scalefree"} {
		compare(network+"2000/links", linked(b, network, 2000, false), links, linksByHub)
		compare(network+"2000/sites", linked(b, network, 2000, true),
			"[demon ?] now connected !removed", "[demon ?] now everywhere (removed | EF @s0)")
	}
	for _, network := range []string{"grid", "scalefree"} { // on the others, a hub would take minutes
		compare(network+"50000/links", linked(b, network, 50000, false), links, linksByHub)
	}
	const size = 200
	for seed := range uint64(4) {
		compare(fmt.Sprint("ducts", seed, "/links"), planModel(b, "ducts", size, seed), links, linksByHub)
		compare(fmt.Sprint("join", seed, "/offices"), offers(b, size, seed, false, false),
			"<angel ?> now connected office", "<angel ?> now everywhere (office -> EF @s0)")
		compare(fmt.Sprint("build", seed, "/links"), offers(b, size, seed, true, false),
			"<angel ?> now [demon 1] now connected true", "<angel ?> now [demon 1] now everywhere EF @s0")
		compare(fmt.Sprint("build", seed, "/sites"), offers(b, size, seed, true, true),
			"<angel ?> now [demon 2] now connected !removed", "<angel ?> now [demon 2] now everywhere (removed | EF @s0)")
	}
}

func solve(b *testing.B, m *logic.Model, formula string, proves bool) {
	f := logic.MustParse(formula)
	states := []logic.State{0}
	for b.Loop() {
		solution := plan.Solve(b.Context(), m, f, states, proves)
		threshold := min(solution.Answers[0].Upper, logic.MaxCost)
		b.ReportMetric(float64(threshold/logic.Unit), "answer")
		if !proves {
			continue
		}
		proofs := cert.New(m, solution.Proof(threshold-1, states), solution.Proof(threshold, states))
		if err := verify.Certificate(b.Context(), m, proofs); err != nil {
			b.Fatal(err)
		}
	}
}
