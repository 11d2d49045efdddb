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
	maxWishes  = 64
	maxDangers = 8
)

// A resistance is the loser's search for a turn.
type resistance struct {
	Play
	visits map[logic.State]int // by the line so far
	route  []logic.Arc         // to a violation
	walled bool                // there is no such route
	move   []literal           // of a team that wins

	lastVisit int // of the playfield's, at which the search for objections ends
}

// Resist plays a round with a good try for the loser. The play must not have ended.
func (p Play) Resist() (Play, Round) {
	t := p.resistance(nil).turn()
	return p.after(t), p.round(t)
}

func (p Play) resistance(visits map[logic.State]int) *resistance {
	r := &resistance{Play: p, visits: visits, lastVisit: p.strategy.proof.visited + maxObjectionArcs}
	if p.wins {
		r.move = p.move()
	}
	if !p.lasting() {
		return r
	}
	g, b, budgets := p.game(), p.playfield(), p.loser()
	staysOff := func(x logic.Switch) bool { return b.isOff(x) && !b.affords(budgets, on(x)) }
	usable := func(a logic.Arc) bool {
		if staysOff(a.Own) || slices.ContainsFunc(a.Shared, staysOff) || a.From == p.state && isCut(a, r.move) {
			return false
		}
		return !b.proves(g.left, p.wins, a.From) // play ends there
	}
	if !g.static() {
		b.at(p.outcome(r.move))
	}
	arcs := b.possibleArcs
	if budgets.Angel == 0 {
		arcs = b.arcs
	}
	var complete bool
	r.route, complete = b.shortestPath(p.state, maxSearch, arcs, usable, func(s logic.State) bool { return !b.proves(g.right, p.wins, s) })
	r.walled = r.route == nil && complete && len(r.move) == 0 && (g.static() || !g.left.changes && !g.right.changes)
	return r
}

// An attempt is a turn, with how long it makes the winner wait and what the winner relies on next.
type attempt struct {
	turn
	wishes  []literal
	delay   int64
	dangers []literal
}

// turn adds wishes one at a time, for as long as that does the loser no harm.
func (r *resistance) turn() turn {
	best := r.try(nil)
	for improved := true; improved && len(best.wishes) < maxWishes; {
		improved = false
		for _, wishes := range r.extensions(best) {
			o := r.try(wishes)
			if o.to != logic.NoState && (o.delay > best.delay || o.delay == best.delay && !improved) {
				best, improved = o, true
			}
		}
	}
	return best.turn
}

// extensions returns the legal moves that add one danger to an attempt's wishes.
func (r *resistance) extensions(o attempt) (moves [][]literal) {
	b := r.playfield()
	for _, danger := range o.dangers {
		if len(moves) == maxDangers || b.holds(danger) || !b.affords(r.loser(), danger) || slices.Contains(o.wishes, danger) {
			continue
		}
		wishes := append(slices.Clip(o.wishes), danger)
		if b.checkMove(r.game(), r.state, wishes, r.loser()) == nil {
			moves = append(moves, wishes)
		}
	}
	return moves
}

// against returns the turn in which the loser has these wishes.
func (r *resistance) against(wishes []literal) turn {
	if r.wins {
		return r.bestStep(wishes)
	}
	return r.answer(wishes)
}

func (r *resistance) try(wishes []literal) attempt {
	o := attempt{turn: r.against(wishes), wishes: wishes}
	if o.to == logic.NoState {
		return o
	}
	for _, a := range r.route {
		o.dangers = append(o.dangers, each(needs(a), on)...)
	}
	next := r.moved(o.turn)
	var step []literal // the cuts against it
	for a := range next.playfield().arcs(r.state) {
		if a.To == o.to && r.game().op != logic.Now {
			step = append(step, each(needs(a), off)...)
		}
	}
	o.delay = next.delay()
	var relied *lemma
	switch {
	case r.game().static():
	case r.game().oneRound():
		relied = r.premise(next)
	default:
		relied = next.lemma()
	}
	spoilers := r.spoilers(relied)
	if r.needsObjections() {
		var objections []literal
		objections, o.delay = r.objections(o.turn)
		spoilers = append(objections, spoilers...)
	}
	switch {
	case r.wins:
	case r.game().oneRound():
		spoilers = append(spoilers, step...)
	default:
		spoilers = slices.Insert(spoilers, 0, step...)
	}
	o.dangers = append(o.dangers, spoilers...)
	return o
}

// needsObjections reports whether the loser has a budget in a single round whose proof may not suggest a use for it.
func (r *resistance) needsObjections() bool {
	if !r.game().oneRound() || r.game().static() || r.loser() == (Budgets{}) {
		return false
	}
	l := r.lemma()
	return r.game().op == logic.Now || l != nil && l.rule == cert.CuttingPlanes
}

// spoilers returns the loser's first wishes that go against a lemma, which may be nil.
func (r *resistance) spoilers(l *lemma) (wishes []literal) {
	if l == nil || r.loser() == (Budgets{}) {
		return nil
	}
	b, budgets := r.strategy.proof, r.loser()
	for _, cube := range []cert.Cube{l.cube, l.counted} {
		for c := range b.literals(cube) {
			if len(wishes) == maxWishes*maxDangers {
				return wishes
			}
			if b.affords(budgets, c.not()) {
				wishes = append(wishes, c.not())
			}
		}
	}
	return wishes
}

// bestStep chooses for a traveller who loses: along the route, or with the most delay, or to where she has been least.
func (r *resistance) bestStep(reply []literal) turn {
	t := turn{move: r.move, reply: reply, to: r.state}
	if r.game().op == logic.Now {
		return t
	}
	next := r.moved(t)
	most, least := int64(-1), 0
	for a := range next.playfield().arcs(r.state) {
		if r.game().obstructs && isCut(a, r.move) {
			continue
		}
		next.place = placeOf(a.To)
		delay := next.delay()
		if r.route != nil && a.To == r.route[0].To {
			delay = math.MaxInt64
		}
		if delay > most || delay == most && r.visits[a.To] < least {
			t.to, most, least = a.To, delay, r.visits[a.To]
		}
	}
	return t
}

// delay estimates the rounds that the winner still needs.
func (p Play) delay() int64 {
	switch {
	case p.lasting() || p.game().oneRound():
		return 0
	case p.game().static():
		return p.rank(p.state)
	}
	switch l := p.lemma(); {
	case l == nil || !l.covers(p.state):
		return 0
	case l.region != nil && l.rule != cert.Pursuit:
		return int64(l.region[p.state].rank)
	default:
		return l.level
	}
}
