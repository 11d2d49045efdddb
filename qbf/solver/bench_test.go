package solver

import "testing"

// Other engines hand the solver many small questions, so what it costs to set up matters.
func BenchmarkTinyCircuits(b *testing.B) {
	var formulas []*problem
	for seed := range uint64(100) {
		formulas = append(formulas, newProblem(randomGame(seed)))
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		Solve(b.Context(), &formulas[i%len(formulas)].Formula, Options{})
	}
}
