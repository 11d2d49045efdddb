package unroll

import (
	"slices"

	"sabot/logic"
	"sabot/qbf"
)

// edges say which pairs are edges at a position. A state's row is built when it is first asked for, and only then do its
// pairs get wishes in the rounds before: a wish for a pair that nothing reads can only waste budget.
// The zero value is the model as it is in the file.
type edges struct {
	scope
	rows map[logic.State][]qbf.Lit // parallel to the board's rows

	before *edges // these edges are those before, changed by move;
	move   *move
	oneOf  []option // or they are one of several
}

// An option is a position, and the condition under which it is the one meant.
type option struct {
	chosen qbf.Lit
	*position
}

// present returns, for each pair in the board's row of s, whether it is an edge.
func (u *unroller) present(e *edges, s logic.State) []qbf.Lit {
	var later []*edges
	for ; e.rows[s] == nil && e.before != nil; e = e.before {
		later = append(later, e)
	}
	row := e.rows[s]
	if row == nil {
		row = u.firstRow(e, s)
		e.keep(s, row)
	}
	for _, e := range slices.Backward(later) {
		row = u.change(e.move, s, row)
		e.keep(s, row)
	}
	return row
}

func (e *edges) keep(s logic.State, row []qbf.Lit) {
	if e.rows == nil {
		e.rows = map[logic.State][]qbf.Lit{}
	}
	e.rows[s] = row
}

// firstRow builds a row of edges that no move leads to.
func (u *unroller) firstRow(e *edges, s logic.State) []qbf.Lit {
	row := make([]qbf.Lit, len(u.row(s)))
	if e.oneOf == nil {
		for i, pair := range u.row(s) {
			row[i] = qbf.Const(!pair.Absent)
		}
		return row
	}
	rows, chosen, values := make([][]qbf.Lit, len(e.oneOf)), make([]qbf.Lit, len(e.oneOf)), make([]qbf.Lit, len(e.oneOf))
	for j, o := range e.oneOf {
		rows[j], chosen[j] = u.present(o.edges, s), o.chosen
	}
	for i := range row {
		for j := range rows {
			values[j] = rows[j][i]
		}
		row[i] = u.selected(chosen, values)
	}
	return row
}

// selected returns the value whose condition holds, given that exactly one does. It overwrites values.
func (u *unroller) selected(conditions, values []qbf.Lit) qbf.Lit {
	if len(values) > 0 && !slices.ContainsFunc(values, func(l qbf.Lit) bool { return l != values[0] }) {
		return values[0]
	}
	for i, condition := range conditions {
		values[i] = u.And(condition, values[i])
	}
	return u.Or(values...)
}

// A crowd gathers the ways in which the traveller may come to each state.
type crowd struct {
	states []logic.State
	ways   map[logic.State][]qbf.Lit
}

func (c *crowd) add(s logic.State, way qbf.Lit) {
	if way == qbf.False {
		return
	}
	if c.ways == nil {
		c.ways = map[logic.State][]qbf.Lit{}
	}
	ways := c.ways[s]
	if ways == nil {
		c.states = append(c.states, s)
	}
	c.ways[s] = append(ways, way)
}

func (u *unroller) stands(c crowd) []stand {
	stands := make([]stand, len(c.states))
	for i, s := range c.states {
		stands[i] = stand{s, u.Or(c.ways[s]...)}
	}
	return stands
}

// anyOf returns whether the traveller is at one of the stands.
func (u *unroller) anyOf(stands []stand) qbf.Lit {
	there := make([]qbf.Lit, len(stands))
	for i, s := range stands {
		there[i] = s.there
	}
	return u.Or(there...)
}

func statesOf(stands []stand) []logic.State {
	states := make([]logic.State, len(stands))
	for i, s := range stands {
		states[i] = s.state
	}
	return states
}
