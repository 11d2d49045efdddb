package verify

import "sabot/logic"

// overdrawn reports whether the clauses' shares show that no move of the team meets them all. This is the weak duality
// of flows and cuts. Each clause with a share needs a cut, and each cut costs at least the shares of the clauses that it
// meets. So a move that meets them all costs at least all the shares.
func overdrawn(moves *choice, shares []logic.Cost) bool {
	type load struct {
		shares logic.Cost
		last   *clause // a cut may stand in it twice
	}
	loads, total := map[*toggle]load{}, logic.Cost(0)
	for i, share := range shares {
		cl := &moves.clauses[i]
		if share == 0 || !cl.onlyPicks() {
			continue
		}
		for _, cut := range cl.picks {
			before := loads[cut.toggle]
			if before.last == cl {
				continue
			}
			if cut.player != demon || before.shares.Plus(share) > cut.cost() {
				return false
			}
			loads[cut.toggle] = load{before.shares + share, cl}
		}
		total = total.Plus(share)
	}
	return total > moves.budgets[demon]
}
