package crosscheck

import (
	"fmt"
	"math/rand/v2"

	"sabot/logic"
)

// A gadget is a game of four states whose verdict changes if one player moves before the other. Random games are
// hardly ever so, which is why these are drawn by design.
type gadget struct {
	firm, cuttable, absent []logic.Pair
	formula                string // with the angel's budget and then the demon's; q holds in state 0, and p in 3
}

const gadgetStates = 4

func gadgets() []gadget {
	pairs := func(ends ...logic.State) (pairs []logic.Pair) {
		for i := 0; i < len(ends); i += 2 {
			pairs = append(pairs, logic.Pair{From: ends[i], To: ends[i+1]})
		}
		return pairs
	}
	loops := pairs(0, 0, 1, 1, 2, 2, 3, 3)
	// Matching pennies: the angel completes one of two routes, and the demon breaks one. Who moves second wins.
	first := pairs(0, 1, 0, 2)
	second := pairs(1, 3, 2, 3)
	return []gadget{
		{loops, first, second, "<angel %v vs demon %v> X (!q | EX EX p)"},
		{loops, first, second, "<demon %[2]v vs angel %[1]v> X !(q & EX EX p)"},
		// A last edge cannot be cut in the round in which the angel adds another.
		{loops[1:], first[:1], pairs(0, 3), "<angel %v, demon %v> X p"},
	}
}

// simultaneous draws the gadget whose lap it is, with random prices and a random order of states.
func simultaneous(r *rand.Rand, lap int) (*logic.Model, *logic.Formula) {
	order := r.Perm(gadgetStates)
	at := func(s logic.State) logic.State { return logic.State(order[s]) }
	all := gadgets()
	g := all[lap%len(all)]
	add := logic.Cost(1+r.IntN(3)) * logic.Unit
	cut := logic.Cost(1+r.IntN(3)) * logic.Unit
	dear := add + cut // more than either budget
	parts := logic.Parts{
		Names:      []string{"s0", "s1", "s2", "s3"},
		Atoms:      map[string][]logic.State{"q": {at(0)}, "p": {at(3)}},
		Initial:    at(0),
		AbsentCost: dear,
	}
	list := func(pairs []logic.Pair, cost logic.Cost, absent bool) {
		for _, p := range pairs {
			parts.Edges = append(parts.Edges, logic.Edge{From: at(p.From), To: at(p.To), Cost: cost, Absent: absent})
		}
	}
	list(g.firm, dear, false)
	list(g.cuttable, cut, false)
	list(g.absent, add, true)
	m, _ := logic.NewModel(parts)
	return m, logic.MustParse(fmt.Sprintf(g.formula, add, cut))
}
