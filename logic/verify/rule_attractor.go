package verify

import (
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// checkAttractor checks the team's strategy for reaching an outcome. At the traveller's state, add the way down if it is
// missing, and cut the arcs that leave the region. If there was nothing of that to do, cut one arc that does not go down.
//
// A round that changes nothing goes down a rank, and each state has only so many changes to make. No switch serves two
// arcs, so what is done at one state leaves the others as the cube says. But the cube itself does not last, so the
// operands must not depend on it.
func (c *checker) checkAttractor(l *lemma) error {
	if c.arena.HasLinks() || c.arena.HasShared() {
		return errors.New("an attractor needs a model without links and shared switches")
	}
	c.assume("", nil)
	plans, err := c.openPlans(l, true, false)
	if err != nil {
		return err
	}
	c.assume(l.cube, nil)
	region := c.newRanking(l, byRank)
	var top, detours int64
	var cost amounts
	err = c.checkEach(plans, func(p *plan) error {
		w, err := region.workAt(p)
		top = max(top, int64(p.rank))
		detours = min(detours+int64(w.changes)*int64(w.climb+1), cert.Eventually)
		cost = amounts{cost[demon].Plus(w.cost[demon]), cost[angel].Plus(w.cost[angel])}
		return err
	})
	rounds := min(top+detours, cert.Eventually)
	switch {
	case err != nil:
		return err
	case l.level < rounds:
		return fmt.Errorf("the attractor may take %d rounds", rounds)
	case cost[demon] > l.left[demon] || cost[angel] > l.left[angel]:
		return errors.New("its changes cost more than is left")
	}
	return nil
}

// work is what the team may have to do at one state of an attractor.
type work struct {
	changes int
	climb   int // the most ranks that the traveller can go up in a round with a change
	cost    amounts
	exits   logic.Cost // of the cuts that must be made at once
}

func (w *work) cut(count int, cost logic.Cost, height, rank int) {
	w.changes += count
	w.cost[demon] = w.cost[demon].Plus(cost)
	if height == outside {
		w.exits = w.exits.Plus(cost)
	} else {
		w.climb = max(w.climb, height-rank)
	}
}

func (r *ranking) workAt(p *plan) (w work, err error) {
	team, opponents := r.lemma.budgets()
	foothold := false // an arc that makes the first cuts legal
	for _, a := range r.row(p.state).arcs {
		x, height := a.needs[0], r.height(a.to)
		foothold = foothold || height != outside && r.has(a)
		switch {
		case height < p.rank, !r.mayHave(a) && !opponents.afford(x.on()):
		case !team.afford(x.off()) || opponents.afford(x.on()):
			return w, fmt.Errorf("the edge to %q neither goes down nor can be cut for good", r.model.Name(a.to))
		default:
			w.cut(1, x.costs[demon], height, p.rank)
		}
	}
	unnamed := r.unnamedFrom(p.state, p.rank)
	if unnamed > 0 {
		if r.model.AbsentCost() > team[demon] || r.model.AbsentCost() <= opponents[angel] {
			return w, errors.New("an unlisted pair neither goes down nor can be cut for good")
		}
		exits := r.unnamedFrom(p.state, outside)
		w.cut(exits, r.unnamedCost(exits), outside, p.rank)
		if unnamed > exits {
			highest := slices.IndexFunc(r.sorted, func(q *plan) bool { return !r.isNamed(p.state, q.state) })
			w.cut(unnamed-exits, r.unnamedCost(unnamed-exits), r.sorted[highest].rank, p.rank)
		}
	}
	way := r.arcOf(p.state, p.way)
	switch {
	case w.changes == 0:
	case w.exits > team[demon]:
		return w, errors.New("the edges that leave the region are over the budget")
	case way == nil || r.height(way.to) >= p.rank:
		return w, errors.New("there is no way down")
	case r.has(*way):
	case team.afford(p.way.on()) && foothold:
		w.changes++
		w.cost[angel] = p.way.costs[angel]
	default:
		return w, errors.New("the cuts may leave no edge")
	}
	return w, nil
}
