package charts

import (
	"cmp"
	"iter"
	"math/big"
	"slices"
)

// A poset is a partial order without choices, in which the locations with one event are ordered. Each location is
// listed after those that it follows.
type poset []point

// A point is a location of a poset.
type point struct {
	event   Event
	id      int
	earlier *big.Int // the ids of all that it follows
}

func (l point) follows(other point) bool { return has(l.earlier, other.id) }

// only returns the locations with some events.
func (p poset) only(events ...Event) poset {
	return slices.DeleteFunc(slices.Clone(p), func(l point) bool { return !slices.Contains(events, l.event) })
}

// firstBlock returns the length of the shortest beginning of p that all the rest follows.
func (p poset) firstBlock() int {
	end := 1
	for i := 0; i < end; i++ {
		for j := end; j < len(p); j++ {
			if !p[j].follows(p[i]) {
				end = j + 1
			}
		}
	}
	return end
}

// directlyBefore returns the locations that p[i] follows with none between.
func (p poset) directlyBefore(i int) (direct []point) {
	implied := new(big.Int)
	for _, l := range slices.Backward(p[:i]) {
		if p[i].follows(l) && !has(implied, l.id) {
			direct = append(direct, l)
			implied.Or(implied, l.earlier)
		}
	}
	return direct
}

// ordering returns p with one location put before another, which it does not follow.
func (p poset) ordering(first, second point) poset {
	added := new(big.Int).SetBit(first.earlier, first.id, 1)
	p = slices.Clone(p)
	for i, l := range p {
		if l.id == second.id || l.follows(second) {
			p[i].earlier = new(big.Int).Or(l.earlier, added)
		}
	}
	// A location has all the predecessors of one that it follows, and more, so its set is the larger number.
	slices.SortFunc(p, func(a, b point) int { return cmp.Or(a.earlier.Cmp(b.earlier), a.id-b.id) })
	return p
}

// posets yields orders whose words together are those of a group, until the translation stops.
func (t *translation) posets(items []Item) iter.Seq[poset] {
	return func(yield func(poset) bool) {
		eachChoice(items, nil, func(chosen []Item) bool {
			o := newOrder(chosen)
			p := make(poset, len(o.locations))
			for id, l := range o.locations {
				p[id] = point{o.Labels.Events[l.label], id, l.earlier}
			}
			return t.orderTwins(p, yield)
		})
	}
}

// orderTwins yields p with each way to order the locations that have one event. It reports whether to go on.
func (t *translation) orderTwins(p poset, yield func(poset) bool) bool {
	t.built += 1 + len(p)
	if t.stopped() {
		return false
	}
	latest := map[Event]point{}
	for _, l := range p {
		twin, found := latest[l.event]
		if found && !l.follows(twin) {
			return t.orderTwins(p.ordering(twin, l), yield) && t.orderTwins(p.ordering(l, twin), yield)
		}
		latest[l.event] = l
	}
	return yield(p)
}

// eachChoice yields chosen and then items, with each way to replace their alts by branches. What it yields lasts only
// for that call. It reports whether to go on.
func eachChoice(items, chosen []Item, yield func([]Item) bool) bool {
	if len(items) == 0 {
		return yield(chosen)
	}
	goOn := func(chosen []Item) bool { return eachChoice(items[1:], chosen, yield) }
	switch items[0].Kind {
	case Alt:
		for _, branch := range items[0].Branches {
			if !eachChoice(branch, chosen, goOn) {
				return false
			}
		}
		return true
	case Par:
		return eachChoiceInAll(items[0].Branches, nil, func(branches [][]Item) bool {
			return goOn(append(chosen, Item{Kind: Par, Branches: branches}))
		})
	}
	return goOn(append(chosen, items[0]))
}

// eachChoiceInAll is eachChoice for the branches of a par.
func eachChoiceInAll(branches, chosen [][]Item, yield func([][]Item) bool) bool {
	if len(branches) == 0 {
		return yield(chosen)
	}
	return eachChoice(branches[0], nil, func(items []Item) bool {
		return eachChoiceInAll(branches[1:], append(chosen, items), yield)
	})
}
