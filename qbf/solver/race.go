package solver

import (
	"context"
	"iter"
	"runtime"
	"sync"

	"sabot/sat"
)

// quantum is the work of one turn. A unit of work is about one clause visited, so a turn takes some milliseconds.
const quantum = 200_000

// A method tries to decide a formula. It may give up, with the verdict Unknown.
type method func(*turn) answer

// A turn is a method's hold on a core. Methods run as coroutines that report their work, and give way after a quantum
// of it. The clock plays no part, so that on one core they always run in the same order.
type turn struct {
	ctx     context.Context
	share   int // the length of its turns, in quanta
	left    int
	pause   func(struct{}) bool
	over    bool
	spawned []method
	// restore, if set, turns an answer of the method, and of all that it spawns, into one for the formula of the race.
	restore func(answer) answer
	// allowance, if positive, is the work after which the method is told to stop.
	allowance int
	used      int
}

// spend accounts for work, and reports whether the method should go on.
func (t *turn) spend(work int) bool {
	t.used += work
	for t.left -= work; t.left <= 0 && !t.over; t.left += t.share * quantum {
		t.over = t.ctx.Err() != nil || !t.pause(struct{}{})
	}
	return !t.over && (t.allowance == 0 || t.used < t.allowance)
}

// within applies a function that is told to stop after some work.
func within[F, R any](t *turn, work int, do func(*turn, F) R, f F) R {
	t.allowance = t.used + work
	defer func() { t.allowance = 0 }()
	return do(t, f)
}

// spawn enters more methods into the race, from the end of this turn.
func (t *turn) spawn(methods ...method) { t.spawned = append(t.spawned, methods...) }

// tryWork is the work of a SAT call that ends without an answer.
const tryWork = 200_000

// solve calls a SAT solver and accounts for its work. Unknown means that the method should stop.
func (t *turn) solve(s *sat.Solver, assumptions ...sat.Lit) sat.Result {
	if !t.spend(200 + 12*int(s.MaxVar()) + s.Size()/2) {
		return sat.Unknown
	}
	for s.IsSmall() {
		if result := s.Try(assumptions...); result != sat.Unknown || !t.spend(tryWork) {
			return result
		}
	}
	return s.Solve(t.ctx, assumptions...)
}

// A runner is a method that has been entered.
type runner struct {
	turn
	answer answer
	resume func() (struct{}, bool)
	stop   func()
}

// A pool holds the runners that wait for a turn.
type pool struct {
	ctx     context.Context
	cancel  func()
	workers sync.WaitGroup

	mu      sync.Mutex
	waiting []*runner
	idle    int // cores
	answer  answer
}

// race runs a method and all that it spawns on up to jobs cores, and returns the first answer.
func race(ctx context.Context, jobs int, first method) answer {
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	p := &pool{idle: jobs - 1}
	p.ctx, p.cancel = context.WithCancel(ctx)
	defer p.cancel()
	p.enter(first, nil)
	p.work()
	p.workers.Wait()
	for _, r := range p.waiting {
		r.stop()
	}
	return p.answer
}

func (p *pool) enter(m method, restore func(answer) answer) {
	r := &runner{turn: turn{ctx: p.ctx, share: 1, left: quantum, restore: restore}}
	r.resume, r.stop = iter.Pull(func(pause func(struct{}) bool) {
		r.pause = pause
		if r.answer = m(&r.turn); r.restore != nil {
			r.answer = r.restore(r.answer)
		}
	})
	p.waiting = append(p.waiting, r)
}

// work gives turns to the waiting runners, in order, until there is none or the race is over.
func (p *pool) work() {
	p.mu.Lock()
	for len(p.waiting) > 0 && p.ctx.Err() == nil {
		r := p.waiting[0]
		p.waiting = p.waiting[1:]
		if len(p.waiting) > 0 && p.idle > 0 {
			p.idle--
			p.workers.Go(p.work)
		}
		p.mu.Unlock()
		_, unfinished := r.resume()
		p.mu.Lock()
		if r.answer.verdict != Unknown {
			p.answer = r.answer
			p.cancel()
			break
		}
		for _, m := range r.spawned {
			p.enter(m, r.restore)
		}
		if r.spawned = nil; unfinished {
			p.waiting = append(p.waiting, r)
		}
	}
	p.idle++
	p.mu.Unlock()
}
