package explicit

import (
	"slices"

	"sabot/logic"
)

// The rules of a round: who plays, and whether it is the round of a "now".
type rules struct {
	demon, angel logic.Player
	now          bool
}

// A pick is what one player turns in one round.
type pick struct {
	switches []int
	cost     logic.Cost
}

// moves returns, for each pick of the team, the position after each pick of its opponents.
func (e *Engine) moves(f *logic.Formula, p *position) [][]*position {
	q := f.Quantifier
	if q.Obstruct {
		return [][]*position{{p}} // the edges return
	}
	r := rules{q.Demon, q.Angel, f.Op == logic.Now}
	if moves, ok := p.moves[r]; ok {
		return moves
	}
	if allowance(r.angel, p.spent.angel) >= e.model.AbsentCost() && e.model.NumStates() > maxComplete {
		panic(abort{ErrTooBig})
	}
	var on, off []int
	for x := range e.switches {
		if p.on[x] == 1 {
			on = append(on, x)
		} else {
			off = append(off, x)
		}
	}
	cuts := e.picks(on, e.arena.CutCost, allowance(r.demon, p.spent.demon))
	adds := e.picks(off, e.arena.AddCost, allowance(r.angel, p.spent.angel))
	after := make(setting, len(p.on))
	if !r.now {
		cuts = slices.DeleteFunc(cuts, func(cut pick) bool {
			e.spend(0)
			return len(e.deadEnds(p.after(cut, pick{}, after))) > 0
		})
	}
	e.spend(8 * len(cuts) * len(adds))

	row := map[[2]int]int{} // by the picks of the team's members
	var moves [][]*position
	for c, cut := range cuts {
		for a, add := range adds {
			var team [2]int
			if r.demon.Side == logic.Team {
				team[0] = c
			}
			if r.angel.Side == logic.Team {
				team[1] = a
			}
			if _, ok := row[team]; !ok {
				e.spend(32)
				row[team], moves = len(moves), append(moves, nil)
			}
			moves[row[team]] = append(moves[row[team]], e.play(r, p, cut, add, after))
		}
	}
	p.moves[r] = moves
	return moves
}

// allowance is what a player may spend in the next round.
func allowance(player logic.Player, spent logic.Cost) logic.Cost {
	if player.HasTotal {
		return min(player.Budget, player.Total-spent)
	}
	return player.Budget
}

// play returns the position after both picks.
func (e *Engine) play(r rules, p *position, cut, add pick, scratch setting) *position {
	on, spent := p.after(cut, add, scratch), p.spent
	if r.demon.HasTotal {
		spent.demon += cut.cost
	}
	if r.angel.HasTotal {
		spent.angel += add.cost
	}
	if r.now {
		for _, s := range e.deadEnds(on) {
			on[e.index[e.arena.LoopArc(s).Own]] = 1
		}
	}
	return e.position(on, spent)
}

// after writes the setting that two picks leave.
func (p *position) after(cut, add pick, on setting) setting {
	copy(on, p.on)
	for _, x := range cut.switches {
		on[x] = 0
	}
	for _, x := range add.switches {
		on[x] = 1
	}
	return on
}

// deadEnds returns the states that have no arc.
func (e *Engine) deadEnds(on setting) (states []logic.State) {
	arcs := e.arcs // which are in the order of their sources
	for s := range logic.State(e.model.NumStates()) {
		leaves := false
		for ; len(arcs) > 0 && arcs[0].From == s; arcs = arcs[1:] {
			leaves = leaves || arcs[0].isThere(on)
		}
		if !leaves {
			states = append(states, s)
		}
	}
	return states
}

// picks returns every set of the switches that fits the budget, the empty one included.
func (e *Engine) picks(switches []int, price func(logic.Switch) logic.Cost, budget logic.Cost) []pick {
	picks, used := []pick{{}}, e.used
	for _, x := range switches {
		cost := price(e.switches[x])
		if cost > budget {
			continue
		}
		for _, smaller := range picks {
			if smaller.cost+cost <= budget {
				e.spend(100 + 8*len(smaller.switches))
				picks = append(picks, pick{append(slices.Clip(smaller.switches), x), smaller.cost + cost})
			}
		}
	}
	e.used = used // they are not kept
	return picks
}

// force returns the states from which one round of f ends in the goal: for some pick of the team, every pick of its
// opponents and every step, of which "now" has none. The dual is that the team cannot force the round to end outside
// the goal.
func (e *Engine) force(f *logic.Formula, p *position, goal func(*position) truth) truth {
	e.spend(0)
	q := f.Quantifier
	if q.Obstruct {
		in := goal(p)
		return e.where(func(s logic.State) bool {
			return e.obstructs(p, s, q.Demon.Budget, func(t logic.State) bool { return in[t] != q.Dual }) != q.Dual
		})
	}
	forced := make(truth, e.model.NumStates())
	wins := make(truth, len(forced))
	for _, replies := range e.moves(f, p) {
		for s := range wins {
			wins[s] = true
		}
		for _, next := range replies {
			in := goal(next)
			if f.Op == logic.Now {
				for s := range wins {
					wins[s] = wins[s] && in[s] != q.Dual
				}
				continue
			}
			for _, step := range next.arcs {
				wins[step.From] = wins[step.From] && in[step.To] != q.Dual
			}
		}
		for s := range wins {
			forced[s] = forced[s] || wins[s]
		}
	}
	return e.where(func(s logic.State) bool { return forced[s] != q.Dual })
}

// obstructs reports whether the demon can afford switches that leave s an arc, and only arcs into the goal. It takes
// the first arc that misses the goal, and tries each switch that would take it away.
func (e *Engine) obstructs(p *position, s logic.State, budget logic.Cost, goal func(logic.State) bool) bool {
	first, _ := slices.BinarySearchFunc(p.arcs, s, func(a *arc, s logic.State) int { return int(a.From - s) })
	end := first
	for end < len(p.arcs) && p.arcs[end].From == s {
		end++
	}
	var search func(left []*arc, budget logic.Cost) bool
	search = func(left []*arc, budget logic.Cost) bool {
		e.spend(0)
		stray := slices.IndexFunc(left, func(a *arc) bool { return !goal(a.To) })
		if stray < 0 {
			return len(left) > 0
		}
		return slices.ContainsFunc(left[stray].needs, func(x int) bool {
			cost := e.arena.CutCost(e.switches[x])
			needsIt := func(a *arc) bool { return slices.Contains(a.needs, x) }
			return cost <= budget && search(slices.DeleteFunc(slices.Clone(left), needsIt), budget-cost)
		})
	}
	return search(p.arcs[first:end], budget)
}
