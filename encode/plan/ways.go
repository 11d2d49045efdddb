package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/logic/cert"
)

// When the angel must join many states to the ends by links, half of each link of a ring meets every cut, at about half
// the cost of a tree. But paths to the ends need each link in one direction only. So each direction gets a variable, the
// two add up to at most the link's, and the cuts count directions: this is the bidirected relaxation of Steiner trees.

// maxWays bounds the directions that get variables.
const maxWays = 200_000

// An orientation is a reach whose links are blocked unless their directions are chosen.
type orientation struct {
	reach
	pairs [][3]ilp.Lit // two directions, and that their link is on
	tied  []bool       // by pair: the solver has its row
}

// orient gives the reach its orientation, if it gains by one. It must be called before there is a solver.
func (r *reach) orient() {
	if r.part.goal.blocked || r.part.goal.bound != unbounded || !r.player.angel || len(r.all) < 2 || len(r.links) > maxWays {
		return
	}
	o := &orientation{reach: *r}
	o.blockers = slices.Clone(r.blockers)
	direction := func(i int32) ilp.Lit {
		l := r.links[i]
		way := r.newVariable(fact{goal: r.part.goal, state: r.nodes[l.from].state, via: l.own}).Lit()
		o.blockersOf(i)[0] = way.Not()
		return way
	}
	first := map[ilp.Var]int32{}
	for i, l := range r.links {
		if j, seen := first[l.own]; seen {
			o.pairs = append(o.pairs, [...]ilp.Lit{direction(j), direction(int32(i)), r.off(l.own).Not()})
		} else if r.costs[l.own] > 0 {
			first[l.own] = int32(i)
		}
	}
	if o.pairs != nil {
		r.oriented, o.tied = o, make([]bool, len(o.pairs))
	}
}

// cutThinCuts cuts off a point that chooses too little of the directions across a cut. The rows that tie the directions
// to their links follow as the cuts mention them.
func (o *orientation) cutThinCuts(point ilp.Point, facts []ilp.Var) bool {
	found := o.reach.cutThinCuts(point, facts, cert.CutRow)
	for i, lits := range o.pairs {
		if !o.tied[i] && (o.solver.Active(lits[0].Var()) || o.solver.Active(lits[1].Var())) {
			row := &ilp.Row{Bound: 2, Why: &reason{kind: cert.LinkRow, lits: lits[:]}}
			row.Add(lits[0].Not(), 1)
			row.Add(lits[1].Not(), 1)
			row.Add(lits[2], 1)
			o.solver.Require(row)
			o.tied[i] = true
		}
	}
	return found
}
