package verify

import (
	"errors"
	"fmt"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// checkPursuit checks the traveller's strategy against R when nobody adds edges: take a shortest path to an exit of
// the region, where the operand fails. The team can lengthen that path only so often. If it leaves her none, what she
// still reaches is a model without the exits, and in those the operand fails throughout the region.
func (v *checker) checkPursuit(l *lemma) error {
	g := l.game
	if g.team.angel > 0 || l.level < cert.Eventually || slices.ContainsFunc(l.cube, func(c literal) bool { return c.present }) {
		return errors.New("a pursuit needs a team without an angel, a cube of absent edges, and no bound")
	}
	var exits []*pair
	err := v.eachPlan(l, logic.Release, false, func(p *plan) error {
		for i, row := 0, v.row(p.state); i < len(row); i++ {
			if e := &row[i]; v.maybePresent(e) && !l.covers(e.To) {
				if exits = append(exits, e); !v.proves(g.right, false, e.To) {
					return v.leaves(e)
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	sever := func(severed bool) {
		for _, e := range exits {
			e.severed = severed
		}
		v.assume(l.cube, nil)
	}
	sever(true)
	defer sever(false)
	for _, p := range l.plans {
		if !v.proves(g.right, false, p.state) {
			return fmt.Errorf("at %q, the operand may hold without the exits", v.model.Name(p.state))
		}
	}
	return nil
}
