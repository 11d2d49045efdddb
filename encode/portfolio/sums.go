package portfolio

import (
	"maps"
	"math"
	"slices"

	"sabot/encode/unroll"
	"sabot/logic"
	"sabot/sat/budget"
)

// subsetSums lists, in order, every number at which a verdict can turn. A budget or a total matters only through the
// picks that it pays for, so these are sums of costs. The list starts with the sums themselves; after them come all
// the multiples of the costs' greatest common divisor, up to the cost of everything.
type subsetSums struct {
	sums   []logic.Cost
	step   logic.Cost
	length int64
}

// maxSums is how many sums are listed one by one. That takes time quadratic in it.
const maxSums = 1024

// candidates returns the values to try for the "?" of a formula.
func candidates(m *logic.Model, f *logic.Formula) (subsetSums, error) {
	if f.Question().IsWeighted() {
		return sumsOfWeights(m, f.Question())
	}
	if f.Question().CountAsked {
		return subsetSums{sums: []logic.Cost{0}, step: logic.Unit, length: int64(m.NumStates()) + 1}, nil
	}
	copies, err := payments(m, f)
	return sumsOf(copies), err
}

// sumsOfWeights returns all that an atmost with "by" can add up to.
func sumsOfWeights(m *logic.Model, f *logic.Formula) (subsetSums, error) {
	weights, err := m.Weights(f)
	copies := map[logic.Cost]int64{}
	for _, weight := range weights {
		copies[weight]++
	}
	delete(copies, 0)
	return sumsOf(copies), err
}

// payments counts, by price, all that the budget or the total written "?" could usefully pay for.
func payments(m *logic.Model, f *logic.Formula) (map[logic.Cost]int64, error) {
	question := f.Question()
	copies := priceCopies(m, question)
	if !paysAgain(question) {
		return copies, nil
	}
	// Whoever can win on some total can win with no more paid rounds than the game without it has positions.
	depth, err := unroll.BrDepthOf(m, withoutTotal(f))
	rounds := int64(depth.Int())
	if question.Bounded {
		rounds = int64(question.Bound)
	}
	for cost, n := range copies {
		copies[cost] = n * min(rounds, math.MaxInt64/max(n, 1))
	}
	return copies, err
}

// costOfAll adds up the finite costs, each so many times. It is logic.Inf if that passes logic.MaxCost.
func costOfAll(copies map[logic.Cost]int64) logic.Cost {
	var total logic.Cost
	for cost, n := range copies {
		if cost == logic.Inf {
			continue
		}
		total += cost * min(logic.Cost(n), logic.MaxCost/cost+1)
		if total > logic.MaxCost {
			return logic.Inf
		}
	}
	return total
}

func asksAngel(question *logic.Formula) bool {
	return question.Quantifier.Angel.Asked || question.Quantifier.Angel.TotalAsked
}

// askedPlayer returns the player whose budget or total is the "?".
func askedPlayer(question *logic.Formula) logic.Player {
	if asksAngel(question) {
		return question.Quantifier.Angel
	}
	return question.Quantifier.Demon
}

// priceCopies counts the switches by what the player with the "?" pays for them.
func priceCopies(m *logic.Model, question *logic.Formula) map[logic.Cost]int64 {
	price := m.Arena().CutCost
	if asksAngel(question) {
		price = m.Arena().AddCost
	}
	copies := map[logic.Cost]int64{m.AbsentCost(): m.NumUnlistedPairs()}
	for x := range m.Arena().Switches() {
		copies[price(x)]++
	}
	return copies
}

// paysAgain reports whether the "?" is a total that may pay for one switch many times, as the other player undoes it.
func paysAgain(question *logic.Formula) bool {
	q := question.Quantifier
	isUndone := q.Demon.TotalAsked && q.Angel.Budget > 0 || q.Angel.TotalAsked && q.Demon.Budget > 0
	return question.Op > logic.Next && isUndone
}

// withoutTotal returns f with no limit in place of the total written "?".
func withoutTotal(f *logic.Formula) *logic.Formula {
	return logic.WithBudget(logic.Rewrite(f, func(g *logic.Formula) {
		for _, p := range []*logic.Player{&g.Quantifier.Demon, &g.Quantifier.Angel} {
			if p.TotalAsked {
				p.HasTotal = false
				p.TotalAsked = false
			}
		}
	}), logic.MaxCost)
}

// sumsOf lists the sums that take each cost at most so many times.
func sumsOf(copies map[logic.Cost]int64) subsetSums {
	l := subsetSums{sums: []logic.Cost{0}}
	for _, cost := range slices.Sorted(maps.Keys(copies)) {
		if cost == logic.Inf || copies[cost] == 0 {
			continue
		}
		l.step = budget.GCD(l.step, cost)
		if len(l.sums) == maxSums && cost > l.sums[maxSums-1] {
			continue
		}
		for range copies[cost] {
			sums := withCost(l.sums, cost)
			if slices.Equal(sums, l.sums) { // nor will further copies give a new one
				break
			}
			l.sums = sums
		}
	}
	l.length = int64(len(l.sums))
	if l.length == maxSums {
		total := min(costOfAll(copies), logic.MaxCost)
		l.length += int64((total - l.sums[maxSums-1]) / l.step)
	}
	return l
}

// withCost returns the least sums that can be made with one more cost. It merges the sums, at i, with the same sums
// plus that cost, at j.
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

// at returns the number at an index; after the last it is Inf.
func (l subsetSums) at(index int64) logic.Cost {
	last := int64(len(l.sums)) - 1
	switch {
	case index >= l.length:
		return logic.Inf
	case index > last:
		return l.sums[last] + logic.Cost(index-last)*l.step
	}
	return l.sums[index]
}

// below returns the highest index whose number is at most the given one.
func (l subsetSums) below(budget float64) int64 {
	cost := logic.Cost(min(budget, float64(logic.MaxCost)))
	last := len(l.sums) - 1
	if cost > l.sums[last] {
		return int64(last) + int64((cost-l.sums[last])/l.step)
	}
	i, _ := slices.BinarySearch(l.sums, cost+1)
	return int64(i - 1)
}

// between chooses the next index to try, strictly between two others. Small budgets are the cheaper to decide, so it
// gallops up from 0, ever faster, and then bisects: first the order of magnitude, then the index.
func (l subsetSums) between(low, high int64) int64 {
	if low < 1 {
		return low + 1
	}
	lower := float64(l.at(low))
	upper := float64(l.at(high))
	index := low + (high-low)/2
	if high == l.length {
		growth := max(2, lower/float64(4*l.at(1)))
		index = l.below(lower * growth)
	} else if upper > 4*lower {
		index = l.below(math.Sqrt(lower * upper))
	}
	return min(max(index, low+1), high-1)
}
