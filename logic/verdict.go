package logic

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
