// Package inquiry puts a user's questions to the checkers, and gathers the evidence that was asked for. One Pipeline
// serves graphs, multi-agent models and charts, and each of those has a file that makes its Inquiry.
package inquiry

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"sabot"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/progress"
	"sabot/cmd/sabot/internal/tell"
	"sabot/logic"
)

// A Pipeline takes the questions about a model of any kind to their verdicts. What must be alike for all kinds is done
// here and nowhere else: the limits on time and memory, Ctrl-C, progress, text or JSON, and the exit code.
type Pipeline struct {
	limits.Limits
	JSON, Quiet, Stats bool
	ToStderr           bool // the reports go there, as standard output is taken

	clock progress.Clock
	stats openTable
	code  process.Code
}

// An Inquiry is what one kind of model brings to the pipeline. Only questions and decide must be set.
//
// The pipeline does not wait long for prepare, decide or support once their context is done. It leaves such a call
// running, ignores its report, and makes no further one of the three.
type Inquiry struct {
	// questions has a report for each question, with what is known before any search: its text and the engine.
	questions []tell.Report
	// prepare reads what is left to read, and does the work that all the questions share.
	prepare func() error
	// decide gives a question its verdict, or the reason why it is unknown. An error means bad input.
	decide step
	// abandon completes the report of a question on which decide did not return, from the last progress that it showed.
	abandon func(i int, r *report, shown logic.Outcome)
	// elaborate puts into words what decide has found, where that takes too long to be lost when time has run out.
	elaborate func(i int, r *report)
	// support adds evidence to the report of a verdict. It returns the context's cause if that kept it from doing so.
	support step
	// conclude is given the printed reports, after a timeout too. It writes files and prints notes.
	conclude func(ctx context.Context, reports []report) error
}

// A step works on the report of question i.
type step func(ctx context.Context, i int, r *report) error

// A report is what is told of a question, and what its files are made from.
type report struct {
	tell.Report
	partial     bool // the verdict is unknown, but a part of the answer has evidence
	cutShort    bool // a list of plans is only the beginning of what was asked for
	unsupported bool // time or memory ran out before the evidence that was asked for

	evidence   graphEvidence         // on a graph
	strategies []sabot.AgentStrategy // on a multi-agent model
}

// Run prints a report on each question of the inquiry that open returns. If open itself runs out of time or memory,
// the questions that were asked on the command line are unknown.
func (p *Pipeline) Run(ctx context.Context, asked []tell.Report, open func() (*Inquiry, error)) (process.Code, error) {
	ctx, stop := p.Apply(ctx)
	defer stop()
	stopClock := p.clock.Start(p.Quiet)
	defer stopClock()

	in, err := limits.Await(ctx, open)
	if err == nil && in.prepare != nil {
		asked = in.questions
		_, err = limits.Await(ctx, func() (struct{}, error) { return struct{}{}, in.prepare() })
	}
	if limits.StoppedBy(ctx, err) {
		return process.Unknown, p.giveUp(asked, fmt.Errorf("%w while reading the model", context.Cause(ctx)))
	}
	if err != nil {
		return process.BadInput, err
	}

	reports := make([]report, len(in.questions))
	for i := range reports {
		p.clock.Begin(i, len(reports))
		reports[i], err = p.answer(ctx, in, i)
		p.clock.End()
		if err != nil {
			return process.BadInput, err
		}
		if err := p.print(&reports[i]); err != nil {
			return process.BadInput, err
		}
	}
	err = p.conclude(ctx, in, reports)
	return p.code, err
}

// giveUp reports that every question is unknown.
func (p *Pipeline) giveUp(asked []tell.Report, reason error) error {
	if len(asked) == 0 {
		console.Warn(reason.Error())
	}
	for _, r := range asked {
		r.Reason = reason
		if err := p.print(&report{Report: r}); err != nil {
			return err
		}
	}
	return nil
}

// answer returns the report on one question, and returns on time even if the engine does not.
func (p *Pipeline) answer(ctx context.Context, in *Inquiry, i int) (report, error) {
	share, cancel := p.share(ctx, i < len(in.questions)-1)
	defer cancel()

	start := time.Now()
	r := report{Report: in.questions[i]}
	p.beginStats(&r.Report)
	stopped, err := in.decide.run(ctx, share, windUpTime, i, &r)
	if stopped {
		r.Reason = err
		if in.abandon != nil {
			in.abandon(i, &r, p.clock.Shown())
		}
	} else if err != nil {
		return r, err
	}
	r.Elapsed = time.Since(start)
	p.endStats(&r.Report)
	if in.elaborate != nil {
		in.elaborate(i, &r)
	}

	hasEvidence := r.Verdict != logic.Unknown || r.partial
	if in.support == nil || !hasEvidence {
		return r, nil
	}
	if r.partial { // which time has usually run out on
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), partialTime)
		defer cancel()
		share = ctx
	}
	stopped, err = in.support.run(ctx, share, limits.Patience, i, &r)
	if stopped {
		r.unsupported = true
		return r, nil
	}
	return r, err
}

// The times beyond the limits. With limits.Patience, they are less than the second that Ctrl-C leaves.
const (
	windUpTime  = 400 * time.Millisecond // for an engine to hand over its bounds and its best plan
	partialTime = 440 * time.Millisecond // for the evidence of that plan
)

// run takes a step within a question's share of the whole. The step works on a copy of the report, as it may be left
// running, and r changes only if it succeeds. If stopped, the error is the reason why either context ended.
func (s step) run(whole, share context.Context, patience time.Duration, i int, r *report) (stopped bool, err error) {
	if whole.Err() != nil {
		return true, context.Cause(whole)
	}
	draft := *r
	_, err = limits.AwaitWith(whole, patience, func() (struct{}, error) { return struct{}{}, s(share, i, &draft) })
	if err == nil {
		*r = draft
	}
	return limits.StoppedBy(share, err) || limits.StoppedBy(whole, err), err
}

// share returns the context for one question. So that a hard one does not keep the easy ones after it from their
// verdicts, it leaves them a tenth of the time.
func (p *Pipeline) share(ctx context.Context, moreFollow bool) (context.Context, context.CancelFunc) {
	deadline, limited := ctx.Deadline()
	if limited && moreFollow {
		return context.WithTimeoutCause(ctx, time.Until(deadline)/10*9, p.TimeoutError())
	}
	return context.WithCancel(ctx)
}

// conclude lets the inquiry write its files. Evidence that is missing makes the exit code that of an unknown verdict.
func (p *Pipeline) conclude(ctx context.Context, in *Inquiry, reports []report) error {
	if slices.ContainsFunc(reports, func(r report) bool { return r.unsupported }) {
		console.Warn("stopped before the evidence for a verdict was ready")
		p.doubt()
	}
	if in.conclude == nil {
		return nil
	}
	err := in.conclude(ctx, reports)
	if errors.Is(err, output.ErrStalled) {
		console.Warn(err.Error())
		p.doubt()
		return nil
	}
	return err
}

// print writes a report, and folds it into the exit code.
func (p *Pipeline) print(r *report) error {
	if r.Verdict == logic.Unknown || r.cutShort {
		p.doubt()
	} else if r.Fails() {
		p.code = process.Fails
	}
	if p.ToStderr {
		return r.Write(os.Stderr, p.JSON)
	}
	return r.Write(console.Stdout, p.JSON)
}

// doubt makes the exit code that of an unknown verdict, unless one has failed.
func (p *Pipeline) doubt() {
	if p.code == process.OK {
		p.code = process.Unknown
	}
}
