package sabot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	games "sabot/encode/charts"
	"sabot/logic"
	"sabot/logic/charts"
	"sabot/logic/charts/explicit"
	"sabot/qbf/external"
)

// ChartOptions say how to answer questions about Live Sequence Charts. The zero value is right for most uses.
type ChartOptions struct {
	// Engine, if nil, is BDD, and so is Rounds, the default engine of graphs. Whichever gives the verdict, the evidence
	// comes from BDD.
	Engine *Engine
	// For the QBF engine: the most events to unroll, its threads, and the command line of an external solver.
	MaxDepth *int
	Jobs     int
	Solver   string
}

// A ChartChecker answers questions about one specification. An error from its methods means bad input: when time runs
// out, or a limit is met, the verdict is Unknown. It is safe for concurrent use.
type ChartChecker struct {
	spec    *charts.Spec
	engine  Engine
	options ChartOptions
	solver  external.Command
}

// A ChartResult is the answer to a question about charts.
type ChartResult struct {
	Verdict logic.Verdict
	Engine  Engine
	Depth   int   // the events that the QBF engine unrolled
	Reason  error // why it is Unknown
	// Unmet is an existential chart that no run satisfies, if that is why the verdict is false.
	Unmet *charts.Chart
	// Finding is what the monitor found in the trace that it was given, for Monitor and Step.
	Finding *charts.Finding

	outcome  *games.Outcome // of Realize, from the BDD engine
	evidence func(context.Context, *ChartEvidence) error
}

// ChartEvidence is what supports a verdict. Which parts it has depends on the question and the answer.
type ChartEvidence struct {
	Traces      []ChartTrace
	Controllers []*charts.Automaton // that are correct together
	// Environment is the environment's winning strategy. A state with an edge for an event of the environment's sends
	// it; any other yields, and has an edge for each answer that is not forbidden.
	Environment *charts.Automaton
	Conflict    []*charts.Chart // unrealizable on their own, but not without any one of them
}

// A ChartTrace is an example, a counterexample or a super-step.
type ChartTrace struct {
	*charts.Trace
	Goal    *charts.Chart  // the existential chart that it shows, or nil
	Finding charts.Finding // for a counterexample: what the monitor says of the trace's text
}

// Evidence returns what supports the verdict, which can take longer than the verdict did. With an error, which is the
// context's cause or a limit, it returns the parts that it has.
func (r ChartResult) Evidence(ctx context.Context) (*ChartEvidence, error) {
	e := new(ChartEvidence)
	if r.evidence == nil {
		return e, nil
	}
	return e, r.evidence(ctx, e)
}

// NewChartChecker returns a checker for a specification, which must not change while it is in use.
func NewChartChecker(spec *charts.Spec, o ChartOptions) (*ChartChecker, error) {
	c := &ChartChecker{spec: spec, engine: BDD, options: o}
	if o.Engine != nil && *o.Engine != Rounds {
		c.engine = *o.Engine
	}
	switch {
	case !slices.Contains([]Engine{BDD, QBF, Explicit}, c.engine):
		return nil, errors.New("the engines for charts are bdd, qbf and explicit")
	case o.MaxDepth != nil && (c.engine != QBF || *o.MaxDepth < 0):
		return nil, errors.New("a maximum depth is for the qbf engine, and is a number of events from 0 up")
	case o.Solver == "":
		return c, nil
	}
	var err error
	c.solver, err = parseSolver(o.Solver, c.engine)
	return c, err
}

// ErrOpenInstance is why a finite trace is Unknown to the monitor.
var ErrOpenInstance = errors.New("the trace ends while an instance is open")

// Monitor says whether a trace satisfies the universal charts. It reads no further than a forbidden event, and keeps
// only the trace's loop in memory. Name is what messages call the trace.
func (c *ChartChecker) Monitor(ctx context.Context, name string, trace io.Reader) (ChartResult, error) {
	var r ChartResult
	var err error
	switch c.engine {
	case QBF:
		return r, errors.New("the monitor has nothing to unroll: leave out the qbf engine")
	case Explicit:
		var whole *charts.Trace
		if whole, err = charts.ReadTrace(ctx, name, trace); err == nil {
			r.Verdict, err = explicit.Monitor(ctx, c.spec, whole)
		}
	default:
		if r.Finding, err = charts.NewMonitor(c.spec).Follow(ctx, name, trace); err == nil {
			r.Verdict = r.Finding.Verdict
		}
	}
	if r.Verdict == logic.Unknown {
		r.Reason = ErrOpenInstance
	}
	return c.conclude(ctx, r, err)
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

// Realize says whether a correct automaton exists.
func (c *ChartChecker) Realize(ctx context.Context) (ChartResult, error) {
	r, err := c.realize(ctx)
	return c.conclude(ctx, r, err)
}

// ChartBounds say what automata RealizeWithin looks for.
type ChartBounds struct {
	States      int    // of each, at most
	Distributed bool   // one for each system agent that sends, which sees only its own events
	LTL         string // if not empty, a formula that all their runs meet; its atoms are events in double quotes
}

// RealizeWithin says whether correct automata exist within bounds. It is false only if Realize is, and Unknown if
// the bounds allow none.
func (c *ChartChecker) RealizeWithin(ctx context.Context, b ChartBounds) (ChartResult, error) {
	bounds := games.Bounds{States: b.States, Distributed: b.Distributed}
	if b.States < 1 {
		return ChartResult{}, errors.New("an automaton has at least 1 state")
	}
	if b.LTL != "" {
		var err error
		if bounds.Property, err = games.ParseProperty(c.spec, b.LTL); err != nil {
			return ChartResult{}, fmt.Errorf("the LTL formula: %w", err)
		}
	}
	plain, err := c.Realize(ctx)
	if err != nil || plain.Verdict == logic.Fails || ctx.Err() != nil {
		return plain, err
	}
	automata, err := games.Synthesise(ctx, c.spec, plain.outcome, bounds)
	if automata == nil {
		return c.conclude(ctx, ChartResult{Reason: fmt.Errorf("%w than %d, if there are any", ErrMoreStates, b.States)}, err)
	}
	return c.conclude(ctx, ChartResult{Verdict: logic.Holds, evidence: func(_ context.Context, e *ChartEvidence) error {
		e.Controllers = automata
		return nil
	}}, nil)
}

// ErrMoreStates is what the Reason of RealizeWithin wraps when no automata within the bounds will do.
var ErrMoreStates = errors.New("such automata need more states")

// Step says whether no event of a finite trace is forbidden, and the system can then reach, by events that are allowed
// and not forbidden, a point where none of its own is allowed.
func (c *ChartChecker) Step(ctx context.Context, name string, trace io.Reader) (ChartResult, error) {
	q, err := c.StepQuestion(ctx, name, trace)
	if err != nil {
		return c.conclude(ctx, ChartResult{}, err)
	}
	return c.Ask(ctx, q)
}

// conclude turns the end of time, or a limit of an engine, into an Unknown verdict.
func (c *ChartChecker) conclude(ctx context.Context, r ChartResult, err error) (ChartResult, error) {
	r.Engine = c.engine
	inFile := errors.As(err, new(*charts.Error))
	switch {
	case err == nil:
		return r, nil
	case ctx.Err() != nil && !inFile:
		return ChartResult{Engine: c.engine, Depth: r.Depth, Reason: context.Cause(ctx)}, nil
	case isLimit(err) && !inFile:
		return ChartResult{Engine: c.engine, Depth: r.Depth, Reason: err}, nil
	}
	return ChartResult{}, err
}

// judge returns a counterexample with what the monitor finds in it.
func judge(ctx context.Context, spec *charts.Spec, t *charts.Trace) (ChartTrace, error) {
	finding, err := charts.NewMonitor(spec).Follow(ctx, "counterexample", strings.NewReader(t.String()))
	if err != nil {
		return ChartTrace{}, err
	}
	return ChartTrace{Trace: t, Finding: *finding}, nil
}
