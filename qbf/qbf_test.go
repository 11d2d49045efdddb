package qbf

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// truth decides a prefix by trying every assignment.
func truth(prefix Prefix, size int, matrix func(values []bool) bool) bool {
	values := make([]bool, size)
	var decide func(block, i int) bool
	decide = func(block, i int) bool {
		if block == len(prefix) {
			return matrix(values)
		}
		if i == len(prefix[block].Vars) {
			return decide(block+1, 0)
		}
		wanted := prefix[block].Quantifier == Exists
		for _, value := range []bool{false, true} {
			if values[prefix[block].Vars[i]] = value; decide(block, i+1) == wanted {
				return wanted
			}
		}
		return !wanted
	}
	return decide(0, 0)
}

func holds(c *Circuit, l Lit, values []bool) bool {
	return l.Map(c.Eval(func(v Var) bool { return values[v] })) == True
}

func formulaTruth(f *Formula) bool {
	return truth(f.Prefix, f.Circuit.Len(), func(values []bool) bool { return holds(f.Circuit, f.Output, values) })
}

func cnfTruth(f *CNF) bool {
	return truth(f.Prefix, f.NumVars+1, func(values []bool) bool {
		for clause := range f.Clauses() {
			if !slices.ContainsFunc(clause, func(l Lit) bool { return values[l.Var()] != l.Negated() }) {
				return false
			}
		}
		return true
	})
}

// randomFormula also returns the truth table of its matrix, worked out on machine words.
func randomFormula(seed uint64) (*Formula, uint64) {
	r, c := rand.New(rand.NewPCG(seed, 0)), new(Circuit)
	f, lits, tables := &Formula{Circuit: c}, []Lit{False}, []uint64{0}
	for _, table := range []uint64{0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000} {
		lits, tables = append(lits, c.Input()), append(tables, table)
		f.Prefix.Bind(Quantifier(r.IntN(2)), lits[len(lits)-1].Var())
	}
	pick := func() (Lit, uint64) {
		i := max(r.IntN(len(lits)), r.IntN(len(lits)))
		if r.IntN(2) == 0 {
			return lits[i].Not(), ^tables[i]
		}
		return lits[i], tables[i]
	}
	for range r.IntN(7) {
		x, a := pick()
		y, b := pick()
		z, d := pick()
		switch r.IntN(5) {
		case 0:
			lits, tables = append(lits, c.And(x, y, z)), append(tables, a&b&d)
		case 1:
			lits, tables = append(lits, c.Xor(x, y)), append(tables, a^b)
		case 2:
			lits, tables = append(lits, c.Ite(x, y, z)), append(tables, a&b|^a&d)
		default:
			lits, tables = append(lits, c.Or(x, y)), append(tables, a|b)
		}
	}
	f.Output = lits[len(lits)-1]
	return f, tables[len(tables)-1]
}

func TestGatesComputeTheirTruthTables(t *testing.T) {
	for seed := range uint64(2000) {
		f, table := randomFormula(seed)
		for row := range 32 {
			values := f.Circuit.Eval(func(v Var) bool { return row>>(v-1)&1 == 1 })
			if f.Output.Map(values) != Const(table>>row&1 == 1) {
				t.Fatalf("seed %d, row %d", seed, row)
			}
		}
	}
}

func TestEqualGatesAreOneNode(t *testing.T) {
	var c Circuit
	inputs := make([]Lit, 1000)
	for i := range inputs {
		inputs[i] = c.Input()
	}
	for i := 1; i < len(inputs); i++ {
		c.And(inputs[i-1], inputs[i])
	}
	for i := 1; i < len(inputs); i++ {
		c.Or(inputs[i].Not(), False, inputs[i-1].Not(), inputs[i].Not())
	}
	if c.NumGates() != len(inputs)-1 {
		t.Errorf("%d gates", c.NumGates())
	}
}

func TestTransformationsKeepTheTruthValue(t *testing.T) {
	for seed := range uint64(3000) {
		f, _ := randomFormula(seed)
		want := formulaTruth(f)
		cnf, _ := f.CNF()
		if cnfTruth(cnf) != want || formulaTruth(f.Not()) == want {
			t.Fatalf("seed %d: the CNF or the negation is wrong", seed)
		}
		if cnf.NumVars < 9 && formulaTruth(cnf.Formula()) != want {
			t.Fatalf("seed %d: the CNF's circuit is wrong", seed)
		}
		expanded, err := f.Expand(1000)
		if err != nil || expanded.Prefix.Count(Forall) > 0 || formulaTruth(expanded) != want {
			t.Fatalf("seed %d: the expansion is wrong (%v)", seed, err)
		}
	}
}

func TestExpandStopsAtItsLimit(t *testing.T) {
	f := &Formula{Circuit: new(Circuit), Output: True}
	var universals []Lit
	for range 40 {
		universals = append(universals, f.Circuit.Input())
		f.Prefix.Bind(Forall, universals[len(universals)-1].Var())
	}
	for _, x := range universals {
		y := f.Circuit.Input()
		f.Prefix.Bind(Exists, y.Var())
		f.Output = f.Circuit.And(f.Output, f.Circuit.Iff(x, y))
	}
	if _, err := f.Expand(10_000); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestAtMostAddsExactly(t *testing.T) {
	for seed := range uint64(1500) {
		r, c := rand.New(rand.NewPCG(seed, 1)), new(Circuit)
		scale := []int64{3, 40, 1 << 62}[seed%3]
		terms, limit := make([]Weighted, r.IntN(7)), r.Int64N(scale)
		for i := range terms {
			terms[i] = Weighted{Lit: c.Input(), Weight: 1 + r.Int64N(scale)/(1+r.Int64N(3))}
		}
		if len(terms) > 1 && seed%2 == 0 { // a sum that just fits
			limit = min(terms[0].Weight/2, scale/2) + terms[1].Weight/2
			terms[0].Weight, terms[1].Weight = max(1, terms[0].Weight/2), max(1, terms[1].Weight/2)
		}
		within := c.AtMost(terms, limit)
		inOrder := c.AtMostInOrder(terms, limit)
		for row := 0; row < 1<<len(terms); row += 1 + int(seed%3/2)*4 {
			sum := new(big.Int)
			for i, term := range terms {
				sum.Add(sum, big.NewInt(term.Weight*int64(row>>i&1)))
			}
			values := c.Eval(func(v Var) bool { return row>>(v-1)&1 == 1 })
			want := Const(sum.Cmp(big.NewInt(limit)) <= 0)
			if within.Map(values) != want || inOrder.Map(values) != want {
				t.Fatalf("seed %d: %v, limit %d, row %b", seed, terms, limit, row)
			}
		}
	}
}
