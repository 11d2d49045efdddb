// Package work measures a search's effort, stops it, and recycles its scratch memory.
package work

// A Meter counts work in units of roughly twenty nanoseconds. The board, the lemma tables and the move solver count
// their own steps, so the logic above them only has to poll.
type Meter struct {
	Done   int64
	OnPoll func() // may let another search run, or Stop this one
	next   int64
}

// pollInterval is the work between two calls of OnPoll.
const pollInterval = 10_000

// Count records work.
func (m *Meter) Count(work int) { m.Done += int64(work) }

// Poll marks a point at which the search may be paused or stopped.
func (m *Meter) Poll() {
	if m.Done >= m.next {
		m.PollAfter(pollInterval)
		m.OnPoll()
	}
}

// Tick counts work and polls, for code that asks whether to go on. If not, it does not return.
func (m *Meter) Tick(work int) bool {
	m.Count(work)
	m.Poll()
	return true
}

// PollAfter sets the work until the next call of OnPoll.
func (m *Meter) PollAfter(work int64) { m.next = m.Done + work }

type stop struct{ err error }

// Stop unwinds to Try, which returns err. It may be nil.
func Stop(err error) { panic(stop{err}) }

// Try runs a search, and reports whether it came to its end.
func Try(search func()) (finished bool, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case stop:
			err = r.err
		default:
			panic(r)
		}
	}()
	search()
	return true, nil
}

// A Pool recycles scratch values across a recursion. They come back as they were left.
type Pool[T any] struct{ free []*T }

// Get returns a value that nothing else uses.
func (p *Pool[T]) Get() *T {
	n := len(p.free)
	if n == 0 {
		return new(T)
	}
	x := p.free[n-1]
	p.free = p.free[:n-1]
	return x
}

// Put gives a value back.
func (p *Pool[T]) Put(x *T) { p.free = append(p.free, x) }
