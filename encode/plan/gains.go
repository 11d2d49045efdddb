package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/graph"
)

// To cut a state off, a switch must lie on each of its open paths. So any forest of such paths bounds what all the
// switches gain at once: each gains at most the weight of the states whose paths it lies on. Where a switch belongs to
// one state or one link and the paths have no bound, the dominator tree gives that weight exactly.

// A weighing passes the weights of literals that the empty plan leaves false down to what could make them true.
type weighing struct {
	*lanes
	bySwitch []int64
	byNode   map[*reach][]int64
	anyhow   int64          // what any switch might gain
	rows     []ilp.Multiple // with proofs: those of the connectives that the weights have passed
}

func (l *lanes) newWeighing() *weighing {
	return &weighing{lanes: l, bySwitch: make([]int64, len(l.on)), byNode: map[*reach][]int64{}}
}

// weighCount weighs the operands of a count. The base must be the empty plan.
func (l *lanes) weighCount(v ilp.Var) *weighing {
	w := l.newWeighing()
	f := l.fact(v)
	for i, operand := range f.operands {
		w.add(operand, f.weight(i))
	}
	return w
}

func (l *lanes) weighLiteral(lit ilp.Lit) *weighing {
	w := l.newWeighing()
	w.add(lit, 1)
	return w
}

func (w *weighing) isFalse(l ilp.Lit) bool { return !w.of(l).has(baseLane) }

func (w *weighing) add(l ilp.Lit, weight int64) {
	if !w.isFalse(l) {
		return
	}
	if !w.isFact(l) {
		w.bySwitch[l.Var()] += weight
		return
	}
	f := w.fact(l.Var())
	switch f.goal.kind {
	case both:
		i := slices.IndexFunc(f.operands, w.isFalse)
		w.pass(l, f.operands[i:i+1], weight)
	case either:
		w.pass(l, f.operands, weight)
	case paths:
		w.addPaths(w.partOf(f.goal).system.(*reach), l.Var(), weight)
	default:
		w.anyhow += weight
	}
}

// pass gives a fact's weight to each of some operands, of which it needs one.
func (w *weighing) pass(l ilp.Lit, operands []ilp.Lit, weight int64) {
	if w.proves {
		w.rows = append(w.rows, ilp.Multiple{Row: w.clause(l, operands), Factor: weight})
	}
	for _, operand := range operands {
		w.add(operand, weight)
	}
}

func (w *weighing) addPaths(r *reach, v ilp.Var, weight int64) {
	weights, known := w.byNode[r]
	if !known {
		if r.blocked && !slices.ContainsFunc(r.variable, w.isFact) {
			weights = make([]int64, len(r.nodes))
		}
		w.byNode[r] = weights
	}
	if weights == nil {
		w.anyhow += weight
	} else {
		weights[r.nodeOfFact(v)] += weight
	}
}

// bounds returns, by switch, the most weight that it makes true by itself.
func (w *weighing) bounds() []int64 {
	gains := slices.Clone(w.bySwitch)
	for v := range gains {
		gains[v] += w.anyhow
	}
	w.flip(nil)
	for _, r := range w.toBlock() {
		weights := w.byNode[r]
		switch {
		case weights == nil:
		case r.isBounded() || len(r.variable) > 0:
			r.addLoads(gains, weights, func(ilp.Lit) bool { return true })
		case slices.ContainsFunc(r.blockers, w.isShared):
			r.addDominated(gains, weights)
			r.addLoads(gains, weights, w.isShared)
		default:
			r.addDominated(gains, weights)
		}
	}
	return gains
}

// addDominated adds to each state's switch, and to each hop's own, the weight of the nodes that it cuts off.
func (r *reach) addDominated(gains, weights []int64) {
	root := int32(len(r.nodes))
	arcs := make([]graph.Arc, 0, len(r.hops)+len(r.ends)) // backwards
	owners := make([]ilp.Var, 0, cap(arcs))
	for i, h := range r.hops {
		if r.isOpen(r.values, int32(i)) {
			arcs = append(arcs, graph.Arc{From: h.to, To: h.from})
			owners = append(owners, h.own)
		}
	}
	for _, u := range r.ends {
		arcs = append(arcs, graph.Arc{From: root, To: u})
		owners = append(owners, 0)
	}
	tree := graph.Dominators(len(r.nodes)+1, root, arcs)
	dominated := append(slices.Clone(weights), 0)
	for _, u := range slices.Backward(tree.Order[1:]) {
		dominated[tree.Parent[u]] += dominated[u]
		gains[r.nodes[u].gone.Var()] += dominated[u]
	}
	// A hop cuts its node off if every other one from there leads back through that node.
	exits := make([]int32, len(r.nodes))
	lastExit := make([]ilp.Var, len(r.nodes))
	for i, a := range arcs {
		if exits[a.To] < 2 && tree.Reached(a.From) && !tree.Dominates(a.To, a.From) {
			exits[a.To]++
			lastExit[a.To] = owners[i]
		}
	}
	for u, count := range exits {
		if count == 1 {
			gains[lastExit[u]] += dominated[u]
		}
	}
	r.tick(12 * len(arcs))
}

// addLoads adds to some switches the weight of the nodes whose shortest paths they lie on.
func (r *reach) addLoads(gains, weights []int64, isCounted func(ilp.Lit) bool) {
	f := r.growForest(func(int32) reluctance { return willing })
	loads := f.loads(weights)
	for _, u := range f.order {
		r.lits = append(r.lits[:0], r.nodes[u].gone)
		if f.first[u] == graph.None {
			r.lits = append(r.lits, r.nodes[u].miss)
		} else {
			r.lits = append(r.lits, r.blockersOf(f.first[u])...)
		}
		for _, l := range r.lits {
			if isCounted(l) {
				gains[l.Var()] += loads[u]
			}
		}
	}
}

// A forest has one open path to an end from each node that has any, in the problem's point of values.
type forest struct {
	*reach
	order []int32 // each node after the rest of its path
	first []int32 // by node: the first hop of its path, or None
}

// A reluctance says how late a forest turns to a hop.
type reluctance uint8

const (
	willing reluctance = iota
	reluctant
	lastResort
)

// growForest takes a hop only if none with less reluctance is left. If all are alike, its paths are the shortest.
func (r *reach) growForest(reluctanceTo func(hop int32) reluctance) forest {
	f := forest{reach: r, first: make([]int32, len(r.nodes))}
	joined := make([]bool, len(r.nodes))
	var queues [lastResort + 1][]int32
	join := func(u, hop int32) {
		joined[u] = true
		f.order = append(f.order, u)
		f.first[u] = hop
		for i := r.hopsTo[u]; i < r.hopsTo[u+1]; i++ {
			if !joined[r.hops[i].from] && r.isOpen(r.values, i) {
				level := reluctanceTo(i)
				queues[level] = append(queues[level], i)
			}
		}
	}
	for _, u := range r.ends {
		if !r.values.Has(r.nodes[u].miss) {
			join(u, graph.None)
		}
	}
	for {
		level := slices.IndexFunc(queues[:], func(queue []int32) bool { return len(queue) > 0 })
		if level < 0 {
			r.tick(4 * len(r.hops))
			return f
		}
		hop := queues[level][0]
		queues[level] = queues[level][1:]
		if !joined[r.hops[hop].from] {
			join(r.hops[hop].from, hop)
		}
	}
}

// next returns the node after u on its path, or None.
func (f forest) next(u int32) int32 {
	if f.first[u] == graph.None {
		return graph.None
	}
	return f.hops[f.first[u]].to
}

// loads returns, by node, the weight of those whose paths it lies on.
func (f forest) loads(weights []int64) []int64 {
	loads := slices.Clone(weights)
	for _, u := range slices.Backward(f.order) {
		if f.next(u) != graph.None {
			loads[f.next(u)] += loads[u]
		}
	}
	return loads
}
