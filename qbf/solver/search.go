package solver

import (
	"slices"

	"sabot/qbf"
)

// A search plays a formula variable by variable and learns from every lost play (QCDCL).
//
// Both players are treated alike. Each has clauses that it must satisfy or lose: at first the encoding of its goal, over
// gate variables of its own. What is elsewhere called a cube is a clause of the universal player. In a player's clause,
// the opponent falsifies whatever it may still choose after the player's last literal, so such literals do not count.
type search struct {
	turn    *turn
	problem *problem
	proof   *proof

	vars    []variable
	depths  []int32 // by variable: even for the existential player, odd for the universal, and growing inwards
	value   []int8  // by literal: 1 true, -1 false, 0 open
	watches [][]watch
	store   clauseStore
	order   order
	nodes   []qbf.Var // by variable: the node that it stands for, if the problem is a circuit
	matrix  qbf.CNF   // what a play must satisfy, if the universal player has no encoding of its goal

	trail     []qbf.Lit
	decisions []int // the position in the trail of each
	head      int   // the trail is propagated up to here
	work      int

	analysis analysis
}

type variable struct {
	level  int32 // the number of decisions when it was assigned
	place  int32 // in the trail
	reason clauseRef
	phase  bool
}

// A watch says that a clause needs a look when a literal becomes false, unless the blocker is true.
type watch struct {
	clause  clauseRef
	blocker qbf.Lit
	binary  bool // the blocker is the only other literal, and the player's own
}

func (s *search) depth(l qbf.Lit) int32          { return s.depths[l.Var()] }
func (s *search) owner(l qbf.Lit) qbf.Quantifier { return qbf.Quantifier(s.depth(l) & 1) }

// newSearch returns a search without clauses. The prefix must number its variables in order, from 1.
func newSearch(t *turn, f *problem) *search {
	s, prefix := &search{turn: t, problem: f, store: newClauseStore()}, f.Prefix
	if t.wantsStrategy {
		s.proof = new(proof)
	}
	s.newVar(0, qbf.Exists)
	for i, b := range prefix {
		for range b.Vars {
			s.newVar(int32(i)+int32(prefix[0].Quantifier), b.Quantifier)
		}
	}
	s.order = newOrder(s.depths)
	return s
}

func (s *search) newVar(block int32, player qbf.Quantifier) qbf.Var {
	s.vars, s.depths = append(s.vars, variable{}), append(s.depths, block+(block^int32(player))&1)
	s.value, s.watches = append(s.value, 0, 0), append(s.watches, nil, nil)
	return qbf.Var(len(s.vars) - 1)
}

// add gives a player a clause before the search starts. It reports false if the player cannot satisfy it.
func (s *search) add(player qbf.Quantifier, clause []qbf.Lit) bool {
	lits := slices.Clone(clause)
	slices.Sort(lits)
	lits = slices.Compact(lits)
	for i, l := range lits {
		if s.value[l] > 0 || i > 0 && lits[i-1] == l.Not() {
			return true
		}
	}
	if s.proof != nil {
		s.settle()
		s.citeUnits(player, lits)
	}
	lits = s.reduce(player, slices.DeleteFunc(lits, func(l qbf.Lit) bool { return s.value[l] < 0 }))
	s.derive(lits)
	switch len(lits) {
	case 0:
		return false
	case 1:
		s.assignUnit(lits[0])
	default:
		slices.SortStableFunc(lits, func(a, b qbf.Lit) int { return int(s.depth(b) - s.depth(a)) })
		s.attach(s.store.add(player, lits, s.proof.tag()))
	}
	return true
}

// reduce drops the opponent's literals that come after all of the player's.
func (s *search) reduce(player qbf.Quantifier, lits []qbf.Lit) []qbf.Lit {
	last := int32(-1)
	for _, l := range lits {
		if s.owner(l) == player {
			last = max(last, s.depth(l))
		}
	}
	return s.dropDeeper(lits, last)
}

// dropDeeper reduces away the literals past a depth, which must be the opponent's.
func (s *search) dropDeeper(lits []qbf.Lit, depth int32) []qbf.Lit {
	return slices.DeleteFunc(lits, func(l qbf.Lit) bool {
		if s.proof != nil && s.depth(l) > depth {
			s.proof.move = append(s.proof.move, l.Not())
		}
		return s.depth(l) > depth
	})
}

// assignUnit assigns for good the literal of the unit clause that was derived last.
func (s *search) assignUnit(l qbf.Lit) {
	if s.proof != nil {
		s.proof.units[l.Var()] = s.proof.premises[0]
	}
	s.assign(l, 0)
}

// attach watches the first two literals of a clause. A watched pair is two literals of the player, or one of the player
// and one that the opponent chooses before it: while neither is false, the clause forces nothing.
func (s *search) attach(ref clauseRef) {
	lits, player := s.store.lits(ref), s.store.player(ref)
	for i, l := range lits[:2] {
		s.watches[l] = append(s.watches[l], watch{ref, lits[1-i], len(lits) == 2 && s.owner(lits[1-i]) == player})
	}
}

// restartInterval is the unit of the number of lost plays between restarts.
const restartInterval = 1000

func (s *search) run() answer {
	untilRestart := restartInterval
	for restarts := 1; s.turn.spend(s.work); {
		s.work = 0
		if conflict := s.propagate(); conflict != 0 {
			s.store.use(conflict)
			if s.proof != nil {
				s.settle()
				s.cite(conflict)
			}
			if player := s.store.player(conflict); !s.learn(player, s.store.lits(conflict)) {
				return s.lost(player, s.analysis.theirs)
			}
			untilRestart--
			continue
		}
		if untilRestart <= 0 {
			restarts++
			untilRestart = restartInterval * (restarts & -restarts)
			s.backtrack(0)
			if restarts == 2 {
				s.turnPhases()
			}
		}
		if s.store.full() {
			s.forget()
		}
		// In a circuit, one player's gates contradict its goal before the variables run out.
		if v := s.order.next(s.value); v != 0 {
			s.decisions = append(s.decisions, len(s.trail))
			s.assign(v.Lit().NotIf(!s.vars[v].phase), 0)
		} else if untilRestart--; !s.learn(qbf.Forall, s.cover()) {
			return s.lost(qbf.Forall, s.analysis.theirs)
		}
	}
	return answer{}
}

// turnPhases makes true the first value to try for each variable. At the start it is false, which suits some encodings
// as well as true would suit their mirror images.
func (s *search) turnPhases() {
	for v := range s.vars {
		s.vars[v].phase = true
	}
}

// lost returns the answer when a player has a clause that the opponent can falsify, whatever the player does.
func (s *search) lost(player qbf.Quantifier, clause []qbf.Lit) answer {
	s.backtrack(0)
	a := answer{method: "search", winner: player.Dual(), of: s.problem}
	for _, l := range append(negations(clause), s.trail...) {
		if int(l.Var()) <= len(s.problem.Prefix[0].Vars) {
			a.move = append(a.move, l)
		}
	}
	if proof := s.proof; proof != nil {
		a.rules = func() []rule { return proof.refutation(player) }
	}
	return a
}

func (s *search) assign(l qbf.Lit, reason clauseRef) {
	v := &s.vars[l.Var()]
	v.level, v.place, v.reason = int32(len(s.decisions)), int32(len(s.trail)), reason
	s.value[l], s.value[l.Not()] = 1, -1
	s.trail = append(s.trail, l)
}

// backtrack keeps the first level decisions.
func (s *search) backtrack(level int) {
	if level >= len(s.decisions) {
		return
	}
	s.head = s.decisions[level]
	for _, l := range s.trail[s.head:] {
		s.value[l], s.value[l.Not()] = 0, 0
		if v := l.Var(); s.order.covers(v) {
			s.vars[v].phase = !l.Negated()
			s.order.push(v)
		}
	}
	s.trail, s.decisions = s.trail[:s.head], s.decisions[:level]
}

// propagate assigns what the clauses force, and returns a clause that its player can no longer satisfy, or 0.
func (s *search) propagate() clauseRef {
	value := s.value
	for ; s.head < len(s.trail); s.head++ {
		falsified := s.trail[s.head].Not()
		watches, kept := s.watches[falsified], 0
		s.work += 1 + len(watches)
		for i, w := range watches {
			state := stays
			switch {
			case value[w.blocker] > 0:
			case !w.binary:
				state = s.visit(&w, falsified)
			case value[w.blocker] == 0:
				s.assign(w.blocker, w.clause)
			default:
				state = violated
			}
			if state == violated {
				s.watches[falsified] = append(watches[:kept], watches[i:]...)
				return w.clause
			}
			if state == stays {
				watches[kept] = w
				kept++
			}
		}
		s.watches[falsified] = watches[:kept]
	}
	return 0
}

type watchState int8

const (
	stays watchState = iota
	moved
	violated
)

// visit looks for a new watched pair in a clause, and assigns the literal that it forces if there is none.
func (s *search) visit(w *watch, falsified qbf.Lit) watchState {
	lits, player, value := s.store.lits(w.clause), s.store.player(w.clause), s.value
	if lits[0] == falsified {
		lits[0], lits[1] = lits[1], falsified
	} else if lits[1] != falsified {
		return moved // left behind when both watches moved at once
	}
	if value[lits[0]] > 0 {
		w.blocker = lits[0]
		return stays
	}
	// own and other are the positions of the best candidates so far: open literals of the player and of the opponent.
	own, other, depths := -1, -1, s.depths
	if value[lits[0]] == 0 && s.owner(lits[0]) == player {
		own = 0
	} else if value[lits[0]] == 0 {
		other = 0
	}
	// The scan goes on where the last one stopped, or a long clause would take quadratic time to become false.
	resume := s.store.resume(w.clause)
	i := int(*resume)
	for range len(lits) - 2 {
		if i++; i >= len(lits) {
			i = 2
		}
		l := lits[i]
		if s.work++; value[l] < 0 {
			continue
		}
		switch {
		case value[l] > 0:
			w.blocker, *resume = l, qbf.Lit(i-1)
			return stays
		case qbf.Quantifier(depths[l.Var()]&1) != player:
			if other < 0 || depths[l.Var()] < depths[lits[other].Var()] {
				other = i
			}
			if own < 0 || depths[lits[other].Var()] > depths[lits[own].Var()] {
				continue
			}
		case own >= 0:
			other = i
		default:
			if own = i; other < 0 || depths[lits[other].Var()] > depths[l.Var()] {
				continue
			}
		}
		if min(own, other) > 0 {
			s.rewatch(w.clause, lits, 0, min(own, other), lits[max(own, other)])
		}
		s.rewatch(w.clause, lits, 1, max(own, other), lits[0])
		*resume = qbf.Lit(i)
		return moved
	}
	if own < 0 {
		return violated
	}
	w.blocker = lits[own]
	s.assign(lits[own], w.clause)
	return stays
}

// rewatch puts the literal at position i in place of a watched one.
func (s *search) rewatch(ref clauseRef, lits []qbf.Lit, watched, i int, blocker qbf.Lit) {
	l := lits[i]
	lits[watched], lits[i] = l, lits[watched]
	s.watches[l] = append(s.watches[l], watch{clause: ref, blocker: blocker})
}
