// Package bdd has reduced ordered binary decision diagrams, with complement edges and reordering by sifting. Unlike
// a plain Apply, every operation can be interrupted, and can be given a budget.
//
// Variables come in pairs that stay next to each other in the order: 2i and 2i+1 are twins, meant for a bit of a state
// and the same bit of the next one.
//
// A node that an operation returns lives until a Release of an earlier Mark, unless it is pinned. So to forget a
// Release only costs memory.
package bdd

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"sabot/internal/limit"
	"sabot/internal/work"
)

// A Node is a Boolean function. Equal functions are equal nodes.
type Node uint32

// The constants.
const (
	False Node = 0
	True  Node = 1
)

// Not returns the negation of f.
func (f Node) Not() Node { return f ^ 1 }

// NotIf returns f, negated if cond holds.
func (f Node) NotIf(cond bool) Node {
	if cond {
		return f ^ 1
	}
	return f
}

func (f Node) index() uint32 { return uint32(f >> 1) }

// A Var is a variable. At first, the lower its number, the nearer it is to the root.
type Var uint32

// An entry is the function "if the variable at level then high else low". Its low edge is never negated.
type entry struct {
	level     uint32
	low, high Node
	next      uint32 // in its bucket, or in the free list
}

const (
	leafLevel = math.MaxUint32 - 1
	freeLevel = math.MaxUint32

	maxNodes     = 1 << 30
	maxCache     = 1 << 23 // results
	firstBuckets = 1 << 10
	firstCollect = 1 << 17 // below this, garbage costs less than the cached results that it keeps alive save
	pollEvery    = 1 << 12 // steps between two polls of the meter
)

// ErrTooManyNodes is why Run gives up at MaxNodes.
var ErrTooManyNodes = limit.Errorf("the decision diagrams have too many nodes")

// A Manager owns nodes. Its operations may only be called within Run.
type Manager struct {
	MaxNodes int // in use at a time; it may be lowered to bound the memory, at about 60 bytes each

	nodes   []entry
	buckets []uint32
	free    uint32 // the head of the free list
	used    int
	cache   []memo

	levelOf []uint32 // by variable
	varAt   []Var    // by level
	sets    int      // made so far
	located []*Set   // under the present order

	held    []Node
	pinned  []Node
	tracked []*Node

	meter     work.Meter // is told of the steps at each poll
	steps     int64
	pollAt    int64
	budgetAt  int64 // the steps at which Within gives up
	reorderAt int64 // the steps at which the next operation sifts first
	collectAt int
	stopped   bool // the current operation is unwinding, and its result is only a part of the true one
}

// New returns a manager for that many pairs of variables.
func New(pairs int) *Manager {
	m := &Manager{
		MaxNodes:  maxNodes,
		nodes:     []entry{{level: leafLevel}},
		used:      1,
		budgetAt:  math.MaxInt64,
		reorderAt: firstReorder,
		collectAt: firstCollect,
	}
	for v := range 2 * pairs {
		m.levelOf = append(m.levelOf, uint32(v))
		m.varAt = append(m.varAt, Var(v))
	}
	m.resize(firstBuckets)
	return m
}

// KeepOrder turns sifting off, so that the variables stay in their present order.
func (m *Manager) KeepOrder() { m.reorderAt = math.MaxInt64 }

// step is the nominal time of one subproblem that is not in the cache.
const step = 60 * time.Nanosecond

// errOverBudget leaves Within.
var errOverBudget = errors.New("the operation took more steps than it was given")

// Run calls do, and leaves it in the middle if ctx ends or do calls Fail. It releases what do held.
// The manager and the pinned nodes stay usable.
func (m *Manager) Run(ctx context.Context, do func()) error { return m.RunUnder(work.New(ctx), do) }

// RunUnder is Run under a work meter.
func (m *Manager) RunUnder(meter *work.Meter, do func()) error {
	m.meter.ChargeTo(meter, step)
	m.pollAt = m.steps
	err := work.Try(do)
	m.meter.Count(int(m.steps - m.meter.Spent()))
	m.held = m.held[:0]
	m.stopped = false
	return err
}

// Context returns that of the current Run.
func (m *Manager) Context() context.Context { return m.meter.Context() }

// Fail makes Run return err, which must not be nil.
func (m *Manager) Fail(err error) { work.Abort(err) }

// Steps returns the work done so far: the number of subproblems that were not in the cache.
func (m *Manager) Steps() int64 { return m.steps }

// Within calls do, and leaves it in the middle if it takes more steps than budget. It reports whether do finished.
func (m *Manager) Within(budget int64, do func()) (finished bool) {
	outer := m.budgetAt
	m.budgetAt = min(outer, m.steps+budget)
	m.pollAt = min(m.pollAt, m.budgetAt)
	err := work.Try(do)
	m.budgetAt = outer
	isOwn := err == errOverBudget && m.steps < outer
	if err != nil && !isOwn {
		work.Abort(err)
	}
	return err == nil
}

// A Mark is a moment in the life of the held nodes.
type Mark int

// Mark returns the present moment.
func (m *Manager) Mark() Mark { return Mark(len(m.held)) }

// Release lets go of the nodes that operations have returned since mark, except those to keep.
func (m *Manager) Release(mark Mark, keep ...Node) { m.held = append(m.held[:mark], keep...) }

// Pin keeps f for good, and returns it.
func (m *Manager) Pin(f Node) Node {
	m.pinned = append(m.pinned, f)
	return f
}

// Track keeps whichever nodes the pointers lead to, now and later.
func (m *Manager) Track(nodes ...*Node) { m.tracked = append(m.tracked, nodes...) }

func (m *Manager) roots() []Node {
	roots := slices.Concat(m.held, m.pinned)
	for _, f := range m.tracked {
		roots = append(roots, *f)
	}
	return roots
}

// do runs one operation. Nodes are collected and reordered only here, where all that matter are among the roots.
// An operation that runs far past the time to reorder is stopped; the part that it has built guides the sifting, and
// then it starts again.
func (m *Manager) do(operation func() Node) Node {
	for {
		if m.steps >= m.reorderAt {
			m.reorder()
		} else if m.used >= m.collectAt {
			m.collect()
		}
		m.step()
		result := operation()
		if !m.stopped {
			m.held = append(m.held, result)
			return result
		}
		m.stopped = false
		m.leaveIfDue()
		m.held = append(m.held, result)
		m.reorder()
		m.held = m.held[:len(m.held)-1]
	}
}

func (m *Manager) leaveIfDue() {
	switch {
	case m.meter.Stopped():
		m.Fail(m.meter.Err())
	case m.used >= m.MaxNodes:
		m.Fail(ErrTooManyNodes)
	case m.steps >= m.budgetAt:
		m.Fail(errOverBudget)
	}
}

// step counts one subproblem, and reports whether to give up on it.
func (m *Manager) step() bool {
	m.steps++
	return m.steps >= m.pollAt && m.poll()
}

func (m *Manager) poll() bool {
	goesOn := m.meter.Spend(int(m.steps - m.meter.Spent()))
	mustLeave := !goesOn || m.used >= m.MaxNodes || m.steps >= m.budgetAt
	reorderIsOverdue := m.steps/2 >= m.reorderAt
	m.stopped = m.stopped || mustLeave || reorderIsOverdue
	if !m.stopped {
		m.pollAt = min(m.steps+pollEvery, m.budgetAt)
	}
	return m.stopped
}
