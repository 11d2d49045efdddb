package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic/cert"
)

// When the angel must join many states to the ends by links, half of each link of a ring meets every cut, at about half
// the cost of a tree. But paths to the ends need each link in one direction only. So each direction gets a variable,
// the two add up to at most the link's, and the cuts count directions: this is the bidirected relaxation of Steiner
// trees.

// maxWays bounds the directions that get variables. Certificates call such a variable a way.
const maxWays = 200_000

// An orientation is a reach whose links are blocked unless their directions are chosen.
type orientation struct {
	reach
	pairs [][3]ilp.Lit // two directions, and that their link is on
	tied  []*ilp.Row   // by pair: its row, if the solver has it
}

// orient gives the reach its orientation, if it gains by one with paths from so many states. It must be called before
// there is a solver.
func (r *reach) orient(sources int) {
	if !r.joinsMany(sources) || r.isBounded() || len(r.hops) > maxWays {
		return
	}
	o := &orientation{reach: *r}
	o.blockers = slices.Clone(r.blockers)
	newWay := func(i int32) ilp.Lit {
		h := r.hops[i]
		way := r.newVariable(fact{goal: r.part.goal, state: r.nodes[h.from].state, via: h.own}).Lit()
		o.blockersOf(i)[0] = way.Not() // in place of the hop's own switch
		return way
	}
	first := map[ilp.Var]int32{} // by switch
	for i, h := range r.hops {
		opposite, seen := first[h.own]
		if seen {
			o.pairs = append(o.pairs, [...]ilp.Lit{newWay(opposite), newWay(int32(i)), r.off(h.own).Not()})
		} else if r.costs[h.own] > 0 {
			first[h.own] = int32(i)
		}
	}
	if o.pairs != nil {
		o.tied = make([]*ilp.Row, len(o.pairs))
		r.oriented = o
		r.orientations = append(r.orientations, o)
	}
}

func (r *reach) joinsMany(sources int) bool { return r.player.angel && !r.blocked && sources >= 2 }

// cutThinCuts cuts off a point that chooses too little of the directions across a cut.
func (o *orientation) cutThinCuts(point ilp.Point, facts []ilp.Var) bool {
	found := o.reach.cutThinCuts(point, facts, cert.CutRow)
	o.tie()
	return found
}

// tie gives the solver the rows that tie the directions to their links, as the cuts mention them.
func (o *orientation) tie() {
	for i, lits := range o.pairs {
		if o.solver.Active(lits[0].Var()) || o.solver.Active(lits[1].Var()) {
			o.tiePair(i)
		}
	}
}

// tieAll gives the solver all those rows at once.
func (o *orientation) tieAll() {
	for i := range o.pairs {
		o.tiePair(i)
	}
	o.solver.Propagate()
}

func (o *orientation) tiePair(i int) {
	if o.tied[i] != nil {
		return
	}
	lits := o.pairs[i][:]
	row := &ilp.Row{Bound: 2, Why: &reason{kind: cert.LinkRow, lits: lits}}
	row.Add(lits[0].Not(), 1)
	row.Add(lits[1].Not(), 1)
	row.Add(lits[2], 1)
	o.solver.Require(row)
	o.tied[i] = row
}

// oppositeOf returns the other direction of a way's link. The two are numbered one after the other.
func (o *orientation) oppositeOf(way ilp.Var) ilp.Var {
	first := o.pairs[0][0].Var()
	return first + ((way - first) ^ 1)
}

// appendCharges appends the multiples by which each link pays for the dearer of its ways. All must be tied. The
// orientation may be nil.
func (o *orientation) appendCharges(sum []ilp.Multiple, paid []int64) []ilp.Multiple {
	if o == nil {
		return sum
	}
	for i, lits := range o.pairs {
		charge := max(paid[lits[0].Var()], paid[lits[1].Var()])
		if charge > 0 {
			sum = append(sum, ilp.Multiple{Row: o.tied[i], Factor: charge})
		}
	}
	return sum
}
