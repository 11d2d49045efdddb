// Package schedule races workers that attack one problem in different ways. The first answer wins.
//
// Workers take turns on a limited number of cores. A turn ends after an amount of work, which the worker reports itself.
// The clock plays no part, so on one core a race takes the same course on every run.
package schedule

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// A Worker is an entrant in a race.
type Worker struct {
	// Run does the work. It reports to the turn as it goes, and calls [Turn.Win] if it finds the answer.
	Run func(*Turn)
	// Share is the work in each of its turns, which must be positive.
	Share int
	// HeadStart is the work that the worker who spawns this one does first, unless it gives up sooner.
	HeadStart int
}

// A race hands its cores to the workers that wait for one, in order.
type race struct {
	parent  context.Context
	ctx     context.Context // ends when the race is over
	cancel  func()
	won     atomic.Bool
	running sync.WaitGroup

	mutex   sync.Mutex
	idle    int             // cores
	waiting []chan struct{} // each is closed to give its worker a core
	failure any             // the first panic of a spawned worker
}

// Race runs a worker, and all that it spawns, on up to jobs cores; 0 means all cores. It returns once every one of them
// has returned, and reports whether one of them won. The first worker runs on the caller's goroutine.
func Race(ctx context.Context, jobs int, first Worker) bool {
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	r := &race{parent: ctx, idle: jobs - 1}
	r.ctx, r.cancel = context.WithCancel(ctx)
	defer r.cancel()
	r.run(first)
	r.running.Wait()
	if r.failure != nil {
		panic(r.failure)
	}
	return r.won.Load()
}

// run runs a worker that has a core, and gives the core up.
func (r *race) run(w Worker) {
	defer r.release()
	t := &Turn{race: r, share: w.Share, left: w.Share}
	w.Run(t)
	t.finish()
}

// enter puts a worker in line. It is not run if the race is over before its first turn.
func (r *race) enter(w Worker) {
	admitted := r.queue()
	r.running.Go(func() {
		defer r.catch()
		<-admitted
		if r.ctx.Err() != nil {
			r.release()
			return
		}
		r.run(w)
	})
}

// catch ends the race on a panic, which Race repeats where the caller can recover from it.
func (r *race) catch() {
	failure := recover()
	if failure == nil {
		return
	}
	r.cancel()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.failure == nil {
		r.failure = fmt.Sprintf("%v\n\n%s", failure, debug.Stack())
	}
}

// queue returns a channel that is closed when a core is free for the caller.
func (r *race) queue() <-chan struct{} {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	admitted := make(chan struct{})
	if r.idle > 0 {
		r.idle--
		close(admitted)
	} else {
		r.waiting = append(r.waiting, admitted)
	}
	return admitted
}

// release gives the caller's core to the first in line.
func (r *race) release() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.waiting) == 0 {
		r.idle++
		return
	}
	close(r.waiting[0])
	r.waiting = r.waiting[1:]
}

// yield goes to the end of the line, and returns with a core.
func (r *race) yield() {
	admitted := r.queue()
	r.release()
	<-admitted
}
