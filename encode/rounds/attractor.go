package rounds

import (
	"math"
	"math/bits"

	"sabot/logic"
	"sabot/qbf/frames"
)

// An attractor finds, in linear time, the states from which one party can force play into a target set within so
// many rounds, when the demon's cuts last for a single step. With no budget it is the labelling of CTL.
type attractor struct {
	epoch   uint32
	cells   []cell
	open    []tally       // per state, the cost of the edges that the team would have to cut
	order   []logic.State // the attracted states, by rank
	waiting []logic.State // the admitted states, of which some may have been attracted since
	arcs    int           // that leave them
	arena
}

// An arena says which pairs count, and who is trying to get where.
type arena struct {
	herding bool        // the team forces the traveller in; otherwise she forces her way in against the team
	budget  logic.Cost  // per step; Inf if every edge that can be cut at all is free
	live    frames.Bits // the pairs that count as edges, by their "present" literals
	rigid   frames.Bits // those among them that no budget cuts; may be nil
	spare   frames.Bits // absent pairs by which whoever wants her in can let her in; may be nil
	onlyIf  frames.Bits // if not nil, a herded traveller enters by one of these pairs
}

func (a *arena) weighted() bool { return a.budget > 0 || a.rigid != nil }

type cell struct {
	epoch uint32
	rank  int32
	left  int32 // live edges that do not lead to attracted states
	entry bool  // some usable pair leads to an attracted state
}

// The ranks of states that are not attracted.
const (
	pending int32 = math.MaxInt32 - iota // so far
	barred                               // and never will be
)

// A tally is an exact sum of costs.
type tally struct{ high, low uint64 }

func (t *tally) add(c logic.Cost) {
	var carry uint64
	t.low, carry = bits.Add64(t.low, uint64(c), 0)
	t.high += carry
}

func (t *tally) subtract(c logic.Cost) {
	var borrow uint64
	t.low, borrow = bits.Sub64(t.low, uint64(c), 0)
	t.high -= borrow
}

func (t tally) within(c logic.Cost) bool { return t.high == 0 && t.low <= uint64(c) }

func (a *attractor) reset(states int, in arena) {
	if a.cells == nil {
		a.cells = make([]cell, states)
	}
	if a.open == nil && in.weighted() {
		a.open = make([]tally, states)
	}
	if a.epoch++; a.epoch == 0 {
		clear(a.cells)
		a.epoch++
	}
	a.order, a.waiting, a.arcs, a.arena = a.order[:0], a.waiting[:0], 0, in
}

func (a *attractor) seen(s logic.State) bool { return a.cells[s].epoch == a.epoch }

// rank returns the rounds in which s is attracted, or a rank of at least barred.
func (a *attractor) rank(s logic.State) int32 {
	if !a.seen(s) {
		return pending
	}
	return a.cells[s].rank
}

func (a *attractor) has(s logic.State) bool { return a.rank(s) < barred }

func (a *attractor) target(s logic.State) {
	a.cells[s] = cell{epoch: a.epoch}
	a.order = append(a.order, s)
}

func (a *attractor) bar(s logic.State) { a.cells[s] = cell{epoch: a.epoch, rank: barred} }

// weight is what it takes to cut a live pair for one step.
func (a *attractor) weight(b *board, p pair) logic.Cost {
	switch {
	case a.rigid != nil && a.rigid.Has(p.present()):
		return logic.Inf
	case a.budget == logic.Inf:
		return 0
	}
	return b.cost(p)
}

// admit makes s a state that may be attracted.
func (a *attractor) admit(b *board, s logic.State) {
	c, open, arcs := cell{epoch: a.epoch, rank: pending}, tally{}, b.out(s)
	for _, e := range arcs {
		if a.live.Has(e.pair.present()) {
			c.left++
			if a.herding && a.weighted() {
				open.add(a.weight(b, e.pair))
			}
		}
	}
	a.cells[s], a.waiting, a.arcs = c, append(a.waiting, s), a.arcs+len(arcs)
	if a.weighted() {
		a.open[s] = open
	}
}

// enter gives a herded traveller a way from s straight to a target. All targets must have been given.
func (a *attractor) enter(s logic.State) {
	c := &a.cells[s]
	if c.entry = true; c.rank == pending && a.open[s].within(min(a.budget, logic.MaxCost)) {
		c.rank, a.order = 1, append(a.order, s)
	}
}

// run attracts all that can be, given the targets and the admitted states. It returns the arcs it looked at.
//
// Each rank comes from the arcs into the one before. On a large model, following those backwards misses the cache at
// every arc, and reading on through the arcs of all waiting states is quicker unless the rank is small (Beamer's
// direction-optimising search). A few such scans also cost less than listing the arcs backwards at all.
func (a *attractor) run(b *board) (work int) {
	const (
		minScan   = 4096 // states
		missCost  = 32   // in arcs scanned
		freeScans = 6
	)
	credit := 0
	if b.inAt == nil {
		credit = freeScans * a.arcs
	}
	large, degree := len(a.waiting) >= minScan, len(b.edges)/len(a.cells)
	for i := 0; i < len(a.order); {
		rank, end := a.cells[a.order[i]].rank, len(a.order)
		for a.cells[a.order[end-1]].rank > rank {
			end--
		}
		layer := a.order[i:end]
		if i, credit = end, credit+missCost*degree*len(layer); large && credit >= a.arcs {
			credit, work = credit-a.arcs, work+a.arcs/4
			a.scan(b, layer, rank+1)
			continue
		}
		credit = 0
		for _, t := range layer {
			arcs := b.in(t)
			work += 1 + len(arcs)
			for _, e := range arcs {
				if c := &a.cells[e.other]; c.rank == pending && c.epoch == a.epoch {
					a.follow(b, e.other, e.pair, rank+1)
				}
			}
		}
	}
	return work
}

// scan follows the arcs from the waiting states into a layer.
func (a *attractor) scan(b *board, layer []logic.State, rank int32) {
	inLayer := make(stateSet, len(a.cells)/64+1)
	for _, t := range layer {
		inLayer.add(t)
	}
	waiting := a.waiting[:0]
	for _, s := range a.waiting {
		c, arcs := &a.cells[s], b.out(s)
		for _, e := range arcs {
			if inLayer.has(e.other) && c.rank == pending {
				a.follow(b, s, e.pair, rank)
			}
		}
		if c.rank == pending {
			waiting = append(waiting, s)
		} else {
			a.arcs -= len(arcs)
		}
	}
	a.waiting = waiting
}

// follow takes in that a pair leads from a pending state to an attracted one, and attracts the state if that is enough.
func (a *attractor) follow(b *board, s logic.State, p pair, rank int32) {
	live := a.live.Has(p.present())
	if !live && (a.spare == nil || !a.spare.Has(p.present())) {
		return
	}
	c, budget := &a.cells[s], min(a.budget, logic.MaxCost)
	if live {
		c.left--
	}
	var attracted bool
	switch {
	case !a.weighted():
		attracted = !a.herding || c.left == 0
	case a.herding:
		if live {
			a.open[s].subtract(a.weight(b, p))
		}
		c.entry = c.entry || a.onlyIf == nil || a.onlyIf.Has(p.present())
		attracted = c.entry && a.open[s].within(budget)
	default:
		a.open[s].add(a.weight(b, p))
		attracted = c.left == 0 || !a.open[s].within(budget)
	}
	if attracted {
		c.rank, a.order = rank, append(a.order, s)
	}
}
