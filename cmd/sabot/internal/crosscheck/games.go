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

// Case returns the i-th case of a seed. The cases take turns: one is not aimed, one is for each corner, and one is a
// gadget if both players move. An aimed case starts in a state whose verdict rests on its corner, as a tool may
// answer for that state alone. With Features, every other set of turns has them.
func (g Games) Case(ctx context.Context, seed uint64, i int) instance.Instance {
	r := rand.New(rand.NewPCG(seed, uint64(i)))
	corners := g.corners()
	turns := 1 + len(corners)
	if g.hasGadgets() {
		turns++
	}
	c := instance.Instance{Name: caseName(seed, i)}
	if g.Features != 0 && i/turns%2 == 0 {
		c.Model, c.Formula = g.withFeatures(ctx, r, i%2 == 0)
		return c
	}
	g.Features = 0
	turn := i % turns
	switch {
	case turn == 0:
		c.Model, c.Formula = g.draw(r)
	case turn <= len(corners):
		c.Model, c.Formula = g.aimedAt(ctx, r, corners[turn-1])
	default:
		c.Model, c.Formula = simultaneous(r)
		c.Formula = g.fragment.fit(c.Formula)
	}
	return c
}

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
func (g Games) aimedAt(ctx context.Context, r *rand.Rand, c corner) (*logic.Model, *logic.Formula) {
	for range maxDraws - 1 {
		m, f := g.draw(r)
		start := restsOn(ctx, c, m, f)
		if start != logic.NoState {
			return startingAt(m, start), f
		}
	}
	return g.draw(r)
}

// withFeatures draws a game beyond the paper's. If it is aimed, its budgets are just enough.
func (g Games) withFeatures(ctx context.Context, r *rand.Rand, aimed bool) (*logic.Model, *logic.Formula) {
	for draws := 1; ; draws++ {
		m, f := g.drawValid(r)
		if !aimed || draws >= maxDraws {
			return m, f
		}
		start := restsOn(ctx, withBudgets(-1), m, f)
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
