package verify

import "sabot/logic"

// Let a demon play a lasting path with no angel, over operands that do not depend on the switches. Two edges from one
// state are interchangeable if each ends at a violation, costs the same to cut, and has a switch to itself. Where both
// are on, a move that cuts only the earlier one does exactly as well as the move that cuts only the later one. Such
// swaps always go the same way, so they come to an end. If the demon has a winning move, it therefore has one that cuts
// no edge and leaves the next interchangeable one on.

// breakSymmetry asks the loser of a lost round for such a move, as far as the lemma's cube says that edges are on.
func (c *checker) breakSymmetry(l *lemma, moves *choice) {
	if l.game.earlier == nil {
		return
	}
	for later := range c.literals(l.cube) {
		earlier := c.earlierEdge(l.game, later.toggle)
		if earlier != nil && later == later.on() {
			moves.clauses = append(moves.clauses, clause{picks: []literal{later.off()}, omits: []literal{earlier.off()}})
		}
	}
}

// earlierEdge returns the switch of the last edge that is interchangeable with that of x and comes before it, or nil.
func (c *checker) earlierEdge(g *pathGame, x *toggle) *toggle {
	earlier, known := g.earlier[x]
	if known || c.arena.Kind(x.id) != logic.EdgeSwitch {
		return earlier
	}
	lastByCost := map[logic.Cost]*toggle{}
	for _, a := range c.out(c.arena.Ends(x.id).From).arcs {
		own := a.own()
		g.earlier[own] = nil
		edge, _ := c.arena.Edge(own.id)
		isAlone := c.arena.Kind(own.id) == logic.EdgeSwitch && len(a.needs) == 1 && !edge.Link
		if isAlone && !edge.Absent && c.rightAgrees(g, false, a.to) {
			g.earlier[own] = lastByCost[a.cost]
			lastByCost[a.cost] = own
		}
	}
	return g.earlier[x]
}

// hasInterchangeableEdges reports whether a game is of the kind in which edges can be interchangeable.
func hasInterchangeableEdges(g *pathGame) bool {
	return !isOneRound(g.Op) && g.lasts(true) && g.budget[angel] == 0 && isPlain(g.left) && isPlain(g.right)
}

// isPlain reports whether the form of a formula shows that no switch bears on its value. It may be nil.
func isPlain(f *formula) bool {
	switch {
	case f == nil:
		return true
	case f.isRemoved, f.isCount():
		return false
	case f.game != nil && (f.Op != logic.Now || !f.game.static):
		return false
	}
	return isPlain(f.left) && isPlain(f.right)
}
