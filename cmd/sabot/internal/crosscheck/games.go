package crosscheck

import (
	"context"
	"fmt"
	"math/rand/v2"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic"
	"sabot/logic/generate"
)

// Games draws random games.
type Games struct {
	generate.RandomOptions
	fragment fragment
}

// corners returns those that the logic has.
func (g Games) corners() []corner {
	common := []corner{withBudgets(-1), withBudgets(logic.Unit), withoutWaiting}
	switch g.Logic {
	case generate.CTL:
		return []corner{withoutWaiting, withRounds(1)}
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

// An aim draws a game whose verdict rests on some rule. The lap counts the aim's earlier turns.
type aim func(ctx context.Context, r *rand.Rand, lap int) (*logic.Model, *logic.Formula)

// aims returns what the cases are drawn by: no aim, each corner, a gadget if both players move, and the chores.
func (g Games) aims() []aim {
	aims := []aim{func(_ context.Context, r *rand.Rand, _ int) (*logic.Model, *logic.Formula) { return g.draw(r) }}
	for _, c := range g.corners() {
		aims = append(aims, func(ctx context.Context, r *rand.Rand, _ int) (*logic.Model, *logic.Formula) {
			return aimedAt(ctx, r, c, g.draw, aimMemory)
		})
	}
	if g.hasGadgets() {
		aims = append(aims, func(_ context.Context, r *rand.Rand, lap int) (*logic.Model, *logic.Formula) {
			m, f := simultaneous(r, lap)
			return m, g.fragment.fit(f)
		})
	}
	return append(aims, g.choreAims()...)
}

// Case returns the i-th case of a seed. The aims take turns. An aimed case starts in a state whose verdict rests on its
// rule, as a tool may answer for that state alone. With Features, every other lap has them.
func (g Games) Case(ctx context.Context, seed uint64, i int) instance.Instance {
	r := seeded(seed, i)
	plain := g
	plain.Features = 0
	aims := plain.aims()
	lap := i / len(aims)
	c := instance.Instance{Name: caseName(seed, i)}
	if g.Features != 0 {
		if lap%2 == 0 {
			c.Model, c.Formula = g.withFeatures(ctx, r, i%2 == 0)
			return c
		}
		lap /= 2
	}
	c.Model, c.Formula = aims[i%len(aims)](ctx, r, lap)
	return c
}

// seeded returns the draws of the i-th case of a seed.
func seeded(seed uint64, i int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(i))) }

func caseName(seed uint64, i int) string { return fmt.Sprintf("case-%d-%d", seed, i) }

func (g Games) hasGadgets() bool {
	bothPlayersMove := g.Logic == generate.SUL || g.Logic == generate.Mixed
	return bothPlayersMove && (g.States == 0 || g.States >= gadgetStates)
}

// draw draws a game of the fragment.
func (g Games) draw(r *rand.Rand) (*logic.Model, *logic.Formula) {
	m, f := generate.Random(r.Uint64(), g.RandomOptions)
	return m, g.fragment.fit(f)
}

// drawValid draws until the model takes the formula. An attack graph does not take every path that the fragment may
// put in.
func (g Games) drawValid(r *rand.Rand) (*logic.Model, *logic.Formula) {
	for {
		m, f := g.draw(r)
		if m.Validate(f) == nil {
			return m, f
		}
	}
}

// aimedAt draws games until the verdict of one rests on a corner. After maxDraws it takes any.
func aimedAt(
	ctx context.Context, r *rand.Rand, c corner, draw func(*rand.Rand) (*logic.Model, *logic.Formula), memory int,
) (*logic.Model, *logic.Formula) {
	for range maxDraws - 1 {
		m, f := draw(r)
		start := restsOn(ctx, c, m, f, memory)
		if start != logic.NoState {
			return startingAt(m, start), f
		}
	}
	return draw(r)
}

// withFeatures draws a game beyond the paper's. If it is aimed, its budgets are just enough.
func (g Games) withFeatures(ctx context.Context, r *rand.Rand, aimed bool) (*logic.Model, *logic.Formula) {
	for draws := 1; ; draws++ {
		m, f := g.drawValid(r)
		if !aimed || draws >= maxDraws {
			return m, f
		}
		start := restsOn(ctx, withBudgets(-1), m, f, aimMemory)
		if start != logic.NoState {
			return startingAt(m, start), f
		}
	}
}

func startingAt(m *logic.Model, s logic.State) *logic.Model {
	parts := m.Parts()
	parts.Initial = s
	m, _ = logic.NewModel(parts) // which were a model's
	return m
}
