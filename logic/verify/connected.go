package verify

import (
	"sabot/logic"
	"sabot/logic/cert"
)

// The members of "connected φ" are the states where φ holds. They are connected if one of them reaches all, and all
// reach it.
//
// Refutations use another form of that. Take the members in the order of cert.Turn. Call one a stray if it is not the
// first, and has no path to an earlier member; or likewise with no path from one. If there is a stray, the members are
// not connected. If there is none, then by induction each has a path to the first, and one from it.

func (f *formula) isConnected() bool { return f.Op == logic.Connected && f.stray == nil }

// isConnected reports whether all that may be members are surely connected.
func (c *checker) isConnected(operand *formula) bool {
	var members []logic.State
	for s := range logic.State(c.model.NumStates()) {
		if !c.holds(operand, false, s) {
			members = append(members, s)
		}
	}
	if len(members) == 0 {
		return true
	}
	for _, dir := range c.directions() {
		reached := c.spread(members[0], dir, false)
		for _, s := range members {
			if !reached[s] {
				return false
			}
		}
	}
	return true
}

// isSplit reports whether there surely are two members, and no path from the one to the other. It takes any member for
// one of the two, and a witness if there is one.
func (c *checker) isSplit(operand *formula) bool {
	witnesses := c.granted.witnesses
	c.granted.witnesses = nil // they are not those of any count in the operand
	defer func() { c.granted.witnesses = witnesses }()
	one, found := c.findMember(operand, witnesses, nil)
	if !found {
		return false
	}
	for _, dir := range c.directions() {
		_, found = c.findMember(operand, witnesses, c.spread(one, dir, true))
		if found {
			return true
		}
	}
	return false
}

// findMember returns a state where f surely holds, and which is not excluded. It tries some witnesses first.
func (c *checker) findMember(f *formula, witnesses []logic.State, excluded map[logic.State]bool) (logic.State, bool) {
	fits := func(s logic.State) bool { return !excluded[s] && c.holds(f, true, s) }
	for _, s := range witnesses {
		if fits(s) {
			return s, true
		}
	}
	for s := range logic.State(c.model.NumStates()) {
		if fits(s) {
			return s, true
		}
	}
	return logic.NoState, false
}

// A stray is a formula that holds in the strays of a "connected" that lack a path in one direction.
type stray struct {
	of        *formula
	direction direction
}

// addStrays lists the three subformulas that follow a "connected": that a state is a stray, that it is one for want of
// a path to an earlier member, and for want of one from such a member.
func (r *reader) addStrays(f *formula) {
	lacking := func(dir direction) *formula {
		return &formula{Formula: &logic.Formula{Op: logic.Connected}, stray: &stray{f, dir}}
	}
	either := &formula{Formula: &logic.Formula{Op: logic.Or}, left: lacking(along), right: lacking(against)}
	r.subformulas = append(r.subformulas, either, either.left, either.right)
	f.strays = either
	if r.model.Undirected() {
		f.strays = either.left
	}
}

// isNoStray reports whether s is surely no member, or has a path that makes it no stray, or is the first member.
func (c *checker) isNoStray(f *stray, s logic.State) bool {
	operand := f.of.left
	if c.holds(operand, false, s) {
		return true
	}
	isEarlier := func(t logic.State) bool { return cert.Turn(t) < cert.Turn(s) }
	w := newWalk(s)
	for t := range w.all() {
		if isEarlier(t) && c.holds(operand, true, t) {
			return true
		}
		c.stepFrom(w, t, f.direction, false)
	}
	for t := range logic.State(c.model.NumStates()) {
		if isEarlier(t) && !c.holds(operand, false, t) {
			return false
		}
	}
	return true
}
