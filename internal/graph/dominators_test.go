package graph

import (
	"math/rand/v2"
	"testing"
)

// reachedWithout returns the nodes that a root reaches without passing another, which may be None.
func reachedWithout(nodes int, arcs []Arc, root, avoided int32) []bool {
	reached := make([]bool, nodes)
	reached[root] = avoided != root
	for range nodes {
		for _, a := range arcs {
			reached[a.To] = reached[a.To] || reached[a.From] && a.To != avoided
		}
	}
	return reached
}

func randomArcs(rng *rand.Rand, nodes int32) []Arc {
	arcs := make([]Arc, rng.Int32N(3*nodes))
	for i := range arcs {
		arcs[i] = Arc{rng.Int32N(nodes), rng.Int32N(nodes)}
	}
	return arcs
}

func TestDominatorsAreTheNodesWhoseRemovalCutsOff(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		nodes := 1 + rng.Int32N(20)
		arcs := randomArcs(rng, nodes)
		tree := Dominators(int(nodes), 0, arcs)
		reached := reachedWithout(int(nodes), arcs, 0, None)
		for u := range nodes {
			if tree.Reached(u) != reached[u] {
				t.Fatalf("%v: that %d is reached is %v", arcs, u, reached[u])
			}
			for v, stays := range reachedWithout(int(nodes), arcs, 0, u) {
				if reached[u] && reached[v] && tree.Dominates(u, int32(v)) == stays {
					t.Fatalf("%v: that %d dominates %d is %v", arcs, u, v, !stays)
				}
			}
		}
	}
}

func TestComponentsAreTheNodesThatReachEachOther(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 4))
	for range 1000 {
		nodes := 1 + rng.Int32N(12)
		arcs := randomArcs(rng, nodes)
		reaches := func(u, v int32) bool { return reachedWithout(int(nodes), arcs, u, None)[v] }
		components := Components(int(nodes), arcs)
		for u := range nodes {
			for v := range u {
				if (components[u] == components[v]) != (reaches(u, v) && reaches(v, u)) {
					t.Fatalf("%v: the components are %v", arcs, components)
				}
			}
		}
	}
}
