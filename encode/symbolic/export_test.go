package symbolic

import (
	"slices"

	"sabot/encode/internal/deepen"
)

// Hinder takes away some of the engine's shortcuts, which small games always get.
func (e *Engine) Hinder(noSearch, noNarrowing, noClusters bool) {
	if noSearch {
		e.forward.spent = 1 << 40
	}
	e.forward.narrowed = noNarrowing
	if noClusters {
		for _, l := range slices.Concat(e.g.Protocol, e.g.Updates) {
			e.clusters = append(e.clusters, e.Condition(l))
		}
	}
}

// GrowingAlone returns the options with which the growing instance has no rivals.
func GrowingAlone(maxDepth int) Options {
	drop := func(game *deepen.Game) { *game = deepen.Game{Questions: game.Questions, Growing: game.Growing} }
	return Options{Method: ByUnrolling, MaxDepth: maxDepth, Jobs: 1, dropForms: drop}
}

// AfreshAlone returns the options with which no instance grows, as with an external solver.
func AfreshAlone(maxDepth int) Options {
	drop := func(game *deepen.Game) { game.Growing = nil }
	return Options{Method: ByUnrolling, MaxDepth: maxDepth, Jobs: 1, dropForms: drop}
}
