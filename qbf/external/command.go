// Package external runs other programs, such as solvers and checkers: without a shell, and leaving nothing behind.
package external

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// A Command is a program and its arguments, which may hold placeholders such as {file}.
type Command []string

// Parse splits a command line into words. It honours a shell's quotes and backslashes, and nothing else of a shell.
func Parse(line string) (Command, error) {
	words, err := shellquote.Split(line)
	if err != nil {
		return nil, fmt.Errorf("command %q: %w", line, err)
	}
	if len(words) == 0 {
		return nil, errors.New("the command is empty")
	}
	return words, nil
}

// String returns the command as a line for a shell, or for Parse.
func (c Command) String() string { return shellquote.Join(c...) }

// Has reports whether the placeholder {name} occurs.
func (c Command) Has(name string) bool {
	return slices.ContainsFunc(c, func(word string) bool { return strings.Contains(word, "{"+name+"}") })
}

// Fill returns the command with each placeholder {name} replaced by its value. A value stays within its word.
func (c Command) Fill(values map[string]string) Command {
	var pairs []string
	for name, value := range values {
		pairs = append(pairs, "{"+name+"}", value)
	}
	replacer := strings.NewReplacer(pairs...)
	filled := make(Command, len(c))
	for i, word := range c {
		filled[i] = replacer.Replace(word)
	}
	return filled
}

// Options are the circumstances of a run.
type Options struct {
	Timeout time.Duration // 0 for none
	Memory  int64         // resident bytes of the program and its descendants; 0 for no limit. See LimitsMemory.
	CPU     time.Duration // of the program and its descendants; 0 for no limit. See StopsAtCPULimit.
	Dir     string
	Env     []string // added to the present environment
	Stdin   io.Reader
}

// A Result is how a run ended.
type Result struct {
	ExitCode       int    // -1 if a signal ended it
	Status         string // in words: "exit status 10", "signal: segmentation fault"
	Stopped        bool   // by a limit or the context; or it ended after its CPU time was up
	OutOfMemory    bool   // and the limit was that on memory
	Stdout, Stderr []byte // the first and last 4 MiB of each
	Wall, CPU      time.Duration
	PeakMemory     int64 // in bytes; 0 where the system does not say
}

// maxOutput is how much of each output stream is kept.
const maxOutput = 8 << 20

// pipeGrace is how long a finished program's children may keep its output open.
const pipeGrace = 200 * time.Millisecond

// Run runs the command in a process group of its own, which ends when Run returns.
// The error is for a command that could not be started.
func (c Command) Run(ctx context.Context, opts Options) (Result, error) {
	if opts.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, opts.Timeout)
		defer cancel()
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var stdout, stderr ends
	cmd := exec.CommandContext(ctx, c[0], c[1:]...)
	cmd.Dir = opts.Dir
	cmd.Stdin = opts.Stdin
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = pipeGrace
	cmd.Env = append(cmd.Environ(), opts.Env...)
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	start := time.Now()
	if err := cmd.Start(); err != nil {
		if ctx.Err() != nil {
			return Result{ExitCode: -1, Stopped: true}, nil
		}
		return Result{}, err
	}
	watchedCPU := make(chan time.Duration, 1)
	go func() { watchedCPU <- watch(ctx, cmd.Process.Pid, opts, stop) }()
	err := cmd.Wait()
	wall := time.Since(start)
	_ = killGroup(cmd.Process) // most often it is empty by now
	state := cmd.ProcessState
	if state == nil {
		return Result{}, err
	}
	stopped := ctx.Err() != nil && killed(state)
	stop(nil)
	cpu := max(state.UserTime()+state.SystemTime(), <-watchedCPU) // the system leaves out descendants that were killed
	return Result{
		ExitCode: state.ExitCode(), Status: state.String(),
		Stopped: stopped || opts.isOutOfCPU(cpu), OutOfMemory: stopped && context.Cause(ctx) == errMemory,
		Stdout: stdout.bytes(), Stderr: stderr.bytes(),
		Wall: wall, CPU: cpu, PeakMemory: peakMemory(state),
	}, nil
}

// ends keeps the beginning and the end of what is written to it.
type ends struct{ head, tail []byte }

func (e *ends) Write(p []byte) (int, error) {
	n := min(len(p), maxOutput/2-len(e.head))
	e.head = append(e.head, p[:n]...)
	e.tail = append(e.tail, p[n:]...)
	if len(e.tail) > maxOutput {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-maxOutput/2:]...)
	}
	return len(p), nil
}

func (e *ends) bytes() []byte { return append(e.head, e.tail[max(0, len(e.tail)-maxOutput/2):]...) }
