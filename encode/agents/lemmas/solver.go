package lemmas

import (
	"context"

	"sabot/qbf"
	"sabot/qbf/frames"
	"sabot/sat"
)

// A solver is a SAT solver over the game's circuit, whose clauses may hold only up to a level.
type solver struct {
	*Engine
	sat       *sat.Solver
	lits      map[qbf.Var]sat.Lit
	inputs    map[sat.Var]qbf.Var
	selectors []sat.Lit // by level; each implies the next
}

// newSolver returns a solver in which the constraints hold, and Now is valid.
func (e *Engine) newSolver(constraints ...qbf.Lit) *solver {
	s := &solver{Engine: e, sat: sat.New(), lits: map[qbf.Var]sat.Lit{0: sat.False}, inputs: map[sat.Var]qbf.Var{}}
	for _, l := range append(constraints, e.g.Valid) {
		s.sat.Add(s.lit(l))
	}
	return s
}

// lit returns the solver's literal for one of the circuit, which it defines on first use.
func (s *solver) lit(l qbf.Lit) sat.Lit {
	v := l.Var()
	x, known := s.lits[v]
	if !known {
		x = s.sat.NewLit()
		if s.lits[v] = x; s.g.Circuit.IsGate(v) {
			all := []sat.Lit{x}
			for _, arg := range s.g.Circuit.Args(v) {
				y := s.lit(arg)
				s.sat.Add(x.Not(), y)
				all = append(all, y.Not())
			}
			s.sat.Add(all...)
		} else {
			s.inputs[x.Var()] = v
		}
	}
	return x.Is(!l.Negated())
}

func (s *solver) selector(level frames.Level) sat.Lit {
	if level == frames.Forever {
		return sat.True
	}
	for n := len(s.selectors); n <= int(level); n++ {
		if s.selectors = append(s.selectors, s.sat.NewLit()); n > 0 {
			s.sat.Add(s.selectors[n-1].Not(), s.selectors[n])
		}
	}
	return s.selectors[level]
}

// block rules a cube out, in all questions about level or fewer rounds.
func (s *solver) block(cube frames.Cube, level frames.Level) {
	clause := []sat.Lit{s.selector(level).Not()}
	for l := range cube.Lits() {
		clause = append(clause, s.lit(qbf.Lit(l)).Not())
	}
	s.sat.Add(clause...)
}

// close makes the clauses from a level up hold for good. Later ones get selectors of their own.
func (s *solver) close(level frames.Level) {
	s.sat.Add(s.selector(level))
	s.selectors = s.selectors[:level]
}

// solve looks for a model that fits a cube, under the clauses of level k and above.
func (s *solver) solve(cube frames.Cube, k frames.Level) bool {
	assumptions := []sat.Lit{s.selector(k)}
	if k > 0 && k != frames.Forever {
		assumptions = append(assumptions, s.selector(k-1).Not())
	}
	for l := range cube.Lits() {
		assumptions = append(assumptions, s.lit(qbf.Lit(l)))
	}
	result := s.sat.Solve(s.ctx, assumptions...)
	if result == sat.Unknown {
		panic(halt{context.Cause(s.ctx)})
	}
	return result == sat.Sat
}

// model returns given, with the values of inputs in the last model.
func (s *solver) model(given frames.Cube, inputs []qbf.Var) frames.Cube {
	s.builder.Reset()
	s.builder.AddCube(given)
	for _, v := range inputs {
		x, constrained := s.lits[v]
		s.builder.Add(frames.Lit(v.Lit().NotIf(!constrained || !s.sat.Value(x))))
	}
	return s.builder.Cube()
}

// core returns the part of the last cube that left no model.
func (s *solver) core() frames.Cube {
	s.builder.Reset()
	for _, x := range s.sat.Core() {
		if v, isInput := s.inputs[x.Var()]; isInput {
			s.builder.Add(frames.Lit(v.Lit().NotIf(!x.IsPos())))
		}
	}
	return s.builder.Cube()
}
