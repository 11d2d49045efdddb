package solver

import "sabot/qbf"

// maxPasses bounds how often simplify copies a circuit.
const maxPasses = 8

// simplify fixes each input that has one best value: it occurs with one sign, or its player's goal plainly requires it.
func simplify(t *turn, f *problem) *problem {
	f = compact(f)
	for pass := 0; pass < maxPasses && t.spend(20*f.Circuit.Len()); pass++ {
		best := bestValues(f)
		if len(best) == 0 {
			break
		}
		f = fixInputs(t, f, best)
	}
	return f
}

// fixInputs makes some literals of a compact problem true. Of two with one variable, the last counts.
func fixInputs(t *turn, f *problem, lits []qbf.Lit) *problem {
	c, gates := f.Circuit, f.Circuit.NumGates()
	inputs := make([]qbf.Lit, len(f.origin))
	for v := range inputs {
		inputs[v] = qbf.Var(v).Lit()
	}
	for _, l := range lits {
		inputs[l.Var()] = qbf.Const(!l.Negated())
	}
	image := c.Copy(c, c.Polarities(f.Output), func(v qbf.Var) qbf.Lit { return inputs[v] })
	g := t.rewrite("simplification", f, gates, f.Output.Map(image), func(b *builder) { b.claimImplied(f, f, image) })
	prefix, names := f.Prefix, f.provenance
	g.record(Rewriting{}, func(b *builder) { b.fix(prefix, names, lits) }) // even a first move needs this
	return g
}

// bestValues returns literals that their players lose nothing by choosing.
func bestValues(f *problem) []qbf.Lit {
	c := f.Circuit
	signs := c.Polarities(f.Output)
	var best []qbf.Lit
	for _, q := range [...]qbf.Quantifier{qbf.Exists, qbf.Forall} {
		root := goal(f, q)
		required := make([]bool, 2*c.Len()) // by literal
		required[root] = true
		for v := root.Var(); v > 0; v-- {
			if required[v.Lit()] {
				for _, l := range c.Args(v) {
					required[l] = true
				}
			}
		}
		for _, b := range f.Prefix {
			for _, v := range b.Vars {
				for _, l := range [...]qbf.Lit{v.Lit(), v.Lit().Not()} {
					if b.Quantifier == q && (required[l] || signs[v] == qbf.Positive.Through(l.NotIf(q == qbf.Forall))) {
						best = append(best, l)
					}
				}
			}
		}
	}
	return best
}
