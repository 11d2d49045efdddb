package symbolic

import (
	"slices"

	"sabot/encode/internal/deepen"
	"sabot/logic"
	"sabot/qbf"
	"sabot/qbf/solver"
)

// A player who wins a GR(1) game can do so with finite memory, and then never has to wait for more than some number of
// rounds. So the player wins exactly if, for some bound, it wins the safety game in which it may not wait longer, as in
// bounded synthesis (Schewe and Finkbeiner). Counters in the position make that game a predicate, and a fixpoint of
// lemmas wins it. Each side has such a game, and gets a larger bound whenever it has lost.
//
// A lap of a side is a stretch of the play in which all its conditions are met.

// environmentConditions returns the assumptions, after the one that the environment yields again and again.
func (goal Reactivity) environmentConditions() []Condition {
	return append([]Condition{{Action: goal.System}}, goal.Assumptions...)
}

// growPlays returns the question whether the system wins.
func (g *Game) growPlays(goal Reactivity) deepen.Question {
	type side struct {
		verdict logic.Verdict // if it wins
		bound   int
		game    deepen.Goal
	}
	sides := []*side{{verdict: logic.Holds}, {verdict: logic.Fails}}
	return func(p *deepen.Pass) logic.Outcome {
		for _, s := range sides {
			if s.game == nil {
				s.game = g.boundedGame(goal, s.verdict == logic.Holds, s.bound)
			}
			verdict := p.Try(s.game).Verdict
			if verdict == s.verdict {
				return logic.Outcome{Verdict: verdict}
			}
			if verdict != logic.Unknown {
				s.bound = min(2*s.bound+1, p.Depth()) // a bound past the depth could not be reached
				s.game = nil
			}
		}
		return logic.Outcome{}
	}
}

// boundedGame returns the goal that the system wins when it, or else the environment, must keep within a bound.
func (g *Game) boundedGame(goal Reactivity, bindsSystem bool, bound int) deepen.Goal {
	var wins *solver.Predicate
	wins = g.predicate(environmentFirst, bindsSystem, func(b *body) qbf.Lit {
		r := b.write(b.state(), func(r *round) { r.turn(goal) })
		w := &waitWatch{round: r, newBit: b.newBit, bound: bound}
		if bindsSystem {
			isLate := w.isSystemLate(goal)
			return b.Circuit.And(isLate.Not(), b.Jump(slices.Concat(r.after, w.next)).Recur(wins))
		}
		isLate := w.isEnvironmentLate(goal)
		return b.Circuit.Or(isLate, b.Jump(slices.Concat(r.after, w.next)).Recur(wins))
	})
	return &deepen.Growing{Instance: newInstance(), Start: g.startOf(qbf.Forall, wins), Enough: solver.Forever}
}

// A waitWatch counts how long a side keeps the other waiting.
type waitWatch struct {
	*round
	bound  int
	newBit func() qbf.Lit
	next   Word // the values after the round of the bits that it has taken
}

// isSystemLate returns whether the environment has had too many laps since some guarantee was met.
func (w *waitWatch) isSystemLate(goal Reactivity) qbf.Lit {
	lap := w.endsLap(goal.environmentConditions())
	var late []qbf.Lit
	for _, guarantee := range goal.Guarantees {
		late = append(late, w.overflows(lap, w.meets(guarantee)))
	}
	return w.circuit.Or(late...)
}

// isEnvironmentLate returns whether the system has had too many laps in all, or whether too many rounds have passed
// since some condition of the environment's was met.
func (w *waitWatch) isEnvironmentLate(goal Reactivity) qbf.Lit {
	late := []qbf.Lit{w.overflows(w.endsLap(goal.Guarantees), qbf.False)}
	for _, condition := range goal.environmentConditions() {
		late = append(late, w.overflows(qbf.True, w.meets(condition)))
	}
	return w.circuit.Or(late...)
}

// endsLap takes a bit for each condition, that the lap has met it. It returns whether the round meets the last of them.
func (w *waitWatch) endsLap(conditions []Condition) qbf.Lit {
	c := w.circuit
	met := make([]qbf.Lit, len(conditions))
	for i, condition := range conditions {
		met[i] = c.Or(w.newBit(), w.meets(condition))
	}
	ends := c.And(met...)
	for _, isMet := range met {
		w.next = append(w.next, c.And(isMet, ends.Not()))
	}
	return ends
}

// overflows takes the bits of a counter, and returns whether the round takes it past the bound. A round that resets it
// is not counted. It is unary, so that one bit of a lemma can say "at least" or "at most".
func (w *waitWatch) overflows(counts, resets qbf.Lit) qbf.Lit {
	c := w.circuit
	below := qbf.True
	for range w.bound {
		atLeast := w.newBit()
		w.next = append(w.next, c.And(resets.Not(), c.Or(atLeast, c.And(below, counts))))
		below = atLeast
	}
	return c.And(resets.Not(), below, counts)
}
