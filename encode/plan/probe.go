package plan

import (
	"cmp"
	"slices"
)

// A flood's bound is poor while a large part of the graph can be cut off at a price far above the budget, since a
// fraction of that cut counts as a plan. But if one node can send so much more that the flow exceeds the allowance, no
// better plan cuts that node off. It is then an end, the large cut is dearer, and the next flood does better. All the
// nodes whose flows fit together are ruled out by one sum.

// The work of probes is counted in passes over the flood's network.
const (
	probePasses  = 500 // for all the nodes at one rate
	failedPasses = 2   // for those that fail, before the flood counts as full
)

// probeBeyond probes the cut beyond the budget, and reports whether any node is ruled out.
func (t *tally) probeBeyond(b balance, o outlook) bool {
	gap := (t.allowance(b.at) - b.sent) / b.at.unit
	if !slices.ContainsFunc(b.beyond.side, func(u int32) bool { return o.outflows[u] > gap }) {
		return false
	}
	open := len(t.open)
	t.probe(t.probeRate(b), b.beyond.side, o)
	t.shrink()
	return len(t.open) < open
}

// probeRate returns a rate below the one at which the cut beyond the budget is as good as a plan that will just do.
// A lower rate leaves more room in that cut, but each probe must send more. It is lowered until that is about a quarter
// more, and by half at most.
func (t *tally) probeRate(b balance) rate {
	needed := t.needed()
	at := rate{worth: b.beyond.cost - t.solver.Spare(), unit: b.beyond.count - needed + 1}
	if !t.isUsable(at) {
		at = b.at
	}
	covered := float64(max(at.worth, 1)) / float64(at.unit) * float64(max(needed, 1))
	share := (float64(t.solver.Spare()) - covered) / covered / 4
	sixteenths := int64(min(max(16*share, 1), 8))
	return rate{worth: (16 - sixteenths) * at.worth, unit: 16 * at.unit}
}

// probe tries to rule out some nodes, those first that would do most as ends.
func (t *tally) probe(at rate, nodes []int32, o outlook) {
	f := t.flood(at, t.isRefuted)
	amount := t.allowance(at) - f.sent + 1
	if f.yield == nil || amount <= 0 {
		t.enforce(f)
		return
	}
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(u int32) bool {
		return o.outflows[u] <= (amount-1)/at.unit || f.SourceSide(f.before(u))
	})
	slices.SortStableFunc(nodes, func(u, v int32) int { return cmp.Compare(o.promise(v), o.promise(u)) })
	t.sendFromEach(f, nodes, amount)
}

// sendFromEach adds an amount to a flood from one node after another. Whenever the flood is full, it enforces it, and
// goes on with the flow as it was at first.
func (t *tally) sendFromEach(f *flood, nodes []int32, amount int64) {
	restore := f.Save()
	pass := int64(len(f.pieces))
	limit := t.meter.Spent() + probePasses*pass
	for len(nodes) > 0 && t.meter.Spent() < limit {
		var fitted bool
		nodes, fitted = t.fill(f, nodes, amount, limit)
		if fitted {
			t.enforce(f)
		}
		for _, u := range f.probed {
			if t.isRefuted(u) {
				f.Merge(f.before(u))
			}
		}
		f.probed = f.probed[:0]
		restore()
	}
}

// fill sends an amount from each node in turn, until the flood is full or the meter is at a limit. It returns the nodes
// that are left, and whether the whole amount has fitted from any.
func (t *tally) fill(f *flood, nodes []int32, amount, limit int64) (left []int32, fitted bool) {
	patience := failedPasses * int64(len(f.pieces))
	for i, u := range nodes {
		start := t.meter.Spent()
		if start >= limit || t.solver.IsOver() {
			return nil, fitted
		}
		if t.isRefuted(u) {
			continue
		}
		f.probed = append(f.probed, u)
		sent, _ := f.Push(f.before(u), sink, amount)
		if sent == amount {
			fitted = true
			continue
		}
		patience -= t.meter.Spent() - start
		if patience < 0 && fitted {
			return nodes[i:], true // it may fit without the others
		}
		if patience < 0 {
			return nodes[i+1:], false
		}
	}
	return nil, fitted
}

// An outlook estimates, for each open node and in units of cost, how much flow can leave it and how much can come in.
type outlook struct {
	outflows []int64
	inflows  []float64
}

// promise is high for a node that is dear to cut off, and that as an end would drain much of a flood.
func (o outlook) promise(u int32) float64 { return o.inflows[u] * float64(o.outflows[u]) }

// outlook looks a few hops back from each node, as if all the worth there came its way.
func (t *tally) outlook(at rate) outlook {
	const lookBack = 8
	worth := max(float64(at.worth)/float64(at.unit), 1.0/64)
	rooms := t.rooms(t.open, t.priceNow)
	inflows := make([]float64, len(t.nodes))
	for range lookBack {
		for _, u := range slices.Backward(t.open) {
			sum := worth * float64(t.weights[u])
			for i := t.hopsTo[u]; i < t.hopsTo[u+1]; i++ {
				sum += min(float64(rooms[i]), inflows[t.hops[i].from])
			}
			inflows[u] = sum
		}
	}
	t.tick(lookBack * len(t.open))
	return outlook{t.outflows(t.open, t.priceNow), inflows}
}
