package strategy

import (
	"slices"

	"sabot/logic"
)

// obstruct returns cuts within a budget that block each arc from s to an unwanted state and spare another, if there are any.
func (b *playfield) obstruct(s logic.State, budget logic.Cost, unwanted func(logic.State) bool) ([]literal, bool) {
	h := hittingSet{playfield: b}
	var own []literal
	for a := range b.arcs(s) {
		if unwanted(a.To) {
			h.unwanted, own = append(h.unwanted, a), append(own, off(a.Own))
		} else {
			h.others = append(h.others, a)
		}
	}
	switch {
	case len(h.others) == 0:
		return nil, false
	case b.cost(own).Demon <= budget:
		return own, true
	case !b.arena.HasShared():
		return nil, false
	}
	h.users, h.barred = map[logic.Switch]int{}, map[logic.Switch]bool{}
	for _, a := range slices.Concat(h.unwanted, h.others) {
		for _, x := range a.Shared {
			h.users[x]++
		}
	}
	found := h.extend(h.unwanted, budget)
	return h.cuts, found
}

// A hittingSet is a search for a switch of each unwanted arc. It branches only on those that several arcs need.
type hittingSet struct {
	*playfield
	unwanted, others []logic.Arc
	users            map[logic.Switch]int
	barred           map[logic.Switch]bool // all the sets with it have been tried
	cuts             []literal
}

func (h *hittingSet) extend(arcs []logic.Arc, budget logic.Cost) bool {
	if budget < 0 || !slices.ContainsFunc(h.others, func(a logic.Arc) bool { return !isCut(a, h.cuts) }) {
		return false
	}
	i := slices.IndexFunc(arcs, func(a logic.Arc) bool { return !isCut(a, h.cuts) })
	if i < 0 {
		return true
	}
	try := func(x logic.Switch) bool {
		h.cuts = append(h.cuts, off(x))
		if h.extend(arcs[i+1:], budget-h.arena.CutCost(x)) {
			return true
		}
		h.cuts = h.cuts[:len(h.cuts)-1]
		return false
	}
	private := arcs[i].Own
	for _, x := range arcs[i].Shared {
		switch {
		case h.users[x] == 1 && h.arena.CutCost(x) < h.arena.CutCost(private):
			private = x
		case h.users[x] == 1, h.barred[x]:
		case try(x):
			return true
		default:
			h.barred[x] = true
			defer delete(h.barred, x)
		}
	}
	return try(private)
}
