package strategy

import (
	"math"
	"slices"

	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/internal/lemmas"
)

// No move saves the loser, but some show the strategy better than others. Where the winner must make progress, the
// loser delays it. Where the winner must hold out, the loser heads for the nearest violation. In both, the loser spends
// the budget on spoiling what the winner's next lemma relies on.

// Limits on the loser's search in one round.
const (
	maxWishes  = 64
	maxThreats = 8
)

// A resistance is the loser's search for a turn.
type resistance struct {
	Play
	visits map[logic.State]int // by the line so far
	route  []*pair             // to a violation
	walled bool                // there is no such route
	move   []literal           // of a team that wins
}

// Resist plays a round with a good try for the loser. The play must not have ended.
func (p Play) Resist() (Play, Round) {
	t := p.resistance(nil).turn()
	return p.after(t), p.round(t)
}

func (p Play) resistance(visits map[logic.State]int) *resistance {
	r := &resistance{Play: p, visits: visits}
	if p.wins {
		r.move = p.move()
	}
	if !p.lasting() {
		return r
	}
	g, b := p.game(), p.board()
	usable := func(e *pair) bool {
		if !b.Has(e) && !p.loser().CanAdd(e) || e.From == p.state && slices.Contains(r.move, e.Missing()) {
			return false
		}
		return !b.Proves(g.Left, p.wins, e.From) // play ends there
	}
	if !g.Static() {
		b = p.strategy.at(p.edges.with(r.move))
	}
	var complete bool
	r.route, complete = shortestPath(b, p.state, maxSearch, usable, func(s logic.State) bool { return !b.Proves(g.Right, p.wins, s) })
	r.walled = r.route == nil && complete && len(r.move) == 0 && (g.Static() || !g.Right.Temporal && !g.Left.Temporal)
	return r
}

// An outcome is a turn, with how long it makes the winner wait and what the winner relies on next.
type outcome struct {
	turn
	wishes  []literal
	delay   int64
	threats []literal
}

// turn adds wishes one at a time, for as long as that does the loser no harm.
func (r *resistance) turn() turn {
	best := r.try(nil)
	for improved := true; improved && len(best.wishes) < maxWishes; {
		improved = false
		for _, wishes := range r.extensions(best) {
			if o := r.try(wishes); o.to != logic.NoState && (o.delay > best.delay || o.delay == best.delay && !improved) {
				best, improved = o, true
			}
		}
	}
	return best.turn
}

// extensions returns the legal moves that add one threat to an outcome's wishes.
func (r *resistance) extensions(o outcome) (moves [][]literal) {
	b := r.board()
	for _, threat := range o.threats {
		if len(moves) == maxThreats || b.Sure(threat) || !r.loser().Afford(threat) || slices.Contains(o.wishes, threat) {
			continue
		}
		wishes := append(slices.Clip(o.wishes), threat)
		if _, err := b.Legal(wishes, r.loser()); err == nil {
			moves = append(moves, wishes)
		}
	}
	return moves
}

func (r *resistance) try(wishes []literal) outcome {
	o := outcome{wishes: wishes}
	if r.wins {
		o.turn = r.bestStep(wishes)
	} else if o.turn = r.answer(wishes); o.to == logic.NoState {
		return o
	}
	for _, e := range r.route {
		o.threats = append(o.threats, e.Present())
	}
	next, step := r.moved(o.turn), r.strategy.proof.Pair(r.state, o.to).Missing()
	o.delay = next.delay()
	var relied *lemma
	switch {
	case r.game().Static():
	case r.node.Op == logic.Next:
		relied = r.premise(next)
	default:
		relied = next.lemma()
	}
	spoilers := r.spoilers(relied)
	switch {
	case r.wins:
	case r.node.Op == logic.Next:
		spoilers = append(spoilers, step)
	default:
		spoilers = slices.Insert(spoilers, 0, step)
	}
	o.threats = append(o.threats, spoilers...)
	return o
}

// spoilers returns the loser's first wishes that go against a lemma, which may be nil.
func (r *resistance) spoilers(l *lemma) (wishes []literal) {
	if l == nil || r.loser() == (lemmas.Budgets{}) {
		return nil
	}
	cubes := []cert.Cube{l.Cube}
	if l.Margin != nil {
		cubes = append(cubes, l.Margin.Cube)
	}
	for _, cube := range cubes {
		for c := range r.strategy.proof.Literals(cube) {
			if r.loser().Afford(c.Not()) {
				if wishes = append(wishes, c.Not()); len(wishes) == maxWishes*maxThreats {
					return wishes
				}
			}
		}
	}
	return wishes
}

// bestStep chooses for a traveller who loses: along the route, or with the most delay, or to where she has been least.
func (r *resistance) bestStep(reply []literal) turn {
	t := turn{move: r.move, reply: reply, to: logic.NoState}
	next := r.moved(t)
	b, most, least := next.board(), int64(-1), 0
	for e := range b.Out(r.state) {
		if !b.Has(e) || slices.Contains(r.move, e.Missing()) {
			continue
		}
		next.state, next.twin = e.To, e.To
		delay := next.delay()
		if r.route != nil && e == r.route[0] {
			delay = math.MaxInt64
		}
		if delay > most || delay == most && r.visits[e.To] < least {
			t.to, most, least = e.To, delay, r.visits[e.To]
		}
	}
	return t
}

// delay estimates the rounds that the winner still needs.
func (p Play) delay() int64 {
	switch {
	case p.lasting() || p.node.Op == logic.Next:
		return 0
	case p.game().Static():
		return p.rank(p.state)
	}
	switch l := p.lemma(); {
	case l == nil || !l.Covers(p.state):
		return 0
	case l.Region != nil && l.Rule != cert.Pursuit:
		return int64(l.Region[p.state].Rank)
	default:
		return l.Level
	}
}
