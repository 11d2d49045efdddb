package sabot

import (
	"context"
	"io"
	"time"

	games "sabot/encode/charts"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/logic/charts"
	"sabot/qbf"
)

// ChartOptions say how to answer questions about Live Sequence Charts. The zero value is right for most uses.
type ChartOptions struct {
	// Engine, if nil, is BDD, and so are Auto and Rounds. Whichever gives the verdict, the evidence comes from BDD.
	Engine *Engine
	// For the QBF engine: the most events to unroll, its threads, and the command line of an external solver.
	MaxDepth *int
	Jobs     int
	Solver   string
	Stats    func(logic.DepthStats) // for the QBF engine: as in Options, but questions that run at once call it at once
	// Plain asks the paper's question of realizability, in which a controller may send events that nobody asked for.
	Plain bool
}

// A ChartChecker answers questions about one specification. An error from its methods means bad input: when time runs
// out, or a limit is met, the verdict is Unknown. It is safe for concurrent use.
type ChartChecker struct {
	checker *games.Checker
	engine  Engine
}

// A ChartQuestion is a question about charts that comes down to whether traces of some kinds exist.
// ChartChecker.Unroll writes it as a formula.
type ChartQuestion = games.Question

// A ChartResult is the answer to a question about charts.
type ChartResult struct {
	Verdict logic.Verdict
	Engine  Engine
	Depth   int           // the events that the QBF engine unrolled
	Reason  error         // why it is Unknown
	Work    time.Duration // as in Result; the monitor counts none
	// Unmet is an existential chart that no run satisfies, if that is why the verdict is false.
	Unmet *charts.Chart
	// Finding is what the monitor found in the trace that it was given, for Monitor and Step.
	Finding *charts.Finding

	answer games.Answer
}

// ChartEvidence is what supports a verdict. Which parts it has depends on the question and the answer.
type ChartEvidence = games.Evidence

// A ChartTrace is an example, a counterexample or a super-step.
type ChartTrace = games.Exhibit

// A ChartPlay is a run on which the environment wins.
type ChartPlay = games.Play

// Evidence returns what supports the verdict, which can take longer than the verdict did. With an error, which is the
// context's cause or a limit, it returns the parts that it has.
func (r ChartResult) Evidence(ctx context.Context) (*ChartEvidence, error) {
	return r.answer.Evidence(ctx)
}

// Diagnosis returns the parts of the evidence without which the verdict could mislead: Unasked, Unshown, Unstarted,
// and the Conflict of charts that no run satisfies. Its errors are those of Evidence.
func (r ChartResult) Diagnosis(ctx context.Context) (*ChartEvidence, error) {
	return r.answer.Diagnosis(ctx)
}

var (
	// ErrOpenInstance is why a finite trace is Unknown to the monitor.
	ErrOpenInstance = games.ErrOpenInstance
	// ErrMoreStates is what the Reason of RealizeWithin wraps when no automata within the bounds will do.
	ErrMoreStates = games.ErrMoreStates
)

// NewChartChecker returns a checker for a specification, which must not change while it is in use.
func NewChartChecker(spec *charts.Spec, o ChartOptions) (*ChartChecker, error) {
	options, err := o.symbolicOptions()
	if err != nil {
		return nil, err
	}
	return &ChartChecker{checker: games.NewChecker(spec, options, o.Plain), engine: symbolicEngine(o.Engine)}, nil
}

// result has the checker answer, and measures its work.
func (c *ChartChecker) result(
	ctx context.Context, ask func(context.Context) (games.Answer, error),
) (ChartResult, error) {
	var a games.Answer
	var err error
	spent := work.Measure(ctx, func(ctx context.Context) { a, err = ask(ctx) })
	if err != nil {
		return ChartResult{}, err
	}
	return ChartResult{
		Verdict: a.Verdict,
		Engine:  c.engine,
		Depth:   a.Depth,
		Reason:  a.Reason,
		Work:    spent,
		Unmet:   a.Unmet,
		Finding: a.Finding,
		answer:  a,
	}, nil
}

// Monitor says whether a trace satisfies the universal charts. It reads no further than a forbidden event, and keeps
// only the trace's loop in memory. Name is what messages call the trace.
func (c *ChartChecker) Monitor(ctx context.Context, name string, trace io.Reader) (ChartResult, error) {
	return c.result(ctx, func(ctx context.Context) (games.Answer, error) {
		return c.checker.Monitor(ctx, name, trace)
	})
}

// MonitorLog is like Monitor, for a log whose JSON lines have other members, or several sessions. It refuses a log in
// which the charts name no event, as that would pass unchecked. The Finding has each session that fails or is open.
func (c *ChartChecker) MonitorLog(
	ctx context.Context, name string, log io.Reader, format charts.LogFormat,
) (ChartResult, error) {
	return c.result(ctx, func(ctx context.Context) (games.Answer, error) {
		return c.checker.MonitorLog(ctx, name, log, format)
	})
}

// Consistent says whether some run satisfies the universal charts, and for each existential one, some such run
// satisfies that too.
func (c *ChartChecker) Consistent(ctx context.Context) (ChartResult, error) {
	return c.Ask(ctx, c.ConsistentQuestion())
}

// Reach is like Consistent, for the existential charts of goals.
func (c *ChartChecker) Reach(ctx context.Context, goals *charts.Spec) (ChartResult, error) {
	q, err := c.ReachQuestion(goals)
	if err != nil {
		return ChartResult{}, err
	}
	return c.Ask(ctx, q)
}

// Refines says whether every run that satisfies the universal charts satisfies those of other.
func (c *ChartChecker) Refines(ctx context.Context, other *charts.Spec) (ChartResult, error) {
	return c.Ask(ctx, c.RefinesQuestion(other))
}

// Check says whether automata are a correct system: safe if the environment is, and live if the environment is.
func (c *ChartChecker) Check(ctx context.Context, automata ...*charts.Automaton) (ChartResult, error) {
	q, err := c.CheckQuestion(automata...)
	if err != nil {
		return ChartResult{}, err
	}
	return c.Ask(ctx, q)
}

// Step says whether no event of a finite trace is forbidden, and the system can then reach, by events that are allowed
// and not forbidden, a point where none of its own is allowed.
func (c *ChartChecker) Step(ctx context.Context, name string, trace io.Reader) (ChartResult, error) {
	return c.result(ctx, func(ctx context.Context) (games.Answer, error) {
		return c.checker.Step(ctx, name, trace)
	})
}

// Realize says whether a correct automaton exists that is prompted: it sends only events that an open instance allows,
// or that are owed. With ChartOptions.Plain it need not be.
func (c *ChartChecker) Realize(ctx context.Context) (ChartResult, error) {
	return c.result(ctx, c.checker.Realize)
}

// ChartBounds say what automata RealizeWithin looks for.
type ChartBounds struct {
	States      int    // of each, at most
	Distributed bool   // one for each system agent that sends, which sees only its own events
	LTL         string // if not empty, a formula that all their runs meet; its atoms are events in double quotes
}

// RealizeWithin says whether correct automata exist within bounds. Distributed ones, and those with a formula to meet,
// need not be prompted. It is false only if Realize is for such automata, and Unknown if the bounds allow none.
func (c *ChartChecker) RealizeWithin(ctx context.Context, b ChartBounds) (ChartResult, error) {
	return c.result(ctx, func(ctx context.Context) (games.Answer, error) {
		return c.checker.RealizeWithin(ctx, games.Bounds(b))
	})
}

// ConsistentQuestion is the question of Consistent.
func (c *ChartChecker) ConsistentQuestion() *ChartQuestion { return c.checker.ConsistentQuestion() }

// ReachQuestion is the question of Reach.
func (c *ChartChecker) ReachQuestion(goals *charts.Spec) (*ChartQuestion, error) {
	return c.checker.ReachQuestion(goals)
}

// RefinesQuestion is the question of Refines.
func (c *ChartChecker) RefinesQuestion(other *charts.Spec) *ChartQuestion {
	return c.checker.RefinesQuestion(other)
}

// CheckQuestion is the question of Check.
func (c *ChartChecker) CheckQuestion(automata ...*charts.Automaton) (*ChartQuestion, error) {
	return c.checker.CheckQuestion(automata)
}

// StepQuestion is the question of Step.
func (c *ChartChecker) StepQuestion(ctx context.Context, name string, trace io.Reader) (*ChartQuestion, error) {
	return c.checker.StepQuestion(ctx, name, trace)
}

// Ask answers a question.
func (c *ChartChecker) Ask(ctx context.Context, q *ChartQuestion) (ChartResult, error) {
	return c.result(ctx, func(ctx context.Context) (games.Answer, error) {
		return c.checker.Ask(ctx, q)
	})
}

// Unroll returns a formula without universal variables. It is true exactly if traces of at most depth events, their
// loops included, settle a question: for Refines and Check a counterexample, and otherwise the examples.
func (c *ChartChecker) Unroll(ctx context.Context, q *ChartQuestion, depth, maxGates int) (*qbf.Formula, error) {
	return c.checker.Unroll(ctx, q, depth, maxGates)
}

// UnrollRealize returns a QBF that is true exactly if the system can force, within depth events, a cycle that it wins.
// The specification is then realizable.
func (c *ChartChecker) UnrollRealize(ctx context.Context, depth, maxGates int) (*qbf.Formula, error) {
	return c.checker.UnrollRealize(ctx, depth, maxGates)
}
