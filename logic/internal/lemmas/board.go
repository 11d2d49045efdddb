package lemmas

import (
	"iter"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// A Pair is an ordered pair of states, with what is known of it.
type Pair struct {
	logic.Edge
	Fixed   bool // no play changes it
	assumed bool // to be present or not, if the epoch is the board's
	epoch   int
}

// A Literal says that a pair is present or absent. As a wish, it asks for that.
type Literal struct {
	*Pair
	Present bool
}

// Not returns the opposite literal.
func (l Literal) Not() Literal { return Literal{l.Pair, !l.Present} }

// Present returns the literal that says so, or the wish to add the pair.
func (p *Pair) Present() Literal { return Literal{p, true} }

// Missing returns the literal that says so, or the wish to cut the pair.
func (p *Pair) Missing() Literal { return Literal{p, false} }

// A board is a set of serial models: those that play can reach and that fit an assumption.
type board struct {
	Model   *logic.Model
	Name    func(logic.State) string // in errors
	most    Budgets                  // the largest for lasting changes
	targets []logic.State            // if not nil, the only states to which an unlisted pair can lead
	rows    [][]Pair
	named   []*Pair // the proof's edges

	assumption
	epochs int
}

type assumption struct {
	epoch   int  // tells it from all others
	exact   bool // what it does not mention is as in the file, so the board is one model
	severed bool // it is no real model: see Sever
}

// dense reports whether some angel can add all the unlisted pairs.
func (b *board) dense() bool { return b.Model.AbsentCost() <= b.most.Angel && b.targets == nil }

// Row returns the pairs that leave s and could ever be edges, by target.
func (b *board) Row(s logic.State) []Pair {
	if b.rows[s] == nil {
		b.rows[s] = b.makeRow(s)
	}
	return b.rows[s]
}

func (b *board) makeRow(s logic.State) []Pair {
	edges := b.Model.Out(s)
	if b.dense() {
		edges = make([]logic.Edge, b.Model.NumStates())
		for t := range edges {
			edges[t] = b.Model.Edge(logic.Pair{From: s, To: logic.State(t)})
		}
	}
	for _, t := range b.targets {
		if i, listed := slices.BinarySearchFunc(edges, t, func(e logic.Edge, t logic.State) int { return int(e.To - t) }); !listed {
			edges = slices.Insert(slices.Clip(edges), i, b.Model.Edge(logic.Pair{From: s, To: t}))
		}
	}
	row := make([]Pair, len(edges))
	for i, e := range edges {
		row[i].Edge = e
		row[i].Fixed = len(edges) == 1 || !b.most.Afford(Literal{&row[i], e.Absent})
	}
	return row
}

// Out visits the pairs of a Row.
func (b *board) Out(s logic.State) iter.Seq[*Pair] {
	return func(yield func(*Pair) bool) {
		for i, row := 0, b.Row(s); i < len(row) && yield(&row[i]); i++ {
		}
	}
}

// Pair returns the pair from s to t. One that can never be an edge costs Inf.
func (b *board) Pair(s, t logic.State) *Pair {
	row := b.Row(s)
	if i, ok := slices.BinarySearchFunc(row, t, func(p Pair, t logic.State) int { return int(p.To - t) }); ok {
		return &row[i]
	}
	return &Pair{Edge: logic.Edge{From: s, To: t, Cost: logic.Inf, Absent: true}, Fixed: true}
}

// Literals visits the literals of a cube.
func (b *board) Literals(cube cert.Cube) iter.Seq[Literal] {
	return func(yield func(Literal) bool) {
		for edge, present := range cube.All() {
			if !yield(Literal{b.named[edge], present}) {
				return
			}
		}
	}
}

// forget starts an assumption that says nothing.
func (b *board) forget() {
	b.epochs++
	b.assumption = assumption{epoch: b.epochs}
}

func (b *board) suppose(l Literal) { l.epoch, l.assumed = b.epoch, l.Present }

// Sure reports whether a literal holds in every model of the board.
func (b *board) Sure(l Literal) bool {
	if l.epoch == b.epoch {
		return l.assumed == l.Present
	}
	return (l.Fixed || b.exact) && l.Absent != l.Present
}

// Has reports whether a pair is surely an edge.
func (b *board) Has(p *Pair) bool { return b.Sure(p.Present()) }

// MayHave reports whether a pair is not surely absent.
func (b *board) MayHave(p *Pair) bool { return !b.Sure(p.Missing()) }

// Fits reports whether all the literals of a cube are sure.
func (b *board) Fits(cube cert.Cube) bool {
	for l := range b.Literals(cube) {
		if !b.Sure(l) {
			return false
		}
	}
	return true
}

// AtRisk returns the most that can be missing of a margin's edges, given another margin, which may be nil.
func (b *board) AtRisk(m, given *Margin) (cost logic.Cost) {
	if given != nil {
		cost = given.Slack
	}
	for e := range m.Edges {
		if !b.Has(e) && (given == nil || !given.Edges[e]) {
			cost = cost.Plus(e.Cost)
		}
	}
	return cost
}
