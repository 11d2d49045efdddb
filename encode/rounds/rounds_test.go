package rounds

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/encode/internal/sheet"
	"sabot/internal/limit"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/logic/verify"
)

var cases = flag.Int("cases", 1500, "random cases in each property test")

// testHeuristics adds to the real ones, with fewer rehearsals, some that take the paths which tiny games seldom need.
var testHeuristics = []heuristics{
	tuning[Induction],
	tuning[Deepening],
	tuning[Blockade],
	{restart: 40, shortcutShare: 10, patience: 2000, flowAfter: 8, rehearsals: 1, annealing: 2000},
	{restart: 1, shortcutShare: noShortcuts, patience: 2000},
	{restart: 1, shortcutShare: noShortcuts, patience: -1, flowAfter: 1 << 30},
	{restart: 40, shortcutShare: 1000, patience: -1},
}

func newEngine(m *logic.Model, certify bool, h heuristics) *Engine {
	e := New(m, Options{MaxDepth: -1, Certify: certify})
	e.tuning[Induction] = h
	return e
}

// searchNarrowed returns the verdicts of a narrowed search on its own, or nil if none suits the formula.
func searchNarrowed(t *testing.T, e *Engine, f *logic.Formula, states []logic.State) []logic.Outcome {
	t.Helper()
	var err error
	e.checked, err = e.Ask(f, states)
	if err != nil {
		t.Fatal(err)
	}
	if !e.checked.Suits(Narrowing) {
		return nil
	}
	answers := sheet.New(len(states), nil)
	err = e.checked.Search(work.New(t.Context()), Narrowing, answers)
	if (err == nil) != answers.IsComplete() {
		t.Fatalf("%v has the outcomes %v, and the error %v", f, answers.Outcomes(), err)
	}
	return answers.Outcomes()
}

func allStates(m *logic.Model) []logic.State {
	states := make([]logic.State, m.NumStates())
	for s := range states {
		states[s] = logic.State(s)
	}
	return states
}

type engine interface {
	Check(context.Context, *logic.Formula, []logic.State) ([]logic.Outcome, error)
}

func verdicts(t testing.TB, e engine, f *logic.Formula, states []logic.State) (verdicts []logic.Verdict) {
	t.Helper()
	outcomes, err := e.Check(context.Background(), f, states)
	if err != nil {
		t.Fatalf("%v: %v", f, err)
	}
	for _, o := range outcomes {
		verdicts = append(verdicts, o.Verdict)
	}
	return verdicts
}

// flow stands for a lost round with shares.
const flow cert.Rule = "flow"

// certify has the verifier check the engine's last verdicts, and counts the rules that they rest on.
func certify(t *testing.T, e *Engine, name string, used map[cert.Rule]int) {
	t.Helper()
	m := e.arena.Model()
	proofs, err := e.Proofs(context.Background())
	if err == nil {
		err = verify.Certificate(context.Background(), m, cert.New(m, proofs...))
	}
	if err != nil {
		t.Fatalf("%s: %v: %v", name, e.checked.formula, err)
	}
	for _, proof := range proofs {
		for _, l := range proof.Lemmas {
			used[l.Rule]++
			if slices.ContainsFunc(l.Replies, func(r cert.Reply) bool { return r.Share != "" }) {
				used[flow]++
			}
		}
	}
}

// agree compares each of the heuristics with the explicit engine, and returns how often each rule was used.
func agree(t *testing.T, n int, draw func(seed uint64) (*logic.Model, *logic.Formula)) map[cert.Rule]int {
	used := map[cert.Rule]int{}
	for seed := range uint64(n) {
		m, f := draw(seed)
		oracle := explicit.New(m)
		if _, err := oracle.Check(context.Background(), f, allStates(m)); errors.Is(err, limit.ErrTooLarge) {
			continue
		}
		want := verdicts(t, oracle, f, allStates(m))
		for _, h := range testHeuristics {
			e, name := newEngine(m, true, h), fmt.Sprintf("seed %d, %+v", seed, h)
			if got := verdicts(t, e, f, allStates(m)); !slices.Equal(got, want) {
				t.Fatalf("%s: %v is %v, want %v", name, f, got, want)
			}
			certify(t, e, name, used)
		}
	}
	return used
}

func TestNestedFormulasAgreeWithTheExplicitEngine(t *testing.T) {
	agree(t, *cases/2, func(seed uint64) (*logic.Model, *logic.Formula) {
		return generate.Random(seed, generate.RandomOptions{Depth: 1 + int(seed%3)})
	})
}

// randomGame draws a sparse model with few goal states, and one of the questions that the shortcuts are made for.
// About one pair in "cheap" costs little; nobody affords the others.
func randomGame(seed uint64, states int, cheap float64) (*logic.Model, *logic.Formula) {
	r := rand.New(rand.NewPCG(seed, 1))
	parts := logic.Parts{Atoms: map[string][]logic.State{"x": {logic.State(states - 1)}, "y": {logic.State(r.IntN(states))}}, AbsentCost: logic.Inf}
	for s := range logic.State(states) {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		for i, t := range r.Perm(states)[:1+r.IntN(4)] {
			cost := 9 * logic.Unit
			if r.Float64() < cheap {
				cost = logic.Cost(1+r.IntN(2)) * logic.Unit
			}
			parts.Edges = append(parts.Edges, logic.Edge{From: s, To: logic.State(t), Cost: cost, Absent: i > 1 && r.IntN(2) == 0})
		}
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		panic(err)
	}
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	team := pick("<demon 1>", "<demon 2>", "<demon 3>", "<demon 2 vs angel 1>", "<angel 2, demon 2>", "<angel 2 vs demon 1>", "<vs demon 1>", "<angel 2>")
	path := pick("G !x", "F x", "(!y U x)", "(y R !x)", "G (!x & EF y)", "G EF y", "F<=3 x", "F<=9 x", "G<=4 !x", "F (y & AG !x)", "G (x -> EX EX y)")
	return m, logic.MustParse(team + path)
}

func TestShortcutsAgreeWithTheExplicitEngine(t *testing.T) {
	used := agree(t, *cases, func(seed uint64) (*logic.Model, *logic.Formula) { return randomGame(seed, 5, 0.55) })
	for _, rule := range []cert.Rule{cert.Round, cert.Invariant, cert.Attractor, cert.Trap, cert.Escape, cert.Pursuit} {
		if used[rule] == 0 {
			t.Errorf("no case rests on a %s", rule)
		}
	}
}

// Games too large for the explicit engine have the verifier as their second opinion.
func TestLargerGamesHaveValidCertificates(t *testing.T) {
	for seed := range uint64(*cases / 5) {
		m, f := randomGame(seed, 9, 0.9)
		e := newEngine(m, true, testHeuristics[seed%uint64(len(testHeuristics))])
		e.tuning[Deepening] = tuning[Induction] // finishes what the odd heuristics leave
		answers := searchWithin(t, e, f, 100_000)
		if err := e.checked.Search(work.New(t.Context()), Deepening, answers); err != nil || !answers.IsComplete() {
			t.Fatalf("seed %d: %v has the outcomes %v, and the error %v", seed, f, answers.Outcomes(), err)
		}
		certify(t, e, fmt.Sprint("seed ", seed), map[cert.Rule]int{})
	}
}

// Large models are labelled in two directions. The verifier works out every state's verdict again, in its own way.
func TestLargeLabellingsHaveValidCertificates(t *testing.T) {
	m, _ := familyGame(t, "network", 5000, 1)
	for _, text := range []string{
		"EF<=3 bad", "EF<=6 @s7", "A(!@s9 U EF<=2 bad)", "<obstruct 2> G !bad", "<obstruct 2> G<=2 !bad", "<obstruct 4> F<=5 bad",
		"<demon 9> F bad", "<demon 9> F<=40 bad",
	} {
		e := newEngine(m, true, tuning[Induction])
		verdicts(t, e, logic.MustParse(text), allStates(m))
		certify(t, e, text, map[cert.Rule]int{})
	}
}

// Pseudo-Boolean lemmas are checked on fans with random costs, some of whose handles can be cut.
func TestCountingLemmasAgreeWithTheExplicitEngine(t *testing.T) {
	used := agree(t, *cases/10, func(seed uint64) (*logic.Model, *logic.Formula) {
		r := rand.New(rand.NewPCG(seed, 2))
		hub := logic.State(1 + r.IntN(4))
		tips := logic.State(5 + r.IntN(3))
		parts := logic.Parts{Atoms: map[string][]logic.State{"x": {hub + 1}}}
		edge := func(s, t logic.State, cost int) {
			parts.Edges = append(parts.Edges, logic.Edge{From: s, To: t, Cost: logic.Cost(cost) * logic.Unit})
		}
		for s := range hub + tips + 1 {
			switch parts.Names = append(parts.Names, fmt.Sprint("s", s)); {
			case s > hub:
				edge(hub, s, 1+r.IntN(2))
				edge(s, s, 1)
			case s < hub:
				if edge(s, s+1, 9); s+1 < hub && r.IntN(2) == 0 {
					edge(s, hub, 1+r.IntN(3))
				}
			}
		}
		m, err := logic.NewModel(parts)
		if err != nil {
			t.Fatal(err)
		}
		return m, logic.MustParse([]string{"<demon 2> F x", "<demon 2> F<=4 x", "EX <demon 2> F x", "<demon 1> X <demon 2> F x"}[seed%4])
	})
	if used[cert.Instance] == 0 {
		t.Error("no case rests on a pseudo-Boolean lemma")
	}
}

// Several states are violations here, so that a state's edges to them are interchangeable.
func TestGamesWithInterchangeableEdgesAgreeWithTheExplicitEngine(t *testing.T) {
	agree(t, *cases/75, func(seed uint64) (*logic.Model, *logic.Formula) {
		const inner, targets = 4, 4
		r := rand.New(rand.NewPCG(seed, 4))
		parts := logic.Parts{Atoms: map[string][]logic.State{}}
		for s := range logic.State(inner + targets) {
			parts.Names = append(parts.Names, fmt.Sprint("s", s))
			parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
			if s >= inner {
				parts.Atoms["x"] = append(parts.Atoms["x"], s)
				continue
			}
			for next := s + 1; next < inner+targets; next++ {
				if r.IntN(3) > 0 && (s > 0 || next < inner) {
					cost := logic.Cost(1+r.IntN(8)/7) * logic.Unit
					parts.Edges = append(parts.Edges, logic.Edge{From: s, To: next, Cost: cost})
				}
			}
		}
		m, err := logic.NewModel(parts)
		if err != nil {
			t.Fatal(err)
		}
		formulas := []string{"<demon 2> G !x", "<demon 2> G<=3 !x", "<demon 1> X <demon 2> G !x", "<demon 3> G !x"}
		return m, logic.MustParse(formulas[seed%4])
	})
}

func TestFlowsAgreeWithTheExplicitEngine(t *testing.T) {
	operands := []string{"AG !x", "A(y R !x)", "(AG !x & EF y)", "EX <demon 2> X AG !x"}
	used := agree(t, *cases/2, func(seed uint64) (*logic.Model, *logic.Formula) {
		m, f := randomGame(seed, 5, 0.7)
		return m, logic.MustParse(f.Quantifier.String() + " X " + operands[seed%4])
	})
	if used[flow] == 0 {
		t.Error("no case rests on a flow")
	}
}

// Layers of width n, each joined to the next by all pairs, have a cut of n*n edges between any two, and no smaller one.
func TestAOneRoundCutTakesPolynomialWork(t *testing.T) {
	const width, layers = 12, 4
	parts := logic.Parts{Atoms: map[string][]logic.State{}, Names: []string{"start"}}
	for s := range logic.State(1 + width*layers) {
		parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
		next, cost := 1+(s+width-1)/width*width, logic.Unit
		if s == 0 {
			cost = logic.Inf
		} else {
			parts.Names = append(parts.Names, fmt.Sprint("s", s))
		}
		if next > width*layers {
			parts.Atoms["x"] = append(parts.Atoms["x"], s)
			continue
		}
		for i := range logic.State(width) {
			parts.Edges = append(parts.Edges, logic.Edge{From: s, To: next + i, Cost: cost})
		}
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	for budget, want := range map[int]logic.Verdict{width*width - 1: logic.Fails, width * width: logic.Holds} {
		e := newEngine(m, true, tuning[Induction])
		f := logic.MustParse(fmt.Sprintf("<demon %d> X AG !x", budget))
		if got := verdicts(t, e, f, []logic.State{0})[0]; got != want || e.searches[0].board.Spent() > 100*int64(len(parts.Edges)) {
			t.Errorf("%v is %v after %d work, want %v", f, got, e.searches[0].board.Spent(), want)
		}
		certify(t, e, f.String(), map[cert.Rule]int{})
	}
}

// A narrowed search has no say where it fails, so it is run here on its own.
func TestNarrowedAngelsAgreeWithTheExplicitEngine(t *testing.T) {
	found := map[logic.Verdict]int{}
	for seed := range uint64(*cases) {
		m, f := generate.Random(seed, generate.RandomOptions{States: 3, Depth: 1 + int(seed%2), Logic: generate.SUL})
		parts := m.Parts()
		parts.AbsentCost = logic.Unit
		m, err := logic.NewModel(parts)
		if err != nil {
			t.Fatal(err)
		}
		e := newEngine(m, true, tuning[Induction])
		outcomes := searchNarrowed(t, e, f, []logic.State{0})
		if outcomes == nil {
			continue
		}
		got := outcomes[0].Verdict
		if found[got]++; got == logic.Unknown {
			continue
		}
		if want := verdicts(t, explicit.New(m), f, []logic.State{0})[0]; got != want {
			t.Fatalf("seed %d: %v is %v, want %v", seed, f, got, want)
		}
		certify(t, e, fmt.Sprint("seed ", seed), map[cert.Rule]int{})
	}
	if len(found) < 3 {
		t.Errorf("the narrowed searches gave %v", found)
	}
}

func TestAnAngelWhoAffordsEveryPairOfALargeModel(t *testing.T) {
	m, _ := familyGame(t, "network", 300, 1)
	parts := m.Parts()
	parts.AbsentCost = logic.Unit
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	e := New(m, Options{MaxDepth: -1, Certify: true})
	if got := searchNarrowed(t, e, logic.MustParse("<angel 2> G (bad -> EX @s0)"), []logic.State{0}); got[0].Verdict != logic.Holds {
		t.Fatalf("got %v", got)
	}
	if e.checked.decisions[0].search.board.Powers.Targets == nil {
		t.Error("the verdict is not the narrowed search's")
	}
	certify(t, e, "network", map[cert.Rule]int{})
}

// The pairs are quadratically many, and none of these games needs to number them.
func TestUnlistedPairsTakeLinearMemory(t *testing.T) {
	const states = 10_000
	m, _ := familyGame(t, "grid-escort", states, 1)
	for _, text := range []string{"<angel 1> G EF y", "<angel 2, demon 2> (!x U y)", "<angel 1> X AG EF y", "[angel 1] F AG !y"} {
		e := New(m, Options{MaxDepth: -1, Certify: true})
		want := logic.VerdictOf(text[0] == '<')
		f := logic.MustParse(text)
		if got := searchNarrowed(t, e, f, []logic.State{0, 1}); got[0].Verdict != want || got[1].Verdict != want {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
		for _, s := range []*search{e.searches[Induction], e.checked.decisions[0].search} {
			if 32*len(s.board.File) > 300*states {
				t.Errorf("%s numbered %d switches", text, 32*len(s.board.File))
			}
		}
		certify(t, e, text, map[cert.Rule]int{})
	}
}

func TestLemmasCarryOverBetweenBudgets(t *testing.T) {
	for seed := range uint64(*cases / 10) {
		m, _ := randomGame(seed, 5, 0.55)
		r, e := rand.New(rand.NewPCG(seed, 3)), newEngine(m, false, testHeuristics[seed%uint64(len(testHeuristics))])
		team := []string{"<demon %d vs angel %d>", "<angel %d vs demon %d>", "<angel %d, demon %d>"}[seed%3]
		for range 8 {
			f := logic.MustParse(fmt.Sprintf(team, r.IntN(4), r.IntN(4)) + []string{"G !x", "F x", "F<=2 x", "X EF y"}[r.IntN(2)+int(seed&2)])
			if got, want := verdicts(t, e, f, allStates(m)), verdicts(t, explicit.New(m), f, allStates(m)); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %v is %v, want %v", seed, f, got, want)
			}
		}
	}
}

func TestLemmasCarryOverBetweenBounds(t *testing.T) {
	for seed := range uint64(*cases / 10) {
		m, f := randomGame(seed, 5, 0.55)
		e := newEngine(m, true, heuristics{restart: 40, shortcutShare: noShortcuts, patience: 2000})
		for bound := range 8 {
			g := *f
			g.Bounded, g.Bound = true, bound
			if got, want := verdicts(t, e, &g, allStates(m)), verdicts(t, explicit.New(m), &g, allStates(m)); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %v is %v, want %v", seed, &g, got, want)
			}
			certify(t, e, fmt.Sprint("seed ", seed), map[cert.Rule]int{})
		}
	}
}

// A search that is stopped anywhere leaves the engine sound, and what it showed is true.
func TestAStoppedSearchLeavesTheEngineSound(t *testing.T) {
	stopped := 0
	for seed := range uint64(*cases / 3) {
		m, f := randomGame(seed, 5, 0.55)
		e, want := newEngine(m, false, testHeuristics[seed%uint64(len(testHeuristics))]), verdicts(t, explicit.New(m), f, allStates(m))
		verdicts(t, e, logic.MustParse("<demon 3, angel 3> X true"), nil)
		for steps := int64(0); steps < 2000; steps += steps/2 + 7 {
			for s, o := range searchWithin(t, e, f, steps).Outcomes() {
				if o.Verdict == logic.Unknown {
					stopped++
				}
				asked, got := claimOf(f, o)
				right := want[s]
				if asked != f && got != logic.Unknown {
					right = verdicts(t, explicit.New(m), asked, allStates(m))[s]
				}
				if got != logic.Unknown && got != right {
					t.Fatalf("seed %d: after %d work %v is wrongly %v at %d", seed, steps, asked, got, s)
				}
			}
		}
		if got := verdicts(t, e, f, allStates(m)); !slices.Equal(got, want) {
			t.Fatalf("seed %d: %v is %v, want %v", seed, f, got, want)
		}
	}
	if stopped == 0 {
		t.Error("no search was stopped")
	}
}

// searchWithin returns what a search shows at all states before it is stopped after some steps.
func searchWithin(t *testing.T, e *Engine, f *logic.Formula, steps int64) sheet.Sheet {
	t.Helper()
	return searchStatesWithin(t, e, f, allStates(e.arena.Model()), steps)
}

func searchStatesWithin(t testing.TB, e *Engine, f *logic.Formula, states []logic.State, steps int64) sheet.Sheet {
	t.Helper()
	q, err := e.Ask(f, states)
	if err != nil {
		t.Fatal(err)
	}
	answers := sheet.New(len(states), nil)
	meter := work.New(t.Context())
	meter.Within(steps*int64(step), func() { err = q.Search(meter, Induction, answers) })
	if err != nil && err != work.ErrStopped {
		t.Fatal(err)
	}
	e.checked = q
	return answers
}

// claimOf returns what an outcome says: the formula's verdict, or else that of the formula under a bound.
func claimOf(f *logic.Formula, o logic.Outcome) (*logic.Formula, logic.Verdict) {
	if o.Verdict != logic.Unknown {
		return f, o.Verdict
	}
	bounded := *f
	bounded.Bounded, bounded.Bound = true, o.Depth
	return &bounded, o.Bounded
}

func TestMaxDepthGivesAVerdictOrABoundedOne(t *testing.T) {
	shown := 0
	for seed := range uint64(*cases / 2) {
		m, f := randomGame(seed, 5, 0.55)
		e := New(m, Options{MaxDepth: int(seed % 5)})
		e.tuning[Induction] = heuristics{restart: 40, shortcutShare: noShortcuts, patience: 2000}
		outcomes, err := e.Check(context.Background(), f, allStates(m))
		if err != nil {
			t.Fatal(err)
		}
		for s, o := range outcomes {
			asked, got := claimOf(f, o)
			if o.Verdict == logic.Unknown {
				shown++
			}
			if want := verdicts(t, explicit.New(m), asked, []logic.State{logic.State(s)})[0]; got != want {
				t.Fatalf("seed %d: %v at %d is %v, want %v", seed, asked, s, got, want)
			}
		}
	}
	if shown == 0 {
		t.Error("the depth never ran out")
	}
}

func TestADeepeningSearchShowsWhatIsTrue(t *testing.T) {
	shown := 0
	for seed := range uint64(*cases / 5) {
		m, f := randomGame(seed, 5, 0.55)
		if f.Bounded {
			continue
		}
		e := New(m, Options{MaxDepth: -1, Progress: func(o logic.Outcome) {
			bounded := *f
			bounded.Bounded, bounded.Bound, shown = true, o.Depth, shown+1
			if want := verdicts(t, explicit.New(m), &bounded, []logic.State{0})[0]; o.Bounded != want {
				t.Errorf("seed %d: %v is %v, want %v", seed, &bounded, o.Bounded, want)
			}
		}})
		e.tuning[Induction] = heuristics{restart: 40, shortcutShare: noShortcuts, patience: 2000, deepens: true}
		verdicts(t, e, f, []logic.State{0})
	}
	if shown == 0 {
		t.Error("nothing was shown before a verdict")
	}
}

func familyGame(t testing.TB, name string, size int, seed uint64) (*logic.Model, *logic.Formula) {
	families := generate.Families()
	for _, network := range generate.Networks() {
		for _, recipe := range generate.Recipes() {
			families = append(families, recipe.On(network))
		}
	}
	game, err := families[slices.IndexFunc(families, func(f generate.Family) bool { return f.Name == name })].Game(size, seed)
	if err != nil {
		t.Fatal(err)
	}
	return game.Model, game.Formula
}

func TestTheFanTakesPolynomialWork(t *testing.T) {
	for name, want := range map[string]logic.Verdict{"fan-win": logic.Holds, "fan-lose": logic.Fails} {
		m, f := familyGame(t, name, 200, 0)
		e := newEngine(m, true, tuning[Induction])
		if got := verdicts(t, e, f, []logic.State{0})[0]; got != want || e.searches[0].board.Spent() > 20*200*200 {
			t.Errorf("%s is %v after %d work, want %v", name, got, e.searches[0].board.Spent(), want)
		}
		certify(t, e, name, map[cert.Rule]int{})
	}
}

// After a timeout, the verdicts that were reached in time still get their proofs.
func TestVerdictsAreProvedAfterTheContextHasEnded(t *testing.T) {
	m, _ := familyGame(t, "grid", 5, 1)
	e := newEngine(m, true, tuning[Induction])
	verdicts(t, e, logic.MustParse("AX <demon 1> G !bad"), allStates(m))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	proofs, err := e.Proofs(ended)
	if err != nil {
		t.Fatal(err)
	}
	if len(proofs) != 1 || len(proofs[0].Claims) != m.NumStates() {
		t.Errorf("got %d proofs, want one with a claim for each state", len(proofs))
	}
	if err := verify.Certificate(t.Context(), m, cert.New(m, proofs...)); err != nil {
		t.Error(err)
	}
}
