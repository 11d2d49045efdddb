package charts

import (
	"context"
	"errors"
	"fmt"

	"sabot/encode/symbolic"
	"sabot/logic"
	"sabot/logic/charts"
	"sabot/logic/charts/explicit"
	"sabot/qbf"
)

// Realize says whether a correct automaton exists that is prompted, unless the checker is plain.
func (c *Checker) Realize(ctx context.Context) (Answer, error) {
	answer, _, err := c.realize(ctx, termsOf(c.plain))
	return answer, err
}

// realize also returns the solved contest, if the verdict came from that.
func (c *Checker) realize(ctx context.Context, t terms) (Answer, *solvedContest, error) {
	outcome, solved, err := c.isRealizable(ctx, t)
	if err != nil {
		answer, err := giveUp(ctx, outcome.Depth, err)
		return answer, nil, err
	}
	answer := Answer{Verdict: outcome.Verdict, Depth: outcome.Depth}
	if outcome.Verdict == logic.Holds {
		answer.fillIn = func(ctx context.Context, e *Evidence) (err error) {
			e.Controllers, err = c.controllers(ctx, t, solved)
			return err
		}
		answer.diagnose = c.findVacuity(answer.fillIn)
		return answer, solved, nil
	}
	answer.fillIn = func(ctx context.Context, e *Evidence) error { return c.explainDefeat(ctx, t, e) }
	if !t.isPlain() {
		answer.diagnose = func(ctx context.Context, e *Evidence) (err error) {
			e.Unasked, err = neededUnasked(ctx, c.spec)
			return err
		}
	}
	return answer, solved, nil
}

func (c *Checker) isRealizable(ctx context.Context, t terms) (logic.Outcome, *solvedContest, error) {
	switch c.options.Method {
	case symbolic.ByListing:
		realizable, err := explicit.IsRealizable(ctx, c.spec, t.isPlain())
		return logic.Outcome{Verdict: logic.VerdictOf(realizable)}, nil, err
	case symbolic.ByDiagrams:
		wins, solved, err := systemWins(ctx, c.spec, t)
		if err != nil {
			return logic.Outcome{}, nil, err
		}
		return logic.Outcome{Verdict: logic.VerdictOf(wins)}, solved, nil
	}
	game, err := newContest(ctx, c.spec, t)
	if err != nil {
		return logic.Outcome{}, nil, err
	}
	outcome, err := game.DeepenPlays(ctx, game.goal, c.options)
	return outcome, nil, err
}

// controllers returns the one automaton for a realizable specification. Solved may be nil.
func (c *Checker) controllers(ctx context.Context, t terms, solved *solvedContest) (_ []*charts.Automaton, err error) {
	if solved == nil {
		solved, err = solveContest(ctx, c.spec, t)
		if err != nil {
			return nil, err
		}
	}
	if !solved.Realizable {
		return nil, errEnginesDiffer
	}
	controller, err := solved.controller(ctx)
	if err != nil {
		return nil, err
	}
	return []*charts.Automaton{controller}, nil
}

// findVacuity returns the diagnosis of a true verdict, whose controllers come from fillIn unless they are there.
func (c *Checker) findVacuity(fillIn func(context.Context, *Evidence) error) func(context.Context, *Evidence) error {
	return func(ctx context.Context, e *Evidence) (err error) {
		e.Unstarted = unstarted(ctx, c.spec)
		if len(c.spec.Existential()) == 0 {
			return nil
		}
		if e.Controllers == nil {
			if err := fillIn(ctx, e); err != nil {
				return err
			}
		}
		e.Unshown, err = unshown(ctx, c.spec, e.Controllers)
		return err
	}
}

// explainDefeat fills in a conflict, the environment's strategy for just those charts, and a play of that.
func (c *Checker) explainDefeat(ctx context.Context, t terms, e *Evidence) error {
	conflicting, err := conflict(ctx, c.spec, t)
	if err != nil {
		return err
	}
	part := only(c.spec, conflicting)
	e.Conflict = conflicting
	solved, err := solveContest(ctx, part, t)
	if err != nil {
		return err
	}
	if solved.Realizable {
		e.Conflict = nil
		return errEnginesDiffer
	}
	strategy, err := solved.counterStrategy(ctx)
	if err != nil {
		return err
	}
	e.Environment = strategy.automaton(nil, func(charts.Edge) bool { return true })
	e.Play, err = playOut(ctx, part, strategy)
	return err
}

// Bounds say what automata to look for.
type Bounds struct {
	States      int    // of each, at most
	Distributed bool   // one for each system agent that sends, which sees only its own events
	LTL         string // if not empty, a formula that all their runs meet; its atoms are events in double quotes
}

// RealizeWithin says whether correct automata exist within bounds. They are prompted, unless the checker is plain, or
// they are distributed or have a formula to meet. It is false only if no automaton of any size will do for the whole
// system, and Unknown if the bounds allow none.
func (c *Checker) RealizeWithin(ctx context.Context, b Bounds) (Answer, error) {
	if b.States < 1 {
		return Answer{}, errors.New("an automaton has at least 1 state")
	}
	s := newSynthesis(ctx, c.spec, teamsOf(c.spec, b.Distributed))
	t := termsOf(c.plain || b.Distributed || b.LTL != "")
	s.prompted = !t.isPlain()
	if b.LTL != "" {
		var err error
		s.property, err = parseProperty(c.spec, b.LTL)
		if err != nil {
			return Answer{}, fmt.Errorf("the LTL formula: %w", err)
		}
	}
	unbounded, solved, err := c.realize(ctx, t)
	if err != nil || unbounded.Verdict == logic.Fails {
		return unbounded, err
	}
	if ctx.Err() != nil { // that some automaton is correct says nothing of those within the bounds
		return giveUp(ctx, unbounded.Depth, ctx.Err())
	}
	automata, err := s.synthesise(solved, b.States)
	switch {
	case err != nil:
		return giveUp(ctx, 0, err)
	case automata == nil:
		return Answer{Reason: fmt.Errorf("%w than %d, if there are any", ErrMoreStates, b.States)}, nil
	}
	return c.realizedBy(automata), nil
}

func (c *Checker) realizedBy(automata []*charts.Automaton) Answer {
	fillIn := func(_ context.Context, e *Evidence) error {
		e.Controllers = automata
		return nil
	}
	return Answer{Verdict: logic.Holds, fillIn: fillIn, diagnose: c.findVacuity(fillIn)}
}

// UnrollRealize returns a QBF that is true exactly if the system can force, within depth events, a cycle that it wins.
func (c *Checker) UnrollRealize(ctx context.Context, depth, maxGates int) (*qbf.Formula, error) {
	game, err := newContest(ctx, c.spec, termsOf(c.plain))
	if err != nil {
		return nil, err
	}
	u := symbolic.NewUnroller(ctx, maxGates)
	wins, err := u.Plays(game.Game, game.goal, depth, symbolic.Pessimistic)
	if err != nil {
		return nil, err
	}
	return u.Formula(wins), nil
}
