package logic_test

import (
	"slices"
	"testing"

	"sabot/logic"
)

func TestComparisons(t *testing.T) {
	loads := [][]string{{"2"}, {"2.0000001"}, {"-1e3"}, {"Infinity"}, {"-inf"}, {"NaN"}, {"1", "3"}, nil}
	parts := logic.Parts{StateAttributes: logic.Table{"load": loads}}
	for s := range logic.State(len(loads)) {
		parts.Names = append(parts.Names, string(rune('a'+s)))
		parts.Edges = append(parts.Edges, logic.Edge{From: s, To: s, Cost: 1})
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][]logic.State{
		"load>2":     {1, 3, 6},
		"load>=2":    {0, 1, 3, 6},
		"load<2":     {2, 4, 6},
		"load<=2":    {0, 2, 4, 6},
		"load<-1000": {4},
		"load>1e99":  {3},
	} {
		f, err := logic.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		got, err := m.Matching(f)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s holds in %v, %v; want %v", text, got, err, want)
		}
	}
}
