package rounds

import (
	"slices"
	"testing"

	"sabot/logic"
)

// State 0 leads to the target 1, to the cycle of 2 and 3, and to the loop at 4.
func TestANarrowedAngelFavoursOneStateOfEachSink(t *testing.T) {
	parts := logic.Parts{
		Names:      []string{"s0", "s1", "s2", "s3", "s4"},
		Atoms:      map[string][]logic.State{"y": {1}},
		AbsentCost: logic.Unit,
	}
	for _, ends := range [][2]logic.State{{0, 1}, {0, 2}, {0, 4}, {1, 1}, {2, 3}, {3, 2}, {4, 4}} {
		parts.Edges = append(parts.Edges, logic.Edge{From: ends[0], To: ends[1], Cost: logic.Inf})
	}
	m, err := logic.NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	q, err := New(m, Options{MaxDepth: -1}).Ask(logic.MustParse("<angel 1> G EF y"), []logic.State{0})
	if err != nil {
		t.Fatal(err)
	}
	s := q.searchIn(Narrowing)
	var favoured []logic.Pair
	for pick := range s.favoured.Lits() {
		favoured = append(favoured, s.board.Arena.Ends(s.board.Switch(pick.Bit())))
	}
	favours := func(from logic.State) bool { return slices.Contains(favoured, logic.Pair{From: from, To: 1}) }
	if len(favoured) != 2 || favours(2) == favours(3) || !favours(4) {
		t.Errorf("got %v", favoured)
	}
}
