package rounds

import (
	"sabot/encode/rounds/internal/regions"
	"sabot/encode/rounds/internal/schedule"
	"sabot/internal/game/lemma"
	"sabot/logic"
)

// A scheduler is the part of a rehearsal that plays by a schedule. It improves the schedule by iterated annealing. One
// that needs nothing gives its lemmas at once, unless the traveller has to be herded. One that falls a little short is
// played all the same, since each line of play can then have a region of its own.
type scheduler struct {
	*rehearsal
	op    *operator
	since int64 // the work up to which the preparations' has been credited
	// credit is the work that it may still do. It is a multiple of the preparations', less its own.
	credit int64

	schedule  *regions.Schedule // nil until it is needed
	allOpen   schedule.Choices
	kept      schedule.Choices // those that the next attempt shakes
	shortfall float64          // of those
	attempts  int
	slack     float64 // in herding: the burden that a region may have, in budgets for each round left; otherwise 0
}

const (
	scheduleShare = 4  // its work, against that of the preparations
	maxShakes     = 12 // attempts between two fresh starts
	// The temperatures of annealing. The small regions of herding are far apart, and need more heat.
	heat        = 0.3
	herdingHeat = 1.5
)

// catchUp makes attempts until the schedules have had their share of the work. It returns nil if none wins.
func (c *scheduler) catchUp(state logic.State, goal lemma.Goal, plan *regions.Preparation) (l *lemma.Lemma) {
	board := c.search.board
	c.credit += scheduleShare * (board.Spent() - c.since)
	effort := c.search.annealing * int64(plan.NumStates())
	for l == nil && effort > 0 && c.credit > effort && c.hasSchedule(plan) {
		before := board.Spent()
		l = c.attempt(state, goal, effort)
		c.credit -= max(board.Spent()-before, effort)
	}
	c.since = board.Spent()
	return l
}

func (c *scheduler) hasSchedule(plan *regions.Preparation) bool {
	if c.schedule == nil {
		c.schedule = plan.Schedule()
		if c.schedule != nil {
			c.allOpen = c.schedule.Choices.Clone()
		}
	}
	return c.schedule != nil
}

// attempt anneals a schedule and plays by it. Under a bound, every other attempt herds the traveller. The others of U
// look for a region without cycles.
func (c *scheduler) attempt(state logic.State, goal lemma.Goal, effort int64) *lemma.Lemma {
	s := c.schedule
	c.attempts++
	herds := !c.op.Lasting && goal.Bound != lemma.Forever && c.attempts%2 == 1
	s.Acyclic = !c.op.Lasting && !herds
	c.slack = 0
	if herds {
		c.slack = 0.7 + 0.6*c.random.Float64()
		s.StartAt(state, c.allOpen)
		s.Anneal(c.annealing(goal, effort))
	} else {
		c.improve(state, goal, effort)
	}
	allowance := effort / 2
	if s.Shortfall() == 0 {
		allowance *= 8 * int64(c.attempts)
	}
	c.until = c.search.board.Spent() + allowance
	return c.follow(state, goal, effort/16, nil)
}

// improve shakes the choices that have been kept, or now and then starts afresh. It keeps the result unless that is
// clearly worse.
func (c *scheduler) improve(state logic.State, goal lemma.Goal, effort int64) {
	s := c.schedule
	how := c.annealing(goal, effort)
	afresh := c.attempts <= 2 || c.attempts%maxShakes == 0
	if afresh {
		s.StartAt(state, c.allOpen)
		s.Anneal(how)
	} else {
		s.StartAt(state, c.kept)
		s.Shake(how)
	}
	if afresh || s.Shortfall() <= c.shortfall+2 {
		how.Heat /= 2
		s.Anneal(how)
	}
	if afresh || s.Shortfall() < c.shortfall+0.5 {
		c.kept = s.Choices.Clone()
		c.shortfall = s.Shortfall()
	}
}

func (c *scheduler) annealing(goal lemma.Goal, effort int64) schedule.Annealing {
	if c.slack == 0 {
		return schedule.Annealing{Random: c.random, Effort: effort, Heat: heat}
	}
	rounds := c.slack * float64(goal.Bound)
	return schedule.Annealing{Random: c.random, Effort: effort, Heat: herdingHeat, Rounds: rounds}
}

// follow plays by the schedule, which has been started at a state of the board's position. The agenda has what the
// descent needs, if that has been worked out for these choices. Where the schedule falls short after a step, it is
// annealed with some effort.
func (c *scheduler) follow(state logic.State, goal lemma.Goal, effort int64, agenda []int32) *lemma.Lemma {
	s := c.schedule
	if s.Shortfall() > 1 {
		return nil
	}
	choices := s.Choices.Clone()
	if agenda == nil {
		agenda = c.learn(state, choices)
		l := c.op.Recall(state, goal)
		if l != nil {
			return l
		}
	}
	return c.play(c.op, state, goal, s.Picks(s.Opening(agenda)), func(next logic.State, goal lemma.Goal) *lemma.Lemma {
		if c.search.board.Spent() > c.until || !s.StartAt(next, choices) {
			return nil
		}
		if s.Shortfall() == 0 {
			return c.follow(next, goal, effort, agenda)
		}
		s.Anneal(c.annealing(goal, effort))
		return c.follow(next, goal, effort, nil)
	})
}

// learn has the schedule give its lemmas if it wins as it stands. If the traveller has to be herded, it gives those of
// the descent, and learn returns the agenda.
func (c *scheduler) learn(state logic.State, choices schedule.Choices) (agenda []int32) {
	s := c.schedule
	if s.Cyclic() && !c.op.Lasting {
		agenda = s.Descend()
		s.Learn()
		s.StartAt(state, choices)
	} else if s.Shortfall() == 0 {
		s.Learn()
	}
	return agenda
}
