// Package solver decides quantified Boolean formulas, given as circuits or as CNF.
//
// No one method wins on all formulas, so several take turns or run side by side, and the first answer counts.
package solver

import (
	"context"
	"time"

	"sabot/internal/work"
	"sabot/qbf"
)

// A Verdict is the truth value of a formula, if it was found.
type Verdict int8

// The verdicts. Unknown means that the context ended first, unless the result's Err gives another cause.
const (
	Unknown Verdict = iota
	True
	False
)

func (v Verdict) String() string { return [...]string{"unknown", "true", "false"}[v] }

// Options tune a run. They never change a verdict.
type Options struct {
	// Jobs is how many methods may run at once; 0 means one for each core. With 1, a run is deterministic.
	Jobs int
	// Strategy asks for the winner's whole strategy, which takes more time and memory.
	Strategy bool
	// Method, unless it is Auto, runs alone. Check says whether it takes a formula.
	Method Method
	// Seed varies the course of a run. With 0, variables, clauses and gates are taken in the order given.
	Seed uint64
}

// A Result is a verdict, and how it was reached.
type Result struct {
	Verdict Verdict
	// Assignment has a literal for each variable of the outermost block, in order, if the player of that block wins.
	// The formula has the same truth value with these literals fixed.
	Assignment []qbf.Lit
	// Strategy is set if it was asked for, unless the context ended first. That can happen after the verdict is known.
	// Diagrams, if they run alone, also leave out a strategy that grows too large.
	Strategy *qbf.Strategy
	// Method names the method that found the verdict.
	Method string
	// Rewritings led from the formula to the one that the method decided.
	Rewritings []Rewriting
	// Work is what Solve or SolveCNF counted for all methods together, in nominal time. It owes nothing to the clock.
	Work time.Duration
	// Err is set if the one method that was asked for does not take the formula, or gave up on it.
	Err error
}

// A Rewriting says how much one technique removed from a formula. A negative count means that it added some.
type Rewriting struct {
	Name                      string
	Variables, Clauses, Gates int
}

// Solve decides a circuit, which it does not change.
func Solve(ctx context.Context, f *qbf.Formula, options Options) Result {
	return measure(ctx, func(meter *work.Meter) Result { return SolveUnder(meter, f, options) })
}

// SolveUnder is Solve under a work meter.
func SolveUnder(meter *work.Meter, f *qbf.Formula, options Options) Result {
	return decide(meter, options, f.Prefix, on(options.Method.onCircuit, shuffleCircuit(f, options.Seed)))
}

// SolveCNF decides a CNF, which it does not change.
func SolveCNF(ctx context.Context, f *qbf.CNF, options Options) Result {
	return measure(ctx, func(meter *work.Meter) Result { return SolveCNFUnder(meter, f, options) })
}

// SolveCNFUnder is SolveCNF under a work meter.
func SolveCNFUnder(meter *work.Meter, f *qbf.CNF, options Options) Result {
	return decide(meter, options, f.Prefix, on(options.Method.onCNF, shuffleCNF(f, options.Seed)))
}

// decide runs a method, and all that it spawns, on a formula with this prefix.
func decide(meter *work.Meter, options Options, prefix qbf.Prefix, first method) Result {
	if err := options.Check(prefix); err != nil {
		return Result{Err: err}
	}
	result := race(meter, options, first).result(prefix)
	if result.Verdict == Unknown && !meter.Stopped() {
		result.Err = outgrown[options.Method]
	}
	return result
}

// measure solves under a new meter, and adds the work to the result.
func measure(ctx context.Context, solve func(*work.Meter) Result) Result {
	var result Result
	counted := work.Measure(ctx, func(ctx context.Context) { result = solve(work.New(ctx)) })
	result.Work = counted
	return result
}

// An answer is what a method found out about a problem. The zero value says that it gave up.
type answer struct {
	method string
	winner qbf.Quantifier
	of     *problem
	// move has literals of the problem's first block with which its player wins, if it is the winner. The block's other
	// variables may have any values.
	move []qbf.Lit
	// rules lists the winner's whole strategy. It is nil unless that was asked for and found.
	rules func() []rule
}

func (a answer) isKnown() bool { return a.of != nil }

// result turns an answer into one for the formula that the race began with, which has this prefix.
func (a answer) result(prefix qbf.Prefix) Result {
	if !a.isKnown() {
		return Result{}
	}
	r := Result{Verdict: True + Verdict(a.winner), Method: a.method, Rewritings: a.of.history.summary()}
	movesFirst := len(prefix) > 0 && prefix[0].Quantifier == a.winner
	if a.rules == nil && !movesFirst {
		return r
	}
	s := a.strategy(prefix)
	if a.rules != nil {
		r.Strategy = s
	}
	if movesFirst {
		for _, v := range prefix[0].Vars {
			r.Assignment = append(r.Assignment, v.Lit().NotIf(s.Values[v] != qbf.True))
		}
	}
	return r
}
