package diagrams

import (
	"slices"

	"sabot/internal/collect"
	"sabot/internal/game/envelope"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/qbf/bdd"
)

// A value has, for each state that matters, the settings in which a formula holds there. It is right within the reach
// for which it was made, and false outside that reach's care set.
type value []bdd.Node

// A placed node is a subformula within the operators that enclose it.
type placed struct {
	node *term.Node
	reach
}

// byState returns the value that a function gives at each state that matters.
func (b *board) byState(at func(logic.State) bdd.Node) value {
	v := make(value, b.arena.NumStates())
	for _, s := range b.live {
		v[s] = at(s)
	}
	return v
}

func (b *board) value(t term.Term, r reach) value {
	v, ok := b.values[placed{t.Node, r}]
	if !ok {
		mark := b.Mark()
		v = b.evaluate(t.Node, r)
		for _, s := range b.live {
			v[s] = b.Pin(b.And(v[s], b.care(r)))
		}
		b.values[placed{t.Node, r}] = v
		b.Release(mark)
	}
	if !t.Negated {
		return v
	}
	return b.byState(func(s logic.State) bdd.Node { return b.And(v[s].Not(), b.care(r)) })
}

func (b *board) evaluate(n *term.Node, r reach) value {
	inner := b.after(r, n)
	args := collect.Map(n.Args, func(arg term.Term) value { return b.value(arg, inner) })
	switch n.Kind {
	case term.Atom:
		return b.byState(func(s logic.State) bdd.Node {
			_, holds := slices.BinarySearch(n.States, s)
			return bdd.False.NotIf(holds)
		})
	case term.Removed:
		return b.byState(func(s logic.State) bdd.Node {
			if x, removable := b.arena.Removal(s); removable {
				return b.on(x).Not()
			}
			return bdd.False
		})
	case term.And:
		return b.byState(func(s logic.State) bdd.Node {
			return b.AndAll(collect.Map(args, func(arg value) bdd.Node { return arg[s] }))
		})
	case term.Iff:
		left, right := args[0], args[1]
		return b.byState(func(s logic.State) bdd.Node { return b.gates().Ite(left[s], right[s], right[s].Not()) })
	case term.AtMost:
		few := b.newTally(args[0], n.Scale.Weights).within(0, n.Scale.Limit)
		return b.byState(func(logic.State) bdd.Node { return few })
	case term.Connected:
		joined := envelope.Connected(b.meter, b.Envelope, b.gates(), b.presentIn(b.care(r)), args[0])
		return b.byState(func(logic.State) bdd.Node { return joined })
	case term.Gained:
		return b.gained(args[0], b.care(r))
	case term.Now, term.Next:
		b.sweeps = max(b.sweeps, 1)
		force := b.force(n, b.care(r))
		return b.byState(func(s logic.State) bdd.Node {
			if n == b.root && !slices.Contains(b.asked, s) {
				return bdd.False
			}
			return force(s, args[0])
		})
	}
	return b.fixpoint(n, args[0], args[1], b.care(inner))
}

// presentIn returns a function that gives, for each arc of a state, the settings of a care set in which it is there.
func (b *board) presentIn(care bdd.Node) func(logic.State) []bdd.Node {
	return func(s logic.State) []bdd.Node {
		return collect.Map(b.present[s], func(there bdd.Node) bdd.Node { return b.And(there, care) })
	}
}

func (b *board) gained(operand value, care bdd.Node) value {
	gains := envelope.NewGains(b.Envelope, b.gates(), b.presentIn(care))
	return b.byState(func(s logic.State) bdd.Node {
		mark := b.Mark()
		start := make([]bdd.Node, len(operand))
		start[s] = bdd.True
		all := gains.All(b.meter, start, operand)
		b.Release(mark, all)
		return all
	})
}

// fixpoint returns where the team can force left U right, or left R right. It starts from right, and only ever grows
// for U, or shrinks for R. With a bound, each sweep looks one round further; without, it uses what it has just found.
func (b *board) fixpoint(n *term.Node, left, right value, care bdd.Node) value {
	force := b.force(n, care)
	isBounded := n.Bound != term.Unbounded
	v := slices.Clone(right)
	changedIn := make([]int, len(v)) // the last sweep that changed the state's value
	mark := b.Mark()
	changed := true
	for sweep := 1; changed && !b.isSettled(n, v); sweep++ {
		if isBounded && sweep > n.Bound {
			break
		}
		later := v
		if isBounded {
			later = slices.Clone(v)
		}
		b.sweeps = max(b.sweeps, sweep)
		changed = false
		leadsToNews := func(arc logic.Arc) bool { return changedIn[arc.To] >= sweep-1 }
		for _, s := range slices.Backward(b.live) {
			if !slices.ContainsFunc(b.Row(s), leadsToNews) {
				continue
			}
			stateMark := b.Mark()
			before := v[s]
			if n.Kind == term.Until && !b.Implies(left[s], before) {
				v[s] = b.Or(before, b.And(left[s], force(s, later)))
			} else if n.Kind == term.Release && !b.Implies(before, left[s]) {
				v[s] = b.And(before, b.Or(left[s], force(s, later)))
			}
			b.Release(stateMark, v[s])
			if v[s] != before {
				changed = true
				changedIn[s] = sweep
			}
		}
		b.Release(mark, v...)
	}
	return b.byState(func(s logic.State) bdd.Node { return b.withNothingSpent(v[s]) })
}

// isSettled reports whether n is the whole formula, and further sweeps cannot change what was asked of it.
func (b *board) isSettled(n *term.Node, v value) bool {
	final := n.Kind == term.Until // U only grows, and R only shrinks
	mayChange := func(s logic.State) bool { return b.Holds(v[s], b.file) != final }
	return n == b.root && !slices.ContainsFunc(b.asked, mayChange)
}
