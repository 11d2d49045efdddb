package symbolic

import (
	"slices"

	"sabot/internal/limit"
	"sabot/qbf"
)

// This file has the bounded forms of the questions about a game with one player: a Query, and a Reactivity goal.
// Both are about endless runs, for which a finite one can stand if it ends in a state where it has been before.

// whyStopRun returns nil if a run may have another round.
func (u *Unroller) whyStopRun(g *Game) error {
	if !u.hasRoomFor(g.Circuit.Len()) {
		return limit.Errorf("the unrolled game is too large: the limit is %d gates", u.maxGates)
	}
	return u.meter.Err()
}

// Paths returns whether one of the queries has a path of at most depth steps, the loop's included. All its variables
// are existential.
func (u *Unroller) Paths(g *Game, queries []Query, depth int) (qbf.Lit, error) {
	at, walked := u.start(g, qbf.Exists)
	watch := newPathWatch(queries, func() qbf.Lit { return qbf.False }, len(at.state))
	var found []qbf.Lit
	for range depth {
		if err := u.whyStopRun(g); err != nil {
			return qbf.False, err
		}
		var r *round
		var ends qbf.Lit
		r, at = u.write(g, at, solitaire, func(r *round) { ends = watch.step(r) })
		walked = u.Circuit.And(walked, r.duties[0])
		found = append(found, u.Circuit.And(walked, ends))
	}
	return u.Circuit.Or(found...), nil
}

// Plays returns whether, from each initial state, the system can force a cycle that it wins within depth steps, or, for
// the Optimistic horizon, keep the environment from forcing one. Whoever can force such a cycle wins the game, by
// playing on as after its start.
func (u *Unroller) Plays(g *Game, goal Reactivity, depth int, horizon Horizon) (qbf.Lit, error) {
	c := u.Circuit
	watch := newCycleWatch(c, goal, horizon)
	at, isInitial := u.start(g, qbf.Forall)
	played := qbf.True
	var won []qbf.Lit
	for range depth {
		if err := u.whyStopRun(g); err != nil {
			return qbf.False, err
		}
		var r *round
		r, at = u.write(g, at, environmentFirst, func(r *round) { r.turn(goal) })
		played = c.And(played, r.duties[systemBlock])
		for _, cycle := range watch.step(r) {
			var wins qbf.Lit
			if horizon == Optimistic { // the environment is live, and the system is not
				wins = c.And(cycle.meetsOwn, cycle.meetsOther.Not())
			} else { // the system is live, or the environment is not
				wins = c.And(played, c.Or(cycle.meetsOwn, cycle.meetsOther.Not()))
			}
			won = append(won, c.And(wins, cycle.closes))
		}
	}
	if horizon == Optimistic {
		return c.Implies(isInitial, c.And(played, c.Or(won...).Not())), nil
	}
	return c.Implies(isInitial, c.Or(won...)), nil
}

// A cycleWatch follows a play for the player who tries to force a cycle. That player has its own conditions checked on
// each cycle. Those of the other could be met by different cycles in turn, so a position also has a pointer to the
// next of them, and what counts is whether that goes round.
type cycleWatch struct {
	c          *qbf.Circuit
	own, other []Condition
	pointer    Word // one bit for each of other, of which one is set
	starts     []cycleStart
}

// A cycleStart is a position of the play, and what has happened since.
type cycleStart struct {
	position  Word      // the state and the pointer
	met       []qbf.Lit // each of the player's own conditions
	wentRound qbf.Lit   // the pointer
}

// A cycle is the steps from an earlier position to the present one.
type cycle struct {
	closes               qbf.Lit // the two are the same
	meetsOwn, meetsOther qbf.Lit // all the conditions of a player
}

// newCycleWatch watches for the environment if the horizon is Optimistic, and else for the system.
func newCycleWatch(c *qbf.Circuit, goal Reactivity, horizon Horizon) *cycleWatch {
	environments := goal.environmentConditions()
	w := &cycleWatch{c: c, own: goal.Guarantees, other: environments}
	if horizon == Optimistic {
		w.own = environments
		w.other = append([]Condition{{State: qbf.True}}, goal.Guarantees...) // the pointer needs one at least
	}
	w.pointer = make(Word, len(w.other))
	w.pointer[0] = qbf.True
	return w
}

// step takes note of a step, and returns the cycles that could end with it.
func (w *cycleWatch) step(r *round) (cycles []cycle) {
	c := w.c
	before := slices.Concat(r.before, w.pointer)
	w.starts = append(w.starts, cycleStart{position: before, met: make([]qbf.Lit, len(w.own))})
	goesRound := w.advancePointer(r)
	after := slices.Concat(r.after, w.pointer)
	for s := range w.starts {
		start := &w.starts[s]
		for i, condition := range w.own {
			start.met[i] = c.Or(start.met[i], r.meets(condition))
		}
		start.wentRound = c.Or(start.wentRound, goesRound)
		cycles = append(cycles, cycle{
			meetsOwn:   c.And(start.met...),
			meetsOther: start.wentRound,
			closes:     equal(c, start.position, after),
		})
	}
	return cycles
}

// advancePointer moves the pointer past the conditions that a step meets, and returns whether it passes the last.
func (w *cycleWatch) advancePointer(r *round) qbf.Lit {
	c := w.c
	passes := qbf.False
	for i, condition := range w.other {
		arrives := c.Or(w.pointer[i], passes)
		passes = c.And(arrives, r.meets(condition))
		w.pointer[i] = c.And(arrives, passes.Not())
	}
	w.pointer[0] = c.Or(w.pointer[0], passes)
	return passes
}
