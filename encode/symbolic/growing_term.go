package symbolic

import (
	"slices"

	"sabot/encode/internal/deepen"
	"sabot/internal/collect"
	"sabot/qbf"
	"sabot/qbf/solver"
)

// Each Next and each Until has a predicate: "the step leads from here into the rest of the term". For an Until that
// leaves out its operands in the state itself, so that a player who has no move loses only if the play has to go on.
//
// One Until outside all other operators leads: its rounds are the depth. The solver deepens each of the others on its
// own, at the states where a play needs its value.

// A termGrowth is the instance for one term.
type termGrowth struct {
	*Game
	maxDepth   int // negative for none
	predicates map[*Term]*solver.Predicate
}

// growTerm returns the goal that a local term holds in all initial states.
func (g *Game) growTerm(t *Term, maxDepth int) deepen.Goal {
	growth := &termGrowth{Game: g, maxDepth: maxDepth, predicates: map[*Term]*solver.Predicate{}}
	goal := &deepen.Growing{Instance: newInstance()}
	route := routeToLead(t, map[*Term]bool{})
	isNegated := false
	for _, part := range route {
		switch part.Op {
		case Not:
			isNegated = !isNegated
		case Until:
			goal.Enough = growth.roundsOf(part)
			goal.ShowsBounded = t == part || t.Op == Not && t.Args[0] == part
		}
	}
	goal.Start = g.predicate([]qbf.Quantifier{qbf.Forall}, isNegated, func(b *body) qbf.Lit {
		return growth.arrive(b, b.write(nil, (*round).start)).valueAlong(t, route)
	})
	return goal
}

// routeToLead returns the parts of t from itself down to its first Until that lies in no other operator, or nil.
func routeToLead(t *Term, seen map[*Term]bool) []*Term {
	if t.Op == Until {
		return []*Term{t}
	}
	if t.Op == Next || seen[t] {
		return nil
	}
	seen[t] = true
	for _, arg := range t.Args {
		route := routeToLead(arg, seen)
		if route != nil {
			return slices.Insert(route, 0, t)
		}
	}
	return nil
}

// roundsOf returns the depth at which the predicate of an Until has its value.
func (g *termGrowth) roundsOf(t *Term) int {
	rounds := min(t.Rounds, solver.Forever)
	if g.EnoughRounds() > maxRounds {
		return rounds
	}
	return min(rounds, g.EnoughRounds())
}

func (g *termGrowth) predicateOf(t *Term) *solver.Predicate {
	if g.predicates[t] != nil {
		return g.predicates[t]
	}
	p := g.predicate(t.Step.quantifiers(false), false, func(b *body) qbf.Lit {
		a := g.arrive(b, b.write(b.state(), func(r *round) { r.step(t.Step) }))
		if t.Op == Next {
			return a.value(t.Args[0])
		}
		return a.until(t, a.move.Recur(g.predicates[t]))
	})
	if g.maxDepth >= 0 {
		p.MaxDepth = max(g.maxDepth, 1)
	}
	g.predicates[t] = p
	return p
}

// An arrival gives terms their values in the state to which a round leads.
type arrival struct {
	*frame
	growth *termGrowth
	move   *solver.Move
	values map[*Term]qbf.Lit
}

func (g *termGrowth) arrive(b *body, r *round) *arrival {
	at := g.frameAt(b.Circuit, r.after)
	return &arrival{frame: at, growth: g, move: b.Jump(r.after), values: map[*Term]qbf.Lit{}}
}

// valueAlong is value, but if a route begins at t, the Until at its end recurs. Where else that occurs, it is called.
func (a *arrival) valueAlong(t *Term, route []*Term) qbf.Lit {
	if len(route) == 0 || t != route[0] {
		return a.value(t)
	}
	if t.Op == Until {
		return a.until(t, a.move.Recur(a.growth.predicateOf(t)))
	}
	return a.connect(t, func(arg *Term) qbf.Lit { return a.valueAlong(arg, route[1:]) })
}

func (a *arrival) value(t *Term) qbf.Lit {
	value, isKnown := a.values[t]
	if isKnown {
		return value
	}
	switch {
	case t.Op == Leaf:
		value = a.read(t.Lit)
	case t.Op == Next:
		value = a.move.Call(a.growth.predicateOf(t), 1)
	case t.Op == Until && t.Rounds == 0:
		value = a.value(t.Args[1])
	case t.Op == Until:
		value = a.until(t, a.move.Call(a.growth.predicateOf(t), a.growth.roundsOf(t)))
	default:
		value = a.connect(t, a.value)
	}
	a.values[t] = value
	return value
}

// connect returns the value of a Not or an And.
func (a *arrival) connect(t *Term, valueOf func(*Term) qbf.Lit) qbf.Lit {
	return a.circuit.And(collect.Map(t.Args, valueOf)...).NotIf(t.Op == Not)
}

// until returns the value of an Until, given that of its predicate.
func (a *arrival) until(t *Term, later qbf.Lit) qbf.Lit {
	return a.circuit.Or(a.value(t.Args[1]), a.circuit.And(a.value(t.Args[0]), later))
}
