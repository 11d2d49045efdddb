package symbolic

import (
	"context"
	"math"
	"slices"

	"sabot/logic/ispl"
	"sabot/qbf/bdd"
)

// Settle returns f with false in place of each F or U of a team whose goal holds in no reachable state.
//
// A move without a successor wins every step, so a team that can force a value out of range would reach any goal. In
// MCMAS it does not reach one that never holds. That is a fact about all reachable states, which the other engines
// cannot find, so it is settled here for all of them. Where no move can be void, the fixpoint agrees unaided.
func (e *Engine) Settle(ctx context.Context, f *ispl.Formula) (settled *ispl.Formula, err error) {
	if len(e.g.Model.Fairness) > 0 {
		return f, nil
	}
	err = e.run(ctx, func() { settled = e.settle(f) })
	return settled, err
}

func (e *Engine) settle(f *ispl.Formula) *ispl.Formula {
	settled := *f
	settled.Args = make([]*ispl.Formula, len(f.Args))
	for i, arg := range f.Args {
		settled.Args[i] = e.settle(arg)
	}
	if !f.HasTeam() || f.Path != ispl.Finally && f.Path != ispl.Until {
		return &settled
	}
	isShared := func(s ispl.Strategy) bool { return len(s.Agents) > 1 && s.Universal }
	if slices.ContainsFunc(f.Prefix, isShared) || len(e.suspects(Overflow)) > 0 {
		if goal := e.g.Lower(settled.Args[len(f.Args)-1]); !e.reaches(e.value(goal)) {
			return &ispl.Formula{Kind: ispl.False}
		}
	}
	return &settled
}

// reaches reports whether some of states is reachable.
func (e *Engine) reaches(states bdd.Node) bool {
	meets := func(reached bdd.Node) bool { return e.And(reached, states) != bdd.False }
	if meets(e.care) {
		e.explore(math.MaxInt64/2, meets)
	}
	return meets(e.forward.reached)
}
