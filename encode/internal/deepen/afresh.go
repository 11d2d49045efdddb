package deepen

import (
	"cmp"
	"time"

	"sabot/internal/work"
	"sabot/logic"
	"sabot/qbf"
)

// An Afresh is a goal that is written out anew for each depth. Such an unrolling has to cut off the plays that outlast
// it. If it counts them against a claim, a true instance proves the claim in the whole game. So each depth tries a
// claim and its opposite, until one of them is proved.
type Afresh struct {
	Claim    Claim // is tried first at each depth
	Opposite Claim // may be nil
	// OppositeLags suits an Opposite that is much the harder, and must not keep Claim from a deep proof. It then goes
	// through the depths at its own pace: it waits while it has taken more work than Claim, and catches up only at the
	// last depth.
	OppositeLags bool

	verdict       logic.Verdict
	oppositeDepth int           // the next at which to try an Opposite that lags
	overdraft     time.Duration // the work on Opposite, less that on Claim
}

// An Instance is a QBF, and what each of its values shows of a goal: its Verdict, its Bounded verdict, or nothing.
type Instance struct {
	*qbf.Formula
	IfTrue, IfFalse logic.Outcome
}

// A Claim unrolls one side of a goal to a depth. If the meter stops, the instance may be garbage.
type Claim func(meter *work.Meter, depth int) (Instance, error)

const (
	// grace is the overdraft that lets small games try both claims at every depth.
	grace = 100 * time.Millisecond
	// gateTime is the nominal time to build a gate and to set a solver up with it, which neither of them counts.
	gateTime = 2 * time.Microsecond
)

// Verdict returns what the passes so far have proved.
func (g *Afresh) Verdict() logic.Verdict { return g.verdict }

func (g *Afresh) try(p *Pass) logic.Outcome {
	shown, cost := p.solve(g.Claim, p.depth)
	g.verdict = shown.Verdict
	g.overdraft -= cost
	bounded := shown.Bounded

	if !g.OppositeLags || p.depth == p.last {
		g.oppositeDepth = p.depth
	}
	for p.mayTry(g) && g.isOppositeDue(p) {
		shown, cost = p.solve(g.Opposite, g.oppositeDepth)
		g.verdict = shown.Verdict
		g.overdraft += cost
		if g.oppositeDepth == p.depth {
			bounded = cmp.Or(bounded, shown.Bounded)
		}
		g.oppositeDepth = p.next(g.oppositeDepth)
	}
	if g.verdict != logic.Unknown {
		return logic.Outcome{Verdict: g.verdict}
	}
	return logic.Outcome{Bounded: bounded}
}

func (g *Afresh) isOppositeDue(p *Pass) bool {
	if g.Opposite == nil || g.oppositeDepth > p.depth {
		return false
	}
	return !g.OppositeLags || g.overdraft < grace || p.depth == p.last
}

// solve returns what a claim shows at a depth, and the work that this took. If it fails, so does the pass.
func (p *Pass) solve(claim Claim, depth int) (shown logic.Outcome, cost time.Duration) {
	before := p.meter.Spent()
	start := time.Now()
	instance, err := claim(p.meter, depth)
	if err != nil {
		p.err = err
		return logic.Outcome{}, 0
	}
	p.meter.Spend(instance.Circuit.Len() * int(gateTime))
	isTrue, err := p.solver.Solve(p.meter, instance.Formula)
	if err != nil {
		p.err = err
		return logic.Outcome{}, 0
	}
	cost = time.Duration(p.meter.Spent() - before)
	if p.stats != nil {
		p.stats(logic.DepthStats{
			Method:    "afresh",
			Depth:     depth,
			Blocks:    len(instance.Prefix),
			Variables: instance.Prefix.Count(qbf.Exists) + instance.Prefix.Count(qbf.Forall),
			Gates:     instance.Circuit.NumGates(),
			Work:      cost,
			Time:      time.Since(start),
		})
	}
	if isTrue {
		return instance.IfTrue, cost
	}
	return instance.IfFalse, cost
}
