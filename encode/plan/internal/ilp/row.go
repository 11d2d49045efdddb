package ilp

import (
	"cmp"
	"slices"

	"sabot/encode/plan/internal/lp"
)

// A Var is a variable that is 0 or 1.
type Var int32

// A Lit is a variable or its negation.
type Lit int32

// Variable 0 is always 0, and gives the constants.
const (
	False Lit = iota
	True
)

// Lit returns the literal that is true when v is 1.
func (v Var) Lit() Lit { return Lit(v << 1) }

// Var returns the literal's variable.
func (l Lit) Var() Var { return Var(l >> 1) }

// Not returns the negation.
func (l Lit) Not() Lit { return l ^ 1 }

// Negated reports whether the literal is true when its variable is 0.
func (l Lit) Negated() bool { return l&1 != 0 }

// A Point gives each variable a value from 0 to 1.
type Point []float64

// Of returns the value of a literal.
func (p Point) Of(l Lit) float64 {
	if l.Negated() {
		return 1 - p[l.Var()]
	}
	return p[l.Var()]
}

// Has reports whether a literal is nearer to true than to false.
func (p Point) Has(l Lit) bool { return (p[l.Var()] > 0.5) != l.Negated() }

// A Term is a variable with its coefficient.
type Term struct {
	Var  Var
	Coef int64
}

// A Row says that its terms add up to Bound or more.
type Row struct {
	Terms []Term
	Bound int64
	Why   any // the caller's reason, for the proof; nil for the solver's own rows

	slack, widest int64 // of a watched row: by how much it can still be exceeded, and its largest coefficient
	lasting       bool  // it is watched, and stays in the relaxation
	given         bool  // it came from the problem, by Cut
	relaxed       bool  // it is in the relaxation, as handle
	handle        lp.Var
	idle          int // for so many solutions it has not been binding
}

// Add adds a multiple of a literal to the left side.
func (r *Row) Add(l Lit, weight int64) {
	if l.Negated() {
		r.Bound -= weight
		weight = -weight
	}
	r.Terms = append(r.Terms, Term{l.Var(), weight})
}

// Clause returns the row that says that one of the literals is true.
func Clause(lits ...Lit) *Row {
	r := &Row{Terms: make([]Term, 0, len(lits)), Bound: 1}
	for _, l := range lits {
		r.Add(l, 1)
	}
	return r
}

// merge leaves one term for each variable that matters.
func (r *Row) merge(matters func(Var) bool) {
	slices.SortFunc(r.Terms, func(a, b Term) int { return cmp.Compare(a.Var, b.Var) })
	merged := r.Terms[:0]
	for _, t := range r.Terms {
		last := len(merged) - 1
		if last >= 0 && merged[last].Var == t.Var {
			merged[last].Coef += t.Coef
		} else if matters(t.Var) {
			merged = append(merged, t)
		}
	}
	r.Terms = slices.DeleteFunc(merged, func(t Term) bool { return t.Coef == 0 })
}

// negation returns the row that holds for just those whole numbers for which r does not.
func (r *Row) negation() *Row {
	not := &Row{Terms: make([]Term, len(r.Terms)), Bound: 1 - r.Bound}
	for i, t := range r.Terms {
		not.Terms[i] = Term{t.Var, -t.Coef}
	}
	return not
}

// shortfall returns by how much a point misses the row.
func (r *Row) shortfall(p Point) float64 {
	missing := float64(r.Bound)
	for _, t := range r.Terms {
		missing -= float64(t.Coef) * p[t.Var]
	}
	return missing
}

// Breaks reports whether a point misses the row by more than rounding can explain.
func (r *Row) Breaks(p Point) bool { return r.shortfall(p) > 1e-4 }

// helping returns the literal that makes the term as large as it can be.
func (t Term) helping() Lit {
	if t.Coef < 0 {
		return t.Var.Lit().Not()
	}
	return t.Var.Lit()
}

func (t Term) size() int64 { return max(t.Coef, -t.Coef) }
