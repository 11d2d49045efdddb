package solver

import (
	"cmp"
	"slices"

	"sabot/qbf"
)

// An explanation finds the rules by which the winner plays the moves. Each says that a play which the winner loses does
// not pass some position. To speak of positions, it has gates that follow the moves down the diagram of each part.
type explanation struct {
	*diagramProof
	game      *minimax
	arrivals  []map[nodeID][]arrival // by part and node, in the order of play
	explained positionTable
}

// An arrival is a gate that holds if the moves up to some variable have led a part to a node.
type arrival struct {
	upTo  qbf.Var
	gate  qbf.Lit
	edges []qbf.Lit // the ways in which that very variable leads there
}

func explainPlay(p *diagramProof, game *minimax) {
	e := &explanation{diagramProof: p, game: game, explained: positionTable{maxWords: maxTableWords}}
	for _, root := range game.root {
		e.arrivals = append(e.arrivals, e.track(root))
	}
	for i := range game.root {
		e.follow(i)
	}
	if p.makerWins {
		e.gatherParts()
	}
	last := e.explain(slices.Clone(game.root), nil)
	e.add(rule{move: last.move})
}

// track returns the arrivals of one part.
func (e *explanation) track(root nodeID) map[nodeID][]arrival {
	nodes := e.game.nodes
	arrivals := map[nodeID][]arrival{root: {{edges: []qbf.Lit{qbf.True}}}}
	for _, id := range e.below(root) {
		n := nodes[id]
		here := e.chain(arrivals[id])
		for value, next := range n.next {
			edge := e.circuit.And(here, n.reads.Lit().NotIf(value == 0))
			isLostToWinner := next == met && !e.makerWins || nodes[next].isLost && e.makerWins
			if edge == qbf.False || isLostToWinner {
				continue
			}
			list := arrivals[next]
			if len(list) == 0 || list[len(list)-1].upTo != n.reads {
				list = append(list, arrival{upTo: n.reads})
			}
			last := &list[len(list)-1]
			last.edges = append(last.edges, edge)
			arrivals[next] = list
		}
	}
	e.chain(arrivals[e.end()])
	return arrivals
}

// chain makes the gates for all the arrivals at a node, and returns the last.
func (e *explanation) chain(arrivals []arrival) qbf.Lit {
	gate := qbf.False
	for i, a := range arrivals {
		gate = e.circuit.Or(extended(a.edges, gate)...)
		arrivals[i].gate = gate
	}
	return gate
}

// end returns the constant at which the winner wants the parts to end.
func (e *explanation) end() nodeID {
	if e.makerWins {
		return met
	}
	return failed
}

// follow proves that a part is as true as any node that the moves lead it to. It claims so only for the plays that end
// as the winner wants, so that the claims stay out of a checker's way in the rules that follow.
func (e *explanation) follow(part int) {
	nodes := e.game.nodes
	root := e.game.root[part]
	arrivals := e.arrivals[part]
	goal := arrivedBefore(arrivals[failed], afterAll)
	if e.makerWins {
		goal = e.allMet()
	}
	whole := e.gate(nodes[root].source).NotIf(!e.makerWins)
	for _, id := range append(e.below(root), e.end()) {
		rest := e.gate(nodes[id].source).NotIf(e.makerWins)
		for _, a := range arrivals[id] {
			for _, edge := range a.edges[1:] {
				e.claim(goal.Not(), edge.Not(), rest, whole)
			}
			e.claim(goal.Not(), a.gate.Not(), rest, whole)
		}
	}
}

func (e *explanation) allMet() qbf.Lit {
	return e.reached(slices.Repeat(tuple{met}, len(e.parts)), afterAll)
}

// below returns the inner nodes of a part, in the order of play.
func (e *explanation) below(root nodeID) []nodeID {
	nodes := e.game.nodes
	seen := map[nodeID]bool{failed: true, met: true}
	var ids []nodeID
	for stack := []nodeID{root}; len(stack) > 0; {
		id := pop(&stack)
		if !seen[id] {
			seen[id] = true
			ids = append(ids, id)
			stack = append(stack, nodes[id].next[:]...)
		}
	}
	slices.SortStableFunc(ids, func(a, b nodeID) int { return cmp.Compare(nodes[a].reads, nodes[b].reads) })
	return ids
}

// arrivedBefore returns a gate that holds if the moves before v have led to a node with these arrivals.
func arrivedBefore(arrivals []arrival, v qbf.Var) qbf.Lit {
	i, _ := slices.BinarySearchFunc(arrivals, v, func(a arrival, v qbf.Var) int { return cmp.Compare(a.upTo, v) })
	if i == 0 {
		return qbf.False
	}
	return arrivals[i-1].gate
}

// gatherParts proves that once all parts are met, the diagrams above them hold whatever the index.
func (e *explanation) gatherParts() {
	allMet := e.allMet()
	for _, part := range e.parts {
		e.claim(allMet.Not(), e.gate(part.root))
	}
	for _, fork := range e.forks {
		x, _, _ := e.m.Branches(fork)
		e.claim(allMet.Not(), e.gate(fork), e.order[x].Lit())
		e.claim(allMet.Not(), e.gate(fork))
	}
}

// reached returns a gate that holds if the moves before v have led to a position. The maker's opponent has no use for
// knowing which parts are met.
func (e *explanation) reached(p tuple, v qbf.Var) qbf.Lit {
	var lits []qbf.Lit
	for i, id := range p {
		if id != met || e.makerWins {
			lits = append(lits, arrivedBefore(e.arrivals[i][id], v))
		}
	}
	e.spend(10 * len(lits))
	return e.circuit.And(lits...)
}

// A pendingRule is the last of the rules for a position. The way to the position is still to be filled in, which lets
// the winner's values on that way join its move.
type pendingRule struct {
	move []qbf.Lit
	// isRuledOut says that one part is lost. A checker then sees without a further rule that the last value is wrong.
	isRuledOut bool
}

// explain adds the rules for a position that the winner wins, but for the last. The clause is false only in plays that
// lead there. It may change the position.
//
// A position that may be met again gets a clause of its own, so that it is explained only once.
func (e *explanation) explain(p tuple, clause []qbf.Lit) pendingRule {
	o := e.game.survey(p)
	if o.lost >= 0 {
		lost := p[o.lost]
		for i := range p {
			p[i] = met
		}
		p[o.lost] = lost
		o.next = e.game.nodes[lost].reads
	}
	_, ok := e.explained.get(p)
	if ok {
		return pendingRule{isRuledOut: o.lost >= 0}
	}
	_, isKnown := e.game.known.get(p)
	if !isKnown && !o.isPlain() {
		return e.branch(p, o.next, clause)
	}
	own := []qbf.Lit{e.reached(p, o.next).Not()}
	var last pendingRule
	switch {
	case o.next != afterAll:
		last = e.branch(p, o.next, own)
	case o.lost >= 0:
		last.move = e.parts[o.lost].index
	}
	e.add(rule{clause: own, move: last.move})
	e.explained.put(p, e.makerWins)
	return pendingRule{isRuledOut: o.lost >= 0}
}

// branch is explain by the values of the next variable.
func (e *explanation) branch(p tuple, v qbf.Var, clause []qbf.Lit) pendingRule {
	if e.game.variables[v].isMakers == e.makerWins {
		value := e.game.winningValue(p, v)
		l := v.Lit().NotIf(value == 0)
		last := e.explain(e.game.after(p, v, value), extended(clause, l.Not()))
		return pendingRule{move: extended(last.move, l)}
	}
	whereFalse := extended(clause, v.Lit())
	first := e.explain(e.game.after(p, v, 0), whereFalse)
	second := e.explain(e.game.after(p, v, 1), extended(clause, v.Lit().Not()))
	if second.isRuledOut {
		return pendingRule{move: first.move}
	}
	if !first.isRuledOut {
		e.add(rule{clause: whereFalse, move: first.move})
	}
	return pendingRule{move: second.move}
}
