package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"

	"sabot/logic/cert"
)

// An inequality says that its terms add up to bound or more. A term is a factor and a literal, which is 0 or 1.
type inequality struct {
	terms   []cert.Multiple
	bound   int64
	negated bool // it says the opposite: that they add up to less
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

// clauseOf says that if a row's fact is true, one of its literals is.
func clauseOf(row cert.Row) *inequality { return atLeast(1, row.Fact, row.Literals, one) }

func one(cert.Literal) int64 { return 1 }

// planes follows the steps of a refutation. A sum of inequalities with positive factors holds wherever they do. If its
// left side cannot reach its bound, that is a contradiction; and a variable is fixed if its other value would give one.
// A supposition that leads to a contradiction is false. The numbers have no limit on their size.
type planes struct {
	rows         []*inequality  // nil for a step that is none, or that rests on a closed supposition
	values       map[int64]bool // by variable
	fixed        []int64        // the variables with values, in order
	contradicted bool
	suppositions []supposition // those that are open
	variables    int64         // how many there are

	// detours returns variables that are false, given the slack of a sum and what each variable loses by being true.
	detours func(paths int, loss func(variable int64) int64, slack int64) ([]int64, error)
}

// A supposition remembers how things stood before it, so that closing it can forget all that rests on it.
type supposition struct {
	row          int // its own
	fixed        int // how many variables had values
	contradicted bool
}

func newPlanes(variables int) *planes {
	return &planes{values: map[int64]bool{}, variables: int64(variables)}
}

// fix makes a literal true.
func (p *planes) fix(literal int64) {
	v := max(literal, -literal)
	p.values[v] = literal > 0
	p.fixed = append(p.fixed, v)
}

func (p *planes) follow(ctx context.Context, steps []cert.Step) error {
	for i, step := range steps {
		if err := cmp.Or(ctx.Err(), p.take(step)); err != nil {
			return fmt.Errorf("step %d: %w", i, err)
		}
	}
	if !p.contradicted || len(p.suppositions) > 0 {
		return errors.New("the steps do not end in a contradiction")
	}
	return nil
}

// take takes one step, which gets the next row's number.
func (p *planes) take(step cert.Step) error {
	if len(step.Sum) > 0 {
		p.rows = append(p.rows, nil)
		return p.enforce(step.Sum, step.Paths)
	}
	if step.Close {
		return p.close()
	}
	p.suppositions = append(p.suppositions, supposition{len(p.rows), len(p.fixed), p.contradicted})
	return p.addRow(&inequality{terms: step.Terms, bound: step.Bound})
}

// close forgets all that followed from the latest supposition, and adds its negation.
func (p *planes) close() error {
	last := len(p.suppositions) - 1
	if last < 0 || !p.contradicted {
		return errors.New("no supposition has led to a contradiction")
	}
	closed := p.suppositions[last]
	supposed := p.rows[closed.row]
	clear(p.rows[closed.row:])
	for _, v := range p.fixed[closed.fixed:] {
		delete(p.values, v)
	}
	p.fixed = p.fixed[:closed.fixed]
	p.contradicted = closed.contradicted
	p.suppositions = p.suppositions[:last]
	return p.addRow(&inequality{terms: supposed.terms, bound: supposed.bound, negated: true})
}

func (p *planes) addRow(row *inequality) error {
	p.rows = append(p.rows, row)
	return p.enforce([]cert.Multiple{{1, int64(len(p.rows) - 1)}}, 0)
}

// A combination is a sum of multiples of rows. It says that its constant and its terms add up to 0 or more.
type combination struct {
	constant big.Int            // of the bounds, and of the variables with values
	factors  map[int64]*big.Int // of the other variables

	factor, product big.Int // only memory
}

// enforce adds up multiples of rows, and draws what follows from the sum: also for the paths of a subformula, if that
// is not 0.
func (p *planes) enforce(multiples []cert.Multiple, paths int) error {
	sum := combination{factors: map[int64]*big.Int{}}
	for _, m := range multiples {
		times, row := m[0], m[1]
		isRow := 0 <= row && row < int64(len(p.rows)) && p.rows[row] != nil
		if times <= 0 || !isRow {
			return fmt.Errorf("%d times row %d is no inequality that holds here", times, row)
		}
		if err := p.addMultiple(&sum, times, p.rows[row]); err != nil {
			return err
		}
	}
	slack := &sum.constant // becomes the most that the sum can be
	for _, factor := range sum.factors {
		if factor.Sign() > 0 {
			slack.Add(slack, factor)
		}
	}
	p.contradicted = p.contradicted || slack.Sign() < 0
	if p.contradicted {
		return nil
	}
	for v, factor := range sum.factors {
		if factor.CmpAbs(slack) > 0 { // its other value would lose more than the slack
			p.fix(v * int64(factor.Sign()))
		}
	}
	if paths == 0 || slack.Cmp(big.NewInt(far)) >= 0 {
		return nil
	}
	return p.ruleOutDetours(paths, sum.factors, slack.Int64())
}

// ruleOutDetours takes the factors of a sum whose own consequences have been drawn, so none that is left is above the
// slack.
func (p *planes) ruleOutDetours(paths int, factors map[int64]*big.Int, slack int64) error {
	losses := make([]int64, p.variables+1)
	for v := range int64(len(losses)) {
		value, isFixed := p.values[v]
		if isFixed && !value {
			losses[v] = far
		} else if !isFixed && factors[v] != nil {
			losses[v] = max(-factors[v].Int64(), 0)
		}
	}
	ways, err := p.detours(paths, func(v int64) int64 { return losses[v] }, slack)
	for _, v := range ways {
		value, isFixed := p.values[v]
		if !isFixed {
			p.fix(-v)
		}
		p.contradicted = p.contradicted || value
	}
	return err
}

// addMultiple adds a row to a sum so many times.
func (p *planes) addMultiple(sum *combination, times int64, row *inequality) error {
	constant, factor, product := &sum.constant, &sum.factor, &sum.product
	factor.SetInt64(times)
	if row.negated { // "terms < bound" is "-terms >= 1 - bound"
		constant.Sub(constant, factor)
		factor.Neg(factor)
	}
	product.Mul(factor, product.SetInt64(row.bound))
	constant.Sub(constant, product)
	for _, term := range row.terms {
		weight, literal := term[0], term[1]
		v := max(literal, -literal)
		if v <= 0 || v > p.variables {
			return fmt.Errorf("there is no variable %d", literal)
		}
		product.Mul(factor, product.SetInt64(weight))
		if literal < 0 { // it is 1 less the variable
			constant.Add(constant, product)
			product.Neg(product)
		}
		value, isFixed := p.values[v]
		if !isFixed {
			sum.addTerm(v, product)
		} else if value {
			constant.Add(constant, product)
		}
	}
	return nil
}

func (sum *combination) addTerm(v int64, factor *big.Int) {
	before := sum.factors[v]
	if before == nil {
		sum.factors[v] = new(big.Int).Set(factor)
	} else {
		before.Add(before, factor)
	}
}
