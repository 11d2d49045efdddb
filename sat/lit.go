package sat

import "strconv"

// Var is a Boolean variable. The zero Var is no variable.
type Var uint32

// Lit is a variable or its negation: twice the variable, plus one if negated.
// The zero Lit is no literal.
type Lit uint32

// True and False are constants that every Solver knows.
const (
	True  Lit = 2
	False Lit = 3
)

// Pos returns the literal that holds when v is true.
func (v Var) Pos() Lit { return Lit(v << 1) }

// Neg returns the literal that holds when v is false.
func (v Var) Neg() Lit { return Lit(v<<1 | 1) }

// Var returns the variable of l.
func (l Lit) Var() Var { return Var(l >> 1) }

// Not returns the negation of l.
func (l Lit) Not() Lit { return l ^ 1 }

// IsPos reports whether l is not negated.
func (l Lit) IsPos() bool { return l&1 == 0 }

// Is returns the literal that says "l has this value".
func (l Lit) Is(value bool) Lit {
	if value {
		return l
	}
	return l.Not()
}

// String writes l as DIMACS does.
func (l Lit) String() string {
	if l.IsPos() {
		return strconv.Itoa(int(l.Var()))
	}
	return strconv.Itoa(-int(l.Var()))
}

// Result is the answer to one call of Solve.
type Result int8

// The answers. Unknown means that the context ended first.
const (
	Unknown Result = iota
	Sat
	Unsat
)

func (r Result) String() string { return [...]string{"unknown", "sat", "unsat"}[r] }
