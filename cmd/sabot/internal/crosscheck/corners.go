package crosscheck

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"sabot/logic"
	"sabot/logic/explicit"
)

// A corner is a rule that checkers get wrong. It returns a variant of a game in which the rule plays no part, or
// false if it plays none in the game itself. Where their verdicts differ, the game's verdict rests on the rule.
type corner func(context.Context, *logic.Model, *logic.Formula) (*logic.Model, *logic.Formula, bool)

// restsOn returns a state whose verdict rests on the corner, or NoState if it finds none within some memory.
func restsOn(ctx context.Context, c corner, m *logic.Model, f *logic.Formula, memory int) logic.State {
	otherModel, otherFormula, ok := c(ctx, m, f)
	if !ok {
		return logic.NoState
	}
	holds := truth(ctx, m, f, memory)
	if holds == nil {
		return logic.NoState
	}
	other := truth(ctx, otherModel, otherFormula, 2*memory)
	for s := range min(len(holds), len(other)) {
		if holds[s] != other[s] {
			return logic.State(s)
		}
	}
	return logic.NoState
}

// truth returns the value of f at each state, or nil if that takes more memory.
func truth(ctx context.Context, m *logic.Model, f *logic.Formula, memory int) []bool {
	engine := explicit.New(m)
	engine.Limit = memory + 100*len(m.Edges())
	holds, _ := engine.Eval(ctx, f, nil)
	return holds
}

// requantified is the corner that edits each quantifier.
func requantified(m *logic.Model, f *logic.Formula, edit func(*logic.Quantifier)) (*logic.Model, *logic.Formula, bool) {
	other := logic.Rewrite(f, func(g *logic.Formula) { edit(&g.Quantifier) })
	return m, other, other != f
}

// withBudgets finds budgets that are just enough, or just short.
func withBudgets(change logic.Cost) corner {
	return func(_ context.Context, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula, bool) {
		return requantified(m, f, func(q *logic.Quantifier) {
			for _, p := range []*logic.Player{&q.Demon, &q.Angel} {
				if p.Side != logic.Unnamed {
					p.Budget = max(0, p.Budget+change)
				}
			}
		})
	}
}

// withoutWaiting finds a U that every route fulfils later but not now, which is rare in a tiny graph with cycles.
func withoutWaiting(_ context.Context, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula, bool) {
	other := logic.Rewrite(f, func(g *logic.Formula) {
		until := g.Op == logic.Until && !g.Quantifier.Dual
		negatedUntil := g.Op == logic.Release && g.Quantifier.Dual
		if until || negatedUntil {
			g.Bounded = true
			g.Bound = 0
		}
	})
	return m, other, other != f
}

// withRounds finds verdicts that so many rounds do not settle.
func withRounds(rounds int) corner {
	return func(_ context.Context, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula, bool) {
		other := logic.Bound(f, rounds)
		return m, other, other != f
	}
}

// withRoundsAsStates finds verdicts that need more rounds than there are states, which are enough in CTL.
func withRoundsAsStates(ctx context.Context, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula, bool) {
	return withRounds(m.NumStates())(ctx, m, f)
}

// withTwoPicks finds verdicts that need a move of three picks or more, if all that the players can afford costs alike.
func withTwoPicks(_ context.Context, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula, bool) {
	price := slices.MinFunc(m.Edges(), func(a, b logic.Edge) int { return cmp.Compare(a.Cost, b.Cost) }).Cost
	return requantified(m, f, func(q *logic.Quantifier) {
		q.Demon.Budget = min(q.Demon.Budget, price.Plus(price))
		q.Angel.Budget = min(q.Angel.Budget, price.Plus(price))
	})
}

// withoutLastingCuts finds verdicts that would change if the demon's cuts came back after each step.
func withoutLastingCuts(_ context.Context, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula, bool) {
	return requantified(m, f, func(q *logic.Quantifier) {
		if q.Demon.Side == logic.Team && q.Angel.Budget == 0 {
			q.Obstruct = true
		}
	})
}

// withoutContest finds cuts that matter although an opposing angel can afford them all. They matter because he
// cannot undo them within the round.
func withoutContest(_ context.Context, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula, bool) {
	return requantified(m, f, func(q *logic.Quantifier) {
		if q.Demon.Side != q.Angel.Side && q.Angel.Budget >= q.Demon.Budget {
			q.Demon.Budget = 0
		}
	})
}

// withoutLastEdges gives every state an edge that cannot be cut, to a state that counts for nothing on any path.
// The demon may then cut all the others.
func withoutLastEdges(_ context.Context, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula, bool) {
	parts := m.Parts()
	stuck := logic.State(m.NumStates())
	parts.Names = append(parts.Names, "stuck")
	parts.Edges = append(parts.Edges, logic.Edge{From: stuck, To: stuck, Cost: logic.Inf})
	for s := range stuck {
		parts.Edges = append(parts.Edges,
			logic.Edge{From: s, To: stuck, Cost: logic.Inf},
			logic.Edge{From: stuck, To: s, Cost: logic.Inf, Absent: true})
	}
	other, _ := logic.NewModel(parts)
	here := &logic.Formula{Op: logic.At, Name: "stuck"}
	// excuse makes a path that ends there good for all paths, and bad for some path.
	excuse := func(q logic.Quantifier, operand *logic.Formula) *logic.Formula {
		if q.Dual {
			return &logic.Formula{Op: logic.And, Left: &logic.Formula{Op: logic.Not, Left: here}, Right: operand}
		}
		return &logic.Formula{Op: logic.Or, Left: here, Right: operand}
	}
	return other, logic.Rewrite(f, func(g *logic.Formula) {
		if g.Op >= logic.Until {
			g.Right = excuse(g.Quantifier, g.Right)
		} else if g.Op.IsPath() {
			g.Left = excuse(g.Quantifier, g.Left)
		}
	}), true
}

// withoutNesting evaluates the operands of the outermost operator on the unchanged model, as CTL's labelling would.
func withoutNesting(ctx context.Context, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula, bool) {
	parts := m.Parts()
	flat := *f
	nested := false
	for i, operand := range []**logic.Formula{&flat.Left, &flat.Right} {
		if *operand != nil && hasPath(*operand) {
			atom := "operand" + strconv.Itoa(i)
			parts.Atoms[atom] = statesWhere(truth(ctx, m, *operand, aimMemory))
			nested = true
			*operand = &logic.Formula{Op: logic.Atom, Name: atom}
		}
	}
	other, _ := logic.NewModel(parts)
	return other, &flat, nested
}

func hasPath(f *logic.Formula) bool {
	for g := range f.Subformulas() {
		if g.Op.IsPath() {
			return true
		}
	}
	return false
}

func statesWhere(holds []bool) []logic.State {
	var states []logic.State
	for s := range holds {
		if holds[s] {
			states = append(states, logic.State(s))
		}
	}
	return states
}
