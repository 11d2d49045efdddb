package symbolic

import (
	"cmp"
	"slices"

	"sabot/qbf/bdd"
)

// Transitions are the steps of a game, or some of them, as the search for fair cycles uses them.
type transitions interface {
	before(target bdd.Node) bdd.Node
	after(source bdd.Node) bdd.Node
	// attract returns the states from which steps lead through hold into goal, which lies in hold.
	attract(hold, goal bdd.Node) bdd.Node
}

// A fairness is met by each step that starts in states, and by each of steps, which may be nil.
type fairness struct {
	states bdd.Node
	steps  transitions
}

// settle calls try with the numbers below n until it has returned false, for no change, for all of them in a row.
// In a game of many parts, one change mostly enables the next nearby: so the numbers near the latest changes go first,
// and among these, the one that has waited longest.
func settle(n int, try func(i int) (changed bool)) {
	const remembered = 3
	order, latest := make([]int, n), []int{}
	for i := range order {
		order[i] = i
	}
	triedAt, clock := make([]int, n), 0
	changes := func(i int) bool {
		clock++
		triedAt[i] = clock
		return try(i)
	}
	distance := func(i int) int {
		least := n
		for _, j := range latest {
			least = min(least, max(i-j, j-i, 1))
		}
		if i == latest[0] {
			return n
		}
		return least
	}
	for at := slices.IndexFunc(order, changes); at >= 0; at = slices.IndexFunc(order, changes) {
		changed := order[at]
		latest = slices.DeleteFunc(latest, func(i int) bool { return i == changed })
		latest = slices.Insert(latest[:min(len(latest), remembered-1)], 0, changed)
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Or(distance(i)-distance(j), triedAt[i]-triedAt[j]) })
	}
}

// recur is the fixpoint of Emerson and Lei: the states from which steps keep hold for ever, and meet each condition
// again and again.
func (e *Engine) recur(steps transitions, hold bdd.Node, conditions []fairness) bdd.Node {
	mark, z := e.Mark(), hold
	narrow := func(to bdd.Node) (changed bool) {
		changed = !e.Implies(e.And(z, e.care), to)
		if changed {
			z = e.And(z, to)
		}
		e.Release(mark, z)
		return changed
	}
	dropDeadEnds := func() {
		for narrow(steps.before(z)) {
		}
	}
	dropDeadEnds()
	settle(len(conditions), func(i int) bool {
		if z == bdd.False || !narrow(steps.attract(z, e.meeting(conditions[i], z))) {
			return false
		}
		dropDeadEnds()
		return true
	})
	return z
}

// meeting returns the states of z, which has no dead end, with a step into z that meets a condition.
func (e *Engine) meeting(condition fairness, z bdd.Node) bdd.Node {
	states := e.And(z, condition.states)
	if states == z || condition.steps == nil {
		return states
	}
	return e.Or(states, e.And(z, condition.steps.before(z)))
}

// A tracer finds paths of single states within a set of states.
type tracer struct {
	*Engine
	steps  transitions
	vars   []bdd.Var // of a state
	within bdd.Node
}

// A stride is a state, and the transitions by one of which a path leaves it.
type stride struct {
	state bdd.Node
	by    transitions
}

func (t *tracer) pick(states bdd.Node) bdd.Node { return t.Cube(t.vars, t.Pick(states)) }

// fairCycle returns a cycle that meets every condition, and can be reached from the state start. The tracer is within
// a result of recur. It meets the conditions in turn and tries to return. If it cannot, it begins again further on, in
// a lower strongly connected component.
func (t *tracer) fairCycle(start bdd.Node, conditions []fairness) []stride {
	for mark := t.Mark(); ; t.Release(mark, start) {
		var cycle []stride
		at := start
		follow := func(path []bdd.Node) {
			for _, next := range path {
				cycle, at = append(cycle, stride{at, t.steps}), next
			}
		}
		for _, condition := range conditions {
			if slices.ContainsFunc(cycle, func(s stride) bool { return t.Implies(s.state, condition.states) }) {
				continue
			}
			leg, _ := t.shortestPath(at, t.meeting(condition, t.within))
			follow(leg[1:])
			if !t.Implies(at, condition.states) {
				next := t.pick(t.And(condition.steps.after(at), t.within))
				cycle, at = append(cycle, stride{at, condition.steps}), next
			}
		}
		if at == start && len(cycle) > 0 {
			return cycle
		}
		back, farthest := t.shortestPath(t.And(t.steps.after(at), t.within), start)
		if back != nil {
			follow(back)
			return cycle
		}
		start = t.pick(farthest)
	}
}

// shortestPath returns a path from one of from to one of to. If there is none, it returns the states that lie farthest.
func (t *tracer) shortestPath(from, to bdd.Node) (path []bdd.Node, farthest bdd.Node) {
	path = []bdd.Node{from} // at first, all the states at each distance
	start := t.Mark()
	for seen := from; t.And(path[len(path)-1], to) == bdd.False; {
		mark, last := t.Mark(), path[len(path)-1]
		layer := t.And(t.And(t.steps.after(last), t.within), seen.Not())
		if layer == bdd.False {
			return nil, last
		}
		path, seen = append(path, layer), t.Or(seen, layer)
		t.Release(mark, layer, seen)
	}
	for i := len(path) - 1; i >= 0; i-- {
		mark := t.Mark()
		if i < len(path)-1 {
			to = t.steps.before(path[i+1])
		}
		path[i] = t.pick(t.And(path[i], to))
		t.Release(mark, path[i])
	}
	t.Release(start, path...)
	return path, bdd.False
}

// enter returns a shortest path from one of start to a cycle, without its last state, and the cycle as it runs from there.
func (t *tracer) enter(start bdd.Node, cycle []stride) (stem, loop []stride) {
	onCycle := bdd.False
	for _, s := range cycle {
		onCycle = t.Or(onCycle, s.state)
	}
	path, _ := t.shortestPath(start, onCycle)
	for _, state := range path[:len(path)-1] {
		stem = append(stem, stride{state, t.steps})
	}
	entry := slices.IndexFunc(cycle, func(s stride) bool { return s.state == path[len(path)-1] })
	return stem, slices.Concat(cycle[entry:], cycle[:entry])
}
