package limits

import (
	"context"
	"runtime"
	"time"
)

// cpuInterval is how often a program's CPU time is read: it can overshoot by what it uses in that time.
const cpuInterval = 25 * time.Millisecond

// WithinCPU calls run, which must start a program from its own goroutine and wait for it. Where StopsAtCPULimit, the
// context of run ends once the program and its descendants have together used the limit. WithinCPU returns the most
// that it saw them use.
//
// It sets no resource limit, because that counts whole seconds, and each process on its own.
func WithinCPU(ctx context.Context, limit time.Duration, run func(context.Context)) (seen time.Duration) {
	// The system lists children by the thread that started them, which tells this run from others beside it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	used := childrensCPU()
	ctx, stop := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer stop()
		for seen < limit && pause(ctx, cpuInterval) {
			seen = max(seen, used())
		}
	}()
	run(ctx)
	stop()
	<-done
	return seen
}
