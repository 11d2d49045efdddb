package deepen

import (
	"time"

	"sabot/logic"
	"sabot/qbf/solver"
)

// A Growing is a goal on an instance that grows. Each depth either shows the value that more rounds cannot change, or
// the one that lasts so far. That one is final at a fixpoint of the lemmas, or when the rounds are enough.
type Growing struct {
	Instance *solver.Growing
	// Start has the goal's value. It puts no round in front of those that it calls, so it is asked one depth further.
	Start *solver.Predicate
	// Enough is the number of rounds at which Start has the goal's value, or solver.Forever. More may give another.
	Enough int
	// ShowsBounded says that the value at a depth is the goal's Bounded verdict.
	ShowsBounded bool

	verdict logic.Verdict
}

// Verdict returns what the passes so far have proved.
func (g *Growing) Verdict() logic.Verdict { return g.verdict }

func (g *Growing) try(p *Pass) logic.Outcome {
	tell := g.measure(p)
	rounds := min(p.depth, g.Enough) // a question may first need this goal at a depth past its bound
	value, upTo, err := g.Instance.Solve(p.meter, g.Start, rounds+1)
	if err != nil {
		p.err = err
		return logic.Outcome{}
	}
	tell()
	if upTo == solver.Forever || upTo > g.Enough {
		g.verdict = logic.VerdictOf(value)
		return logic.Outcome{Verdict: g.verdict}
	}
	if g.ShowsBounded {
		return logic.Outcome{Bounded: logic.VerdictOf(value)}
	}
	return logic.Outcome{}
}

// measure returns the function that tells the stats of a depth once it is solved.
func (g *Growing) measure(p *Pass) (tell func()) {
	if p.stats == nil {
		return func() {}
	}
	before := g.Instance.Size()
	start := time.Now()
	return func() {
		size := g.Instance.Size()
		p.stats(logic.DepthStats{
			Method:    "growing",
			Depth:     p.depth,
			Blocks:    size.Blocks,
			Variables: size.Variables,
			Gates:     size.Gates,
			Kept:      before.Lemmas,
			Learnt:    size.Learnt - before.Learnt,
			Work:      size.Work - before.Work,
			Time:      time.Since(start),
		})
	}
}
