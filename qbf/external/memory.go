package external

import (
	"context"
	"errors"
	"strconv"
	"time"
)

var errMemory = errors.New("out of memory")

// memoryInterval is how often a program's memory is read: it can overshoot by what it touches in that time.
const memoryInterval = 25 * time.Millisecond

// watchMemory stops a run whose processes outgrow the limit, and returns when ctx is done.
//
// It watches resident memory and sets no resource limit, because runtimes such as Go's and Java's reserve far more
// address space than they use, and because a failed allocation could not be told from a crash.
func watchMemory(ctx context.Context, pid int, limit int64, stop context.CancelCauseFunc) {
	ticker := time.NewTicker(memoryInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if residentMemory(strconv.Itoa(pid)) > limit {
				stop(errMemory)
			}
		}
	}
}
