package rounds

import (
	"math/rand/v2"

	"sabot/encode/rounds/internal/regions"
	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/internal/game/term"
	"sabot/logic"
)

// A rehearsal looks for a win of the team's demon depth first. It takes each move from a preparation, and follows every
// reply and step until a shortcut wins. Where a preparation falls behind, it makes another for the rest of the game.
// Where preparations keep failing, it turns to schedules, which are slower to find but exact; see scheduler.go.
//
// Each round that it wins is an ordinary lemma. It conjectures nothing, and every round cuts something or uses up a
// bound, so every line of play ends.
type rehearsal struct {
	search *search
	random *rand.Rand
	effort int   // of each preparation
	until  int64 // the work at which it gives up
	depth  lemma.Level
}

func canRehearse(n *term.Node, maxDepth lemma.Level) bool {
	demon := n.Rules.Demon
	hasStaticOperands := !n.Args[0].Dynamic && !n.Args[1].Dynamic
	return demon.Team && demon.Total == 0 && hasStaticOperands && maxDepth == lemma.Forever
}

// rehearse tries rehearsals with growing effort. It returns nil if none wins.
func (s *search) rehearse(op *operator, state logic.State, goal lemma.Goal) *lemma.Lemma {
	h := rehearsal{search: s, random: rand.New(rand.NewPCG(1, 1))}
	for effort := quick; effort < thorough; effort++ {
		l := h.evaluate(op, state, goal, effort, nil)
		if l != nil {
			return l
		}
	}
	scheduler := scheduler{rehearsal: &h, op: op, since: s.board.Spent()}
	var best *regions.Preparation
	for tries := 1; tries <= s.rehearsals && !op.Team.Idle; tries++ {
		earlier := best // every other try starts afresh
		if tries%2 == 1 {
			earlier = nil
		}
		plan := op.shortcuts.Prepare(state, goal, earlier, 4*tries, h.random)
		if best == nil || plan.Score <= best.Score {
			best = plan
		}
		h.effort = 1 + tries/2
		l := scheduler.catchUp(state, goal, plan)
		if l == nil {
			h.until = s.board.Spent() + int64(tries)*1_000_000
			l = h.follow(op, state, goal, plan)
		}
		if l != nil {
			return l
		}
	}
	return nil
}

// evaluate is the search's evaluate with proved lemmas only, and with more of the rehearsal in place of a conjecture.
func (h *rehearsal) evaluate(
	op *operator, state logic.State, goal lemma.Goal, effort effort, win continuation,
) *lemma.Lemma {
	if effort == linear {
		return h.search.byShortcut(op, state, goal)
	}
	known := op.Recall(state, goal)
	if known != nil {
		return known
	}
	if effort == quick {
		return h.search.byOperands(op, state, goal)
	}
	return win(state, goal)
}

// A continuation looks for the team's win at a state of the board's position, which nothing known decides.
type continuation func(logic.State, lemma.Goal) *lemma.Lemma

// win returns a lemma by which the team wins at a position that nothing known decides, or nil.
func (h *rehearsal) win(op *operator, state logic.State, goal lemma.Goal, plan *regions.Preparation) *lemma.Lemma {
	if plan.OnTime {
		l := h.follow(op, state, goal, plan)
		if l != nil {
			return l
		}
	}
	if h.search.board.Spent() > h.until {
		return nil
	}
	return h.follow(op, state, goal, op.shortcuts.Prepare(state, goal, plan, h.effort, h.random))
}

// follow plays one round by a preparation.
func (h *rehearsal) follow(op *operator, state logic.State, goal lemma.Goal, plan *regions.Preparation) *lemma.Lemma {
	return h.play(op, state, goal, plan.Cuts(state), func(state logic.State, goal lemma.Goal) *lemma.Lemma {
		return h.win(op, state, goal, plan)
	})
}

// play plays one round with those of some cuts that fit.
func (h *rehearsal) play(
	op *operator, state logic.State, goal lemma.Goal, cuts []position.Lit, win continuation,
) *lemma.Lemma {
	s := h.search
	byPlan := func(op *operator, state logic.State, goal lemma.Goal, effort effort) *lemma.Lemma {
		return h.evaluate(op, state, goal, effort, win)
	}
	r := s.newRound(op, state, goal, byPlan)
	defer r.release()
	h.depth++
	defer func() { h.depth-- }()
	s.depth = max(s.depth, h.depth)
	filler := r.team.Fill(&op.Operator, r.move)
	filler.Try(cuts...)
	r.move = filler.Move()
	if len(r.move) == 0 && goal.Bound == lemma.Forever {
		return op.shortcuts.Insist(state, goal) // with nothing left to cut, another round would bring no progress
	}
	if s.board.Spent() > h.until || !r.lookAhead(thorough) || !r.withstands() {
		return nil
	}
	return op.Learn(r.concludeWin(), state)
}
