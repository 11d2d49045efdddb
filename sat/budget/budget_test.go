package budget

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"sabot/sat"
)

// truths evaluates gates at once.
type truths struct{}

func (truths) Const(value bool) bool                { return value }
func (truths) Guarded(always, cond, then bool) bool { return always && (!cond || then) }
func (truths) FullAdder(a, b, c bool) (sum, carry bool) {
	return a != b != c, a && b || a && c || b && c
}

func TestEncodingsAddExactly(t *testing.T) {
	for seed := range uint64(500) {
		rng, s, plain := rand.New(rand.NewPCG(seed, 1)), sat.New(), sat.New()
		scale := []int64{2, 10, 100, 5e6, 2e18}[seed%5]
		inputs := []sat.Lit{sat.True}
		for range 1 + rng.IntN(12) {
			inputs = append(inputs, s.NewLit())
			plain.NewLit()
		}
		terms, limit := make([]Term[sat.Lit], rng.IntN(20)), rng.Int64N(4*scale)-1
		for i := range terms {
			terms[i] = Term[sat.Lit]{inputs[rng.IntN(len(inputs))].Is(rng.IntN(4) > 0), rng.Int64N(scale + 1)}
		}
		if len(terms) > 2 && seed%2 == 0 { // a sum that just fits
			limit = terms[0].Weight + terms[1].Weight + terms[2].Weight
		}
		Require(s, terms, limit)
		for range 8 {
			row, holds := []sat.Lit{}, map[sat.Lit]bool{sat.True: true}
			for _, l := range inputs[1:] {
				row = append(row, l.Is(rng.IntN(3) == 0))
				holds[row[len(row)-1]] = true
			}
			sum, values := new(big.Int), make([]Term[bool], len(terms))
			for i, term := range terms {
				values[i] = Term[bool]{holds[term.Lit], term.Weight}
				if holds[term.Lit] {
					sum.Add(sum, big.NewInt(term.Weight))
				}
			}
			want := sum.Cmp(big.NewInt(limit)) <= 0
			got := map[string]bool{"clauses": s.Solve(t.Context(), row...) == sat.Sat, "gates": AtMost(truths{}, values, limit)}
			if c := normalise(values, limit); len(c.terms) > 0 && limit >= 0 {
				got["adders"] = c.adders(truths{})
				within := normalise(terms, limit).adders(clauses{plain})
				got["adders as clauses"] = plain.Solve(t.Context(), append(row, within)...) == sat.Sat
			}
			for name, within := range got {
				if within != want {
					t.Fatalf("seed %d: the %s say %v of %v under %d", seed, name, within, values, limit)
				}
			}
		}
	}
}

func TestLargeBudgetsStaySmall(t *testing.T) {
	const n = 2000
	rng := rand.New(rand.NewPCG(1, 1))
	for _, spread := range []int64{1, 5e6} {
		s := sat.New()
		lits, terms := make([]sat.Lit, n), make([]Term[sat.Lit], n)
		var limit int64
		for i := range lits {
			lits[i] = s.NewLit()
			terms[i] = Term[sat.Lit]{lits[i], 1e6 + rng.Int64N(spread)}
			if i < n/2 {
				limit += terms[i].Weight
			}
		}
		Require(s, terms, limit)
		if got := s.Solve(t.Context(), lits[:n/2]...); got != sat.Sat {
			t.Errorf("spending the whole budget is %v", got)
		}
		if got := s.Solve(t.Context(), lits[:n/2+1]...); got != sat.Unsat {
			t.Errorf("overspending is %v", got)
		}
		if s.MaxVar() > 30*n {
			t.Errorf("%d literals took %d variables", n, s.MaxVar())
		}
	}
}
