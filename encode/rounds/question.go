package rounds

import (
	"cmp"
	"errors"

	"sabot/encode/internal/sheet"
	"sabot/internal/game/lemma"
	"sabot/internal/game/term"
	"sabot/internal/limit"
	"sabot/internal/work"
	"sabot/logic"
)

// A Style is a way of searching. Each has lemmas of its own, so searches in different styles may run at once.
type Style uint8

// The styles.
const (
	Induction Style = iota // the main loop alone; it suits every formula
	Narrowing              // gives an angel only the unlisted pairs into a few states; see narrow.go
	Rehearsal              // first plays prepared cuts, depth first; see rehearse.go
	Blockade               // cuts far ahead of the traveller, where a rehearsal cannot; see moves/blockade.go
	Deepening              // decides the formula under one bound after another, to have something to show

	numStyles
)

// errNarrowed is why a narrowed search gives up: with more pairs, the angel might do better.
var errNarrowed = errors.New("the narrowed angel does not win")

// A Question is a formula at some states. It lasts until the engine is asked the next.
type Question struct {
	engine    *Engine
	formula   *logic.Formula
	term      term.Term
	states    []logic.State
	narrowing *narrowing // nil if none applies

	decisions []decision // by state
}

// A decision is a verdict, and the search whose lemmas prove it. Both are zero where no search has given one.
type decision struct {
	search *search
	holds  bool
}

// Ask prepares a valid formula without "?" for the searches.
func (e *Engine) Ask(f *logic.Formula, states []logic.State) (*Question, error) {
	t, err := e.add(f)
	if err != nil {
		return nil, err
	}
	q := &Question{engine: e, formula: f, term: t, states: states, decisions: make([]decision, len(states))}
	q.narrowing = narrow(t, e.search(Induction))
	return q, nil
}

// add returns the term of a formula, and makes room for its operators.
func (e *Engine) add(f *logic.Formula) (term.Term, error) {
	known := len(e.table.Nodes())
	t, err := e.table.Add(f)
	e.widen(e.table.Nodes()[known:])
	return t, err
}

// Suits reports whether a search in a style can do anything that induction alone does not.
func (q *Question) Suits(style Style) bool {
	switch style {
	case Narrowing:
		return q.narrowing != nil
	case Rehearsal:
		return isDeep(q.term.Node) && canRehearse(q.term.Node, q.engine.maxDepth())
	case Blockade:
		return canBlockade(q.term.Node) && !q.Suits(Rehearsal)
	case Deepening:
		return isDeep(q.term.Node)
	}
	return true
}

// Descends reports whether the search that deepens goes depth first, which finds losses sooner than induction does.
func (q *Question) Descends() bool { return canDescend(q.term.Node) }

// canBlockade reports whether n has an R in which the team's demon loses nothing by spending its whole budget.
func canBlockade(n *term.Node) bool {
	for part := range n.Nodes() {
		demon := part.Rules.Demon
		if isDeep(part) && part.Kind == term.Release && demon.Team && demon.Budget > 0 && demon.Total == 0 {
			return true
		}
	}
	return false
}

// isDeep reports whether n is a U or R that changes the model.
func isDeep(n *term.Node) bool { return isFixpoint(n) && !n.Rules.Static() }

// Search decides, in a style that suits the question, the states that have no verdict on the sheet. It returns nil if
// no search could show more. Otherwise the error is the meter's, a limit, or that a narrowed search gave up.
func (q *Question) Search(meter *work.Meter, style Style, answers sheet.Sheet) error {
	s := q.searchIn(style)
	s.shed(q.term)
	for i := range q.states {
		if answers.Entry(i).Verdict != logic.Unknown {
			continue
		}
		err := s.try(meter, func() { q.decide(s, style, i, answers) })
		if err != nil && err != limit.ErrMaxDepth {
			return err
		}
	}
	if style == Narrowing && !answers.IsComplete() {
		return errNarrowed
	}
	return nil
}

func (q *Question) searchIn(style Style) *search {
	if style != Narrowing {
		return q.engine.search(style)
	}
	// Its board depends on the targets, so it serves this question alone.
	powers := q.engine.powers
	powers.Targets = q.narrowing.targets
	s := q.engine.newSearch(style, powers)
	s.favoured = pairsFromSinks(s.board)
	s.adopt(q.engine.table.Nodes())
	return s
}

// decide records the verdict at the i-th state, and on the way each bound that is shown.
func (q *Question) decide(s *search, style Style, i int, answers sheet.Sheet) {
	record := func(outcome logic.Outcome) bool {
		shown := cmp.Or(outcome.Verdict, outcome.Bounded)
		if style == Narrowing && shown != q.narrowing.verdict {
			return false // with more pairs, the angel might do better
		}
		return answers.Record(i, outcome)
	}
	s.report = func(op *operator, depth lemma.Level) {
		if isDeep(q.term.Node) && op == s.operator(q.term.Node) {
			record(logic.Outcome{Depth: int(depth), Bounded: logic.VerdictOf(op.Lasting != q.term.Negated)})
		}
	}
	holds := s.formulas.Value(q.term, q.states[i])
	depth := max(int(s.depth), answers.Entry(i).Depth)
	if record(logic.Outcome{Verdict: logic.VerdictOf(holds), Depth: depth}) {
		q.decisions[i] = decision{s, holds}
	}
}
