package portfolio

import (
	"sync"
	"time"

	"sabot/encode/diagrams"
	"sabot/encode/internal/sheet"
	"sabot/encode/plan"
	"sabot/encode/rounds"
	"sabot/encode/unroll"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/logic/explicit"
)

// A question is a formula without "?" at some states, with what the methods know of it.
type question struct {
	*Portfolio
	formula *logic.Formula
	states  []logic.State
	sheet   sheet.Sheet
	stats   func(logic.DepthStats) // may be nil

	// Each of these is worked out once, by the first method that needs it.
	searches    func() (*rounds.Question, error)
	diagrams    func() (diagrams.Question, error)
	nestedMoves func() int

	planned *plan.Solution // if the planner took the question
}

func (p *Portfolio) ask(f *logic.Formula, states []logic.State) *question {
	return &question{
		Portfolio:   p,
		formula:     f,
		states:      states,
		sheet:       sheet.New(len(states), p.options.Progress),
		searches:    sync.OnceValues(func() (*rounds.Question, error) { return p.rounds.Ask(f, states) }),
		diagrams:    sync.OnceValues(func() (diagrams.Question, error) { return diagrams.Ask(p.model, f, states) }),
		nestedMoves: sync.OnceValue(func() int { return nestedMoves(f, map[*logic.Formula]int{}) }),
	}
}

// proofs proves the verdicts on the sheet, before the portfolio is asked anything else.
func (q *question) proofs(meter *work.Meter) ([]*cert.Proof, error) {
	if q.planned != nil {
		return appendProof(nil, q.planned.Proof(0, q.states)), nil
	}
	searches, err := q.searches()
	if err != nil {
		return nil, err
	}
	return searches.Proofs(meter)
}

func always(*question) bool { return true }

const plannerName = "planner"

// looksAhead reports whether the one round of a plan is within the maximum depth.
func looksAhead(q *question) bool { return q.options.MaxDepth != 0 }

func byPlanner(q *question, meter *work.Meter, answers sheet.Sheet) error {
	q.planned = plan.SolveUnder(meter, q.model, q.formula, q.states, q.options.Certify)
	if q.planned == nil {
		return errDeclined
	}
	for i, a := range q.planned.Answers {
		if a.Verdict != logic.Unknown {
			answers.Record(i, logic.Outcome{Verdict: a.Verdict, Depth: 1})
		}
	}
	return nil
}

func suits(style rounds.Style) func(*question) bool {
	return func(q *question) bool {
		searches, err := q.searches()
		return err == nil && searches.Suits(style)
	}
}

func bySearch(style rounds.Style) decideFunc {
	return func(q *question, meter *work.Meter, answers sheet.Sheet) error {
		searches, err := q.searches()
		if err != nil {
			return err
		}
		return searches.Search(meter, style, answers)
	}
}

// byDescent is the share of deepening. Unless it descends, it seldom decides, and runs for what it shows on the way.
func byDescent(q *question) time.Duration {
	searches, err := q.searches()
	if err == nil && searches.Descends() {
		return turn
	}
	return turn / 8
}

// longOdds is the most by which a share is made longer or shorter than a turn.
const longOdds = 12

// minNestedMoves is the nesting from which the QBF solver may beat a search, whose time is exponential in it.
const minNestedMoves = 3

func nestsDeeply(q *question) bool { return q.nestedMoves() >= minNestedMoves }

func nestsLittle(q *question) bool { return !nestsDeeply(q) }

func byNesting(q *question) time.Duration {
	return turn * time.Duration(min(q.nestedMoves()/minNestedMoves, longOdds))
}

// maxRivalGates bounds an unrolling that is only one method among others.
const maxRivalGates = 1 << 21

func bySmallUnrolling(q *question, meter *work.Meter, answers sheet.Sheet) error {
	options := unroll.Options{Jobs: q.options.Jobs, MaxGates: maxRivalGates, Afresh: true, Stats: q.stats}
	outcomes, err := unroll.New(q.model, options).CheckUnder(meter, q.formula, q.states)
	answers.RecordAll(outcomes)
	if err == nil && !answers.IsComplete() {
		return errDeclined
	}
	return err
}

func byUnrolling(q *question, meter *work.Meter, answers sheet.Sheet) error {
	o := q.options
	options := unroll.Options{
		Jobs:     o.Jobs,
		MaxDepth: o.MaxDepth,
		Solver:   o.Solver,
		Progress: o.Progress,
		Stats:    q.stats,
	}
	outcomes, err := unroll.New(q.model, options).CheckUnder(meter, q.formula, q.states)
	answers.RecordAll(outcomes)
	return err
}

// fewSwitches is the most with which the diagrams often win.
const fewSwitches = 48

func bySwitches(q *question) time.Duration {
	game, err := q.diagrams()
	if err == nil && game.Switches() <= fewSwitches {
		return turn
	}
	return turn / longOdds
}

func byDiagrams(q *question, meter *work.Meter, answers sheet.Sheet) error {
	game, err := q.diagrams()
	if err != nil {
		return err
	}
	outcomes, err := game.DecideUnder(meter)
	answers.RecordAll(outcomes)
	return err
}

// byBruteForce counts no work: the explicit engine is a second opinion, and shares nothing with the others.
func byBruteForce(q *question, meter *work.Meter, answers sheet.Sheet) error {
	outcomes, err := explicit.New(q.model).Check(meter.Context(), q.formula, q.states)
	answers.RecordAll(outcomes)
	return err
}

// nestedMoves returns how deeply f nests an X or a now that changes the model, or -1 if a longer path does.
func nestedMoves(f *logic.Formula, known map[*logic.Formula]int) int {
	if f == nil || f.Left == nil {
		return 0
	}
	q := f.Quantifier
	changesModel := !q.Obstruct && max(q.Demon.Budget, q.Angel.Budget) > 0
	if f.Right == nil && !changesModel {
		return nestedMoves(f.Left, known)
	}
	if depth, ok := known[f]; ok {
		return depth
	}
	left := nestedMoves(f.Left, known)
	right := nestedMoves(f.Right, known)
	depth := max(left, right)
	switch {
	case min(left, right) < 0, changesModel && f.Op > logic.Next:
		depth = -1
	case changesModel:
		depth++
	}
	known[f] = depth
	return depth
}
