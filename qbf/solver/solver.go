// Package solver decides quantified Boolean formulas, given as circuits or as CNF.
//
// No one method wins on all formulas, so several take turns or run side by side, and the first answer counts.
package solver

import (
	"context"

	"sabot/qbf"
)

// A Verdict is the truth value of a formula, if it was found.
type Verdict int8

// The verdicts. Unknown means that the context ended first.
const (
	Unknown Verdict = iota
	True
	False
)

func (v Verdict) String() string { return [...]string{"unknown", "true", "false"}[v] }

// won returns the verdict under which the player of q wins.
func won(q qbf.Quantifier) Verdict { return True + Verdict(q) }

// Options tune a run. They never change a verdict.
type Options struct {
	// Jobs is how many methods may run at once; 0 means one for each core. With 1, a run is deterministic.
	Jobs int
}

// A Result is a verdict with its first move.
type Result struct {
	Verdict Verdict
	// Assignment has a literal for each variable of the outermost block, in order, if the player of that block wins.
	// The formula has the same truth value with these literals fixed.
	Assignment []qbf.Lit
}

// An answer is what a method found. If the player of the first block wins, move has a winning value for each of its
// variables, by position. Every rewriting keeps those positions, so that an answer holds for the original too.
type answer struct {
	verdict Verdict
	move    []bool
}

// Solve decides a circuit, which it does not change.
func Solve(ctx context.Context, f *qbf.Formula, options Options) Result {
	return race(ctx, options.Jobs, on(decideCircuit, f)).result(f.Prefix)
}

// SolveCNF decides a CNF, which it does not change.
func SolveCNF(ctx context.Context, f *qbf.CNF, options Options) Result {
	return race(ctx, options.Jobs, on(decideCNF, f)).result(f.Prefix)
}

func (a answer) result(prefix qbf.Prefix) Result {
	r := Result{Verdict: a.verdict}
	if len(prefix) > 0 && a.verdict == won(prefix[0].Quantifier) {
		for i, v := range prefix[0].Vars {
			r.Assignment = append(r.Assignment, v.Lit().NotIf(i >= len(a.move) || !a.move[i]))
		}
	}
	return r
}
