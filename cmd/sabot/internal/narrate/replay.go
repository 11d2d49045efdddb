package narrate

import (
	"iter"
	"slices"

	"sabot/logic"
	"sabot/logic/strategy"
)

// A PlayedRound is a round of the line of play, with the model as its picks leave it.
type PlayedRound struct {
	strategy.Round
	Scene int
	Steps bool // the traveller does, as she does not under "now"

	arena  *logic.Arena
	turned map[logic.Switch]bool
}

// On reports whether a switch is on. It is valid until the next round is played.
func (r PlayedRound) On(x logic.Switch) bool { return r.arena.On(x) != r.turned[x] }

// Replay visits the rounds of the line of play.
func (e *Explanation) Replay() iter.Seq[PlayedRound] {
	return func(yield func(PlayedRound) bool) {
		turned := map[logic.Switch]bool{}
		turn := func(m strategy.Move) {
			for _, x := range slices.Concat(m.Cut, m.Add) {
				turned[x] = !turned[x]
			}
		}
		for i, scene := range e.Line {
			steps := scene.Formula.Op != logic.Now
			for _, round := range scene.Rounds {
				turn(round.Changes())
				r := PlayedRound{Round: round, Scene: i, Steps: steps, arena: e.arena, turned: turned}
				if !yield(r) {
					return
				}
				if scene.Formula.Quantifier.Obstruct { // whose blocks last for one round
					turn(round.Changes())
				}
			}
		}
	}
}

// Changes returns each switch that the line of play or a plan turns, once, in that order.
func (e *Explanation) Changes() (switches []logic.Switch) {
	seen := map[logic.Switch]bool{}
	add := func(more ...logic.Switch) {
		for _, x := range more {
			if !seen[x] {
				seen[x] = true
				switches = append(switches, x)
			}
		}
	}
	for r := range e.Replay() {
		add(r.Changes().Cut...)
		add(r.Changes().Add...)
	}
	for _, change := range e.Plan() {
		add(change.Switch)
	}
	return switches
}

// HasTraveller reports whether it matters, to the formula or to its line of play, where the traveller is.
func (e *Explanation) HasTraveller() bool {
	for _, scene := range e.Line {
		if scene.Formula.Op != logic.Now || scene.Formula.DependsOnState() {
			return true
		}
	}
	return e.Formula.DependsOnState()
}
