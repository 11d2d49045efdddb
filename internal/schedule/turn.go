package schedule

import (
	"context"
	"sync"
)

// A Turn is a worker's hold on a core. Only that worker may use it.
type Turn struct {
	race    *race
	share   int
	left    int // of this turn
	spent   int
	over    bool
	spawned []Worker // not yet entered; each HeadStart is the value of spent that it waits for

	polling sync.Mutex // a context may be used by any goroutine
}

// Context returns a context that ends when the race is over.
func (t *Turn) Context() context.Context { return t.race.ctx }

// Spend accounts for work, and waits for the worker's next turn if that ends this one.
// It reports whether the worker should go on, which is false from the end of the turn in which the race was over.
func (t *Turn) Spend(work int) bool {
	t.spent += work
	t.left -= work
	for t.left <= 0 && !t.over {
		t.next()
	}
	return !t.over
}

func (t *Turn) next() {
	t.left += t.share
	t.enterSpawned(func(w Worker) bool { return w.HeadStart <= t.spent })
	t.race.yield()
	// The parent is asked too, since it may be the polled context of an outer race.
	t.over = t.race.parent.Err() != nil || t.race.ctx.Err() != nil
}

// Spent returns the work that the worker has reported so far.
func (t *Turn) Spent() int { return t.spent }

// SetShare changes the work in each of the worker's later turns.
func (t *Turn) SetShare(work int) { t.share = work }

// Spawn enters another worker in the race, at the end of the turn in which its head start is used up.
func (t *Turn) Spawn(w Worker) {
	w.HeadStart += t.spent
	t.spawned = append(t.spawned, w)
}

func (t *Turn) enterSpawned(due func(Worker) bool) {
	later := t.spawned[:0]
	for _, w := range t.spawned {
		if due(w) {
			t.race.enter(w)
		} else {
			later = append(later, w)
		}
	}
	t.spawned = later
}

// Win ends the race. It reports whether this worker is the first to win, and so the one to store its answer.
func (t *Turn) Win() bool {
	first := t.race.won.CompareAndSwap(false, true)
	t.race.cancel()
	return first
}

// finish follows the worker's return. If it gave up, those that it has spawned need wait no longer.
func (t *Turn) finish() {
	t.polling.Lock()
	defer t.polling.Unlock()
	t.over = true
	if t.race.ctx.Err() == nil {
		t.enterSpawned(func(Worker) bool { return true })
	}
}

// Polled returns the race's context for code that knows nothing of turns, but calls Err from time to time.
// Each call counts as so much work, and may wait for the worker's next turn. A context derived from this one ends with
// the race, but its calls do not count. A race within this one calls Err once in each of its own turns.
func (t *Turn) Polled(work int) context.Context { return polled{t.race.ctx, t, work} }

type polled struct {
	context.Context
	turn *Turn
	work int
}

func (p polled) Err() error {
	p.turn.polling.Lock()
	defer p.turn.polling.Unlock()
	p.turn.Spend(p.work)
	return p.Context.Err()
}
