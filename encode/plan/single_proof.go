package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/graph"
)

// A proof cannot speak of dominators, but the rows of a forest's paths add up to its bounds, and rule out each switch
// with too little load. The next forest goes round the switches that are left as far as it can, and round one of them
// at any price. So each rules out at least that one, and on a well-connected graph most of them.

// prove gives the solver the best single, and refutes the others as far as forests can.
func (r *ranking) prove() {
	best := r.best()
	if best.Solved {
		r.solver.Offer(best.Plan)
	}
	if r.solver.Done() {
		return
	}
	r.evaluate(nil)
	r.flip(nil)
	w := r.weighCount(r.count)
	needed := r.fact(r.count).least
	if r.asked != nil {
		needed = best.Value + 1
	}
	tooLittle := needed - 1 - r.totals[r.count][baseLane] - w.anyhow
	row := r.counts[slices.IndexFunc(r.counts, func(c count) bool { return c.fact == r.count })].row
	for !r.solver.Done() {
		sum := slices.Concat(w.rows, []ilp.Multiple{{Row: row, Factor: 1}})
		for _, paths := range r.toBlock() {
			if w.byNode[paths] != nil {
				sum = paths.forestAroundOpen().appendRows(sum, w.byNode[paths], tooLittle)
			}
		}
		if r.solver.RefuteSingles(sum) == 0 {
			return
		}
	}
}

// isOpenSwitch reports whether a better plan may yet flip a literal's switch.
func (p *problem) isOpenSwitch(l ilp.Lit) bool {
	return p.isSwitch(l.Var()) && !p.solver.Settled(l.Var().Lit().Not())
}

func (r *reach) forestAroundOpen() forest {
	if r.isBounded() {
		return r.growForest(func(int32) reluctance { return willing })
	}
	shunned := r.solver.Open()
	return r.growForest(func(hop int32) reluctance {
		r.lits = append(append(r.lits[:0], r.blockersOf(hop)...), r.nodes[r.hops[hop].to].gone)
		switch {
		case len(shunned) > 0 && slices.Contains(r.lits, shunned[0].Lit()):
			return lastResort
		case slices.ContainsFunc(r.lits, r.isOpenSwitch):
			return reluctant
		}
		return willing
	})
}

// appendRows appends the rows of the paths, each as often as its node weighs. Without a bound a row ends at the fact of
// a later node, which takes on its weight. That counts the node's switch twice, so rows pass over the nodes that this
// forest can rule out, but never over two in a row.
func (f forest) appendRows(sum []ilp.Multiple, weights []int64, tooLittle int64) []ilp.Multiple {
	loads := f.loads(weights)
	passed := make([]bool, len(f.nodes))
	for _, u := range f.order {
		if f.next(u) != graph.None {
			canRuleOut := f.isOpenSwitch(f.nodes[u].gone) && loads[u] <= tooLittle
			passed[u] = f.isBounded() || canRuleOut && !passed[f.next(u)]
		}
	}
	factOf := func(u int32) ilp.Lit { return f.ground(f.part.goal, f.nodes[u].state) }
	factors := slices.Clone(weights)
	for _, u := range slices.Backward(f.order) {
		if factors[u] == 0 || factOf(u) == ilp.False {
			continue
		}
		var lits []ilp.Lit
		end := u
		for f.next(end) != graph.None && (end == u || passed[end]) {
			lits = f.appendHop(lits, f.first[end])
			end = f.next(end)
		}
		if f.next(end) == graph.None {
			lits = append(lits, f.nodes[end].miss)
		} else {
			lits = append(lits, factOf(end))
			factors[end] += factors[u]
		}
		sum = append(sum, ilp.Multiple{Row: f.clause(factOf(u), lits), Factor: factors[u]})
	}
	return sum
}
