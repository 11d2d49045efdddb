package crosscheck

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/logic/generate"
)

// Games draws random games.
type Games struct {
	generate.RandomOptions
	Fragment Fragment
}

// A corner is a rule that checkers get wrong. It returns a variant of a game in which the rule plays no part, or
// false if it plays none in the game itself. Where their verdicts differ, the game's verdict rests on the rule.
type corner func(context.Context, *logic.Model, *logic.Formula) (*logic.Model, *logic.Formula, bool)

func (g Games) corners() []corner {
	common := []corner{withBudgets(-1), withBudgets(logic.Unit), withoutWaiting}
	switch g.Logic {
	case generate.CTL:
		return []corner{withoutWaiting, withoutFixpoints}
	case generate.OL:
		return append(common, withoutLastEdges)
	case generate.SCL:
		return append(common, withoutNesting)
	case generate.SDL:
		return append(common, withoutLastEdges, withoutNesting, withoutLastingCuts)
	}
	return append(common, withoutLastEdges, withoutNesting, withoutLastingCuts, withoutContest)
}

const (
	// maxDraws bounds the search for a game whose verdict rests on a corner.
	maxDraws = 300
	// aimMemory keeps that search quick: it passes over a game that needs more. Those come up unaimed.
	aimMemory = 64 << 10
)

// Case returns the i-th case of a seed. The cases take turns: one is not aimed, one is for each corner, and one is a
// gadget if both players move. An aimed case starts in a state whose verdict rests on its corner, as a tool may
// answer for that state alone. With Features, every other set of turns has them.
func (g Games) Case(ctx context.Context, seed uint64, i int) instance.Instance {
	r, corners := rand.New(rand.NewPCG(seed, uint64(i))), g.corners()
	turns := 1 + len(corners)
	if (g.Logic == generate.SUL || g.Logic == generate.Mixed) && (g.States == 0 || g.States >= gadgetStates) {
		turns++
	}
	c := instance.Instance{Name: fmt.Sprintf("case-%d-%d", seed, i)}
	if g.Features != 0 && i/turns%2 == 0 {
		c.Model, c.Formula = g.withFeatures(ctx, r, i%2 == 0)
		return c
	}
	g.Features = 0
	for turn, draws := i%turns, 1; ; draws++ {
		if turn > len(corners) {
			c.Model, c.Formula = simultaneous(r)
		} else {
			c.Model, c.Formula = generate.Random(r.Uint64(), g.RandomOptions)
		}
		if c.Formula = g.Fragment.fit(c.Formula); turn == 0 || turn > len(corners) || draws == maxDraws {
			return c
		}
		if start := restsOn(ctx, corners[turn-1], c.Model, c.Formula); start != logic.NoState {
			c.Model = startingAt(c.Model, start)
			return c
		}
	}
}

// withFeatures draws a game beyond the paper's. If it is aimed, its budgets are just enough.
func (g Games) withFeatures(ctx context.Context, r *rand.Rand, aimed bool) (*logic.Model, *logic.Formula) {
	for draws := 1; ; draws++ {
		m, f := generate.Random(r.Uint64(), g.RandomOptions)
		f = g.Fragment.fit(f)
		if m.Validate(f) != nil { // an attack graph does not take every path that the fragment may put in
			continue
		}
		if !aimed || draws >= maxDraws {
			return m, f
		}
		if start := restsOn(ctx, withBudgets(-1), m, f); start != logic.NoState {
			return startingAt(m, start), f
		}
	}
}

func startingAt(m *logic.Model, s logic.State) *logic.Model {
	parts := m.Parts()
	parts.Initial = s
	m, _ = logic.NewModel(parts)
	return m
}

// restsOn returns a state whose verdict rests on the corner, or NoState.
func restsOn(ctx context.Context, c corner, m *logic.Model, f *logic.Formula) logic.State {
	otherModel, otherFormula, ok := c(ctx, m, f)
	if !ok {
		return logic.NoState
	}
	holds := truth(ctx, m, f, aimMemory)
	if holds == nil {
		return logic.NoState
	}
	other := truth(ctx, otherModel, otherFormula, 2*aimMemory)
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
		if g.Op == logic.Until && !g.Quantifier.Dual || g.Op == logic.Release && g.Quantifier.Dual {
			g.Bounded, g.Bound = true, 0
		}
	})
	return m, other, other != f
}

// withoutFixpoints finds verdicts that one step does not settle.
func withoutFixpoints(_ context.Context, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula, bool) {
	other := logic.Bound(f, 1)
	return m, other, other != f
}

func withoutLastingCuts(_ context.Context, m *logic.Model, f *logic.Formula) (*logic.Model, *logic.Formula, bool) {
	return requantified(m, f, func(q *logic.Quantifier) {
		q.Obstruct = q.Obstruct || q.Demon.Side == logic.Team && q.Angel.Budget == 0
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
	parts, stuck := m.Parts(), logic.State(m.NumStates())
	parts.Names = append(parts.Names, "stuck")
	parts.Edges = append(parts.Edges, logic.Edge{From: stuck, To: stuck, Cost: logic.Inf})
	for s := range stuck {
		parts.Edges = append(parts.Edges,
			logic.Edge{From: s, To: stuck, Cost: logic.Inf}, logic.Edge{From: stuck, To: s, Cost: logic.Inf, Absent: true})
	}
	other, _ := logic.NewModel(parts)
	here := &logic.Formula{Op: logic.At, Name: "stuck"}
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
	parts, flat, nested := m.Parts(), *f, false
	for i, operand := range []**logic.Formula{&flat.Left, &flat.Right} {
		if *operand != nil && slices.ContainsFunc(slices.Collect((*operand).Subformulas()), isPath) {
			atom := "operand" + strconv.Itoa(i)
			parts.Atoms[atom], nested = statesWhere(truth(ctx, m, *operand, aimMemory)), true
			*operand = &logic.Formula{Op: logic.Atom, Name: atom}
		}
	}
	other, _ := logic.NewModel(parts)
	return other, &flat, nested
}

func isPath(f *logic.Formula) bool { return f.Op.IsPath() }

func statesWhere(holds []bool) []logic.State {
	var states []logic.State
	for s := range holds {
		if holds[s] {
			states = append(states, logic.State(s))
		}
	}
	return states
}
