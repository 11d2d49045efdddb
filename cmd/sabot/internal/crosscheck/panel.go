package crosscheck

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sabot"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/solution"
	"sabot/cmd/sabot/internal/tool"
	"sabot/logic"
	"sabot/qbf/format"
	"sabot/qbf/solver"
)

// unrolledRounds is how far the qbf engine looks. Some tiny cases need hundreds of rounds, which it would never finish.
const unrolledRounds = 7

// tooDeep is the status of the qbf engine beyond unrolledRounds. The case is then between the other two engines.
const tooDeep tool.Status = "too deep"

// newPanel returns sabot and another tool or, if that has no command, all of sabot's own ways to decide the kind.
func newPanel(kind instance.Kind, other tool.Tool, timeout time.Duration) panel {
	own := panel{
		{"auto", engine(sabot.Options{AllStates: true})},
		{"explicit", engine(sabot.Options{AllStates: true, Engine: sabot.Explicit})},
		{"qbf", engine(sabot.Options{AllStates: true, Engine: sabot.QBF, MaxDepth: new(unrolledRounds)})},
	}
	if kind == instance.QBF {
		own = panel{{"solve", solve}, {"check on sdl", reduced("sdl")}, {"check on scl", reduced("scl")}}
	} else if other.Command != nil {
		own[0].Ask = engine(sabot.Options{AllStates: other.Reading.States != nil})
	}
	for i := range own {
		own[i].Ask = limited(own[i].Ask, timeout)
	}
	if other.Command == nil {
		return own
	}
	name := other.Name()
	if name == "sabot" {
		name = "the other sabot"
	}
	return panel{{"sabot", own[0].Ask}, {name, other.Ask}}
}

// newLargePanel returns the two engines that decide large games, and share no search.
func newLargePanel(timeout time.Duration) panel {
	return panel{
		{"rounds", limited(engine(sabot.Options{AllStates: true, Engine: sabot.Rounds}), timeout)},
		{"qbf", limited(engine(sabot.Options{AllStates: true, Engine: sabot.QBF}), timeout)},
	}
}

// limited holds one of sabot's own checkers to the rules of the others: a time limit, and a crash that is counted.
func limited(ask oracle, timeout time.Duration) oracle {
	return func(ctx context.Context, c instance.Instance) (answer tool.Answer, err error) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		defer func() {
			cause := recover()
			if cause != nil {
				answer = tool.Answer{Status: tool.Crashed, Detail: fmt.Sprint(cause)}
			}
		}()
		answer, err = ask(ctx, c)
		if answer.Status == tool.GaveUp && ctx.Err() != nil {
			answer = tool.Answer{Status: tool.TimedOut}
		}
		return answer, err
	}
}

// newChecker returns sabot on one core, since the cases run side by side. Without an initial state it decides all.
func newChecker(m *logic.Model, options sabot.Options) (*sabot.Checker, error) {
	options.Jobs = 1
	if m.Initial() == logic.NoState {
		options.AllStates = true
	}
	return sabot.NewChecker(m, options)
}

// engine returns the oracle that checks a game with some options.
func engine(options sabot.Options) oracle {
	return func(ctx context.Context, c instance.Instance) (tool.Answer, error) {
		own, err := newChecker(c.Model, options)
		if err != nil {
			return tool.Answer{}, err
		}
		checked, err := own.Check(ctx, c.Formula)
		if err != nil {
			return tool.Answer{}, fmt.Errorf("%s: %w", c.Name, err)
		}
		if errors.Is(checked.Reason, sabot.ErrMaxDepth) {
			return tool.Answer{Status: tooDeep}, nil
		}
		if checked.Reason != nil {
			return tool.Answer{Status: tool.GaveUp, Detail: checked.Reason.Error()}, nil
		}
		answer := tool.Answer{Status: tool.Answered, Verdict: checked.Verdict}
		for _, at := range checked.States {
			answer.HoldsIn = append(answer.HoldsIn, at.Verdict == logic.Holds)
		}
		return answer, nil
	}
}

// reduced returns the oracle that checks a QBF as a game, in one of the [instance.Forms].
func reduced(form string) oracle {
	return func(ctx context.Context, c instance.Instance) (tool.Answer, error) {
		game, err := c.As(form)
		if err != nil {
			return tool.Answer{Status: tool.Skipped, Detail: err.Error()}, nil
		}
		return engine(sabot.Options{})(ctx, game)
	}
}

// solve is the oracle of sabot's QBF solver.
func solve(ctx context.Context, c instance.Instance) (tool.Answer, error) {
	solved := solution.Find(ctx, &format.Instance{CNF: c.CNF, Circuit: c.Circuit}, solver.Options{Jobs: 1})
	if solved.Verdict == solver.Unknown {
		return tool.Answer{Status: tool.GaveUp}, nil
	}
	return tool.Answer{Status: tool.Answered, Verdict: logic.VerdictOf(solved.Verdict == solver.True)}, nil
}
