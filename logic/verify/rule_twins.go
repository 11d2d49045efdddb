package verify

import "sabot/logic"

// kin returns a number that two states share if the operand of a game has the same value in both. It is the state's
// own, except for twins under X. Two states are twins if each can only ever have one arc, and both lead to the same
// state. An operand that begins with X on every branch cannot tell them apart.
func (b *domain) kin(g *game, s logic.State) int {
	if g.twins {
		r := b.row(s)
		if len(r.arcs) == 1 && r.named == nil {
			return -1 - int(r.arcs[0].to)
		}
	}
	return int(s)
}

func beginsWithNext(f *formula) bool {
	switch f.Op {
	case logic.True, logic.False, logic.Next:
		return true
	case logic.Not:
		return beginsWithNext(f.left)
	case logic.And, logic.Or, logic.Implies, logic.Iff:
		return beginsWithNext(f.left) && beginsWithNext(f.right)
	}
	return false
}
