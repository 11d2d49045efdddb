// Package deepen decides games by solving ever deeper unrollings of them as QBFs. Graphs, multi-agent models and charts
// share its loop and its way to call a solver. Each supplies only a Goal: the instances of a depth, and what their
// values show.
//
// An unrolling has to cut off the plays that outlast it. If it counts them against a claim, a true instance proves the
// claim in the whole game. So each depth tries a claim and its opposite, until one of them is proved.
package deepen

import (
	"time"

	"sabot/internal/work"
	"sabot/logic"
)

// DefaultMaxGates is the size past which an unrolling is refused. A gate takes about 100 bytes to build.
const DefaultMaxGates = 50_000_000

// A Loop says which depths to try, and with which solver.
type Loop struct {
	Solver     Solver
	FirstDepth int
	MaxDepth   int                    // the last to be tried; negative for none
	Next       func(depth int) int    // ByOne or ByHalf
	Progress   func(logic.Outcome)    // if not nil, is called whenever a depth leaves a question open
	Stats      func(logic.DepthStats) // if not nil, is called for each instance that is solved
}

// ByOne skips no depth, and so finds the least that decides.
func ByOne(depth int) int { return depth + 1 }

// ByHalf goes 0, 1, 2, 4, 7, 11, …
func ByHalf(depth int) int { return depth + 1 + depth/2 }

// A Question says what one depth shows of something that depends on goals, which it has the pass try.
type Question func(*Pass) logic.Outcome

// A Pass is the work on one question at one depth.
type Pass struct {
	depth  int
	isLast bool
	solver Solver
	meter  *work.Meter // counts in nanoseconds
	stats  func(logic.DepthStats)
	err    error // once it is set, nothing more is tried
}

// Decide is Run for a question that is one goal.
func (l Loop) Decide(meter *work.Meter, g *Goal) (logic.Outcome, error) {
	outcomes, err := l.Run(meter, func(p *Pass) logic.Outcome { return p.Try(g) })
	return outcomes[0], err
}

// Run deepens until each question has its verdict, or MaxDepth has been tried. All go deeper together, so that a hard
// one does not keep the easy ones from their verdicts. The outcomes hold even with an error, which is the meter's, a
// goal's or the solver's.
func (l Loop) Run(meter *work.Meter, questions ...Question) ([]logic.Outcome, error) {
	meter = meter.In(time.Nanosecond)
	outcomes := make([]logic.Outcome, len(questions))
	for depth := l.capped(l.FirstDepth); ; depth = l.capped(l.Next(depth)) {
		allDecided := true
		for i, question := range questions {
			if outcomes[i].Verdict != logic.Unknown {
				continue
			}
			if err := l.pass(meter, depth, question, &outcomes[i]); err != nil {
				return outcomes, err
			}
			allDecided = allDecided && outcomes[i].Verdict != logic.Unknown
		}
		if allDecided || depth == l.MaxDepth {
			return outcomes, nil
		}
	}
}

func (l Loop) capped(depth int) int {
	if l.MaxDepth < 0 {
		return depth
	}
	return min(depth, l.MaxDepth)
}

// pass puts a question at a depth, and updates its outcome. A pass that fails before it has shown anything leaves the
// outcome of the depth before.
func (l Loop) pass(meter *work.Meter, depth int, question Question, outcome *logic.Outcome) error {
	p := &Pass{depth: depth, isLast: depth == l.MaxDepth, solver: l.Solver, meter: meter, stats: l.Stats}
	shown := question(p)
	shown.Depth = depth
	isDecided := shown.Verdict != logic.Unknown
	if p.err == nil || isDecided || shown.Bounded != logic.Unknown {
		*outcome = shown
	}
	switch {
	case p.err != nil && meter.Stopped():
		return meter.Err()
	case isDecided: // so a goal that has failed was not needed
		return nil
	case p.err == nil && l.Progress != nil:
		l.Progress(shown)
	}
	return p.err
}
