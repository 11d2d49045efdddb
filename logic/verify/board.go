package verify

import (
	"slices"

	"sabot/logic"
)

// A pair is an ordered pair of states, with what is known of it.
type pair struct {
	logic.Edge
	fixed   bool // no play changes it
	severed bool // supposed absent even if fixed, for the sake of an argument
	assumed knowledge
}

type knowledge uint8

const (
	unknown knowledge = iota
	present
	absent
)

// A literal says that a pair is present or absent. As a wish, it asks for that.
type literal struct {
	*pair
	present bool
}

func (l literal) not() literal { return literal{l.pair, !l.present} }

func knowledgeOf(isPresent bool) knowledge {
	if isPresent {
		return present
	}
	return absent
}

// A board is the set of serial models that play can reach and that fit an assumed cube.
type board struct {
	model   *logic.Model
	most    players // the largest budgets for lasting changes
	rows    [][]pair
	assumed []literal
	inFile  bool // the position is the model itself
}

// dense reports whether some angel can add the unlisted pairs.
func (b *board) dense() bool { return b.model.AbsentCost() <= b.most.angel }

// row returns the pairs that leave s and could ever be edges, by target.
func (b *board) row(s logic.State) []pair {
	if b.rows[s] != nil {
		return b.rows[s]
	}
	edges := b.model.Out(s)
	if b.dense() {
		edges = make([]logic.Edge, b.model.NumStates())
		for t := range edges {
			edges[t] = b.model.Edge(logic.Pair{From: s, To: logic.State(t)})
		}
	}
	row := make([]pair, len(edges))
	for i, e := range edges {
		row[i] = pair{Edge: e, fixed: len(edges) == 1 || !b.most.afford(literal{&pair{Edge: e}, e.Absent})}
	}
	b.rows[s] = row
	return row
}

// pair returns the pair from s to t.
func (b *board) pair(s, t logic.State) *pair {
	row := b.row(s)
	if i, ok := slices.BinarySearchFunc(row, t, func(p pair, t logic.State) int { return int(p.To - t) }); ok {
		return &row[i]
	}
	return &pair{Edge: logic.Edge{From: s, To: t, Cost: logic.Inf, Absent: true}, fixed: true}
}

func (b *board) assume(cube []literal) {
	for _, l := range b.assumed {
		l.assumed = unknown
	}
	for _, l := range cube {
		l.assumed = knowledgeOf(l.present)
	}
	b.assumed = cube
}

// sure reports whether a literal holds in every model of the board.
func (b *board) sure(l literal) bool {
	if l.severed {
		return !l.present
	}
	if l.fixed || b.inFile {
		return l.Absent != l.present
	}
	return l.assumed == knowledgeOf(l.present)
}

func (b *board) surelyPresent(p *pair) bool { return b.sure(literal{p, true}) }
func (b *board) maybePresent(p *pair) bool  { return !b.sure(literal{p, false}) }

func (b *board) fits(cube []literal) bool {
	return !slices.ContainsFunc(cube, func(l literal) bool { return !b.sure(l) })
}

// players are the budgets of one side: the team, or its opponents.
type players struct{ demon, angel logic.Cost }

// afford reports whether the side can make a wish.
func (p players) afford(wish literal) bool {
	_, ok := p.pay(wish)
	return ok
}

// pay returns what is left after a wish, and whether that is anything at all.
func (p players) pay(wish literal) (players, bool) {
	purse := &p.demon
	if wish.present {
		purse = &p.angel
	}
	if wish.Cost > *purse {
		return p, false
	}
	*purse -= wish.Cost
	return p, true
}

func (p players) canCut(e *pair) bool { return e.Cost <= p.demon }
func (p players) canAdd(e *pair) bool { return e.Cost <= p.angel }
