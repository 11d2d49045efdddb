package qbf

import "iter"

// A CNF is a closed prenex formula whose matrix is a set of clauses: the prefix binds every variable of a clause, each
// once. A clause may be empty, repeat a literal or be a tautology. The zero value is the true formula.
type CNF struct {
	NumVars int // the variables are 1 to NumVars
	Prefix  Prefix
	Names   Names

	lits []Lit
	ends []uint32 // of each clause in lits
}

// Add appends a copy of a clause, which has no constant, and raises NumVars to cover it.
func (f *CNF) Add(clause ...Lit) {
	for _, l := range clause {
		f.NumVars = max(f.NumVars, int(l.Var()))
	}
	f.lits = append(f.lits, clause...)
	f.ends = append(f.ends, uint32(len(f.lits)))
}

// NumClauses returns the number of clauses.
func (f *CNF) NumClauses() int { return len(f.ends) }

// Clause returns the i-th clause. Do not modify it.
func (f *CNF) Clause(i int) []Lit {
	start := uint32(0)
	if i > 0 {
		start = f.ends[i-1]
	}
	return f.lits[start:f.ends[i]:f.ends[i]]
}

// Clauses yields the clauses in order. Do not modify them.
func (f *CNF) Clauses() iter.Seq[[]Lit] {
	return func(yield func([]Lit) bool) {
		for i := range f.ends {
			if !yield(f.Clause(i)) {
				return
			}
		}
	}
}

// Close binds the free variables of the clauses existentially, outside all others.
func (f *CNF) Close() {
	free := make([]bool, f.NumVars+1)
	for _, l := range f.lits {
		free[l.Var()] = true
	}
	for _, b := range f.Prefix {
		for _, v := range b.Vars {
			free[v] = false
		}
	}
	var closed Prefix
	for v := range free {
		if free[v] {
			closed.Bind(Exists, Var(v))
		}
	}
	for _, b := range f.Prefix {
		closed.Bind(b.Quantifier, b.Vars...)
	}
	f.Prefix = closed
}

// Formula returns f as a circuit whose inputs keep their numbers.
func (f *CNF) Formula() *Formula {
	c := new(Circuit)
	for range f.NumVars {
		c.Input()
	}
	clauses := make([]Lit, 0, f.NumClauses())
	for clause := range f.Clauses() {
		clauses = append(clauses, c.Or(clause...))
	}
	return &Formula{Circuit: c, Prefix: f.Prefix, Output: c.And(clauses...), Names: f.Names}
}
