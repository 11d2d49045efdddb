package agents

import (
	"slices"

	"sabot/encode/symbolic"
	"sabot/qbf"
	"sabot/qbf/bdd"
)

// A position is a state, and what the winner remembers: under fairness the condition that it is making for, and in a
// bounded play the rounds so far.
type position struct{ state, condition int }

// A plan says where the winner must lead the play from a position, and with which condition in mind. At the end of the
// play, ok is false.
type plan func(position) (target bdd.Node, condition int, ok bool)

func (x *explainer) rank(state int, rings []bdd.Node) int {
	rank, _ := slices.BinarySearchFunc(rings, state, func(ring bdd.Node, state int) int {
		if x.within(state, ring) {
			return 1
		}
		return -1
	})
	return rank
}

func (x *explainer) plan(c claim, starts bdd.Node) plan {
	t := c.term
	first := x.Value(t.Args[0])
	switch {
	case t.Op == symbolic.Next: // the condition counts the step
		return func(p position) (bdd.Node, int, bool) {
			if p.condition > 0 {
				x.claim(claim{t.Args[0], c.value, p.state}, Part{})
			}
			return first.NotIf(!c.value), 1, p.condition == 0
		}
	case t.Op == symbolic.Until && c.value:
		rings := x.Rings(t.Step, first, x.Value(t.Args[1]), starts)
		return func(p position) (bdd.Node, int, bool) {
			rank := x.rank(p.state, rings)
			if rank == 0 {
				x.claim(claim{t.Args[1], true, p.state}, Part{})
			}
			return rings[max(rank-1, 0)], 0, rank > 0
		}
	case t.Op == symbolic.Until && t.Rounds != symbolic.Unbounded:
		var rings []bdd.Node
		x.Attract(t.Step, first, x.Value(t.Args[1]), func(won bdd.Node) bool {
			rings = append(rings, x.Pin(won))
			return len(rings) >= t.Rounds
		})
		return func(p position) (bdd.Node, int, bool) {
			open, left := x.within(p.state, first), t.Rounds-p.condition
			if !open {
				x.claim(claim{t.Args[0], false, p.state}, Part{})
			}
			return rings[max(0, min(left, len(rings))-1)].Not(), p.condition + 1, open && left > 0
		}
	case t.Op == symbolic.Until:
		return func(p position) (bdd.Node, int, bool) {
			open := x.within(p.state, first)
			if !open {
				x.claim(claim{t.Args[0], false, p.state}, Part{})
			}
			return x.Value(t).Not(), 0, open
		}
	}
	z := x.Value(t)
	var toward [][]bdd.Node
	for _, condition := range t.Fairness {
		toward = append(toward, x.Rings(t.Step, z, x.And(z, x.Value(condition)), bdd.True))
	}
	return func(p position) (bdd.Node, int, bool) {
		if rank := x.rank(p.state, toward[p.condition]); rank > 0 {
			return toward[p.condition][rank-1], p.condition, true
		}
		return z, (p.condition + 1) % len(toward), true
	}
}

// play lists the winner's moves, breadth first, from some states, which are also given as a set.
func (x *explainer) play(part *Part, c claim, starts []int, startSet bdd.Node) {
	s := c.term.Step
	if !c.value {
		s = s.Dual()
	}
	if last := len(s.Blocks) - 1; last == 0 && s.Blocks[0].Quantifier == qbf.Forall {
		return
	}
	follow, successors := x.plan(c, startSet), 0
	var queue []position
	seen, met := map[position]bool{}, map[int]*bdd.Node{} // met has the same, by condition
	for _, state := range starts {
		queue, seen[position{state, 0}] = append(queue, position{state, 0}), true
	}
	for i := 0; i < len(queue); i++ {
		target, condition, ok := follow(queue[i])
		if !ok {
			successors++ // as if it had one, like the other states
			continue
		}
		mark := x.Mark()
		l := lister{explainer: x, step: s, target: target, from: queue[i].state, room: min(x.branches+i+1, maxPathMoves) - successors}
		if x.whole {
			if met[condition] == nil {
				met[condition] = new(bdd.Node)
				x.Track(met[condition])
			}
			l.met, l.room = met[condition], MaxRows-max(len(part.Moves), len(queue))
		}
		part.CutShort = !l.choose(0, x.cubes[l.from], nil) || part.CutShort
		x.Release(mark)
		for _, move := range l.moves {
			if c.term.Op == symbolic.Recur {
				move.Aim = queue[i].condition + 1
			} else if c.term.Op == symbolic.Until {
				move.Round = condition
			}
			part.Moves, successors = append(part.Moves, move), successors+max(1, len(move.To))
			for _, state := range move.To {
				if p := (position{state, condition}); !seen[p] {
					seen[p], queue = true, append(queue, p)
				}
			}
		}
		if part.CutShort {
			return
		}
	}
}

// A lister lists the moves of one state.
type lister struct {
	*explainer
	step   *symbolic.Step
	target bdd.Node
	from   int
	room   int       // for successors
	met    *bdd.Node // if it is not nil, the next states that need not be listed again
	moves  []Move
}

// choose lists the moves that begin with turns, which context holds with the state. It reports whether all had room.
func (l *lister) choose(block int, context bdd.Node, turns []Turn) bool {
	b := l.step.Blocks[block]
	winning, options := b.Quantifier == qbf.Exists, l.And(context, l.Domain(l.step, block))
	if block == len(l.step.Blocks)-1 || options == bdd.False {
		return l.finish(b, options, turns)
	}
	if winning {
		options = l.And(options, l.BeforeBlock(l.step, block+1, l.target))
	}
	for options != bdd.False {
		values := l.Pick(options)
		chosen := l.Cube(l.ActionVars(b.Players), values)
		if !l.choose(block+1, l.And(context, chosen), l.withTurn(turns, b, values)) {
			return false
		}
		if options = l.And(options, chosen.Not()); winning {
			break
		}
	}
	return true
}

func (l *lister) withTurn(turns []Turn, b symbolic.Block, values []bool) []Turn {
	if len(b.Players) == 0 {
		return turns
	}
	turn := Turn{Winning: b.Quantifier == qbf.Exists, Agents: b.Players}
	for _, agent := range b.Players {
		turn.Actions = append(turn.Actions, int(l.Decode(values, l.g.Action[agent])[0]))
	}
	return append(slices.Clip(turns), turn)
}

// finish lists one move: the last block picks among options, and picks the next state. Without options, the play ends.
func (l *lister) finish(b symbolic.Block, options bdd.Node, turns []Turn) bool {
	if l.room <= 0 {
		return false
	}
	options = l.Moves(options)
	move := Move{From: l.from, Turns: turns}
	if b.Quantifier == qbf.Exists {
		values := l.Pick(l.And(options, l.Twin(l.target)))
		move.Turns, options = l.withTurn(turns, b, values), l.Cube(l.next, values)
	}
	if l.met != nil {
		options = l.And(options, l.met.Not())
	}
	for options != bdd.False && len(move.To) < l.room {
		values := l.Pick(options)
		next := l.Cube(l.next, values)
		options = l.And(options, next.Not())
		if l.met != nil {
			*l.met = l.Or(*l.met, next)
		}
		move.To = append(move.To, l.number(values[1:])) // shifted, the next state is the current one
	}
	l.moves, l.room = append(l.moves, move), l.room-max(1, len(move.To))
	return options == bdd.False
}
