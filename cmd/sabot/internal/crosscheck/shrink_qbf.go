package crosscheck

import (
	"slices"

	"sabot/cmd/sabot/internal/instance"
	"sabot/qbf"
)

// clauseEdits drop clauses and literals, fix variables, make them existential, and merge them with the first.
func clauseEdits(f *qbf.CNF) []edit {
	var edits []edit
	add := func(exists qbf.Var, change func(i int, clause []qbf.Lit) (keep bool, changed []qbf.Lit)) {
		edits = append(edits, func() (instance.Instance, bool) {
			var clauses [][]qbf.Lit
			for i := range f.NumClauses() {
				if keep, clause := change(i, slices.Clone(f.Clause(i))); keep {
					clauses = append(clauses, clause)
				}
			}
			return compact(f, exists, clauses)
		})
	}
	for from, to := range spans(f.NumClauses()) {
		add(0, func(i int, clause []qbf.Lit) (bool, []qbf.Lit) { return i < from || i >= to, clause })
	}
	for l := qbf.Var(1).Lit(); int(l.Var()) <= f.NumVars; l++ {
		add(0, func(_ int, clause []qbf.Lit) (bool, []qbf.Lit) {
			return !slices.Contains(clause, l), slices.DeleteFunc(clause, func(k qbf.Lit) bool { return k == l.Not() })
		})
	}
	for at := range f.NumClauses() {
		for k := range f.Clause(at) {
			add(0, func(i int, clause []qbf.Lit) (bool, []qbf.Lit) {
				if i == at {
					clause = slices.Delete(clause, k, k+1)
				}
				return true, clause
			})
		}
	}
	for v := range qbf.Var(f.NumVars) {
		add(v+1, func(_ int, clause []qbf.Lit) (bool, []qbf.Lit) { return true, clause })
		for _, first := range []qbf.Lit{qbf.LitOf(1), qbf.LitOf(-1)} {
			add(1, func(_ int, clause []qbf.Lit) (bool, []qbf.Lit) {
				for k, l := range clause {
					if l.Var() == v+2 {
						clause[k] = first.NotIf(l.Negated())
					}
				}
				return true, clause
			})
		}
	}
	return edits
}

// compact returns the clauses under the prefix of f, with one variable made existential and those that are left
// numbered in order. It keeps to the QDIMACS standard: a clause at least, none empty, and an existential block last.
func compact(f *qbf.CNF, exists qbf.Var, clauses [][]qbf.Lit) (instance.Instance, bool) {
	image, g := make([]qbf.Lit, f.NumVars+1), new(qbf.CNF)
	for _, clause := range clauses {
		if len(clause) == 0 {
			return instance.Instance{}, false
		}
		for _, l := range clause {
			image[l.Var()] = qbf.True
		}
	}
	for _, b := range f.Prefix.Filter(func(v qbf.Var) bool { return image[v] == qbf.True }) {
		for _, v := range b.Vars {
			g.NumVars++
			if image[v] = qbf.Var(g.NumVars).Lit(); v == exists {
				g.Prefix.Bind(qbf.Exists, image[v].Var())
			} else {
				g.Prefix.Bind(b.Quantifier, image[v].Var())
			}
		}
	}
	for _, clause := range clauses {
		for k, l := range clause {
			clause[k] = l.Map(image)
		}
		g.Add(clause...)
	}
	return instance.Instance{CNF: g}, len(clauses) > 0 && g.Prefix[len(g.Prefix)-1].Quantifier == qbf.Exists
}

// circuitEdits make a node the output, or put a constant or one of its arguments in its place.
func circuitEdits(f *qbf.Formula) []edit {
	var edits []edit
	signs := f.Circuit.Polarities(f.Output)
	add := func(output qbf.Lit, node qbf.Var, by qbf.Lit) {
		edits = append(edits, func() (instance.Instance, bool) {
			c, image := new(qbf.Circuit), make([]qbf.Lit, len(signs))
			for v := qbf.Var(1); int(v) < len(signs); v++ {
				args := slices.Clone(f.Circuit.Args(v))
				for k, l := range args {
					args[k] = l.Map(image)
				}
				switch {
				case signs[v] == 0:
				case v == node:
					image[v] = by.Map(image)
				case f.Circuit.IsGate(v):
					image[v] = c.And(args...)
				default:
					image[v] = c.Input()
				}
			}
			g := &qbf.Formula{Circuit: c, Output: output.Map(image)}
			for _, b := range f.Prefix.Filter(func(v qbf.Var) bool { return image[v].Var() != 0 }) {
				for _, v := range b.Vars {
					g.Prefix.Bind(b.Quantifier, image[v].Var())
				}
			}
			return instance.Instance{Circuit: g}, true
		})
	}
	for v := qbf.Var(len(signs) - 1); v > 0; v-- {
		if signs[v] == 0 {
			continue
		}
		if v != f.Output.Var() {
			add(v.Lit(), 0, 0)
			add(v.Lit().Not(), 0, 0)
		}
		for _, by := range append([]qbf.Lit{qbf.True, qbf.False}, f.Circuit.Args(v)...) {
			add(f.Output, v, by)
		}
	}
	return edits
}
