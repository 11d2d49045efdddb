package crosscheck

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sabot"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/logic"
	"sabot/qbf/solver"
)

// UnrolledRounds is how far the qbf engine looks. Some tiny cases need hundreds of rounds, which it would never finish.
const UnrolledRounds = 7

// TooDeep is the status of the qbf engine beyond UnrolledRounds. The case is then between the other two engines.
const TooDeep tool.Status = "too deep"

// NewPanel returns sabot and another tool or, if that has no command, all of sabot's own ways to decide the kind.
func NewPanel(kind instance.Kind, other tool.Tool, timeout time.Duration) Panel {
	own := Panel{
		{"rounds", engine(sabot.Options{AllStates: true})},
		{"explicit", engine(sabot.Options{AllStates: true, Engine: sabot.Explicit})},
		{"qbf", engine(sabot.Options{AllStates: true, Engine: sabot.QBF, MaxDepth: new(UnrolledRounds)})},
	}
	if kind == instance.QBF {
		own = Panel{{"solve", solve}, {"check on sdl", reduced("sdl")}, {"check on scl", reduced("scl")}}
	} else if other.Command != nil {
		own[0].Ask = engine(sabot.Options{AllStates: other.Reading.States != nil})
	}
	for i, checker := range own {
		own[i].Ask = limited(checker.Ask, timeout)
	}
	if other.Command == nil {
		return own
	}
	name := other.Name()
	if name == "sabot" {
		name = "the other sabot"
	}
	return Panel{{"sabot", own[0].Ask}, {name, other.Ask}}
}

// limited holds one of sabot's own checkers to the rules of the others: a time limit, and a crash that is counted.
func limited(ask Oracle, timeout time.Duration) Oracle {
	return func(ctx context.Context, c instance.Instance) (answer tool.Answer, err error) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		defer func() {
			if cause := recover(); cause != nil {
				answer = tool.Answer{Status: tool.Crashed, Detail: fmt.Sprint(cause)}
			}
		}()
		if answer, err = ask(ctx, c); answer.Status == tool.GaveUp && ctx.Err() != nil {
			answer = tool.Answer{Status: tool.TimedOut}
		}
		return answer, err
	}
}

func engine(options sabot.Options) Oracle {
	return func(ctx context.Context, c instance.Instance) (tool.Answer, error) {
		options := options
		options.Jobs, options.AllStates = 1, options.AllStates || c.Model.Initial() == logic.NoState
		checker, err := sabot.NewChecker(c.Model, options)
		if err != nil {
			return tool.Answer{}, err
		}
		result, err := checker.Check(ctx, c.Formula)
		if err != nil {
			return tool.Answer{}, fmt.Errorf("%s: %w", c.Name, err)
		}
		if errors.Is(result.Reason, sabot.ErrMaxDepth) {
			return tool.Answer{Status: TooDeep}, nil
		}
		if result.Reason != nil {
			return tool.Answer{Status: tool.GaveUp, Detail: result.Reason.Error()}, nil
		}
		answer := tool.Answer{Status: tool.Answered, Verdict: result.Verdict}
		for _, at := range result.States {
			answer.HoldsIn = append(answer.HoldsIn, at.Verdict == logic.Holds)
		}
		return answer, nil
	}
}

func reduced(form string) Oracle {
	return func(ctx context.Context, c instance.Instance) (tool.Answer, error) {
		game, err := c.As(form)
		if err != nil {
			return tool.Answer{Status: tool.Skipped, Detail: err.Error()}, nil
		}
		return engine(sabot.Options{})(ctx, game)
	}
}

func solve(ctx context.Context, c instance.Instance) (tool.Answer, error) {
	var result solver.Result
	if options := (solver.Options{Jobs: 1}); c.CNF != nil {
		result = solver.SolveCNF(ctx, c.CNF, options)
	} else {
		result = solver.Solve(ctx, c.Circuit, options)
	}
	if result.Verdict == solver.Unknown {
		return tool.Answer{Status: tool.GaveUp}, nil
	}
	return tool.Answer{Status: tool.Answered, Verdict: logic.VerdictOf(result.Verdict == solver.True)}, nil
}
