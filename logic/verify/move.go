package verify

import (
	"fmt"
	"slices"

	"sabot/logic"
)

// The winner's moves are lists of wishes, so that they mean something in every position of a domain: a wish is a pick if
// the switch is the other way before the round, and is dropped otherwise. So a move costs at most its wishes.

// wish makes a move the current one, and returns what it costs.
func (b *domain) wish(move []literal) (cost amounts) {
	b.move++
	for _, l := range move {
		l.wishedIn[l.player] = b.move
		cost[l.player] = cost[l.player].Plus(l.cost())
	}
	return cost
}

// wished reports whether the current move has a wish.
func (b *domain) wished(l literal) bool { return l.wishedIn[l.player] == b.move }

// isCut reports whether the current move takes a switch that an arc needs.
func (b *domain) isCut(a arc) bool {
	return slices.ContainsFunc(a.needs, func(x *toggle) bool { return b.wished(x.off()) })
}

// play makes a move of a lemma's winner the current one, checks that it is legal, and returns what it costs.
func (b *domain) play(l *lemma, move []literal) (amounts, error) {
	cost := b.wish(move)
	budgets, _ := l.budgets()
	for p, picks := range [...]string{demon: "cuts", angel: "additions"} {
		if cost[p] > budgets[p] {
			return cost, fmt.Errorf("the %s cost %v, which is over the budget of %v", picks, cost[p], budgets[p])
		}
	}
	for _, wish := range move {
		if wish.player == angel || l.game.Op == logic.Now {
			continue
		}
		for s := range b.sources(wish.id) {
			if !b.keepsAnArc(s) {
				return cost, fmt.Errorf("the cuts must leave %q one of its edges", b.model.Name(s))
			}
		}
	}
	return cost, nil
}

// keepsAnArc reports whether the current move spares an arc that s surely has, or all that it may have.
func (b *domain) keepsAnArc(s logic.State) bool {
	r := b.row(s)
	if r.checkedIn == b.move {
		return true
	}
	untouched := true
	for _, a := range r.arcs {
		if b.has(a) && !b.isCut(a) {
			r.checkedIn = b.move
			return true
		}
		untouched = untouched && !(b.mayHave(a) && b.isCut(a))
	}
	return untouched
}
