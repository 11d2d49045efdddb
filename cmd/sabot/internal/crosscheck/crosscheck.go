// Package crosscheck puts the same cases to several checkers, and shrinks those on which they part.
package crosscheck

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/tool"
	"sabot/logic"
)

// An oracle answers a case. Its error is no answer, but a fault that ends the comparison.
type oracle func(context.Context, instance.Instance) (tool.Answer, error)

// A checker is one of the parties.
type checker struct {
	Name string
	Ask  oracle
}

// A panel is the checkers that are compared.
type panel []checker

// An outcome is an agreement, a disagreement, or the tool.Status of a checker that gave no verdict.
type outcome string

// The outcomes of verdicts.
const (
	agreement    outcome = "agreement"
	disagreement outcome = "disagreement"
)

// undecided is the outcome of a large game that is too hard for an engine, which is no fault.
const undecided outcome = "undecided"

// A result is what a panel said of a case.
type result struct {
	Case    instance.Instance
	Answers []tool.Answer // in the order of the panel
	Outcome outcome
	Culprit int         // the checker that gave no verdict, or the first that contradicts an earlier one
	State   logic.State // where they part, if they tell the states; else NoState
	Took    time.Duration
}

// Ask compares the checkers on a case. Two verdicts that differ are a disagreement, whatever the others did;
// agreement takes a verdict from all that take part.
func (p panel) Ask(ctx context.Context, c instance.Instance) (result, error) {
	start := time.Now()
	r := result{Case: c, Outcome: agreement, State: logic.NoState}
	for _, member := range p {
		answer, err := member.Ask(ctx, c)
		if ctx.Err() != nil {
			return r, context.Cause(ctx)
		}
		if err != nil {
			return r, err
		}
		r.add(answer)
	}
	r.Took = time.Since(start)
	return r, nil
}

// add takes in the answer of the panel's next checker.
func (r *result) add(answer tool.Answer) {
	index := len(r.Answers)
	failed := answer.Status != tool.Answered && answer.Status != tooDeep && answer.Status != refuted
	crashesAfterAHardCase := answer.Status == tool.Crashed && r.lacksOnlyTimeOrRoom()
	if failed && r.Outcome == agreement || crashesAfterAHardCase {
		r.Outcome = outcome(answer.Status)
		r.Culprit = index
	}
	if answer.Status == refuted && r.Outcome != disagreement {
		r.Outcome = disagreement
		r.Culprit = index
	}
	for _, earlier := range r.Answers {
		state, differ := contradict(earlier, answer)
		if differ && r.Outcome != disagreement {
			r.Outcome = disagreement
			r.Culprit = index
			r.State = state
		}
	}
	r.Answers = append(r.Answers, answer)
}

// lacksOnlyTimeOrRoom reports whether the outcome is that a checker met one of its limits.
func (r *result) lacksOnlyTimeOrRoom() bool {
	return r.Outcome == outcome(tool.TimedOut) || r.Outcome == outcome(tool.GaveUp)
}

// contradict reports whether two answers differ and, if their verdicts do not, at which state.
func contradict(a, b tool.Answer) (logic.State, bool) {
	if a.Status != tool.Answered || b.Status != tool.Answered {
		return logic.NoState, false
	}
	if a.Verdict != b.Verdict {
		return logic.NoState, true
	}
	for s := range min(len(a.HoldsIn), len(b.HoldsIn)) {
		if a.HoldsIn[s] != b.HoldsIn[s] {
			return logic.State(s), true
		}
	}
	return logic.NoState, false
}

// Run asks about n cases, so many at once, and passes their results to record in order.
func (p panel) Run(
	ctx context.Context, n, parallel int, draw func(i int) (instance.Instance, error), record func(result),
) error {
	var mu sync.Mutex
	waiting := map[int]result{} // for an earlier case
	next := 0                   // to be recorded
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error {
			defer process.ExitOnPanic()
			c, err := draw(i)
			if err != nil {
				return err
			}
			r, err := p.Ask(running, c)
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			waiting[i] = r
			for {
				due, ready := waiting[next]
				if !ready {
					return nil
				}
				record(due)
				delete(waiting, next)
				next++
			}
		})
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}

// Shrink returns a result like r on a case that no edit makes simpler, or on the simplest found when ctx is done.
// A disagreement's case starts in a state where the checkers part.
func (p panel) Shrink(ctx context.Context, r result, fr fragment) result {
	first := r
	// keepIfAlike makes a case the result if the checkers part on it as they did on the first.
	keepIfAlike := func(c instance.Instance) bool {
		next, err := p.Ask(ctx, c)
		same := err == nil && next.Outcome == first.Outcome && next.Failure() == first.Failure()
		if same {
			r = next
		}
		return same
	}
	shrink(ctx, r.Case, fr, keepIfAlike)
	if r.State != logic.NoState {
		c := r.Case
		c.Model = startingAt(c.Model, r.State)
		keepIfAlike(c)
	}
	r.Case.Name = first.Case.Name
	return r
}

// Failure returns why a checker gave no verdict, if that is the outcome. It leaves out numbers, such as positions,
// so that it is the same for one fault in different cases.
func (r result) Failure() string {
	if r.Outcome == agreement || r.Outcome == disagreement {
		return ""
	}
	answer := r.Answers[r.Culprit]
	return answer.Run.Status + strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, answer.Detail)
}
