package charts

import (
	"context"
	"errors"
	"io"
	"strings"

	"sabot/encode/symbolic"
	"sabot/logic"
	"sabot/logic/charts"
	"sabot/logic/charts/explicit"
	"sabot/qbf"
)

// A Question comes down to whether traces of some kinds exist.
type Question struct {
	kinds []traceKind
	// refuted, if not nil, says that the one kind is a counterexample, which these charts reject. Otherwise the answer
	// is yes if there is a trace of every kind.
	refuted *charts.Spec
	finding *charts.Finding // in the trace that the question is about, if any
}

// A traceKind is one kind of trace, as the symbolic methods and the explicit one look for it.
type traceKind struct {
	goal    *charts.Chart
	compile func(context.Context) (*search, error)
	list    func(context.Context) (exists bool, err error)
	// conflict, if not nil, returns a minimal set of charts for which there is no such trace either.
	conflict func(context.Context) ([]*charts.Chart, error)
}

// ConsistentQuestion asks for a run that satisfies the universal charts, and for one that shows each existential one.
func (c *Checker) ConsistentQuestion() *Question {
	if len(c.spec.Existential()) == 0 {
		return c.examples([]*charts.Chart{nil}, nil)
	}
	return c.examples(c.spec.Existential(), nil)
}

// ReachQuestion is like ConsistentQuestion, for the existential charts of goals.
func (c *Checker) ReachQuestion(goals *charts.Spec) (*Question, error) {
	if len(goals.Existential()) == 0 {
		err := errors.New("there is no goal: that is a chart with a group existential")
		return nil, &charts.Error{File: goals.File, Err: err}
	}
	return c.examples(goals.Existential(), goals.Events()), nil
}

func (c *Checker) examples(goals []*charts.Chart, more []charts.Event) *Question {
	q := new(Question)
	for _, goal := range goals {
		q.kinds = append(q.kinds, traceKind{
			goal:    goal,
			compile: func(ctx context.Context) (*search, error) { return exampleSearch(ctx, c.spec, goal, more) },
			list:    func(ctx context.Context) (bool, error) { return explicit.HasExample(ctx, c.spec, goal, more) },
			conflict: func(ctx context.Context) ([]*charts.Chart, error) {
				return inconsistency(ctx, c.spec, goal, more)
			},
		})
	}
	return q
}

// RefinesQuestion asks whether every run that satisfies the universal charts satisfies those of other.
func (c *Checker) RefinesQuestion(other *charts.Spec) *Question {
	return &Question{refuted: other, kinds: []traceKind{{
		compile: func(ctx context.Context) (*search, error) { return differenceSearch(ctx, c.spec, other) },
		list:    func(ctx context.Context) (bool, error) { return explicit.HasDifference(ctx, c.spec, other) },
	}}}
}

// CheckQuestion asks whether automata are a correct system.
func (c *Checker) CheckQuestion(automata []*charts.Automaton) (*Question, error) {
	system, err := charts.NewSystem(c.spec, automata)
	if err != nil {
		return nil, err
	}
	return &Question{refuted: c.spec, kinds: []traceKind{{
		compile: func(ctx context.Context) (*search, error) { return faultSearch(ctx, c.spec, system) },
		list:    func(ctx context.Context) (bool, error) { return explicit.HasFault(ctx, c.spec, system) },
	}}}, nil
}

// StepQuestion asks whether a super-step of the system can follow a finite trace.
func (c *Checker) StepQuestion(ctx context.Context, name string, trace io.Reader) (*Question, error) {
	var text strings.Builder
	if c.options.Method == symbolic.ByListing { // which reads the trace for itself
		trace = io.TeeReader(trace, &text)
	}
	monitor := charts.NewMonitor(c.spec)
	finding, err := monitor.Follow(ctx, name, trace)
	if err != nil {
		return nil, err
	}
	if finding.Loops {
		err := errors.New("a super-step follows a finite trace, and this one has a loop")
		return nil, &charts.Error{File: name, Err: err}
	}
	return &Question{finding: finding, kinds: []traceKind{{
		compile: func(ctx context.Context) (*search, error) { return superStepSearch(ctx, c.spec, monitor.Progress()) },
		list: func(ctx context.Context) (bool, error) {
			whole, err := monitor.ReadTrace(ctx, name, strings.NewReader(text.String()))
			if err != nil {
				return false, err
			}
			return explicit.HasSuperStep(ctx, c.spec, whole.Stem)
		},
	}}}, nil
}

// Step answers StepQuestion. The verdict is Unknown if time runs out while the trace is read.
func (c *Checker) Step(ctx context.Context, name string, trace io.Reader) (Answer, error) {
	q, err := c.StepQuestion(ctx, name, trace)
	if err != nil {
		return giveUp(ctx, 0, err)
	}
	return c.Ask(ctx, q)
}

// isBarred reports whether the question is about a trace that has a forbidden event.
func (q *Question) isBarred() bool { return q.finding != nil && q.finding.Line > 0 }

// Ask answers a question.
func (c *Checker) Ask(ctx context.Context, q *Question) (Answer, error) {
	seeksCounterexample := q.refuted != nil
	answer := Answer{Finding: q.finding, Verdict: logic.VerdictOf(seeksCounterexample)} // if some trace is missing
	if q.isBarred() {
		return answer, nil
	}
	hits := make([]*hit, len(q.kinds)) // nil where the diagrams have not looked
	var tooDeep error
	for i, kind := range q.kinds {
		exists, found, err := c.lookFor(ctx, kind)
		hits[i] = found
		answer.Depth = max(answer.Depth, exists.Depth)
		switch {
		case errors.Is(err, symbolic.ErrDepth): // a later kind may still be missing
			tooDeep = err
		case err != nil:
			return giveUp(ctx, answer.Depth, err)
		case exists.Verdict == logic.Fails:
			answer.Unmet = kind.goal
			answer.diagnose = kind.diagnose
			return answer, nil
		}
	}
	if tooDeep != nil {
		return giveUp(ctx, answer.Depth, tooDeep)
	}
	answer.Verdict = logic.VerdictOf(!seeksCounterexample)
	answer.fillIn = func(ctx context.Context, e *Evidence) error {
		for i, kind := range q.kinds {
			exhibit, err := q.exhibit(ctx, kind, hits[i])
			if err != nil {
				return err
			}
			e.Traces = append(e.Traces, exhibit)
		}
		return nil
	}
	return answer, nil
}

// lookFor says whether a trace of some kind exists. Only the diagrams also return what they have found.
func (c *Checker) lookFor(ctx context.Context, kind traceKind) (logic.Outcome, *hit, error) {
	switch c.options.Method {
	case symbolic.ByListing:
		exists, err := kind.list(ctx)
		return logic.Outcome{Verdict: logic.VerdictOf(exists)}, nil, err
	case symbolic.ByDiagrams:
		found, err := kind.find(ctx)
		return logic.Outcome{Verdict: logic.VerdictOf(found != nil)}, found, err
	}
	s, err := kind.compile(ctx)
	if err != nil {
		return logic.Outcome{}, nil, err
	}
	exists, err := s.DeepenPaths(ctx, s.queries, c.options)
	return exists, nil, err
}

// diagnose says why there is no trace of this kind, where charts are to blame.
func (kind traceKind) diagnose(ctx context.Context, e *Evidence) (err error) {
	if kind.conflict != nil {
		e.Conflict, err = kind.conflict(ctx)
	}
	return err
}

// find returns nil if there is no such trace.
func (kind traceKind) find(ctx context.Context) (*hit, error) {
	s, err := kind.compile(ctx)
	if err != nil {
		return nil, err
	}
	return s.find(ctx, symbolic.New(s.Game))
}

// exhibit spells out a trace that is known to exist. Found may be nil.
func (q *Question) exhibit(ctx context.Context, kind traceKind, found *hit) (Exhibit, error) {
	if found == nil {
		var err error
		found, err = kind.find(ctx)
		if err != nil {
			return Exhibit{}, err
		}
	}
	if found == nil {
		return Exhibit{}, errEnginesDiffer
	}
	t, err := found.trace(ctx)
	if err != nil || q.refuted == nil {
		return Exhibit{Trace: t, Goal: kind.goal}, err
	}
	return counterexample(ctx, q.refuted, t)
}

// counterexample returns a trace with what the monitor of some charts finds in it.
func counterexample(ctx context.Context, s *charts.Spec, t *charts.Trace) (Exhibit, error) {
	finding, err := charts.NewMonitor(s).Follow(ctx, "counterexample", strings.NewReader(t.String()))
	if err != nil {
		return Exhibit{}, err
	}
	return Exhibit{Trace: t, Finding: *finding}, nil
}

// Unroll returns the formula that says that all the traces of a question exist, with at most depth events each.
func (c *Checker) Unroll(ctx context.Context, q *Question, depth, maxGates int) (*qbf.Formula, error) {
	u := symbolic.NewUnroller(ctx, maxGates)
	if q.isBarred() {
		return u.Formula(qbf.False), nil
	}
	var all []qbf.Lit
	for _, kind := range q.kinds {
		s, err := kind.compile(ctx)
		if err != nil {
			return nil, err
		}
		exists, err := u.Paths(s.Game, s.queries, depth)
		if err != nil {
			return nil, err
		}
		all = append(all, exists)
	}
	return u.Formula(u.Circuit.And(all...)), nil
}
