// Package schedule looks for a whole strategy of a demon who cuts arcs for good: a region that it keeps the traveller
// in, and one move for each node of the region.
//
// The moves are worked out backwards. After its move, a node needs its own exits to be cut, and all that the next nodes
// need. The move makes those of these cuts that fit the budget, the nearest first. The rest is what the node needs to
// have been cut before. So a cut is made as late as it can be, and only on the lines of play that lead to it. The demon
// keeps her in the region if the root needs nothing.
package schedule

import (
	"math"
	"math/bits"
	"slices"

	"sabot/internal/collect"
	"sabot/internal/work"
	"sabot/logic"
)

// Lost is where an arc leads if the demon loses there.
const Lost = -1

// An Arc is a step that the traveller may take. One that costs more than the budget cannot be cut.
type Arc struct {
	From, To int32
	Price    logic.Cost
}

// A Game is a graph with the demon's budget for each round.
type Game struct {
	Arcs    []Arc  // in the order of the nodes that they leave
	Ends    []bool // by node: every node of the region must keep a way to one of these
	Budget  logic.Cost
	Acyclic bool // the region must have no cycle
}

// Choices are all that a schedule follows from.
type Choices struct {
	open []bool // by node: it may be in the region
	shut []bool // by arc: it is an exit, wherever it leads
	bias []int8 // by arc: how much later than its turn it is cut, in half rounds
}

// Clone returns a copy.
func (c Choices) Clone() Choices {
	return Choices{slices.Clone(c.open), slices.Clone(c.shut), slices.Clone(c.bias)}
}

func (c Choices) set(to Choices) {
	copy(c.open, to.open)
	copy(c.shut, to.shut)
	copy(c.bias, to.bias)
}

// A Schedule is a strategy for a game, from a root and with some arcs gone.
type Schedule struct {
	Game
	Choices
	Gone []bool // by arc: it has been cut

	meter   *work.Meter
	first   []int32    // by node: its first arc
	in      [][]int32  // by node: the arcs into it
	weights []uint8    // by arc: its price in grains
	planes  int        // the bits of a weight
	grain   logic.Cost // the price of a cheap cut

	root int32
	region
	table
	flipped []*bool // the choices that have changed since the last that annealing accepted

	// Scratch space.
	steps   []int32 // the rows that follow each row
	leaving []int32 // the exits, in the order of their rows and arcs
	keys    []uint64
	places  []int32  // by arc: its index among the exits
	sums    []uint64 // by word and plane: the exits whose weight has that bit
}

// A table has the needs and the moves of a region's nodes, as sets of exits.
type table struct {
	exits []int32 // in the order in which they are cut
	rows  []row   // parallel to the region's order
	words int     // of a set
	sets  []uint64
}

type row struct {
	node               int32
	firstStep, endStep int32 // its part of the steps

	spare   logic.Cost // what the move leaves of the budget
	due     int        // the weight of the needs
	outlook float64    // the same, less a part of what the next nodes need below the neediest
}

func (t *table) needs(row int) collect.Bits[int32] { return t.sets[2*row*t.words:][:t.words] }
func (t *table) move(row int) collect.Bits[int32]  { return t.sets[(2*row+1)*t.words:][:t.words] }

// maxWeight is the most grains in a budget.
const maxWeight = 15

// New returns a schedule with every node open.
func New(g Game, meter *work.Meter) *Schedule {
	nodes := len(g.Ends)
	arcs := len(g.Arcs)
	s := &Schedule{Game: g, Gone: make([]bool, arcs), meter: meter, region: newRegion(nodes), grain: g.Budget}
	s.Choices = Choices{slices.Repeat([]bool{true}, nodes), make([]bool, arcs), make([]int8, arcs)}
	s.places = make([]int32, arcs)
	s.first = make([]int32, nodes+1)
	s.in = make([][]int32, nodes)
	for a, arc := range g.Arcs {
		s.first[arc.From+1]++
		s.grain = min(s.grain, arc.Price)
		if arc.To != Lost {
			s.in[arc.To] = append(s.in[arc.To], int32(a))
		}
	}
	for v := range nodes {
		s.first[v+1] += s.first[v]
	}
	s.grain = max(s.grain, g.Budget/maxWeight, 1)
	for _, arc := range g.Arcs {
		weight := uint8(min(max(min(arc.Price, g.Budget)/s.grain, 1), maxWeight))
		s.weights = append(s.weights, weight)
		s.planes = max(s.planes, bits.Len8(weight))
	}
	meter.Count(nodes + arcs)
	return s
}

// Start works out the schedule that some choices give from a root.
func (s *Schedule) Start(root int32, choices Choices) {
	s.root = root
	s.set(choices)
	s.admit(root)
	s.workOut()
	s.flipped = s.flipped[:0]
	s.meter.Count(len(s.Arcs) / 16)
}

// Shortfall returns what the root needs, in budgets. It is infinite if the choices leave no region.
func (s *Schedule) Shortfall() float64 {
	if len(s.rows) == 0 {
		return math.Inf(1)
	}
	return float64(s.rows[s.rowOf[s.root]].due) * float64(s.grain) / float64(s.Budget)
}

// Nodes returns the region. Each node comes after those that follow it, unless they form a cycle.
func (s *Schedule) Nodes() []int32 { return s.order }

// Cyclic reports whether the region has a cycle.
func (s *Schedule) Cyclic() bool { return s.cyclic }

// Exits returns the arcs that leave the region.
func (s *Schedule) Exits() []int32 { return s.exits }

// Move returns the arcs that are cut at a node of the region.
func (s *Schedule) Move(v int32) []int32 { return s.arcsOf(s.move(int(s.rowOf[v]))) }

// Needs returns the arcs that must have been cut when the traveller comes to a node of the region.
func (s *Schedule) Needs(v int32) []int32 { return s.arcsOf(s.needs(int(s.rowOf[v]))) }

// Next returns the nodes to which she can step from one of the region.
func (s *Schedule) Next(v int32) (nodes []int32) {
	for _, next := range s.next(&s.rows[s.rowOf[v]]) {
		nodes = append(nodes, s.rows[next].node)
	}
	return nodes
}

func (s *Schedule) arcsOf(set collect.Bits[int32]) (arcs []int32) {
	for exit := range set.All() {
		arcs = append(arcs, s.exits[exit])
	}
	return arcs
}

// workOut fills in the region and the table. They are empty if the root has no way to an end.
func (s *Schedule) workOut() {
	s.rows = s.rows[:0]
	s.exits = s.exits[:0]
	if s.findRegion() {
		s.tabulate()
	}
}

// tabulate fills in the table.
func (s *Schedule) tabulate() {
	s.listRows()
	s.listExits()
	s.words = len(s.exits)/64 + 1
	s.sets = zeroed(s.sets, 2*len(s.rows)*s.words)
	s.sums = zeroed(s.sums, s.planes*s.words)
	for i, a := range s.exits {
		for plane := range s.planes {
			s.sums[i/64*s.planes+plane] |= uint64(s.weights[a]>>plane&1) << (i % 64)
		}
	}
	s.payOwnExits()
	changed := s.sweep()
	for changed && s.cyclic {
		changed = s.sweep()
	}
	s.appraise()
}

func zeroed(words []uint64, length int) []uint64 {
	return append(words[:0], make([]uint64, length)...)
}

// listRows gives each node of the region its row, and sorts its arcs into steps and exits.
func (s *Schedule) listRows() {
	s.rows = s.rows[:0]
	s.steps = s.steps[:0]
	s.leaving = s.leaving[:0]
	for _, v := range s.order {
		r := row{node: v, spare: s.Budget, firstStep: int32(len(s.steps))}
		for a := s.first[v]; a < s.first[v+1]; a++ {
			if s.follows(a) {
				s.steps = append(s.steps, s.rowOf[s.Arcs[a].To])
			} else if !s.Gone[a] {
				s.leaving = append(s.leaving, a)
			}
		}
		r.endStep = int32(len(s.steps))
		s.rows = append(s.rows, r)
	}
}

// next returns the rows to which the traveller can step from one.
func (s *Schedule) next(r *row) []int32 { return s.steps[r.firstStep:r.endStep] }

// listExits puts the exits in order. A near one comes first, as fewer lines of play need it. So does a dear one, as the
// cheap ones fill up the moves.
func (s *Schedule) listExits() {
	s.keys = s.keys[:0]
	for _, a := range s.leaving {
		turn := 2*(s.depths[s.Arcs[a].From]-int32(s.weights[a])) + int32(s.bias[a])
		s.keys = append(s.keys, uint64(turn+math.MaxInt8)<<32|uint64(a))
	}
	slices.Sort(s.keys)
	s.exits = s.exits[:0]
	for i, key := range s.keys {
		s.exits = append(s.exits, int32(key))
		s.places[int32(key)] = int32(i)
	}
	s.meter.Count(2 * len(s.exits))
}

// payOwnExits has each move take its node's exits while they fit, since no other node needs those.
func (s *Schedule) payOwnExits() {
	for _, a := range s.leaving {
		i := int(s.rowOf[s.Arcs[a].From])
		if s.Arcs[a].Price > s.rows[i].spare {
			s.needs(i).Add(s.places[a])
			continue
		}
		s.move(i).Add(s.places[a])
		s.rows[i].spare -= s.Arcs[a].Price
	}
}

// sweep passes the needs of the next nodes on to each node, whose move takes the first that fit. It reports whether any
// node needs more than before. A move keeps the cuts that it has, so the sweeps around a cycle come to an end.
func (s *Schedule) sweep() (changed bool) {
	for i := range s.rows {
		r := &s.rows[i]
		needs := s.needs(i)
		move := s.move(i)
		for w := range needs {
			var more uint64
			for _, next := range s.next(r) {
				more |= s.sets[2*int(next)*s.words+w]
			}
			more &^= needs[w] | move[w]
			for word := more; word != 0 && r.spare > 0; word &= word - 1 {
				price := s.Arcs[s.exits[64*w+bits.TrailingZeros64(word)]].Price
				if price <= r.spare {
					r.spare -= price
					move[w] |= word & -word
				}
			}
			more &^= move[w]
			needs[w] |= more
			changed = changed || more != 0
		}
	}
	s.meter.Count(len(s.rows) * (1 + s.words) / 4)
	s.meter.Poll()
	return changed
}

// foresight is how much an outlook heeds the lines of play other than the worst.
const foresight = 0.7

// appraise sets each row's due and outlook. Its needs are mostly those of the worst line of play, and do not show that
// another line has improved.
func (s *Schedule) appraise() {
	for i := range s.rows {
		r := &s.rows[i]
		for w, word := range s.needs(i) {
			for plane, exits := range s.sums[w*s.planes:][:s.planes] {
				r.due += bits.OnesCount64(word&exits) << plane
			}
		}
		var worst, count int
		var sum float64
		for _, next := range s.next(r) {
			if int(next) < i {
				worst = max(worst, s.rows[next].due)
				sum += s.rows[next].outlook
				count++
			}
		}
		r.outlook = float64(r.due) + foresight*(sum/float64(max(count, 1))-float64(worst))
	}
}
