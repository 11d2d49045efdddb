package ctl

import (
	"iter"
	"slices"

	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/internal/game/term"
	"sabot/internal/graph"
	"sabot/logic"
)

// In an attack graph with AND states, AG p says that every state that the attacker gains has p. A false value rests on
// one derivation, and a true one on the arcs that are missing around what is gained.

// gains is what is gained from one state at one position, as far as the first violation.
type gains struct {
	stamp      position.Stamp
	root       logic.State
	violation  logic.State // or NoState
	search     graph.Search[logic.State]
	derivation graph.Search[logic.State] // back from the violation

	facts    []logic.State
	premises []int32       // by AND state: how many
	met      []int32       // and how many of them have been gained, with an arc that is there
	touched  []logic.State // where met is not 0

	askedAt  position.Stamp
	asked    int    // how often, at that position
	violates []bool // by state, once it has been asked often: some violation is gained from there
}

// fewSearches is how many states get a search of their own at one position, before all states are labelled at once.
const fewSearches = 4

// allGainedHold returns the value of a node of the kind Gained.
func (e *Evaluator) allGainedHold(n *term.Node, root logic.State) bool {
	g := e.gainsOf(n)
	if g.askedAt != e.board.Stamp() {
		g.askedAt = e.board.Stamp()
		g.asked = 0
		g.violates = nil
	}
	g.asked++
	if g.asked <= fewSearches || n.Args[0].Dynamic { // a game is played only where its value is needed
		return e.gained(n, root).violation == logic.NoState
	}
	if g.violates == nil {
		g.violates = e.gainViolations(n, g)
	}
	return !g.violates[root]
}

// gainViolations returns, by state, whether a state where the operand fails is gained from there.
func (e *Evaluator) gainViolations(n *term.Node, g *gains) []bool {
	gates := e.board.Arena.Model().Gates()
	needs := make([]int32, len(gates))
	isViolation := make([]bool, len(gates))
	var arcs []graph.Arc
	for s := range logic.State(len(gates)) {
		isViolation[s] = !e.Value(n.Args[0], s)
		if gates[s] != logic.FactGate {
			needs[s] = max(1, g.premises[s])
		}
		for arc := range e.gainingArcs(s) {
			arcs = append(arcs, graph.Arc{From: int32(s), To: int32(arc.End)})
		}
	}
	return graph.Triggers(needs, arcs, isViolation, func(work int) bool {
		e.board.Count(work)
		e.board.Poll()
		return true
	})
}

// gainingArcs visits the present arcs from s into OR states, and one into each AND state of which s is a premise.
func (e *Evaluator) gainingArcs(s logic.State) iter.Seq[position.Arc] {
	return func(yield func(position.Arc) bool) {
		gates := e.board.Arena.Model().Gates()
		counted := logic.NoState // parallel arcs follow one another, and count once
		for _, arc := range e.board.Out(s) {
			t := arc.End
			helps := gates[t] == logic.OrGate || gates[t] == logic.AndGate && e.isPremise(s, t, arc)
			if !helps || t == counted || !e.board.Has(arc) {
				continue
			}
			counted = t
			if !yield(arc) {
				return
			}
		}
	}
}

// premiseArcs visits the listed arcs into t but for loops, a premise's parallel ones together.
func (e *Evaluator) premiseArcs(t logic.State) iter.Seq[[]position.Arc] {
	return func(yield func([]position.Arc) bool) {
		for arcs := e.board.In(t); len(arcs) > 0; {
			count := 1
			for count < len(arcs) && arcs[count].End == arcs[0].End {
				count++
			}
			if e.isPremise(arcs[0].End, t, arcs[0]) && !yield(arcs[:count]) {
				return
			}
			arcs = arcs[count:]
		}
	}
}

// isPremise reports whether an AND state waits for an arc into it. It waits for no loop and no unlisted pair.
func (e *Evaluator) isPremise(from, to logic.State, arc position.Arc) bool {
	return from != to && int(arc.Own) < e.board.Arena.NumListed()
}

func (e *Evaluator) gainsOf(n *term.Node) *gains {
	at := &e.nodes[n.ID]
	if at.gains == nil {
		at.gains = e.newGains()
	}
	return at.gains
}

func (e *Evaluator) newGains() *gains {
	g := &gains{premises: make([]int32, e.board.NumStates()), met: make([]int32, e.board.NumStates())}
	for s, gate := range e.board.Arena.Model().Gates() {
		switch gate {
		case logic.FactGate:
			g.facts = append(g.facts, logic.State(s))
		case logic.AndGate:
			for range e.premiseArcs(logic.State(s)) {
				g.premises[s]++
			}
		}
	}
	return g
}

// Gained returns, in order, all that is gained from a state at which a node of that kind holds.
func (e *Evaluator) Gained(n *term.Node, root logic.State) []logic.State {
	return slices.Clone(e.gained(n, root).search.Order())
}

// Attack returns, in order, what is gained on the way from a state to the first violation of a node of the kind Gained,
// which comes last. It is nil if the node holds.
func (e *Evaluator) Attack(n *term.Node, root logic.State) []logic.State {
	g := e.gained(n, root)
	if g.violation == logic.NoState {
		return nil
	}
	e.derive(g, func(position.Arc) {})
	var attack []logic.State
	for _, s := range g.search.Order() {
		if g.derivation.Reached(s) {
			attack = append(attack, s)
		}
	}
	return attack
}

// gained returns what is gained from a state.
func (e *Evaluator) gained(n *term.Node, root logic.State) *gains {
	g := e.gainsOf(n)
	if g.stamp == e.board.Stamp() && g.root == root {
		return g
	}
	for _, s := range g.touched {
		g.met[s] = 0
	}
	g.touched = g.touched[:0]
	g.stamp = 0 // not valid if the search is stopped halfway
	g.root = root
	g.violation = logic.NoState
	g.search.Start(e.board.NumStates(), root)
	for _, fact := range g.facts {
		g.search.Visit(fact, graph.None)
	}
	for s := range g.search.All() {
		if !e.Value(n.Args[0], s) {
			g.violation = s
			break
		}
		e.gainFrom(g, s)
	}
	g.stamp = e.board.Stamp()
	return g
}

// gainFrom gains the OR states after s, and the AND states of which it was the last premise.
func (e *Evaluator) gainFrom(g *gains, s logic.State) {
	e.board.Poll()
	for arc := range e.gainingArcs(s) {
		t := arc.End
		if g.search.Reached(t) {
			continue
		}
		if g.premises[t] > 0 {
			g.met[t]++
			g.touched = append(g.touched, t)
		}
		if g.met[t] == g.premises[t] {
			g.search.Visit(t, int32(arc.Own))
		}
	}
}

func (e *Evaluator) justifyGained(n *term.Node, root logic.State, why *lemma.Support) {
	g := e.gained(n, root)
	if g.violation != logic.NoState {
		e.derive(g, func(arc position.Arc) { e.board.NotePresent(&why.Cube, arc) })
		e.Justify(n.Args[0], g.violation, why)
		return
	}
	gates := e.board.Arena.Model().Gates()
	outside := e.board.StatesWhere(func(t logic.State) bool { return !g.search.Reached(t) && gates[t] == logic.OrGate })
	for _, s := range g.search.Order() {
		e.Justify(n.Args[0], s, why)
		for _, arc := range e.board.Listed(s) {
			if g.search.Reached(arc.End) || e.board.Has(arc) {
				continue
			}
			switch gates[arc.End] {
			case logic.OrGate:
				e.board.NoteAbsent(&why.Cube, arc)
			case logic.AndGate:
				e.noteUnmet(g, arc.End, &why.Cube)
			}
		}
		if e.board.HasUnlisted() {
			e.board.NoteUnlistedAbsent(&why.Cube, s, outside)
		}
	}
}

// derive searches back from the violation, and visits the arcs by which it was gained.
func (e *Evaluator) derive(g *gains, visit func(position.Arc)) {
	derivation := &g.derivation
	derivation.Start(e.board.NumStates(), g.violation)
	use := func(arc position.Arc) {
		visit(arc)
		derivation.Visit(arc.End, 0)
	}
	for t := range derivation.All() {
		if g.search.Depth(t) == 0 { // the start, or a fact
			continue
		}
		if e.board.Arena.Model().Gates()[t] == logic.OrGate {
			use(position.Arc{End: g.search.Parent(t), Own: position.Bit(g.search.Via(t))})
			continue
		}
		for arcs := range e.premiseArcs(t) {
			use(arcs[slices.IndexFunc(arcs, e.board.Has)])
		}
	}
}

// noteUnmet adds to a cube why an AND state is not gained: nothing if some premise is not, or else that one has no arc.
func (e *Evaluator) noteUnmet(g *gains, t logic.State, cube *position.Builder) {
	var missing []position.Arc
	for arcs := range e.premiseArcs(t) {
		if !g.search.Reached(arcs[0].End) {
			return
		}
		if missing == nil && !slices.ContainsFunc(arcs, e.board.Has) {
			missing = arcs
		}
	}
	for _, arc := range missing {
		e.board.NoteAbsent(cube, arc)
	}
}
