// Package sabot is a model checker for games on graphs that change while they are played: a demon cuts edges, an
// angel adds them, and a traveller moves along what is left. It decides SDL, SCL, SUL, Obstruction Logic and CTL.
//
// Package sabot/logic has the models and formulas, and sabot/logic/modelio reads models from files.
package sabot

import (
	"context"
	"errors"
	"time"

	"sabot/encode/portfolio"
	"sabot/internal/notes"
	"sabot/logic"
	"sabot/logic/cert"
)

// Options say how to check. The zero value asks the Auto engine for the exact verdict at the initial state.
type Options struct {
	Engine    Engine
	AllStates bool   // also find the verdict at every state; the model then needs no initial state
	MaxDepth  *int   // look at most this many rounds ahead; the explicit engine always looks to the end
	Jobs      int    // threads to use; 0 is one for each core
	Solver    string // for the QBF engine: the command line of an external solver, in place of the built-in one
	Certify   bool   // keep the proofs of the verdicts; only Auto and Rounds can
	// Plans asks for a list of the best plans, at most so many or AllPlans. Checker.CanList says for which formulas.
	Plans int
	// Why asks for the best plan at least, with the reasons for its changes.
	Why bool
	// Progress is told what has been shown so far. It may be called from any goroutine, and should return quickly.
	Progress func(logic.Outcome)
	// Stats is told of each QBF that a game is unrolled to, once it is solved. It is called as Progress is, one call at
	// a time.
	Stats func(logic.DepthStats)
}

// An Answer is what was found out about a formula at one state, or at all of them together.
type Answer = portfolio.Answer

// A Threshold is where the verdict turns as the number written "?" grows.
type Threshold = portfolio.Threshold

// A Result is the answer at the initial state. In a model without one, it says whether the formula holds everywhere.
type Result struct {
	Answer
	States  []Answer // with AllStates: by state
	Reason  error    // why an answer is Unknown: ErrMaxDepth, ErrAboveLimit, the context's cause, or a size limit
	Elapsed time.Duration
	// Work is what all the methods have counted, as the time that their steps take on a usual machine. With one job and
	// no external solver it is the same on every run. The explicit engine counts none.
	Work time.Duration
	// Certificate proves the verdicts, with Certify. It is nil if there are none, or if ctx ended before it was made.
	// For a threshold it proves the verdicts with that budget and with a millionth less. If that search
	// was cut short, it proves that the best plan found wins; with AllStates, only for a single round.
	Certificate *cert.Certificate
	// Plans has the list that Options.Plans or Options.Why asks for, at the initial state.
	Plans *PlanList

	model *logic.Model
}

var (
	// ErrNoInitialState refuses to guess: the first state of a real file is often isolated, and so looks safe.
	// A formula that has the same value at every state needs none.
	ErrNoInitialState = errors.New("the model names no initial state")
	// ErrMaxDepth is the Reason of a search that reached MaxDepth.
	ErrMaxDepth = portfolio.ErrMaxDepth
	// ErrAboveLimit is the Reason of a "?" that is not answered by any number that can be written.
	ErrAboveLimit = portfolio.ErrAboveLimit
)

// Check parses a formula and decides it. An error means bad input; when ctx is done, the verdict is Unknown.
func Check(ctx context.Context, m *logic.Model, formula string, options Options) (Result, error) {
	f, err := logic.Parse(formula)
	if err != nil {
		return Result{}, err
	}
	checker, err := NewChecker(m, options)
	if err != nil {
		return Result{}, err
	}
	return checker.Check(ctx, f)
}

// A Checker decides formulas on one model, and keeps for each what it learnt from those before.
// It is not safe for concurrent use, but several may share a model.
type Checker struct {
	model     *logic.Model
	allStates bool
	lists     bool // plans are asked for
	portfolio *portfolio.Portfolio
	states    []logic.State // that are checked, the initial one first
}

// NewChecker prepares to check a model.
func NewChecker(m *logic.Model, options Options) (*Checker, error) {
	translated, err := options.portfolioOptions()
	if err != nil {
		return nil, err
	}
	c := &Checker{model: m, allStates: options.AllStates, portfolio: portfolio.New(m, translated)}
	c.lists = options.Plans > 0 || options.Why
	c.states = []logic.State{m.Start()}
	for s := logic.State(0); options.AllStates && int(s) < m.NumStates(); s++ {
		if s != m.Start() {
			c.states = append(c.states, s)
		}
	}
	return c, nil
}

// Validate returns the error, if any, with which Check would refuse a formula.
func (c *Checker) Validate(f *logic.Formula) error {
	if err := c.model.Validate(f); err != nil {
		return err
	}
	if c.lacksStateFor(f) {
		return ErrNoInitialState
	}
	if c.lists {
		return c.CanList(f)
	}
	return nil
}

func (c *Checker) lacksStateFor(f *logic.Formula) bool {
	return c.model.Initial() == logic.NoState && !c.allStates && f.DependsOnState()
}

// Check decides a formula, or finds its threshold if it has a "?". An error means bad input; when ctx is done, the
// verdict is Unknown.
func (c *Checker) Check(ctx context.Context, f *logic.Formula) (Result, error) {
	start := time.Now()
	if c.lacksStateFor(f) || c.lists && c.CanList(f) != nil {
		return Result{}, c.Validate(f)
	}
	found, err := c.portfolio.Check(ctx, f, c.states)
	if err != nil {
		return Result{}, err
	}
	result := Result{
		Answer: found.Answers[0],
		Reason: found.Reason,
		Work:   found.Work,
		Plans:  found.Plans,
		model:  c.model,
	}
	if c.model.Initial() == logic.NoState {
		result.Answer = portfolio.Everywhere(found.Answers)
	}
	if c.allStates {
		result.States = make([]Answer, len(c.states))
		for i, s := range c.states {
			result.States[s] = found.Answers[i]
		}
	}
	if len(found.Proofs) > 0 {
		result.Certificate = cert.New(c.model, found.Proofs...)
	}
	result.Elapsed = time.Since(start)
	return result, nil
}

// Verdicts decides a formula without "?" at some states, and leaves Unknown those for which ctx is done first.
func (c *Checker) Verdicts(ctx context.Context, f *logic.Formula, states []logic.State) ([]logic.Verdict, error) {
	return c.portfolio.Verdicts(ctx, f, states)
}

// Notes tells, a line each, of what may make the verdicts of valid formulas mean less than they seem to, such as an
// atom that the traveller can never reach.
func (c *Checker) Notes(formulas ...*logic.Formula) []string {
	return notes.Setting{Model: c.model, States: c.states}.Notes(formulas...)
}

// Remarks is Notes for what shows only once a formula is decided, such as a demon that has to leave the traveller a
// last edge. It may check the formula once more, with a small, fixed amount of work.
func (c *Checker) Remarks(ctx context.Context, f *logic.Formula, r Result) []string {
	finding := notes.Finding{Answer: r.Answer, ByState: r.States}
	return notes.Setting{Model: c.model, States: c.states}.Remarks(ctx, f, finding)
}
