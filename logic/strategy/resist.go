package strategy

import (
	"math"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
)

// No move saves the loser, but some show the strategy better than others. Where the winner must make progress, the
// loser delays it. Where the winner must hold out, the loser heads for the nearest violation. In both, the loser spends
// the budget on spoiling what the winner's next lemma relies on.

// Limits on the loser's search in one round.
const (
	maxPicks     = 64        // in a move
	maxDangers   = 8         // that it tries as the next pick
	maxRouteArcs = 4_000_000 // that it looks at for a route
)

// A resistance is the loser's search for a turn.
type resistance struct {
	Play
	visits map[logic.State]int // by the line so far
	route  []logic.Arc         // to a violation
	walled bool                // there is no such route
	move   []literal           // of a team that wins

	objectUntil int64 // the board's count of work at which the search for objections ends
}

// Resist plays a round with a good try for the loser. The play must not have ended.
func (p Play) Resist() (Play, Round) {
	t := p.resistance(nil).turn()
	return p.after(t), p.round(t)
}

func (p Play) resistance(visits map[logic.State]int) *resistance {
	r := &resistance{Play: p, visits: visits, objectUntil: p.proof.board.Spent() + maxObjectionArcs}
	if p.wins {
		r.move = p.move()
	}
	if p.lasting() {
		r.findRoute()
	}
	return r
}

// findRoute looks for the nearest violation after the team's move, by arcs that are there or that the loser can add.
func (r *resistance) findRoute() {
	op := r.operator
	budgets := r.loser()
	after := r.setting
	if !op.static() {
		after = r.outcome(r.move)
	}
	there := r.proof.at(after)
	staysOff := func(x logic.Switch) bool { return there.isOff(x) && !there.affords(budgets, on(x)) }
	usable := func(a logic.Arc) bool {
		obstructed := a.From == r.state && isCut(a, r.move)
		if obstructed || needsAny(a, staysOff) {
			return false
		}
		return !there.proves(op.left, r.wins, a.From) // or else play ends there
	}
	query := pathQuery{
		from:     r.state,
		arcs:     there.board.Present,
		usable:   usable,
		isTarget: func(s logic.State) bool { return !there.proves(op.right, r.wins, s) },
		maxArcs:  maxRouteArcs,
	}
	if budgets.Angel > 0 {
		query.arcs = there.possibleArcs
	}
	route, complete := there.shortestPath(query)
	r.route = route

	// Without a route she is walled in, unless later moves can make a violation of a state that is none now.
	readsSwitches := there.shapes[op.left.ID].readsSwitches || there.shapes[op.right.ID].readsSwitches
	violationsStay := op.static() || !readsSwitches
	r.walled = route == nil && complete && len(r.move) == 0 && violationsStay
}

// An attempt is a turn that the loser considers.
type attempt struct {
	turn
	own     []literal // the loser's picks in it
	delay   int64     // how long it makes the winner wait
	dangers []literal // further picks that go against what the winner relies on next
}

// turn adds picks one at a time, for as long as that does the loser no harm.
func (r *resistance) turn() turn {
	best := r.try(nil)
	for len(best.own) < maxPicks {
		extended := false
		for _, picks := range r.extensions(best) {
			tried := r.try(picks)
			if tried.to == logic.NoState {
				continue
			}
			// The first extension need only be as good as the attempt that it extends. In a single round it may also
			// leave a shorter walk, or else the line would end on one that the loser could have closed.
			isGoodStart := tried.delay == best.delay || tried.delay > 0 && r.needsObjections()
			if tried.delay > best.delay || isGoodStart && !extended {
				best = tried
				extended = true
			}
		}
		if !extended {
			break
		}
	}
	return best.turn
}

// extensions returns the legal moves that add one danger to an attempt's picks.
func (r *resistance) extensions(from attempt) (moves [][]literal) {
	here := r.here()
	budgets := r.loser()
	for _, danger := range from.dangers {
		if len(moves) == maxDangers {
			break
		}
		if here.holds(danger) || !here.affords(budgets, danger) || slices.Contains(from.own, danger) {
			continue
		}
		picks := append(slices.Clip(from.own), danger)
		if here.checkMove(r.operator, r.state, picks, budgets) == nil {
			moves = append(moves, picks)
		}
	}
	return moves
}

// against returns the turn in which the loser has these picks.
func (r *resistance) against(picks []literal) turn {
	if r.wins {
		return r.bestStep(picks)
	}
	return r.answer(picks)
}

// try plays out the loser's picks, and lists what else the loser might pick, the most promising first.
func (r *resistance) try(picks []literal) attempt {
	tried := attempt{turn: r.against(picks), own: picks}
	if tried.to == logic.NoState {
		return tried
	}
	next := r.moved(tried.turn)
	tried.delay = next.delay()
	spoilers := r.spoilers(r.reliedOn(next))
	var objections []literal
	if r.needsObjections() {
		objections, tried.delay = r.objections(tried.turn)
	}
	forRoute := additionsFor(r.route...)
	againstStep := r.cutsAgainstStep(next)
	if r.operator.oneRound() {
		tried.dangers = slices.Concat(forRoute, objections, spoilers, againstStep)
	} else {
		tried.dangers = slices.Concat(forRoute, againstStep, spoilers)
	}
	return tried
}

// reliedOn returns the lemma that the winner needs in the next play, or nil.
func (r *resistance) reliedOn(next Play) *lemma {
	if r.operator.static() {
		return nil
	}
	if r.operator.oneRound() {
		return r.premise(next)
	}
	return next.lemma()
}

// cutsAgainstStep returns the picks by which a team that loses could take away the step to the next play.
func (r *resistance) cutsAgainstStep(next Play) (cuts []literal) {
	if r.wins || r.operator.isNow() {
		return nil
	}
	for a := range next.here().board.Present(r.state) {
		if a.To == next.state {
			cuts = append(cuts, cutsAgainst(a)...)
		}
	}
	return cuts
}

// needsObjections reports whether the loser has a budget in a single round whose proof may not suggest a use for it.
func (r *resistance) needsObjections() bool {
	if !r.operator.oneRound() || r.operator.static() || r.loser().none() {
		return false
	}
	if r.operator.isNow() {
		return true
	}
	l := r.lemma()
	return l != nil && l.rule == cert.CuttingPlanes
}

// spoilers returns the loser's first picks that go against a lemma, which may be nil.
func (r *resistance) spoilers(l *lemma) (picks []literal) {
	if l == nil || r.loser().none() {
		return nil
	}
	budgets := r.loser()
	for _, cube := range []cert.Cube{l.cube, l.counted} {
		for c := range r.proof.literals(cube) {
			if len(picks) == maxPicks*maxDangers {
				return picks
			}
			if r.proof.affords(budgets, c.not()) {
				picks = append(picks, c.not())
			}
		}
	}
	return picks
}

// bestStep chooses for a traveller who loses: along the route, or with the most delay, or to where she has been least.
func (r *resistance) bestStep(reply []literal) turn {
	t := turn{move: r.move, reply: reply, to: r.state}
	if r.operator.isNow() {
		return t
	}
	next := r.moved(t)
	mostDelay := int64(-1)
	fewestVisits := 0
	for a := range next.here().board.Present(r.state) {
		if r.operator.obstructs() && isCut(a, r.move) {
			continue
		}
		next.place = placeOf(a.To)
		delay := next.delay()
		if r.route != nil && a.To == r.route[0].To {
			delay = math.MaxInt64
		}
		visits := r.visits[a.To]
		if delay > mostDelay || delay == mostDelay && visits < fewestVisits {
			t.to = a.To
			mostDelay = delay
			fewestVisits = visits
		}
	}
	return t
}

// delay estimates the rounds that the winner still needs.
func (p Play) delay() int64 {
	switch {
	case p.lasting() || p.operator.oneRound():
		return 0
	case p.operator.static():
		return p.rank(p.state)
	}
	l := p.lemma()
	switch {
	case l == nil || !l.covers(p.state):
		return 0
	case l.region != nil && l.rule != cert.Pursuit:
		return int64(l.region[p.state].rank)
	}
	return l.level
}
