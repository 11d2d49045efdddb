package verify

import (
	"math/rand/v2"
	"slices"
	"testing"

	"sabot/sat"
)

// hasModel tries every assignment to the variables after the constant.
func hasModel(vars int, clauses [][]sat.Lit) bool {
	for values := range 1 << vars {
		holds := func(l sat.Lit) bool { return (values<<2|2)>>l.Var()&1 == 1 == l.IsPos() }
		fails := func(clause []sat.Lit) bool { return !slices.ContainsFunc(clause, holds) }
		if !slices.ContainsFunc(clauses, fails) {
			return true
		}
	}
	return false
}

// unitsConflict propagates units by going over all the clauses until nothing changes.
func unitsConflict(clauses [][]sat.Lit) bool {
	isTrue := map[sat.Lit]bool{sat.True: true}
	for known := 0; known < len(isTrue); {
		known = len(isTrue)
		for _, clause := range clauses {
			open := slices.DeleteFunc(slices.Clone(clause), func(l sat.Lit) bool { return isTrue[l.Not()] })
			slices.Sort(open)
			switch len(slices.Compact(open)) {
			case 0:
				return true
			case 1:
				isTrue[open[0]] = true
			}
		}
	}
	return false
}

func TestPropagatorAgainstTruthTables(t *testing.T) {
	const vars = 7
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 1))
		pick := func(n int) (lits []sat.Lit) {
			for range n {
				lits = append(lits, sat.Lit(2+rng.IntN(2*vars+2)))
			}
			return lits
		}
		p := newPropagator()
		for range vars {
			p.newLit()
		}
		var clauses [][]sat.Lit
		for range 25 {
			clause := pick(2 + rng.IntN(3))
			copies := 1
			if rng.IntN(4) == 0 { // so that the implications of some literals are put off
				copies += maxReaders
			}
			for range copies {
				p.add(clause...)
			}
			clauses = append(clauses, clause)
			assumptions := pick(rng.IntN(4))
			all := slices.AppendSeq(slices.Clone(clauses), slices.Chunk(assumptions, 1))
			if p.refutes(assumptions) != unitsConflict(all) {
				t.Fatalf("seed %d: propagation is wrong on %v", seed, all)
			}
			if rng.IntN(3) == 0 && (p.solve(t.Context(), assumptions) == sat.Sat) != hasModel(vars, all) {
				t.Fatalf("seed %d: the answer is wrong on %v", seed, all)
			}
		}
	}
}
