package sabot_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sabot"
	"sabot/internal/reference"
	"sabot/logic"
	"sabot/logic/generate"
	"sabot/logic/modelio"
)

func mustCheck(t testing.TB, m *logic.Model, formula string, options sabot.Options) sabot.Result {
	t.Helper()
	result, err := sabot.Check(t.Context(), m, formula, options)
	if err != nil {
		t.Fatal(err)
	}
	if result.Reason != nil || result.Plans != nil && result.Plans.Reason != nil {
		t.Fatalf("%s was cut short: %+v", formula, result)
	}
	return result
}

func TestReferenceListsOfPlans(t *testing.T) {
	for _, c := range reference.Plans(t) {
		result := mustCheck(t, c.Model, c.Formula.String(), sabot.Options{Plans: sabot.AllPlans, Why: true, Certify: true})
		var got, want []string
		for _, p := range result.Plans.Plans {
			got = append(got, fmt.Sprint(p.Value, " for ", p.Cost))
		}
		for _, p := range c.Plans {
			value, _ := logic.ParseCost(p.Value.String())
			cost, _ := logic.ParseCost(p.Cost.String())
			want = append(want, fmt.Sprint(value, " for ", cost))
		}
		if !slices.Equal(got, want) || !result.Plans.Complete {
			t.Errorf("%s: the plans are %q, want %q", c.Name, got, want)
		}
		if err := sabot.Verify(t.Context(), c.Model, result.Certificate); err != nil {
			t.Errorf("%s: %v", c.Name, err)
		}
	}
}

func TestWhyRefusesWhatIsNoPlan(t *testing.T) {
	m, err := modelio.Read(strings.NewReader(`digraph { initial=a; a -> b; b -> c [cost=inf]; c -> a }`), modelio.DOT,
		modelio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	checker, err := sabot.NewChecker(m, sabot.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, switches := range [][]logic.Switch{nil, {1}, {2}, {0, 0}, {-5}, {1 << 40}} {
		var changes []sabot.Change
		for _, x := range switches {
			changes = append(changes, sabot.Change{Switch: x})
		}
		if _, err := checker.Why(t.Context(), logic.MustParse("<demon ?> now AG !@c"), changes); err == nil {
			t.Errorf("%v is taken for a plan", switches)
		}
	}
}

const chokePoints = "<demon 1> now (everywhere (x -> !removed) & atmost ? (user & EF x))"

// withRemovableStates returns a model in which each state is a user and costs 1, and no edge can be cut.
func withRemovableStates(t testing.TB, parts logic.Parts) *logic.Model {
	t.Helper()
	parts.Edges = slices.DeleteFunc(parts.Edges, func(e logic.Edge) bool { return e.From == e.To })
	parts.RemovalCosts = slices.Repeat([]logic.Cost{logic.Unit}, len(parts.Names))
	for s := range logic.State(len(parts.Names)) {
		parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s})
		parts.Atoms["user"] = append(parts.Atoms["user"], s)
	}
	for i := range parts.Edges {
		parts.Edges[i].Cost = logic.Inf
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// unevenGraph has edges from each state to earlier ones, and a few back. A quarter of the states have just one, which
// makes choke points.
func unevenGraph(t testing.TB, states, edges int) *logic.Model {
	rng := rand.New(rand.NewPCG(1, 1))
	parts := logic.Parts{Atoms: map[string][]logic.State{"x": {0}}, Names: []string{"s0"}}
	for s := 1; s < states; s++ {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		parts.Edges = append(parts.Edges, logic.Edge{From: logic.State(s), To: logic.State(rng.IntN(s))})
	}
	for len(parts.Edges) < edges {
		from := rng.IntN(states)
		if from%4 != 0 {
			parts.Edges = append(parts.Edges, logic.Edge{From: logic.State(from), To: logic.State(rng.IntN(states))})
		}
	}
	return withRemovableStates(t, parts)
}

func serviceNetwork(t testing.TB, network generate.Network, size int) *logic.Model {
	recipes := generate.Recipes()
	service := recipes[slices.IndexFunc(recipes, func(r generate.Recipe) bool { return r.Name == "service" })]
	game, err := service.On(network).Game(size, 1)
	if err != nil {
		t.Fatal(err)
	}
	return withRemovableStates(t, game.Model.Parts())
}

// usersLeftWithoutEach removes each state but x in turn, and returns how many states then reach x, the fewest first.
func usersLeftWithoutEach(m *logic.Model) (counts []logic.Cost) {
	targets, _ := m.Atom("x")
	into := make([][]logic.State, m.NumStates())
	for _, e := range m.Edges() {
		into[e.To] = append(into[e.To], e.From)
	}
	for removed := range logic.State(m.NumStates()) {
		if slices.Contains(targets, removed) {
			continue
		}
		reached := slices.Clone(targets)
		seen := map[logic.State]bool{removed: true}
		for _, s := range targets {
			seen[s] = true
		}
		for i := 0; i < len(reached); i++ {
			for _, s := range into[reached[i]] {
				if !seen[s] {
					seen[s] = true
					reached = append(reached, s)
				}
			}
		}
		counts = append(counts, logic.Cost(len(reached))*logic.Unit)
	}
	slices.Sort(counts)
	return counts
}

func TestChokePointsAreRankedAndProved(t *testing.T) {
	models := []*logic.Model{unevenGraph(t, 300, 400), unevenGraph(t, 300, 2400)}
	for _, network := range generate.Networks() {
		models = append(models, serviceNetwork(t, network, 200))
	}
	for i, m := range models {
		result := mustCheck(t, m, chokePoints, sabot.Options{Plans: 100, Certify: true})
		var got []logic.Cost
		for _, p := range result.Plans.Plans {
			got = append(got, p.Value)
		}
		want := usersLeftWithoutEach(m)[:100]
		if !slices.Equal(got, want) || result.Threshold.Budget != want[0] {
			t.Errorf("model %d: ? is %v, and the plans leave %v, want %v", i, result.Threshold.Budget, got, want)
		}
		if err := sabot.Verify(t.Context(), m, result.Certificate); err != nil {
			t.Errorf("model %d: %v", i, err)
		}
	}
}

func benchmarkCheck(b *testing.B, name string, m *logic.Model, formula string, options sabot.Options) {
	b.Run(name, func(b *testing.B) {
		options.Jobs = 1
		var result sabot.Result
		for b.Loop() {
			result = mustCheck(b, m, formula, options)
		}
		if result.Plans != nil {
			b.ReportMetric(float64(len(result.Plans.Plans[0].Changes)), "changes")
		}
	})
}

// BenchmarkChokePoints ranks the states whose removal cuts off the most. The target for 50,000 states is a tenth of the
// time of NetworkX's immediate_dominators.
func BenchmarkChokePoints(b *testing.B) {
	large := unevenGraph(b, 50_000, 400_000)
	benchmarkCheck(b, "50000/ten", large, chokePoints, sabot.Options{Plans: 10})
	benchmarkCheck(b, "50000/proved", large, chokePoints, sabot.Options{Certify: true})
	for _, network := range generate.Networks() {
		m := serviceNetwork(b, network, 1000)
		benchmarkCheck(b, network.Name+"-service/worst", m, chokePoints, sabot.Options{})
		benchmarkCheck(b, network.Name+"-service/proved", m, chokePoints, sabot.Options{Certify: true})
	}
}

// linkedRing returns a ring of links that cost 1, with so many random chords, and the ends of each link.
func linkedRing(rng *rand.Rand, size, chords int) (*logic.Model, []logic.Pair) {
	parts := logic.Parts{Undirected: true}
	var links []logic.Pair
	for s := range size {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		links = append(links, logic.Pair{From: logic.State(s), To: logic.State((s + 1) % size)})
	}
	for _, s := range rng.Perm(size)[:chords] {
		links = append(links, logic.Pair{From: logic.State(s), To: logic.State((s + 2 + rng.IntN(2)) % size)})
	}
	for i, l := range links {
		parts.Edges = append(parts.Edges,
			logic.Edge{From: l.From, To: l.To, Cost: logic.Unit, Link: true, ID: int32(i + 1)},
			logic.Edge{From: l.To, To: l.From, Cost: logic.Unit, Link: true, ID: int32(i + 1)})
	}
	return must(logic.NewModel(parts)), links
}

// A plan that splits a network, and needs all its cuts, has the links between two connected sides.
func TestAllSplitsAreListed(t *testing.T) {
	const size = 10
	for seed := range uint64(10) {
		m, links := linkedRing(rand.New(rand.NewPCG(seed, 3)), size, int(seed%5))
		isConnected := func(side uint) bool {
			reached := side & -side
			for range size {
				for _, l := range links {
					ends := uint(1)<<l.From | 1<<l.To
					if ends&side == ends && ends&reached != 0 {
						reached |= ends
					}
				}
			}
			return reached == side
		}
		var want, got []int
		for side := uint(1); side < 1<<(size-1); side++ {
			isInside := func(l logic.Pair) bool { return side>>l.From&1 == side>>l.To&1 }
			cuts := len(slices.DeleteFunc(slices.Clone(links), isInside))
			if cuts <= 3 && isConnected(side) && isConnected(1<<size-1-side) {
				want = append(want, cuts)
			}
		}
		slices.Sort(want)
		for _, p := range mustCheck(t, m, "[demon 3] now connected true", sabot.Options{Plans: sabot.AllPlans}).Plans.Plans {
			got = append(got, len(p.Changes))
		}
		if !slices.Equal(got, want) {
			t.Errorf("seed %d: the plans have %v cuts, want %v", seed, got, want)
		}
	}
}

// BenchmarkAllPlans lists the ways to split a ring by two cuts. There is one for each two of its links.
func BenchmarkAllPlans(b *testing.B) {
	for _, size := range []int{20, 60} {
		m, _ := linkedRing(rand.New(rand.NewPCG(1, 3)), size, 0)
		benchmarkCheck(b, fmt.Sprint(size), m, "[demon 2] now connected true", sabot.Options{Plans: sabot.AllPlans})
	}
}

// twoHalves has two random graphs of so many states and five edges from each, and some cheap edges from the first to
// the second. A tenth of the first is owned, and some targets in the second are da.
func twoHalves(t testing.TB, half, crossings, targets int) *logic.Model {
	rng := rand.New(rand.NewPCG(1, 2))
	parts := logic.Parts{Atoms: map[string][]logic.State{}}
	add := func(from, to, cost int) {
		e := logic.Edge{From: logic.State(from), To: logic.State(to), Cost: logic.Cost(cost) * logic.Unit}
		parts.Edges = append(parts.Edges, e)
	}
	for s := range 2 * half {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		for range 5 {
			add(s, s/half*half+rng.IntN(half), 3+rng.IntN(7))
		}
	}
	for range crossings {
		add(rng.IntN(half), half+rng.IntN(half), 1+rng.IntN(2))
	}
	for s := range logic.State(half / 10) {
		parts.Atoms["owned"] = append(parts.Atoms["owned"], s)
	}
	for s := range logic.State(targets) {
		parts.Atoms["da"] = append(parts.Atoms["da"], logic.State(half)+s)
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// BenchmarkWhy times the reasons for plain cuts of about 3,000 changes. The target is ten times the check.
func BenchmarkWhy(b *testing.B) {
	families := generate.Plans()
	cut := families[slices.IndexFunc(families, func(f generate.Family) bool { return f.Name == "cut" })]
	compare := func(name string, m *logic.Model) {
		const formula = "<demon ?> now everywhere (owned -> AG !da)"
		benchmarkCheck(b, name+"/check", m, formula, sabot.Options{})
		benchmarkCheck(b, name+"/why", m, formula, sabot.Options{Why: true})
	}
	compare("halves-10000", twoHalves(b, 5000, 3000, 500))
	compare("halves-100000", twoHalves(b, 50_000, 3000, 500))
	game, err := cut.Game(1_000_000, 1)
	if err != nil {
		b.Fatal(err)
	}
	compare("directory-1000000", game.Model)
}
