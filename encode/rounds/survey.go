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
	herd    attractor // U: the siege; R: the states that are in no pursuit
	hope    attractor // U: the states that are in no trap; R: the breach
	won     bool      // whether the win was worked out
	lost    bool      // and the trap or the breach
	pursued bool
	fenced  position // the edges with all that a fence or the opponents cut
	severed position // the edges without those into violations
	covered []*lemma // per state, the region made for it
	work    int      // spent on regions
	masks   [3]frames.Bits
}

// rule returns the bound that decides s, or byOperands if none does.
func (v *survey) rule(op *operator, s logic.State) rule {
	switch {
	case op.lasting && v.won && !v.escape.has(s):
		return byFence
	case op.lasting && v.lost && v.hope.has(s):
		return byBreach
	case op.lasting && v.pursued && v.herd.rank(s) == pending:
		return byPursuit
	case !op.lasting && v.won && v.herd.has(s):
		return bySiege
	case !op.lasting && v.lost && !v.hope.has(s):
		return byTrap
	}
	return byOperands
}

func (v *survey) wins(op *operator, s logic.State) bool {
	rule := v.rule(op, s)
	return rule == byFence || rule == bySiege
}

func (v *survey) loses(op *operator, s logic.State) bool {
	return v.lost && v.hope.has(s) == op.lasting
}

// outOfReach reports whether s is in no trap, but further from the goal than a bounded U allows.
func (v *survey) outOfReach(g goal, s logic.State) bool {
	return !g.op.lasting && v.lost && v.hope.has(s) && frames.Level(v.hope.rank(s)) > g.bound
}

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
	left, right := op.node.Args[0], op.node.Args[1]
	if op.bounds.right == nil {
		op.bounds.left, op.bounds.right = w.mayHold(left), w.mayHold(right)
	}
	if v.covered == nil {
		v.covered = make([]*lemma, w.model.NumStates())
	}
	clear(v.covered)
	v.stamp, v.work = 0, 0
	s := surveyor{w, v, op}
	mayWin := !w.addsUnlisted(op.foe) && !left.Temporal
	if op.lasting {
		// Cuts help a breach little, so only the file's position is worth one. An opponent who affords the unlisted
		// pairs has a way through in a round or two, where a breach would take the listed ones.
		v.lost = w.stamp == fileStamp && !w.addsUnlisted(op.team) && !w.addsUnlisted(op.foe) && s.breach()
		v.won = mayWin && !right.Dynamic && s.fence()
		v.pursued = right.Temporal && !right.Dynamic && op.team.budget[angel] == 0 && s.pursuit()
	} else {
		v.won, v.lost = false, true
		s.trap()
		v.won = mayWin && !right.Temporal && s.siege()
	}
	v.stamp = w.stamp
}

func (w *worker) addsUnlisted(s *side) bool {
	return w.unlisted && w.model.AbsentCost() <= s.budget[angel]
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

func (s surveyor) reached(state logic.State) bool { return s.op.status(state) == reached }

// label runs an attractor to the targets, through the states where play goes on and that are not excluded.
func (s surveyor) label(a *attractor, in arena, target, excluded func(logic.State) bool) {
	n := s.model.NumStates()
	a.reset(n, in)
	for state := range logic.State(n) {
		switch {
		case target(state):
			a.target(state)
		case s.op.status(state) != undecided || excluded != nil && excluded(state):
			a.bar(state)
		default:
			a.admit(s.board, state)
		}
	}
	if len(a.order) > 0 && in.herding && s.addsUnlisted(s.op.team) {
		s.openShortcuts(a)
	}
	s.tick(2*n + len(s.edges)/2 + a.run(s.board))
}

// openShortcuts lets each state in by an unlisted pair. A siege takes the one to the first goal; a trap must allow for any.
func (s surveyor) openShortcuts(a *attractor) {
	goal := a.order[0]
	for state := range logic.State(s.model.NumStates()) {
		if e := s.model.Edge(logic.Pair{From: state, To: goal}); a == &s.hope || e.Absent && e.Cost <= s.op.team.budget[angel] {
			a.enter(state)
		}
	}
}

// fence finds the states that can be fenced in. An operand that depends on the edges must hold without those that the
// fence or the opponents may cut; where it does not is outside too. It reports whether that came to an end.
func (s surveyor) fence() bool {
	operand, outside := s.op.node.Args[1], s.reached
	for range maxAlternations {
		s.label(&s.escape, s.fencing(), outside, nil)
		if !operand.Temporal {
			return true
		}
		var failing stateSet
		s.fenced, failing = s.failsWithout(func(from logic.State, e arc) bool {
			return s.op.foe.open.Has(e.pair.absent()) || s.escape.rank(from) == pending && s.escape.has(e.other)
		}, func(state logic.State) bool { return !s.escape.has(state) })
		if !slices.ContainsFunc(failing, func(word uint64) bool { return word != 0 }) {
			return true
		}
		for _, state := range s.escape.order {
			failing.add(state)
		}
		outside = failing.has
	}
	return false
}

// pursuit finds the greatest closed set of states where the operand fails once the violations are cut off.
func (s surveyor) pursuit() bool {
	if s.model.NumStates() == s.op.bounds.right.count(s.model.NumStates()) {
		return false
	}
	var failing stateSet
	s.severed, failing = s.failsWithout(func(_ logic.State, e arc) bool { return s.reached(e.other) },
		func(state logic.State) bool { return s.op.status(state) == undecided })
	s.label(&s.herd, arena{live: s.holds}, func(state logic.State) bool { return !failing.has(state) && !s.reached(state) }, nil)
	return true
}

// failsWithout takes some edges away, and returns that position and the states asked for where R's operand fails.
func (s surveyor) failsWithout(remove func(logic.State, arc) bool, asked func(logic.State) bool) (position, stateSet) {
	var cuts []frames.Lit
	n := logic.State(s.model.NumStates())
	for state := range n {
		for _, e := range s.out(state) {
			if s.has(e.pair) && remove(state, e) {
				cuts = append(cuts, e.pair.absent())
			}
		}
	}
	before, failing := s.play(cuts), make(stateSet, n/64+1)
	s.everywhere(func() {
		for state := range n {
			if asked(state) && !s.value(s.op.node.Args[1], state) {
				failing.add(state)
			}
		}
	})
	at := s.position()
	s.undo(cuts, before)
	s.tick(len(s.edges))
	return at, failing
}

// everywhere evaluates static operands as it is done outside a game: by labelling all states at once.
func (w *worker) everywhere(evaluate func()) {
	w.playing, w.cached = false, false
	evaluate()
	w.playing, w.cached = true, true
}

// fencing is the arena in which the traveller gets past the cuts of a single round. What the opponents can add is as
// good as there, and cutting it is of no lasting use.
func (s surveyor) fencing() arena {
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
	fence := s.fencing()
	herding := arena{
		herding: true, budget: logic.Inf, rigid: fence.rigid, spare: s.op.team.open,
		live:   s.mask(1, func(present, _, _, foeAdd uint64) uint64 { return present | foeAdd }),
		onlyIf: s.mask(2, func(present, _, add, _ uint64) uint64 { return present | add }),
	}
	outside := func(state logic.State) bool { return s.op.status(state) == stopped || s.loses(s.op, state) }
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
