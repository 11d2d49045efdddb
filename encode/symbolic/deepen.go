package symbolic

import (
	"context"

	"sabot/encode/internal/deepen"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/external"
)

// A Method is a way in which the packages that compile to a Game decide their questions.
type Method uint8

// The methods.
const (
	ByDiagrams  Method = iota // with an Engine
	ByUnrolling               // with the Deepen methods of a Game
	ByListing                 // with the explicit checker of the input language, and no Game
)

// Options say how to decide a question.
type Options struct {
	Method   Method
	MaxDepth int                    // the most rounds to look ahead; Unbounded for no limit
	Jobs     int                    // for ByUnrolling: the threads of the built-in solver; 0 is one for each core
	Solver   external.Command       // for ByUnrolling: if not nil, is run in place of the built-in solver
	Stats    func(logic.DepthStats) // for ByUnrolling: if not nil, is called for each depth that is solved
}

// DeepenTerm decides whether a local term holds in all initial states. It deepens until the verdict no longer depends
// on the goals that are still open, or until there are as many rounds as states: no fixpoint needs more.
//
// An error of the Deepen methods is ErrDepth, a limit.ErrTooLarge, ctx's cause, or an external solver's failure.
// The outcome then has the last depth that was finished.
func (g *Game) DeepenTerm(ctx context.Context, t *Term, o Options) (logic.Outcome, error) {
	enough := g.EnoughRounds()
	goal := bothHorizons(func(u *Unroller, depth int, horizon Horizon) (qbf.Lit, error) {
		if depth >= enough {
			horizon = Bounded
		}
		return u.holdsInitially(g, t, depth, horizon)
	}, enough)
	o.MaxDepth = min(o.MaxDepth, enough)
	return o.deepen(ctx, goal)
}

// DeepenPaths decides whether one of the queries has a path.
func (g *Game) DeepenPaths(ctx context.Context, queries []Query, o Options) (logic.Outcome, error) {
	paths := func(u *Unroller, depth int, _ Horizon) (qbf.Lit, error) { return u.Paths(g, queries, depth) }
	return o.deepen(ctx, &deepen.Afresh{Claim: claim(paths, Pessimistic, g.enoughSteps(queries))})
}

// enoughSteps returns a length within which each query has a path if it has any, or Unbounded if the states are too
// many to count. A lasso may have to pass each state once on its stem, once on the way to each condition, and once to
// get back.
func (g *Game) enoughSteps(queries []Query) int {
	states := g.EnoughRounds()
	if states > maxRounds {
		return Unbounded
	}
	conditions := 0
	for _, q := range queries {
		conditions = max(conditions, len(q.Fair))
	}
	return states * (conditions + 2)
}

// DeepenPlays decides whether the system wins the game for a goal.
func (g *Game) DeepenPlays(ctx context.Context, goal Reactivity, o Options) (logic.Outcome, error) {
	plays := func(u *Unroller, depth int, horizon Horizon) (qbf.Lit, error) {
		return u.Plays(g, goal, depth, horizon)
	}
	return o.deepen(ctx, bothHorizons(plays, Unbounded))
}

func (o Options) deepen(ctx context.Context, goal *deepen.Afresh) (logic.Outcome, error) {
	game := deepen.Game{Questions: 1, Afresh: func() []deepen.Question { return deepen.Ask(goal) }}
	options := deepen.Options{Solver: deepen.Solver{Jobs: o.Jobs, External: o.Solver}, MaxDepth: o.MaxDepth, Stats: o.Stats}
	outcomes, err := deepen.Decide(work.New(ctx), game, options)
	if err == nil && outcomes[0].Verdict == logic.Unknown {
		return outcomes[0], ErrDepth
	}
	return outcomes[0], err
}

// An unrollFunc writes a question out to a depth, and returns whether the answer is yes.
type unrollFunc func(u *Unroller, depth int, horizon Horizon) (qbf.Lit, error)

func bothHorizons(unroll unrollFunc, enough int) *deepen.Afresh {
	return &deepen.Afresh{Claim: claim(unroll, Pessimistic, enough), Opposite: claim(unroll, Optimistic, enough)}
}

// claim returns the unrollings under a horizon. From the depth enough on, they are exact.
func claim(unroll unrollFunc, horizon Horizon, enough int) deepen.Claim {
	return func(meter *work.Meter, depth int) (deepen.Instance, error) {
		u := newUnroller(meter, deepen.DefaultMaxGates)
		output, err := unroll(u, depth, horizon)
		if err != nil {
			return deepen.Instance{}, err
		}
		instance := deepen.Instance{Formula: u.Formula(output)}
		if horizon == Pessimistic || depth >= enough {
			instance.IfTrue.Verdict = logic.Holds
		}
		if horizon == Optimistic || depth >= enough {
			instance.IfFalse.Verdict = logic.Fails
		}
		return instance, nil
	}
}
