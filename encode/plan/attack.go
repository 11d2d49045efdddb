package plan

import (
	"cmp"
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/collect"
	"sabot/internal/graph"
	"sabot/logic"
)

// An attack is the system of a goal about what is gained in an attack graph. It is a reach with derivations for paths:
// a derivation has one arc into each of its OR states, and one from every premise of each of its AND states.
// The lightest is found as by Dijkstra's algorithm, which Knuth extended to them.
type attack struct {
	*problem
	blocked  bool
	gates    []logic.Gate
	misses   []ilp.Lit // by state: it is no target
	targets  []logic.State
	premises []int32       // by AND state: how many states have a listed edge to it
	origins  []logic.State // those that are gained from the outset
	shared   []ilp.Lit     // the blockers of all arcs, since a derivation may take any arc twice
	grounded int           // how many states have been asked for their literals
	mayGain  []bool        // by state, once those are many: a target is gained from it after some plan

	toTarget graph.Search[logic.State] // no derivation need enter a state that it has not reached

	scale
	gains   []gain // by state
	touched []logic.State
	taken   []bool // by arc into an AND state: it is the one from its premise
	queue   collect.Queue[float64, logic.State]
	lits    []ilp.Lit
	search  graph.Search[logic.State]
}

// A gain is the lightest derivation of a state so far.
type gain struct {
	load
	via     int32 // the arc into an OR state, or None
	met     int32 // the premises of an AND state
	touched bool
	gained  bool
}

// key orders derivations: of two that weigh about the same, the one with fewer literals gives the stronger row.
func (l load) key() float64 { return l.sum + 0.01*float64(l.count) }

func newAttack(p *problem, g *goal) *attack {
	n := p.model.NumStates()
	a := &attack{
		problem:  p,
		blocked:  g.blocked,
		gates:    p.model.Gates(),
		misses:   p.groundEverywhere(g.right, g.blocked),
		premises: make([]int32, n),
		gains:    make([]gain, n),
		taken:    make([]bool, len(p.arcs)),
	}
	for pair := range p.model.ListedPairs() {
		if pair.From != pair.To {
			a.premises[pair.To]++
		}
	}
	for s := range logic.State(n) {
		if a.misses[s] != ilp.True {
			a.targets = append(a.targets, s)
		}
	}
	a.toTarget.Start(n, a.targets...)
	for t := range a.toTarget.All() {
		for _, i := range p.into.Of(int32(t)) {
			a.toTarget.Visit(p.arcs[i].from, i)
		}
	}
	for s := range logic.State(n) {
		if a.gates[s] == logic.FactGate && a.toTarget.Reached(s) {
			a.origins = append(a.origins, s)
		}
	}
	for i := range int32(len(p.arcs)) {
		a.shared = p.appendBlockers(a.shared, i)
	}
	a.shared = asSet(a.shared)
	return a
}

// fewSearches is how many states get a search of their own, before all states are labelled at once.
const fewSearches = 4

func (a *attack) constant(s logic.State) ilp.Lit {
	a.grounded++
	if a.grounded <= fewSearches {
		return unset
	}
	if a.mayGain == nil {
		a.mayGain = a.triggers(func(l ilp.Lit) bool { return l == ilp.True })
	}
	switch {
	case a.mayGain[s] || !a.tick(0): // a search that was stopped shows nothing
		return unset
	case a.blocked:
		return ilp.True
	}
	return ilp.False
}

// triggers returns, by state, whether a target is gained from it where just some literals are true.
func (a *attack) triggers(isTrue func(ilp.Lit) bool) []bool {
	needs := make([]int32, len(a.gates))
	isTarget := make([]bool, len(a.gates))
	for s, gate := range a.gates {
		isTarget[s] = !isTrue(a.misses[s])
		switch gate {
		case logic.OrGate:
			needs[s] = 1
		case logic.AndGate, logic.UnmetGate:
			needs[s] = max(1, a.premises[s])
		}
	}
	var open []graph.Arc
	for i := range int32(len(a.arcs)) {
		from, to := a.arcs[i].from, a.arcs[i].to
		helps := a.gates[to] == logic.OrGate || a.gates[to] == logic.AndGate && a.isListed(i)
		a.lits = a.appendBlockers(a.lits[:0], i)
		if helps && from != to && !slices.ContainsFunc(a.lits, isTrue) {
			open = append(open, graph.Arc{From: int32(from), To: int32(to)})
		}
	}
	a.tick(8 * len(a.arcs))
	return graph.Triggers(needs, slices.Compact(open), isTarget, a.tick) // parallel arcs count once
}

func (a *attack) operands(visit func(ilp.Lit)) {
	for _, t := range a.targets {
		visit(a.misses[t])
	}
}

// derive finds what is gained from a state by derivations that weigh less than 1.
func (a *attack) derive(point ilp.Point, start logic.State) {
	a.scale.reset(point, a.shared)
	for _, s := range a.touched {
		a.gains[s] = gain{}
	}
	a.touched = a.touched[:0]
	a.queue.Clear()
	for _, s := range append(a.origins, start) {
		a.touch(s).via = graph.None
		a.enqueue(s)
	}
	for a.queue.Len() > 0 {
		_, s := a.queue.Pop()
		if !a.gains[s].gained {
			a.gains[s].gained = true
			a.spread(s)
		}
	}
	a.tick(20 * len(a.touched))
}

func (a *attack) touch(s logic.State) *gain {
	if !a.gains[s].touched {
		a.gains[s].touched = true
		a.touched = append(a.touched, s)
	}
	return &a.gains[s]
}

func (a *attack) enqueue(s logic.State) { a.queue.Push(a.gains[s].key(), s) }

// spread follows the arcs of a state that has just been gained. Of parallel ones it takes the lightest.
func (a *attack) spread(s logic.State) {
	for i := a.first[s]; i < a.first[s+1]; {
		t := a.arcs[i].to
		if !a.toTarget.Reached(t) {
			i++
			continue
		}
		lightest := load{sum: 1}
		via := int32(graph.None)
		for ; i < a.first[s+1] && a.arcs[i].to == t; i++ {
			a.taken[i] = false
			next := a.gains[s].load
			a.lits = a.appendBlockers(a.lits[:0], i)
			for _, l := range a.lits {
				a.scale.add(&next, l)
			}
			if next.sum < min(lightest.sum, 1-slight) {
				lightest = next
				via = i
			}
		}
		if via != graph.None {
			a.arrive(t, via, &lightest)
		}
	}
}

// arrive notes that a derivation with some load comes to a state by an arc.
func (a *attack) arrive(t logic.State, via int32, by *load) {
	g := &a.gains[t]
	isOrigin := g.touched && g.via == graph.None
	if g.gained || isOrigin {
		return
	}
	switch {
	case a.gates[t] == logic.OrGate && (!g.touched || by.key() < g.key()):
		a.touch(t)
		g.load = *by
		g.via = via
		a.enqueue(t)
	case a.gates[t] == logic.AndGate && a.isListed(via):
		a.touch(t)
		a.scale.join(&g.load, *by)
		a.taken[via] = true
		g.met++
		if g.met == a.premises[t] && g.sum < 1-slight {
			a.enqueue(t)
		}
	}
}

// reachedTargets returns the targets that derive has gained, the lightest first.
func (a *attack) reachedTargets(point ilp.Point) []logic.State {
	weight := func(t logic.State) float64 { return a.gains[t].key() + point.Of(a.misses[t]) }
	reached := slices.DeleteFunc(slices.Clone(a.targets), func(t logic.State) bool {
		return !a.gains[t].gained || a.gains[t].sum+point.Of(a.misses[t]) >= 1-slight
	})
	slices.SortFunc(reached, func(s, t logic.State) int { return cmp.Compare(weight(s), weight(t)) })
	return reached
}

func (a *attack) evaluate(point ilp.Point, facts []ilp.Var) {
	if len(facts) > fewSearches {
		gainsATarget := a.triggers(point.Has)
		for _, v := range facts {
			set(point, v, gainsATarget[a.fact(v).state] != a.blocked)
		}
		return
	}
	for _, v := range facts {
		if !a.tick(0) {
			return
		}
		a.derive(point, a.fact(v).state)
		gainsATarget := len(a.reachedTargets(point)) > 0
		set(point, v, gainsATarget != a.blocked)
	}
}

// derivation returns the blockers of the derivation of a target that derive has found.
func (a *attack) derivation(target logic.State) []ilp.Lit {
	lits := []ilp.Lit{a.misses[target]}
	a.search.Start(len(a.gains), target)
	for t := range a.search.All() {
		for _, i := range a.into.Of(int32(t)) {
			if a.isGainedBy(t, i) {
				lits = a.appendBlockers(lits, i)
				a.search.Visit(a.arcs[i].from, i)
			}
		}
	}
	return lits
}

// isGainedBy reports whether an arc into a state is part of its derivation.
func (a *attack) isGainedBy(t logic.State, arc int32) bool {
	via := a.gains[t].via
	if via == graph.None {
		return false
	}
	if a.gates[t] == logic.AndGate {
		return a.taken[arc]
	}
	return a.gates[t] == logic.OrGate && arc == via
}

// barrier visits true literals of a whole point that keep every target from being gained, after derive has reached
// none. It goes back from the targets through states that are not gained.
func (a *attack) barrier(point ilp.Point, visit func(ilp.Lit)) {
	a.search.Start(len(a.gains))
	for _, t := range a.targets {
		if point.Has(a.misses[t]) {
			visit(a.misses[t])
		} else {
			a.search.Visit(t, graph.None)
		}
	}
	for t := range a.search.All() {
		arcs := slices.DeleteFunc(slices.Clone(a.into.Of(int32(t))), func(i int32) bool { return a.arcs[i].from == t })
		switch a.gates[t] {
		case logic.UnmetGate:
			continue
		case logic.AndGate:
			arcs = a.unmetPremise(t, slices.DeleteFunc(arcs, func(i int32) bool { return !a.isListed(i) }))
		}
		for _, i := range arcs {
			from := a.arcs[i].from
			if a.gains[from].gained {
				a.lits = a.appendBlockers(a.lits[:0], i)
				visit(a.strongest(point, a.lits))
			} else {
				a.search.Visit(from, i)
			}
		}
	}
}

// unmetPremise returns, of the listed arcs into an AND state that is not gained, those from one premise that is not
// met. It returns none if some premise can never have an arc.
func (a *attack) unmetPremise(t logic.State, arcs []int32) (unmet []int32) {
	premises := int32(0)
	for len(arcs) > 0 {
		from := a.arcs[arcs[0]].from
		count := 1
		for count < len(arcs) && a.arcs[arcs[count]].from == from {
			count++
		}
		isMet := a.gains[from].gained && slices.ContainsFunc(arcs[:count], func(i int32) bool { return a.taken[i] })
		if !isMet && (unmet == nil || a.search.Reached(from)) {
			unmet = arcs[:count]
		}
		arcs = arcs[count:]
		premises++
	}
	if premises < a.premises[t] {
		return nil
	}
	return unmet
}

func (a *attack) explain(point ilp.Point, facts []ilp.Var, visit func(ilp.Lit)) {
	for _, v := range facts {
		a.derive(point, a.fact(v).state)
		if a.blocked {
			a.barrier(point, visit)
			continue
		}
		for _, l := range a.derivation(a.reachedTargets(point)[0]) {
			visit(l.Not())
		}
	}
}

func (a *attack) separate(point ilp.Point, facts []ilp.Var, whole bool) (found bool) {
	if !a.blocked && !whole {
		return false // a barrier is that of a whole point
	}
	for _, v := range facts {
		if point[v] < slight || !a.tick(0) {
			continue
		}
		for _, lits := range a.clausesFor(point, a.fact(v).state) {
			if a.cut(point, a.clause(v.Lit(), lits)) {
				found = true
			}
		}
	}
	return found
}

// clausesFor returns what the fact of a state demands and a point may lack: that the lightest derivations are blocked,
// or else that a barrier is opened.
func (a *attack) clausesFor(point ilp.Point, s logic.State) [][]ilp.Lit {
	const targetsAtOnce = 8
	a.derive(point, s)
	reached := a.reachedTargets(point)
	if a.blocked {
		return collect.Map(reached[:min(len(reached), targetsAtOnce)], a.derivation)
	}
	if len(reached) > 0 {
		return nil
	}
	var opened []ilp.Lit
	a.barrier(point, func(l ilp.Lit) { opened = append(opened, l.Not()) })
	return [][]ilp.Lit{opened}
}
