package rounds

import (
	"slices"

	"sabot/logic"
	"sabot/qbf/frames"
)

// A survey is the linear bounds on one edge set.
type survey struct {
	stamp   stamp
	escape  attractor // the traveller breaks any fence from here
	herd    attractor // the siege
	hope    attractor // U: the states that are in no trap; R: the breach
	won     bool      // whether the win was worked out
	lost    bool      // and the loss
	covered []*lemma  // per state, the region made for it
	work    int       // spent on regions
	masks   [3]frames.Bits
}

func (v *survey) wins(op *operator, s logic.State) bool {
	if op.lasting {
		return v.won && !v.escape.has(s)
	}
	return v.won && v.herd.has(s)
}

func (v *survey) loses(op *operator, s logic.State) bool {
	return v.lost && v.hope.has(s) == op.lasting
}

func (v *survey) decides(op *operator, s logic.State) bool { return v.wins(op, s) || v.loses(op, s) }

// maxAlternations bounds the rounds between staying in a region and making progress in it, which could otherwise
// take quadratic time.
const maxAlternations = 32

// A surveyor works out the bounds of an operator on the board.
type surveyor struct {
	*worker
	*survey
	op *operator
}

func (w *worker) makeSurvey(op *operator, v *survey) {
	if v.covered == nil {
		v.covered = make([]*lemma, w.model.NumStates())
	}
	clear(v.covered)
	v.stamp, v.work = 0, 0
	addsUnlisted := func(s *side) bool { return w.unlisted && w.model.AbsentCost() <= s.budget[angel] }
	v.won, v.lost = !addsUnlisted(op.foe), !addsUnlisted(op.team)
	s := surveyor{w, v, op}
	if op.lasting {
		// Cuts help a breach little, so only the file's position is worth one.
		v.lost = v.lost && w.stamp == fileStamp && s.breach()
		if v.won {
			s.label(&v.escape, s.fence(), s.reached, nil)
		}
	} else {
		if v.lost {
			s.trap()
		}
		v.won = v.won && s.siege()
	}
	v.stamp = w.stamp
}

// mask fills one of the survey's masks, given each word's present pairs, and those that the team can cut, that it can
// add, and that the opponents can add.
func (s surveyor) mask(i int, word func(present, cut, add, foeAdd uint64) uint64) frames.Bits {
	mask := slices.Grow(s.masks[i][:0], len(s.holds))[:len(s.holds)]
	for j := range mask {
		mask[j] = word(s.holds[j], s.op.team.open[j]>>1, s.op.team.open[j], s.op.foe.open[j]) & frames.Positive
	}
	s.masks[i] = mask
	return mask
}

func (s surveyor) reached(state logic.State) bool { return s.status(s.op.node, state) == reached }

// label runs an attractor to the targets, through the states where play goes on and that are not excluded.
func (s surveyor) label(a *attractor, in arena, target, excluded func(logic.State) bool) {
	n := s.model.NumStates()
	a.reset(n, in)
	for state := range logic.State(n) {
		switch {
		case target(state):
			a.target(state)
		case s.status(s.op.node, state) != undecided || excluded != nil && excluded(state):
			a.bar(state)
		default:
			a.admit(s.board, state)
		}
	}
	s.tick(2*n + len(s.edges)/2 + a.run(s.board))
}

// fence is the arena in which the traveller gets past the cuts of a single round. What the opponents can add is as
// good as there, and cutting it is of no lasting use.
func (s surveyor) fence() arena {
	rigid := s.mask(0, func(_, cut, _, foeAdd uint64) uint64 { return ^cut | foeAdd })
	return arena{budget: s.op.team.budget[demon], live: s.holds, rigid: rigid, spare: s.op.foe.open}
}

// trap finds where the team could herd the traveller to the goal if it could make all its changes at once.
func (s surveyor) trap() {
	s.label(&s.hope, arena{
		herding: true, budget: logic.Inf, spare: s.op.team.open,
		rigid: s.mask(0, func(_, cut, _, _ uint64) uint64 { return ^cut }),
		live:  s.mask(1, func(present, cut, _, foeAdd uint64) uint64 { return present | foeAdd&^cut }),
	}, s.reached, nil)
}

// siege shrinks a region until it can be fenced, and the traveller herded within it. It reports whether it got there.
func (s surveyor) siege() bool {
	fence := s.fence()
	herding := arena{
		herding: true, budget: logic.Inf, rigid: fence.rigid, spare: s.op.team.open,
		live:   s.mask(1, func(present, _, _, foeAdd uint64) uint64 { return present | foeAdd }),
		onlyIf: s.mask(2, func(present, _, add, _ uint64) uint64 { return present | add }),
	}
	outside := func(state logic.State) bool { return s.status(s.op.node, state) == stopped || s.loses(s.op, state) }
	for range maxAlternations {
		s.label(&s.escape, fence, outside, nil)
		s.label(&s.herd, herding, s.reached, s.escape.has)
		if len(s.escape.order)+len(s.herd.order) == s.model.NumStates() {
			return true
		}
		outside = func(state logic.State) bool { return !s.herd.has(state) }
	}
	return false
}

// breach finds where the traveller gets through whatever is cut. An edge that the team can cut and the angel can add
// again serves her only at a state from which she cannot be driven out of the breach, so these are taken away until
// none is left to take. It reports whether it got there.
func (s surveyor) breach() bool {
	in := arena{
		budget: logic.Inf, spare: s.op.foe.open,
		rigid: s.mask(0, func(present, cut, _, foeAdd uint64) uint64 { return present&^cut | foeAdd }),
		live:  s.mask(1, func(present, _, add, _ uint64) uint64 { return present | add }),
	}
	for range maxAlternations {
		s.label(&s.hope, in, s.reached, nil)
		stable := true
		for _, state := range s.hope.order {
			if s.op.foe.idle || s.hope.rank(state) == 0 || s.staysIn(state) {
				continue
			}
			for _, e := range s.listed(state) {
				if in.rigid.Has(e.pair.present()) && s.op.team.open.Has(e.pair.absent()) {
					in.rigid.Remove(e.pair.present())
					stable = false
				}
			}
		}
		if stable {
			return true
		}
	}
	return false
}

// staysIn reports whether the traveller can stay in the breach from a state, whatever is cut.
func (s surveyor) staysIn(state logic.State) bool {
	inside := func(e arc) bool { return s.hope.has(e.other) }
	_, firm := s.firmStep(s.op, state, inside)
	return firm || !slices.ContainsFunc(s.listed(state), func(e arc) bool { return s.has(e.pair) && !inside(e) })
}

// firmStep returns an arc that the filter accepts and that the team cannot deny the traveller.
func (w *worker) firmStep(op *operator, s logic.State, accept func(arc) bool) (arc, bool) {
	for _, e := range w.out(s) {
		if (w.has(e.pair) || op.foe.open.Has(e.pair.present())) && !op.team.open.Has(e.pair.absent()) && accept(e) {
			return e, true
		}
	}
	return arc{}, false
}
