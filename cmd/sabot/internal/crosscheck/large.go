package crosscheck

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"sabot/cmd/sabot/internal/instance"
	"sabot/logic"
	"sabot/logic/generate"
)

// The sizes of the large games, which are beyond the explicit engine.
const (
	largeMinStates  = 10
	largeMaxStates  = 40
	largeChangeable = 48
	largeDepth      = 2 // of nested temporal operators
)

// fewRounds is how many rounds do not settle a game that is aimed to be long.
const fewRounds = 3

// LargeCase returns the i-th large game of a seed. Three in four are aimed to be long, and to depend on the players.
// With Features, every other four have them.
func (g Games) LargeCase(ctx context.Context, seed uint64, i int) instance.Instance {
	const turns = 4
	r := rand.New(rand.NewPCG(seed, ^uint64(i))) // a stream that no tiny case has
	g.MinStates = largeMinStates
	g.States = largeMaxStates
	g.Changeable = largeChangeable
	if g.Depth == 0 || g.Depth > largeDepth {
		g.Depth = largeDepth
	}
	if i/turns%2 == 1 {
		g.Features = 0
	}
	c := instance.Instance{Name: fmt.Sprintf("large-%d-%d", seed, i)}
	for range maxDraws {
		c.Model, c.Formula = g.drawValid(r)
		if i%turns == 0 || g.isPromising(ctx, c.Model, c.Formula) {
			break
		}
	}
	return c
}

// isPromising reports whether a game is likely to be long and to depend on its players. It asks the explicit engine
// about formulas of CTL that stand in for the game, so that the engines under test have no say in what they get.
func (g Games) isPromising(ctx context.Context, m *logic.Model, f *logic.Formula) bool {
	unplayed := standIn(f, false)
	steered := standIn(f, true)
	isLong := func(f *logic.Formula) bool {
		valid := m.Validate(logic.Bound(f, fewRounds)) == nil // an attack graph has no rounds
		return valid && restsOn(ctx, withRounds(fewRounds), m, f, aimMemory) != logic.NoState
	}
	contested := g.Logic == generate.CTL || demonMayGain(ctx, m, unplayed, steered) || angelMayGain(ctx, m, f)
	return contested && (isLong(unplayed) || isLong(steered))
}

// demonMayGain reports whether steering the traveller changes a verdict.
func demonMayGain(ctx context.Context, m *logic.Model, unplayed, steered *logic.Formula) bool {
	if unplayed.String() == steered.String() {
		return false
	}
	return !slices.Equal(truth(ctx, m, unplayed, aimMemory), truth(ctx, m, steered, aimMemory))
}

// standIn returns f without its players, and with X for "now". If it is steered, the traveller goes where a demon of
// the team would have her go.
func standIn(f *logic.Formula, steered bool) *logic.Formula {
	return logic.Rewrite(f, func(g *logic.Formula) {
		steers := steered && g.Quantifier.Demon.Side == logic.Team
		g.Quantifier = logic.Quantifier{Dual: g.Quantifier.Dual != steers}
		if g.Op == logic.Now {
			g.Op = logic.Next
		}
	})
}

// angelMayGain reports whether the outermost angel would win somewhere, and not without playing, if the operands saw
// every absent edge. New edges help him in no other way, since they give the traveller more paths.
func angelMayGain(ctx context.Context, m *logic.Model, f *logic.Formula) bool {
	if f.Quantifier.Angel.Side != logic.Team {
		return false
	}
	nests := hasPath(f.Left) || (f.Right != nil && hasPath(f.Right))
	if !nests {
		return false
	}
	parts := m.Parts()
	for i := range parts.Edges {
		parts.Edges[i].Absent = false
	}
	complete, err := logic.NewModel(parts)
	if err != nil {
		return false
	}
	unplayed := standIn(f, false)
	holdsUnplayed := truth(ctx, m, unplayed, aimMemory)
	labelled, flat, _ := withoutNesting(ctx, complete, unplayed)
	parts = m.Parts()
	parts.Atoms = labelled.Parts().Atoms
	m, _ = logic.NewModel(parts) // which were a model's, with more atoms
	holds := truth(ctx, m, flat, aimMemory)
	for s := range min(len(holds), len(holdsUnplayed)) {
		if holds[s] != holdsUnplayed[s] && holds[s] != f.Quantifier.Dual {
			return true
		}
	}
	return false
}
