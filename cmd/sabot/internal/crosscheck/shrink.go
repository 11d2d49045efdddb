package crosscheck

import (
	"context"
	"iter"

	"sabot/cmd/sabot/internal/instance"
)

// An edit returns a simpler case, or false if it does not apply. No chain of edits comes back to its start.
type edit func() (instance.Instance, bool)

// shrink applies edits for as long as one keeps the case interesting, or until ctx is done.
func shrink(ctx context.Context, c instance.Instance, fr Fragment, interesting func(instance.Instance) bool) instance.Instance {
	editsOf := func(c instance.Instance) []edit {
		switch {
		case c.CNF != nil:
			return clauseEdits(c.CNF)
		case c.Circuit != nil:
			return circuitEdits(c.Circuit)
		}
		return game{c.Model, c.Formula, fr}.edits()
	}
	tried := map[string]bool{c.Digest(): true}
	untried := func(c instance.Instance) bool {
		known := len(tried)
		tried[c.Digest()] = true
		return len(tried) > known
	}
	edits := editsOf(c)
	// After a success the search goes on from the same place, as the edits before it would mostly fail again.
	for i, failures := 0, 0; failures < len(edits) && ctx.Err() == nil; {
		i %= len(edits)
		if next, ok := edits[i](); ok && untried(next) && interesting(next) {
			next.Name = c.Name
			c, edits, failures = next, editsOf(next), 0
		} else {
			i, failures = i+1, failures+1
		}
	}
	return c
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
