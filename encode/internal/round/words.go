package round

import "sabot/qbf/frames"

// The rounds engine handles 32 pairs at a time. Pair p has the literals 2p, "present", and 2p+1, "absent", and a wish
// is named by the literal it brings about: the angel wishes "present" and the demon "absent".

// Play returns the literals that hold after a round, given those that held before and everybody's wishes.
func Play(before, wishes uint64) uint64 {
	present := After(words{}, before, wishes>>1, wishes) & frames.Positive
	return present | (present^frames.Positive)<<1
}

// Spoil solves After for one side's wishes. Some literals, needed, held after a round. The other side's wishes are
// fixed, and this side affords open. To make a needed literal fail she must make one of the wishes in wish, or give up
// one of those in forgo. That is so in every position that has the literals in reason, which all hold in before.
//
// A needed literal that held before fails only by the opposite wish. It is a reason unless it is wished for anyway.
// One that was brought about fails if its wish is given up. Had it held before, the opposite wish would undo it, so
// where that wish is possible the pair's present state is a reason.
func Spoil(needed, before, fixed, open uint64) (wish, forgo, reason uint64) {
	kept, made := needed&before, needed&^before
	return frames.Opposite(kept) & open, made & open, kept&^fixed | frames.Opposite(made)&(open|fixed)
}

// Outlasts says whether a pair is an edge after the demon's wish alone.
func Outlasts(before, cut bool) bool { return After(bools{}, before, cut, false) }

// words is the algebra of 64 Booleans at once, and bools that of one.
type (
	words struct{}
	bools struct{}
)

func (words) Not(a uint64) uint64                     { return ^a }
func (words) Ite(cond, then, otherwise uint64) uint64 { return cond&then | ^cond&otherwise }
func (bools) Not(a bool) bool                         { return !a }
func (bools) Ite(cond, then, otherwise bool) bool     { return cond && then || !cond && otherwise }
