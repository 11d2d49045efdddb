package graph

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSearchFindsTheDistancesOfBellmanFord(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var search Search[int32]
	for range 500 {
		nodes := 1 + rng.IntN(12)
		arcs := make([][2]int32, rng.IntN(25))
		for i := range arcs {
			arcs[i] = [2]int32{rng.Int32N(int32(nodes)), rng.Int32N(int32(nodes))}
		}
		want := slices.Repeat([]int{None}, nodes)
		want[0], want[nodes/2] = 0, 0
		for range nodes {
			for _, a := range arcs {
				if want[a[0]] != None && (want[a[1]] == None || want[a[1]] > want[a[0]]+1) {
					want[a[1]] = want[a[0]] + 1
				}
			}
		}
		search.Start(nodes, 0, int32(nodes/2))
		for u := range search.All() {
			for i, a := range arcs {
				if a[0] == u {
					search.Visit(a[1], int32(i))
				}
			}
		}
		for v := range int32(nodes) {
			if search.Depth(v) != want[v] {
				t.Fatalf("%v: depth of %d is %d, want %d", arcs, v, search.Depth(v), want[v])
			}
			if want[v] > 0 && (arcs[search.Via(v)] != [2]int32{search.Parent(v), v} || want[search.Parent(v)] != want[v]-1) {
				t.Fatalf("%v: %d was not reached by a shortest way", arcs, v)
			}
		}
	}
}

// cheapestCut tries every set of nodes that has node 0 and lacks node 1.
func cheapestCut(nodes int, pipes []pipe[int64]) int64 {
	best := int64(math.MaxInt64)
	for side := 1; side < 1<<nodes; side += 4 {
		var sum int64
		for _, p := range pipes {
			switch from, to := side>>p.from&1, side>>p.to&1; {
			case from > to:
				sum += min(p.along, math.MaxInt64-sum)
			case from < to:
				sum += min(p.back, math.MaxInt64-sum)
			}
		}
		best = min(best, sum)
	}
	return best
}

func TestFlowMatchesTheCheapestCut(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var net Network[int64]
	for range 5000 {
		nodes := 2 + rng.IntN(7)
		net.Reset(nodes)
		var sent int64
		for range rng.IntN(25) {
			add := [...]func(int32, int32, int64) int{net.Add, net.AddUndirected}[rng.IntN(2)]
			add(rng.Int32N(int32(nodes)), rng.Int32N(int32(nodes)), [...]int64{0, 1, 1, 2, 3, 7, math.MaxInt64}[rng.IntN(7)])
			switch rng.IntN(12) {
			case 0, 1:
				more, _ := net.Push(0, 1, 2)
				sent += more
			case 2:
				net.Drain()
				sent = 0
			}
		}
		more, cut := pushOrGather(rng, &net)(0, 1, math.MaxInt64-sent)
		sent += more
		if want := cheapestCut(nodes, net.pipes); sent != want || cut != (want < math.MaxInt64) {
			t.Fatalf("%v: sent %d with cut %v, want %d", net.pipes, sent, cut, want)
		}
		if cut {
			var sum int64
			for i := range net.Cut() {
				sum += net.pipes[i].along
			}
			if sum != sent || !net.SourceSide(0) || net.SourceSide(1) {
				t.Fatalf("%v: the cut costs %d, want %d", net.pipes, sum, sent)
			}
		}
		restore := net.Save()
		checkPaths(t, &net, sent)
		net.Push(1, 0, 3)
		restore()
		checkPaths(t, &net, sent)
	}
}

func pushOrGather(rng *rand.Rand, net *Network[int64]) func(source, sink int32, most int64) (int64, bool) {
	if rng.IntN(2) == 0 {
		return net.Push
	}
	return net.Gather
}

func checkPaths(t *testing.T, net *Network[int64], sent int64) {
	left := slices.Clone(net.pipes)
	for path, amount := range net.Paths(0, 1) {
		visited := []int32{0}
		for _, step := range path {
			p := &left[step.Pipe]
			from, to, room := p.from, p.to, &p.along
			if step.Backwards {
				from, to, room = to, from, &p.back
			}
			if from != visited[len(visited)-1] || slices.Contains(visited, to) || amount <= 0 || amount > *room {
				t.Fatalf("%v: %v cannot carry %d", net.pipes, path, amount)
			}
			visited, *room = append(visited, to), *room-amount
		}
		if visited[len(visited)-1] != 1 {
			t.Fatalf("%v: %v misses the sink", net.pipes, path)
		}
		sent -= amount
	}
	if sent != 0 {
		t.Fatalf("%v: the paths leave out %d", net.pipes, sent)
	}
}

func TestMergedNodesActAsTheSink(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var net Network[int64]
	for range 2000 {
		nodes := 4 + rng.IntN(5)
		net.Reset(nodes)
		for range rng.IntN(25) {
			net.AddUndirected(rng.Int32N(int32(nodes)), rng.Int32N(int32(nodes)), rng.Int64N(4))
		}
		net.MergeUpTo(2, 1000)
		net.Merge(3)
		if nodes > 4 {
			net.MergeUpTo(4, 999) // which is too little to count
		}
		want := cheapestCut(nodes, append(slices.Clone(net.pipes), pipe[int64]{2, 1, 1000, 0}, pipe[int64]{3, 1, 1000, 0}))
		sent, _ := pushOrGather(rng, &net)(0, 1, 1000)
		var carried int64
		for _, amount := range net.Paths(0, 1) {
			carried += amount
		}
		if sent != want || carried != want {
			t.Fatalf("%v: sent %d, and the paths carry %d; want %d", net.pipes, sent, carried, want)
		}
	}
}

func TestTickStopsAFlow(t *testing.T) {
	net := Network[int64]{Tick: func(int) bool { return false }}
	net.Add(0, 1, 1)
	net.Add(0, 2, 1)
	net.Add(2, 1, 1)
	if sent, cut := net.Push(0, 1, 5); sent != 1 || cut {
		t.Errorf("sent %d with cut %v, want 1 without", sent, cut)
	}
}
