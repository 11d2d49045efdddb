package plan

import (
	"slices"

	"sabot/encode/plan/internal/ilp"
	"sabot/internal/work"
	"sabot/logic"
)

// A requirement that flips only ever help is never met if it fails with every flip that is allowed. One that they only
// harm is never met if it fails with none. Otherwise several requirements stand in one another's way.

// Obstacle says why no plan works. The caller must know that none does.
func (r Request) Obstacle(meter *work.Meter) (obstacle Obstacle, err error) {
	err = work.Try(func() {
		obstacle.Example = r.newLister(meter, false).lastingExample()
		if obstacle.Example == nil {
			obstacle.Conflict = r.conflict(meter)
		}
	})
	return obstacle, err
}

// lastingExample returns what goes wrong after every plan, or nil.
func (l *lister) lastingExample() *Example {
	if l.root(l.state) == ilp.False {
		return l.constantExample(l.goal, l.state)
	}
	required := l.required(l.root(l.state))
	spared := map[ilp.Lit]bool{}
	for _, lit := range required {
		spared[lit.Not()] = true
	}
	var allowed []ilp.Var
	for v := range ilp.Var(len(l.on)) {
		if l.costs[v] > 0 && !spared[v.Lit()] {
			allowed = append(allowed, v)
		}
	}
	example := l.failureAfter(allowed, required, true)
	if example == nil {
		example = l.failureAfter(nil, required, false)
	}
	return example
}

// failureAfter returns the example of a fact that a plan leaves false, among those that flips only help, or only harm.
func (l *lister) failureAfter(plan []ilp.Var, required []ilp.Lit, helped bool) *Example {
	after := newLanes(l.problem, plan)
	after.evaluate(nil)
	l.goOn()
	for _, lit := range required {
		fails := l.isFact(lit) && !after.of(lit).has(baseLane)
		if fails && l.isMonotone(l.fact(lit.Var()).goal, helped) {
			example := after.examples(lit, false)[baseLane]
			l.goOn()
			return example
		}
	}
	return nil
}

// isMonotone reports whether the player's flips can only help a goal, or can only harm it.
func (p *problem) isMonotone(g *goal, helped bool) bool {
	if g == nil {
		return true
	}
	switch g.kind {
	case plain, both, either, counts:
	case removed:
		return p.player.angel || g.want == helped
	case paths, gains:
		flipsHelp := g.blocked != p.player.angel
		if flipsHelp != helped {
			return false
		}
	case joins:
		return p.player.angel == helped && p.isMonotone(g.left, helped)
	case strays:
		return p.player.angel != helped && p.isMonotone(g.members, helped)
	case survives:
		return p.isMonotone(g.left, !helped)
	default:
		return false
	}
	return p.isMonotone(g.left, helped) && p.isMonotone(g.right, helped)
}

// constantExample returns the example of a goal that grounding has found false at a state.
func (p *problem) constantExample(g *goal, s logic.State) *Example {
	switch g.kind {
	case both, either:
		for _, operand := range [...]*goal{g.right, g.left} {
			isTelling := g.kind == both || operand.kind != plain
			if isTelling && p.ground(operand, s) == ilp.False {
				return p.constantExample(operand, s)
			}
		}
	case counts:
		isQuantifier := g.formula.Op == logic.Everywhere || g.formula.Op == logic.Somewhere
		for t := range logic.State(p.model.NumStates()) {
			if isQuantifier && p.ground(g.left, t) == ilp.False {
				return p.constantExample(g.left, t)
			}
		}
	}
	return &Example{State: s, Formula: g.formula, Holds: !g.want, CutOff: g.kind == paths && !g.blocked}
}

// conflict leaves out one conjunct after another, as long as no plan satisfies the rest.
func (r Request) conflict(meter *work.Meter) []*logic.Formula {
	conjuncts := slices.DeleteFunc(conjunctsOf(r.Formula), func(f *logic.Formula) bool { return f.CountAsked })
	for i := 0; i < len(conjuncts) && len(conjuncts) > 1; {
		rest := slices.Delete(slices.Clone(conjuncts), i, i+1)
		if r.canSatisfy(meter, rest) {
			i++
		} else {
			conjuncts = rest
		}
	}
	return conjuncts
}

func (r Request) canSatisfy(meter *work.Meter, conjuncts []*logic.Formula) bool {
	round := *r.Formula
	round.Left = conjuncts[0]
	for _, f := range conjuncts[1:] {
		round.Left = &logic.Formula{Op: logic.And, Left: round.Left, Right: f}
	}
	r.Formula = &round
	l := r.newLister(meter, false)
	return l.finished(l.solve(l.state, true)).Solved
}
