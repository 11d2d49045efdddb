package deepen

import (
	"sync"
	"time"

	"sabot/encode/internal/sheet"
	"sabot/internal/work"
	"sabot/logic"
)

// DefaultMaxGates is the size past which an unrolling is refused. A gate takes about 100 bytes to build.
const DefaultMaxGates = 50_000_000

// MaxWholeGates is the size up to which the instance that is deep enough to be exact counts as small.
const MaxWholeGates = 1 << 18

// Options say how far to deepen, and with which solver.
type Options struct {
	Solver   Solver
	MaxDepth int                    // the last to be tried; negative for none
	Progress func(logic.Outcome)    // if not nil, is told of each deeper outcome that leaves a question open
	Stats    func(logic.DepthStats) // if not nil, is called for each instance that is solved, one call at a time
}

// A Game is some questions, in the forms that its model can give them. Each call of a function returns the same
// questions with goals of their own, which another goroutine may try.
type Game struct {
	Questions int
	// Growing has goals of that type. It is nil, or returns nil, if the game has no such form.
	Growing func() []Question
	// Afresh has goals of that type. It may be nil if Growing gives questions, and the solver is the built-in one.
	Afresh func() []Question
	// Whole, if it is not nil, returns a depth at which those are exact, and whether they are small there.
	Whole func() (depth int, isSmall bool)
	// AfreshSeesMore says that a depth of Afresh often decides what the same depth of Growing does not. Once the
	// growing instance has come to the maximum depth, it then goes on to its end, and does not get just a short try.
	AfreshSeesMore bool
}

const (
	turn = 2 * time.Millisecond
	// headStart is the work of the growing instance before its rivals enter. It is enough for most small games.
	headStart = 20 * time.Millisecond
	// lastChance is the work on what the growing instance has left open at the maximum depth.
	lastChance = 100 * time.Millisecond
)

// Decide returns an outcome for each question. They hold even with an error, which is the meter's, a goal's or the
// solver's.
func Decide(meter *work.Meter, game Game, o Options) ([]logic.Outcome, error) {
	r := &race{game: game, Options: o, answers: sheet.New(game.Questions, o.Progress)}
	var growing []Question
	if game.Growing != nil && len(o.Solver.External) == 0 {
		growing = game.Growing()
	}
	var err error
	if growing == nil {
		err = r.afresh(meter).run()
	} else {
		err = r.run(meter, growing)
	}
	if r.answers.IsComplete() {
		err = nil
	}
	return r.answers.Outcomes(), err
}

// A race has the growing instance and its rivals take turns.
type race struct {
	Options
	game      Game
	answers   sheet.Sheet
	statsLock sync.Mutex
}

// run ends when all questions have their verdicts, or when the growing instance has come to the maximum depth. If that
// has failed, it ends when the rivals do.
func (r *race) run(meter *work.Meter, growing []Question) error {
	var growingErr, rivalErr error
	afresh := func(t *work.Turn) {
		s := r.afresh(t.Meter)
		s.isRival = true
		rivalErr = s.run()
		r.endIfComplete(t)
	}
	isOver := work.Race(meter, r.Solver.Jobs, work.Worker{Share: turn, Run: func(t *work.Turn) {
		if r.game.Whole != nil {
			t.Spawn(work.Worker{Share: turn, HeadStart: headStart, Run: r.tryWhole})
		}
		if r.game.Afresh != nil {
			t.Spawn(work.Worker{Share: turn, HeadStart: headStart, Run: afresh})
		}
		growingErr = r.series(t.Meter, growing).run()
		if r.answers.IsComplete() || growingErr == nil && !r.game.AfreshSeesMore {
			r.tryLastDepth(t.Meter)
			t.Win()
		}
	}})
	switch {
	case meter.Stopped():
		return meter.Err()
	case isOver:
		return nil
	}
	if r.game.Afresh == nil {
		return growingErr
	}
	return rivalErr
}

// tryWhole solves the exact instance at once, if that is small.
func (r *race) tryWhole(t *work.Turn) {
	depth, isSmall := r.game.Whole()
	isAllowed := r.MaxDepth < 0 || depth <= r.MaxDepth
	if !isSmall || !isAllowed || depth == 0 { // the other rival begins with depth 0
		return
	}
	s := r.afresh(t.Meter)
	s.isRival = true
	s.first = depth
	s.last = depth
	if s.run() == nil {
		r.endIfComplete(t)
	}
}

// tryLastDepth gives the open questions a short try afresh. That form can show that a play never reaches its goal at a
// smaller depth than the lemmas need for their fixpoint.
func (r *race) tryLastDepth(meter *work.Meter) {
	if r.answers.IsComplete() || r.game.Afresh == nil {
		return
	}
	meter.Within(int64(lastChance), func() {
		s := r.afresh(meter)
		s.isRival = true
		s.first = r.MaxDepth
		_ = s.run() // if it fails, the maximum depth is still why the questions are open
	})
}

func (r *race) endIfComplete(t *work.Turn) {
	if r.answers.IsComplete() {
		t.Win()
	}
}

func (r *race) afresh(meter *work.Meter) *series {
	s := r.series(meter, r.game.Afresh())
	s.next = doubling
	return s
}

func (r *race) series(meter *work.Meter, questions []Question) *series {
	s := &series{questions: questions, last: r.MaxDepth, next: byOne, solver: r.Solver, answers: r.answers}
	s.meter = meter.In(time.Nanosecond)
	if r.Stats != nil {
		s.stats = func(row logic.DepthStats) {
			r.statsLock.Lock()
			defer r.statsLock.Unlock()
			r.Stats(row)
		}
	}
	return s
}
