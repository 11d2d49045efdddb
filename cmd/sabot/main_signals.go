package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"time"
)

var errInterrupted = errors.New("interrupted")

// interruptGrace is how long a command may take to wind up after Ctrl-C.
const interruptGrace = time.Second

// interruptible returns a context that Ctrl-C and the other stopSignals cancel. A second signal, or the end of the
// grace, ends the process.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, stopSignals()...)
	go func() {
		<-signals
		cancel(errInterrupted)
		select {
		case <-signals:
		case <-time.After(interruptGrace):
		}
		exit(exitInterrupted)
	}()
	return ctx
}

// unfinished holds the temporary files that are being written.
var unfinished = struct {
	sync.Mutex
	files map[*os.File]bool
}{files: map[*os.File]bool{}}

// createTemporary creates a file that discard removes, or else exit does.
func createTemporary(path string) (file *os.File, discard func(), err error) {
	unfinished.Lock()
	defer unfinished.Unlock()
	// Unlike os.CreateTemp, this leaves the permissions to the umask.
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, nil, err
	}
	unfinished.files[file] = true
	return file, func() {
		unfinished.Lock()
		defer unfinished.Unlock()
		removeTemporary(file)
	}, nil
}

func removeTemporary(file *os.File) {
	file.Close()
	os.Remove(file.Name())
	delete(unfinished.files, file)
}

// exit ends the process, whatever is still running, and leaves no temporary file behind.
func exit(code exitCode) {
	unfinished.Lock() // for good, so that no other is created
	for file := range unfinished.files {
		removeTemporary(file)
	}
	os.Exit(int(code))
}
