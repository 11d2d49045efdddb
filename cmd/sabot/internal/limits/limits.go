// Package limits holds a command to its time and its memory. Either limit ends a context, and Await then returns
// even if the work does not.
package limits

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/process"
)

// Limits bound a whole command, reading included.
type Limits struct {
	Timeout time.Duration // 0 for none
	Memory  *Memory
}

// Apply starts the clock, and returns a context that ends at either limit.
func (l Limits) Apply(ctx context.Context) (context.Context, context.CancelFunc) {
	if l.Timeout == 0 {
		return l.Memory.Watch(ctx)
	}
	ctx, stopClock := context.WithTimeoutCause(ctx, l.Timeout, l.TimeoutError())
	ctx, stopWatching := l.Memory.Watch(ctx)
	return ctx, func() {
		stopWatching()
		stopClock()
	}
}

// TimeoutError is the cause with which a context ends at the time limit.
func (l Limits) TimeoutError() error { return fmt.Errorf("timeout after %v", l.Timeout) }

// ParseTime reads a time, in seconds if it has no unit.
func ParseTime(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d < 0 {
		return 0, errors.New("a time is written like 500ms, 10s, 5m or 1h30m")
	}
	return d, nil
}

// StoppedBy reports whether err is the reason why ctx ended.
func StoppedBy(ctx context.Context, err error) bool {
	if ctx.Err() == nil {
		return false
	}
	return errors.Is(err, context.Cause(ctx)) || errors.Is(err, ctx.Err())
}

// UnknownIfStopped turns the end of time or memory into a warning and its exit code. Other errors pass through.
func UnknownIfStopped(ctx context.Context, err error) (process.Code, error) {
	if StoppedBy(ctx, err) && context.Cause(ctx) != process.ErrInterrupted {
		console.Warn(context.Cause(ctx).Error())
		return process.Unknown, nil
	}
	return process.OK, err
}
