package schedule

import (
	"math"
	"math/rand/v2"
	"slices"
)

// An Annealing says how to look for better choices.
type Annealing struct {
	Random *rand.Rand
	Effort int64   // in steps of the meter
	Heat   float64 // the first temperature, in grains
	// Rounds is how many budgets the burden of herding the traveller may come to, or 0 if she is not herded.
	Rounds float64
}

// What a grain counts in a score, against one that the root needs.
const (
	exitCharge     = 0.2  // of an exit: a region with a short border is the easier to finish
	herdingCharge  = 0.03 // the same in herding, which wants a small region more than a short border
	overtimeCharge = 0.3  // of the burden that the rounds do not pay for
)

// An annealer draws changes to the choices that it has last accepted.
type annealer struct {
	*Schedule
	Annealing
	banned int32 // a node that stays closed, or Lost

	accepted table
	biased   *int8 // the bias that has been changed since, or nil
	was      int8
}

// Anneal changes the choices until the root needs nothing and the rounds suffice, or the effort is spent. It ends with
// the best that it has met.
func (s *Schedule) Anneal(how Annealing) {
	a := annealer{Schedule: s, Annealing: how, banned: Lost}
	a.run()
}

// Shake anneals without a node that cannot pay for its own exits, and with half of the closed nodes open again. Good
// regions differ by several changes at once, which annealing alone seldom makes.
func (s *Schedule) Shake(how Annealing) {
	a := annealer{Schedule: s, Annealing: how, banned: Lost}
	var costly []int32
	for i, exit := range s.exits {
		from := s.Arcs[exit].From
		if from != s.root && s.needs(int(s.rowOf[from])).Has(int32(i)) {
			costly = append(costly, from)
		}
	}
	for v := range int32(len(s.Ends)) {
		if a.Random.IntN(2) == 0 {
			s.admit(v)
		}
	}
	clear(s.shut)
	if len(costly) > 0 {
		a.banned = costly[a.Random.IntN(len(costly))]
		s.bar(a.banned)
	}
	s.workOut()
	a.run()
}

func (a *annealer) run() {
	if len(a.rows) == 0 {
		return
	}
	a.accept()
	current, distance := a.score()
	best := a.Choices.Clone()
	least := distance
	lowest := current
	for end := a.meter.Spent() + a.Effort; least > 0 && a.meter.Spent() < end; a.meter.Poll() {
		a.meter.Count(1)
		if !a.change() {
			continue
		}
		a.workOut()
		score, distance := a.score()
		left := float64(end-a.meter.Spent()) / float64(a.Effort)
		temperature := a.Heat * (0.2 + 0.8*max(left, 0))
		if distance > 0 && score-current > temperature*a.Random.ExpFloat64() {
			a.reject()
			continue
		}
		a.accept()
		current = score
		if distance < least || distance == least && score < lowest {
			least = distance
			lowest = score
			best.set(a.Choices)
		}
	}
	a.Start(a.root, best)
}

// score returns what annealing lowers, and how far the schedule is from its aim. Both are in grains.
func (a *annealer) score() (score, distance float64) {
	if len(a.rows) == 0 {
		return math.Inf(1), math.Inf(1)
	}
	border := 0.0
	for _, exit := range a.exits {
		border += float64(a.weights[exit])
	}
	root := a.rows[a.rowOf[a.root]]
	if a.Rounds == 0 {
		return root.outlook + exitCharge*border, float64(root.due)
	}
	overtime := overtimeCharge * max(0, float64(a.burden())-a.Rounds*float64(a.Budget/a.grain))
	return root.outlook + herdingCharge*border + overtime, float64(root.due) + overtime
}

func (a *annealer) accept() {
	a.flipped = a.flipped[:0]
	a.biased = nil
	t := &a.accepted
	t.exits = append(t.exits[:0], a.exits...)
	t.rows = append(t.rows[:0], a.rows...)
	t.sets = append(t.sets[:0], a.sets...)
	t.words = a.words
}

func (a *annealer) reject() {
	for _, choice := range a.flipped {
		*choice = !*choice
	}
	a.flipped = a.flipped[:0]
	if a.biased != nil {
		*a.biased = a.was
		a.biased = nil
	}
}

// The odds of some changes. In herding, the regions are small, and the changes to single arcs only get in the way.
const (
	reorderOdds = 0.25
	shutOdds    = 0.1
	borderOdds  = 0.9 // that a change to the region is made at its border
)

// change alters a choice, and reports whether it has found one to alter.
func (a *annealer) change() bool {
	kind := a.Random.Float64()
	if a.Rounds > 0 {
		kind = 1
	}
	if kind < reorderOdds {
		return a.reorder(a.Random.IntN(len(a.accepted.rows)))
	}
	arc := a.drawArc()
	if arc == noArc || a.Gone[arc] || a.Arcs[arc].To == Lost || !a.open[a.Arcs[arc].From] {
		return false
	}
	to := a.Arcs[arc].To
	switch {
	case a.shut[arc]:
		a.flip(&a.shut[arc])
		a.extend(arc)
	case !a.open[to]:
		a.extend(arc)
	case kind < reorderOdds+shutOdds && !a.IsFirm(arc):
		a.flip(&a.shut[arc])
	default:
		a.bar(to)
	}
	return len(a.flipped) > 0
}

const noArc = -1

// drawArc draws an exit, an arc into a node that has one, or now and then any arc of the region. It may give noArc.
func (a *annealer) drawArc() int32 {
	t := &a.accepted
	if len(t.exits) == 0 || a.Random.Float64() > borderOdds {
		return a.arcFrom(t.rows[a.Random.IntN(len(t.rows))].node)
	}
	exit := t.exits[a.Random.IntN(len(t.exits))]
	in := a.in[a.Arcs[exit].From]
	if len(in) == 0 || a.Random.IntN(3) == 0 {
		return exit
	}
	return in[a.Random.IntN(len(in))]
}

// arcFrom draws one of a node's arcs, or noArc if it has none.
func (a *annealer) arcFrom(v int32) int32 {
	count := a.first[v+1] - a.first[v]
	if count == 0 {
		return noArc
	}
	return a.first[v] + a.Random.Int32N(count)
}

// reorder has a cut that a row needs made sooner, or one of its move later. Half the time, it only drops an old bias.
func (a *annealer) reorder(i int) bool {
	const mostBias = 8
	set := a.accepted.needs(i)
	if set.Len() == 0 {
		return false
	}
	bias := int8(-1 - a.Random.IntN(mostBias))
	if a.Random.IntN(2) == 0 {
		set = a.accepted.move(i)
		bias = -bias
	}
	exits := slices.Collect(set.All())
	if len(exits) == 0 {
		return false
	}
	a.biased = &a.bias[a.accepted.exits[exits[a.Random.IntN(len(exits))]]]
	a.was = *a.biased
	if a.was != 0 && a.Random.IntN(2) == 0 {
		bias = 0
	}
	*a.biased = bias
	return true
}

// extend opens the nodes of a random walk that begins with an arc. Mostly it stops at the first that has a way on.
func (a *annealer) extend(arc int32) {
	const longest = 12
	for steps := 0; steps < longest && arc != noArc; steps++ {
		v := a.Arcs[arc].To
		if v == Lost || v == a.banned || a.open[v] {
			return
		}
		a.admit(v)
		if a.leadsOn(arc) && a.Random.IntN(5) > 0 {
			return
		}
		arc = a.arcFrom(v)
	}
}

// leadsOn reports whether an arc leads to an end, or to a node from which the traveller may go elsewhere than back.
func (s *Schedule) leadsOn(arc int32) bool {
	v := s.Arcs[arc].To
	for a := s.first[v]; a < s.first[v+1]; a++ {
		if s.follows(a) && s.Arcs[a].To != s.Arcs[arc].From {
			return true
		}
	}
	return s.Ends[v]
}
