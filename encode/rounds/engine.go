// Package rounds decides formulas on the unrolled game without unrolling it. Every round of that QBF is the same
// circuit, so the engine solves one round at a time, and shares what it learns between all depths and lines of play as
// lemmas: "at this state, wherever these edges are there and those are not, the subformula has this value".
package rounds

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"sabot/encode/internal/term"
	"sabot/logic"
	"sabot/qbf/frames"
)

// Options configure an engine.
type Options struct {
	Jobs     int                 // searches that may run at once; with 1 or less the engine is deterministic
	MaxDepth int                 // rounds to look ahead at most, or negative for no limit
	Certify  bool                // keep the proofs
	Progress func(logic.Outcome) // if not nil, is told what has been shown, one call at a time
}

// An Engine checks formulas on one model, and shares its lemmas between them. It is not safe for concurrent use.
type Engine struct {
	model   *logic.Model
	table   *term.Table
	options Options
	most    purse // no operator so far has larger budgets
	last    *job
	styles  []style
	workers []*worker // by style; made when first needed
}

// New returns an engine for a model.
func New(m *logic.Model, options Options) *Engine {
	return &Engine{model: m, table: term.NewTable(m), options: options, styles: styles, workers: make([]*worker, len(styles))}
}

// Check decides f at each of the states. Where the context ends or the depth runs out first, the outcome is Unknown and
// says what was shown.
func (e *Engine) Check(ctx context.Context, f *logic.Formula, states []logic.State) ([]logic.Outcome, error) {
	e.last = nil
	known := len(e.table.Nodes())
	t, err := e.table.Add(f)
	e.widen(e.table.Nodes()[known:])
	if err != nil {
		return nil, err
	}
	j := &job{Engine: e, formula: f, term: t, states: states}
	j.outcomes, j.deciders, e.last = make([]logic.Outcome, len(states)), make([]*worker, len(states)), j
	j.race(ctx)
	return slices.Clone(j.outcomes), j.err
}

// widen makes room for new operators. Cubes leave out the pairs that nobody affords, so a larger budget voids the
// lemmas. After that has happened once, the board allows for any budget of that player.
func (e *Engine) widen(nodes []*term.Node) {
	most := e.most
	for _, n := range nodes {
		if !n.Rules.Static() {
			most = purse{max(most[angel], n.Rules.Angel.Budget), max(most[demon], n.Rules.Demon.Budget)}
		}
	}
	if most == e.most {
		return
	}
	if e.most[demon] > 0 && most[demon] > e.most[demon] {
		most[demon] = logic.MaxCost
	}
	if e.most[angel] > 0 && most[angel] > e.most[angel] {
		if unlisted := e.model.AbsentCost(); most[angel] < unlisted {
			most[angel] = min(unlisted-1, logic.MaxCost)
		} else {
			most[angel] = logic.MaxCost
		}
	}
	e.most = most
	clear(e.workers)
}

func (e *Engine) worker(i int) *worker {
	if e.workers[i] == nil {
		e.workers[i] = e.newWorker(e.model, e.styles[i])
	}
	e.workers[i].adopt(e.table.Nodes())
	return e.workers[i]
}

func (e *Engine) newWorker(m *logic.Model, s style) *worker {
	maxDepth := frames.Forever
	if e.options.MaxDepth >= 0 {
		maxDepth = frames.Level(e.options.MaxDepth)
	}
	return &worker{
		board: newBoard(m, e.most), style: s, certify: e.options.Certify, maxDepth: maxDepth,
		operators: map[operatorKey]*operator{}, peers: map[operatorKey][]*operator{},
	}
}

// A job is one call of Check, which several workers may share.
type job struct {
	*Engine
	formula *logic.Formula
	term    term.Term
	states  []logic.State

	mutex    sync.Mutex
	outcomes []logic.Outcome
	deciders []*worker
	err      error
}

// attempt has a worker decide the states that no other has.
func (j *job) attempt(ctx context.Context, w *worker) {
	w.shed(j.term)
	for i, s := range j.states {
		if j.decided(i) {
			continue
		}
		w.progress = nil
		if j.term.IsOperator() && !j.term.Rules.Static() {
			w.progress = func(op *operator, depth frames.Level) {
				if op == w.operator(j.term.Node) {
					j.record(i, w, logic.Outcome{Depth: int(depth), Bounded: logic.VerdictOf(op.lasting != j.term.Negated)}, nil)
				}
			}
		}
		outcome, err := w.run(ctx, j.term, s)
		j.record(i, w, outcome, err)
		if err != nil || outcome.Verdict == logic.Unknown && ctx.Err() != nil {
			return
		}
	}
}

func (j *job) decided(i int) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.outcomes[i].Verdict != logic.Unknown
}

// record keeps an outcome if it says more than the one before.
func (j *job) record(i int, w *worker, outcome logic.Outcome, err error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	old := &j.outcomes[i]
	switch {
	case err != nil:
		j.err = err
	case old.Verdict != logic.Unknown:
	case w.narrowing != nil && cmp.Or(outcome.Verdict, outcome.Bounded) != w.narrowing.verdict:
	case outcome.Verdict != logic.Unknown:
		*old, j.deciders[i] = logic.Outcome{Verdict: outcome.Verdict, Depth: max(old.Depth, outcome.Depth)}, w
	case outcome.Bounded != logic.Unknown && (old.Bounded == logic.Unknown || outcome.Depth > old.Depth):
		*old = outcome
		if j.options.Progress != nil {
			j.options.Progress(outcome)
		}
	}
}
