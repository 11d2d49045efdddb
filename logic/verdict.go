package logic

import "time"

// A Verdict is exact or it is Unknown.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Holds
	Fails
)

// VerdictOf returns the exact verdict for a truth value.
func VerdictOf(holds bool) Verdict {
	if holds {
		return Holds
	}
	return Fails
}

// String returns "unknown", "true" or "false".
func (v Verdict) String() string { return [...]string{"unknown", "true", "false"}[v] }

// An Outcome is what an engine found out about one formula at one state.
type Outcome struct {
	Verdict Verdict
	Depth   int // rounds that the search looked ahead
	// Bounded is what was shown on the way to an Unknown verdict: the formula's verdict with "<=Depth" on its
	// outermost unbounded operator. It is Unknown if nothing was shown.
	Bounded Verdict
}

// DepthStats say how large a game's QBF was at one depth, and what it took to solve.
type DepthStats struct {
	Method string // "growing" for the one instance that grows, and "afresh" for one that was built for this depth alone
	Depth  int

	Blocks, Variables, Gates int
	Kept, Learnt             int // lemmas: those from the depths before, and the new ones

	Work time.Duration // as the meter counts it, which is the same on every machine
	Time time.Duration // on the clock

	Tried *Formula // in the search for a "?": the formula with the number that is being tried; otherwise nil
}
