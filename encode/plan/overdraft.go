package plan

import (
	"sabot/encode/plan/internal/ilp"
)

// A flow may overdraw a shared switch: the paths that it blocks carry more than it costs. To block all the paths still
// costs at least the flow less the overdrafts. Where that is too little, there are two cases: the plan has the most
// overdrawn switch, and its pipes are gone, or it has not, and the switch limits no pipe. Either way it is overdrawn no
// more. Unlike branch and cut, this looks only as far as the flows go, which is not far once many states act as ends.

// maxBranchings bounds the branchings for one state. Branch and cut decides what they leave open.
const maxBranchings = 32

// A brancher is a branch and bound on the flows of an experience.
type brancher struct {
	*network
	pipesOf map[ilp.Lit][]int // by switch

	supposed   map[ilp.Lit]int64 // the capacity of each switch that a case has decided
	made       []ilp.Var         // those that the plan has
	branchings int
}

func newBrancher(n *network) *brancher {
	b := &brancher{network: n, pipesOf: map[ilp.Lit][]int{}, supposed: map[ilp.Lit]int64{}}
	for pipe := range n.pieces {
		for _, l := range n.blockersOf(pipe) {
			b.pipesOf[l] = append(b.pipesOf[l], pipe)
		}
	}
	n.capacity = func(l ilp.Lit) int64 {
		room, isDecided := b.supposed[l]
		if isDecided {
			return room
		}
		return n.reach.price(l)
	}
	return b
}

// leastCost offers plans that cut a node of the network off, and returns what any such plan costs at least.
func (b *brancher) leastCost(start int32) int64 {
	b.branchings = 0
	return b.bound(start)
}

// bound is leastCost for the present case.
func (b *brancher) bound(start int32) int64 {
	r := b.reach
	spent := r.costOf(b.made)
	if spent > r.solver.Spare() || r.solver.Done() {
		return spent
	}
	endsCost := r.solver.Spare() + 1 // no more is known of the states at which the flow may end
	r.offerMinimumCut(start, b.made)
	covered, worst := b.audit(start)
	least := min(spent+covered, endsCost)
	if least > r.solver.Spare() || worst == unset || b.branchings == maxBranchings {
		return least
	}
	b.branchings++
	b.made = append(b.made, worst.Var())
	with := b.boundIf(start, worst, 0)
	b.made = b.made[:len(b.made)-1]
	without := b.boundIf(start, worst, infinite)
	return max(least, min(with, without))
}

// boundIf is bound while a switch has another capacity.
func (b *brancher) boundIf(start int32, l ilp.Lit, room int64) int64 {
	b.supposed[l] = room
	b.resize(l)
	least := b.bound(start)
	delete(b.supposed, l)
	b.resize(l)
	return least
}

// resize brings the pipes of a switch up to date.
func (b *brancher) resize(l ilp.Lit) {
	b.Drain()
	for _, pipe := range b.pipesOf[l] {
		_, room := b.cheapest(b.blockersOf(pipe))
		p := b.pieces[pipe]
		if p.kind == hopPiece && b.reach.sharesPipe(p.index) {
			b.SetCapacity(pipe, room, room)
		} else {
			b.SetCapacity(pipe, room, 0)
		}
	}
	b.reach.tick(len(b.pipesOf[l]))
}

// audit takes the flow apart. It returns the flow less the overdrafts, and the most overdrawn switch, or unset.
func (b *brancher) audit(start int32) (covered int64, worst ilp.Lit) {
	load := map[ilp.Lit]int64{}
	var loaded, blockers []ilp.Lit
	for path, amount := range b.Paths(start, sink) {
		covered += amount
		blockers = blockers[:0]
		for _, step := range path {
			blockers = append(blockers, b.blockersOf(step.Pipe)...)
		}
		for _, l := range asSet(blockers) {
			if load[l] == 0 && l != ilp.False {
				loaded = append(loaded, l)
			}
			load[l] += amount
		}
	}
	worst = unset
	var largest int64
	for _, l := range loaded {
		overdraft := max(load[l]-b.capacity(l), 0)
		covered = max(covered-overdraft, 0)
		if overdraft > largest {
			worst = l
			largest = overdraft
		}
	}
	return covered, worst
}
