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
	p, left := s.Start(), maxRounds
	for p.ending != Playing && len(p.claims) > 0 && left > 0 {
		p = p.Challenge(p.mostTelling())
		scene := Scene{Goal: p.goal(), Start: p.Position(), Attack: p.attack, play: p}
		scene.Start.State = scene.At
		var err error
		p, err = scene.run(ctx, left)
		if err != nil {
			return nil, err
		}
		line, left = append(line, scene), left-len(scene.Rounds)
	}
	return line, nil
}

// mostTelling returns the index of a claim: one about changes to the model, or else one that the traveller wins.
func (p Play) mostTelling() int {
	i := slices.IndexFunc(p.claims, func(c claim) bool { return !c.game().static() || c.game().obstructs })
	if i < 0 {
		i = slices.IndexFunc(p.claims, func(c claim) bool { return !c.wins })
	}
	return max(i, 0)
}

func (scene *Scene) run(ctx context.Context, limit int) (Play, error) {
	type position struct {
		state    logic.State
		switches uint64
		totals   Budgets
	}
	p, seed, seen, visits := scene.play, maphash.MakeSeed(), map[position]bool{}, map[logic.State]int{}
	if p.lasting() {
		limit = min(limit, maxLastingRounds)
	}
	quiet, parries := 0, 0
	for scene.Ending = p.ending; scene.Ending == Playing; {
		here := position{p.state, p.setting.hash(seed), p.totals}
		if ctx.Err() != nil {
			return p, context.Cause(ctx)
		}
		switch r := p.resistance(visits); {
		case r.walled:
			scene.Ending = Unassailed
		case seen[here] && p.lasting():
			scene.Ending = Repeats
		case len(scene.Rounds) == limit, quiet == maxQuietRounds, parries >= enoughParries && len(scene.Rounds) >= enoughRounds:
			scene.Ending = CutShort
		default:
			seen[here] = true
			visits[p.state]++
			t := r.turn()
			if t.to == logic.NoState {
				return p, ErrOffStrategy
			}
			quiet++
			if !p.lasting() || !p.wins || r.route != nil || len(t.move)+len(t.reply) > 0 {
				quiet = 0
			}
			if p.lasting() && len(t.move) > 0 {
				parries++
			}
			scene.Rounds, p = append(scene.Rounds, p.round(t)), p.after(t)
			scene.Ending = p.ending
		}
	}
	return p, nil
}
