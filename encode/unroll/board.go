package unroll

import (
	"slices"

	"sabot/internal/game/envelope"
	"sabot/internal/game/round"
	"sabot/internal/game/term"
	"sabot/internal/graph"
	"sabot/logic"
)

// A board is what all unrollings of one formula on one model share.
type board struct {
	model *logic.Model
	arena *logic.Arena
	*envelope.Envelope
	nodes  []*term.Node
	isCTL  []bool // by node ID: no operator in it has a budget
	known  map[nodeAt]logic.Verdict
	depths map[depthKey]BrDepth
	search graph.Search[logic.State]
}

type nodeAt struct {
	id    int32
	state logic.State
}

func newBoard(m *logic.Model, f *logic.Formula) (*board, term.Term, error) {
	table := term.NewTable(m)
	t, err := table.Add(f)
	return boardOf(m, table.Nodes()), t, err
}

// another returns a board that shares no cache with b, for another goroutine.
func (b *board) another() *board { return boardOf(b.model, b.nodes) }

func boardOf(m *logic.Model, nodes []*term.Node) *board {
	b := &board{
		model:    m,
		arena:    m.Arena(),
		nodes:    nodes,
		Envelope: envelope.Of(m.Arena(), nodes),
		known:    map[nodeAt]logic.Verdict{},
		depths:   map[depthKey]BrDepth{},
	}
	isNotCTL := func(arg term.Term) bool { return !b.isCTL[arg.ID] }
	for _, n := range nodes { // each comes after its operands
		hasBudget := n.Rules != round.Rules{}
		b.isCTL = append(b.isCTL, !hasBudget && !slices.ContainsFunc(n.Args, isNotCTL))
	}
	return b
}

// isConnective reports whether n only joins its operands' values at one position.
func isConnective(n *term.Node) bool { return n.Kind == term.And || n.Kind == term.Iff }

// isOperand reports whether a node occurs within an operator or a count.
func (b *board) isOperand(inner *term.Node) bool {
	hasInner := make([]bool, len(b.nodes)) // by node ID
	for _, n := range b.nodes {
		isAbove := slices.ContainsFunc(n.Args, func(arg term.Term) bool { return hasInner[arg.ID] })
		if isAbove && !isConnective(n) {
			return true
		}
		hasInner[n.ID] = isAbove || n == inner
	}
	return false
}

// verdict returns what the atoms of s alone say of t there.
func (b *board) verdict(t term.Term, s logic.State) logic.Verdict {
	var v logic.Verdict
	switch {
	case t.Kind == term.Atom:
		_, holds := slices.BinarySearch(t.States, s)
		v = logic.VerdictOf(holds)
	case t.Kind == term.Removed:
		x, removable := b.arena.Removal(s)
		if !removable || !b.MayBeOff(b.Whole, x) {
			v = logic.Fails
		}
	case isConnective(t.Node):
		at := nodeAt{int32(t.ID), s}
		if _, ok := b.known[at]; !ok {
			b.known[at] = combine(t.Node, func(arg term.Term) logic.Verdict { return b.verdict(arg, s) })
		}
		v = b.known[at]
	}
	return negateIf(v, t.Negated)
}

// combine returns the value of a conjunction or an equivalence in three-valued logic.
func combine(n *term.Node, verdict func(term.Term) logic.Verdict) logic.Verdict {
	if n.Kind == term.Iff {
		left := verdict(n.Args[0])
		if left == logic.Unknown {
			return logic.Unknown
		}
		return negateIf(verdict(n.Args[1]), left == logic.Fails)
	}
	all := logic.Holds
	for _, arg := range n.Args {
		switch verdict(arg) {
		case logic.Fails:
			return logic.Fails
		case logic.Unknown:
			all = logic.Unknown
		}
	}
	return all
}

func negateIf(v logic.Verdict, cond bool) logic.Verdict {
	if v == logic.Unknown || !cond {
		return v
	}
	return logic.VerdictOf(v == logic.Fails)
}

// A ball is the states within some steps of a set, nearest first.
type ball struct {
	states []logic.State
	ends   []int // states[:ends[d]] are within d steps; the last entry holds for all larger d
	index  map[logic.State]int
}

// ball searches breadth first from distinct states, along the arcs that may be there in a scope.
func (b *board) ball(from []logic.State, radius int, s envelope.Scope) *ball {
	n := b.model.NumStates()
	b.search.Start(n, from...)
	for state := range b.search.All() {
		if b.search.Depth(state) >= radius || len(b.search.Order()) == n {
			break
		}
		for _, arc := range b.Row(state) {
			if b.MayHave(s, arc) {
				b.search.Visit(arc.To, graph.None)
			}
		}
	}
	states := slices.Clone(b.search.Order())
	found := &ball{states: states, ends: []int{0}, index: make(map[logic.State]int, len(states))}
	for i, state := range found.states {
		found.index[state] = i
		found.ends = append(found.ends[:b.search.Depth(state)], i+1)
	}
	return found
}

// within returns the states that are at most d steps away.
func (b *ball) within(d int) []logic.State { return b.states[:b.ends[min(d, len(b.ends)-1)]] }
