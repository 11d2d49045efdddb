package draw

import (
	"slices"

	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/phrase"
	"sabot/logic"
)

const (
	// longestRun is how many states in a row the line of play may add to a picture. Of a longer run, the middle is
	// skipped. The paths through the changes share that many among them.
	longestRun = 12
	// arcsPerSwitch is how many of the edges that need a named switch are sure to be shown.
	arcsPerSwitch = 3
)

// showStory shows, in this order of importance: the changes, the line of play, and for each change a path through it
// from the start to what the formula is about.
func (p *Picture) showStory(e *narrate.Explanation, changesLimit, limit int) {
	changes := e.Changes()
	routes := newRouter(e, changes)
	p.routes = routes
	spots := p.showChanges(changes, routes, changesLimit)
	for _, scene := range e.Line {
		p.showAttack(scene.Attack, routes, changesLimit)
	}
	walked := map[logic.State]bool{}
	for _, walk := range walks(e) {
		p.showPath(walk, longestRun, changesLimit, limit)
		for _, arc := range walk {
			walked[arc.To] = true
		}
	}
	share := longestRun / max(len(spots), 1)
	for _, spot := range spots {
		if !walked[spot.From] {
			p.showPath(routes.pathTo(spot.From), share, changesLimit, limit)
		}
		p.showPath(routes.pathOn(spot.To), share, changesLimit, limit)
	}
	for _, path := range routes.witnesses() {
		p.showPath(path, longestRun, changesLimit, limit)
	}
}

// showChanges shows the states and arcs that some switches stand for, and returns the ends of those that had room.
func (p *Picture) showChanges(changes []logic.Switch, routes *router, limit int) (spots []logic.Pair) {
	arena := p.Model.Arena()
	for _, x := range changes {
		before := len(spots)
		if arena.Kind(x) == logic.StateSwitch && p.show(arena.Ends(x).From, limit) {
			spots = append(spots, arena.Ends(x))
		}
		for _, arc := range routes.arcsOf(x) {
			if p.show(arc.From, limit) && p.show(arc.To, limit) {
				p.showArc(arc)
				spots = append(spots, logic.Pair{From: arc.From, To: arc.To})
			}
		}
		if len(spots) == before {
			p.undrawn++
		}
	}
	return spots
}

// showAttack shows the states that an attacker gains, and the edges from each to the later ones.
func (p *Picture) showAttack(gained []logic.State, routes *router, limit int) {
	order := map[logic.State]int{}
	for i, s := range slices.Backward(gained) {
		order[s] = i
		p.show(s, limit)
	}
	for i, s := range gained {
		for _, a := range routes.out[s] {
			arc := routes.arcs[a]
			if order[arc.To] > i && !routes.cut[a] {
				p.showArc(arc)
			}
		}
	}
}

// showPath shows the ends of a path, and as much between them as there is room for, in runs of at most longest.
func (p *Picture) showPath(path []logic.Arc, longest, endsLimit, limit int) {
	if len(path) == 0 || !p.show(path[0].From, endsLimit) {
		return
	}
	p.show(path[len(path)-1].To, endsLimit)
	for len(path) > 0 {
		// A run goes from a state that is shown to the next such one.
		end := slices.IndexFunc(path, func(arc logic.Arc) bool { return p.isShown(arc.To) })
		if end < 0 {
			return
		}
		p.showRun(path[:end+1], longest, limit)
		path = path[end+1:]
	}
}

// showRun shows a path whose ends alone are shown. If it has too many states between them, it skips the middle.
func (p *Picture) showRun(run []logic.Arc, longest, limit int) {
	if !slices.ContainsFunc(run, func(arc logic.Arc) bool { return !p.covers(arc) }) {
		return
	}
	between := len(run) - 1
	room := min(max(longest, 1), limit-len(p.States))
	if between == 0 || between <= room {
		for _, arc := range run {
			p.show(arc.To, limit)
			p.showArc(arc)
		}
		return
	}
	for range longest / 6 { // a few states at either end
		if len(run) > 3 && p.show(run[0].To, limit) {
			p.showArc(run[0])
			run = run[1:]
		}
		last := len(run) - 1
		if len(run) > 3 && p.show(run[last].From, limit) {
			p.showArc(run[last])
			run = run[:last]
		}
	}
	p.skip(run)
}

// skip shows one edge for a run of arcs.
func (p *Picture) skip(run []logic.Arc) {
	ends := logic.Arc{From: run[0].From, To: run[len(run)-1].To}
	i := slices.IndexFunc(p.Edges, func(e Edge) bool { return e.Skips > 0 && e.From == ends.From && e.To == ends.To })
	if i < 0 {
		i = len(p.Edges)
		between := len(run) - 1
		p.Edges = append(p.Edges, Edge{Arc: ends, Skips: between, Label: "via " + phrase.Plural(between, "state")})
	}
	for _, arc := range run {
		if !p.covers(arc) {
			p.edges[arc.Own] = i
		}
	}
}

// walks returns the arcs that the traveller takes in each scene.
func walks(e *narrate.Explanation) [][]logic.Arc {
	walks := make([][]logic.Arc, len(e.Line))
	for r := range e.Replay() {
		if r.Steps && r.Arc.From != r.Arc.To {
			walks[r.Scene] = append(walks[r.Scene], r.Arc)
		}
	}
	return walks
}
