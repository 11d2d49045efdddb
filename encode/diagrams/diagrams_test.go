package diagrams

import (
	"context"
	"errors"
	"flag"
	"slices"
	"testing"

	"sabot/internal/limit"
	"sabot/internal/reference"
	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
)

var seeds = flag.Uint64("seeds", 1000, "random cases")

func check(ctx context.Context, m *logic.Model, f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	question, err := Ask(m, f, states)
	if err != nil {
		return nil, err
	}
	return question.Decide(ctx)
}

func verdicts(outcomes []logic.Outcome) (all []logic.Verdict) {
	for _, o := range outcomes {
		all = append(all, o.Verdict)
	}
	return all
}

func TestReferenceCases(t *testing.T) {
	for _, c := range slices.Concat(reference.Conformance(t), reference.Switches(t), reference.Answers(t)) {
		outcomes, err := check(t.Context(), c.Model, c.Formula, c.States)
		if err != nil || !slices.Equal(verdicts(outcomes), c.Want) {
			t.Errorf("%s: got %v, %v, want %v", c.Name, outcomes, err, c.Want)
		}
	}
}

// Half the cases ask one state only, since that leaves out the states it cannot reach and ends fixpoints early.
func TestRandomCasesMatchTheExplicitEngine(t *testing.T) {
	for seed := range *seeds {
		options := generate.RandomOptions{}
		if seed%3 > 0 {
			options.Features = generate.AllFeatures
		}
		m, f := generate.Random(seed, options)
		states := []logic.State{0}
		for s := 1; seed%2 == 0 && s < m.NumStates(); s++ {
			states = append(states, logic.State(s))
		}
		want, err := explicit.New(m).Check(t.Context(), f, states)
		if errors.Is(err, limit.ErrTooLarge) {
			continue
		}
		got, err := check(t.Context(), m, f, states)
		if errors.Is(err, errTooManySums) {
			continue
		}
		if err != nil || !slices.Equal(verdicts(got), verdicts(want)) {
			t.Fatalf("seed %d: %v: got %v, %v, want %v", seed, f, got, err, want)
		}
	}
}

func TestGivingUp(t *testing.T) {
	m, _ := generate.Random(1, generate.RandomOptions{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	outcomes, err := check(ctx, m, logic.MustParse("<demon 1> G EF p"), []logic.State{0})
	if err != nil || outcomes[0].Verdict != logic.Unknown {
		t.Errorf("cancelled: %v, %v", outcomes, err)
	}
	parts := m.Parts()
	parts.Edges = append(parts.Edges, logic.Edge{Cost: logic.Unit})
	if m, err = logic.NewModel(parts); err != nil {
		t.Fatal(err)
	}
	outcomes, err = check(t.Context(), m, logic.MustParse("<demon 1 total 9999 vs angel 1> G EF p"), []logic.State{0})
	if !errors.Is(err, limit.ErrTooLarge) || outcomes[0].Verdict != logic.Unknown {
		t.Errorf("with many amounts: %v, %v", outcomes, err)
	}
}
