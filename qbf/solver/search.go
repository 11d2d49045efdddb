package solver

import (
	"math/rand/v2"
	"slices"

	"sabot/qbf"
)

// A search plays a formula variable by variable and learns from every lost play (QCDCL).
//
// Both players are treated alike. Each has clauses that it must satisfy or lose: at first the encoding of its goal,
// over gate variables of its own. What is elsewhere called a cube is a clause of the universal player. In a player's
// clause, the opponent falsifies whatever it may still choose after the player's last literal, so such literals do not
// count.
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

func (s *search) depth(l qbf.Lit) int32          { return s.depths[l.Var()] }
func (s *search) owner(l qbf.Lit) qbf.Quantifier { return qbf.Quantifier(s.depth(l) & 1) }

// newSearch returns a search without clauses. The prefix must number its variables in order, from 1.
func newSearch(t *turn, f *problem) *search {
	s := &search{turn: t, problem: f, store: newClauseStore()}
	prefix := f.Prefix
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
	if t.seed != 0 {
		s.drawPhases()
	}
	return s
}

func (s *search) newVar(block int32, player qbf.Quantifier) qbf.Var {
	s.vars = append(s.vars, variable{})
	s.depths = append(s.depths, depthFrom(block, player))
	s.value = append(s.value, 0, 0)
	s.watches = append(s.watches, nil, nil)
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
	isDeeper := func(l qbf.Lit) bool { return s.depth(l) > depth }
	if s.proof != nil {
		for _, l := range lits {
			if isDeeper(l) {
				s.proof.move = append(s.proof.move, l.Not())
			}
		}
	}
	return slices.DeleteFunc(lits, isDeeper)
}

// assignUnit assigns for good the literal of the unit clause that was derived last.
func (s *search) assignUnit(l qbf.Lit) {
	if s.proof != nil {
		s.proof.units[l.Var()] = s.proof.premises[0]
	}
	s.assign(l, 0)
}

// restartInterval is the unit of the number of lost plays between restarts.
const restartInterval = 1000

// run plays until a player has lost for good, or the method is told to stop.
func (s *search) run() answer {
	untilRestart := restartInterval
	runs := 1
	for s.turn.spend(s.work) {
		s.work = 0
		conflict := s.propagate()
		if conflict != 0 {
			player := s.store.player(conflict)
			if !s.learnFromConflict(conflict) {
				return s.lost(player, s.analysis.theirs)
			}
			untilRestart--
			continue
		}
		if untilRestart <= 0 {
			runs++
			untilRestart = restartInterval * (runs & -runs) // 2, 1, 4, 1, 2, 1, 8 and so on
			s.backtrack(0)
			if runs == 2 {
				s.turnPhases()
			}
		}
		if s.store.full() {
			s.forget()
		}
		if s.decide() {
			continue
		}
		// The play satisfies a CNF. In a circuit, one player's gates contradict its goal before the variables run out.
		untilRestart--
		if !s.learn(qbf.Forall, s.cover()) {
			return s.lost(qbf.Forall, s.analysis.theirs)
		}
	}
	return answer{}
}

// learnFromConflict is learn for a stored clause.
func (s *search) learnFromConflict(conflict clauseRef) bool {
	s.store.use(conflict)
	if s.proof != nil {
		s.settle()
		s.cite(conflict)
	}
	return s.learn(s.store.player(conflict), s.store.lits(conflict))
}

// decide gives the next open variable the value that it had last. It reports false if none is open.
func (s *search) decide() bool {
	v := s.order.next(s.value)
	if v == 0 {
		return false
	}
	s.decisions = append(s.decisions, len(s.trail))
	s.assign(v.Lit().NotIf(!s.vars[v].phase), 0)
	return true
}

// drawPhases lets the seed choose the first value to try for each variable.
func (s *search) drawPhases() {
	rng := rand.New(rand.NewPCG(s.turn.seed, 1))
	for v := range s.vars {
		s.vars[v].phase = rng.IntN(2) == 0
	}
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
	proof := s.proof
	if proof != nil {
		a.rules = func() []rule { return proof.refutation(player) }
	}
	return a
}

func (s *search) assign(l qbf.Lit, reason clauseRef) {
	v := &s.vars[l.Var()]
	v.level = int32(len(s.decisions))
	v.place = int32(len(s.trail))
	v.reason = reason
	s.value[l] = 1
	s.value[l.Not()] = -1
	s.trail = append(s.trail, l)
}

// backtrack keeps the first level decisions.
func (s *search) backtrack(level int) {
	if level >= len(s.decisions) {
		return
	}
	s.head = s.decisions[level]
	for _, l := range s.trail[s.head:] {
		s.value[l] = 0
		s.value[l.Not()] = 0
		v := l.Var()
		if s.order.covers(v) {
			s.vars[v].phase = !l.Negated()
			s.order.push(v)
		}
	}
	s.trail = s.trail[:s.head]
	s.decisions = s.decisions[:level]
}

// depthFrom returns the first depth, from a given one inwards, that belongs to a player.
func depthFrom(depth int32, player qbf.Quantifier) int32 {
	return depth + (depth^int32(player))&1
}
