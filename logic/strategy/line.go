package strategy

import (
	"context"
	"hash/maphash"
	"slices"

	"sabot/logic"
)

// A Scene is the part of a line of play that is spent on one operator.
type Scene struct {
	Goal
	Start  Position
	Rounds []Round
	Ending Ending
	Attack []logic.State // see Play.Attack
	Split  *logic.Pair   // at its end; see Play.Split

	play Play
}

// Limits on a line of play. A winner who only holds out shows nothing new after a while.
const (
	maxRounds        = 1000
	maxLastingRounds = 100
	maxQuietRounds   = 3  // in a row, in which nothing changes or threatens
	enoughRounds     = 12 // if the team has made enoughParries moves in them
	enoughParries    = 4
)

// Line plays the strategy once against a loser who resists. When an operator ends, it goes on into one within it.
func (s *Strategy) Line(ctx context.Context) ([]Scene, error) {
	var line []Scene
	p := s.Start()
	roundsLeft := maxRounds
	for p.ending != Playing && len(p.claims) > 0 && roundsLeft > 0 {
		p = p.Challenge(p.mostTelling())
		scene := newScene(p)
		idle, blocked := p.blocked()
		if blocked != nil {
			scene.Rounds = []Round{idle}
			scene.Ending = Stepped
			scene.Split = blocked.split
			line = append(line, scene)
			if len(blocked.claims) == 0 {
				break
			}
			scene = newScene(blocked.Challenge(0))
			scene.Start.Changes = p.Position().Changes
		}
		var err error
		p, err = scene.run(ctx, roundsLeft)
		if err != nil {
			return nil, err
		}
		line = append(line, scene)
		roundsLeft -= len(scene.Rounds)
	}
	return line, nil
}

func newScene(p Play) Scene {
	scene := Scene{Goal: p.goal(), Start: p.Position(), Attack: p.attack, play: p}
	scene.Start.State = scene.At
	return scene
}

// mostTelling returns the index of a claim: one about changes to the model, or else one that the traveller wins.
func (p Play) mostTelling() int {
	i := slices.IndexFunc(p.claims, func(c claim) bool { return !c.operator.static() || c.operator.obstructs() })
	if i < 0 {
		i = slices.IndexFunc(p.claims, func(c claim) bool { return !c.wins })
	}
	return max(i, 0)
}

// run plays at most so many rounds of the scene's operator, and returns the play after them.
func (scene *Scene) run(ctx context.Context, limit int) (Play, error) {
	p := scene.play
	if p.lasting() {
		limit = min(limit, maxLastingRounds)
	}
	h := history{seed: maphash.MakeSeed(), seen: map[positionKey]bool{}, visits: map[logic.State]int{}}
	for p.ending == Playing {
		if ctx.Err() != nil {
			return p, context.Cause(ctx)
		}
		r := p.resistance(h.visits)
		scene.Ending = h.earlyEnding(r, limit)
		if scene.Ending != Playing {
			return p, nil
		}
		h.arrive(p)
		t := r.turn()
		if t.to == logic.NoState {
			return p, ErrOffStrategy
		}
		h.count(r, t)
		scene.Rounds = append(scene.Rounds, p.round(t))
		p = p.after(t)
	}
	scene.Ending = p.ending
	scene.Split = p.split
	return p, nil
}

// A history is what a scene remembers, so as to end once it shows nothing new.
type history struct {
	seed   maphash.Seed
	seen   map[positionKey]bool
	visits map[logic.State]int

	rounds  int
	quiet   int // the last rounds, in which nothing changed or threatened
	parries int // the moves of a team in a game that the winner only has to last
}

type positionKey struct {
	state    logic.State
	switches uint64
	totals   Budgets
}

func (h *history) key(p Play) positionKey {
	return positionKey{p.state, p.setting.hash(h.seed), p.totals}
}

// earlyEnding returns why the scene ends before the loser's next try, or Playing.
func (h *history) earlyEnding(r *resistance, limit int) Ending {
	shownEnough := h.parries >= enoughParries && h.rounds >= enoughRounds
	switch {
	case r.walled:
		return Unassailed
	case r.lasting() && h.seen[h.key(r.Play)]:
		return Repeats
	case h.rounds == limit, h.quiet == maxQuietRounds, shownEnough:
		return CutShort
	}
	return Playing
}

func (h *history) arrive(p Play) {
	h.seen[h.key(p)] = true
	h.visits[p.state]++
}

// count takes in a round.
func (h *history) count(r *resistance, t turn) {
	h.rounds++
	unthreatened := r.lasting() && r.wins && r.route == nil
	if unthreatened && len(t.move)+len(t.reply) == 0 {
		h.quiet++
	} else {
		h.quiet = 0
	}
	if r.lasting() && len(t.move) > 0 {
		h.parries++
	}
}
