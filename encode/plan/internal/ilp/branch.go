package ilp

import (
	"cmp"
	"math"
	"slices"
)

const (
	trialsAtNode = 8  // so many variables in a row that are no better end the trials at a node
	trialPivots  = 30 // for each direction
)

// branching chooses by pseudo-costs: what fixing a variable has added to the bound before, for each unit that it moved.
// Where there is no such history yet, it tries the variable out.
type branching struct {
	nodes       int
	trusted     bool // the point is the relaxation's solution
	history     map[Lit]average
	overall     average
	preferences map[Var]float64
	preferred   average
	last        struct {
		lit             Lit // False if there is nothing to learn
		bound, distance float64
	}
	candidates []candidate
}

type average struct {
	sum   float64
	count int
}

type candidate struct {
	column
	score float64
}

func (s *Solver) note(l Lit, rise, distance float64) {
	if s.history == nil {
		s.history = map[Lit]average{}
	}
	a, rate := s.history[l], max(rise, 0)/distance
	s.history[l] = average{a.sum + rate, a.count + 1}
	s.overall = average{s.overall.sum + rate, s.overall.count + 1}
}

// Prefer says how much, beside the others that are given a weight, fixing a variable is likely to add to the bound.
func (s *Solver) Prefer(v Var, weight float64) {
	if s.preferences == nil {
		s.preferences = map[Var]float64{}
	}
	s.preferences[v] = 1 + weight
	s.preferred = average{s.preferred.sum + 1 + weight, s.preferred.count + 1}
}

// expected estimates what making a literal true adds to the bound.
func (s *Solver) expected(l Lit) float64 {
	a := s.history[l]
	if a.count == 0 {
		a = average{s.overall.sum + 1, s.overall.count + 1}
		if weight, ok := s.preferences[l.Var()]; ok {
			a.sum *= weight * float64(s.preferred.count) / s.preferred.sum
		}
	}
	return a.sum / float64(a.count) * (1 - s.point.Of(l))
}

// learnBranch notes what the latest branch has added to the bound.
func (s *Solver) learnBranch() {
	if s.last.lit != False && s.holds(s.last.lit) && (s.trusted || s.conflict) {
		s.note(s.last.lit, min(s.program.Objective(), s.cutoff())-s.last.bound, s.last.distance)
	}
	s.last.lit = False
}

func score(up, down float64) float64 { return max(up, 1e-4) * max(down, 1e-4) }

// chooseBranch returns the literal to suppose first, unless every active variable is fixed.
func (s *Solver) chooseBranch() (Lit, bool) {
	s.candidates = s.candidates[:0]
	for _, c := range s.columns {
		if x := s.point[c.variable]; s.trusted && x != 0 && x != 1 && s.free(c.variable) {
			l := c.variable.Lit()
			s.candidates = append(s.candidates, candidate{c, score(s.expected(l), s.expected(l.Not()))})
		}
	}
	if len(s.candidates) == 0 {
		return s.anyFree()
	}
	slices.SortFunc(s.candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.variable, b.variable))
	})
	bound, cutoff := s.program.Objective(), s.cutoff()
	best, futile := candidate{score: math.Inf(-1)}, 0
	for _, c := range s.candidates {
		l := c.variable.Lit()
		if s.history[l].count == 0 || s.history[l.Not()].count == 0 {
			var rise [2]float64
			for i, l := range [...]Lit{l, l.Not()} {
				tried := s.program.Try(c.handle, float64(1-i), cutoff, trialPivots)
				rise[i] = min(tried, cutoff) - bound
				s.note(l, rise[i], 1-s.point.Of(l))
				if tried > cutoff {
					return l, true
				}
			}
			c.score = score(rise[0], rise[1])
		}
		if futile++; c.score > best.score {
			best, futile = c, 0
		}
		if futile >= trialsAtNode {
			break
		}
	}
	l := best.variable.Lit()
	s.last.lit, s.last.bound, s.last.distance = l, bound, 1-s.point.Of(l)
	return l, true
}

// anyFree is for when floating point gives no advice. It prefers what the point has set.
func (s *Solver) anyFree() (Lit, bool) {
	i := slices.IndexFunc(s.active, func(v Var) bool { return s.free(v) && s.point[v] > 0.5 })
	if i < 0 {
		i = slices.IndexFunc(s.active, s.free)
	}
	if i < 0 {
		return False, false
	}
	return s.active[i].Lit(), true
}
