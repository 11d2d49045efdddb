package logic

import (
	"strings"
	"testing"
)

func TestEachStateHasANameThatFindsIt(t *testing.T) {
	long := strings.Repeat("x", maxDisplayed)
	parts := Parts{
		Names:  []string{"0", "1", "2", "3", "4", "5"},
		Labels: map[string][]State{"New York": {0}, "None": {1, 2}, "0": {3}, long + "y": {4}},
	}
	for s := range State(len(parts.Names)) {
		parts.Edges = append(parts.Edges, Edge{From: s, To: s, Cost: Inf})
	}
	m, err := NewModel(parts)
	if err != nil {
		t.Fatal(err)
	}
	names := m.DisplayNames()
	for s, want := range []string{"New York", "None (1)", "None (2)", "0 (3)", long + "... (4)", "5"} {
		found, err := names.Find(want)
		if got := names.Name(State(s)); got != want || found != State(s) {
			t.Errorf("state %d is called %q; %q finds %d, %v", s, got, want, found, err)
		}
	}
}
