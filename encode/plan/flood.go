package plan

import (
	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
)

// To cut off many states within a budget, give each a worth in units of cost, and send that much flow from each. The
// minimum cut then has the best balance of worth and cost, and the flow, added to the count and the budget, bounds what
// any plan can cut off: this is the Lagrangian relaxation.

// A rate is what a state of weight 1 is worth, as a fraction of a unit of cost.
type rate struct{ worth, unit int64 }

// A flood is a flow from the states of a count, each of which sends at most its worth.
type flood struct {
	*network
	at     rate
	sent   int64
	yield  *yield  // nil if the flow has stopped short of a cut
	probed []int32 // the nodes that have sent more: see probe.go
}

// A yield is a minimum cut: the weight of the states that it cuts off, what it costs, and its nodes.
type yield struct {
	count, cost int64
	side        []int32
}

// flood sends the worth of each open node, and all that fits from those that must be cut off. The flow ends at the
// nodes that count as ends.
func (t *tally) flood(at rate, isEnd func(int32) bool) *flood {
	scaled := func(l ilp.Lit) int64 {
		price := t.priceNow(l)
		if price == infinite {
			return infinite
		}
		return price * at.unit
	}
	f := &flood{network: t.networkWithin(t.open, isEnd, scaled), at: at}
	for _, u := range t.open {
		room := at.worth * t.weights[u]
		if t.isCutOff(u) {
			room = infinite
		}
		if room > 0 {
			f.addPipe(piece{factPiece, int32(t.factAt(u).Var())}, source, f.before(u), room)
		}
	}
	most := t.allowance(at) + 1
	if t.shares {
		most = much // such a flow may refute nothing, and its cut may still be a plan
	}
	sent, cut := f.Gather(source, sink, most)
	f.sent = sent
	if cut {
		f.yield = t.yieldOf(f)
	}
	return f
}

// allowance returns the most that the cut of a better plan can hold: its cost, and the worth of what it leaves.
func (t *tally) allowance(at rate) int64 {
	return at.unit*t.solver.Spare() + at.worth*t.solver.Slack(t.row)
}

// yieldOf takes apart a minimum cut's capacity: it is its cost, and the worth of the states that it does not cut off.
func (t *tally) yieldOf(f *flood) *yield {
	y := &yield{}
	held := f.sent
	for _, u := range t.open {
		if f.SourceSide(f.before(u)) {
			y.count += t.weights[u]
			y.side = append(y.side, u)
		} else {
			held -= f.at.worth * t.weights[u]
		}
	}
	y.cost = held / f.at.unit
	return y
}

// firstSwitch returns the literal of a switch in a flood's cut, or unset.
func (f *flood) firstSwitch() ilp.Lit {
	if f.yield == nil {
		return unset
	}
	plan := f.appendPlan(nil)
	if len(plan) == 0 {
		return unset
	}
	return plan[0].Lit()
}

// enforce adds up the count, the budget and the rows of a flood, which it takes apart.
func (t *tally) enforce(f *flood) {
	if t.solver.IsOver() {
		return
	}
	sum := t.rowsOf(f)
	for _, i := range t.loaded {
		sum = append(sum, ilp.Multiple{Row: t.hopRow(i), Factor: t.loads[i]})
		t.loads[i] = 0
	}
	t.loaded = t.loaded[:0]
	t.solver.Balance(sum, ilp.Multiple{Row: t.row, Factor: f.at.worth}, ilp.Multiple{Row: t.budget, Factor: f.at.unit})
}

// rowsOf returns the rows of a flood's paths. It breaks them up at each node that cannot be removed, so that most rows
// have one hop, and serve many paths and sums. Those go to the loads instead.
func (t *tally) rowsOf(f *flood) (sum []ilp.Multiple) {
	starts := append([]int32{source}, collect.Map(f.probed, f.before)...)
	var run []int32
	for path, amount := range f.PathsFrom(starts, sink) {
		for k, step := range path {
			p := f.pieces[step.Pipe]
			if p.kind == endPiece {
				sum = append(sum, ilp.Multiple{Row: t.runRow(run, p.index, t.nodes[p.index].miss), Factor: amount})
				run = run[:0]
			}
			if p.kind != hopPiece {
				continue
			}
			i := p.index
			if step.Backwards {
				i = t.opposite[i] - 1
			}
			run = append(run, i)
			to := t.hops[i].to
			if t.nodes[to].gone != ilp.False && k+1 < len(path) {
				continue
			}
			if len(run) == 1 {
				t.load(i, amount)
			} else {
				sum = append(sum, ilp.Multiple{Row: t.runRow(run, to, t.factOf(to)), Factor: amount})
			}
			run = run[:0]
		}
	}
	return sum
}

func (t *tally) load(hop int32, amount int64) {
	if t.loads[hop] == 0 {
		t.loaded = append(t.loaded, hop)
	}
	t.loads[hop] += amount
}

// runRow says that if the first node of some hops is cut off, one of them is blocked or a literal of the last is true.
func (t *tally) runRow(hops []int32, last int32, atLast ilp.Lit) *ilp.Row {
	first := last
	if len(hops) > 0 {
		first = t.hops[hops[0]].from
	}
	t.lits = append(t.lits[:0], atLast)
	for _, i := range hops {
		t.lits = t.appendHop(t.lits, i)
	}
	return t.solver.Admit(t.clause(t.factOf(first), t.lits))
}

// hopRow says that if a hop's source is cut off, the hop is blocked or its target is cut off.
func (t *tally) hopRow(i int32) *ilp.Row {
	if t.hopRows[i] == nil {
		to := t.hops[i].to
		t.hopRows[i] = t.runRow([]int32{i}, to, t.factOf(to))
	}
	return t.hopRows[i]
}
