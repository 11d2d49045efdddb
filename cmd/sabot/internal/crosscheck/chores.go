package crosscheck

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"sabot/logic"
	"sabot/logic/generate"
)

// A chore is a graph in which one player has many edges to change before a goal holds. At one pick a round that takes
// more rounds than there are states, and at once it takes a move of many picks. Random games are hardly ever so.
type chore struct {
	firm, changeable []logic.Pair
	p, q             []logic.State // no state has both
	goal             string
}

// A choreShape draws chores for one player.
type choreShape struct {
	player generate.Logic // SDL for the demon, SCL for the angel, and OL for cuts that last one step
	depth  int            // of the goal
	draw   func(r *rand.Rand, states logic.State) chore
}

// The sizes of a chore's graph.
const (
	choreMinStates = 3
	choreMaxStates = 6
)

// choreMemory is what the explicit engine may take for a chore, whose verdict rests on many positions.
const choreMemory = 1 << 20

var (
	longChores = []choreShape{{generate.SDL, 2, stripes}, {generate.SCL, 2, spokes}, {generate.SDL, 1, fence}}
	wideChores = slices.Concat(longChores,
		[]choreShape{{generate.SDL, 0, star}, {generate.OL, 0, star}, {generate.SCL, 1, chain}})
)

// fence has a ring of safe states, with edges to those of p, which lead back to it in a line.
func fence(r *rand.Rand, n logic.State) chore {
	c := chore{goal: "AG !p"}
	safe := n/2 + logic.State(r.IntN(2))
	for s := range safe {
		c.firm = append(c.firm, logic.Pair{From: s, To: (s + 1) % safe})
	}
	for t := safe; t < n; t++ {
		c.p = append(c.p, t)
		c.firm = append(c.firm, logic.Pair{From: t, To: (t + 1) % n})
		for s := range safe {
			c.changeable = append(c.changeable, logic.Pair{From: s, To: t})
		}
	}
	return c
}

// stripes has states of p and of q by turns, and every edge between two of a kind is to go.
func stripes(_ *rand.Rand, n logic.State) chore {
	c := chore{goal: "AG (p & AX q | q & AX p)"}
	for s := range n {
		if s%2 == 0 {
			c.p = append(c.p, s)
		} else {
			c.q = append(c.q, s)
		}
		next := s + 1
		if next == n {
			next = n % 2
		}
		c.firm = append(c.firm, logic.Pair{From: s, To: next})
		for t := s % 2; t < n; t += 2 {
			c.changeable = append(c.changeable, logic.Pair{From: s, To: t})
		}
	}
	return c
}

// spokes has a ring, in which every state is to get an edge to each of two hubs.
func spokes(_ *rand.Rand, n logic.State) chore {
	const hubs = 2
	c := chore{p: []logic.State{0}, q: []logic.State{1}, goal: "AG (EX p & EX q)"}
	for s := range n {
		next := (s + 1) % n
		c.firm = append(c.firm, logic.Pair{From: s, To: next})
		for hub := range logic.State(hubs) {
			if hub != next {
				c.changeable = append(c.changeable, logic.Pair{From: s, To: hub})
			}
		}
	}
	return c
}

// star has a centre with an edge to every state. The others lead nowhere else, and only the last of them is good.
func star(r *rand.Rand, n logic.State) chore {
	last := n - 1
	c := chore{firm: []logic.Pair{{From: 0, To: last}}, q: []logic.State{last}, goal: oneOf(r, "q", "!p")}
	for s := range last {
		c.changeable = append(c.changeable, logic.Pair{From: 0, To: s})
		c.firm = append(c.firm, logic.Pair{From: s + 1, To: s + 1})
		if s > 0 {
			c.p = append(c.p, s)
		}
	}
	return c
}

// chain has states with loops, which are to be joined in a line.
func chain(_ *rand.Rand, n logic.State) chore {
	c := chore{p: []logic.State{n - 1}, goal: "EF p"}
	for s := range n {
		c.firm = append(c.firm, logic.Pair{From: s, To: s})
		if s > 0 {
			c.changeable = append(c.changeable, logic.Pair{From: s - 1, To: s})
		}
	}
	return c
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// choreAims returns the aims at more rounds than states and at three picks in a move, if the logic and the sizes allow
// any shape for them.
func (g Games) choreAims() []aim {
	var aims []aim
	add := func(shapes []choreShape, rule corner, picks ...int) {
		shapes = slices.DeleteFunc(slices.Clone(shapes), func(shape choreShape) bool { return !g.allows(shape) })
		if len(shapes) == 0 {
			return
		}
		aims = append(aims, func(ctx context.Context, r *rand.Rand, lap int) (*logic.Model, *logic.Formula) {
			draw := func(r *rand.Rand) (*logic.Model, *logic.Formula) {
				return g.drawChore(r, shapes[lap%len(shapes)], oneOf(r, picks...))
			}
			return aimedAt(ctx, r, rule, draw, choreMemory)
		})
	}
	add(longChores, withRoundsAsStates, 1)
	add(wideChores, withTwoPicks, 3, 3, 4)
	return aims
}

func (g Games) allows(shape choreShape) bool {
	sizes := g.WithDefaults()
	hasPlayer := g.Logic == shape.player || g.Logic == generate.Mixed ||
		g.Logic == generate.SUL && shape.player != generate.OL
	return hasPlayer && sizes.States >= choreMinStates && sizes.Depth > shape.depth
}

// drawChore draws a game of a shape, in which the player can afford so many picks a round.
func (g Games) drawChore(r *rand.Rand, shape choreShape, picks int) (*logic.Model, *logic.Formula) {
	sizes := g.WithDefaults()
	n := choreMinStates + r.IntN(min(sizes.States, choreMaxStates)-choreMinStates+1)
	c := shape.draw(r, logic.State(n))
	price := logic.Cost(1+r.IntN(3)) * logic.Unit
	budget := logic.Cost(picks) * price
	order := r.Perm(n)
	parts := logic.Parts{Atoms: map[string][]logic.State{"p": nil, "q": nil}, AbsentCost: budget + price}
	for s, at := range order {
		parts.Names = append(parts.Names, fmt.Sprint("s", s))
		for atom, states := range map[string][]logic.State{"p": c.p, "q": c.q} {
			if slices.Contains(states, logic.State(s)) {
				parts.Atoms[atom] = append(parts.Atoms[atom], logic.State(at))
			}
		}
	}
	list := func(p logic.Pair, cost logic.Cost, absent bool) {
		edge := logic.Edge{From: logic.State(order[p.From]), To: logic.State(order[p.To]), Cost: cost, Absent: absent}
		parts.Edges = append(parts.Edges, edge)
	}
	for _, p := range c.firm {
		list(p, parts.AbsentCost, false)
	}
	isAngels := shape.player == generate.SCL
	left := min(sizes.Changeable, picks+r.IntN(sizes.Changeable+1)) // the rest of the chore is done already
	for rank, i := range r.Perm(len(c.changeable)) {
		if rank < left {
			list(c.changeable[i], price, isAngels)
		} else if isAngels {
			list(c.changeable[i], parts.AbsentCost, false)
		}
	}
	m, _ := logic.NewModel(parts) // every state has a firm edge
	return m, g.fragment.fit(drawPath(r, g.choreQuantifier(r, shape, budget), c.goal))
}

// choreQuantifier gives the budget to the shape's player, who may be an opponent where the logic has those.
func (g Games) choreQuantifier(r *rand.Rand, shape choreShape, budget logic.Cost) logic.Quantifier {
	q := logic.Quantifier{Dual: r.IntN(2) == 0, Obstruct: shape.player == generate.OL}
	player := logic.Player{Side: logic.Team, Budget: budget}
	if g.Logic != shape.player && !q.Obstruct {
		player.Side = oneOf(r, logic.Team, logic.Opponent)
	}
	if shape.player == generate.SCL {
		q.Angel = player
	} else {
		q.Demon = player
	}
	return q
}

// drawPath draws a path about a goal, or about its negation.
func drawPath(r *rand.Rand, q logic.Quantifier, goal string) *logic.Formula {
	f := &logic.Formula{Quantifier: q, Left: logic.MustParse(goal)}
	f.Op = oneOf(r, logic.Next, logic.Finally, logic.Globally, logic.Until, logic.Release)
	if r.IntN(2) == 0 {
		f.Left = &logic.Formula{Op: logic.Not, Left: f.Left}
	}
	if f.Op >= logic.Until {
		f.Right = f.Left
		f.Left = logic.MustParse(oneOf(r, "p & q", "!(p & q)"))
	}
	return f
}
