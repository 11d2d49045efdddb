package symbolic_test

import (
	"flag"
	"testing"

	"sabot/encode/agents"
	"sabot/logic"
	"sabot/logic/ispl"
	"sabot/logic/ispl/explicit"
	"sabot/logic/ispl/generate"
	"sabot/qbf/bdd"
)

var seeds = flag.Uint64("seeds", 150, "how many random models to try")

// Small models fit one cluster and are explored at once, so this forces the other ways too.
func TestEveryStateHasTheExplicitValue(t *testing.T) {
	for seed := range *seeds {
		m, err := ispl.Parse("model", generate.Random(seed, generate.RandomOptions{Agents: 1 + int(seed%3), Strategies: true, Paths: seed%5 == 4, Extras: seed%2 == 1}))
		if err != nil {
			t.Fatal(err)
		}
		graph, err := explicit.Explore(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		g := agents.Compile(m)
		c := agents.NewChecker(g)
		_ = c.Run(t.Context(), func() { c.Hinder(seed&4 != 0, seed&8 != 0, seed&16 != 0) })
		for _, f := range m.Formulas {
			settled, err := c.Settle(t.Context(), f)
			if err != nil {
				t.Fatal(err)
			}
			var set bdd.Node
			_ = c.Run(t.Context(), func() { set = c.Value(g.Lower(settled)) })
			want, _ := graph.Label(t.Context(), f)
			for i, state := range graph.States {
				values := make([]bool, 2*len(g.Order))
				for v, word := range g.Now {
					for j, bit := range c.Vars(word) {
						values[bit] = (state[v]-m.Variables[v].Min)>>j&1 == 1
					}
				}
				if c.Holds(set, values) == (want[i] == logic.Fails) {
					t.Fatalf("seed %d: %v at %v is not %v", seed, f, state, want[i])
				}
			}
		}
	}
}
