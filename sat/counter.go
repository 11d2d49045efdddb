package sat

// count bounds a sum with a generalised totalizer: a tree whose nodes have one
// literal for each sum that their leaves can reach. Unit propagation alone then
// rules out every literal that no longer fits. No weight may exceed bound.
func (s *Solver) count(terms []term, bound uint64) {
	if len(terms) < 2 {
		return
	}
	half := len(terms) / 2
	s.forbidExcess(s.sums(terms[:half], bound), s.sums(terms[half:], bound), bound)
}

// sums returns terms whose literal holds if some true terms add up to its weight.
func (s *Solver) sums(terms []term, bound uint64) []term {
	if len(terms) == 1 {
		return terms
	}
	half := len(terms) / 2
	left, right := s.sums(terms[:half], bound), s.sums(terms[half:], bound)
	s.forbidExcess(left, right, bound)

	var sums []term
	reached := make([]Lit, bound+1)
	imply := func(a, b Lit, sum uint64) {
		if reached[sum] == 0 {
			reached[sum] = s.NewLit()
			sums = append(sums, term{reached[sum], sum})
		}
		s.Add(a.Not(), b.Not(), reached[sum])
	}
	for _, b := range right {
		imply(True, b.lit, b.weight)
	}
	for _, a := range left {
		imply(a.lit, True, a.weight)
		for _, b := range right {
			if a.weight+b.weight <= bound {
				imply(a.lit, b.lit, a.weight+b.weight)
			}
		}
	}
	return sums
}

func (s *Solver) forbidExcess(left, right []term, bound uint64) {
	for _, a := range left {
		for _, b := range right {
			if a.weight+b.weight > bound {
				s.Add(a.lit.Not(), b.lit.Not())
			}
		}
	}
}
