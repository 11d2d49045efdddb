package verify

import (
	"slices"

	"sabot/sat"
)

// A choice asks whether one side has a legal move that avoids some outcomes.
type choice struct {
	*checker
	budget   players
	clauses  []clause
	hopeless bool // some outcome cannot be avoided
	decided  map[literal]bool
	steps    int
}

// A clause is met by making one of the wishes in some, or by not making all of those in notAll.
type clause struct{ some, notAll []literal }

// avoid asks that not all of the literals hold after the round, in which the other side makes the given wishes.
// A literal is sure to hold if it is wished for in case it does not hold yet, and not wished away in case it does.
func (c *choice) avoid(theirs wishSet, cube []literal, more ...literal) {
	var out clause
	for _, literals := range [...][]literal{cube, more} {
		for _, l := range literals {
			if !c.sure(l) && !theirs[l] {
				if !c.budget.afford(l) {
					return
				}
				out.notAll = append(out.notAll, l)
			}
			if l.fixed || c.sure(l.not()) {
				continue
			}
			if theirs[l.not()] {
				return
			}
			if c.budget.afford(l.not()) {
				out.some = append(out.some, l.not())
			}
		}
	}
	c.hopeless = c.hopeless || len(out.some)+len(out.notAll) == 0
	c.clauses = append(c.clauses, out)
}

// maxSteps is how long plain backtracking may take before the SAT solver does.
const maxSteps = 2000

// possible reports whether a move may exist. It errs on the side of true.
func (c *choice) possible() bool {
	if c.hopeless {
		return false
	}
	c.decided = map[literal]bool{}
	if found := c.backtrack(c.budget); c.steps < maxSteps {
		return found
	}
	return c.solve() != sat.Unsat
}

// backtrack makes wishes until no clause fails, taking the undecided wishes as not made.
func (c *choice) backtrack(left players) bool {
	if c.steps++; c.steps >= maxSteps {
		return true
	}
	made := func(wish literal) bool { return c.decided[wish] }
	var options []literal
	failing := false
	for _, clause := range c.clauses {
		if slices.ContainsFunc(clause.some, made) || slices.ContainsFunc(clause.notAll, func(wish literal) bool { return !made(wish) }) {
			continue
		}
		open := slices.DeleteFunc(slices.Clone(clause.some), func(wish literal) bool {
			_, decided := c.decided[wish]
			return decided || !left.afford(wish)
		})
		if !failing || len(open) < len(options) {
			options, failing = open, true
		}
		if len(options) == 0 {
			return false
		}
	}
	for _, wish := range options {
		c.decided[wish] = true
		rest, _ := left.pay(wish)
		if (wish.present || slices.ContainsFunc(c.cuts(wish), func(cut literal) bool { return !made(cut) })) && c.backtrack(rest) {
			return true
		}
		c.decided[wish] = false
	}
	for _, wish := range options {
		delete(c.decided, wish)
	}
	return !failing
}

// cuts returns the wishes that together surely empty the state of a cut.
func (c *choice) cuts(cut literal) (all []literal) {
	for i, row := 0, c.row(cut.From); i < len(row); i++ {
		if c.maybePresent(&row[i]) {
			all = append(all, literal{&row[i], false})
		}
	}
	return all
}

func (c *choice) solve() sat.Result {
	solver, variables := sat.New(), map[literal]sat.Lit{}
	var wishes []literal
	add := func(cl clause) {
		var lits []sat.Lit
		for i, wish := range slices.Concat(cl.some, cl.notAll) {
			if variables[wish] == 0 {
				variables[wish], wishes = solver.NewLit(), append(wishes, wish)
			}
			lits = append(lits, variables[wish].Is(i < len(cl.some)))
		}
		solver.Add(lits...)
	}
	for _, cl := range c.clauses {
		add(cl)
	}
	for _, wish := range slices.Clone(wishes) {
		if !wish.present {
			add(clause{notAll: c.cuts(wish)})
		}
	}
	var lits [2][]sat.Lit
	var costs [2][]int64
	for _, wish := range wishes {
		i := index(wish.present)
		lits[i], costs[i] = append(lits[i], variables[wish]), append(costs[i], int64(wish.Cost))
	}
	solver.AtMost(lits[0], costs[0], int64(c.budget.demon))
	solver.AtMost(lits[1], costs[1], int64(c.budget.angel))
	return solver.Solve(c.ctx)
}
