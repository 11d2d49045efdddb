package rounds

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/internal/reference"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/explicit"
	"sabot/logic/generate"
)

func TestSwitchesAgreeWithTheExplicitEngine(t *testing.T) {
	agree(t, *cases, func(seed uint64) (*logic.Model, *logic.Formula) {
		return generate.Random(seed, generate.RandomOptions{Depth: 1 + int(seed%3), Features: generate.AllFeatures})
	})
}

func TestTheReferenceCasesOfSwitches(t *testing.T) {
	for _, c := range append(reference.Switches(t), reference.Answers(t)...) {
		e := New(c.Model, Options{MaxDepth: -1, Certify: true})
		if got := verdicts(t, e, c.Formula, c.States); !slices.Equal(got, c.Want) {
			t.Fatalf("%s is %v, want %v", c.Name, got, c.Want)
		}
		certify(t, e, c.Name, map[cert.Rule]int{})
	}
}

// withSwitches gives a game some of: links, parallel edges, named switches, removal, other prices for the angel, totals.
func withSwitches(seed uint64, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula) {
	r := rand.New(rand.NewPCG(seed, 4))
	links, named, removal, loops := r.IntN(2) == 0, r.IntN(3) == 0, r.IntN(4) == 0, r.IntN(2) == 0
	parts := m.Parts()
	parts.Edges, parts.Switches = nil, []logic.NamedSwitch{{Name: "a", Cost: logic.Unit}, {Name: "b", Cost: 2 * logic.Unit}}
	for i, e := range m.Edges() {
		e.ID = int32(i + 1)
		parts.Needs, parts.AddCosts = append(parts.Needs, nil), append(parts.AddCosts, logic.Cost(r.IntN(8)/5*r.IntN(3))*logic.Unit)
		if named && r.IntN(3) == 0 {
			parts.Needs[i] = []int32{r.Int32N(2)}
		}
		if links && r.IntN(2) == 0 {
			parts.AddLink(e)
		} else {
			parts.Edges = append(parts.Edges, e)
		}
	}
	for s := range logic.State(m.NumStates()) {
		if removal {
			parts.RemovalCosts = append(parts.RemovalCosts, logic.Cost(r.IntN(2)*r.IntN(4))*logic.Unit)
		}
		if removal || loops {
			parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: logic.Inf})
		}
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		panic(err)
	}
	g := *f
	for _, p := range []*logic.Player{&g.Quantifier.Demon, &g.Quantifier.Angel} {
		if p.Budget > 0 && r.IntN(4) == 0 {
			p.HasTotal, p.Total = true, p.Budget+logic.Cost(r.IntN(4))*logic.Unit
		}
	}
	return m, &g
}

func TestShortcutsWithSwitchesAgreeWithTheExplicitEngine(t *testing.T) {
	used := agree(t, *cases, func(seed uint64) (*logic.Model, *logic.Formula) {
		m, f := randomGame(seed, 5, 0.4)
		return withSwitches(seed, m, f)
	})
	for _, rule := range []cert.Rule{cert.Round, cert.Invariant, cert.Attractor, cert.Trap, cert.Escape, cert.Pursuit} {
		if used[rule] == 0 {
			t.Errorf("no case rests on a %s", rule)
		}
	}
}

func TestTotalsAgreeWithTheExplicitEngine(t *testing.T) {
	formulas := []string{"<demon total 2> G !x", "<demon 2 total 3> G !x", "<demon total 3> (y R !x)", "<demon 2 total 3 vs angel 1> G !x"}
	used := agree(t, *cases/3, func(seed uint64) (*logic.Model, *logic.Formula) {
		m, f := randomGame(seed, 5, 0.8)
		m, _ = withSwitches(seed, m, f)
		return m, logic.MustParse(formulas[seed%4])
	})
	if used[cert.Connected] == 0 {
		t.Error("no case rests on flows above the total")
	}
}

func TestUndoingAgreesWithTheExplicitEngine(t *testing.T) {
	formulas := []string{"<angel 1 vs demon 1> G EF y", "<angel 2 vs demon 2> G EF y", "<angel 2 vs demon 1> (x R EF y)", "<demon 2 vs angel 2> G AG<=1 !x"}
	used := agree(t, *cases/3, func(seed uint64) (*logic.Model, *logic.Formula) {
		m, _ := randomGame(seed, 5, 0.35)
		f := logic.MustParse(formulas[seed%4])
		if seed%8 < 4 {
			return m, f
		}
		return withSwitches(seed, m, f)
	})
	if used[cert.Undo] == 0 {
		t.Error("no case rests on undoing")
	}
}

// One engine answers a series of formulas, so its board allows for more than each needs, and without proofs the
// operators inherit lemmas.
func TestLemmasCarryOverBetweenTotalsAndFormulas(t *testing.T) {
	teams := []string{"<demon %d total %d>", "<demon %d total %d vs angel 1>", "<angel 1 vs demon %d total %d>", "<angel %d total %d vs demon 1>"}
	paths := []string{"G !x", "F x", "G EF y", "now (AG !x & EF y)", "X AG !x", "now <demon 1> F x"}
	for seed := range uint64(*cases / 10) {
		m, f := randomGame(seed, 5, 0.35)
		m, _ = withSwitches(seed, m, f)
		r, certifies := rand.New(rand.NewPCG(seed, 5)), seed%8 >= 4
		e := newEngine(m, certifies, testHeuristics[r.IntN(len(testHeuristics))])
		favourite := r.IntN(len(paths))
		for i := range 9 {
			path := favourite
			if i%3 == 2 {
				path = r.IntN(len(paths))
			}
			f := logic.MustParse(fmt.Sprintf(teams[seed%4], r.IntN(3), r.IntN(5)) + paths[path])
			if got, want := verdicts(t, e, f, allStates(m)), verdicts(t, explicit.New(m), f, allStates(m)); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %v is %v, want %v", seed, f, got, want)
			}
			if certifies {
				certify(t, e, fmt.Sprint("seed ", seed), map[cert.Rule]int{})
			}
		}
	}
}
