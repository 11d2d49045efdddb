package graph

import (
	"math/rand/v2"
	"testing"
)

// derivesTarget sweeps over all nodes, as often as there are nodes.
func derivesTarget(needs []int32, arcs []Arc, isTarget []bool, start int) bool {
	derived := make([]bool, len(needs))
	derived[start] = true
	for range len(needs) + 1 {
		met := make([]int32, len(needs))
		for _, a := range arcs {
			if derived[a.From] {
				met[a.To]++
			}
		}
		for u := range derived {
			derived[u] = derived[u] || met[u] >= needs[u]
			if derived[u] && isTarget[u] {
				return true
			}
		}
	}
	return false
}

func TestTriggersAgreeWithSweeps(t *testing.T) {
	for seed := range uint64(1000) {
		rng := rand.New(rand.NewPCG(seed, 7))
		nodes := 1 + rng.IntN(25)
		needs := make([]int32, nodes)
		isTarget := make([]bool, nodes)
		for u := range needs {
			needs[u] = int32(rng.IntN(24)+9) / 10
			isTarget[u] = rng.IntN(nodes) == 0
		}
		arcs := make([]Arc, rng.IntN(3*nodes))
		for i := range arcs {
			arcs[i] = Arc{From: int32(rng.IntN(nodes)), To: int32(rng.IntN(nodes))}
		}
		for u, got := range Triggers(needs, arcs, isTarget, func(int) bool { return true }) {
			if got != derivesTarget(needs, arcs, isTarget, u) {
				t.Fatalf("seed %d: %v at node %d", seed, got, u)
			}
		}
	}
}
