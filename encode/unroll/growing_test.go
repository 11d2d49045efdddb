package unroll

import (
	"fmt"
	"strings"
	"testing"

	"sabot/encode/internal/deepen"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/logic/generate"
	"sabot/logic/modelio"
)

// grow decides f with the growing instance alone. It returns nil if that does not take f.
func grow(meter *work.Meter, m *logic.Model, f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	b, t, err := newBoard(m, f)
	if err != nil {
		return nil, err
	}
	questions := New(m, Options{MaxDepth: -1}).askGrowing(b, t, states)
	if questions == nil {
		return nil, nil
	}
	game := deepen.Game{Questions: len(states), Growing: func() []deepen.Question { return questions }}
	return deepen.Decide(meter, game, deepen.Options{MaxDepth: -1, Solver: deepen.Solver{Jobs: 1}})
}

func TestTheGrowingInstanceMatchesTheExplicitEngine(t *testing.T) {
	declined := 0
	for seed := range 3 * *seeds {
		m, f := generate.Random(seed, withFeatures(seed, generate.RandomOptions{}))
		outcomes, err := grow(work.New(t.Context()), m, f, allStates(m))
		if err != nil {
			t.Fatal(err)
		}
		if outcomes == nil {
			declined++
			continue
		}
		for s, want := range truth(t, m, f) {
			if outcomes[s].Verdict != logic.VerdictOf(want) {
				t.Fatalf("seed %d: %v at state %d is not %v", seed, f, s, outcomes[s].Verdict)
			}
		}
	}
	if declined > int(*seeds)/10 {
		t.Errorf("it declined %d formulas", declined)
	}
}

// The right side of an equivalence is first asked for at the depth that decides the left.
func TestAGoalThatIsNeededLateKeepsItsBound(t *testing.T) {
	for seed := range *seeds {
		m, f := generate.Random(seed, generate.RandomOptions{Depth: 1})
		f = &logic.Formula{Op: logic.Iff, Left: f, Right: logic.Bound(f, int(1+seed%2))}
		outcomes, err := grow(work.New(t.Context()), m, f, allStates(m))
		if err != nil {
			t.Fatal(err)
		}
		for s, want := range truth(t, m, f) {
			if outcomes[s].Verdict != logic.VerdictOf(want) {
				t.Fatalf("seed %d: %v at state %d is not %v", seed, f, s, outcomes[s].Verdict)
			}
		}
	}
}

func checkUpTo(t *testing.T, m *logic.Model, f *logic.Formula, options Options) []logic.Outcome {
	t.Helper()
	options.Jobs = 1
	outcomes, err := New(m, options).Check(t.Context(), f, allStates(m))
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

func TestAMaximumDepthCostsNoVerdictThatIsFoundAfresh(t *testing.T) {
	for seed := range *seeds / 2 {
		m, f := generate.Random(seed, withFeatures(seed, generate.RandomOptions{}))
		depth := int(seed % 4)
		afresh := checkUpTo(t, m, f, Options{MaxDepth: depth, Afresh: true})
		for s, got := range checkUpTo(t, m, f, Options{MaxDepth: depth}) {
			if got.Verdict != logic.Unknown {
				continue
			}
			if afresh[s].Verdict != logic.Unknown || got.Bounded == logic.Unknown && got.Depth != depth {
				t.Fatalf("seed %d: %v at state %d gives %v, and afresh %v", seed, f, s, got, afresh[s])
			}
		}
	}
}

func TestABoundedVerdictBoundsEachOccurrenceOfThePath(t *testing.T) {
	for seed := range *seeds / 6 {
		m, _ := generate.Random(seed, generate.RandomOptions{Logic: generate.CTL, MinStates: 10})
		f := logic.MustParse("EX EF p <-> EF p")
		for s, got := range checkUpTo(t, m, f, Options{MaxDepth: 1}) {
			if got.Bounded != logic.Unknown && got.Bounded != logic.VerdictOf(truth(t, m, logic.Bound(f, got.Depth))[s]) {
				t.Fatalf("seed %d: state %d gives %v", seed, s, got)
			}
		}
	}
}

func TestTheGrowingInstanceConforms(t *testing.T) {
	for _, c := range cases(t) {
		outcomes, err := grow(work.New(t.Context()), c.Model, c.Formula, c.States)
		if err != nil {
			t.Fatal(err)
		}
		for s, o := range outcomes {
			if o.Verdict != c.Want[s] {
				t.Errorf("%s at state %d: got %v, want %v", c.Name, s, o.Verdict, c.Want[s])
			}
		}
	}
}

func TestTheRoundOfAHubTakesLinearWork(t *testing.T) {
	workFor := func(links int) int64 {
		var text strings.Builder
		text.WriteString("graph { initial=0; 1 [atoms=p]; 2 [atoms=p]")
		for leaf := 1; leaf <= links; leaf++ {
			fmt.Fprintf(&text, "; 0 -- %d", leaf)
		}
		m, err := modelio.Read(strings.NewReader(text.String()+"}"), modelio.DOT, modelio.Options{})
		if err != nil {
			t.Fatal(err)
		}
		meter := work.New(t.Context())
		outcomes, err := grow(meter, m, logic.MustParse("<demon 1> X !p"), []logic.State{m.Initial()})
		if err != nil || outcomes[0].Verdict != logic.Fails {
			t.Fatal(outcomes, err)
		}
		return meter.Spent()
	}
	small, large := workFor(300), workFor(3000)
	if small == 0 || large > 30*small {
		t.Errorf("300 links took %d steps, and 3,000 took %d", small, large)
	}
}
