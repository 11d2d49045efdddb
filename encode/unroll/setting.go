package unroll

import (
	"slices"

	"sabot/internal/collect"
	"sabot/internal/game/envelope"
	"sabot/logic"
	"sabot/qbf"
)

// A setting says which switches are on at a position. A switch gets its value when it is first read, and only then
// does it get picks in the rounds before: a pick of a switch that nothing reads can only waste budget.
// The zero value is the model as it is in the file.
type setting struct {
	scope envelope.Scope
	on    map[logic.Switch]qbf.Lit
	rows  map[logic.State][]qbf.Lit // parallel to the board's rows: whether each arc is there
	whole *view                     // of all states

	given  func(logic.Switch) qbf.Lit // if set, has the values in place of the file
	before *setting                   // this setting is that before, changed by move;
	move   *move
	oneOf  []option // or it is one of several
}

// An option is a position, and the condition under which it is the one meant.
type option struct {
	chosen qbf.Lit
	*position
}

// present returns, for each arc in the board's row of s, whether it is there.
func (u *unroller) present(in *setting, s logic.State) []qbf.Lit {
	if in.rows == nil {
		in.rows = map[logic.State][]qbf.Lit{}
	}
	if in.rows[s] == nil {
		in.rows[s] = u.arcsThere(in, u.Row(s))
	}
	return in.rows[s]
}

func (u *unroller) arcsThere(in *setting, arcs []logic.Arc) []qbf.Lit {
	u.read(in, envelope.Switches(arcs...))
	isOn := func(x logic.Switch) qbf.Lit { return in.on[x] }
	return collect.Map(arcs, func(arc logic.Arc) qbf.Lit { return u.allOf(arc, isOn) })
}

// allOf returns whether something holds of each switch that an arc needs.
func (u *unroller) allOf(arc logic.Arc, holds func(logic.Switch) qbf.Lit) qbf.Lit {
	if len(arc.Shared) == 0 {
		return holds(arc.Own)
	}
	all := []qbf.Lit{holds(arc.Own)}
	for _, x := range arc.Shared {
		all = append(all, holds(x))
	}
	return u.And(all...)
}

// read gives some switches their values in a setting. Those rest on their values in the settings before it, so it goes
// back as far as any is unread, and then builds them from the earliest setting on.
func (u *unroller) read(in *setting, switches []logic.Switch) {
	type unread struct {
		*setting
		switches []logic.Switch
	}
	var latestFirst []unread
	for ; in != nil; in = in.before {
		if slices.ContainsFunc(switches, in.has) {
			switches = slices.DeleteFunc(slices.Clone(switches), in.has)
		}
		if len(switches) == 0 {
			break
		}
		if in.on == nil {
			in.on = make(map[logic.Switch]qbf.Lit, len(switches))
		}
		latestFirst = append(latestFirst, unread{in, switches})
	}
	for _, next := range slices.Backward(latestFirst) {
		for _, o := range next.oneOf {
			u.read(o.setting, next.switches)
		}
		for _, x := range next.switches {
			if !next.has(x) {
				next.on[x] = u.valueOf(next.setting, x)
			}
		}
	}
}

// has reports whether a switch has been read.
func (s *setting) has(x logic.Switch) bool {
	_, isRead := s.on[x]
	return isRead
}

// valueOf builds whether a switch is on in a setting, from its values in the settings which that comes from.
func (u *unroller) valueOf(in *setting, x logic.Switch) qbf.Lit {
	if in.before != nil {
		return u.change(in, x)
	}
	if in.given != nil {
		return in.given(x)
	}
	if in.oneOf == nil {
		return qbf.Const(u.arena.On(x))
	}
	chosen := collect.Map(in.oneOf, func(o option) qbf.Lit { return o.chosen })
	values := collect.Map(in.oneOf, func(o option) qbf.Lit { return o.setting.on[x] })
	return u.selected(chosen, values)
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

// An arrivalSet gathers the ways in which the traveller may come to each state.
type arrivalSet struct {
	states []logic.State
	ways   map[logic.State][]qbf.Lit
}

func (c *arrivalSet) add(s logic.State, way qbf.Lit) {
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

func (u *unroller) locations(c arrivalSet) []location {
	locations := make([]location, len(c.states))
	for i, s := range c.states {
		locations[i] = location{s, u.Or(c.ways[s]...)}
	}
	return locations
}
