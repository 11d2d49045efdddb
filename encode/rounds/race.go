package rounds

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"sabot/encode/internal/term"
	"sabot/encode/rounds/internal/lemma"
	"sabot/internal/schedule"
	"sabot/logic"
)

// A race is one call of Check. No one way of choosing moves suits every game, so several searches take turns.
type race struct {
	*Engine
	formula *logic.Formula
	term    term.Term
	states  []logic.State

	mutex    sync.Mutex
	outcomes []logic.Outcome
	deciders []*search
	err      error
}

const (
	turn = 60_000 // the work after which a search lets the next one run; the first has one before any other starts

	// Every search begins with the same shortcuts, so the first also gets so much work for each arc to itself.
	labellingWork = 40

	// A search that deepens joins after so many turns of the first, and its own turns are so many times shorter.
	lateStart, shortTurn = 100, 8
	// One that rehearses joins after so many.
	rehearsalStart = 10
)

func (e *Engine) newRace(f *logic.Formula, t term.Term, states []logic.State) *race {
	return &race{Engine: e, formula: f, term: t, states: states, outcomes: make([]logic.Outcome, len(states)), deciders: make([]*search, len(states))}
}

// run runs the searches until one has been through all the states. The error is a limit that left some unknown.
func (r *race) run(ctx context.Context) error {
	schedule.Race(ctx, max(r.options.Jobs, 1), schedule.Worker{Share: turn, Run: func(t *schedule.Turn) {
		first := r.search(0)
		r.spawnRivals(t, first)
		r.enter(t, first, logic.Unknown)
	}})
	if r.allDecided() {
		return nil
	}
	return r.err
}

func (r *race) spawnRivals(t *schedule.Turn, first *search) {
	entrants := 1
	for n := range r.term.Nodes() {
		if isDeep(n) {
			entrants = max(r.options.Jobs, minEntrants)
			break
		}
	}
	labelling := labellingWork * first.board.NumArcs()
	for i, h := range r.portfolio {
		rival := schedule.Worker{Share: turn, HeadStart: turn, Run: func(t *schedule.Turn) { r.enter(t, r.search(i), logic.Unknown) }}
		joins := i < entrants
		switch {
		case h.deepens:
			joins, rival.Share, rival.HeadStart = isDeep(r.term.Node), turn/shortTurn, turn*lateStart
		case h.rehearsals > 0:
			joins, rival.HeadStart = isDeep(r.term.Node) && canRehearse(r.term.Node, first.maxDepth), turn*rehearsalStart
		}
		if i > 0 && joins {
			rival.HeadStart += labelling
			t.Spawn(rival)
		}
	}
	if n := narrow(r.term, first); n != nil {
		t.Spawn(schedule.Worker{Share: turn, HeadStart: turn, Run: func(t *schedule.Turn) { r.enter(t, r.narrowed(n), n.verdict) }})
	}
}

// isDeep reports whether n is a U or R that changes the model. The heuristics differ only on those.
func isDeep(n *term.Node) bool { return n.Kind > term.Next && !n.Rules.Static() }

// enter has a search decide the states that no other has. If only is not Unknown, no other verdict of the search counts.
func (r *race) enter(t *schedule.Turn, s *search, only logic.Verdict) {
	s.shed(r.term)
	for i, state := range r.states {
		if r.decided(i) {
			continue
		}
		record := func(outcome logic.Outcome) {
			if only == logic.Unknown || only == cmp.Or(outcome.Verdict, outcome.Bounded) {
				r.record(i, s, outcome)
			}
		}
		s.report = func(op *operator, depth lemma.Level) {
			if isDeep(r.term.Node) && op == s.operator(r.term.Node) {
				record(logic.Outcome{Depth: int(depth), Bounded: logic.VerdictOf(op.Lasting != r.term.Negated)})
			}
		}
		finished, err := s.try(t.Context(), t.Spend, func() {
			value := s.formulas.Value(r.term, state)
			record(logic.Outcome{Verdict: logic.VerdictOf(value), Depth: int(s.depth)})
		})
		if err != nil {
			r.fail(err)
			return
		}
		if !finished && t.Context().Err() != nil {
			return
		}
	}
	if only == logic.Unknown || r.allDecided() {
		t.Win()
	}
}

func (r *race) decided(i int) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.deciders[i] != nil
}

func (r *race) allDecided() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return !slices.Contains(r.deciders, nil)
}

func (r *race) fail(err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.err = err
}

// record keeps an outcome if it says more than the one before.
func (r *race) record(i int, s *search, outcome logic.Outcome) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	old := &r.outcomes[i]
	switch {
	case old.Verdict != logic.Unknown:
	case outcome.Verdict != logic.Unknown:
		*old, r.deciders[i] = logic.Outcome{Verdict: outcome.Verdict, Depth: max(old.Depth, outcome.Depth)}, s
	case old.Bounded == logic.Unknown || outcome.Depth > old.Depth:
		*old = outcome
		if r.options.Progress != nil {
			r.options.Progress(outcome)
		}
	}
}
