package portfolio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sabot/encode/plan"
	"sabot/encode/rounds"
	"sabot/internal/limit"
	"sabot/internal/work"
	"sabot/logic"
	"sabot/logic/cert"
	"sabot/qbf/external"
)

// An Engine names a choice of methods.
type Engine uint8

// The engines.
const (
	Auto     Engine = iota // every method that suits the question
	QBF                    // the unrolling alone
	Explicit               // brute force alone
	Rounds                 // the searches of package rounds alone
)

// Options configure a portfolio.
type Options struct {
	Engine   Engine
	Jobs     int                    // methods that may run at once; 0 is one for each core
	MaxDepth int                    // rounds to look ahead at most, or negative for no limit
	Effort   time.Duration          // unless it is 0, the counted work after which a Check gives up
	Certify  bool                   // prove the verdicts, which only Auto and Rounds can
	Plans    int                    // to list at most, at the first state; plan.CanList must take the formula
	Why      bool                   // list the first plan at least, with the reasons for its changes
	Solver   external.Command       // for QBF, in place of the built-in solver
	Progress func(logic.Outcome)    // if not nil, is told what has been shown so far
	Stats    func(logic.DepthStats) // if not nil, is told of each QBF that the method qbf has solved
}

// A Portfolio decides formulas on one model, and keeps for each what it learnt from those before. It is not safe for
// concurrent use.
type Portfolio struct {
	model   *logic.Model
	options Options
	heats   []heat
	rounds  *rounds.Engine
}

// New returns a portfolio for a model.
func New(m *logic.Model, options Options) *Portfolio {
	searches := rounds.New(m, rounds.Options{MaxDepth: options.MaxDepth, Certify: options.Certify})
	return &Portfolio{model: m, options: options, heats: heatsFor(options), rounds: searches}
}

// An Answer is what was found out about a formula at one state, or at all of them together.
type Answer struct {
	logic.Outcome
	// Method names the method that gave the verdict. For a threshold it is the one that took the last step.
	Method string
	// Threshold is set for a formula with a "?". The verdict is then the one that large budgets give.
	Threshold *Threshold
}

// A Result has the answers to a formula.
type Result struct {
	Answers []Answer      // in the order of the states
	Reason  error         // why some answer is Unknown
	Proofs  []*cert.Proof // with Certify, unless the context ended before they were made
	Plans   *plan.List    // with Plans or Why
	Work    time.Duration // that all the methods have counted, with that on the proofs
}

// ErrMaxDepth is the Reason of a search that reached MaxDepth.
var ErrMaxDepth = limit.ErrMaxDepth

// Check decides a formula at some states, or finds its thresholds if it has a "?". An error means bad input.
// When ctx is done, the answers that are left are Unknown.
func (p *Portfolio) Check(ctx context.Context, f *logic.Formula, states []logic.State) (result Result, err error) {
	if err := p.validate(f, states); err != nil {
		return Result{}, err
	}
	spent := work.Measure(ctx, func(ctx context.Context) {
		c := &check{Portfolio: p, meter: work.New(ctx), formula: f, states: states}
		if p.options.Effort == 0 {
			result, err = c.result()
		} else {
			c.meter.Within(int64(p.options.Effort), func() { result, err = c.result() })
		}
	})
	result.Work = spent
	return result, err
}

// Verdicts is Check for a formula without "?", of which no proof is wanted.
func (p *Portfolio) Verdicts(ctx context.Context, f *logic.Formula, states []logic.State) ([]logic.Verdict, error) {
	if err := p.validate(f, states); err != nil {
		return nil, err
	}
	c := &check{Portfolio: p, meter: work.New(ctx)}
	answers, err := c.decide(f, states)
	verdicts := make([]logic.Verdict, len(answers))
	for i, a := range answers {
		verdicts[i] = a.Verdict
	}
	return verdicts, err
}

func (p *Portfolio) validate(f *logic.Formula, states []logic.State) error {
	for _, s := range states {
		if s < 0 || int(s) >= p.model.NumStates() {
			return fmt.Errorf("the model has no state with the number %d", s)
		}
	}
	if len(states) == 0 && f.Question() != nil {
		return errors.New(`a "?" needs a state to be asked at`)
	}
	return p.model.Validate(f)
}

// A check is one call of Check. A "?" makes it many questions.
type check struct {
	*Portfolio
	meter   *work.Meter
	formula *logic.Formula // nil under Verdicts
	states  []logic.State

	reason  error          // the first why a question was left open
	last    *question      // the last that was asked
	optimum *plan.Solution // if the planner has found the thresholds
	turning turning
}

func (c *check) result() (Result, error) {
	answers, err := c.answers()
	if err != nil {
		return Result{}, err
	}
	for i, a := range answers {
		if a.Verdict == logic.Unknown {
			answers[i].Method = "" // it has decided only a step towards a threshold
		}
	}
	result := Result{Answers: answers}
	if hasUnknown(answers) {
		result.Reason = cmp.Or(c.reason, c.meter.Err())
	}
	// A list may take all the time that is left, and only the planner's proofs need none.
	listsFirst := c.options.listsPlans() && c.planned() != nil
	if listsFirst {
		result.Plans = c.list(answers[0])
	}
	if c.options.Certify {
		result.Proofs, err = c.prove(answers)
	}
	if err != nil && c.meter.Stopped() {
		result.Proofs = nil
		err = nil
	}
	if err == nil && c.options.listsPlans() && !listsFirst {
		result.Plans = c.list(answers[0])
	}
	return result, err
}

func hasUnknown(answers []Answer) bool {
	return slices.ContainsFunc(answers, func(a Answer) bool { return a.Verdict == logic.Unknown })
}

// answers finds a threshold by one optimisation if the planner takes it, and else by deciding one number after another.
func (c *check) answers() ([]Answer, error) {
	if c.formula.Question() == nil {
		return c.decide(c.formula, c.states)
	}
	answers := c.optimise()
	if answers == nil {
		var glance decider
		if c.options.Engine == Auto || c.options.Engine == Rounds { // the others would forget what a glance has learnt
			glance = c.keepTurning(c.glance)
		}
		var err error
		answers, err = thresholds(c.model, c.formula, c.states, c.keepTurning(c.decide), glance)
		if err != nil {
			return nil, err
		}
	}
	return answers, c.doubtBeyondLimit(answers)
}

// optimise returns nil unless the planner takes the formula with its "?".
func (c *check) optimise() []Answer {
	if c.options.Engine != Auto || c.options.MaxDepth == 0 {
		return nil
	}
	c.optimum = plan.SolveUnder(c.meter, c.model, c.formula, c.states, c.options.Certify)
	if c.optimum == nil {
		return nil
	}
	isCount := c.formula.Question().CountAsked
	answers := make([]Answer, len(c.states))
	for i, a := range c.optimum.Answers {
		t := &Threshold{AtZero: a.Verdict, Count: isCount}
		t.bracket(a.Lower, a.Upper)
		answers[i] = Answer{Outcome: logic.Outcome{Verdict: t.verdict(), Depth: 1}, Method: plannerName, Threshold: t}
	}
	return answers
}

// A decider answers a formula without "?" at each of some states.
type decider func(*logic.Formula, []logic.State) ([]Answer, error)

// decide is the decider that puts a question to the methods.
func (c *check) decide(f *logic.Formula, states []logic.State) ([]Answer, error) {
	c.last = c.ask(f, states)
	c.last.stats = c.statsFor(f)
	err := c.last.decide(c.meter)
	if err != nil && !errors.Is(err, limit.ErrTooLarge) {
		return nil, err
	}
	answers := make([]Answer, len(states))
	for i, entry := range c.last.sheet.Entries() {
		answers[i] = Answer{Outcome: entry.Outcome, Method: entry.Method}
	}
	if hasUnknown(answers) {
		c.reason = cmp.Or(c.reason, err, c.meter.Err(), ErrMaxDepth)
	}
	return answers, nil
}

// statsFor returns the callback for the rows of one question, or nil. In the search for a "?", they name the question.
func (c *check) statsFor(f *logic.Formula) func(logic.DepthStats) {
	if c.options.Stats == nil || c.formula == nil || c.formula == f {
		return c.options.Stats
	}
	return func(row logic.DepthStats) {
		row.Tried = f
		c.options.Stats(row)
	}
}

// glanceEffort is the work of a glance.
const glanceEffort = 300 * time.Millisecond

// glance is decide for a short while. What it leaves open may yet be decided, so it gives no reason.
func (c *check) glance(f *logic.Formula, states []logic.State) (answers []Answer, err error) {
	reason := c.reason
	c.meter.Within(int64(glanceEffort), func() { answers, err = c.decide(f, states) })
	c.reason = reason
	return answers, err
}

// Everywhere answers whether the formula holds at all the states.
func Everywhere(answers []Answer) Answer {
	all := Answer{Outcome: logic.Outcome{Verdict: logic.Holds}}
	for _, a := range answers {
		all.Verdict = both(all.Verdict, a.Verdict)
		all.Depth = max(all.Depth, a.Depth)
	}
	if answers[0].Threshold != nil {
		all.Threshold = commonThreshold(answers)
		all.Verdict = all.Threshold.verdict()
	}
	if all.Verdict != logic.Unknown {
		all.Method = answers[Witness(answers, all)].Method
	}
	return all
}

// Witness returns the index of the first answer that is the same as the answer for all states, or else 0.
func Witness(answers []Answer, all Answer) int {
	return max(0, slices.IndexFunc(answers, func(a Answer) bool {
		return a.Verdict == all.Verdict && (a.Threshold == nil || a.Threshold.Budget == all.Threshold.Budget)
	}))
}

func both(a, b logic.Verdict) logic.Verdict {
	if a == logic.Holds || b == logic.Fails {
		return b
	}
	return a
}
