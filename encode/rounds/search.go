package rounds

import (
	"time"

	"sabot/encode/rounds/internal/moves"
	"sabot/internal/game/ctl"
	"sabot/internal/game/lemma"
	"sabot/internal/game/pool"
	"sabot/internal/game/position"
	"sabot/internal/game/term"
	"sabot/internal/limit"
	"sabot/internal/work"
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
	evaluator evaluator // the method evaluate, bound once so that a round allocates nothing
	rounds    pool.Pool[round]
	favoured  position.Cube // the picks to try first

	maxDepth lemma.Level
	nesting  int         // operators being solved, one within another
	depth    lemma.Level // the furthest round played
	reporter
}

// firstReport is the work before a search first tells how far it has come.
const firstReport = 10_000

// A reporter tells from time to time for how many rounds an operator has its lasting value.
type reporter struct {
	report func(*operator, lemma.Level)
	due    int64 // the work at which to report next
}

// step is the nominal time of one step on a search's meter. The board, the lemma tables and the move solver count their
// own steps, so the logic above them only has to poll.
const step = 25 * time.Nanosecond

func (e *Engine) newSearch(style Style, powers position.Powers) *search {
	s := &search{heuristics: e.tuning[style], maxDepth: e.maxDepth()}
	s.board = position.NewBoard(e.arena, powers, new(work.Meter))
	s.store = &lemma.Store{Board: s.board, KeepProofs: e.options.Certify}
	s.solver = moves.NewSolver(s.board, s.patience)
	s.formulas = ctl.New(s.store, s.solve)
	s.operands = s.formulas.Caching()
	s.evaluator = s.evaluate
	return s
}

// try does some work at the file's position, and returns nil if it came to its end.
func (s *search) try(meter *work.Meter, do func()) error {
	s.board.ChargeTo(meter, step)
	s.nesting = 0
	s.depth = 0
	s.due = s.board.Spent() + firstReport
	err := work.Try(do)
	if err != nil {
		s.board.Reset()
		s.solver.Recover()
	}
	return err
}

// solve returns a lemma that decides an operator that changes the model, at a state of the board's position.
func (s *search) solve(n *term.Node, state logic.State) *lemma.Lemma {
	op := s.operator(n)
	goal := lemma.GoalOf(n)
	l := op.Recall(state, goal)
	if l != nil {
		return l
	}
	s.nesting++
	if op.isFixpoint() {
		l = s.solveFixpoint(op, state, goal)
	} else {
		l = s.solveRound(op, state)
	}
	s.nesting--
	return l
}

// solveFixpoint decides U or R.
func (s *search) solveFixpoint(op *operator, state logic.State, goal lemma.Goal) *lemma.Lemma {
	if s.nesting == 1 && s.rehearsals > 0 && canRehearse(op.Node, s.maxDepth) {
		won := s.rehearse(op, state, goal)
		if won != nil {
			return won
		}
	}
	return s.deepen(op, state, goal)
}

// solveRound decides X or now.
func (s *search) solveRound(op *operator, state logic.State) *lemma.Lemma {
	if s.maxDepth == 0 {
		work.Abort(limit.ErrMaxDepth)
	}
	s.depth = max(s.depth, 1)
	return s.learnRound(op, state, lemma.Goal{})
}

// learnRound plays a round that leans on no conjecture, and keeps its lemma.
func (s *search) learnRound(op *operator, state logic.State, goal lemma.Goal) *lemma.Lemma {
	var hint []position.Lit
	return op.Learn(s.playRound(op, state, goal, &hint), state)
}
