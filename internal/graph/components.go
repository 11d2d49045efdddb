package graph

import (
	"slices"

	"sabot/internal/collect"
)

// Components returns, by node, one node that stands for its strongly connected component. It is Kosaraju's method: of
// the nodes that are left, the one that a depth-first search finished last is reached by its own component alone.
func Components(nodes int, arcs []Arc) []int32 {
	into := collect.GroupBy(len(arcs), nodes, func(i int32) int32 { return arcs[i].To })
	components := slices.Repeat([]int32{None}, nodes)
	var stack []int32
	for _, last := range slices.Backward(newDescent(nodes, arcs).fromAll().finished) {
		if components[last] != None {
			continue
		}
		components[last] = last
		for stack = append(stack, last); len(stack) > 0; {
			u := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, i := range into.Of(u) {
				from := arcs[i].From
				if components[from] == None {
					components[from] = last
					stack = append(stack, from)
				}
			}
		}
	}
	return components
}
