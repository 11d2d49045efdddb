package graph

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestWideningsMatchAFlowForEachPipe(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	grown := 0
	for range 1000 {
		nodes := 2 + rng.Int32N(16)
		pipes := make([]pipe[int64], rng.Int32N(4*nodes))
		numbers := make([]int, len(pipes))
		for i := range pipes {
			pipes[i] = pipe[int64]{from: rng.Int32N(nodes), to: rng.Int32N(nodes), along: 1 + rng.Int64N(9)}
			pipes[i].back = pipes[i].along * rng.Int64N(2)
			numbers[i] = i
		}
		flowWith := func(wide int, most int64) (*Network[int64], int64) {
			n := new(Network[int64])
			n.Reset(int(nodes))
			for i, p := range pipes {
				if i == wide {
					p.along = math.MaxInt64
					p.back = min(p.back, 1) * math.MaxInt64
				}
				n.add(p)
			}
			sent, _ := n.Push(0, 1, most)
			return n, sent
		}
		n, sent := flowWith(None, math.MaxInt64)
		most := 1 + rng.Int64N(30)
		for i, growth := range n.Widenings(0, 1, numbers, most) {
			_, wider := flowWith(i, sent+most)
			if growth != wider-sent {
				t.Fatalf("%v: pipe %d lets the flow grow by %d, want %d", pipes, i, growth, wider-sent)
			}
			grown += int(min(growth, 1))
		}
	}
	if grown < 1000 {
		t.Errorf("only %d pipes let the flow grow", grown)
	}
}
