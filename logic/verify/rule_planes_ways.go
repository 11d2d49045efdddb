package verify

import (
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// For a formula that says that some path exists, let each state from which one leads choose the first arc of a shortest
// one. A way is true if its arc is chosen; for any other formula, none is. From a state with a path, the chosen arcs lead
// to its end. They come ever nearer to it, so no link is chosen from both its ends.

type way struct {
	path *formula
	from logic.State
	via  *toggle
}

// way returns the way of a literal, which must not be negated.
func (r *refutation) way(n cert.Literal) (w way, ok bool) {
	i := int(n) - len(r.switches) - len(r.facts) - 1
	if i < 0 {
		return way{}, false
	}
	from := r.lemma.source.Refutation.Ways[i]
	return way{r.subformulas[from.Formula], r.states[from.State], r.literal(from.Via).toggle}, true
}

// saysPathExists reports whether a fact is an EF or an EU, or the failure of an AG, an AR or an AW.
func saysPathExists(f fact) bool {
	return f.game != nil && f.game.budget == amounts{} && !isOneRound(f.Op) && f.value == f.Quantifier.Dual && !f.game.lasts(false)
}

// checkCut checks that with all the literals false, no chosen arcs lead from the fact's state to an end.
func (r *refutation) checkCut(row cert.Row) (*inequality, error) {
	f := r.fact(row.Fact)
	if !saysPathExists(f) || f.Bounded || r.model.Gates() != nil {
		return nil, errors.New("it needs the fact that a path of any length exists")
	}
	r.deny(row.Literals...)
	unchosen := map[way]bool{}
	for _, n := range row.Literals {
		if w, isWay := r.way(n); isWay {
			unchosen[w] = true
		}
	}
	reached, queue := map[logic.State]bool{}, []logic.State{}
	visit := func(s logic.State) {
		if !reached[s] {
			reached[s], queue = true, append(queue, s)
		}
	}
	for visit(f.state); len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		stops, isNoEnd := r.operands(f.game, true, s)
		if !isNoEnd {
			return nil, fmt.Errorf("a path may end at %q", r.model.Name(s))
		}
		if stops {
			continue
		}
		for _, a := range r.row(s).arcs {
			if r.mayHave(a) && !unchosen[way{f.formula, s, a.needs[0]}] {
				visit(a.to)
			}
		}
		for t := range r.unnamedTargets(s) {
			visit(t)
		}
	}
	return atLeast(1, row.Fact, row.Literals, one), nil
}

// checkLink checks that two ways are the two directions of a switch. At most one is true, and only if the switch is on.
func (r *refutation) checkLink(row cert.Row) (*inequality, error) {
	there, isWay := r.way(row.Literals[0])
	back, isAlsoWay := r.way(row.Literals[1])
	on := row.Literals[2]
	if !isWay || !isAlsoWay || !r.isSwitch(on) || r.literal(on) != there.via.on() || back != (way{there.path, back.from, there.via}) || back == there {
		return nil, errors.New("it needs two ways along one switch, and then that switch")
	}
	return atLeast(2, 0, slices.Concat(negations(row.Literals[:2]), row.Literals[2:]), one), nil
}

func negations(literals []cert.Literal) []cert.Literal {
	return each(literals, func(n cert.Literal) cert.Literal { return -n })
}
