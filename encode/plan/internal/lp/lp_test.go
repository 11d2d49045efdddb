package lp

import (
	"math"
	"math/rand/v2"
	"testing"
)

// A testProgram repeats a Program's data, so that its answers can be checked by duality.
type testProgram struct {
	Program
	costs     map[Var]float64
	low, high map[Var]float64
	terms     map[Var][]Term
	bounds    map[Var]float64
}

// dualBound is the least value, within the bounds, of the cost times a weight less the multiples of the rows.
func (p *testProgram) dualBound(weight float64) float64 {
	sum, reduced := 0.0, map[Var]float64{}
	for r, y := range p.Multipliers() {
		sum += y * p.bounds[r]
		for _, t := range p.terms[r] {
			reduced[t.Column] -= y * t.Coef
		}
	}
	for v, cost := range p.costs {
		d := reduced[v] + weight*cost
		sum += min(d*p.low[v], d*p.high[v])
	}
	return sum
}

func (p *testProgram) check(t *testing.T) Status {
	t.Helper()
	status := p.Solve(math.Inf(1))
	if status == Infeasible && p.dualBound(0) > 0 {
		return status
	}
	if status != Optimal {
		t.Fatalf("status %d is not shown", status)
	}
	cost := 0.0
	for v, c := range p.costs {
		cost += c * p.Value(v)
		if p.Value(v) < p.low[v]-1e-6 || p.Value(v) > p.high[v]+1e-6 {
			t.Fatalf("column %d is out of bounds", v)
		}
	}
	for r, terms := range p.terms {
		sum := 0.0
		for _, term := range terms {
			sum += term.Coef * p.Value(term.Column)
		}
		if sum < p.bounds[r]-1e-5 {
			t.Fatalf("row %d is not met", r)
		}
	}
	if math.Abs(cost-p.dualBound(1)) > 1e-3 || math.Abs(cost-p.Objective()) > 1e-3 {
		t.Fatalf("the solution costs %v, the objective is %v, and the multipliers show %v", cost, p.Objective(), p.dualBound(1))
	}
	return status
}

func TestSolutionsMeetTheirDuals(t *testing.T) {
	statuses := map[Status]int{}
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 1))
		p := testProgram{costs: map[Var]float64{}, low: map[Var]float64{}, high: map[Var]float64{}, terms: map[Var][]Term{}, bounds: map[Var]float64{}}
		var columns []Var
		for range 12 {
			for range 1 + rng.IntN(1+int(seed)/15) {
				cost := float64(rng.IntN(8) - 1)
				v := p.AddColumn(cost)
				columns, p.costs[v], p.high[v] = append(columns, v), cost, 1
			}
			for range rng.IntN(2 + int(seed)/10) {
				var terms []Term
				for _, i := range rng.Perm(len(columns))[:min(len(columns), 3+rng.IntN(6))] {
					terms = append(terms, Term{columns[i], [...]float64{1, 1, 1, 1, -1, 3}[rng.IntN(6)]})
				}
				bound := float64(rng.IntN(2))
				r := p.AddRow(terms, bound)
				p.terms[r], p.bounds[r] = terms, bound
			}
			v := columns[rng.IntN(len(columns))]
			p.low[v] = float64(rng.IntN(2))
			p.high[v] = max(p.low[v], float64(rng.IntN(2)))
			p.SetBounds(v, p.low[v], p.high[v])
			status := p.check(t)
			statuses[status]++
			for _, v := range columns {
				if x := p.Value(v); status == Optimal && x > 0.1 && x < 0.9 {
					tried := p.Try(v, 1, math.Inf(1), 3)
					p.low[v] = 1
					p.SetBounds(v, 1, 1)
					if p.check(t) == Optimal && tried > p.Objective()+1e-6 {
						t.Fatalf("Try gave %v, above the optimum %v", tried, p.Objective())
					}
					break
				}
			}
			p.RemoveRows(func(r Var) bool {
				if rng.IntN(4) > 0 {
					return false
				}
				delete(p.terms, r)
				return true
			})
		}
	}
	if statuses[Optimal] < 500 || statuses[Infeasible] < 100 {
		t.Errorf("the cases are one-sided: %v", statuses)
	}
}
