package unroll

import (
	"sabot/internal/game/round"
	"sabot/internal/game/term"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/solver"
)

// The instance that grows has one predicate for each operator and each state: "from here, the team can force the rest
// of the operator". The switches are the bits of its position. Its round binds the picks, and calls a predicate for
// each step that the traveller could then take. An operand that is a game itself is one more call. So the traveller
// needs no variables, and nothing is built for a state until a play comes there.

// A growth is that instance, for one formula on one model.
type growth struct {
	*board
	instance   solver.Growing
	maxDepth   int // negative for none
	predicates map[nodeAt]*solver.Predicate
	bits       map[feature]solver.Bit
	features   []feature // by bit
	units      map[round.Player]logic.Cost
}

// A feature is what one bit of a position says: that a switch is not as in the file, or that a player has spent at
// least so many units of a total.
type feature struct {
	turned logic.Switch
	total  totalOf // the zero value for a switch
	units  int
}

// newGrowth returns nil for a formula whose positions or rounds would be too large.
func (b *board) newGrowth(t term.Term, maxDepth, maxGates int) *growth {
	g := &growth{
		board:      b,
		instance:   solver.Growing{MaxGates: maxGates},
		maxDepth:   maxDepth,
		predicates: map[nodeAt]*solver.Predicate{},
		bits:       map[feature]solver.Bit{},
		units:      map[round.Player]logic.Cost{},
	}
	gatesForGains := labelGates * b.model.NumStates() * len(b.model.Edges())
	for n := range t.Nodes() {
		sweeps := n.Kind == term.Gained || n.Kind == term.Connected
		if sweeps && gatesForGains > maxGates || !g.hasSmallTotals(n) {
			return nil
		}
	}
	return g
}

func (g *growth) bit(f feature) solver.Bit {
	bit, isKnown := g.bits[f]
	if !isKnown {
		bit = solver.Bit(len(g.features))
		g.bits[f] = bit
		g.features = append(g.features, f)
	}
	return bit
}

// predicate returns that of an operator, a count or the gains, at a state. For a path it is the value of the next round
// and all after it, and leaves out the operands at the state itself.
func (g *growth) predicate(n *term.Node, s logic.State) *solver.Predicate {
	if n.IsCount() { // it is the same in all states
		s = 0
	}
	key := nodeAt{int32(n.ID), s}
	if g.predicates[key] != nil {
		return g.predicates[key]
	}
	p := &solver.Predicate{Blocks: blocksOf(n.Rules), Lasting: n.Kind == term.Release}
	p.Build = func(body *solver.Body) qbf.Lit { return g.newRound(body).build(n, s) }
	if !g.isCTL[n.ID] && g.maxDepth >= 0 {
		p.MaxDepth = max(g.maxDepth, 1)
	}
	g.predicates[key] = p
	return p
}

// blocksOf returns a block for the team, and then one for its opponents, if they have anything to pick.
func blocksOf(rules round.Rules) (blocks []qbf.Quantifier) {
	hasPicks := func(side round.Rules) bool { return side.Demon.Budget > 0 || side.Angel.Budget > 0 }
	if hasPicks(rules.Side(true)) {
		blocks = append(blocks, qbf.Exists)
	}
	if hasPicks(rules.Side(false)) {
		blocks = append(blocks, qbf.Forall)
	}
	return blocks
}

// start returns the predicate that has the value of n at a state in the file's setting. At depth k + 1, a path has k
// rounds.
func (g *growth) start(n *term.Node, s logic.State) *solver.Predicate {
	build := func(body *solver.Body) qbf.Lit {
		r := g.newRound(body)
		if isPath(n) {
			return r.path(n, s, r.next.Recur)
		}
		return r.operandNode(n, s)
	}
	return &solver.Predicate{Lasting: n.Kind == term.Release, Build: build}
}

// enoughRounds returns the rounds at which a path has its value: its bound or its brDepth.
func (b *board) enoughRounds(n *term.Node) int {
	rounds := min(b.brDepth(n, b.Whole).Int(), solver.Forever)
	if n.Bound != term.Unbounded {
		return min(rounds, n.Bound)
	}
	return rounds
}
