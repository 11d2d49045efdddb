package solver

import (
	"slices"

	"sabot/qbf"
	"sabot/sat"
)

// defineFlags replaces by gates the inputs of inner blocks that only record a fact about outer ones, such as "the
// opponent's move was legal". Such a flag is tied down by some conjuncts of one gate, and has a better value for the rest
// of that gate. Its player takes the better value whenever those conjuncts allow it.
func defineFlags(t *turn, f *problem) *problem {
	f = compact(f)
	for x := qbf.Var(numVars(f.Prefix)); x > 0; x-- {
		// Inputs before x keep their numbers unless they drop out, and then x may have become a gate.
		if int(x) > numVars(f.Prefix) || int(x) <= len(f.Prefix[0].Vars) || !t.spend(4*f.Circuit.NumArgs()) {
			continue
		}
		if g := defineFlag(t, f, x); g != nil {
			f = g
		}
	}
	return f
}

// defineFlag returns f with gates in place of x, or nil if x is no flag.
func defineFlag(t *turn, f *problem, x qbf.Var) *problem {
	gates := f.Circuit.NumGates()
	c, levels := f.Circuit, levelsOf(f)
	block := f.Prefix[levels[x]]
	gate, depends := dominator(c, x, f.Output.Var())
	if gate == 0 || c.Polarities(goal(f, block.Quantifier))[gate] != qbf.Positive {
		return nil
	}
	chosen := make([]bool, c.Len()) // the node depends on another input of this block or of an inner one
	for v := range qbf.Var(len(chosen)) {
		chosen[v] = v != x && !c.IsGate(v) && levels[v] >= levels[x] ||
			slices.ContainsFunc(c.Args(v), func(l qbf.Lit) bool { return chosen[l.Var()] })
	}
	var w walker
	var ties, rest []qbf.Lit
	met := make([]bool, 2*c.Len())
	for stack := []qbf.Lit{gate.Lit()}; len(stack) > 0; {
		switch l := pop(&stack); {
		case !depends[l.Var()] || met[l]:
		case !l.Negated() && c.IsGate(l.Var()):
			met[l], stack = true, append(stack, c.Args(l.Var())...)
		case !chosen[l.Var()]:
			met[l], ties = true, append(ties, l)
		default:
			met[l], rest = true, append(rest, l)
		}
	}
	sign := c.Polarities(rest...)[x]
	if sign == qbf.Positive|qbf.Negative || len(ties) == 0 {
		return nil
	}
	isDependent := func(v qbf.Var) bool { return depends[v] }
	allow := func(value bool) qbf.Lit {
		all := slices.Clone(ties)
		w.substitute(c, c, all, isDependent, func(qbf.Var) qbf.Lit { return qbf.Const(value) })
		return c.And(all...)
	}
	better := sign == qbf.Positive
	definition, possible := allow(better).NotIf(!better), c.Or(allow(false), allow(true))
	if s := newEncoder(c.Args); t.solve(s.Solver, s.lit(possible.Not())) == sat.Unsat {
		possible = qbf.True
	}
	image := map[qbf.Var]qbf.Lit{x: definition}
	for _, l := range ties {
		if l.Var() != x {
			image[l.Var()] = possible.NotIf(l.Negated())
		} else {
			return nil // a unit, which is for simplify
		}
	}
	output := []qbf.Lit{f.Output}
	t.spend(8 * w.replace(c, c, output, isDependent, func(v qbf.Var) (qbf.Lit, bool) {
		l, ok := image[v]
		return l, ok
	}))
	return t.rewrite("flags", f, gates, output[0], func(b *builder) {
		if b.Winner == block.Quantifier {
			b.Values[f.original(x)] = b.image(f, definition)
		}
	})
}

// dominator returns the first gate through which all paths from an input to the output lead, or 0 if there is none.
// It also marks the nodes that depend on the input. All gates must lead to the output.
func dominator(c *qbf.Circuit, x, output qbf.Var) (first qbf.Var, depends []bool) {
	uses := useCounts(c)
	depends = make([]bool, c.Len())
	depends[x] = true
	pending := uses[x] // wires from the dependent nodes so far to later ones
	for v := x + 1; v <= output; v++ {
		for _, l := range c.Args(v) {
			if depends[l.Var()] {
				depends[v] = true
				pending--
			}
		}
		if depends[v] && pending == 0 && first == 0 {
			first = v
		}
		if depends[v] {
			pending += uses[v]
		}
	}
	return first, depends
}
