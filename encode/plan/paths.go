package plan

import (
	"cmp"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/graph"
)

// A fact that no path leads from a state needs a true literal on each path. The path that breaks this most is the
// lightest, and is found from the ends backwards, one step in each round, which also keeps to a bound on the steps.
//
// Without a bound, a path may also end at a state that has a fact of its own, with that fact as its last literal.
// Such rows are short, and few of them stand for all the paths that they can be joined into.

// A label is a path from a node to an end.
type label struct {
	load
	node  int32
	hop   int32   // its first, or None at the end itself
	next  int32   // the label of the rest of the path
	steps int32   // its length
	last  ilp.Lit // at the end itself: what keeps a path from ending there
}

type labelling struct {
	scale
	labels []label
	best   []int32 // by node: its lightest label, from 1
	shared []ilp.Lit
	tried  []bool  // by hop
	uses   []uint8 // by hop: the rows of this round that have it
}

// factAt returns the fact of a node if the solver knows it, or unset.
func (r *reach) factAt(u int32) ilp.Lit {
	l := r.byState[r.nodes[u].state]
	if !isVariable(l) || !r.solver.Active(l.Var()) {
		return unset
	}
	return l
}

// cutOpenPaths looks at every fact that the point makes true, and not only at those that the demands depend on. A probe
// leaves others behind in the solver, and a row that ends at one of those holds as long as that fact is too high.
func (r *reach) cutOpenPaths(point ilp.Point) (found bool) {
	r.label(point)
	clear(r.uses)
	for _, v := range r.violations(point) {
		if r.solver.Settled(v.fact.Lit()) && !r.isFresh(v.label) {
			continue
		}
		row := r.clause(v.fact.Lit(), r.pathLits(v.label))
		if r.cut(point, row) {
			found = true
			continue
		}
		// A row that holds only because a later fact is too high will be broken next, so it goes in now, once.
		first := r.labels[v.label].hop
		if first != graph.None && !r.tried[first] {
			r.solver.Cut(row)
			r.tried[first] = true
		}
	}
	return found
}

// A violation is a fact that is higher, by so much, than the lightest path from its state is blocked.
type violation struct {
	fact  ilp.Var
	by    float64
	label int32
}

// violations returns the violations at a point, the worst first. The point must have been labelled.
func (r *reach) violations(point ilp.Point) (violations []violation) {
	for _, v := range r.all {
		if point[v] <= slight {
			continue
		}
		u := r.nodeOfFact(v)
		if r.best[u] == 0 {
			continue
		}
		path := r.labels[r.best[u]-1]
		if path.hop != graph.None {
			r.scale.add(&path.load, r.nodes[u].gone)
		}
		by := point[v] - path.sum
		if by > slight {
			violations = append(violations, violation{fact: v, by: by, label: r.best[u] - 1})
		}
	}
	slices.SortFunc(violations, func(a, b violation) int {
		return cmp.Or(cmp.Compare(b.by, a.by), cmp.Compare(a.label, b.label))
	})
	return violations
}

// label gives each node its lightest path, unless that weighs 1 or more.
func (r *reach) label(point ilp.Point) {
	r.clearLabels(point)
	for _, u := range r.ends {
		r.labelEnd(u, r.nodes[u].miss)
	}
	for _, v := range r.all {
		if !r.isBounded() && point[v] < 1 && r.solver.Active(v) {
			r.labelEnd(r.nodeOfFact(v), v.Lit())
		}
	}
	r.extendLabels()
}

// labelEnd lets paths end at a node, unless a literal is true.
func (r *reach) labelEnd(u int32, last ilp.Lit) {
	r.improve(label{load: load{sum: r.scale.point.Of(last)}, node: u, hop: graph.None, last: last})
}

func (r *reach) extendLabels() {
	for i := int32(0); int(i) < len(r.labels) && int(r.labels[i].steps) < r.bound; i++ {
		if r.isWorthExtending(i) {
			r.extend(i)
		}
	}
	r.tick(10*len(r.labels) + len(r.all))
}

// clearLabels forgets the labels of the last point, and turns to another. The first call makes their storage.
func (r *reach) clearLabels(point ilp.Point) {
	if r.best == nil {
		r.best = make([]int32, len(r.nodes))
		r.uses = make([]uint8, len(r.hops))
		r.tried = make([]bool, len(r.hops))
		isOwn := func(l ilp.Lit) bool { return r.isSwitch(l.Var()) && !r.isShared(l) }
		r.shared = asSet(slices.DeleteFunc(slices.Clone(r.blockers), isOwn))
	}
	for _, l := range r.labels {
		r.best[l.node] = 0
	}
	r.labels = r.labels[:0]
	r.scale.reset(point, r.shared)
}

func (r *reach) isWorthExtending(i int32) bool {
	path := &r.labels[i]
	if r.best[path.node] != i+1 && !r.isBounded() {
		return false // a lighter one has taken its place, and it does not matter that this one is shorter
	}
	// A path through a state that must be cut off says nothing new.
	fact := r.factAt(path.node)
	mustBeCutOff := fact != unset && r.solver.Settled(fact) && r.nodes[path.node].gone == ilp.False
	return path.hop == graph.None || !mustBeCutOff
}

// extend puts each hop that leads to a label's node in front of its path.
func (r *reach) extend(i int32) {
	path := r.labels[i]
	r.scale.add(&path.load, r.nodes[path.node].gone)
	for k := r.hopsTo[path.node]; k < r.hopsTo[path.node+1]; k++ {
		longer := label{load: path.load, node: r.hops[k].from, hop: k, next: i, steps: path.steps + 1}
		for _, l := range r.blockersOf(k) {
			r.scale.add(&longer.load, l)
		}
		r.improve(longer)
	}
}

// improve keeps a label if it is the lightest of its node so far, and light enough to break a row.
func (r *reach) improve(l label) {
	if l.sum >= 1-slight {
		return
	}
	if r.best[l.node] != 0 {
		best := &r.labels[r.best[l.node]-1]
		if l.sum > best.sum-1e-6 {
			return
		}
		if best.steps == l.steps {
			*best = l // it has not been extended yet
			return
		}
	}
	r.labels = append(r.labels, l)
	r.best[l.node] = int32(len(r.labels))
}

// pathLits returns the literals of a label's path, as far as the first fact on it that may be false.
func (r *reach) pathLits(at int32) []ilp.Lit {
	r.lits = r.lits[:0]
	for r.labels[at].hop != graph.None {
		r.lits = r.appendHop(r.lits, r.labels[at].hop)
		at = r.labels[at].next
		fact := r.factAt(r.labels[at].node)
		if fact != unset && !r.isBounded() && !r.solver.Settled(fact) {
			return append(r.lits, fact)
		}
	}
	return append(r.lits, r.labels[at].last)
}

// isFresh reports whether at least half of a label's path is in no row of this round yet. If so, it notes the path.
func (r *reach) isFresh(at int32) bool {
	used := int32(0)
	for l := &r.labels[at]; l.hop != graph.None; l = &r.labels[l.next] {
		used += int32(r.uses[l.hop])
	}
	if 2*used > r.labels[at].steps {
		return false
	}
	for l := &r.labels[at]; l.hop != graph.None; l = &r.labels[l.next] {
		r.uses[l.hop] = 1
	}
	return true
}
