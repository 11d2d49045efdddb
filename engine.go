package sabot

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"sabot/encode/rounds"
	"sabot/encode/unroll"
	"sabot/internal/limit"
	"sabot/logic"
	"sabot/logic/explicit"
	"sabot/qbf/external"
)

// An Engine is a way to decide formulas. All give the same verdicts, where they give one.
type Engine uint8

// The engines.
const (
	Rounds   Engine = iota // incremental SAT, one round at a time; the one to use
	QBF                    // unrolls the game into ever deeper QBFs
	Explicit               // tries every move; for tiny models
	BDD                    // decision diagrams; for multi-agent models only, and their default
)

var engineNames = [...]string{"rounds", "qbf", "explicit", "bdd"}

func (e Engine) String() string { return engineNames[e] }

// ParseEngine finds an engine by its name.
func ParseEngine(name string) (Engine, error) {
	if i := slices.Index(engineNames[:], strings.ToLower(name)); i >= 0 {
		return Engine(i), nil
	}
	return 0, fmt.Errorf("the engines are %s", strings.Join(engineNames[:], ", "))
}

// An engine returns one outcome for each state. It leaves them Unknown if ctx is done, at its maximum depth, and with
// an error that isLimit.
type engine interface {
	Check(ctx context.Context, f *logic.Formula, states []logic.State) ([]logic.Outcome, error)
}

func newEngine(m *logic.Model, o Options) (engine, error) {
	depth := -1
	if o.MaxDepth != nil {
		depth = *o.MaxDepth
	}
	if o.Jobs == 0 {
		o.Jobs = runtime.GOMAXPROCS(0)
	}
	if o.Certify && o.Engine != Rounds {
		return nil, fmt.Errorf("certificates and strategies come from the rounds engine, not %v", o.Engine)
	}
	var solver external.Command
	if o.Solver != "" {
		var err error
		if solver, err = parseSolver(o.Solver, o.Engine); err != nil {
			return nil, err
		}
	}
	switch o.Engine {
	case Rounds:
		search := rounds.New(m, rounds.Options{Jobs: o.Jobs, MaxDepth: depth, Certify: o.Certify, Progress: o.Progress})
		if o.Certify || o.MaxDepth != nil { // its rivals give no proofs, and always look to the end
			return search, nil
		}
		return race{m, search, o.Jobs}, nil
	case QBF:
		return unroll.New(m, unroll.Options{Jobs: o.Jobs, MaxDepth: depth, Solver: solver, Progress: o.Progress}), nil
	case Explicit:
		return explicit.New(m), nil
	case BDD:
		return nil, errors.New("the bdd engine is for ISPL models only")
	}
	return nil, fmt.Errorf("there is no engine %d", o.Engine)
}

func parseSolver(line string, engine Engine) (external.Command, error) {
	if engine != QBF {
		return nil, fmt.Errorf("an external solver is for the qbf engine, not %v", engine)
	}
	solver, err := external.Parse(line)
	if err != nil {
		return nil, fmt.Errorf("the solver's command: %w", err)
	}
	return solver, nil
}

// isLimit reports whether an engine's error says that the game is too big for it, and not that the input is bad.
func isLimit(err error) bool {
	return errors.Is(err, limit.ErrTooLarge)
}
