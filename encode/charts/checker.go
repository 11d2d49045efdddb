package charts

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"sabot/encode/symbolic"
	"sabot/internal/limit"
	"sabot/logic"
	"sabot/logic/charts"
	"sabot/logic/charts/explicit"
)

// A Checker answers questions about one specification, by the method that it was given. Whatever the method, the
// evidence comes from the diagrams. An error from a Checker means bad input: when time runs out, or a limit is met, the
// verdict is Unknown. It is safe for concurrent use.
type Checker struct {
	spec    *charts.Spec
	options symbolic.Options
	plain   bool
}

// NewChecker returns a checker for a specification, which must not change while it is in use. If it is plain, the
// controllers that it looks for need not be prompted.
func NewChecker(spec *charts.Spec, options symbolic.Options, plain bool) *Checker {
	return &Checker{spec: spec, options: options, plain: plain}
}

// An Answer is the verdict on a question.
type Answer struct {
	Verdict logic.Verdict
	Depth   int             // the events that were unrolled
	Reason  error           // why it is Unknown
	Unmet   *charts.Chart   // an existential chart that no run satisfies, if that is why the verdict is false
	Finding *charts.Finding // what the monitor found, if a trace was given

	fillIn   func(context.Context, *Evidence) error // nil if there is no evidence
	diagnose func(context.Context, *Evidence) error // nil if there is no diagnosis
}

// Evidence is what supports a verdict. Which parts it has depends on the question and the answer.
type Evidence struct {
	Traces      []Exhibit
	Controllers []*charts.Automaton // that are correct together
	// Conflict has charts that are unrealizable on their own, or that no run satisfies, but not without any one.
	Conflict []*charts.Chart
	// Environment is the environment's winning strategy for the charts of Conflict. A state with an edge for an event
	// of the environment's sends it; any other yields, and has an edge for each answer that the system may give.
	Environment *charts.Automaton
	Play        *Play // of that strategy
	// Unasked is set if there is a correct automaton, but no prompted one. Some correct automaton sends only these
	// events unasked, and none does with fewer of them.
	Unasked []charts.Event
	// Unshown has the existential charts that no run of the controllers shows before some event is forbidden, or
	// that no run which satisfies the universal charts does.
	Unshown []*charts.Chart
	// Unstarted has charts that ask for an event of the environment's, and that no run which satisfies the universal
	// charts starts. The search for them is brief, and may miss some.
	Unstarted []*charts.Chart
}

// An Exhibit is an example, a counterexample or a super-step.
type Exhibit struct {
	*charts.Trace
	Goal    *charts.Chart  // the existential chart that it shows, or nil
	Finding charts.Finding // for a counterexample: what the monitor says of the trace's text
}

// Evidence returns what supports the verdict. With an error, it returns the parts that it has.
func (a Answer) Evidence(ctx context.Context) (*Evidence, error) {
	e := new(Evidence)
	var err error
	if a.fillIn != nil {
		err = a.fillIn(ctx, e)
	}
	lacksController := err != nil && a.Verdict == logic.Holds // which the diagnosis would look for all over again
	if a.diagnose != nil && !lacksController {
		err = cmp.Or(err, a.diagnose(ctx, e))
	}
	return e, err
}

// Diagnosis returns the parts of the evidence without which the verdict could mislead: Unasked, Unshown, Unstarted,
// and the Conflict of charts that no run satisfies.
func (a Answer) Diagnosis(ctx context.Context) (*Evidence, error) {
	e := new(Evidence)
	if a.diagnose == nil {
		return e, nil
	}
	return e, a.diagnose(ctx, e)
}

var (
	// ErrOpenInstance is why a finite trace is Unknown to the monitor.
	ErrOpenInstance = errors.New("the trace ends while an instance is open")
	// ErrMoreStates is what the Reason of RealizeWithin wraps when no automata within the bounds will do.
	ErrMoreStates = errors.New("such automata need more states")

	errEnginesDiffer = errors.New("the bdd engine, which was to give the evidence, has the other verdict")
)

// giveUp turns the end of time, or a limit of a method, into an Unknown verdict. Any other error stays one.
func giveUp(ctx context.Context, depth int, err error) (Answer, error) {
	switch {
	case errors.As(err, new(*charts.Error)):
		return Answer{}, err
	case errors.Is(err, symbolic.ErrDepth):
		return Answer{Depth: depth, Reason: err}, nil
	case ctx.Err() != nil:
		return Answer{Depth: depth, Reason: context.Cause(ctx)}, nil
	case errors.Is(err, limit.ErrTooLarge):
		return Answer{Depth: depth, Reason: err}, nil
	}
	return Answer{}, err
}

// Monitor says whether a trace satisfies the universal charts. Name is what messages call the trace.
func (c *Checker) Monitor(ctx context.Context, name string, trace io.Reader) (Answer, error) {
	return c.monitor(ctx, name, trace, func(trace io.Reader) (*charts.Finding, error) {
		return charts.NewMonitor(c.spec).Follow(ctx, name, trace)
	})
}

// MonitorLog is like Monitor, for a log in some format. One in which the charts name no event is an error.
func (c *Checker) MonitorLog(ctx context.Context, name string, log io.Reader, format charts.LogFormat) (Answer, error) {
	if c.options.Method == symbolic.ByListing && format != (charts.LogFormat{}) {
		return Answer{}, errors.New("the explicit engine reads no sessions or renamed members: leave it out")
	}
	return c.monitor(ctx, name, log, func(log io.Reader) (*charts.Finding, error) {
		return charts.NewMonitor(c.spec).FollowLog(ctx, name, log, format)
	})
}

// A follower streams a trace through the monitor.
type follower func(io.Reader) (*charts.Finding, error)

func (c *Checker) monitor(ctx context.Context, name string, trace io.Reader, stream follower) (Answer, error) {
	if c.options.Method == symbolic.ByUnrolling {
		return Answer{}, errors.New("the monitor has nothing to unroll: leave out the qbf engine")
	}
	answer, err := c.follow(ctx, name, trace, stream)
	if err != nil {
		return giveUp(ctx, 0, err)
	}
	if answer.Verdict == logic.Unknown {
		answer.Reason = ErrOpenInstance
	}
	return answer, nil
}

func (c *Checker) follow(ctx context.Context, name string, trace io.Reader, stream follower) (Answer, error) {
	if c.options.Method == symbolic.ByListing {
		var read bytes.Buffer
		if _, err := stream(io.TeeReader(trace, &read)); err != nil { // both engines refuse the same input
			return Answer{}, err
		}
		whole, err := charts.NewMonitor(c.spec).ReadTrace(ctx, name, io.MultiReader(&read, trace))
		if err != nil {
			return Answer{}, err
		}
		verdict, err := explicit.Monitor(ctx, c.spec, whole)
		return Answer{Verdict: verdict}, err
	}
	finding, err := stream(trace)
	if err != nil {
		return Answer{}, err
	}
	return Answer{Verdict: finding.Verdict, Finding: finding}, nil
}
