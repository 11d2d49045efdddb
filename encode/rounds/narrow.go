package rounds

import (
	"context"
	"slices"

	"sabot/internal/collect"
	"sabot/internal/game/position"
	"sabot/internal/game/term"
	"sabot/internal/graph"
	"sabot/internal/work"
	"sabot/logic"
)

// A narrowing is the shortcut for angels who afford the unlisted pairs. They put one literal for each pair in the
// cubes, at every state that play reaches, and seldom need more than a pair into one good state. So one search has only
// the pairs into a few targets. If all such angels serve one verdict, and reach it even so, it is that of the whole
// game.
type narrowing struct {
	targets []logic.State
	verdict logic.Verdict
}

// maxTargets keeps the narrowed arena within a few times the size of the listed one.
const maxTargets = 4

// narrow returns a narrowing for t, or nil if none applies. Its targets are states where the subformulas without
// operators have the values that suit the angels.
func narrow(t term.Term, s *search) *narrowing {
	if !s.board.HasUnlisted() {
		return nil
	}
	unlistedCost := s.board.Arena.Model().AbsentCost()
	served := map[bool]bool{} // the values of t that those angels play for
	var plain []term.Term
	signed(t, map[term.Term]bool{}, func(t term.Term) {
		angel := t.Rules.Angel
		if !t.Rules.Static() && angel.Affords(unlistedCost) {
			served[angel.Team != t.Negated] = true
		} else if !t.Temporal && len(plain) < 4*maxTargets {
			plain = append(plain, t)
		}
	})
	if len(served) != 1 {
		return nil
	}
	wanted := served[true]
	var favourable []position.StateSet
	err := s.try(work.New(context.Background()), func() {
		for _, t := range plain {
			t.Negated = t.Negated == wanted
			favourable = append(favourable, s.formulas.MayHold(t))
		}
	})
	if err != nil {
		return nil
	}
	targets := chooseTargets(favourable, s.board.NumStates())
	return &narrowing{targets: addPredecessors(targets, s.board), verdict: logic.VerdictOf(wanted)}
}

// signed visits each subterm once under each sign that it has, down to those without operators.
func signed(t term.Term, seen map[term.Term]bool, visit func(term.Term)) {
	if seen[t] {
		return
	}
	seen[t] = true
	visit(t)
	if !t.Temporal {
		return
	}
	for _, a := range t.Args {
		if !t.IsCount() {
			signed(term.Term{Node: a.Node, Negated: a.Negated != t.Negated}, seen, visit)
		}
		if t.IsCount() || t.Kind == term.Iff {
			signed(term.Term{Node: a.Node, Negated: a.Negated == t.Negated}, seen, visit)
		}
	}
}

// chooseTargets takes a state from each set, one that is in as many of the others as can be.
func chooseTargets(sets []position.StateSet, states int) (targets []logic.State) {
	scores := make([]int, states)
	for _, set := range sets {
		for s := range scores {
			if set.Has(logic.State(s)) {
				scores[s]++
			}
		}
	}
	for _, set := range sets {
		best := logic.NoState
		for s := range logic.State(states) {
			if set.Has(s) && (best == logic.NoState || scores[s] > scores[best]) {
				best = s
			}
		}
		if best != logic.NoState && len(targets) < maxTargets && !slices.Contains(targets, best) {
			targets = append(targets, best)
		}
	}
	if targets == nil {
		return []logic.State{0}
	}
	return targets
}

// addPredecessors adds states from which the dearest arcs lead to the targets, until the angel has more ways there than
// one round can cut.
func addPredecessors(targets []logic.State, b *position.Board) []logic.State {
	cuts := b.Powers.Most[position.Demon] / b.Arena.Model().AbsentCost()
	for len(targets) < maxTargets && logic.Cost(len(targets)) <= cuts {
		best := logic.NoState
		dearest := logic.Cost(0)
		for _, t := range targets {
			for _, arc := range b.In(t) {
				cost := b.Cost(arc.Own.Off())
				if b.Has(arc) && cost > dearest && !slices.Contains(targets, arc.End) {
					best = arc.End
					dearest = cost
				}
			}
		}
		if best == logic.NoState {
			break
		}
		targets = append(targets, best)
	}
	return targets
}

// pairsFromSinks returns the picks that add an arc at one state of each sink component: a strongly connected one that
// no arc leaves, and that has no target. Every state reaches a target or such a component. So a few of these arcs keep
// a target in reach wherever the traveller goes, while an arc from where she is serves only until her next step.
func pairsFromSinks(b *position.Board) position.Cube {
	var arcs []graph.Arc
	for s := range logic.State(b.NumStates()) {
		for _, arc := range b.Listed(s) {
			if b.Has(arc) {
				arcs = append(arcs, graph.Arc{From: int32(s), To: int32(arc.End)})
			}
		}
	}
	components := graph.Components(b.NumStates(), arcs)
	served := collect.NewBits[int32](b.NumStates()) // the components with an arc out, or a target
	for _, arc := range arcs {
		if components[arc.From] != components[arc.To] {
			served.Add(components[arc.From])
		}
	}
	for _, t := range b.Powers.Targets {
		served.Add(components[t])
	}
	var picks position.Builder
	for s, component := range components {
		if component != int32(s) || served.Has(component) {
			continue
		}
		for _, arc := range b.Listed(logic.State(s)) {
			if !b.Has(arc) {
				picks.Add(arc.Own.On())
			}
		}
	}
	return picks.Cube()
}
