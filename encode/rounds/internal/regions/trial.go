package regions

import (
	"slices"

	"sabot/internal/game/position"
	"sabot/logic"
)

// A trial evaluates the right operand of R once for a whole strategy, although the operand depends on the arcs and play
// changes them. It does so at the position where all the cuts that play might make have been made. That position may
// have dead ends.
type trial struct {
	at      position.Position
	failing position.StateSet // where the operand fails, among the states that were asked about
}

// try makes some cuts, evaluates the operand at the states asked about, and takes the cuts back.
func (op *operator) try(cuts *position.Builder, asked func(logic.State) bool) trial {
	var picks []position.Lit
	for cut := range cuts.Cube().Lits() {
		if !op.board.Holds.Has(cut) {
			picks = append(picks, cut)
		}
	}
	before := op.board.Play(picks)
	t := trial{at: op.board.Position(), failing: op.board.NewStateSet()}
	for s := range logic.State(op.board.NumStates()) {
		if asked(s) && !op.eval.Value(op.rightOperand(), s) {
			t.failing.Add(s)
		}
	}
	op.board.Rewind(before)
	return t
}

// holdsEverywhere reports whether the operand failed at no state.
func (t trial) holdsEverywhere() bool {
	return !slices.ContainsFunc(t.failing, func(states uint64) bool { return states != 0 })
}

// operandCube returns what the operand's values in the region rest on, at a trial's position.
func (r *region) operandCube(t trial) position.Cube {
	home := r.board.Position()
	why := r.store.NewSupport()
	defer r.store.Release(why)
	r.board.GoTo(t.at)
	for _, s := range r.states {
		r.eval.Justify(r.rightOperand(), s, why)
	}
	r.board.GoTo(home)
	return why.Cube.Cube()
}

// outlasts reports whether a cube fits now, and neither the opponents nor some cuts can break it.
func (op *operator) outlasts(cube position.Cube, cuts []position.Lit) bool {
	foeSpoils := func(c position.Chunk) bool { return position.Opposite(c.Mask)&op.Foe.Open[c.Index] != 0 }
	cutSpoils := func(cut position.Lit) bool { return cube.Has(cut.Not()) }
	return op.board.Holds.Covers(cube) && !slices.ContainsFunc(cube, foeSpoils) && !slices.ContainsFunc(cuts, cutSpoils)
}
