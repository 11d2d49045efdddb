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
	"sabot/logic/ispl"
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
	switch {
	case kind == instance.QBF:
		own = panel{{"solve", solve}, {"check on sdl", reduced("sdl")}, {"check on scl", reduced("scl")}}
	case kind == instance.ISPL:
		own = panel{
			{"bdd", agentEngine(sabot.AgentOptions{})},
			{"explicit", agentEngine(sabot.AgentOptions{Engine: new(sabot.Explicit)})},
			{"qbf", agentEngine(sabot.AgentOptions{Engine: new(sabot.QBF), MaxDepth: new(unrolledRounds)})},
		}
	case other.Command != nil:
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
	ask := other.Ask
	if other.Solver && kind == instance.Game {
		ask = unroller{solver: other}.Ask
	} else if other.Solver {
		ask = withAssignment(other)
	}
	return panel{{"sabot", own[0].Ask}, {name, ask}}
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
		if checked.Reason != nil {
			return undecidedFor(checked.Reason), nil
		}
		answer := tool.Answer{Status: tool.Answered, Verdict: checked.Verdict}
		for _, at := range checked.States {
			answer.HoldsIn = append(answer.HoldsIn, at.Verdict == logic.Holds)
		}
		return answer, nil
	}
}

// agentEngine returns the oracle that checks the one formula of a multi-agent model with some options.
func agentEngine(options sabot.AgentOptions) oracle {
	options.Jobs = 1
	return func(ctx context.Context, c instance.Instance) (tool.Answer, error) {
		m, err := ispl.Parse(c.Name, c.Program)
		if err != nil {
			return tool.Answer{}, err
		}
		own, err := sabot.NewAgentChecker(m, options)
		if err != nil {
			return tool.Answer{}, err
		}
		checked, err := own.Check(ctx, m.Formulas[0])
		if checked.Reason != nil {
			return undecidedFor(checked.Reason), err
		}
		return tool.Answer{Status: tool.Answered, Verdict: checked.Verdict}, err
	}
}

// undecidedFor returns the answer of an engine that has a reason to give no verdict.
func undecidedFor(reason error) tool.Answer {
	if errors.Is(reason, sabot.ErrMaxDepth) {
		return tool.Answer{Status: tooDeep}
	}
	return tool.Answer{Status: tool.GaveUp, Detail: reason.Error()}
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
	in := &format.Instance{CNF: c.CNF, Circuit: c.Circuit}
	solved := solution.Find(ctx, in, solver.Options{Jobs: 1})
	if solved.Verdict == solver.Unknown {
		return tool.Answer{Status: tool.GaveUp}, nil
	}
	answer := tool.Answer{Status: tool.Answered, Verdict: logic.VerdictOf(solved.Verdict == solver.True)}
	return checkAssignment(ctx, in, solved.Assignment, answer), nil
}
