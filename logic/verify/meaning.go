package verify

import "sabot/logic"

// A meaning is a number that two formulas share only if they are equivalent. The negation has the opposite number.
// Meanings serve one purpose: a lemma about one path of a formula may be used for another that says the same.
type meaning int64

const truth meaning = 1

// meanings numbers what it is shown. Each kind of key has a map of its own, and all numbers differ.
type meanings struct {
	last     meaning
	names    map[nameKey]meaning
	compound map[compoundKey]meaning
	paths    map[pathKey]meaning
}

type nameKey struct {
	op          logic.Op
	relation    logic.Relation
	name, value string
}

type compoundKey struct {
	op   logic.Op
	a, b meaning
}

type pathKey struct {
	compoundKey
	cast
}

// number returns the meaning that a key has in one of the maps, or gives it a new one.
func number[K comparable](m *meanings, known *map[K]meaning, key K) meaning {
	if *known == nil {
		*known = map[K]meaning{}
	}
	if (*known)[key] == 0 {
		m.last = max(m.last, truth) + 1
		(*known)[key] = m.last
	}
	return (*known)[key]
}

func (m *meanings) of(f *formula) meaning {
	if f.meaning == 0 {
		f.meaning = m.compute(f)
	}
	return f.meaning
}

func (m *meanings) compute(f *formula) meaning {
	switch f.Op {
	case logic.True:
		return truth
	case logic.False:
		return -truth
	case logic.Atom, logic.At, logic.Attribute:
		return number(m, &m.names, nameKey{f.Op, f.Relation, f.Name, f.Value})
	case logic.Not:
		return -m.of(f.left)
	case logic.And:
		return m.conjoin(truth, 1, f)
	case logic.Or, logic.Implies:
		return -m.conjoin(truth, -1, f)
	case logic.Iff:
		return m.join(logic.Iff, m.of(f.left), m.of(f.right))
	case logic.AtMost:
		return m.atMost(f, m.of(f.left))
	case logic.Everywhere:
		return m.atMost(f, -m.of(f.left))
	case logic.Somewhere:
		return -m.atMost(f, m.of(f.left))
	case logic.Connected:
		if f.stray != nil {
			return m.join(logic.Connected, m.of(f.stray.of), meaning(f.stray.direction))
		}
		return m.join(logic.Connected, m.of(f.left), 0)
	}
	switch { // f is a path
	case f.Op == logic.Now && f.game.static:
		return m.of(f.left)
	case f.Quantifier.Dual:
		return -m.teamWins(f)
	}
	return m.teamWins(f)
}

// atMost returns the meaning of "the states where an operand holds weigh no more than the count f allows".
func (m *meanings) atMost(f *formula, operand meaning) meaning {
	scale := number(m, &m.names, nameKey{op: logic.AtMost, name: f.Name, value: f.Limit().String()})
	return m.join(logic.AtMost, operand, scale)
}

// teamWins returns the meaning of "the team wins the game of this path within its bound". Until only marks the key.
func (m *meanings) teamWins(f *formula) meaning {
	return m.join(logic.Until, m.ofGame(f), meaning(f.bound()))
}

func (m *meanings) join(op logic.Op, a, b meaning) meaning {
	return number(m, &m.compound, compoundKey{op, a, b})
}

// conjoin returns the meaning of "all & f", or with the sign -1 of "all & !f". Brackets make no difference to it.
func (m *meanings) conjoin(all, sign meaning, f *formula) meaning {
	switch {
	case f.Op == logic.Not:
		return m.conjoin(all, -sign, f.left)
	case f.Op == logic.And && sign > 0, f.Op == logic.Or && sign < 0:
		return m.conjoin(m.conjoin(all, sign, f.left), sign, f.right)
	case f.Op == logic.Implies && sign < 0:
		return m.conjoin(m.conjoin(all, 1, f.left), -1, f.right)
	case all == truth:
		return sign * m.of(f)
	}
	return m.join(logic.And, all, sign*m.of(f))
}

// ofGame numbers what the team of a path plays for.
func (m *meanings) ofGame(f *formula) meaning {
	var goal compoundKey
	switch f.Op {
	case logic.Next, logic.Now:
		goal = compoundKey{f.Op, 0, m.of(f.left)}
	case logic.Finally:
		goal = compoundKey{logic.Until, truth, m.of(f.left)}
	case logic.Globally:
		goal = compoundKey{logic.Release, -truth, m.of(f.left)}
	case logic.WeakUntil:
		right := m.of(f.right)
		neither := m.conjoin(m.conjoin(truth, -1, f.left), -1, f.right)
		goal = compoundKey{logic.Release, right, -neither}
	default:
		goal = compoundKey{f.Op, m.of(f.left), m.of(f.right)}
	}
	if f.Quantifier.Dual {
		goal = goal.negated()
	}
	return number(m, &m.paths, pathKey{goal, castOf(f.Formula)})
}

// negated returns the opposite of a team's goal: !(a U b) is (!a R !b), and !X a is X !a.
func (goal compoundKey) negated() compoundKey {
	opposite := compoundKey{goal.op, -goal.a, -goal.b}
	switch goal.op {
	case logic.Until:
		opposite.op = logic.Release
	case logic.Release:
		opposite.op = logic.Until
	}
	return opposite
}
