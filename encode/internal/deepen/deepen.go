// Package deepen decides games by solving their QBFs at one depth after another. Graphs, multi-agent models and charts
// share its loop and its ways to call a solver.
//
// A game is first of all one instance that grows, for which its model supplies the circuit of a round: see Growing.
// The model can also write it out to a depth, for a solver that starts afresh each time: see Afresh. That is all that
// an external solver can take, and it runs beside the growing instance as a rival.
package deepen

import (
	"sabot/encode/internal/sheet"
	"sabot/internal/work"
	"sabot/logic"
)

// A Goal is what one series of depths decides. It keeps what is carried from one depth to the next.
type Goal interface {
	// Verdict returns what the passes so far have proved.
	Verdict() logic.Verdict
	try(*Pass) logic.Outcome
}

// A Question says what one depth shows of something that depends on goals, which it has the pass try.
type Question func(*Pass) logic.Outcome

// Ask returns the one question whether a goal holds.
func Ask(g Goal) []Question {
	return []Question{func(p *Pass) logic.Outcome { return p.Try(g) }}
}

// A Pass is the work on one question at one depth.
type Pass struct {
	*series
	depth int
	err   error // once it is set, nothing more is tried
}

// Depth returns the number of rounds that the pass looks ahead.
func (p *Pass) Depth() int { return p.depth }

// Try returns what the depth of the pass shows of a goal. A goal that has its verdict is not solved again.
func (p *Pass) Try(g Goal) logic.Outcome {
	if !p.mayTry(g) {
		return logic.Outcome{Verdict: g.Verdict()}
	}
	return g.try(p)
}

func (p *Pass) mayTry(g Goal) bool { return p.err == nil && g.Verdict() == logic.Unknown }

// A series takes some questions through some depths.
type series struct {
	questions   []Question
	first, last int // depths; last is negative for none
	next        func(depth int) int
	isRival     bool // its depth alone is not worth more than another's bounded verdict

	solver  Solver
	meter   *work.Meter // counts in nanoseconds
	answers sheet.Sheet
	stats   func(logic.DepthStats) // may be nil
}

// byOne skips no depth, and so finds the least that decides.
func byOne(depth int) int { return depth + 1 }

// doubling goes 0, 1, 2, 4, 8, … Where nothing is kept, all the smaller depths then cost less than the last.
func doubling(depth int) int { return max(1, 2*depth) }

// run deepens until each question has its verdict, or the last depth has been tried. All go deeper together, so that a
// hard one does not keep the easy ones from their verdicts. An error is the meter's, a goal's or the solver's.
func (s *series) run() error {
	for depth := s.capped(s.first); ; depth = s.capped(s.next(depth)) {
		for i := range s.questions {
			if s.answers.Entry(i).Verdict != logic.Unknown {
				continue
			}
			if err := s.pass(i, depth); err != nil {
				return err
			}
		}
		if s.answers.IsComplete() || depth == s.last {
			return nil
		}
	}
}

func (s *series) capped(depth int) int {
	if s.last < 0 {
		return depth
	}
	return min(depth, s.last)
}

// pass puts the i-th question at a depth, and records its outcome. A pass that fails before it has shown anything
// leaves the outcome of the depth before.
func (s *series) pass(i, depth int) error {
	p := &Pass{series: s, depth: depth}
	shown := s.questions[i](p)
	shown.Depth = depth
	isDecided := shown.Verdict != logic.Unknown
	mayTellDepth := !s.isRival || s.answers.Entry(i).Bounded == logic.Unknown
	if isDecided || shown.Bounded != logic.Unknown || p.err == nil && mayTellDepth {
		s.answers.Record(i, shown)
	}
	switch {
	case s.meter.Stopped():
		return s.meter.Err()
	case isDecided: // so a goal that has failed was not needed
		return nil
	}
	return p.err
}
