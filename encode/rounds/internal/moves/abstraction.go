package moves

import (
	"slices"

	"sabot/internal/game/lemma"
	"sabot/internal/game/position"
	"sabot/logic"
)

// An Abstraction is one side's view of a round at one position: the refinement clauses that its move must meet.
// Budgets are mostly a few switches, so a short branching search answers in a fraction of the time that it takes to set
// up a SAT solver. When that search stalls, the solver takes over.
type Abstraction struct {
	Player
	Clauses []Clause
	Picked  []position.Lit // by the last Solve

	solver *Solver
	chunks position.Cube // storage of the clauses' cubes
	stuck  []logic.State // where the demon's duty to leave an arc is part of the core
	sat    *satSolver

	// hopeless are first picks with which branching has failed. More clauses cannot change that.
	hopeless []position.Lit
}

// A Player is a side as it stands in one round.
type Player struct {
	Side     *position.Side
	Budget   position.Purse // less than the side's, if a total is running out
	Activity *Activity
	Serial   bool // the demon must leave every state an arc
}

// A Clause is a premise that favours the other side, as a demand on the move: make a pick in Make, or leave out one of
// those in Forgo, or spend less than Spend.
type Clause struct {
	lemma.Premise
	Make, Forgo position.Cube
	Spend       position.Purse
	Reason      position.Cube   // the clause is right in every position that fits this cube
	Counting    *lemma.Counting // and meets this condition
	Core        bool
}

// unmet reports whether some picks leave the clause unmet, apart from what they cost.
func (c *Clause) unmet(picks position.Bits) bool {
	return picks.Covers(c.Forgo) && !picks.Meets(c.Make)
}

// NewAbstraction returns one with no clauses. The caller gives it back with Release.
func (s *Solver) NewAbstraction(p Player) *Abstraction {
	a := s.abstractions.Get()
	a.Player = p
	a.solver = s
	a.Picked = a.Picked[:0]
	a.chunks = a.chunks[:0]
	a.Clear()
	return a
}

// Release recycles the abstraction.
func (a *Abstraction) Release() { a.solver.abstractions.Put(a) }

// Clear drops the clauses.
func (a *Abstraction) Clear() {
	a.Clauses = a.Clauses[:0]
	a.stuck = a.stuck[:0]
	a.hopeless = a.hopeless[:0]
	a.sat = nil
}

// Spoil solves the rule of a round for one side's picks, in one word. Some literals, needed, held after a round. The
// other side's picks are fixed, and this side affords open. To make a needed literal fail it must make one of the picks
// in make, or give up one of those in forgo. That is so in every position that has the literals in reason, which all
// hold in before.
//
// A needed literal that held before fails only by the opposite pick. It is a reason unless it is picked anyway.
// One that was brought about fails if its pick is given up. Had it held before, the opposite pick would undo it, so
// where that pick is possible the switch's present setting is a reason.
func Spoil(needed, before, fixed, open uint64) (make, forgo, reason uint64) {
	kept := needed & before
	brought := needed &^ before
	make = position.Opposite(kept) & open
	forgo = brought & open
	reason = (kept &^ fixed) | (position.Opposite(brought) & (open | fixed))
	return make, forgo, reason
}

// Refine adds a premise whose needed literals held after a round in which the other side made the fixed picks.
func (a *Abstraction) Refine(p lemma.Premise, needed position.Cube, fixed *position.Builder) *Clause {
	board := a.solver.board
	n := len(needed)
	board.Count(4 + n/2)
	room := a.allocate(3 * n)
	c := Clause{Premise: p, Make: room[:0], Forgo: room[n:n], Reason: room[2*n : 2*n]}
	for _, chunk := range needed {
		i := chunk.Index
		make, forgo, reason := Spoil(chunk.Mask, board.Holds[i], fixed.Word(i), a.Side.Open[i])
		c.Make = c.Make.With(i, make)
		c.Forgo = c.Forgo.With(i, forgo)
		c.Reason = c.Reason.With(i, reason)
	}
	a.Clauses = append(a.Clauses, c)
	return &a.Clauses[len(a.Clauses)-1]
}

// Order adds the clause that a move with the second pick has the first too, wherever the first changes something.
func (a *Abstraction) Order(first, second position.Lit) {
	room := a.allocate(3)
	for i, l := range [...]position.Lit{first, second, first.Not()} {
		room[i].Index, room[i].Mask = l.Word()
	}
	a.Clauses = append(a.Clauses, Clause{Make: room[:1], Forgo: room[1:2], Reason: room[2:3]})
}

// allocate returns room for so many chunks, which lasts until the abstraction is released.
func (a *Abstraction) allocate(chunks int) position.Cube {
	if len(a.chunks)+chunks > cap(a.chunks) {
		a.chunks = make(position.Cube, 0, max(2*cap(a.chunks), chunks, 256)) // earlier clauses keep the old block
	}
	used := len(a.chunks)
	a.chunks = a.chunks[:used+chunks]
	return a.chunks[used:]
}

// Solve leaves a legal move that meets every clause in Picked. If there is none, it marks the core.
func (a *Abstraction) Solve() bool {
	a.solver.board.Poll()
	a.clearCore()
	if !slices.ContainsFunc(a.Clauses, func(c Clause) bool { return c.Spend != position.Purse{} }) {
		return a.resume() || a.solveWithin(a.Budget, a.clearCore)
	}
	// Some clauses are met by spending little. The core is then the union of those under all allowances.
	keepCore := func() {}
	for _, angel := range a.allowances(position.Angel) {
		for _, demon := range a.allowances(position.Demon) {
			a.sat = nil
			if a.solveWithin(position.Purse{angel, demon}, keepCore) {
				return true
			}
		}
	}
	return false
}

// resume branches without the hopeless picks. If that finds no move, it forgets them, since a core must rule them out
// too.
func (a *Abstraction) resume() bool {
	if len(a.hopeless) == 0 || a.sat != nil {
		return false
	}
	banned := a.solver.banned
	for _, pick := range a.hopeless {
		banned.Add(pick)
	}
	found := a.branchWithin(a.Budget)
	for _, pick := range a.hopeless {
		banned.Remove(pick)
	}
	if !found {
		a.hopeless = a.hopeless[:0]
		a.clearCore()
	}
	return found
}

// allowances lists the most that a player can spend and still meet each clause by its Spend, and then the budget.
func (a *Abstraction) allowances(p position.Player) []logic.Cost {
	amounts := []logic.Cost{a.Budget[p]}
	for _, c := range a.Clauses {
		if 0 < c.Spend[p] && c.Spend[p] <= a.Budget[p] {
			amounts = append(amounts, c.Spend[p]-1)
		}
	}
	slices.Sort(amounts)
	return slices.Compact(amounts)
}

// solveWithin meets the clauses that a move within an allowance does not meet by its cost alone. If the SAT solver has
// to take over, it calls restart first.
func (a *Abstraction) solveWithin(allowance position.Purse, restart func()) bool {
	a.Picked = a.Picked[:0]
	if a.sat == nil {
		found := a.branchWithin(allowance)
		if found || a.solver.failures <= a.solver.patience {
			return found
		}
		restart()
		a.sat = newSATSolver(a, allowance)
	}
	return a.sat.solve()
}

func (a *Abstraction) clearCore() {
	a.stuck = a.stuck[:0]
	for i := range a.Clauses {
		a.Clauses[i].Core = false
	}
}

// MetBy reports whether a move meets every clause.
func (a *Abstraction) MetBy(picks []position.Lit) bool {
	s := a.solver
	s.choose(picks)
	defer s.unchoose(picks)
	price := s.board.Price(picks)
	return !slices.ContainsFunc(a.Clauses, func(c Clause) bool { return c.Spend.Within(price) && c.unmet(s.chosen) })
}

// chooseIfLegal adds a pick to the chosen ones if every state still has an arc. If not, that state joins the core.
func (a *Abstraction) chooseIfLegal(pick position.Lit) bool {
	s := a.solver
	s.chosen.Add(pick)
	if !a.Serial {
		return true
	}
	state, emptied := s.emptied(pick)
	if !emptied {
		return true
	}
	s.chosen.Remove(pick)
	if !slices.Contains(a.stuck, state) {
		a.stuck = append(a.stuck, state)
	}
	return false
}

// NoteStuck adds to a cube why the demon could not empty the states of the core: they have no other arcs.
func (a *Abstraction) NoteStuck(cube *position.Builder) {
	for _, state := range a.stuck {
		a.solver.board.NoteNoOtherArcs(cube, state)
	}
}
