package work

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// A Worker is one of several that attack a problem in different ways. They take turns on a limited number of cores, and
// the first answer wins.
type Worker struct {
	// Run does the work under the turn's meter, and calls [Turn.Win] if it finds the answer.
	Run func(*Turn)
	// Share is the work in each of its turns, which must be positive.
	Share time.Duration
	// HeadStart is the work that the worker who spawns this one does first, unless it gives up sooner.
	HeadStart time.Duration
}

// A race hands its cores to the workers that wait for one, in order.
type race struct {
	ctx     context.Context
	end     func() // cancels ctx
	won     atomic.Bool
	running sync.WaitGroup
	tally   *tally // that of the meter

	billing sync.Mutex
	meter   *Meter // is charged with the work of all the workers

	mutex   sync.Mutex
	idle    int             // cores
	waiting []chan struct{} // each is closed to give its worker a core
	failure any             // the first panic of a spawned worker
}

// Race runs a worker, and all that it spawns, on up to jobs cores; 0 means all cores. It returns once every one of them
// has returned, and reports whether one of them won. The first worker runs on the caller's goroutine. They all stop
// when the meter does.
func Race(meter *Meter, jobs int, first Worker) bool {
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	r := &race{meter: meter, tally: meter.tally, idle: jobs - 1}
	r.ctx, r.end = context.WithCancel(meter.ctx)
	defer r.end()
	r.bill(0)
	r.run(first, New(r.ctx))
	r.running.Wait()
	if r.failure != nil {
		panic(r.failure)
	}
	return r.won.Load()
}

func (r *race) isOver() bool { return r.ctx.Err() != nil }

// newMeter returns a meter for a worker, and a function that stops it before the race is over.
func (r *race) newMeter() (*Meter, func()) {
	ctx, stop := context.WithCancel(r.ctx)
	return New(ctx), stop
}

// bill charges the race's meter. Within another race, that may wait for a turn there.
func (r *race) bill(work time.Duration) {
	r.billing.Lock()
	defer r.billing.Unlock()
	if r.meter.charge(work) == 0 {
		r.end()
	}
}

// run runs a worker that has a core, and gives the core up.
func (r *race) run(w Worker, meter *Meter) {
	defer r.release()
	t := &Turn{Meter: meter, race: r, share: w.Share, left: w.Share}
	meter.account = t
	meter.tally = r.tally
	w.Run(t)
	meter.reportAll()
	t.finish()
}

// enter puts a worker in line. It is not run if the race is over before its first turn.
func (r *race) enter(e entrant) {
	admitted := r.queue()
	r.running.Go(func() {
		defer r.catch()
		<-admitted
		if r.isOver() {
			r.release()
			return
		}
		r.run(e.Worker, e.meter)
	})
}

// catch ends the race on a panic, which Race repeats where the caller can recover from it.
func (r *race) catch() {
	failure := recover()
	if failure == nil {
		return
	}
	r.end()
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
