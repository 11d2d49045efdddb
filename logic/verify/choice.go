package verify

import (
	"slices"

	"sabot/logic/cert"
	"sabot/logic/internal/lemmas"
	"sabot/sat"
	"sabot/sat/budget"
)

// A choice asks whether one side has a legal move that avoids some outcomes.
type choice struct {
	*checker
	budgets  lemmas.Budgets
	clauses  []clause
	hopeless bool // some outcome cannot be avoided

	made, barred []literal // while backtracking
	steps        int
	store        []literal // of the clauses' literals
}

// A clause is met by making one of the wishes in some, or by not making all of those in notAll.
type clause struct{ some, notAll []literal }

// choose starts a choice, and ends the one before.
func (v *checker) choose(budgets lemmas.Budgets) *choice {
	c := &v.choice
	*c = choice{checker: v, budgets: budgets, clauses: c.clauses[:0], made: c.made[:0], barred: c.barred[:0], store: c.store[:0]}
	return c
}

// avoid asks that not all of the literals hold after the round, in which the other side makes the given wishes. It
// reports whether no move can bring that about.
func (c *choice) avoid(theirs lemmas.Wishes, cube cert.Cube, more ...literal) (hopeless bool) {
	var notAll []literal
	start := len(c.store)
	// A literal holds after the round if it is wished for in case it does not hold yet, and not wished away in case it
	// does. If that is not up to the chooser, and may fail, the outcome is no threat.
	threatens := func(l literal) bool {
		if !c.Sure(l) && !theirs.Has(l) {
			if !c.budgets.Afford(l) {
				return false
			}
			notAll = append(notAll, l)
		}
		if l.Fixed || c.Sure(l.Not()) {
			return true
		}
		if c.budgets.Afford(l.Not()) {
			c.store = append(c.store, l.Not())
		}
		return !theirs.Has(l.Not())
	}
	for l := range c.Literals(cube) {
		if !threatens(l) {
			return false
		}
	}
	for _, l := range more {
		if !threatens(l) {
			return false
		}
	}
	c.clauses = append(c.clauses, clause{slices.Clip(c.store[start:]), notAll})
	hopeless = len(c.store) == start && len(notAll) == 0
	c.hopeless = c.hopeless || hopeless
	return hopeless
}

// maxSteps is how many literals plain backtracking may look at before the SAT solver takes over.
const maxSteps = 200_000

// possible reports whether a move may exist. It errs on the side of true.
func (c *choice) possible() bool {
	if c.hopeless {
		return false
	}
	if found := c.backtrack(c.budgets); c.steps < maxSteps {
		return found
	}
	return c.solve() != sat.Unsat
}

func (c *choice) among(list []literal, wish literal) bool {
	c.steps += 1 + len(list)/4
	return slices.Contains(list, wish)
}

func (c *choice) isMade(wish literal) bool  { return c.among(c.made, wish) }
func (c *choice) notMade(wish literal) bool { return !c.among(c.made, wish) }

// backtrack makes more wishes until no clause fails. It gives up, and says true, after maxSteps.
func (c *choice) backtrack(left lemmas.Budgets) bool {
	open := func(wish literal) bool { return left.Afford(wish) && !c.among(c.barred, wish) }
	var options []literal // of the failing clause with the fewest open ones
	fewest := -1
	for _, clause := range c.clauses {
		if c.steps >= maxSteps {
			return true
		}
		if slices.ContainsFunc(clause.notAll, c.notMade) || slices.ContainsFunc(clause.some, c.isMade) {
			continue
		}
		count := 0
		for _, wish := range clause.some {
			if open(wish) {
				count++
			}
		}
		if count == 0 {
			return false
		} else if fewest < 0 || count < fewest {
			options, fewest = clause.some, count
		}
	}
	made, barred := len(c.made), len(c.barred)
	for _, wish := range options {
		if open(wish) {
			if c.made = append(c.made[:made], wish); (wish.Present || !c.empties(wish)) && c.backtrack(left.After(wish)) {
				return true
			}
			c.barred = append(c.barred, wish)
		}
	}
	c.made, c.barred = c.made[:made], c.barred[:barred]
	return fewest < 0
}

// empties reports whether the wishes made surely cut all the edges of a cut's state.
func (c *choice) empties(cut literal) bool {
	for e := range c.Out(cut.From) {
		if c.MayHave(e) && c.notMade(e.Missing()) {
			return false
		}
	}
	return true
}

func (c *choice) solve() sat.Result {
	solver, variables := sat.New(), map[literal]sat.Lit{}
	var cuts, adds []budget.Term[sat.Lit]
	cutAt := make([]bool, c.Model.NumStates())
	var sources []literal // one cut for each state
	add := func(cl clause) {
		var lits []sat.Lit
		for i, wish := range slices.Concat(cl.some, cl.notAll) {
			if variables[wish] == 0 {
				variables[wish] = solver.NewLit()
				purse := &adds
				if !wish.Present {
					if purse = &cuts; !cutAt[wish.From] {
						cutAt[wish.From], sources = true, append(sources, wish)
					}
				}
				*purse = append(*purse, budget.Term[sat.Lit]{Lit: variables[wish], Weight: int64(wish.Cost)})
			}
			lits = append(lits, variables[wish].Is(i < len(cl.some)))
		}
		solver.Add(lits...)
	}
	for _, cl := range c.clauses {
		add(cl)
	}
	for _, cut := range sources {
		var all []literal
		for e := range c.Out(cut.From) {
			if c.MayHave(e) {
				all = append(all, e.Missing())
			}
		}
		add(clause{notAll: all})
	}
	budget.Require(solver, cuts, int64(c.budgets.Demon))
	budget.Require(solver, adds, int64(c.budgets.Angel))
	return solver.Solve(c.ctx)
}
