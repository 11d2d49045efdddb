package graph

import (
	"slices"

	"sabot/internal/collect"
)

// An Arc leads from one node to another.
type Arc struct{ From, To int32 }

// A descent is a depth-first search. It numbers the nodes in the order in which it comes to them.
type descent struct {
	order    []int32 // by number: the node
	number   []int32 // by node, or None
	parent   []int32 // by number: a number; a root has its own
	finished []int32 // the nodes, each after all that were first reached through it

	targets collect.Groups // of the arcs, by source
	stack   []descentVisit
}

type descentVisit struct {
	number  int32
	targets []int32 // that are left to try
}

func newDescent(nodes int, arcs []Arc) *descent {
	targets := collect.GroupBy(len(arcs), nodes, func(i int32) int32 { return arcs[i].From })
	targets.Replace(func(i int32) int32 { return arcs[i].To })
	return &descent{number: slices.Repeat([]int32{None}, nodes), targets: targets}
}

// from goes on from a node that has not been reached.
func (d *descent) from(root int32) *descent {
	d.enter(root, int32(len(d.order)))
	for len(d.stack) > 0 {
		top := &d.stack[len(d.stack)-1]
		if len(top.targets) == 0 {
			d.finished = append(d.finished, d.order[top.number])
			d.stack = d.stack[:len(d.stack)-1]
			continue
		}
		to := top.targets[0]
		top.targets = top.targets[1:]
		if d.number[to] == None {
			d.enter(to, top.number)
		}
	}
	return d
}

func (d *descent) enter(u, parent int32) {
	d.number[u] = int32(len(d.order))
	d.order = append(d.order, u)
	d.parent = append(d.parent, parent)
	d.stack = append(d.stack, descentVisit{d.number[u], d.targets.Of(u)})
}

func (d *descent) fromAll() *descent {
	for u := range d.number {
		if d.number[u] == None {
			d.from(int32(u))
		}
	}
	return d
}
