package rounds

import (
	"context"
	"errors"

	"sabot/encode/internal/term"
	"sabot/logic"
	"sabot/qbf/frames"
)

// A worker is one single-threaded search, with its own board and lemmas.
type worker struct {
	*board
	style     style
	narrowing *narrowing // of the model, if any
	certify   bool
	maxDepth  frames.Level

	nodes     []nodeState
	operators map[operatorKey]*operator
	peers     map[operatorKey][]*operator // by their key without budgets
	twins     []logic.State               // by target: one more than the first state whose only edge leads there

	playing bool         // an operator that changes the model is being solved
	cached  bool         // static operators go through lemmas
	depth   frames.Level // the furthest round played
	clock
	workspace
}

// A clock counts work, and does what is due after so much of it.
type clock struct {
	ctx      context.Context
	pause    func() // lets another search run
	progress func(*operator, frames.Level)

	work, checkAt, pauseAt, reportAt int64
}

// A workspace is memory that is used again and again.
type workspace struct {
	supportIDs uint64
	supports   pool[support]
	builders   pool[frames.Builder]
	pickers    pool[picker]
	blocks     pool[block]
	branching  branching
	paths      pathFinder
	network    network
	scratch    frames.Cube
	ranked     []rankedWish
	member     []bool // of the region being made
}

// A halt unwinds a search that must stop short of a verdict.
type halt struct{ err error }

var errTooManyPairs = errors.New("the angel's unlisted pairs are too many to search: list the ones she may add")

// tick counts work, in units of roughly twenty nanoseconds, and stops the search when the context has ended.
func (w *worker) tick(work int) {
	if w.work += int64(work); w.work >= w.checkAt {
		w.checkAt = w.work + 10_000
		if w.work >= w.pauseAt && w.playing {
			w.pause()
			w.pauseAt = w.work + w.style.turn()
		}
		if w.ctx.Err() != nil {
			panic(halt{})
		}
	}
}

func (w *worker) report(op *operator, depth frames.Level) {
	if w.progress != nil {
		w.progress(op, depth)
	}
}

func (w *worker) release(b *frames.Builder) {
	b.Reset()
	w.builders.put(b)
}

// gatherWishes returns a builder with the wishes in it, which the caller releases.
func (w *worker) gatherWishes(wishes []frames.Lit) *frames.Builder {
	b := w.builders.get()
	for _, wish := range wishes {
		b.Add(wish)
	}
	return b
}

func (w *worker) union(a, b frames.Cube) frames.Cube {
	both := w.builders.get()
	defer w.release(both)
	both.AddCube(a)
	both.AddCube(b)
	return both.Cube()
}

// run evaluates a term at a state of the file's model.
func (w *worker) run(ctx context.Context, t term.Term, s logic.State) (outcome logic.Outcome, err error) {
	_, err = w.try(ctx, func() {
		value := w.value(t, s)
		outcome = logic.Outcome{Verdict: logic.VerdictOf(value), Depth: int(w.depth)}
	})
	return outcome, err
}

// try does some work at the file's position, and reports whether it came to its end.
func (w *worker) try(ctx context.Context, work func()) (done bool, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case halt:
			w.workspace, err = workspace{supportIDs: w.supportIDs}, r.err
		default:
			panic(r)
		}
	}()
	w.ctx, w.playing, w.cached, w.depth, w.reportAt = ctx, false, false, 0, w.work+10_000
	w.goTo(position{stamp: fileStamp})
	work()
	return true, nil
}
