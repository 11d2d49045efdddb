package verify

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"sabot/logic"
)

// openPlans checks that a region's lemma has the outcome that its rule shows, and that the operands allow it throughout.
// It returns the plans of the states where they do not decide it.
func (c *checker) openPlans(l *lemma, wins, lasts bool) ([]*plan, error) {
	if l.wins != wins || l.game.lasts(wins) != lasts {
		return nil, fmt.Errorf("the rule %q does not show that", l.rule)
	}
	var open []*plan
	for i := range l.plans {
		p := &l.plans[i]
		decide, allow := c.operands(l.game, wins, p.state)
		if !allow {
			return nil, fmt.Errorf("the operands rule out %q", c.model.Name(p.state))
		}
		if !decide {
			p.open, open = true, append(open, p)
		}
	}
	return open, nil
}

// checkEach returns the first error of a check, with the state that it is about.
func (b *domain) checkEach(plans []*plan, check func(*plan) error) error {
	for _, p := range plans {
		err := check(p)
		if err != nil {
			return fmt.Errorf("at %q, %w", b.model.Name(p.state), err)
		}
	}
	return nil
}

var (
	errBrokenCube  = errors.New("play in the region can break its cube")
	errUnnamedExit = errors.New("the traveller may leave the region by an unlisted pair")
)

func (b *domain) leavesFor(t logic.State) error {
	return fmt.Errorf("the traveller may leave the region for %q", b.model.Name(t))
}

// checkCubeLasts checks that the loser cannot make a literal of the cube false.
func (b *domain) checkCubeLasts(l *lemma) error {
	_, loser := l.budgets()
	for needed := range b.literals(l.cube) {
		if !needed.fixed && loser.afford(needed.not()) {
			return errBrokenCube
		}
	}
	return nil
}

// restores reports whether the opponents of a team that loses can turn on all that an arc lacks, in any round and without
// breaking the cube. An angel with a total cannot be counted on for ever.
func (b *domain) restores(l *lemma, a arc) bool {
	var cost logic.Cost
	for _, x := range a.needs {
		if !b.sure(x.on()) {
			cost = cost.Plus(x.costs[angel])
		}
	}
	opponents, _ := l.budgets()
	return cost == 0 || cost <= opponents[angel] && l.game.total[angel] == logic.Inf && b.mayHave(a)
}

// isFirm reports whether an arc can be there after any move of a team that loses, for as long as the cube holds.
func (b *domain) isFirm(l *lemma, a arc) bool {
	_, team := l.budgets()
	cuttable := func(x *toggle) bool { return !x.fixed && team.afford(x.off()) }
	return !slices.ContainsFunc(a.needs, cuttable) && b.restores(l, a)
}

// outside is the height of the states that are not in a region.
const outside = math.MaxInt

// A ranking gives each state a height, and says how high the unnamed arcs lead without going through them all.
type ranking struct {
	*domain
	lemma    *lemma
	heightOf func(*plan) int
	sorted   []*plan // highest first; only if there can be unnamed arcs
}

func (b *domain) newRanking(l *lemma, height func(*plan) int) *ranking {
	r := &ranking{domain: b, lemma: l, heightOf: height}
	if b.dense {
		for i := range l.plans {
			r.sorted = append(r.sorted, &l.plans[i])
		}
		slices.SortFunc(r.sorted, func(p, q *plan) int { return cmp.Compare(height(q), height(p)) })
	}
	return r
}

func byRank(p *plan) int { return p.rank }

func (r *ranking) height(s logic.State) int {
	p := r.lemma.region[s]
	if p == nil {
		return outside
	}
	return r.heightOf(p)
}

// unnamedFrom returns how many unnamed arcs may lead from s to a height or above it.
func (r *ranking) unnamedFrom(s logic.State, height int) int {
	inside := sort.Search(len(r.sorted), func(i int) bool { return r.heightOf(r.sorted[i]) < height })
	size := inside + r.model.NumStates() - len(r.lemma.plans)
	return r.countUnnamed(s, size, func(t logic.State) bool { return r.height(t) >= height })
}

// staysBelow reports whether all the arcs that may leave s lead below a height.
func (r *ranking) staysBelow(s logic.State, height int) bool {
	climbs := func(a arc) bool { return r.mayHave(a) && r.height(a.to) >= height }
	return !slices.ContainsFunc(r.row(s).arcs, climbs) && r.unnamedFrom(s, height) == 0
}
