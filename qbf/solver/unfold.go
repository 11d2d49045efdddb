package solver

import (
	"slices"

	"sabot/qbf"
)

// unfoldBlock removes a block, which is not the first, by taking both values of each of its variables. Each case gets its
// own copy of the variables further in. It returns nil once the circuit has more than limit nodes.
func unfoldBlock(t *turn, f *qbf.Formula, level, limit int) *qbf.Formula {
	f = compact(f)
	outer := 0
	for _, b := range f.Prefix[:level] {
		outer += len(b.Vars)
	}
	q := f.Prefix[level].Quantifier
	for level < len(f.Prefix) && f.Prefix[level].Quantifier == q && int(f.Prefix[level].Vars[0]) == outer+1 {
		if f = compact(unfoldVar(f, level)); !t.spend(60*f.Circuit.Len()) || f.Circuit.Len() > limit {
			return nil
		}
	}
	return f
}

// unfoldVar removes the last variable of the last block or of the one before it, in f's own circuit.
func unfoldVar(f *qbf.Formula, level int) *qbf.Formula {
	c, b := f.Circuit, f.Prefix[level]
	x, root := b.Vars[len(b.Vars)-1], goal(f, b.Quantifier.Dual())
	g := &qbf.Formula{Circuit: c, Prefix: f.Prefix.Filter(func(v qbf.Var) bool { return v != x })}
	cone := c.Polarities(root)
	cases := [2][]qbf.Lit{}
	for i := range cases {
		cases[i] = c.Copy(c, cone, func(v qbf.Var) qbf.Lit {
			if v == x {
				return qbf.Const(i == 1)
			} else if v > x && i == 1 {
				twin := c.Input()
				g.Prefix.Bind(b.Quantifier.Dual(), twin.Var())
				return twin
			}
			return v.Lit()
		})
		cone = grown(cone, c.Len())
	}
	g.Output = conjoin(c, root, cases).NotIf(b.Quantifier == qbf.Exists)
	return g
}

// conjoin returns the conjunction of two images of root. It is pushed through conjunctions, and through disjunctions whose
// images differ in one argument, so that what they have in common is stated once and the shape of the game survives.
func conjoin(c *qbf.Circuit, root qbf.Lit, images [2][]qbf.Lit) qbf.Lit {
	differs := func(l qbf.Lit) bool { return l.Map(images[0]) != l.Map(images[1]) }
	parts := func(l qbf.Lit) []qbf.Lit { // the conjuncts or disjuncts, if the conjunction goes through l
		args := c.Args(l.Var())
		if i := slices.IndexFunc(args, differs); !differs(l) || l.Negated() && slices.ContainsFunc(args[i+1:], differs) {
			return nil
		}
		return args
	}
	wanted := make([]bool, (root|1)+1)
	wanted[root] = true
	for l := root; l > qbf.True; l-- {
		if wanted[l] {
			for _, arg := range parts(l) {
				wanted[arg.NotIf(l.Negated())] = true
			}
		}
	}
	both := make([]qbf.Lit, len(wanted))
	for l := range root + 1 {
		if !wanted[l] {
			continue
		}
		var args []qbf.Lit
		for _, arg := range parts(l) {
			args = append(args, both[arg.NotIf(l.Negated())])
		}
		switch {
		case args == nil:
			both[l] = c.And(l.Map(images[0]), l.Map(images[1]))
		case l.Negated():
			both[l] = c.Or(args...)
		default:
			both[l] = c.And(args...)
		}
	}
	return both[root]
}
