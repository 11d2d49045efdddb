// Package ltl has linear temporal logic: its formulas, their parser, and the tableau that turns a formula into
// conditions on the steps of a path. Paths are infinite.
package ltl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An Op is the outermost operator of a formula.
type Op uint8

// The operators. And and Or have two or more arguments.
const (
	True Op = iota
	False
	Atom
	Not
	Next
	Finally
	Globally
	Until
	Release
	WeakUntil
	And
	Or
	Implies
	Iff
)

var symbols = [...]string{
	True: "true", False: "false", Not: "!",
	Next: "X", Finally: "F", Globally: "G", Until: "U", Release: "R", WeakUntil: "W",
	And: "and", Or: "or", Implies: "->", Iff: "<->",
}

var spotSymbols = map[Op]string{And: "&", Or: "|"}

// A Formula holds or fails on a path.
type Formula struct {
	Op   Op
	Atom int // its index in a table that the caller keeps
	Args []*Formula
	// Bound, if it is not nil, is the last position that F, G, U, R or W looks at. The present one is 0.
	Bound *int
}

// New returns the formula with that operator and those arguments.
func New(op Op, args ...*Formula) *Formula { return &Formula{Op: op, Args: args} }

// Text returns f in a form that Standard and MCMAS read alike, and CTLStar or Spot if that is the dialect. Atom gives
// the text of an atom, which must need no brackets.
func (f *Formula) Text(dialect Dialect, atom func(int) string) string {
	var b strings.Builder
	f.write(&b, dialect, atom)
	return b.String()
}

func (f *Formula) write(b *strings.Builder, dialect Dialect, atom func(int) string) {
	symbol := symbols[f.Op]
	if dialect == Spot {
		symbol = cmp.Or(spotSymbols[f.Op], symbol)
	}
	if f.Bound != nil {
		symbol += fmt.Sprint("<=", *f.Bound)
	}
	switch f.Op {
	case Atom:
		b.WriteString(atom(f.Atom))
	case True, False, Not:
		b.WriteString(symbol)
	case Next, Finally, Globally:
		b.WriteString(symbol + " ")
	}
	for i, arg := range f.Args {
		if i > 0 {
			b.WriteString(" " + symbol + " ")
		}
		bracketed := f.needsBrackets(i) || dialect == CTLStar && f.needsBracketsInCTLStar(i)
		if bracketed {
			b.WriteString("(")
		}
		arg.write(b, dialect, atom)
		if bracketed {
			b.WriteString(")")
		}
	}
}

// needsBrackets reports whether Standard or MCMAS would read an argument otherwise if it had no brackets.
func (f *Formula) needsBrackets(i int) bool {
	arg := f.Args[i]
	if !f.Op.isUntil() {
		bindsNoTighter := arg.Op.isBinary() && arg.Op >= f.Op
		return bindsNoTighter || arg.Op.isUntil()
	}
	if i > 0 {
		return arg.Op.isBinary()
	}
	// In MCMAS, a ! on the left would take in the U, even from under X, F or G.
	for arg.Op.isUnaryTemporal() {
		arg = arg.Args[0]
	}
	return arg.Op.isBinary() || arg.Op == Not
}

func (op Op) isBinary() bool { return op >= Until }

// isUnaryTemporal reports whether op is X, F or G.
func (op Op) isUnaryTemporal() bool { return Next <= op && op <= Globally }

// needsBracketsInCTLStar reports whether an argument could take in the operator after it, or is itself binary.
func (f *Formula) needsBracketsInCTLStar(i int) bool {
	arg := f.Args[i]
	if arg.Op.isBinary() {
		return true
	}
	for arg.Op == Not {
		arg = arg.Args[0]
	}
	isLast := i == len(f.Args)-1
	return !isLast && arg.Op.isUnaryTemporal()
}

// isConnective reports whether op is one of the three Boolean operators with two sides that MCMAS has.
func (op Op) isConnective() bool { return And <= op && op <= Implies }

// isUntil reports whether op is U or one of its two kin.
func (op Op) isUntil() bool { return Until <= op && op <= WeakUntil }

// IsTemporal reports whether f looks past the first position, or may.
func (f *Formula) IsTemporal() bool {
	return f.Op.isUnaryTemporal() || f.Op.isUntil() || slices.ContainsFunc(f.Args, (*Formula).IsTemporal)
}

// Depth returns the deepest nesting of operators in f.
func (f *Formula) Depth() (depth int) {
	for _, arg := range f.Args {
		depth = max(depth, 1+arg.Depth())
	}
	return depth
}

// Conjuncts returns formulas whose conjunction is f. It splits "and", also under G, where a temporal operator is
// inside: the tableaus of the parts are exponentially smaller than that of the whole.
func (f *Formula) Conjuncts() (parts []*Formula) {
	switch {
	case f.Op == And && f.IsTemporal():
		for _, arg := range f.Args {
			parts = append(parts, arg.Conjuncts()...)
		}
	case f.Op == Globally:
		for _, part := range f.Args[0].Conjuncts() {
			parts = append(parts, &Formula{Op: Globally, Args: []*Formula{part}, Bound: f.Bound})
		}
	default:
		parts = append(parts, f)
	}
	return parts
}
