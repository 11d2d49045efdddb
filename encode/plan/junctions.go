package plan

import (
	"math"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic/cert"
)

// The shares of shares.go give a row for each start: by its shares, the hops of a plan are as long as its shortest
// path. Where those rows leave a gap, the search branches on a node that the flows use in part. Either none of its ways
// is chosen, or it is a junction: it has a path of its own to an end, and so counts as one more start.

const (
	maxShares   = 1 << 22 // hops times starts
	maxFineness = 1 << 12
	period      = 100 // the steps between two looks at the bound
	maxPeriods  = 200 // in one case
)

// hasLongPaths reports whether there are few starts for the nodes. With more, the cuts are small, and the simplex
// method is the faster.
func (s *span) hasLongPaths() bool {
	return len(s.starts)*3 <= len(s.nodes) && len(s.starts)*len(s.hops) <= maxShares
}

// A junctionSearch is a branch and bound on shares.
type junctionSearch struct {
	*span
	sources   []int32    // the nodes of the starts, and then the junctions
	junctions []*ilp.Row // each says that one of a node's ways is chosen
	fineness  int64      // shares are whole multiples of a unit of cost divided by this
	point     ilp.Point  // the largest flow through each hop
	distances distances
	patience  int // the periods that a case gets at least
}

// share searches until there is no better plan, or until it turns out that the span is not the whole problem.
func (s *span) share(heights []float64) {
	if s.isBounded() || s.solver.Done() || s.isOfNoUse() {
		return
	}
	j := &junctionSearch{span: s, patience: 5, point: make(ilp.Point, len(s.costs))}
	for _, from := range s.starts {
		j.sources = append(j.sources, from.node)
	}
	room := float64(1<<60) / float64(s.solver.Limit()+1) / float64(len(s.hops)+1) / float64(len(s.starts)+1)
	j.fineness = int64(min(room, maxFineness))
	if j.fineness > 0 {
		j.search(s.firstSharing(j.sources, heights))
	}
}

// isOfNoUse reports whether the span has turned out not to be the whole problem. One that only ignores a bound on the
// steps is still worth its bound before any branch.
func (s *span) isOfNoUse() bool { return s.grove.isRejected() && !s.isLoose }

// search ends with a conflict, unless it gives up.
func (j *junctionSearch) search(h *sharing) {
	for {
		h = j.converge(h)
		if h == nil || j.grove.isRejected() {
			return
		}
		j.patience = 1
		node, lits := j.chooseBranch(h)
		h.shelve()
		refuted := lits != nil && j.solver.SupposeOneOf(lits, func(supposed *ilp.Row) {
			inner := *j
			if node >= 0 {
				inner.sources = append(slices.Clip(j.sources), node)
				inner.junctions = append(slices.Clip(j.junctions), supposed)
			}
			j.close()
			inner.search(j.renew(h, inner.sources))
		})
		if !refuted || j.solver.IsOver() {
			return
		}
		j.close()
		h = j.renew(h, j.sources)
	}
}

// converge improves the shares until they are unlikely to close the case. It returns nil if there is no need to branch,
// or no use in it.
func (j *junctionSearch) converge(h *sharing) *sharing {
	enforced := math.Inf(1) // the gap when the solver last had the rows
	least := math.Inf(1)
	var gaps []float64 // the least so far, after each period
	for len(gaps) < maxPeriods {
		j.advance(h)
		if j.solver.IsOver() || j.isOfNoUse() {
			return nil
		}
		sum, bound := j.rows(h)
		gap := max(float64(j.solver.Spare())-bound, 0)
		least = min(least, gap)
		gaps = append(gaps, least)
		isSlow := least >= 0.85*gaps[(len(gaps)-1)*2/3]
		hasSettled := len(gaps) > j.patience && isSlow && h.leak() < 0.2
		if hasSettled || gap <= 0.7*enforced { // each sum that fixes something makes the proof longer
			j.solver.Bound(sum, j.fineness)
			enforced = gap
		}
		if j.solver.IsOver() {
			return nil
		}
		hasShrunk := 10*j.close() < 9*len(h.pipes)
		if hasShrunk || hasSettled || 3*h.steps >= period*len(gaps) {
			if len(gaps) > 1 {
				h.reweigh(bound, max(gap, 0.1))
			}
			h = j.renew(h, j.sources)
		}
		if hasSettled && !hasShrunk {
			break
		}
	}
	return h
}

// advance takes the steps of a period, and grows trees near the flows. One source needs none: all is its share.
func (j *junctionSearch) advance(h *sharing) {
	for i := 0; i < period && h.sources > 1 && j.tick(0); i++ {
		j.meter.Count(h.step())
	}
	j.readFlows(h)
	j.grove.growNear(j.point)
}

// readFlows sets the point.
func (j *junctionSearch) readFlows(h *sharing) {
	clear(j.point)
	for _, p := range h.pipes {
		if j.buys[p.hop] != 0 {
			j.point[j.needs[p.hop].Var()] = p.level
		}
	}
}

// chooseBranch returns the node whose ways are nearest to half chosen, and those ways. Failing that, it returns no node
// and the same for one hop. There are no literals if all is fixed.
func (j *junctionSearch) chooseBranch(h *sharing) (node int32, lits []ilp.Lit) {
	j.readFlows(h)
	best := 0.0
	consider := func(u int32, candidates []ilp.Lit, worth float64) {
		chosen := 0.0
		for _, l := range candidates {
			chosen += j.point.Of(l)
		}
		score := worth * min(chosen, 1-chosen)
		if score > best {
			best = score
			node = u
			lits = slices.Clone(candidates)
		}
	}
	for _, at := range h.joints[h.sources:] {
		j.lits = j.lits[:0]
		busy := 0.0
		for _, i := range j.out.Of(at.node) {
			if !j.closed[i] && j.isFact(j.needs[i]) {
				j.lits = append(j.lits, j.needs[i])
			}
		}
		for i := j.hopsTo[at.node]; i < j.hopsTo[at.node+1]; i++ {
			busy += j.point.Of(j.needs[i])
		}
		if at.give > 0 && !slices.ContainsFunc(j.lits, j.solver.Holds) {
			consider(at.node, j.lits, 1+busy)
		}
	}
	for _, p := range h.pipes {
		if !j.closed[p.hop] && !j.solver.Holds(j.needs[p.hop]) {
			consider(-1, j.needs[p.hop:p.hop+1], 0.1)
		}
	}
	return node, lits
}

// rows returns a sum that takes no more of any hop than it costs, and what it shows that a plan has yet to pay.
// Each source in turn gets its shares and all that the others leave, and hands back what its paths do not need.
func (j *junctionSearch) rows(h *sharing) (sum []ilp.Multiple, bound float64) {
	limit := j.fineness * (j.solver.Spare() + 1)
	lengths := slices.Repeat([]int64{math.MaxInt64}, len(j.hops))
	shares := make([]int64, len(h.next.flows))
	for i, p := range h.pipes {
		if !j.closed[p.hop] {
			lengths[p.hop] = j.divide(h, p, shares[i*h.sources:][:h.sources])
		}
	}
	paid := make([]int64, len(j.costs))
	for t := range j.sources {
		for i, p := range h.pipes {
			lengths[p.hop] += shares[i*h.sources+t]
		}
		row, length := j.distanceRow(t, lengths, limit, paid)
		sum = append(sum, ilp.Multiple{Row: row, Factor: 1})
		if t >= len(j.starts) && length > 0 {
			sum = append(sum, ilp.Multiple{Row: j.junctions[t-len(j.starts)], Factor: length})
		}
		bound += float64(length) / float64(j.fineness)
	}
	j.tick(2*len(shares) + len(j.costs))
	return j.orientation.appendCharges(sum, paid), bound
}

// divide sets the shares of a pipe, and returns what they leave of its cost.
func (j *junctionSearch) divide(h *sharing, p pipe, shares []int64) (left int64) {
	above := h.of(h.next.heights, p.from)
	below := h.of(h.next.heights, p.to)
	asked := 1e-9
	for t := range shares {
		asked += max(above[t]-below[t], 0)
	}
	cost := min(j.cost(p.hop), j.solver.Spare()+1)
	scale := float64(j.fineness) * min(1, float64(cost)/asked)
	left = j.fineness * cost
	for t := range shares {
		shares[t] = min(int64(scale*max(above[t]-below[t], 0)), left)
		left -= shares[t]
	}
	return left
}

// distanceRow returns the row of a source, and the length of its shortest path, up to a limit. It takes the row's
// weights off the lengths, and adds them to what the open hops have paid.
func (j *junctionSearch) distanceRow(t int, lengths []int64, limit int64, paid []int64) (*ilp.Row, int64) {
	d := &j.distances
	d.find(j.span, j.sources[t:t+1], lengths, limit)
	length := limit
	for _, u := range j.ends {
		length = min(length, d.of[u])
	}
	row := &ilp.Row{}
	why := &reason{kind: cert.OnwardRow}
	add := func(l ilp.Lit, weight int64) {
		row.Add(l, weight)
		if j.proves {
			why.lits = append(why.lits, l)
			why.weights = append(why.weights, weight)
		}
	}
	if t < len(j.starts) {
		why = &reason{kind: cert.DistanceRow, fact: j.starts[t].fact, states: j.starts[t].states}
		row.Add(why.fact, -length)
	} else {
		for _, way := range j.junctions[t-len(j.starts)].Terms {
			add(way.Var.Lit(), 0)
			row.Add(way.Var.Lit(), -length)
		}
	}
	row.Why = why
	for _, u := range d.near {
		if d.of[u] >= length {
			break
		}
		for _, i := range j.out.Of(u) {
			weight := min(d.of[j.hops[i].to], length) - d.of[u]
			if weight <= 0 {
				continue
			}
			add(j.needs[i], weight)
			if !j.closed[i] {
				lengths[i] -= weight
				paid[j.needs[i].Var()] += weight
			}
		}
	}
	j.tick(8 * len(row.Terms))
	return row, length
}
