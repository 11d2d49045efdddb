package solver

import (
	"slices"

	"sabot/qbf"
)

// An analysis is a clause of one player, on its way from a conflict to a lemma by long-distance Q-resolution.
//
// The player's literals in it are all false. The opponent's are false, or were open when a clause forced a literal that
// the opponent gets to see first; only such a one can come in with both signs, which is why that is sound.
type analysis struct {
	player qbf.Quantifier
	mine   []qbf.Lit // including those resolved away
	theirs []qbf.Lit
	marks  []mark  // by literal
	open   int     // how many of mine are left
	levels []int32 // the same, by decision level
	depths []int32 // and by depth
	depth  int32   // the deepest of them

	lemma     []qbf.Lit
	touched   []qbf.Lit
	cover     []qbf.Lit
	uncovered [][]qbf.Lit
}

type mark uint8

const (
	absent mark = iota
	present
	implied // false because literals that are present are
	needed  // not implied
)

const saveCuts = 1

// learn derives a lemma from a clause that its player cannot satisfy, and goes back to where the lemma forces a
// literal. It reports false if the player has lost for good.
func (s *search) learn(player qbf.Quantifier, conflict []qbf.Lit) bool {
	a := &s.analysis
	a.player, a.mine, a.theirs, a.open, a.depth = player, a.mine[:0], a.theirs[:0], 0, 0
	a.marks, a.levels = grown(a.marks, len(s.value)), grown(a.levels, len(s.decisions)+1)
	s.resolve(conflict, 0)
	var cuts []clauseRef
	for i, depth := len(s.trail)-1, a.depth; a.open > 0; i-- {
		l := s.trail[i].Not()
		if a.marks[l] != present || s.owner(l) != player {
			continue
		}
		v := s.vars[l.Var()]
		for a.depths[a.depth] == 0 {
			a.depth--
		}
		if a.levels[v.level] == 1 && !slices.ContainsFunc(a.theirs, func(u qbf.Lit) bool {
			return s.depth(u) < v.depth && (s.value[u] >= 0 || s.vars[u.Var()].level >= v.level)
		}) {
			s.conclude(l, cuts)
			return true
		}
		if saveCuts > 0 && a.depth < depth && a.levels[v.level] > 1 {
			if cut := s.cut(); cut != 0 {
				cuts = append(cuts, cut)
			}
		}
		depth = a.depth
		a.marks[l] = absent
		a.count(v, -1)
		s.store.use(v.reason)
		s.resolve(s.store.lits(v.reason), l.Var())
	}
	return false
}

func (a *analysis) count(v variable, n int32) {
	a.depths = grown(a.depths, int(v.block)+1)
	a.open += int(n)
	a.levels[v.level] += n
	a.depths[v.block] += n
	a.depth = max(a.depth, v.block)
}

// resolve adds the literals of a clause but the pivot's and those that are false for good.
func (s *search) resolve(clause []qbf.Lit, pivot qbf.Var) {
	a := &s.analysis
	s.work += 2 * len(clause)
	for _, l := range clause {
		v := s.vars[l.Var()]
		if a.marks[l] == present || l.Var() == pivot || v.level == 0 && s.value[l] < 0 {
			continue
		}
		a.marks[l] = present
		s.order.bump(l.Var())
		if s.owner(l) == a.player {
			a.mine = append(a.mine, l)
			a.count(v, 1)
		} else {
			a.theirs = append(a.theirs, l)
		}
	}
}

// current returns the clause as it stands, without the player's literals that the others imply.
func (s *search) current(keep qbf.Lit) []qbf.Lit {
	a := &s.analysis
	a.lemma = a.lemma[:0]
	for _, l := range a.mine {
		if a.marks[l] == present && (l == keep || !s.redundant(l, 0)) {
			a.lemma = append(a.lemma, l)
		}
	}
	for _, l := range a.touched {
		a.marks[l] = absent
	}
	a.touched = a.touched[:0]
	a.lemma = s.reduce(a.player, append(a.lemma, a.theirs...))
	return a.lemma
}

// maxChain bounds the chain of reasons that shows a literal redundant.
const maxChain = 50

// redundant reports whether resolving on a false literal of the player leads only to literals that are present.
func (s *search) redundant(l qbf.Lit, chain int) bool {
	a, v := &s.analysis, s.vars[l.Var()]
	if v.reason == 0 || chain >= maxChain {
		return false
	}
	for _, m := range s.store.lits(v.reason) {
		s.work++
		switch {
		case m == l.Not() || a.marks[m] == present || a.marks[m] == implied:
		case s.value[m] < 0 && s.vars[m.Var()].level == 0:
		case a.marks[m] == needed || s.owner(m) != a.player:
			return false
		default:
			a.touched = append(a.touched, m)
			if !s.redundant(m, chain+1) {
				a.marks[m] = needed
				return false
			}
			a.marks[m] = implied
		}
	}
	return true
}

// cut stores the clause as it stands, when it has just lost its deepest literals. It then says, in terms of gates, that
// a position is lost. The lemma will speak of the moves that led there instead, and miss every other way to get there.
func (s *search) cut() clauseRef {
	lits := s.current(0)
	for i := range min(2, len(lits)) {
		s.raise(lits, i, -1)
	}
	if len(lits) < 2 || s.owner(lits[1]) != s.analysis.player || s.vars[lits[0].Var()].level != s.vars[lits[1].Var()].level {
		return 0
	}
	return s.store.add(s.analysis.player, lits, s.glue(lits))
}

// raise moves to position i the last assigned of the later literals that are the player's or outside depth.
func (s *search) raise(lits []qbf.Lit, i int, depth int32) {
	best := int32(-1)
	for j := i; j < len(lits); j++ {
		if v := s.vars[lits[j].Var()]; v.level > best && (v.depth < depth || s.owner(lits[j]) == s.analysis.player) {
			best, lits[i], lits[j] = v.level, lits[j], lits[i]
		}
	}
}

// conclude ends the analysis with a lemma that forces a literal.
func (s *search) conclude(forced qbf.Lit, cuts []clauseRef) {
	a := &s.analysis
	lits := s.current(forced)
	i := slices.Index(lits, forced)
	lits[0], lits[i] = forced, lits[0]
	s.raise(lits, 1, s.depth(forced))
	for _, l := range a.mine {
		a.marks[l] = absent
	}
	for _, l := range a.theirs {
		a.marks[l] = absent
	}
	clear(a.levels)
	clear(a.depths)
	s.order.decay()

	var reason clauseRef
	level := 0
	if len(lits) > 1 {
		reason, level = s.store.add(a.player, lits, s.glue(lits)), int(s.vars[lits[1].Var()].level)
		cuts = append(cuts, reason)
	}
	for _, ref := range cuts {
		s.attach(ref)
	}
	s.backtrack(level)
	s.assign(forced, reason)
}

// glue returns the number of decision levels among the false literals. A lemma with few is likely to be of use again.
func (s *search) glue(lits []qbf.Lit) int {
	var levels [4]uint64
	glue := 0
	for _, l := range lits {
		level := s.vars[l.Var()].level
		if word, bit := &levels[level/64%4], uint64(1)<<(level%64); s.value[l] < 0 && *word&bit == 0 {
			*word |= bit
			glue++
		}
	}
	return glue
}
