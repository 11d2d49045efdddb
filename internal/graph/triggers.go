package graph

import (
	"slices"

	"sabot/internal/collect"
)

// In an AND/OR graph a node is derived once enough of its arcs come from derived nodes. A trigger is a node from which
// a target is derived. No way is known to find them all in linear time, but three things spare most of the searches:
//
//   - Only the nodes with a path to a target matter.
//   - Whoever derives a trigger is one. So the nodes are tried from the targets backwards, and many searches are short.
//   - If several nodes together derive no target, none does alone. So what a search has derived in vain stays derived,
//     until another search finds a target and must be repeated without it.

// Triggers returns, by node, whether a target is derived from it. A node needs so many arcs; those that need none are
// derived in any case. Spend is told of the work. Once it returns false, the result means nothing.
func Triggers(needs []int32, arcs []Arc, isTarget []bool, spend func(int) bool) []bool {
	order := ancestors(arcs, isTarget)
	d := derivation{
		arcs:      arcs,
		out:       collect.GroupBy(len(arcs), len(needs), func(i int32) int32 { return arcs[i].From }),
		missing:   slices.Clone(needs),
		isDerived: slices.Repeat([]bool{true}, len(needs)), // so that no search enters the nodes that do not matter
		isTrigger: slices.Clone(isTarget),
	}
	for _, u := range order {
		d.isDerived[u] = false
	}
	for _, u := range order {
		if needs[u] == 0 && d.extend(u) {
			return slices.Repeat([]bool{true}, len(needs))
		}
	}
	d.nodes = nil // what is derived in any case is never retracted
	d.counted = nil
	for _, u := range order {
		if !spend(d.work + 1) {
			break
		}
		d.work = 0
		if d.isTrigger[u] || !d.extend(u) {
			continue
		}
		d.retract()
		if d.extend(u) {
			d.isTrigger[u] = true
			d.retract()
		}
	}
	return d.isTrigger
}

// ancestors returns the nodes with a path to a target, the nearest first.
func ancestors(arcs []Arc, isTarget []bool) []int32 {
	into := collect.GroupBy(len(arcs), len(isTarget), func(i int32) int32 { return arcs[i].To })
	var search Search[int32]
	search.Start(len(isTarget))
	for u, is := range isTarget {
		if is {
			search.Visit(int32(u), None)
		}
	}
	for u := range search.All() {
		for _, i := range into.Of(u) {
			search.Visit(arcs[i].From, i)
		}
	}
	return search.Order()
}

// A derivation is a set of derived nodes that can grow, and shrink again.
type derivation struct {
	arcs      []Arc
	out       collect.Groups
	missing   []int32 // by node: the arcs that it still needs
	isDerived []bool
	isTrigger []bool // as far as is known

	nodes   []int32 // those that are derived
	counted []int32 // the node of each arc that has been taken off missing
	work    int
}

// extend derives a node and what follows. It reports whether that includes a trigger, and then stops halfway.
func (d *derivation) extend(start int32) bool {
	next := len(d.nodes)
	if !d.isDerived[start] && d.derive(start) {
		return true
	}
	for ; next < len(d.nodes); next++ {
		for _, i := range d.out.Of(d.nodes[next]) {
			d.work++
			v := d.arcs[i].To
			if d.isDerived[v] {
				continue
			}
			d.missing[v]--
			d.counted = append(d.counted, v)
			if d.missing[v] == 0 && d.derive(v) {
				return true
			}
		}
	}
	return false
}

// derive adds a node, and reports whether it is a known trigger.
func (d *derivation) derive(u int32) bool {
	d.isDerived[u] = true
	d.nodes = append(d.nodes, u)
	return d.isTrigger[u]
}

func (d *derivation) retract() {
	for _, u := range d.nodes {
		d.isDerived[u] = false
	}
	for _, u := range d.counted {
		d.missing[u]++
	}
	d.nodes = d.nodes[:0]
	d.counted = d.counted[:0]
}
