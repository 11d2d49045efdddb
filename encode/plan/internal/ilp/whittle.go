package ilp

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A search that is cut short should leave a good plan, even where the rows so far say too little to round a point off.
// So beside the search, plans are made from the problem's yes and no alone. That works wherever more variables do no
// harm. The first plan takes variables, from the most promising on, until it is a solution, and then drops each that it
// can, from the least promising on. Local search does the same with the best plan and a few more variables.
//
// Under Maximise, a solution must also have a target value. Once one fits the budget the target rises, and if none does
// for long it sinks towards the best value.

const (
	usualPatience = 1 << 25 // see Solver.patience
	searchShare   = 8       // for each step of whittling, so many go to the rest
	triesAtTarget = 6       // so many plans beyond the budget lower the target
	usualTrust    = 0.9     // see Solver.rank
)

// whittling is the state of that method.
type whittling struct {
	begun    int64 // the meter's count at the Reset
	spent    int64
	cheapest []Var // the cheapest solution that it knows, which may be beyond the budget
	isFutile bool  // not even all the variables are a solution, or the problem has better means
	random   *rand.Rand
	priced   []Var // the variables with a cost, the cheapest first

	// A solution whose whittling was interrupted: what is yet to be tried, and what has been found to be needed.
	untried, needed []Var

	target  int64 // under Maximise: the least value of a solution, as Evaluate gives it
	modesty int   // how often the way from the best value to the ceiling is halved to give the target
	tries   int   // at this target
}

// whittle makes plans for as long as its share of the work allows. One plan may overdraw that by an eighth of the work
// so far. Work that finds no better plan counts threefold. A search without any plan gets the first beyond its share,
// with as much work as it has waited for.
func (s *Solver) whittle() {
	w := &s.whittling
	start := s.meter.Spent()
	elapsed := start - w.begun
	credit := (elapsed-s.patience)/searchShare - w.spent
	if credit <= 0 || w.isFutile {
		return
	}
	if w.random == nil {
		w.random = rand.New(rand.NewPCG(1, 1))
		s.listPriced()
		if !s.solved {
			s.aim()
			s.whittleOnce(start + s.patience)
		}
	}
	if s.solved && s.minimisesCost() && (w.cheapest == nil || -s.value < s.costOf(w.cheapest)) {
		w.cheapest = s.best
	}
	before := s.costOf(w.cheapest)
	start = s.meter.Spent()
	end := start + credit
	for s.meter.Spent() < end && !w.isFutile && !s.IsOver() {
		s.aim()
		s.whittleOnce(start + elapsed/searchShare)
	}
	work := s.meter.Spent() - start
	if s.costOf(w.cheapest) == before {
		work *= 3
	}
	w.spent += work
}

// aim sets the target for the next plan.
func (s *Solver) aim() {
	if s.minimisesCost() {
		return
	}
	w := &s.whittling
	better := s.goal.Bound - s.base
	if w.tries == triesAtTarget {
		w.modesty++
		w.tries = 0
	}
	target := better + max(s.ceiling-s.goal.Bound, 0)>>w.modesty
	if target > w.target {
		w.cheapest = nil
		w.tries = 0
	}
	w.target = target
	w.tries++
}

// LeavePlans says that until the next Reset, the problem offers better plans than whittling would.
func (s *Solver) LeavePlans() { s.isFutile = true }

func (s *Solver) listPriced() {
	for v, cost := range s.costs {
		if cost > 0 {
			s.priced = append(s.priced, Var(v))
		}
	}
	slices.SortStableFunc(s.priced, func(a, b Var) int { return cmp.Compare(s.costs[a], s.costs[b]) })
	s.tick(8 * len(s.priced))
}

// whittleOnce makes one plan. If the meter reaches a limit, the plan is offered with what it has yet to drop.
func (s *Solver) whittleOnce(limit int64) {
	w := &s.whittling
	if s.isInterrupted() {
		s.sortByPromise(w.untried)
	} else {
		w.needed = nil
		w.untried = s.shortestSolution(s.candidatesToWhittle())
		if w.untried == nil {
			isModest := s.minimisesCost() || w.target <= s.goal.Bound-s.base
			w.isFutile = w.cheapest == nil && isModest
			return
		}
		s.keep(w.untried)
	}
	s.keep(s.dropUnneeded(limit))
}

// isInterrupted reports whether the cheapest solution has variables that are yet to be tried.
func (s *Solver) isInterrupted() bool {
	return len(s.untried) > 0 && s.cheapest != nil && s.costOf(s.untried)+s.costOf(s.needed) == s.costOf(s.cheapest)
}

// rank is the lower the more promising a variable is, with some trust in the point from 0 to 1.
func (s *Solver) rank(v Var, trust float64) float64 {
	return float64(s.costs[v]) * (1 - trust*s.point[v])
}

func (s *Solver) sortByPromise(plan []Var) {
	slices.SortStableFunc(plan, func(a, b Var) int { return cmp.Compare(s.rank(a, usualTrust), s.rank(b, usualTrust)) })
	s.tick(20 * len(plan))
}

func (s *Solver) keep(solution []Var) {
	if s.cheapest == nil || s.costOf(solution) <= s.costOf(s.cheapest) {
		s.cheapest = slices.Clone(solution)
		s.Offer(solution)
	}
}

// candidatesToWhittle returns variables that include a solution, if any do, the most promising first. Those are the
// cheap ones, and those that the point has.
func (s *Solver) candidatesToWhittle() []Var {
	w := &s.whittling
	ranks := map[Var]float64{}
	trust := usualTrust
	noise := 0.0
	rank := func(v Var, factor float64) {
		ranks[v] = factor * s.rank(v, trust) * (1 + noise*w.random.Float64())
	}
	if w.cheapest == nil {
		for _, v := range w.priced {
			rank(v, 1)
		}
		for _, v := range s.best {
			rank(v, 0)
		}
	} else {
		trust = w.random.Float64()
		noise = 2 * w.random.Float64()
		for _, v := range w.cheapest {
			rank(v, 1)
		}
		for range 1 + w.random.IntN(1+len(w.cheapest)) {
			among := 1 + w.random.IntN(len(w.priced)) // which favours the cheap ones
			rank(w.priced[w.random.IntN(1+w.random.IntN(among))], 0.3)
		}
		for _, v := range s.support(w.random.Float64()) {
			rank(v, 0.5)
		}
	}
	candidates := make([]Var, 0, len(ranks))
	for v := range ranks {
		candidates = append(candidates, v)
	}
	byRank := func(a, b Var) int { return cmp.Or(cmp.Compare(ranks[a], ranks[b]), cmp.Compare(a, b)) }
	slices.SortFunc(candidates, byRank)
	s.tick(50*len(candidates) + len(s.budget.Terms))
	return candidates
}

// shortestSolution returns a beginning of some candidates that is a solution, or its core, or nil if it finds none.
func (s *Solver) shortestSolution(candidates []Var) []Var {
	count := len(candidates)
	if s.cheapest == nil {
		count /= 64
	}
	for !s.isSolution(candidates[:count]) {
		if count == len(candidates) || !s.tick(0) {
			return nil
		}
		count = min(4*count+1, len(candidates))
	}
	plan := candidates[:count]
	core := s.problem.Core()
	slices.Sort(core)
	smaller := slices.DeleteFunc(slices.Clone(plan), func(v Var) bool {
		_, isInCore := slices.BinarySearch(core, v)
		return !isInCore
	})
	if s.cheapest == nil && core != nil && s.isSolution(smaller) {
		return smaller
	}
	return plan
}

// dropUnneeded drops from a solution, beginning at its end, the variables that it can do without. It tries more at once
// after each success. Rows that do not depend on the point's guesses spare it most of the failures.
func (s *Solver) dropUnneeded(limit int64) []Var {
	plan, needed := s.untried, s.needed
	isGuess := func(t Term) bool { return s.costs[t.Var] == 0 && !s.vars[t.Var].atRoot }
	rows := s.newLedger(slices.Concat(plan, needed), func(r *Row) bool { return !slices.ContainsFunc(r.Terms, isGuess) })
	for batch := 1; len(plan) > 0 && s.meter.Spent() < limit && s.tick(0); {
		end := len(plan)
		for end > 0 && len(plan)-end < batch && !rows.needs(plan[end-1]) {
			end--
			rows.add(plan[end], -1)
		}
		dropped := plan[end:]
		if len(dropped) > 0 && s.isSolution(slices.Concat(plan[:end], needed)) {
			plan = plan[:end]
			batch *= 2
			continue
		}
		for _, v := range dropped {
			rows.add(v, 1)
		}
		batch = max(len(dropped)/2, 1)
		if len(dropped) <= 1 {
			needed = append(needed, plan[len(plan)-1])
			plan = plan[:len(plan)-1]
		}
	}
	s.untried, s.needed = plan, needed
	return slices.Concat(plan, needed)
}

func (s *Solver) isSolution(plan []Var) bool {
	s.tick(len(plan))
	value, ok := s.problem.Evaluate(plan)
	return ok && (s.minimisesCost() || value >= s.target)
}
