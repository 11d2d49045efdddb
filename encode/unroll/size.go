package unroll

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"sort"
	"strconv"

	"sabot/internal/game/envelope"
	"sabot/internal/game/round"
	"sabot/internal/game/term"
	"sabot/internal/limit"
	"sabot/logic"
	"sabot/qbf"
	"sabot/sat/budget"
)

// The size of an unrolling is estimated before it is built, so that one which would exhaust memory is refused at once.
// The estimate is a product: the gates that one switch takes in all rounds, times the switches within reach.

// A TooLargeError refuses an unrolling before it is built.
type TooLargeError struct {
	Depth    string  // that was asked for, or the brDepth
	Gates    float64 // an estimate
	MaxGates int
	Fits     int // the largest depth within the limit, or -1
}

func (e *TooLargeError) Error() string {
	size := fmt.Sprintf("up to %.0f", e.Gates)
	if e.Gates >= Full {
		size = "more than 10^18"
	}
	text := fmt.Sprintf("at depth %s the instance would have %s gates, over the limit of %d", e.Depth, size, e.MaxGates)
	if e.Fits < 0 {
		return text + "; no --depth fits: the formula's own bounds or nesting are too deep"
	}
	return fmt.Sprintf("%s; --depth %d fits", text, e.Fits)
}

func (e *TooLargeError) Unwrap() error { return limit.ErrTooLarge }

// reach is all that a play from one state can touch.
type reach struct {
	*ball
	links    bool
	switches []float64    // by distance: how many the arcs from the states so near need, with repeats
	costs    []logic.Cost // distinct and ascending
}

func (b *board) reachFrom(start logic.State) *reach {
	from := []logic.State{start}
	if b.Global {
		from = b.States()
	}
	r := &reach{ball: b.ball(from, Full, b.Whole), links: b.arena.HasLinks()}
	costs := map[logic.Cost]bool{b.model.AbsentCost(): true}
	switches := 0
	begin := 0
	for _, end := range r.ends {
		for _, s := range r.states[begin:end] {
			listed := envelope.Switches(slices.Collect(b.arena.Listed(s))...)
			for _, x := range listed {
				costs[b.arena.CutCost(x)] = true
				costs[b.arena.AddCost(x)] = true
			}
			if b.Complete(b.Whole) { // the row would be long, and may never be needed
				unlisted := max(0, b.model.NumStates()-len(b.model.Out(s)))
				perArc := 1 + len(b.arena.PairArc(logic.Pair{From: s, To: start}).Shared)
				switches += len(listed) + unlisted*perArc
			} else {
				switches += len(envelope.Switches(b.Row(s)...))
			}
		}
		r.switches = append(r.switches, float64(switches))
		begin = end
	}
	r.costs = slices.Sorted(maps.Keys(costs))
	return r
}

// switchesWithin returns how many switches can be read in so many rounds. Cutting a link depends on the arcs at its far
// end, in the round before, so with links they may be twice as far away.
func (r *reach) switchesWithin(rounds float64) float64 {
	if r.links {
		rounds *= 2
	}
	distances := int(min(rounds, float64(len(r.switches))))
	return r.switches[max(0, distances-1)]
}

// checkSize refuses t if it is too large at the unroller's depth.
func (u *unroller) checkSize(t term.Term, maxGates int) error {
	maxGates = cmp.Or(maxGates, DefaultMaxGates)
	gates := u.estimate(t, u.depth)
	if gates <= float64(maxGates) {
		return nil
	}
	err := &TooLargeError{Depth: strconv.Itoa(u.depth), Gates: gates, MaxGates: maxGates}
	if u.depth == Full {
		err.Depth = "brDepth = " + u.deepest(t).String()
	}
	isTooDeep := func(depth int) bool { return u.estimate(t, depth) > float64(maxGates) }
	err.Fits = sort.Search(min(u.depth, maxGates), isTooDeep) - 1
	return err
}

// An extent is how large and how deep the unrolling of a subformula is.
type extent struct {
	perSwitch float64 // gates for each switch within reach
	rounds    float64
	gains     float64 // how many times it works out what is gained from the traveller's state
}

// estimate returns about how many gates t takes at most. It counts every switch within reach in every round.
func (u *unroller) estimate(t term.Term, depth int) float64 {
	atDepth := *u
	atDepth.depth = depth
	e := estimator{unroller: &atDepth, extents: map[placed]extent{}, perPick: map[round.Player]float64{}}
	whole := e.operands([]term.Term{t}, envelope.Scope{}, false)
	return whole.perSwitch * (u.reach.switchesWithin(whole.rounds) + roundSwitches)
}

type estimator struct {
	*unroller
	extents map[placed]extent        // of nested operators
	perPick map[round.Player]float64 // what pickGates has worked out
}

// roundSwitches is what a round takes whatever the model, counted as further switches.
const roundSwitches = 8

// The gates for one switch in one round, by what they are for.
const (
	stepGates   = 2
	labelGates  = 2
	changeGates = 2
	selectGates = 1 // once for each operator, even one of no rounds
	adderGates  = 7 // for each set bit of a cost
)

// operands adds up the operators that are evaluated at one position.
func (e *estimator) operands(args []term.Term, outer envelope.Scope, nested bool) extent {
	var sum extent
	seen := map[occurrence]bool{}
	var visit func(t term.Term, negative bool)
	visit = func(t term.Term, negative bool) {
		servesBothSigns := nested && e.isLabelled(t.Node)
		o := occurrence{node: t.Node, negative: negative != t.Negated && !servesBothSigns}
		if !t.Temporal || seen[o] {
			return
		}
		seen[o] = true
		if !isConnective(t.Node) {
			x := e.node(t.Node, outer, nested)
			sum.perSwitch += x.perSwitch
			sum.rounds = max(sum.rounds, x.rounds)
			sum.gains += x.gains
			return
		}
		for _, arg := range t.Args {
			visit(arg, o.negative)
			if t.Kind == term.Iff {
				visit(arg, !o.negative)
			}
		}
	}
	for _, arg := range args {
		visit(arg, false)
	}
	return sum
}

func (e *estimator) node(n *term.Node, outer envelope.Scope, nested bool) extent {
	x, isKnown := e.extents[placed{n, outer}]
	if isKnown && nested {
		return x
	}
	x = e.operands(n.Args, outer.After(n), true)
	if n.IsOperator() {
		rounds, _ := e.rounds(n, outer)
		perRound := stepGates + e.pickGates(n.Rules.Demon) + e.pickGates(n.Rules.Angel)
		if nested && e.isLabelled(n) {
			rounds = e.labelRounds(n)
			perRound = labelGates
		}
		x = extent{perSwitch: x.perSwitch + float64(rounds)*perRound, rounds: x.rounds + float64(rounds)}
	} else if n.Kind != term.Removed {
		x = e.overAllStates(n, x)
	}
	x.perSwitch += selectGates
	if nested {
		e.extents[placed{n, outer}] = x
	}
	return x
}

// overAllStates returns the extent of a count, or of what is gained, from that of its operand at one state.
func (e *estimator) overAllStates(n *term.Node, operand extent) extent {
	states := float64(e.model.NumStates())
	x := extent{perSwitch: operand.perSwitch, rounds: operand.rounds}
	if e.isLabelled(n) {
		x.perSwitch += operand.gains * states * states * labelGates
	} else if !e.choosesState(n) {
		x.perSwitch *= states
	}
	switch n.Kind {
	case term.Gained:
		x.perSwitch += states * labelGates
		x.gains = 1
	case term.Connected:
		x.perSwitch += 2 * states * labelGates // in both directions
	default:
		x.perSwitch += 2 * min(float64(n.Scale.Limit/n.Scale.Unit+1), qbf.MaxDiagramWidth)
	}
	return x
}

// pickGates returns the gates that one pick of a player takes, with its part of the sums for the budget and the total.
// A sum is a decision diagram with a node for each amount that can be left, or binary adders if those are too many.
func (e *estimator) pickGates(p round.Player) float64 {
	costs := e.reach.costs
	affordable := costs[:sort.Search(len(costs), func(i int) bool { return !p.Affords(costs[i]) })]
	gates, isKnown := e.perPick[p]
	if isKnown || len(affordable) == 0 {
		return gates
	}
	var unit, setBits int64
	for _, c := range affordable {
		unit = budget.GCD(unit, int64(c))
	}
	for _, c := range affordable {
		setBits += int64(bits.OnesCount64(uint64(int64(c) / unit)))
	}
	sumGates := func(limit logic.Cost) float64 {
		width := int64(limit)/unit + 1
		if width > qbf.MaxDiagramWidth {
			return adderGates * float64(setBits) / float64(len(affordable))
		}
		return 2*float64(width) - 1
	}
	gates = changeGates + sumGates(p.Budget)
	if p.Total > 0 {
		gates += sumGates(p.Total)
	}
	e.perPick[p] = gates
	return gates
}
