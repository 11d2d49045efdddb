package crosscheck

import (
	"context"
	"math/rand/v2"
	"time"

	"sabot/cmd/sabot/internal/instance"
	"sabot/qbf"
	"sabot/qbf/format"
	"sabot/qbf/generate"
	"sabot/qbf/solver"
)

// randomQBFs draws random QBFs, about as often true as false.
//
// Half of them are aimed at where solvers misread a formula, within what the formats' standards allow: blocks of one
// variable and of many, unused variables, unit clauses, repeated literals, tautologies, and universal literals that
// reduction may or may not drop. The others are critical, and need search and learning.
type randomQBFs struct {
	Variables int           // at most
	Format    format.Format // QCIR draws circuits too, and DIMACS has no universal variable
	Timeout   time.Duration // for finding a critical formula
}

// fewVariables is the most that one case in four has. Special cases of a solver's code are met more often in those.
const fewVariables = 10

// Case returns the i-th case of a seed.
func (g randomQBFs) Case(ctx context.Context, seed uint64, i int) (c instance.Instance, err error) {
	r := seeded(seed, i)
	c.Name = caseName(seed, i)
	limit := g.Variables
	switch i % 4 {
	case 0:
		limit = min(limit, fewVariables)
	case 1, 3:
		c.CNF, err = g.critical(ctx, r)
		return c, err
	}
	n := 1 + max(r.IntN(limit), r.IntN(limit))
	prefix := g.prefix(r, n)
	if g.Format == format.QCIR {
		c.Circuit = circuit(r, prefix, n)
	} else {
		c.CNF = clauses(r, prefix, n)
	}
	return c, nil
}

// critical draws random clauses until they make the formula false, and returns it with or without the last of them.
// So each verdict is a close one, which a wrongly learnt clause or cube can turn. If sabot's solver runs out of time
// on the way, the case is the formula that it did not finish.
func (g randomQBFs) critical(ctx context.Context, r *rand.Rand) (*qbf.CNF, error) {
	shape := g.shape(r)
	seed := r.Uint64()
	ctx, cancel := context.WithTimeout(ctx, g.Timeout)
	defer cancel()
	holds := 0 // the most clauses with which the formula is known to hold
	fails := 0 // the fewest with which it is known to fail, or 0
	for fails != holds+1 {
		count := (holds + fails) / 2
		if fails == 0 {
			count = 2*holds + shape.NumVars()
		}
		f, err := generate.Random(shape, count, seed)
		if err != nil {
			return nil, err
		}
		switch solver.SolveCNF(ctx, f, solver.Options{Jobs: 1}).Verdict {
		case solver.True:
			holds = count
		case solver.False:
			fails = count
		default:
			return f, nil
		}
	}
	return generate.Random(shape, oneOf(r, holds, fails), seed)
}

// shape draws up to four blocks. The innermost has most of the variables, as each outer one doubles the search.
func (g randomQBFs) shape(r *rand.Rand) generate.Shape {
	const mostOuterBlocks, outerShare, innerWidth = 3, 5, 3
	n := g.Variables - r.IntN((g.Variables+1)/2)
	outerBlocks := r.IntN(min(n, 1+mostOuterBlocks))
	if g.Format == format.DIMACS {
		outerBlocks = 0
	}
	var shape generate.Shape
	for left := outerBlocks; left > 0; left-- {
		size := max(1, n/(outerShare*outerBlocks))
		shape = append(shape, generate.Block{Quantifier: qbf.Exists.DualIf(left%2 == 1), Size: size, Width: 1})
	}
	inner := n - shape.NumVars()
	return append(shape, generate.Block{Quantifier: qbf.Exists, Size: inner, Width: min(inner, innerWidth)})
}

// prefix binds the variables 1 to n in a random order, the innermost existentially.
func (g randomQBFs) prefix(r *rand.Rand, n int) qbf.Prefix {
	var prefix qbf.Prefix
	q := qbf.Quantifier(r.IntN(2))
	meanBlock := 1 + r.IntN(3)
	for k, v := range r.Perm(n) {
		if r.IntN(meanBlock) == 0 {
			q = q.Dual()
		}
		if k == n-1 || g.Format == format.DIMACS {
			q = qbf.Exists
		}
		prefix.Bind(q, qbf.Var(v+1))
	}
	return prefix
}

func randomSign(r *rand.Rand, l qbf.Lit) qbf.Lit { return l.NotIf(r.IntN(2) == 0) }

func clauses(r *rand.Rand, prefix qbf.Prefix, n int) *qbf.CNF {
	f := &qbf.CNF{NumVars: n, Prefix: prefix}
	var existential []qbf.Var
	for _, b := range prefix {
		if b.Quantifier == qbf.Exists {
			existential = append(existential, b.Vars...)
		}
	}
	density := 3
	if len(existential) == n {
		density = 6
	}
	moreLiterals := []int{0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3} // than the first, each as often as it is likely
	for range 1 + len(existential)/2 + r.IntN(density*len(existential)) {
		// Most clauses have an existential literal, as one without would decide the formula by itself.
		first := existential[r.IntN(len(existential))]
		clause := []qbf.Lit{randomSign(r, first.Lit())}
		for range moreLiterals[r.IntN(len(moreLiterals))] {
			v := qbf.Var(1 + r.IntN(n))
			clause = append(clause, randomSign(r, v.Lit()))
		}
		if r.IntN(50) == 0 && len(clause) > 1 {
			clause = clause[1:]
		}
		f.Add(clause...)
	}
	return f
}

func circuit(r *rand.Rand, prefix qbf.Prefix, n int) *qbf.Formula {
	c := new(qbf.Circuit)
	var nodes []qbf.Lit
	for range n {
		nodes = append(nodes, c.Input())
	}
	shared := func() qbf.Lit { return randomSign(r, nodes[r.IntN(len(nodes))]) }
	// Each gate takes the newest node and the oldest that is not used yet, so that the output depends on most.
	for unused := range 2 * n {
		a := randomSign(r, nodes[unused])
		b := randomSign(r, nodes[len(nodes)-1])
		switch r.IntN(4) {
		case 0:
			nodes = append(nodes, c.Xor(a, b))
		case 1:
			nodes = append(nodes, c.Ite(a, b, shared()))
		default:
			nodes = append(nodes, c.And(b, c.Or(a, shared(), shared())))
		}
	}
	return &qbf.Formula{Circuit: c, Prefix: prefix, Output: randomSign(r, nodes[len(nodes)-1])}
}
