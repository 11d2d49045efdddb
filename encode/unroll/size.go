package unroll

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"sort"
	"strconv"

	"sabot/encode/internal/round"
	"sabot/encode/internal/term"
	"sabot/internal/limit"
	"sabot/logic"
	"sabot/qbf"
	"sabot/sat/budget"
)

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
	pairsWithin []float64    // by distance, the pairs that leave the states so near
	costs       []logic.Cost // distinct and ascending
}

func (b *board) reachFrom(start logic.State) *reach {
	r := &reach{ball: b.ball([]logic.State{start}, Full, b.whole)}
	pairs, costs, done := 0.0, map[logic.Cost]bool{b.model.AbsentCost(): true}, 0
	for _, end := range r.ends {
		for ; done < end; done++ {
			row := b.model.Out(r.states[done])
			for _, e := range row {
				costs[e.Cost] = true
			}
			if b.complete(b.whole) {
				pairs += float64(b.model.NumStates())
			} else {
				pairs += float64(len(b.row(r.states[done])))
			}
		}
		r.pairsWithin = append(r.pairsWithin, pairs)
	}
	r.costs = slices.Sorted(maps.Keys(costs))
	return r
}

// pairs returns how many pairs can be read in so many rounds.
func (r *reach) pairs(rounds float64) float64 {
	return r.pairsWithin[int(max(0, min(rounds, float64(len(r.pairsWithin)))-1))]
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
	err.Fits = sort.Search(min(u.depth, maxGates), func(depth int) bool { return u.estimate(t, depth) > float64(maxGates) }) - 1
	return err
}

// An extent is how large and how deep the unrolling of a subformula is.
type extent struct {
	perPair float64 // gates for each pair within reach
	rounds  float64
}

// estimate returns about how many gates t takes at most. It counts every pair within reach in every round.
func (u *unroller) estimate(t term.Term, depth int) float64 {
	at := *u
	at.depth = depth
	e := estimator{unroller: &at, extents: map[placed]extent{}, wishes: map[round.Player]float64{}}
	whole := e.operands([]term.Term{t}, scope{}, false)
	return whole.perPair * (u.reach.pairs(whole.rounds) + roundPairs)
}

type estimator struct {
	*unroller
	extents map[placed]extent // of nested operators
	wishes  map[round.Player]float64
}

// roundPairs is what a round takes whatever the model, counted as further pairs.
const roundPairs = 8

// The gates for one pair in one round, by what they are for.
const (
	stepGates   = 2
	labelGates  = 2
	changeGates = 2
	selectGates = 1 // once for each operator, even one of no rounds
	adderGates  = 7 // for each set bit of a cost
)

// operands adds up the operators that are evaluated at one position.
func (e *estimator) operands(args []term.Term, outer scope, nested bool) extent {
	var sum extent
	seen := map[occurrence]bool{}
	var visit func(t term.Term, negative bool)
	visit = func(t term.Term, negative bool) {
		o := occurrence{t.Node, negative != t.Negated && !(nested && e.labels(t.Node))}
		if !t.Temporal || seen[o] {
			return
		}
		if seen[o] = true; t.IsOperator() {
			x := e.path(t.Node, outer, nested)
			sum = extent{sum.perPair + x.perPair, max(sum.rounds, x.rounds)}
			return
		}
		for _, arg := range t.Args {
			if visit(arg, o.negative); t.Kind == term.Iff {
				visit(arg, !o.negative)
			}
		}
	}
	for _, arg := range args {
		visit(arg, false)
	}
	return sum
}

func (e *estimator) path(n *term.Node, outer scope, nested bool) extent {
	if x, ok := e.extents[placed{n, outer}]; ok && nested {
		return x
	}
	rounds, _ := e.rounds(n, outer)
	perRound := stepGates + e.wish(n.Rules.Demon) + e.wish(n.Rules.Angel)
	if nested && e.labels(n) {
		rounds, perRound = e.labelRounds(n), labelGates
	}
	x := e.operands(n.Args, outer.after(n.Rules), true)
	x = extent{x.perPair + float64(rounds)*perRound + selectGates, x.rounds + float64(rounds)}
	if nested {
		e.extents[placed{n, outer}] = x
	}
	return x
}

// wish returns the gates that one wish of a player takes, its share of her budget included.
func (e *estimator) wish(p round.Player) float64 {
	gates, ok := e.wishes[p]
	affordable := e.reach.costs[:sort.Search(len(e.reach.costs), func(i int) bool { return !p.Affords(e.reach.costs[i]) })]
	if ok || len(affordable) == 0 {
		return gates
	}
	var unit, setBits int64
	for _, c := range affordable {
		unit = budget.GCD(unit, int64(c))
	}
	for _, c := range affordable {
		setBits += int64(bits.OnesCount64(uint64(int64(c) / unit)))
	}
	gates = adderGates * float64(setBits) / float64(len(affordable))
	if width := int64(p.Budget)/unit + 1; width <= qbf.MaxDiagramWidth {
		gates = 2*float64(width) - 1
	}
	e.wishes[p] = changeGates + gates
	return e.wishes[p]
}
