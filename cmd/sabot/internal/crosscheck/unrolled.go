package crosscheck

import (
	"context"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/format"
)

// An unroller puts games to a QBF solver. sabot decides them as games, and so needs no solver to know the verdict.
type unroller struct {
	solver tool.Tool
	rounds int // the bound of a path that has none
}

// bounded returns the game that both sides get.
func (u unroller) bounded(c instance.Instance) instance.Instance {
	c = c.Within(u.rounds)
	if c.Model.Initial() == logic.NoState {
		c.Model = startingAt(c.Model, c.Model.Start())
	}
	return c
}

// unrolled returns the QBF that has the verdict of a bounded game.
func (u unroller) unrolled(ctx context.Context, c instance.Instance) (instance.Instance, error) {
	to, err := format.Named(u.solver.Format)
	if err != nil {
		return c, err
	}
	return c.Unrolled(ctx, to)
}

// Ask is the solver's oracle for games.
func (u unroller) Ask(ctx context.Context, c instance.Instance) (tool.Answer, error) {
	if c.Within(0).Formula != c.Formula { // a step of shrinking has dropped a bound
		return tool.Answer{Status: tool.Skipped, Detail: "the formula has no bound"}, nil
	}
	posed, err := u.unrolled(ctx, c)
	if err != nil {
		return tool.Answer{Status: tool.Skipped, Detail: err.Error()}, nil
	}
	return withAssignment(u.solver)(ctx, posed)
}

// Case returns the i-th case of a seed. It passes over games that the unrolling alone decides.
func (u unroller) Case(ctx context.Context, g Games, seed uint64, i int) instance.Instance {
	const tries = 20
	const stride = 1_000_003                          // between the tries, so that other cases try others
	g.Depth = min(g.WithDefaults().Depth, largeDepth) // each level multiplies the size of the QBF
	var c instance.Instance
	for try := range tries {
		c = u.bounded(g.Case(ctx, seed, i+try*stride))
		posed, err := u.unrolled(ctx, c)
		if err == nil && posed.Circuit.Output.Var() != qbf.True.Var() {
			break
		}
	}
	c.Name = caseName(seed, i)
	return c
}
