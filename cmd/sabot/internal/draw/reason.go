package draw

import (
	"slices"

	"sabot/cmd/sabot/internal/narrate"
	"sabot/logic"
)

// WalkThrough returns a walk that a change closes, to a state that the winner wants out of reach; or one that it
// opens, to a state that the winner wants within reach. The walk begins where the formula's walks do or, for a change
// that waits for the traveller to come to one of its ends, there. It visits no state twice, and is nil
// if no such walk is found.
func (p *Picture) WalkThrough(change narrate.Change) []logic.Arc {
	r := p.routes
	for _, arc := range r.arcsAt(change) {
		var walk []logic.Arc
		if change.When == narrate.AtOnce || arc.From != change.At {
			lead, reached := r.trace(r.fromSources, arc.From)
			if !reached {
				continue
			}
			slices.Reverse(lead)
			walk = lead
		}
		walk = append(walk, arc)
		for i, target := range r.targets {
			rest, reached := r.trace(r.toTargets[i], arc.To)
			whole := slices.Concat(walk, rest)
			if reached && target.wanted == change.On && isSimple(whole) {
				return whole
			}
		}
	}
	return nil
}

// arcsAt returns some arcs that a change turns, the likeliest to lie on a walk first.
func (r *router) arcsAt(change narrate.Change) []logic.Arc {
	if r.arena.Kind(change.Switch) == logic.StateSwitch {
		var arcs []logic.Arc
		for _, a := range r.in[r.arena.Ends(change.Switch).From] {
			arcs = append(arcs, r.arcs[a])
		}
		return r.mostDirect(arcs, arcsPerSwitch)
	}
	arcs := r.mostDirect(r.needing(change.Switch), arcsPerSwitch)
	i := slices.IndexFunc(arcs, func(arc logic.Arc) bool { return arc.From == change.At })
	if change.When != narrate.AtOnce && i > 0 {
		arcs[0], arcs[i] = arcs[i], arcs[0]
	}
	return arcs
}

func isSimple(walk []logic.Arc) bool {
	seen := map[logic.State]bool{walk[0].From: true}
	for _, arc := range walk {
		if seen[arc.To] {
			return false
		}
		seen[arc.To] = true
	}
	return true
}
