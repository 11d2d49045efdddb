package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"
)

// A timeoutFlag limits a whole command, reading included.
type timeoutFlag struct{ limit time.Duration }

func addTimeoutFlag(flags *pflag.FlagSet) *timeoutFlag {
	t := new(timeoutFlag)
	flags.Func("timeout", "answer unknown after this `TIME`, such as 10s or 5m (default: never)", setDuration(&t.limit))
	return t
}

// setDuration reads a time, in seconds if it has no unit.
func setDuration(d *time.Duration) func(string) error {
	return func(text string) (err error) {
		if *d, err = time.ParseDuration(text); err != nil {
			*d, err = time.ParseDuration(text + "s")
		}
		if err != nil || *d < 0 {
			return errors.New("a time is written like 500ms, 10s, 5m or 1h30m")
		}
		return nil
	}
}

func (t *timeoutFlag) cause() error { return fmt.Errorf("timeout after %v", t.limit) }

// apply starts the clock.
func (t *timeoutFlag) apply(ctx context.Context) (context.Context, context.CancelFunc) {
	if t.limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, t.limit, t.cause())
}

// patience is how long await waits for work to notice that it should stop.
const patience = 150 * time.Millisecond

// await returns what work does, or else the context's cause soon after it is done. The work is then left running, so
// the caller must not touch what it uses; once ctx is done, await starts nothing more.
func await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(patience):
		return none, context.Cause(ctx)
	}
}
