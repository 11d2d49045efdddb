package external

import (
	"context"
	"errors"
	"strconv"
	"time"
)

// StopsAtCPULimit says whether this system ends a run at Options.CPU. Elsewhere it only counts as stopped afterwards.
const StopsAtCPULimit = LimitsMemory

var errMemory = errors.New("out of memory")

// watchInterval is how often a program's usage is read: it can overshoot by what it takes in that time.
const watchInterval = 25 * time.Millisecond

// A usage is what a process and its descendants take together.
type usage struct {
	resident int64 // bytes, now
	cpu      time.Duration
}

func (o Options) isOutOfCPU(used time.Duration) bool { return o.CPU > 0 && used >= o.CPU }

// watch stops a run whose processes pass the limit on memory or on CPU time. It returns the most CPU time that it saw,
// when ctx is done or if there is no such limit.
//
// It sets no resource limits. Runtimes such as Go's and Java's reserve far more address space than they use, and a
// failed allocation could not be told from a crash. The limit on CPU time counts whole seconds, and each process alone.
func watch(ctx context.Context, pid int, limits Options, stop context.CancelCauseFunc) (cpu time.Duration) {
	if limits.Memory <= 0 && limits.CPU <= 0 {
		return 0
	}
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return cpu
		case <-ticker.C:
		}
		used := usageOf(strconv.Itoa(pid))
		cpu = max(cpu, used.cpu)
		switch {
		case limits.Memory > 0 && used.resident > limits.Memory:
			stop(errMemory)
		case limits.isOutOfCPU(cpu):
			stop(nil)
		}
	}
}
