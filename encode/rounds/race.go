package rounds

import (
	"context"
	"slices"
	"sync"

	"sabot/encode/internal/term"
)

// No one way of choosing moves suits every game, so searches of different styles race. They take turns by work done,
// not by the clock, so that with one job the result is the same on every run.

// turn is the work after which a search lets the next one run. The first has one turn before any other starts.
const turn = 60_000

// A search that deepens joins after so many turns of the first, and its own turns are so many times shorter.
const lateStart, shortTurn = 100, 8

func (s style) turn() int64 {
	if s.deepens {
		return turn / shortTurn
	}
	return turn
}

// race runs the styles until one has been through all the job's states.
func (j *job) race(ctx context.Context) {
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	var running sync.WaitGroup
	turns := turnstile{free: max(j.options.Jobs, 1) - 1}
	enter := func(w *worker, pause func()) {
		defer turns.leave()
		if w == nil {
			return
		}
		w.pause, w.pauseAt = pause, w.work+turn
		if j.attempt(ctx, w); w.narrowing == nil || j.decided(0) {
			finish()
		}
	}
	start := func(entrant func() *worker) {
		admitted := turns.join()
		running.Go(func() {
			<-admitted
			enter(entrant(), turns.yield)
		})
	}
	pauses, entrants := 0, min(max(j.options.Jobs, minStyles), len(j.styles))
	if !searchesDeep(j.term.Node, map[int]bool{}) {
		entrants = 1
	}
	first := j.worker(0)
	enter(first, func() {
		pauses++
		for i, s := range j.styles {
			if i > 0 && (!s.deepens && pauses == 1 && i < entrants || s.deepens && pauses == lateStart && isDeep(j.term.Node)) {
				start(func() *worker { return j.worker(i) })
			}
		}
		if pauses == 1 && len(j.states) == 1 && first.unlisted {
			start(func() *worker { return j.narrowed(ctx) })
		}
		turns.yield()
	})
	running.Wait()
}

// isDeep reports whether n is a U or R that changes the model. Styles differ only on those.
func isDeep(n *term.Node) bool { return n.Kind > term.Next && !n.Rules.Static() }

// searchesDeep reports whether n has such an operator in it.
func searchesDeep(n *term.Node, seen map[int]bool) bool {
	if !n.Dynamic || seen[n.ID] {
		return false
	}
	seen[n.ID] = true
	return isDeep(n) || slices.ContainsFunc(n.Args, func(a term.Term) bool { return searchesDeep(a.Node, seen) })
}

// A turnstile lets a number of searches run, and the others wait in line.
type turnstile struct {
	mutex sync.Mutex
	free  int
	line  []chan struct{}
}

// join returns a channel that is closed when it is the caller's turn.
func (t *turnstile) join() <-chan struct{} {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	admitted := make(chan struct{})
	if t.free > 0 {
		t.free--
		close(admitted)
	} else {
		t.line = append(t.line, admitted)
	}
	return admitted
}

func (t *turnstile) leave() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.line) == 0 {
		t.free++
		return
	}
	close(t.line[0])
	t.line = t.line[1:]
}

func (t *turnstile) yield() {
	admitted := t.join()
	t.leave()
	<-admitted
}
