package verify

import (
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
)

// A region is a set of states, each with a plan. A lemma about one gives the winner a single strategy for all of them,
// which needs no premise for each position on the way. This file has what the rules for regions share.

// states returns the lemma's own state, and those of its region. A lemma about "now" may have a region even if its rule
// is for one round, and is then checked at each of these.
func (l *lemma) states() []logic.State {
	return append(each(l.plans, func(p plan) logic.State { return p.state }), l.state)
}

// An outcome is the kind of lemma that a rule for regions can prove.
type outcome struct {
	wins  bool // the team wins
	lasts bool // the winner needs no progress
}

func checkOutcome(l *lemma, shown outcome) error {
	if l.wins != shown.wins || l.game.lasts(shown.wins) != shown.lasts {
		return fmt.Errorf("the rule %q does not show that", l.rule)
	}
	return nil
}

// openPlans checks that a lemma has the outcome that its rule shows, and that the operands allow it throughout the
// region. It returns the plans of the states where they do not decide it.
func (c *checker) openPlans(l *lemma, shown outcome) ([]*plan, error) {
	if err := checkOutcome(l, shown); err != nil {
		return nil, err
	}
	var open []*plan
	for i := range l.plans {
		p := &l.plans[i]
		decide, allow := c.operands(l.game, shown.wins, p.state)
		if !allow {
			return nil, fmt.Errorf("the operands rule out %q", c.model.Name(p.state))
		}
		if !decide {
			p.open = true
			open = append(open, p)
		}
	}
	return open, nil
}

// openPlansInAnyPosition is openPlans for a strategy under which the cube does not last, so that the operands must not
// depend on it. Afterwards the cube is assumed again.
func (c *checker) openPlansInAnyPosition(l *lemma, shown outcome) ([]*plan, error) {
	c.assume("", nil)
	plans, err := c.openPlans(l, shown)
	c.assume(l.cube, nil)
	return plans, err
}

// checkEach returns the first error of a check, with the state that it is about.
func (d *domain) checkEach(plans []*plan, check func(*plan) error) error {
	for _, p := range plans {
		if err := check(p); err != nil {
			return fmt.Errorf("at %q, %w", d.model.Name(p.state), err)
		}
	}
	return nil
}

var (
	errBrokenCube  = errors.New("play in the region can break its cube")
	errUnnamedExit = errors.New("the traveller may leave the region by an unlisted pair")
)

func (d *domain) leavesFor(t logic.State) error {
	return fmt.Errorf("the traveller may leave the region for %q", d.model.Name(t))
}

// checkCubeLasts checks that the loser cannot make a literal of the cube false.
func (d *domain) checkCubeLasts(l *lemma) error {
	_, loser := l.budgets()
	for needed := range d.literals(l.cube) {
		if !needed.fixed && loser.afford(needed.not()) {
			return errBrokenCube
		}
	}
	return nil
}

// restores reports whether the opponents of a team that loses can turn on all that an arc lacks, in any round and
// without breaking the cube. An angel with a total cannot be counted on for ever.
func (d *domain) restores(l *lemma, a arc) bool {
	var cost logic.Cost
	for _, x := range a.needs {
		if !d.sure(x.on()) {
			cost = cost.Plus(x.costs[angel])
		}
	}
	if cost == 0 {
		return true // it lacks nothing
	}
	opponents, _ := l.budgets()
	alwaysAffords := cost <= opponents[angel] && l.game.total[angel] == logic.Inf
	return alwaysAffords && d.mayHave(a)
}

// isFirm reports whether an arc can be there after any move of a team that loses, for as long as the cube holds.
func (d *domain) isFirm(l *lemma, a arc) bool {
	_, team := l.budgets()
	return !slices.ContainsFunc(a.needs, team.canCut) && d.restores(l, a)
}
