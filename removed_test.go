package sabot_test

import (
	"testing"

	"sabot"
	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/logic/verify"
)

// Every engine, and the verifier, reads "removed" as true in a state that is gone for good.
func TestStatesThatAreGoneForGood(t *testing.T) {
	const features = generate.Removal | generate.Now | generate.Counting
	mattered := 0
	for seed := range uint64(600) {
		whole, f := generate.Random(seed, generate.RandomOptions{Features: features, States: 4, Depth: 2})
		parts := whole.Parts()
		parts.Removed = []logic.State{logic.State(seed % uint64(whole.NumStates()))}
		m, err := logic.NewModel(parts)
		if err != nil {
			t.Fatal(err)
		}
		verdict := func(m *logic.Model) logic.Verdict {
			holds, err := explicit.New(m).Eval(t.Context(), f, nil)
			if err != nil {
				t.Fatal(err)
			}
			return logic.VerdictOf(holds[m.Initial()])
		}
		want := verdict(m)
		if want == verdict(whole) {
			continue
		}
		mattered++
		for _, o := range []sabot.Options{{Certify: true}, {Engine: sabot.Rounds, Certify: true}, {Engine: sabot.QBF}} {
			o.Jobs = 1
			result, err := sabot.Check(t.Context(), m, f.String(), o)
			if err == nil && o.Certify {
				err = verify.Certificate(t.Context(), m, result.Certificate)
			}
			if err != nil || result.Verdict != want {
				t.Fatalf("seed %d: %v says that %v is %v: %v", seed, o.Engine, f, result.Verdict, err)
			}
		}
	}
	if mattered < 10 {
		t.Errorf("the state mattered in only %d cases", mattered)
	}
}
