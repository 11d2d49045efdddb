package symbolic

import "slices"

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
