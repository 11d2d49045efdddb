package rounds

import (
	"cmp"
	"slices"

	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/internal/game/term"
	"sabot/internal/limit"
	"sabot/internal/work"
	"sabot/logic"
)

// A search that deepens decides the outermost operator under one bound after another. Where a demon guards against the
// traveller alone, it descends under the small bounds: it goes depth first, and conjectures nothing. The first step
// that is lost ends a move, so the lemmas of a short loss come long before those of the plays that wander.

// maxDescent is the largest bound under which a search descends. Beyond it, the same position is met with too many
// different bounds, which conjectures serve all at once.
const maxDescent = 20

func canDescend(n *term.Node) bool {
	return n.Kind == term.Release && n.Rules.Demon.Team && n.Rules.Angel.Budget == 0
}

// deepen decides U or R, or gives up at the maximum depth.
func (s *search) deepen(op *operator, state logic.State, goal lemma.Goal) *lemma.Lemma {
	deepens := s.deepens && s.nesting == 1
	deepest := min(goal.Bound, s.maxDepth)
	depth := deepest
	if deepens {
		depth = min(1, deepest)
	}
	for {
		op.descends = deepens && depth <= maxDescent && canDescend(op.Node)
		l := s.induct(op, state, lemma.Goal{Bound: depth, Left: goal.Left})
		if op.Decides(l, goal) {
			return l
		}
		s.report(op, depth)
		if depth == deepest {
			work.Abort(limit.ErrMaxDepth)
		}
		if !op.descends { // the work of a descent grows so fast that it skips no bound
			depth += depth / 4
		}
		depth = min(depth+1, deepest)
	}
}

// sortByDanger puts first the steps to the states where the team has lost most often.
func (r *round) sortByDanger(order []int, steps []position.Arc) {
	losses := func(i int) int { return r.op.Losses(steps[i].End) }
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(losses(j), losses(i)) })
}
