package solver

import "sabot/qbf"

// maxPasses bounds how often simplify copies a circuit.
const maxPasses = 8

// simplify fixes each input that has one best value: it occurs with one sign, or its player's goal plainly requires it.
// An input of the first block stays, as a conjunct of that goal, so that every winning move gives it this value.
func simplify(t *turn, f *qbf.Formula) *qbf.Formula {
	f = compact(f)
	var kept []qbf.Lit
	for pass := 0; pass < maxPasses && t.spend(20*f.Circuit.Len()); pass++ {
		c, best := f.Circuit, bestValues(f)
		if len(best) == 0 {
			break
		}
		image := make([]qbf.Lit, c.Len())
		for v := range image {
			image[v] = qbf.Var(v).Lit()
		}
		for _, l := range best {
			if image[l.Var()].Var() == 0 {
				continue
			}
			if image[l.Var()] = qbf.Const(!l.Negated()); int(l.Var()) <= len(f.Prefix[0].Vars) {
				kept = append(kept, l)
			}
		}
		f.Output = f.Output.Map(c.Copy(c, c.Polarities(f.Output), func(v qbf.Var) qbf.Lit { return image[v] }))
		f = compact(f)
	}
	if len(kept) > 0 {
		q := f.Prefix[0].Quantifier
		f.Output = f.Circuit.And(append(kept, goal(f, q))...).NotIf(q == qbf.Forall)
	}
	return f
}

// bestValues returns literals that their players lose nothing by choosing.
func bestValues(f *qbf.Formula) []qbf.Lit {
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
