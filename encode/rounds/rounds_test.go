package rounds

import (
	"context"
	"encoding/json"
	"flag"
	"testing"

	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
	"sabot/logic/verify"
)

var cases = flag.Int("cases", 3000, "random cases to compare with the explicit engine")

func allStates(m *logic.Model) []logic.State {
	states := make([]logic.State, m.NumStates())
	for s := range states {
		states[s] = logic.State(s)
	}
	return states
}

func TestAgainstExplicit(t *testing.T) {
	for seed := range uint64(*cases) {
		m, f := generate.Random(seed, generate.RandomOptions{Depth: 1 + int(seed%3), Logic: []generate.Logic{generate.Mixed, generate.SUL}[seed%2]})
		want, err := explicit.New(m).Check(context.Background(), f, allStates(m))
		if err != nil {
			t.Fatal(err)
		}
		e := New(m, Options{MaxDepth: -1, Certify: true})
		got, err := e.Check(context.Background(), f, allStates(m))
		for s := range want {
			if err != nil || got[s].Verdict != want[s].Verdict {
				t.Fatalf("seed %d: %v at %d: got %v, %v; want %v\n%+v", seed, f, s, got[s].Verdict, err, want[s].Verdict, m.Parts())
			}
		}
		c, err := e.Certificate(context.Background())
		if err == nil {
			err = verify.Certificate(context.Background(), m, c)
		}
		if err != nil {
			text, _ := json.Marshal(c)
			t.Fatalf("seed %d: %v\n%s\n%+v", seed, err, text, m.Parts())
		}
	}
}
