package bdd

import (
	"cmp"
	"slices"
)

// Var returns the function that is the variable v.
func (m *Manager) Var(v Var) Node {
	return m.do(func() Node { return m.node(m.levelOf[v], False, True) })
}

// And returns f ∧ g.
func (m *Manager) And(f, g Node) Node { return m.do(func() Node { return m.and(f, g) }) }

// Or returns f ∨ g.
func (m *Manager) Or(f, g Node) Node { return m.And(f.Not(), g.Not()).Not() }

// Implies reports whether g holds wherever f does.
func (m *Manager) Implies(f, g Node) bool { return m.And(f, g.Not()) == False }

// AndAll returns the conjunction of fs, which it reorders. Neighbours in the order of the variables are joined first,
// and in a balanced tree, so that no long diagram is walked once for each operand.
func (m *Manager) AndAll(fs []Node) Node { return m.AndAllBy(m.And, fs) }

// AndAllBy is AndAll for a caller that needs to see each step: it calls and in place of And.
func (m *Manager) AndAllBy(and func(f, g Node) Node, fs []Node) Node {
	slices.SortFunc(fs, func(f, g Node) int { return cmp.Compare(m.nodes[f.index()].level, m.nodes[g.index()].level) })
	var join func([]Node) Node
	join = func(fs []Node) Node {
		switch len(fs) {
		case 0:
			return True
		case 1:
			return fs[0]
		}
		mark := m.Mark()
		f := and(join(fs[:len(fs)/2]), join(fs[len(fs)/2:]))
		m.Release(mark, f)
		return f
	}
	return join(fs)
}

// split returns the first level of f and g, and their cofactors there.
func (m *Manager) split(f, g Node) (level uint32, f0, f1, g0, g1 Node) {
	level = min(m.nodes[f.index()].level, m.nodes[g.index()].level)
	f0, f1 = m.cofactors(f, level)
	g0, g1 = m.cofactors(g, level)
	return level, f0, f1, g0, g1
}

// cofactors returns f with the variable at a level false, and true. f has no variable above that level.
func (m *Manager) cofactors(f Node, level uint32) (low, high Node) {
	e := &m.nodes[f.index()]
	if e.level != level {
		return f, f
	}
	sign := f & 1
	return e.low ^ sign, e.high ^ sign
}

func (m *Manager) and(f, g Node) Node {
	if f > g {
		f, g = g, f
	}
	switch {
	case f == True, f == g:
		return g
	case f == False, f == g.Not():
		return False
	}
	c := m.slot(opAnd, f, g)
	if c.f == f && c.g == g && c.op == opAnd {
		return c.result
	}
	if m.step() {
		return False
	}
	level, f0, f1, g0, g1 := m.split(f, g)
	return m.remember(opAnd, f, g, m.node(level, m.and(f0, g0), m.and(f1, g1)))
}

// A Set is a set of variables to quantify.
type Set struct {
	op   operator
	vars []Var
	has  []bool // by level, up to the last of vars; nil until the set is used under the present order
}

// NewSet returns the set of vars, which it keeps. Results are cached by set, so make each only once.
func (m *Manager) NewSet(vars []Var) *Set {
	m.sets++
	return &Set{op: firstSet + operator(m.sets-1), vars: vars}
}

// locate brings s up to date with the order of the variables, and returns it.
func (m *Manager) locate(s *Set) *Set {
	if s.has != nil {
		return s
	}
	m.located = append(m.located, s)
	end := uint32(0)
	for _, v := range s.vars {
		end = max(end, m.levelOf[v]+1)
	}
	s.has = make([]bool, end)
	for _, v := range s.vars {
		s.has[m.levelOf[v]] = true
	}
	return s
}

// Exists returns ∃s. f.
func (m *Manager) Exists(s *Set, f Node) Node { return m.AndExists(s, True, f) }

// AndExists returns ∃s. f ∧ g, without building the conjunction.
func (m *Manager) AndExists(s *Set, f, g Node) Node {
	return m.do(func() Node { return m.andExists(m.locate(s), f, g) })
}

func (m *Manager) andExists(s *Set, f, g Node) Node {
	if f > g {
		f, g = g, f
	}
	switch {
	case f == False, f == g.Not():
		return False
	case g == True:
		return True
	case f == g:
		f = True
	}
	level, f0, f1, g0, g1 := m.split(f, g)
	if int(level) >= len(s.has) {
		return m.and(f, g)
	}
	c := m.slot(s.op, f, g)
	if c.f == f && c.g == g && c.op == s.op {
		return c.result
	}
	if m.step() {
		return False
	}
	quantified := s.has[level]
	low := m.andExists(s, f0, g0)
	if quantified && low == True {
		return m.remember(s.op, f, g, True)
	}
	high := m.andExists(s, f1, g1)
	if quantified && !m.stopped {
		either := m.and(low.Not(), high.Not()).Not()
		if !m.stopped {
			return m.remember(s.op, f, g, either)
		}
	}
	return m.remember(s.op, f, g, m.node(level, low, high))
}

// Twin returns f with each variable replaced by its twin. f must not depend on both variables of a pair.
func (m *Manager) Twin(f Node) Node { return m.do(func() Node { return m.twin(f) }) }

func (m *Manager) twin(f Node) Node {
	sign := f & 1
	f ^= sign
	if f == False {
		return sign
	}
	c := m.slot(opTwin, f, False)
	if c.f == f && c.op == opTwin {
		return c.result ^ sign
	}
	if m.step() {
		return False
	}
	e := m.nodes[f.index()]
	return m.remember(opTwin, f, False, m.node(e.level^1, m.twin(e.low), m.twin(e.high))) ^ sign
}
