package crosscheck

import (
	"context"
	"iter"

	"sabot/cmd/sabot/internal/instance"
)

// An edit returns a simpler case, or false if it does not apply. No chain of edits comes back to its start.
type edit func() (instance.Instance, bool)

// shrink applies edits for as long as one keeps the case interesting, or until ctx is done. The last case
// that was interesting is the simplest.
func shrink(ctx context.Context, c instance.Instance, fr fragment, interesting func(instance.Instance) bool) {
	tried := map[string]bool{c.Digest(): true}
	untried := func(c instance.Instance) bool {
		digest := c.Digest()
		if tried[digest] {
			return false
		}
		tried[digest] = true
		return true
	}
	edits := editsOf(c, fr)
	// After a success the search goes on from the same place, as the edits before it would mostly fail again.
	i := 0
	failures := 0 // in a row
	for failures < len(edits) && ctx.Err() == nil {
		i %= len(edits)
		next, applies := edits[i]()
		if applies && untried(next) && interesting(next) {
			edits = editsOf(next, fr)
			failures = 0
		} else {
			i++
			failures++
		}
	}
}

func editsOf(c instance.Instance, fr fragment) []edit {
	switch {
	case c.CNF != nil:
		return clauseEdits(c.CNF)
	case c.Circuit != nil:
		return circuitEdits(c.Circuit)
	case c.Kind() == instance.ISPL:
		return systemEdits(c)
	}
	return gameEditor{m: c.Model, f: c.Formula, fragment: fr}.edits()
}

// spans yields the halves of 0 to n, then its quarters, and so on down to each single number.
func spans(n int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for width := max(n/2, 1); width > 0; width /= 2 {
			for from := 0; from < n; from += width {
				if !yield(from, min(from+width, n)) {
					return
				}
			}
		}
	}
}
