package verify

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"sabot/logic/cert"
)

// An inequality says that its terms add up to bound or more. A term is a factor and a literal, which is 0 or 1.
type inequality struct {
	terms []cert.Multiple
	bound int64
	minus bool // it says the opposite: that they add up to less
}

// atLeast says that if a fact is true, the weights of the true literals add up to a bound. With the fact 0 they always
// do; with any other, no weight may be negative.
func atLeast(bound int64, fact cert.Literal, literals []cert.Literal, weight func(cert.Literal) int64) *inequality {
	q := &inequality{bound: bound}
	for _, n := range literals {
		q.terms = append(q.terms, cert.Multiple{weight(n), int64(n)})
	}
	if fact != 0 {
		q.terms = append(q.terms, cert.Multiple{bound, -int64(fact)})
	}
	return q
}

// planes follows the steps of a refutation. A sum of inequalities with positive factors holds wherever they do. If its
// left side cannot reach its bound, that is a contradiction; and a variable is fixed if its other value would give one.
// A supposition that leads to a contradiction is false. The numbers have no limit on their size.
type planes struct {
	rows         []*inequality // nil for a step that is none, or that rests on a closed supposition
	values       map[int64]bool
	fixed        []int64 // the variables with values, in order
	contradicted bool
	suppositions []supposition
	variables    int64
}

type supposition struct {
	row, fixed   int
	contradicted bool
}

func newPlanes(variables int) *planes {
	return &planes{values: map[int64]bool{}, variables: int64(variables)}
}

func (p *planes) fix(literal int64) {
	v := max(literal, -literal)
	p.values[v], p.fixed = literal > 0, append(p.fixed, v)
}

func (p *planes) follow(ctx context.Context, steps []cert.Step) error {
	for i, step := range steps {
		err := errors.Join(ctx.Err(), p.take(step))
		if err != nil {
			return fmt.Errorf("step %d: %w", i, err)
		}
	}
	if !p.contradicted || len(p.suppositions) > 0 {
		return errors.New("the steps do not end in a contradiction")
	}
	return nil
}

func (p *planes) take(step cert.Step) error {
	var row *inequality
	switch last := len(p.suppositions) - 1; {
	case len(step.Sum) > 0:
		p.rows = append(p.rows, nil)
		return p.enforce(step.Sum)
	case !step.Close:
		row = &inequality{terms: step.Terms, bound: step.Bound}
		p.suppositions = append(p.suppositions, supposition{len(p.rows), len(p.fixed), p.contradicted})
	case last < 0 || !p.contradicted:
		return errors.New("no supposition has led to a contradiction")
	default:
		closed := p.suppositions[last]
		row = &inequality{p.rows[closed.row].terms, p.rows[closed.row].bound, true}
		clear(p.rows[closed.row:])
		for _, v := range p.fixed[closed.fixed:] {
			delete(p.values, v)
		}
		p.suppositions, p.fixed, p.contradicted = p.suppositions[:last], p.fixed[:closed.fixed], closed.contradicted
	}
	p.rows = append(p.rows, row)
	return p.enforce([]cert.Multiple{{1, int64(len(p.rows) - 1)}})
}

// enforce adds up multiples of rows, and draws what follows from the sum.
func (p *planes) enforce(sum []cert.Multiple) error {
	var slack, factor, product big.Int // slack is the most that the left side can be, less the bound
	free := map[int64]*big.Int{}       // the factors of the variables without values
	for _, m := range sum {
		if m[0] <= 0 || m[1] < 0 || m[1] >= int64(len(p.rows)) || p.rows[m[1]] == nil {
			return fmt.Errorf("%d times row %d is no inequality that holds here", m[0], m[1])
		}
		row := p.rows[m[1]]
		factor.SetInt64(m[0])
		if row.minus { // the terms negated add up to 1 - bound or more
			slack.Sub(&slack, &factor)
			factor.Neg(&factor)
		}
		slack.Sub(&slack, product.Mul(&factor, product.SetInt64(row.bound)))
		for _, t := range row.terms {
			v := max(t[1], -t[1])
			if v <= 0 || v > p.variables {
				return fmt.Errorf("there is no variable %d", t[1])
			}
			product.Mul(&factor, product.SetInt64(t[0]))
			if t[1] < 0 { // the literal is 1 less the variable
				slack.Add(&slack, &product)
				product.Neg(&product)
			}
			value, isFixed := p.values[v]
			switch {
			case value:
				slack.Add(&slack, &product)
			case isFixed:
			case free[v] == nil:
				free[v] = new(big.Int).Set(&product)
			default:
				free[v].Add(free[v], &product)
			}
		}
	}
	for _, factor := range free {
		if factor.Sign() > 0 {
			slack.Add(&slack, factor)
		}
	}
	p.contradicted = p.contradicted || slack.Sign() < 0
	for v, factor := range free {
		if !p.contradicted && factor.CmpAbs(&slack) > 0 {
			p.fix(v * int64(factor.Sign()))
		}
	}
	return nil
}
