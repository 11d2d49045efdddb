package rounds

import (
	"context"

	"sabot/encode/internal/term"
	"sabot/encode/rounds/internal/ctl"
	"sabot/encode/rounds/internal/lemma"
	"sabot/encode/rounds/internal/moves"
	"sabot/encode/rounds/internal/position"
	"sabot/encode/rounds/internal/work"
	"sabot/logic"
)

// A search is one single-threaded attempt at formulas, with its own board and lemmas.
type search struct {
	heuristics
	board     *position.Board
	store     *lemma.Store
	solver    *moves.Solver
	formulas  *ctl.Evaluator
	operands  *ctl.Evaluator // the same, with a cache
	operators operators
	values    values // evaluate, bound once
	rounds    work.Pool[round]

	maxDepth lemma.Level
	nesting  int         // operators being solved, one within another
	depth    lemma.Level // the furthest round played
	reporter
}

// A reporter tells from time to time for how many rounds an operator has its lasting value.
type reporter struct {
	report func(*operator, lemma.Level)
	due    int64 // the work at which to report next
}

func newSearch(a *logic.Arena, powers position.Powers, h heuristics, options Options) *search {
	s := &search{heuristics: h, board: position.NewBoard(a, powers, new(work.Meter)), maxDepth: lemma.Forever}
	if options.MaxDepth >= 0 {
		s.maxDepth = lemma.Level(options.MaxDepth)
	}
	s.store = &lemma.Store{Board: s.board, KeepProofs: options.Certify}
	s.solver = moves.NewSolver(s.board, h.patience)
	s.formulas = ctl.New(s.store, s.solve)
	s.operands, s.values = s.formulas.Caching(), s.evaluate
	return s
}

// try does some work at the file's position, and reports whether it came to its end. From time to time it tells spend
// how much it has done since, and stops if that returns false.
func (s *search) try(ctx context.Context, spend func(work int) bool, do func()) (finished bool, err error) {
	told := s.board.Done
	s.board.OnPoll = func() {
		goOn := spend(int(s.board.Done - told))
		told = s.board.Done
		if !goOn || ctx.Err() != nil {
			work.Stop(nil)
		}
	}
	s.solver.Start(ctx)
	s.nesting, s.depth, s.due = 0, 0, s.board.Done+10_000
	finished, err = work.Try(do)
	if !finished {
		s.board.Reset()
		s.solver.Recover()
	}
	return finished, err
}

// solve returns a lemma that decides an operator that changes the model, at a state of the board's position.
func (s *search) solve(n *term.Node, state logic.State) *lemma.Lemma {
	op, goal := s.operator(n), lemma.GoalOf(n)
	l := op.Recall(state, goal)
	if l != nil {
		return l
	}
	s.nesting++
	if !op.isFixpoint() {
		l = s.solveRound(op, state)
	} else if s.rehearsals > 0 && s.nesting == 1 && canRehearse(op.Node, s.maxDepth) {
		l = s.rehearse(op, state, goal)
	}
	if l == nil {
		l = s.deepen(op, state, goal)
	}
	s.nesting--
	return l
}

func (s *search) solveRound(op *operator, state logic.State) *lemma.Lemma {
	if s.maxDepth == 0 {
		work.Stop(nil)
	}
	s.depth = max(s.depth, 1)
	var hint []position.Lit
	return op.Learn(s.playRound(op, state, lemma.Goal{}, &hint), state)
}

// deepen chooses the bounds under which U or R is decided: usually just its own.
func (s *search) deepen(op *operator, state logic.State, goal lemma.Goal) *lemma.Lemma {
	limit, outermost := min(goal.Bound, s.maxDepth), s.nesting == 1
	within := func(depth lemma.Level) *lemma.Lemma {
		return s.induct(op, state, lemma.Goal{Bound: depth, Left: goal.Left})
	}
	if s.overshoots && outermost {
		further := min(2*op.asked, s.maxDepth)
		if op.asked < goal.Bound && limit < further {
			if l := within(further); op.Decides(l, goal) {
				op.asked = further
				return l
			}
		}
		op.asked = min(goal.Bound, lemma.Forever/2)
	}
	for depth := lemma.Level(1); ; depth += 1 + depth/4 {
		if !s.deepens || !outermost || depth > limit {
			depth = limit
		}
		if l := within(depth); op.Decides(l, goal) {
			return l
		}
		s.report(op, depth)
		if depth == limit {
			work.Stop(nil)
		}
	}
}
