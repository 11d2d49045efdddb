package ilp

// A Step is one line of a proof. It supposes a row, or closes the latest supposition, or adds up rows. A sum, and a
// row that is supposed or concluded, fixes each variable whose other value would break it.
type Step struct {
	Suppose  *Row
	Conclude *Row // the negation of what was supposed
	Sum      []Multiple
	Why      any // if not nil, the sum also fixes what Problem.Implied has returned with this
}

// A Multiple is a row with a positive factor.
type Multiple struct {
	Row    *Row
	Factor int64
}

// A level is a supposition.
type level struct {
	row          *Row
	trail, steps int // their lengths before it
}

func (s *Solver) holds(l Lit) bool {
	truth := s.vars[l.Var()].truth
	if l.Negated() {
		return truth < 0
	}
	return truth > 0
}

func (s *Solver) free(v Var) bool { return s.vars[v].truth == 0 }

// watch keeps a row's slack up to date from now on.
func (s *Solver) watch(r *Row) {
	s.admit(r)
	r.slack = s.slack(r)
	r.lasting = true
	for _, t := range r.Terms {
		s.watchTerm(r, t)
	}
	s.due = append(s.due, r)
}

func (s *Solver) watchTerm(r *Row, t Term) {
	s.watches = append(s.watches, watch{r, t, s.vars[t.Var].watches})
	s.vars[t.Var].watches = int32(len(s.watches))
	r.widest = max(r.widest, t.size())
}

// slack returns by how much a row can still be exceeded.
func (s *Solver) slack(r *Row) int64 {
	slack := -r.Bound
	for _, t := range r.Terms {
		truth := s.vars[t.Var].truth
		if truth > 0 {
			slack += t.Coef
		} else if truth == 0 {
			slack += max(t.Coef, 0)
		}
	}
	return slack
}

// fix makes a literal true. The watched rows that lose by it are due if they may now force something.
func (s *Solver) fix(l Lit) {
	v := &s.vars[l.Var()]
	v.truth = 1
	if l.Negated() {
		v.truth = -1
	}
	v.atRoot = s.atRoot()
	s.trail = append(s.trail, l)
	for i := v.watches; i != 0; i = s.watches[i-1].next {
		w := &s.watches[i-1]
		if w.term.helping() != l {
			w.row.slack -= w.term.size()
			if w.row.slack < w.row.widest {
				s.due = append(s.due, w.row)
			}
		}
	}
}

func (s *Solver) unfix(l Lit) {
	v := &s.vars[l.Var()]
	v.truth = 0
	for i := v.watches; i != 0; i = s.watches[i-1].next {
		w := &s.watches[i-1]
		if w.term.helping() != l {
			w.row.slack += w.term.size()
		}
	}
}

// enforce fixes what a row with this slack forces, and reports whether there was anything, or a conflict.
func (s *Solver) enforce(terms []Term, slack int64) bool {
	if slack < 0 {
		s.conflict = true
		return true
	}
	before := len(s.trail)
	for _, t := range terms {
		if t.size() > slack && s.free(t.Var) {
			s.fix(t.helping())
		}
	}
	return len(s.trail) > before
}

// Propagate fixes what single rows force.
func (s *Solver) Propagate() {
	s.due = append(s.due, s.budget, s.goal)
	s.propagate()
}

func (s *Solver) propagate() {
	var last *Row
	for len(s.due) > 0 && !s.conflict {
		r := s.due[len(s.due)-1]
		s.due = s.due[:len(s.due)-1]
		if r != last && r.slack < r.widest && s.enforce(r.Terms, r.slack) {
			s.record(Step{Sum: []Multiple{{r, 1}}})
		}
		last = r
	}
	s.due = s.due[:0]
}

func (s *Solver) record(step Step) {
	if s.Proves {
		s.steps = append(s.steps, step)
	}
}

func (s *Solver) suppose(r *Row) {
	s.levels = append(s.levels, level{r, len(s.trail), len(s.steps)})
	s.record(Step{Suppose: r})
	s.enforce(r.Terms, s.slack(r))
}

// conclude ends the latest supposition. If that led to a conflict, it returns the negation, which it has enforced.
func (s *Solver) conclude() *Row {
	top := s.levels[len(s.levels)-1]
	for _, l := range s.trail[top.trail:] {
		s.unfix(l)
	}
	s.levels = s.levels[:len(s.levels)-1]
	s.trail = s.trail[:top.trail]
	s.due = s.due[:0]
	if !s.conflict {
		s.steps = s.steps[:top.steps]
		return nil
	}
	s.conflict = false
	not := top.row.negation()
	s.record(Step{Conclude: not})
	s.enforce(not.Terms, s.slack(not))
	return not
}
