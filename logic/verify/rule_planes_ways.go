package verify

import (
	"errors"
	"fmt"

	"sabot/logic"
	"sabot/logic/cert"
)

// For a formula that says that some path exists, call the states of its facts starts. Let each start from which a path
// leads choose the first arc of a shortest one, and so each state that a chosen arc leads to. A way is true if its arc
// is chosen; for any other formula, none is. From a start with a path, the chosen arcs lead to its end. They come ever
// nearer to it, so no link is chosen from both its ends. For "connected", the starts are the members, and the paths are
// those to the first of them: see connected.go. A bound on the steps plays no part in the choice: a start that has a
// path within it has a path.

// A way is the arc with an own switch from a state, as the first step of some formula's path.
type way struct {
	path *formula
	from logic.State
	via  *toggle
}

// isWay reports whether a literal says that a way is true.
func (r *refutation) isWay(n cert.Literal) bool { return int(n) > len(r.switches)+len(r.facts) }

func (r *refutation) way(n cert.Literal) way {
	from := r.lemma.source.Refutation.Ways[int(n)-len(r.switches)-len(r.facts)-1]
	return way{r.subformulas[from.Formula], r.states[from.State], r.literal(from.Via).toggle}
}

// checkCut checks that with all the literals false, no chosen arcs lead from the fact's state to an end.
func (r *refutation) checkCut(row cert.Row) (*inequality, error) {
	f := r.fact(row.Fact)
	if !f.saysPathExists() || r.model.Gates() != nil {
		return nil, errors.New("it needs the fact that a path exists")
	}
	return r.checkReachesNoEnd(row, f.state, func(s logic.State) (blocksPath, isNoEnd bool) {
		return r.operands(f.game, true, s)
	})
}

// checkCutBetweenMembers is checkCut for a fact that some members are connected. The row has two of them. The first
// member is no later than the row's second, and the chosen arcs would lead to it from the row's first.
func (r *refutation) checkCutBetweenMembers(row cert.Row) (*inequality, error) {
	f := r.fact(row.Fact)
	members := r.statesOf(row)
	r.deny(row.Literals...)
	if !f.value || len(members) != 2 || !r.holds(f.left, true, members[0]) || !r.holds(f.left, true, members[1]) {
		return nil, errors.New("it needs the fact that some members are connected, and two of them")
	}
	return r.checkReachesNoEnd(row, members[0], func(s logic.State) (blocksPath, isNoEnd bool) {
		return false, cert.Turn(s) > cert.Turn(members[1]) || r.holds(f.left, false, s)
	})
}

// checkReachesNoEnd follows from a state all the arcs that may be there and chosen, with a row's literals false.
func (r *refutation) checkReachesNoEnd(
	row cert.Row, start logic.State, status func(logic.State) (blocksPath, isNoEnd bool),
) (*inequality, error) {
	r.deny(row.Literals...)
	path := r.fact(row.Fact).formula
	unchosen := map[way]bool{}
	for _, n := range row.Literals {
		if r.isWay(n) {
			unchosen[r.way(n)] = true
		}
	}
	w := newWalk(start)
	for s := range w.all() {
		blocksPath, isNoEnd := status(s)
		if !isNoEnd {
			return nil, fmt.Errorf("a path may end at %q", r.model.Name(s))
		}
		if blocksPath {
			continue
		}
		for _, a := range r.out(s).arcs {
			if r.mayHave(a) && !unchosen[way{path, s, a.own()}] {
				w.visit(a.to)
			}
		}
		for t := range r.unnamedTargets(s) {
			w.visit(t)
		}
	}
	return clauseOf(row), nil
}

// checkLink checks that two ways are the two directions of a switch. At most one of them is true, and only if the
// switch is on. So of "not there", "not back" and "on", at least two are true.
func (r *refutation) checkLink(row cert.Row) (*inequality, error) {
	there, back, on := row.Literals[0], row.Literals[1], row.Literals[2]
	hasShape := r.isWay(there) && r.isWay(back) && r.isSwitch(on)
	if !hasShape || !areBothDirections(r.way(there), r.way(back), r.literal(on)) {
		return nil, errors.New("it needs two ways along one switch, and then that switch")
	}
	return atLeast(2, 0, []cert.Literal{-there, -back, on}, one), nil
}

func areBothDirections(there, back way, on literal) bool {
	return there.path == back.path && there.via == back.via && there.from != back.from && on == there.via.on()
}
