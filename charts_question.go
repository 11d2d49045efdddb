package sabot

import (
	"context"
	"errors"
	"io"
	"strings"

	games "sabot/encode/charts"
	"sabot/logic"
	"sabot/logic/charts"
	"sabot/logic/charts/explicit"
)

// A ChartQuestion is a question about charts that comes down to whether traces of some kinds exist.
// ChartChecker.Unroll writes it as a formula.
type ChartQuestion struct {
	searches []traceSearch
	// refuted, if not nil, says that the one search is for a counterexample, which these charts reject. Otherwise the
	// answer is yes if every search finds its trace.
	refuted *charts.Spec
	finding *charts.Finding
}

// A traceSearch is one kind of trace, as the symbolic engines and the explicit one look for it.
type traceSearch struct {
	goal    *charts.Chart
	compile func(context.Context) (*games.Search, error)
	list    func(context.Context) (found bool, err error)
}

// ConsistentQuestion is the question of Consistent.
func (c *ChartChecker) ConsistentQuestion() *ChartQuestion {
	if len(c.spec.Existential()) == 0 {
		return c.examples([]*charts.Chart{nil}, nil)
	}
	return c.examples(c.spec.Existential(), nil)
}

// ReachQuestion is the question of Reach.
func (c *ChartChecker) ReachQuestion(goals *charts.Spec) (*ChartQuestion, error) {
	if len(goals.Existential()) == 0 {
		return nil, &charts.Error{File: goals.File, Err: errors.New("there is no goal: that is a chart with a group existential")}
	}
	return c.examples(goals.Existential(), goals.Events()), nil
}

func (c *ChartChecker) examples(goals []*charts.Chart, more []charts.Event) *ChartQuestion {
	q := new(ChartQuestion)
	for _, goal := range goals {
		q.searches = append(q.searches, traceSearch{
			goal:    goal,
			compile: func(ctx context.Context) (*games.Search, error) { return games.Example(ctx, c.spec, goal, more) },
			list:    func(ctx context.Context) (bool, error) { return explicit.HasExample(ctx, c.spec, goal, more) },
		})
	}
	return q
}

// RefinesQuestion is the question of Refines.
func (c *ChartChecker) RefinesQuestion(other *charts.Spec) *ChartQuestion {
	return &ChartQuestion{refuted: other, searches: []traceSearch{{
		compile: func(ctx context.Context) (*games.Search, error) { return games.Difference(ctx, c.spec, other) },
		list:    func(ctx context.Context) (bool, error) { return explicit.HasDifference(ctx, c.spec, other) },
	}}}
}

// CheckQuestion is the question of Check.
func (c *ChartChecker) CheckQuestion(automata ...*charts.Automaton) (*ChartQuestion, error) {
	system, err := charts.NewSystem(c.spec, automata)
	if err != nil {
		return nil, err
	}
	return &ChartQuestion{refuted: c.spec, searches: []traceSearch{{
		compile: func(ctx context.Context) (*games.Search, error) { return games.Fault(ctx, c.spec, system) },
		list:    func(ctx context.Context) (bool, error) { return explicit.HasFault(ctx, c.spec, system) },
	}}}, nil
}

// StepQuestion is the question of Step.
func (c *ChartChecker) StepQuestion(ctx context.Context, name string, trace io.Reader) (*ChartQuestion, error) {
	var text strings.Builder
	if c.engine == Explicit {
		trace = io.TeeReader(trace, &text)
	}
	monitor := charts.NewMonitor(c.spec)
	finding, err := monitor.Follow(ctx, name, trace)
	if err != nil {
		return nil, err
	}
	if finding.Loops {
		return nil, &charts.Error{File: name, Err: errors.New("a super-step follows a finite trace, and this one has a loop")}
	}
	return &ChartQuestion{finding: finding, searches: []traceSearch{{
		compile: func(ctx context.Context) (*games.Search, error) {
			return games.SuperStep(ctx, c.spec, monitor.Progress())
		},
		list: func(ctx context.Context) (bool, error) {
			whole, err := charts.ReadTrace(ctx, name, strings.NewReader(text.String()))
			if err != nil {
				return false, err
			}
			return explicit.HasSuperStep(ctx, c.spec, whole.Stem)
		},
	}}}, nil
}

// isBarred reports whether the question is about a trace that has a forbidden event.
func (q *ChartQuestion) isBarred() bool { return q.finding != nil && q.finding.Line > 0 }

// Ask answers a question.
func (c *ChartChecker) Ask(ctx context.Context, q *ChartQuestion) (ChartResult, error) {
	r := ChartResult{Finding: q.finding, Verdict: logic.VerdictOf(q.refuted != nil)}
	if q.isBarred() {
		return c.conclude(ctx, r, nil)
	}
	found := make([]*games.Found, len(q.searches)) // nil where another engine has answered
	var unknown error
	for i, search := range q.searches {
		exists, err := c.exists(ctx, search, &found[i], &r.Depth)
		switch {
		case errors.Is(err, ErrMaxDepth):
			unknown = err
		case err != nil:
			return c.conclude(ctx, r, err)
		case !exists:
			r.Unmet = search.goal
			return c.conclude(ctx, r, nil)
		}
	}
	if unknown != nil {
		return c.conclude(ctx, ChartResult{Depth: r.Depth, Reason: unknown}, nil)
	}
	r.Verdict = logic.VerdictOf(q.refuted == nil)
	r.evidence = func(ctx context.Context, e *ChartEvidence) error {
		for i, search := range q.searches {
			t, err := q.trace(ctx, search, found[i])
			if err != nil {
				return err
			}
			e.Traces = append(e.Traces, t)
		}
		return nil
	}
	return c.conclude(ctx, r, nil)
}

func (s traceSearch) find(ctx context.Context) (*games.Found, error) {
	search, err := s.compile(ctx)
	if err != nil {
		return nil, err
	}
	return search.Find(ctx)
}

func (q *ChartQuestion) trace(ctx context.Context, search traceSearch, found *games.Found) (_ ChartTrace, err error) {
	if found == nil {
		found, err = search.find(ctx)
	}
	if err != nil {
		return ChartTrace{}, err
	}
	if found == nil {
		return ChartTrace{}, errEnginesDiffer
	}
	t, err := found.Trace(ctx)
	if err != nil || q.refuted == nil {
		return ChartTrace{Trace: t, Goal: search.goal}, err
	}
	return judge(ctx, q.refuted, t)
}

var errEnginesDiffer = errors.New("the bdd engine, which was to give the evidence, has the other verdict")
