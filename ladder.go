package sabot

import (
	"math"
	"slices"

	"sabot/logic"
	"sabot/sat"
)

// A ladder lists, in order, every budget at which a verdict can turn. A budget matters only through the picks that it
// pays for, so these are sums of costs. The lowest rungs are the sums themselves; above them come all the multiples
// of the costs' greatest common divisor, up to the cost of everything.
type ladder struct {
	sums  []logic.Cost
	step  logic.Cost
	rungs int64
}

// maxSums is how many sums a ladder lists. Listing them takes time quadratic in it.
const maxSums = 1024

func newLadder(m *logic.Model) ladder {
	var costs []logic.Cost
	var total, step logic.Cost
	add := func(cost logic.Cost, copies int64) {
		if cost == logic.Inf || copies == 0 {
			return
		}
		for range min(copies, maxSums) {
			costs = append(costs, cost)
		}
		total = min(total+cost*min(logic.Cost(copies), logic.MaxCost/cost+1), logic.MaxCost)
		step = sat.GCD(step, cost)
	}
	for _, e := range m.Edges() {
		add(e.Cost, 1)
	}
	n := int64(m.NumStates())
	add(m.AbsentCost(), n*n-int64(len(m.Edges())))

	slices.Sort(costs)
	l := ladder{sums: []logic.Cost{0}, step: step}
	var idle logic.Cost // a cost that gave no new sum, as its copies will not
	for _, cost := range costs {
		if len(l.sums) == maxSums && cost > l.sums[maxSums-1] {
			break
		}
		if cost != idle {
			if sums := withCost(l.sums, cost); slices.Equal(sums, l.sums) {
				idle = cost
			} else {
				l.sums = sums
			}
		}
	}
	if l.rungs = int64(len(l.sums)); l.rungs == maxSums {
		l.rungs += int64((total - l.sums[maxSums-1]) / step)
	}
	return l
}

// withCost returns the least sums that can be made with one more cost.
func withCost(sums []logic.Cost, cost logic.Cost) []logic.Cost {
	merged := make([]logic.Cost, 0, min(2*len(sums), maxSums))
	for i, j := 0, 0; j < len(sums) && len(merged) < maxSums; {
		next := sums[j] + cost
		if i < len(sums) {
			next = min(next, sums[i])
		}
		if next > logic.MaxCost {
			break
		}
		merged = append(merged, next)
		if i < len(sums) && sums[i] == next {
			i++
		}
		if sums[j]+cost == next {
			j++
		}
	}
	return merged
}

// at returns the budget of a rung; above the last it is Inf.
func (l ladder) at(rung int64) logic.Cost {
	last := int64(len(l.sums)) - 1
	switch {
	case rung >= l.rungs:
		return logic.Inf
	case rung > last:
		return l.sums[last] + logic.Cost(rung-last)*l.step
	}
	return l.sums[rung]
}

// below returns the highest rung whose budget is at most the given one.
func (l ladder) below(budget float64) int64 {
	cost, last := logic.Cost(min(budget, float64(logic.MaxCost))), len(l.sums)-1
	if cost > l.sums[last] {
		return int64(last) + int64((cost-l.sums[last])/l.step)
	}
	i, _ := slices.BinarySearch(l.sums, cost+1)
	return int64(i - 1)
}

// between chooses the next rung to try, strictly between two others. Small budgets are the cheaper to decide, so it
// gallops up from 0, ever faster, and then bisects: first the order of magnitude, then the rungs.
func (l ladder) between(low, high int64) int64 {
	if low < 1 {
		return low + 1
	}
	rung, lower := low+(high-low)/2, float64(l.at(low))
	if high == l.rungs {
		rung = l.below(lower * max(2, lower/float64(4*l.at(1))))
	} else if upper := float64(l.at(high)); upper > 4*lower {
		rung = l.below(math.Sqrt(lower * upper))
	}
	return min(max(rung, low+1), high-1)
}
