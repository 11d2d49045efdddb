package rounds

import (
	"sabot/encode/internal/round"
	"sabot/encode/internal/term"
	"sabot/logic"
)

// A pathFinder is the scratch space of findPath.
type pathFinder struct {
	search  uint64
	nodes   []pathNode
	buckets [4][]logic.State // by distance, modulo one more than the greatest fragility
}

type pathNode struct {
	search   uint64
	distance int32
	via      arc // back towards the start
}

// isReachability reports whether n is an unbounded A(a R b) over plain operands, which one path refutes.
func isReachability(n *term.Node) bool {
	return n.Kind == term.Release && n.Rules == round.Rules{} && n.Bound == term.Unbounded && !n.Args[0].Temporal && !n.Args[1].Temporal
}

// findPath refutes an unbounded A(a R b) by the path that rests on the fewest edges that can change, and adds it to
// the support. It reports false if there is no path, or the operator is of another kind. Reachability is the commonest
// goal inside a game, and a path that nobody can cut settles it for the whole game.
func (w *worker) findPath(n *term.Node, start logic.State, why *support) bool {
	if !isReachability(n) {
		return false
	}
	f := &w.paths
	if f.nodes == nil {
		f.nodes = make([]pathNode, w.model.NumStates())
	}
	for i := range f.buckets {
		f.buckets[i] = f.buckets[i][:0]
	}
	f.search++
	f.nodes[start], f.buckets[0] = pathNode{search: f.search}, append(f.buckets[0], start)
	for distance, waiting := int32(0), 1; waiting > 0; distance++ {
		bucket := &f.buckets[int(distance)%len(f.buckets)]
		for i := 0; i < len(*bucket); i++ {
			s := (*bucket)[i]
			if waiting--; f.nodes[s].distance != distance {
				continue
			}
			switch w.status(n, s) {
			case reached:
				for ; s != start; s = f.nodes[s].via.other {
					w.note(&why.cube, f.nodes[s].via.pair.present())
				}
				return true
			case undecided:
				waiting += w.relax(s, why)
			}
		}
		*bucket = (*bucket)[:0]
	}
	return false
}

// relax queues the successors that s brings nearer, and counts them.
func (w *worker) relax(s logic.State, why *support) (queued int) {
	f, arcs := &w.paths, w.out(s)
	w.tick(1 + len(arcs))
	for _, e := range arcs {
		if !w.has(e.pair) {
			continue
		}
		distance := f.nodes[s].distance + w.fragility(e.pair.present(), why)
		if t := &f.nodes[e.other]; t.search != f.search || distance < t.distance {
			*t = pathNode{f.search, distance, arc{s, e.pair}}
			bucket := &f.buckets[int(distance)%len(f.buckets)]
			*bucket, queued = append(*bucket, e.other), queued+1
		}
	}
	return queued
}
