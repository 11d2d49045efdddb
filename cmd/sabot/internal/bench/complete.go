package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/progress"
	"sabot/cmd/sabot/internal/tool"
)

// Complete does the jobs that a results file lacks, appends their rows to it, and prints a table of all the jobs.
// It fails if two verdicts contradict each other.
func (s *Sweep) Complete(ctx context.Context, jobs []Job, path string) (process.Code, error) {
	log, earlier, err := openLog(path)
	if err != nil {
		return process.BadInput, err
	}
	defer log.close()
	pending, rows := s.pending(jobs, earlier)
	if len(rows) > 0 {
		verb := "are"
		if len(rows) == 1 {
			verb = "is"
		}
		all := phrase.Plural(len(jobs), "run")
		console.Notes(s.Quiet, fmt.Sprintf("%d of %s %s in %s already", len(rows), all, verb, path))
	}
	c := commentary{bar: progress.NewBar(len(pending), s.Quiet), noted: map[string]bool{}}
	for _, row := range standing(earlier, pending) {
		c.judge(row)
	}
	err = s.runAll(ctx, pending, func(row Row) error {
		c.judge(row)
		c.noteFailure(row)
		c.bar.Step(row.Instance)
		rows = append(rows, row)
		return log.append(row)
	})
	c.bar.Clear()
	if err != nil {
		return process.BadInput, err
	}
	writeTally(console.Stdout, rows)
	if c.conflicts > 0 {
		fmt.Fprintf(console.Stdout, "\nDISAGREEMENT on %s: 'sabot crosscheck' can shrink the case\n",
			phrase.Plural(c.conflicts, "run"))
		return process.Fails, nil
	}
	return process.OK, nil
}

// pending returns the jobs that no row settles, and the rows that settle the others.
func (s *Sweep) pending(jobs []Job, rows []Row) (pending []Job, settled []Row) {
	last := map[string]Row{}
	for _, row := range rows {
		last[row.Key()] = row
	}
	overLimit := 0
	for _, job := range jobs {
		row, hasRun := last[job.Key()]
		if hasRun && s.settles(row, job) {
			settled = append(settled, row)
		} else {
			pending = append(pending, job)
		}
		if hasRun && s.wouldStop(row) {
			overLimit++
		}
	}
	if overLimit > 0 {
		console.Notes(s.Quiet, fmt.Sprintf("repeating %s that took more than the limits now allow",
			phrase.Plural(overLimit, "solved run")))
	}
	return pending, settled
}

// settles reports whether an earlier row of a job's run still counts. It does not if the file or the command has
// changed, if it met a limit that is now higher, or if its verdict took more than one that is now lower.
func (s *Sweep) settles(row Row, job Job) bool {
	changed := row.SHA256 != job.SHA256 || row.Command != job.Command || row.Syntax != job.Syntax
	hasMoreTime := row.Status == tool.TimedOut && row.Timeout < s.Timeout.Seconds()
	if row.OutOfCPU() {
		hasMoreTime = s.CPULimit == 0 || row.CPULimit < s.CPULimit.Seconds()
	}
	hasMoreMemory := row.Status == tool.OutOfMemory && row.MemoryLimit < s.Memory
	retried := s.Retry && !row.Solved()
	return !changed && !hasMoreTime && !hasMoreMemory && !retried && !s.wouldStop(row)
}

// wouldStop reports whether a solved run took more than a limit that has been lowered since.
func (s *Sweep) wouldStop(row Row) bool {
	overTime := s.Timeout.Seconds() < min(row.Seconds, row.Timeout)
	overCPU := s.CPULimit > 0 && s.CPULimit.Seconds() < row.CPUSeconds
	overMemory := s.Memory > 0 && s.Memory < min(row.PeakBytes, row.MemoryLimit)
	return row.Solved() && (overTime || overCPU || overMemory)
}

// standing returns the earlier rows that no later row and no pending job replaces.
func standing(earlier []Row, pending []Job) []Row {
	replaced := map[string]bool{}
	for _, job := range pending {
		replaced[job.Key()] = true
	}
	return slices.DeleteFunc(Latest(earlier), func(row Row) bool { return replaced[row.Key()] })
}

// runAll runs the jobs in order, several at once, and passes their rows to record one at a time. A run that ctx cuts
// short has no row.
func (s *Sweep) runAll(ctx context.Context, jobs []Job, record func(Row) error) error {
	var mu sync.Mutex
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(s.Parallel)
	for _, job := range jobs {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			defer process.ExitOnPanic()
			row, err := s.run(running, job)
			if err != nil || running.Err() != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			return record(row)
		})
	}
	return errors.Join(group.Wait(), context.Cause(ctx))
}

// A commentary tells of contradictions and failures while a sweep runs.
type commentary struct {
	bar       *progress.Bar
	referee   referee
	conflicts int
	noted     map[string]bool // the solvers and statuses whose first failure has been told
}

func (c *commentary) judge(row Row) {
	conflict := c.referee.see(row)
	if conflict != "" {
		c.conflicts++
		c.bar.Say("DISAGREEMENT: " + conflict)
	}
}

func (c *commentary) noteFailure(row Row) {
	kind := row.Label() + string(row.Status)
	if row.Detail == "" || c.noted[kind] {
		return
	}
	c.noted[kind] = true
	c.bar.Say(fmt.Sprintf("note: the first %s of %s is on %s: %s", row.Status, row.Label(), row.Instance, row.Detail))
}
